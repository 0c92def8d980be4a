"""Our side of the tasks of peers.py, through the Python package."""

import anndata
import phenoproof
from peer_inputs import STATES, by_patient
from studies import GENES

RESPONSE = {"column": "response", "positive": "R"}
BY_PATIENT = {"sample": "patient", "outcome": RESPONSE}
BY_STATE = {"sample": "patient", "outcome": {"column": "state", "order": STATES}}


def every_marker(cells):
    every_gene = {"min_share": 0, "min_fold_change": 0, "max_p": 1, "fold_change": "scanpy"}
    markers = phenoproof.markers(cells, "cell_type", quiet=True, **every_gene)
    return markers.set_index(["group", "names"])["logfoldchanges"]


def filtered_markers(cells):
    markers = phenoproof.markers(cells, "cell_type", quiet=True)
    return markers["logfoldchanges"].set_axis(markers["group"] + " " + markers["names"])


def cell_score(score):
    def work(cells):
        phenoproof.score_genes(cells, GENES, score=score, quiet=True)
        return cells.obs["score"].copy()

    return work


def set_scores(score):
    def work(samples):
        sets = {name: samples.var_names[member > 0] for name, member in samples.var.items()}
        phenoproof.score_genes(samples, sets, score=score, ties="position", values="log2", quiet=True)
        return samples.obs[list(sets)]

    return work


def row_scores(cells):
    return cells.obs["our_train_score"].copy()


def sample_scores(cells):
    return cells.obs["our_train_sample_score"].copy()


def patient_scores(cells):
    return by_patient(cells, "our_train_sample_score")


def gene_weights(cells):
    return cells.var.filter(like="our_weight").sum(axis=1)


def fit(method, options, read, **cohort):
    def work(cells):
        phenoproof.fit(cells, method, options, name="our", quiet=True, **cohort)
        return read(cells)

    return work


def manascore(cells):
    options = {"genes": cells.var_names[cells.var["marker"]], "views": ["plain"]}
    outcome = {"column": "specificity", "positive": "reactive"}
    return fit("manascore", options, row_scores, sample="patient", outcome=outcome)(cells)


def one_fit(cohort, method):
    """For what `fit` does not give back. The time includes the result folder and its report."""
    study = {"cohorts": {"main": cohort | {"embedding": "none"}}, "methods": method}
    once = {"cross_validation": "none", "replicates": 1, "bootstrap": 0}
    return phenoproof.run(study | once, out="one_fit", cache=False, quiet=True)


def leiden(cells):
    cohort = {"path": cells, "prepare": [{"cluster": {"into": "leiden"}}], **BY_PATIENT}
    return one_fit(cohort, {"random": {}}).annotations.set_index("cell")["label"]


def blood_to_tumour(blood):
    views = {"tumour": anndata.AnnData(blood.uns["tumour"])}
    cohort = {"path": blood, "values": "features", "views": views, "outcome": {"view": "tumour"}}
    scores = one_fit(cohort, {"blood_to_tumour": {"partners": "same"}}).samples
    return scores.pivot(index="sample", columns="output", values="score")


def ratio_screen(fractions):
    details = one_fit(
        {"path": fractions, "values": "features", "outcome": RESPONSE}, {"ratio_screen": {}}
    ).details
    return details.query("measure == 'corrected_p'").set_index("item")["value"]
