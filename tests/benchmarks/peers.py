"""Tasks that scanpy and scikit-learn can also do. Both sides start from an AnnData in memory."""

from collections.abc import Callable
from typing import NamedTuple

import anndata
import numpy as np
import pandas as pd
import phenoproof
import scanpy
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

GENES = [f"G{j}" for j in range(50)]


class Task(NamedTuple):
    name: str
    prepare: Callable
    """Not timed."""
    ours: Callable
    peer: Callable
    least_agreement: float

    def agreement(self, ours, theirs):
        """Pearson's correlation, over all that we report."""
        return float(np.corrcoef(ours, theirs[ours.index])[0, 1])


def logged(counts):
    cells = counts.copy()
    scanpy.pp.normalize_total(cells, target_sum=1e4)
    scanpy.pp.log1p(cells)
    return cells


def our_markers(cells):
    every_gene = {"min_share": 0, "min_fold_change": 0, "max_p": 1, "fold_change": "scanpy"}
    markers = phenoproof.markers(cells, "cell_type", quiet=True, **every_gene)
    return markers.set_index(["group", "names"])["logfoldchanges"]


def scanpy_markers(cells):
    scanpy.tl.rank_genes_groups(cells, "cell_type", method="wilcoxon")
    return scanpy.get.rank_genes_groups_df(cells, None).set_index(["group", "names"])["logfoldchanges"]


def our_score(cells):
    phenoproof.score_genes(cells, GENES, score="module", quiet=True)
    return cells.obs["score"].copy()


def scanpy_score(cells):
    scanpy.tl.score_genes(cells, GENES, ctrl_size=100)
    return cells.obs["score"].copy()


def our_regression(cells):
    outcome = {"column": "response", "positive": "R"}
    phenoproof.fit(cells, "pseudobulk_logistic", sample="patient", outcome=outcome, quiet=True)
    return cells.obs.groupby("patient", observed=True)["pseudobulk_logistic_train_sample_score"].first()


def sklearn_regression(cells):
    members = pd.get_dummies(cells.obs["patient"], sparse=True, dtype=np.float32).sparse.to_coo().T.tocsr()
    bulk = logged(anndata.AnnData((members @ cells.X).toarray()))
    scanpy.pp.highly_variable_genes(bulk, n_top_genes=2000, subset=True)
    responses = cells.obs.groupby("patient", observed=True)["response"].first()
    model = make_pipeline(StandardScaler(), SelectKBest(k=50), LogisticRegression()).fit(bulk.X, responses)
    return pd.Series(model.predict_proba(bulk.X)[:, 1], responses.index)


# Control genes are drawn at random, and variable genes chosen by other rules, so those only correlate.
TASKS = [
    Task("markers", logged, our_markers, scanpy_markers, 0.9999),
    Task("module score", logged, our_score, scanpy_score, 0.9),
    Task("pseudobulk fit", lambda counts: counts, our_regression, sklearn_regression, 0.9),
]
