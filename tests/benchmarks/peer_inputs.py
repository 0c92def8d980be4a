"""What the tasks of peers.py start from, each made from a cohort's counts. None of this is timed."""

import anndata
import numpy as np
import pandas as pd
import scanpy
import scipy.sparse

STATES = [f"state{k}" for k in range(4)]


def as_given(counts):
    return counts


def logged(counts):
    cells = counts.copy()
    scanpy.pp.normalize_total(cells, target_sum=1e4)
    scanpy.pp.log1p(cells)
    return cells


def patient_sums(cells, weights=1):
    codes = cells.obs["patient"].cat.codes
    weights = np.full(len(codes), weights, "f4")
    return (scipy.sparse.csr_matrix((weights, (codes, np.arange(len(codes))))) @ cells.X).toarray()


def by_patient(cells, column):
    return cells.obs.groupby("patient", observed=True)[column].first()


def bulk(counts, genes=None):
    """One row of log2 values a patient. Its `genes` are the highest, by name, as ties are settled so."""
    sums = patient_sums(counts)
    values = pd.DataFrame(np.log2(1 + 1e6 * sums / sums.sum(1, keepdims=True)), columns=counts.var_names)
    values = values[sorted(values.mean()[values.std() > 0].nlargest(genes or counts.n_vars).index)]
    obs = by_patient(counts, ["response", "died"]).rename_axis(None)
    obs.index = obs.index.astype(str)
    return anndata.AnnData(np.ascontiguousarray(values), obs, pd.DataFrame(index=values.columns))


def bulk_with_sets(counts, sets=50):
    """At most 100 patients, as GSVA's kernel is quadratic in them. `var` marks sets of 100 genes."""
    samples = bulk(counts[counts.obs["patient"].cat.codes < 100].copy())
    random = np.random.default_rng(1)
    for k in range(sets):
        samples.var[f"set{k}"] = (random.permutation(samples.n_vars) < 100).astype(int)
    return samples


def bulk_with_survival(counts):
    """The hazard follows one of 500 genes, strongly enough for a few dozen patients to show it."""
    samples = bulk(counts, 500)
    risk = 2 * scanpy.pp.scale(samples.X[:, :1].copy())[:, 0]
    samples.obs["months"] = np.random.default_rng(1).exponential(24 * np.exp(-risk))
    samples.obs["fold"] = samples.obs["died"].rank(method="first").astype(int) % 5 + 1
    return samples


def along_a_path(counts):
    """Rotating each gene's cells removes the types. A quarter of the genes then rise, and a quarter fall."""
    random = np.random.default_rng(1)
    stored = counts.X.tocoo()
    rows = (stored.row + random.integers(counts.n_obs, size=counts.n_vars)[stored.col]) % counts.n_obs
    time = random.random(counts.n_obs)
    kept = np.choose(stored.col % 4, [time[rows], 1 - time[rows], 1, 1])
    values = random.binomial(stored.data.astype(int), kept).astype("f4")
    matrix = scipy.sparse.csr_matrix((values, (rows, stored.col)), counts.shape)
    matrix.eliminate_zeros()
    state = pd.Categorical.from_codes((time * len(STATES)).astype(int), STATES)
    obs = counts.obs.assign(state=state, fold=np.arange(counts.n_obs) % 5 + 1)
    return anndata.AnnData(matrix, obs, counts.var)


def logs_along_a_path(counts):
    """The 500 most often detected genes, of those in over 1% of the cells."""
    cells = logged(along_a_path(counts))
    shares = pd.Series(cells.X.getnnz(0) / cells.n_obs, cells.var_names)
    return cells[:, shares[shares > 0.01].nlargest(500).index].copy()


def with_known_cells(counts):
    """The first type is `reactive`, and `var` marks three of its markers."""
    cells = logged(counts)
    is_first = (cells.obs["cell_type"] == "type00").to_numpy()
    cells.obs["specificity"] = np.where(is_first, "reactive", "other")
    gaps = pd.Series(np.ravel(cells.X[is_first].mean(0) - cells.X[~is_first].mean(0)), cells.var_names)
    cells.var["marker"] = gaps.rank(ascending=False, method="first") <= 3
    return cells


def type_fractions(obs, types=None):
    table = pd.crosstab(obs["patient"].astype(str), obs["cell_type"].astype(str), normalize="index")
    return table.iloc[:, :types].rename_axis(index=None, columns=None).astype("f4").astype(float)


def fractions(counts):
    """Of at most 12 types."""
    samples = anndata.AnnData(type_fractions(counts.obs, 12))
    samples.obs["response"] = by_patient(counts, "response").to_numpy()
    return samples


def blood_and_tumour(counts):
    """The fractions in alternate cells. Those of the tumour are in `uns`."""
    blood, tumour = (type_fractions(counts.obs[start::2]) for start in (0, 1))
    return anndata.AnnData(blood, uns={"tumour": tumour})
