"""The two kinds of peer. Neither is timed while it starts or loads its packages."""

import functools
import importlib.util
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import scipy.sparse
from timing import fastest, timed


class InPython(NamedTuple):
    name: str
    work: Callable
    package: str = "scanpy"

    def is_installed(self):
        return importlib.util.find_spec(self.package) is not None

    def run(self, given):
        return timed(lambda: self.work(given))


class InR(NamedTuple):
    """`job` names a function of peers.R. Its input and answer pass through the working folder."""

    name: str
    job: str
    package: str

    def is_installed(self):
        return shutil.which("Rscript") is not None and ask_r("installed", self.package) == "TRUE"

    def seconds(self, *arguments):
        return fastest(lambda: (None, float(ask_r(self.job, *arguments))))[1]

    def run(self, cells):
        matrix = scipy.sparse.csr_matrix(cells.X).sorted_indices()
        for name, dtype in [("data", "f8"), ("indices", "i4"), ("indptr", "i4")]:
            getattr(matrix, name).astype(dtype).tofile(name)
        cells.obs.to_csv("obs.csv")
        cells.var.to_csv("var.csv")
        ask_r("load_cells")
        seconds = self.seconds()
        answer = pd.read_csv("answer.csv", index_col=0)
        return answer.get("x", answer), seconds


@functools.cache
def r_process():
    script = Path(__file__).with_name("peers.R")
    return subprocess.Popen(
        ["Rscript", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    )


def stop_r():
    """R complains if its working folder goes first."""
    if r_process.cache_info().currsize:
        r_process().communicate()


def ask_r(*words):
    print(*words, sep="\t", file=r_process().stdin)
    if not (reply := r_process().stdout.readline().strip()):
        r_process.cache_clear()
        raise RuntimeError(f"R stopped in {words[0]}")
    return reply
