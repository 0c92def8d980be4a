"""Times loading beside anndata and scanpy: loading.py BENCHMARKS FOLDER CELLS [NAME]...

Files are made in FOLDER if they are absent. Each time is the least of six, with the file in the page cache.
"""

import gzip
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
import scanpy
import scipy.io
import scipy.sparse

GENES = 20_000
NAMES = [f"{layout}_{codec}.h5ad" for layout in ("csr", "csc", "dense") for codec in ("none", "gzip", "lzf")]
NAMES += ["10x.h5", "10x_folder"]


def make_counts(cells: int) -> Any:
    """A tenth of the values are stored. A block of 1,000 cells repeats, too far apart to help compression."""
    random = np.random.default_rng(1)
    block = (random.random((1000, GENES), dtype=np.float32) < 0.1).astype(np.float32)
    sparse = scipy.sparse.csr_matrix(block)
    sparse.data = random.geometric(0.5, sparse.nnz).astype(np.float32)
    return scipy.sparse.vstack([sparse] * max(cells // 1000, 1), format="csr")[:cells]


def make_file(path: Path, cells: int) -> None:
    if not path.suffix:
        cells = min(cells, 20_000)  # text is slow to write
    # A dense file stores its zeros, so it has as many values with a tenth of the cells.
    counts = make_counts(cells // 10 if path.name.startswith("dense") else cells)
    barcodes = [f"CELL{i:012}-1" for i in range(counts.shape[0])]
    genes = [f"GENE{j}" for j in range(GENES)]
    if path.suffix == ".h5ad":
        layout, codec = path.stem.split("_")
        rows = np.arange(len(barcodes))
        obs = pd.DataFrame(
            {"sample": pd.Categorical(rows % 40), "depth": rows * 7 % 9001, "mito": np.sin(rows)}, barcodes
        )
        matrix = counts.toarray() if layout == "dense" else counts.asformat(layout)
        data = anndata.AnnData(matrix, obs, pd.DataFrame(index=genes))
        data.write_h5ad(path, compression=None if codec == "none" else codec)
    elif path.suffix == ".h5":
        arrays = {
            "data": counts.data.astype("i4"),
            "indices": counts.indices.astype("i8"),
            "indptr": counts.indptr,
        }
        texts = {
            "name": genes,
            "id": genes,
            "feature_type": ["Gene Expression"] * GENES,
            "genome": ["GRCh38"] * GENES,
        }
        arrays |= {f"features/{name}": np.array(text, "S") for name, text in texts.items()}
        arrays |= {"barcodes": np.array(barcodes, "S"), "shape": np.array(counts.shape[::-1])}
        with h5py.File(path, "w") as file:
            for name, array in arrays.items():
                chunks = (min(len(array), 80_000),)
                file.create_dataset(
                    f"matrix/{name}", data=array, chunks=chunks, shuffle=True, compression="gzip"
                )
    else:
        path.mkdir()
        with gzip.open(path / "matrix.mtx.gz", "wb", compresslevel=1) as matrix_file:
            scipy.io.mmwrite(matrix_file, counts.T.astype("i4"))
        for name, lines in {
            "barcodes": barcodes,
            "features": [f"{g}\t{g}\tGene Expression" for g in genes],
        }.items():
            (path / f"{name}.tsv.gz").write_bytes(gzip.compress("\n".join(lines).encode()))


def time_peer(path: Path, by_cell: bool) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    data = {".h5ad": anndata.read_h5ad, ".h5": scanpy.read_10x_h5, "": scanpy.read_10x_mtx}[path.suffix](path)
    if by_cell:
        data.X.tocsr()
    del data
    return time.perf_counter() - wall, time.process_time() - cpu


def time_ours(program: str, path: Path) -> tuple[float, float]:
    command = [program, "--benchmark_filter=load_file", "--benchmark_format=json"]
    output = subprocess.check_output(command, env=os.environ | {"PHENOPROOF_LOAD": str(path)})
    runs = [run for run in json.loads(output)["benchmarks"] if run["run_type"] == "iteration"]
    return min((run["real_time"], run["cpu_time"]) for run in runs)


def main(program: str, folder: str, cells: str, *names: str) -> None:
    for name in names or NAMES:
        path = Path(folder) / cells / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            make_file(path, int(cells))
        times = [[time_ours(program, path), min(time_peer(path, False) for _ in range(3))] for _ in range(2)]
        least = list(np.min(times, axis=0))
        if name.startswith("csc"):
            least.append(np.min([time_peer(path, True) for _ in range(3)], axis=0))
        print(name, *(f"{wall:.3f} ({cpu:.3f})" for wall, cpu in least), sep=" | ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
