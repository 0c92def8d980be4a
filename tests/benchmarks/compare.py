"""Times studies through the command and Python, and tasks and readers beside peers. See docs/speed.md."""

import argparse
import os
import tempfile
import time
import warnings
from pathlib import Path

import anndata
import phenoproof
from cohorts import Cohort
from loading import time_reader
from loading_files import NAMES, reader_file
from peers import time_peers
from rivals import stop_r
from studies import SETS, STUDIES
from timing import BUILD, command, fit_seconds, show, timed

INPUTS = {
    "small": Cohort(cells=2_000, genes=5_000, molecules=600, patients=20, types=5),
    "paper": Cohort(cells=6_350, genes=20_000, molecules=2_200, patients=48, types=8),
    "tenfold": Cohort(cells=63_500, genes=20_000, molecules=2_200, patients=480, types=8),
    "dense": Cohort(cells=3_000, genes=2_000, molecules=20_000, patients=20, types=5),
    "sparse": Cohort(cells=50_000, genes=30_000, molecules=100, patients=50, types=5),
    "classes": Cohort(cells=12_000, genes=10_000, molecules=1_000, patients=30, types=60),
}
HERE = Path(__file__).resolve().parent


def time_methods(files, arguments):
    Path("sets.gmt").write_text(SETS)
    show("Study", *(f"{name}: {front}" for name in files for front in ("command", "Python")))
    cells = {name: anndata.read_h5ad(file) for name, file in files.items()}
    for name, study_of in STUDIES.items():
        if not name.startswith(tuple(arguments.only)):
            continue
        seconds = []
        for size, file in files.items():
            saved, held = study_of(file), study_of(cells[size])
            seconds.append(timed(lambda saved=saved: command(saved))[1])
            results, wall = timed(
                lambda held=held: phenoproof.run(held, out="by_python", cache=False, quiet=True)
            )
            assert (results.folder / "metrics.csv").read_bytes() == Path(
                "by_command/metrics.csv"
            ).read_bytes()
            seconds.append(wall)
        show(name, *seconds)


def time_pencil(files, arguments):
    show("Input", "Threads", "pencil", "Original", "Ratio")
    adapter = [arguments.original_pencil, HERE.parents[1] / "examples/original_pencil.py"]
    # These make the original faster.
    os.environ.update(MALLOC_MMAP_THRESHOLD_="4000000000", MALLOC_TRIM_THRESHOLD_="4000000000")

    def seconds(file, method, threads):
        return fit_seconds(STUDIES["pencil"](file) | {"methods": {"fit": method}}, f"--threads={threads}")

    def original_seconds(file, threads, steps):
        options = {"epochs": steps, "pre_train_epochs": steps, "class_weights": "balanced"}
        run = ["env", f"OMP_NUM_THREADS={threads}", f"MKL_NUM_THREADS={threads}", *adapter]
        method = {"use": "command", "run": run, "input": {"values": "scaled"}, "emits": ["cell_labels"]}
        return seconds(file, method | {"options": options}, threads)

    for name, file in files.items():
        for threads in (1, 2):
            ours = seconds(file, {"use": "pencil"}, threads)
            if not arguments.original_pencil:
                show(name, str(threads), ours)
                continue
            # Its cost is linear in steps, of which a whole fit has 500. The difference leaves out its start.
            theirs = 50 * (original_seconds(file, threads, 12) - original_seconds(file, threads, 2))
            show(name, str(threads), ours, theirs, theirs / ours)


def time_scale(_, arguments):
    show("Cells", "Threads", "Seconds", "GB")
    for cells, threads in [(100_000, 1), (100_000, 2), (300_000, 2), (1_000_000, 2)]:
        file = Cohort(cells, genes=20_000, molecules=1_400, patients=100, types=12).file(arguments.folder)
        start = time.perf_counter()
        peak = command(
            (HERE / "scale.yaml").read_text(), f"--set=cohorts.cells.path={file}", f"--threads={threads}"
        )
        show(f"{cells:,}", str(threads), time.perf_counter() - start, peak)


def time_readers(_, arguments):
    show("File", "Cells", "Ours", "Peer", "Its time", "Ratio")
    for cells in arguments.reader_cells:
        for name in NAMES:
            if name.startswith(tuple(arguments.only)):
                path = reader_file(arguments.folder, cells, name)
                time_reader(BUILD / "tests/phenoproof_benchmarks", path)


PARTS = {
    "methods": time_methods,
    "peers": time_peers,
    "pencil": time_pencil,
    "scale": time_scale,
    "readers": time_readers,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "folder", type=lambda name: Path(name).absolute(), help="where the inputs are made and kept"
    )
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, help="by default, those of docs/speed.md")
    parser.add_argument("--reader-cells", nargs="+", type=int, default=[3_000, 100_000])
    parser.add_argument("--only", nargs="+", default=[""], help="the studies, tasks or files that start so")
    parser.add_argument(
        "--original-pencil", metavar="PYTHON", help="a Python that has the original installed"
    )
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    usual = {"methods": ["small", "paper", "tenfold"], "peers": INPUTS, "pencil": ["paper"]}
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for part in arguments.parts or PARTS:
            print(f"\n{part}")
            names = arguments.inputs or usual.get(part, [])
            PARTS[part]({name: INPUTS[name].file(arguments.folder) for name in names}, arguments)
        stop_r()


if __name__ == "__main__":
    main()
