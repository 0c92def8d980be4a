"""Prints digests.csv: what anndata and scanpy read from the files of a folder. Loom is read with h5py."""

import csv
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
import scanpy
import scipy.sparse


def text_digest(values: Iterable[Any]) -> int:
    return zlib.crc32("".join(f"{value}\n" for value in values).encode())


def number_digest(values: Any) -> int:
    """Of every value as a float32, with one spelling of zero and of NaN."""
    numbers = np.ascontiguousarray(values, np.float32) + np.float32(0)
    numbers[np.isnan(numbers)] = np.nan
    return zlib.crc32(numbers.tobytes())


def column_digest(column: Any) -> tuple[str, int]:
    if pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column):
        return "numbers", number_digest(column.to_numpy(float, na_value=np.nan))
    texts = ["" if pd.isna(value) else str(value).strip() for value in column]
    return "labels", text_digest(
        text.lower() if pd.api.types.is_bool_dtype(column) else text for text in texts
    )


def digest(matrix: Any, genes: Any, obs: Any) -> Iterator[tuple[str, str, int]]:
    yield "values", "", number_digest(matrix.toarray() if scipy.sparse.issparse(matrix) else matrix)
    yield "cells", "", text_digest(obs.index)
    if genes is not None:
        yield "genes", "", text_digest(genes)
    for name in obs:
        kind, value = column_digest(obs[name])
        yield kind, name, value


def h5ad_matrices(path: Path) -> Iterator[tuple[str, Any, Any, Any]]:
    data = anndata.read_h5ad(path)
    with h5py.File(path) as file:
        # anndata misses the labels of SeuratDisk's factors, which Seurat has.
        for name in file.get("obs/__categories", []) if isinstance(file["obs"], h5py.Group) else []:
            if pd.api.types.is_integer_dtype(data.obs[name]):
                data.obs[name] = file[f"obs/__categories/{name}"].asstr()[:][data.obs[name]]
    bare = data.obs[[]]
    if data.X is not None:
        yield "X", data.X, data.var_names, data.obs
    if data.raw is not None:
        yield "raw", data.raw.X, data.raw.var_names, bare
    for name, layer in data.layers.items():
        yield f"layers/{name}", layer, data.var_names, bare
    for name, matrix in data.obsm.items():
        if not isinstance(matrix, pd.DataFrame):
            yield f"obsm/{name}", matrix, None, bare


def tenx_matrices(path: Path) -> Iterator[tuple[str, Any, Any, Any]]:
    genomes: list[str | None] = [None]
    if path.is_file():
        with h5py.File(path) as file:
            genomes = genomes if "matrix" in file else list(file)
    for genome in genomes:
        if path.is_dir():
            data = scanpy.read_10x_mtx(path, make_unique=False, gex_only=False)
        else:
            data = scanpy.read_10x_h5(path, genome=genome, gex_only=False)
        types = data.var.get("feature_types", pd.Series(genome or "", data.var_names)).to_numpy()
        for kind in sorted(set(types)):
            yield (
                kind.replace("Gene Expression", ""),
                data.X[:, types == kind],
                data.var_names[types == kind],
                data.obs,
            )


def loom_column(stored: Any) -> Any:
    if h5py.check_string_dtype(stored.dtype):
        return stored.asstr()[:]
    names = {code: name for name, code in (h5py.check_enum_dtype(stored.dtype) or {}).items()}
    return [names.get(code) for code in stored[:]] if names else stored[:]


def loom_matrices(path: Path) -> Iterator[tuple[str, Any, Any, Any]]:
    with h5py.File(path) as file:
        obs = pd.DataFrame(
            {name: loom_column(stored) for name, stored in file["col_attrs"].items()}
        ).set_index("CellID")
        genes = loom_column(file["row_attrs/Gene"])
        yield "X", file["matrix"][:].T, genes, obs
        for name, layer in file["layers"].items():
            yield f"layers/{name}", layer[:].T, genes, obs[[]]


def main(folder: Path) -> None:
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["file", "matrix", "part", "column", "crc32"])
    readers = {
        "h5ad": h5ad_matrices,
        "10x_h5": tenx_matrices,
        "10x_mtx": tenx_matrices,
        "loom": loom_matrices,
    }
    for kind, read in readers.items():
        for path in sorted((folder / kind).iterdir()):
            for name, *parts in read(path):
                table.writerows([path.relative_to(folder), name, *row] for row in digest(*parts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
