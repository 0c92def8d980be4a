"""The files that loading.py reads."""

import gzip

import anndata
import h5py
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse

GENES = 20_000
NAMES = [f"{layout}_{codec}.h5ad" for layout in ("csr", "csc", "dense") for codec in ("none", "gzip", "lzf")]
NAMES += ["10x.h5", "10x_folder", "dense.loom"]
# Text is named for its values and its rows.
NAMES += ["counts_genes.csv", "counts_cells.tsv", "counts_genes.tsv.gz", "counts_cells.csv.gz"]
NAMES += ["decimals_genes.tsv", "decimals_cells.csv", "decimals_genes.csv.gz"]


def cells_in(name, cells):
    """A dense file stores its zeros, so it has as many values with a tenth of the cells. Text is slower."""
    if name == "10x_folder":
        return min(cells, 20_000)
    return cells // (10 if name.startswith("dense") else 20 if is_text(name) else 1)


def is_text(name):
    return name.startswith(("counts", "decimals"))


def rows_of(path):
    return "genes" if "_genes" in path.name else "cells"


def separator(path):
    return "\t" if ".tsv" in path.suffixes else ","


def reader_file(folder, cells, name):
    """Made unless it is there."""
    path = folder / str(cells) / name
    if not path.exists():
        unfinished = path.parent / "unfinished" / name
        unfinished.parent.mkdir(parents=True, exist_ok=True)
        make_file(unfinished, cells_in(name, cells))
        unfinished.rename(path)
    return path


def write_text(path, table):
    """Decimals are of a tenth of the genes, to 15 digits as R writes them."""
    is_decimal = path.name.startswith("decimals")
    if is_decimal:
        genes = table.columns[: GENES // 10]
        table = pd.DataFrame(
            np.random.default_rng(1).gamma(2, 0.5, (len(table), len(genes))), table.index, genes
        )
    table = table.T if rows_of(path) == "genes" else table
    row = separator(path).join(["%s", *["%.15g" if is_decimal else "%d"] * table.shape[1]]) + "\n"
    with gzip.open(path, "wt", compresslevel=1) if path.suffix == ".gz" else path.open("w") as file:
        print("name", *table.columns, sep=separator(path), file=file)
        for name, values in zip(table.index, table.to_numpy(), strict=True):
            file.write(row % (name, *values.tolist()))


def make_counts(cells):
    """A tenth of the values are stored. A block of 1,000 cells repeats, too far apart to help compression."""
    random = np.random.default_rng(1)
    block = (random.random((1000, GENES), dtype=np.float32) < 0.1).astype(np.float32)
    sparse = scipy.sparse.csr_matrix(block)
    sparse.data = random.geometric(0.5, sparse.nnz).astype(np.float32)
    return scipy.sparse.vstack([sparse] * max(cells // 1000, 1), format="csr")[:cells]


def make_file(path, cells):
    counts = make_counts(cells)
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
    elif path.suffix == ".loom":
        with h5py.File(path, "w") as file:
            # As loompy writes it.
            packing = {"chunks": (64, 64), "compression": "gzip", "compression_opts": 2}
            file.create_dataset("matrix", data=counts.T.toarray(), **packing)
            file["col_attrs/CellID"], file["row_attrs/Gene"] = np.array(barcodes, "S"), np.array(genes, "S")
            for group in ("layers", "row_graphs", "col_graphs"):
                file.create_group(group)
    elif path.suffix:
        write_text(path, pd.DataFrame(counts.astype("i4").toarray(), barcodes, genes))
    else:
        path.mkdir(exist_ok=True)
        with gzip.open(path / "matrix.mtx.gz", "wb", compresslevel=1) as matrix_file:
            scipy.io.mmwrite(matrix_file, counts.T.astype("i4"))
        for name, lines in {
            "barcodes": barcodes,
            "features": [f"{g}\t{g}\tGene Expression" for g in genes],
        }.items():
            (path / f"{name}.tsv.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
