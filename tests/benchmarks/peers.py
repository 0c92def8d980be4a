"""Times tasks beside their peers, once the answers agree. Both sides start from the same matrix in memory."""

from collections.abc import Callable
from typing import NamedTuple

import anndata
import numpy as np
import pandas as pd
import peer_inputs as inputs
import peers_ours as ours
import peers_python as theirs
from peers_ours import BY_PATIENT, BY_STATE, RESPONSE, fit
from rivals import InPython, InR
from sklearn.metrics import adjusted_rand_score
from studies import GENES
from timing import show, timed


def correlation(a, b):
    """Pearson's, over all that we report; of several scores, the least."""
    a, b = pd.DataFrame(a), pd.DataFrame(b[a.columns] if a.ndim == 2 else b).reindex(a.index)
    return np.min([np.corrcoef(a.iloc[:, k], b.iloc[:, k])[0, 1] for k in range(a.shape[1])])


def explained(a, b):
    """One less the squared differences over our variance. What one side does not list counts as 0."""
    a, b = a.align(b, fill_value=0)
    return 1 - np.sum(np.square(a - b).to_numpy()) / np.sum(np.square(a - a.mean()).to_numpy())


def rand_index(a, b):
    return adjusted_rand_score(a, b[a.index])


class Task(NamedTuple):
    name: str
    prepare: Callable
    ours: Callable
    peers: list
    agreement: Callable
    least_agreement: float
    most_cells: int | None = None
    """Where a peer is slow, both sides take the first so many."""


def in_sklearn(work):
    return [InPython("scikit-learn", work, "sklearn")]


def in_numpy(work):
    return [InPython("numpy", work, "numpy")]


SURVIVAL = {"values": "log2", "outcome": {"time": "months", "event": "died"}}

# Under 0.9999, the two sides draw at random, choose variable genes or a penalty by other rules, or, as AUCell
# does, break ties.
# fmt: off
TASKS = [
    Task("markers, every gene", inputs.logged, ours.every_marker,
         [InPython("scanpy", theirs.markers)], correlation, 0.9999, 20_000),
    Task("markers, filtered", inputs.logged, ours.filtered_markers,
         [InR("Seurat", "find_all_markers", "Seurat")], explained, 0.9999, 2_000),
    Task("markers by patient", inputs.as_given,
         fit("markers", {"min_share": 0.1, "min_fold_change": 0, "max_p": 1, "top": "all"}, ours.gene_weights,
             **BY_PATIENT),
         [InR("limma", "patient_markers", "limma")], explained, 0.9999),
    Task("module score", inputs.logged, ours.cell_score("module"),
         [InPython("scanpy", theirs.module_score)], correlation, 0.9),
    Task("module score", inputs.logged, ours.cell_score("module"),
         [InR("Seurat", "module_score", "Seurat")], correlation, 0.9, 6_350),
    Task("UCell", inputs.logged, ours.cell_score("ucell"),
         [InPython("decoupler's AUCell", theirs.aucell, "decoupler")], correlation, 0.9, 3_000),
    Task("GSVA, 1 set", lambda counts: inputs.bulk_with_sets(counts, 1), ours.set_scores("gsva"),
         [InR("GSVA", "gaussian_gsva", "GSVA")], explained, 0.9999),
    Task("GSVA, 50 sets", inputs.bulk_with_sets, ours.set_scores("gsva"),
         [InR("GSVA", "gaussian_gsva", "GSVA"), InPython("decoupler", theirs.gsva, "decoupler")],
         explained, 0.9999),
    Task("ssGSEA, 50 sets", inputs.bulk_with_sets, ours.set_scores("ssgsea"),
         [InR("GSVA", "ssgsea", "GSVA")], correlation, 0.9999),
    Task("gene_sum", inputs.logged, fit("gene_sum", {"up": GENES}, ours.row_scores, **BY_PATIENT),
         in_numpy(theirs.gene_sum), explained, 0.9999),
    Task("pseudobulk_logistic", inputs.as_given,
         fit("pseudobulk_logistic", {}, ours.patient_scores, **BY_PATIENT),
         in_sklearn(theirs.pseudobulk_logistic), correlation, 0.9),
    Task("composition", inputs.as_given, fit("composition", {}, ours.patient_scores, **BY_PATIENT),
         in_sklearn(theirs.composition), correlation, 0.9999),
    Task("centroid", inputs.as_given, fit("centroid", {"genes": GENES}, ours.patient_scores, **BY_PATIENT),
         in_numpy(theirs.centroid), explained, 0.9999),
    Task("centroid, eliminating to 47", lambda counts: inputs.bulk(counts, 209),
         fit("centroid", {"eliminate": {"size": 47}}, ours.gene_weights, values="log2", outcome=RESPONSE),
         in_numpy(theirs.elimination), explained, 0.9999),
    Task("manascore", inputs.with_known_cells, ours.manascore, in_sklearn(theirs.manascore), explained, 0.95),
    Task("blood_to_tumour", inputs.blood_and_tumour, ours.blood_to_tumour,
         in_numpy(theirs.blood_to_tumour), explained, 0.99),
    Task("ratio_screen", inputs.fractions, ours.ratio_screen, in_numpy(theirs.ratio_screen), explained, 0.99),
    Task("lasso_cox", inputs.bulk_with_survival,
         fit("lasso_cox", {"screen_p": 1, "folds": "fold"}, ours.sample_scores, **SURVIVAL),
         [InR("glmnet", "lasso_cox", "glmnet")], correlation, 0.9999),
    Task("psupertime", inputs.logs_along_a_path,
         fit("psupertime", {"folds": "fold"}, ours.row_scores, values="log", **BY_STATE),
         [InR("glmnet", "psupertime", "glmnet")], correlation, 0.99, 2_000),
    Task("trend_genes", inputs.along_a_path, fit("trend_genes", {}, ours.gene_weights, **BY_STATE),
         [InR("limma", "trend_genes", "limma")], explained, 0.9999),
    Task("pseudotime", inputs.along_a_path, fit("pseudotime", {}, ours.row_scores, **BY_STATE),
         [InPython("scanpy", theirs.pseudotime)], correlation, 0.9, 20_000),
    Task("Leiden, from counts", inputs.as_given, ours.leiden,
         [InPython("scanpy and igraph", theirs.leiden, "igraph")], rand_index, 0.9, 20_000),
]
# fmt: on
WITHOUT_PEER = "pencil_stable marker_signature set_screen ratio covariate patient_identity random command"


def time_task(task, name, counts, warmed):
    cells = task.prepare(counts[: task.most_cells].copy() if task.most_cells else counts)
    # Ours adds columns, which the peers must not see.
    own = cells.copy()
    our_answer, our_time = timed(lambda: task.ours(own))
    row = [task.name, name, "{:,} by {:,}".format(*cells.shape), our_time]
    for peer in task.peers:
        if not peer.is_installed():
            show(*row, peer.name, "not installed", "", "")
            continue
        # The first run imports and compiles.
        if peer not in warmed:
            peer.run(cells)
            warmed.add(peer)
        their_answer, their_time = peer.run(cells)
        agreement = task.agreement(our_answer, their_answer)
        ratio = their_time / our_time if agreement >= task.least_agreement else "answers differ"
        show(*row, peer.name, their_time, ratio, f"{agreement:.5f}")


def time_peers(files, arguments):
    show("Task", "Input", "Rows by columns", "Ours", "Peer", "Its time", "Ratio", "Agreement")
    warmed = set()
    for name, file in files.items():
        counts = anndata.read_h5ad(file)
        # scipy refuses, or converts at each use, a matrix with indices of two types.
        counts.X.indptr = counts.X.indptr.astype(counts.X.indices.dtype)
        for task in TASKS:
            if not task.name.startswith(tuple(arguments.only)):
                continue
            try:
                time_task(task, name, counts, warmed)
            except (ValueError, RuntimeError) as error:
                show(task.name, name, f"failed: {str(error).splitlines()[0]}")
    print("No peer:", WITHOUT_PEER)
