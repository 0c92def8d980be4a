"""Times a reader beside its peers, once they have read the same values. The file is in the page cache."""

import json
import os
import subprocess

import anndata
import numpy as np
import pandas as pd
import phenoproof
import scanpy
from loading_files import is_text, rows_of, separator
from rivals import InPython, InR
from timing import show


def read_as_rows(path):
    cells = anndata.read_h5ad(path)
    cells.X = cells.X.tocsr()
    return cells


def read_by_pyarrow(path):
    from pyarrow import csv

    # The default block holds only a few rows of so wide a table.
    return csv.read_csv(
        path, csv.ReadOptions(block_size=1 << 26), csv.ParseOptions(delimiter=separator(path))
    )


def read_by_polars(path):
    import polars

    return polars.read_csv(path, separator=separator(path))


FREAD = InR("fread", "fread", "data.table R.utils")
TEXT_PEERS = [
    FREAD,
    InPython("pyarrow", read_by_pyarrow, "pyarrow"),
    InPython("polars", read_by_polars, "polars"),
]
PEERS = {
    ".h5ad": [InPython("anndata", anndata.read_h5ad)],
    ".h5": [InPython("scanpy", scanpy.read_10x_h5)],
    "": [InPython("scanpy", scanpy.read_10x_mtx)],
    ".loom": [InPython("anndata and loompy", anndata.io.read_loom, "loompy")],
}


def peers_of(path):
    if is_text(path.name):
        return TEXT_PEERS
    # We always turn a CSC matrix into rows of cells.
    return PEERS[path.suffix] + [InPython("anndata, then tocsr", read_as_rows)] * path.name.startswith("csc")


def read_by(peer, path):
    """Its AnnData and seconds. Making an AnnData of a text table is not timed."""
    if not is_text(path.name):
        return peer.run(path)
    if peer is FREAD:
        seconds = peer.seconds(path)
        rows, columns = (np.loadtxt(name, str) for name in ("rows", "columns"))
        table = pd.DataFrame(np.fromfile("values", "f4").reshape(len(columns), -1).T, rows, columns)
    else:
        table, seconds = peer.run(path)
        table = table.to_pandas().set_index("name").astype("f4")
    return anndata.AnnData(table.T if rows_of(path) == "genes" else table), seconds


def digest(source, **keys):
    """Each cell's mean of the odd genes less that of the even ones, which follows every value and name."""
    sides = {"up": {"matches": "[13579]$"}, "down": {"matches": "[02468]$"}}
    study = {
        "cohorts": {"cells": {"path": source, "sample": "none", "embedding": "none", **keys}},
        "train": "none",
        "test": "cells",
        "methods": {"signature": {"score": "mean", **sides}},
        "replicates": 1,
    }
    scores = phenoproof.run(study, out="digest", cache=False, quiet=True).samples
    assert scores["score"].nunique() > 1
    return scores.set_index("sample")["score"]


def our_seconds(program, path):
    name = "text_matrix" if is_text(path.name) else "load_file"
    command = [program, f"--benchmark_filter={name}", "--benchmark_format=json", "--benchmark_repetitions=3"]
    variables = {"PHENOPROOF_LOAD": str(path), "PHENOPROOF_TEXT_MATRIX": str(path)}
    runs = json.loads(subprocess.check_output(command, env=os.environ | variables))["benchmarks"]
    return min(run["real_time"] for run in runs if run["run_type"] == "iteration")


def time_reader(program, path):
    values = "log" if path.name.startswith("decimals") else "counts"
    layout = {"rows": rows_of(path)} if is_text(path.name) else {}
    our_digest = digest(path, values=values, **layout)
    our_time = our_seconds(program, path)
    row = [path.name, f"{len(our_digest):,}", our_time]
    for peer in peers_of(path):
        if not peer.is_installed():
            show(*row, peer.name, "not installed", "")
            continue
        cells, seconds = read_by(peer, path)
        same = digest(cells, values=values).equals(our_digest)
        show(*row, peer.name, seconds, seconds / our_time if same else "values differ")
