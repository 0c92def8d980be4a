"""Count matrices for the benchmarks, made without phenoproof's own simulator, a sample at a time."""

from dataclasses import dataclass
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd

TABLE = 1 << 18


@dataclass(frozen=True)
class Cohort:
    cells: int
    genes: int
    molecules: int
    """In a typical cell."""
    patients: int
    types: int

    def file(self, folder):
        """An h5ad, made unless it is there. Responders have more cells of the first type."""
        path = Path(folder) / f"{self.cells}_{self.genes}_{self.molecules}_{self.patients}_{self.types}.h5ad"
        if not path.exists():
            self.write(path.with_suffix(".part.h5ad"))
            path.with_suffix(".part.h5ad").rename(path)
        return path

    def write(self, path):
        random = np.random.default_rng(1)
        levels = np.tile(random.lognormal(0, 1.8, self.genes), (self.types, 1))
        levels *= np.where(random.random(levels.shape) < 0.02, random.lognormal(1.5, 0.5, levels.shape), 1)
        patient = np.sort(np.arange(self.cells) % self.patients)
        shares = random.dirichlet(np.full(self.types, 8), self.patients)
        shares[1::2, 0] *= 3
        shares = np.cumsum(shares / shares.sum(1, keepdims=True), 1)
        kind = (random.random((self.cells, 1)) > shares[patient, :-1]).sum(1)
        bases = random.choice(4**16, self.cells, replace=False)[:, None] >> 2 * np.arange(16) & 3
        barcodes = np.array(list(b"ACGT"), "u1")[bases].view("S16").ravel().astype(str)
        obs = {
            "patient": pd.Categorical.from_codes(patient, [f"P{i:03}" for i in range(self.patients)]),
            "response": pd.Categorical.from_codes(patient % 2, ["NR", "R"]),
            "cell_type": pd.Categorical.from_codes(kind, [f"type{k:02}" for k in range(self.types)]),
            "months": (random.exponential(24, self.patients) * (1 + np.arange(self.patients) % 2))[
                patient
            ].round(2),
            "died": (random.random(self.patients) < 0.7).astype(int)[patient],
        }
        var = pd.DataFrame(index=[f"G{j}" for j in random.permutation(self.genes)])
        anndata.AnnData(obs=pd.DataFrame(obs, barcodes), var=var).write_h5ad(path)
        with h5py.File(path, "a") as file:
            matrix = file.create_group("X")
            matrix.attrs.update(
                {
                    "encoding-type": "csr_matrix",
                    "encoding-version": "0.1.0",
                    "shape": (self.cells, self.genes),
                }
            )
            for name, dtype in [("data", "f4"), ("indices", "i4")]:
                matrix.create_dataset(name, (0,), dtype, maxshape=(None,), chunks=(1 << 16,))
            lengths = [[0]]
            for own in np.split(kind, np.flatnonzero(np.diff(patient)) + 1):
                tables = gene_tables(levels * random.lognormal(0, 0.15, self.genes))
                for block in np.split(own, range(256, len(own), 256)):
                    *arrays, stored = self.draw_cells(tables, block, random)
                    lengths.append(stored)
                    for name, values in zip(["data", "indices"], arrays, strict=True):
                        matrix[name].resize(len(matrix[name]) + len(values), 0)
                        matrix[name][-len(values) :] = values
            matrix["indptr"] = np.cumsum(np.concatenate(lengths))

    def draw_cells(self, tables, kinds, random):
        """Molecules arrive along a line that the genes share out, and so come sorted by gene."""
        depths = self.molecules * np.exp(random.normal(0, 0.2, (len(kinds), 1)).clip(-0.4, 0.4))
        places = random.standard_exponential((len(kinds), int(1.7 * self.molecules)), "f4").cumsum(1)
        places = (places * (TABLE / depths).astype("f4")).astype("i4").clip(max=TABLE)
        genes = tables.ravel()[places + (kinds[:, None] * (TABLE + 1)).astype("i4")]
        genes[:, -1] = -1
        is_first = np.ones(genes.shape, bool)
        is_first[:, 1:] = genes[:, 1:] != genes[:, :-1]
        firsts = np.flatnonzero(is_first)
        counts, found = np.diff(firsts, append=genes.size), genes.ravel()[firsts]
        return counts[found >= 0].astype("f4"), found[found >= 0], is_first.sum(1) - 1


def gene_tables(levels):
    """For each type, the gene at each place of the line, and -1 past its end."""
    ends = (np.cumsum(levels, 1) / levels.sum(1, keepdims=True) * TABLE).round().astype(int)
    genes = np.arange(levels.shape[1], dtype="i4")
    return np.array([np.append(np.repeat(genes, np.diff(own, prepend=0)), np.int32(-1)) for own in ends])
