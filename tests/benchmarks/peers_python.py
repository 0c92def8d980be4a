"""The peers in Python. Those that may be absent are imported where they are used, in an untimed first run."""

import itertools

import anndata
import numpy as np
import pandas as pd
import scanpy
import scipy.stats
from peer_inputs import STATES, by_patient, logged, patient_sums
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from studies import GENES


def markers(cells):
    scanpy.tl.rank_genes_groups(cells, "cell_type", method="wilcoxon")
    return scanpy.get.rank_genes_groups_df(cells, None).set_index(["group", "names"])["logfoldchanges"]


def module_score(cells):
    scanpy.tl.score_genes(cells, GENES, ctrl_size=100)
    return cells.obs["score"].copy()


def aucell(cells):
    import decoupler

    decoupler.mt.aucell(cells, pd.DataFrame({"source": "set", "target": GENES}), n_up=1500, empty=False)
    return cells.obsm.pop("score_aucell")["set"]


def gsva(samples):
    import decoupler

    members = samples.var.rename_axis(index="target", columns="source").stack()
    decoupler.mt.gsva(samples, members[members > 0].index.to_frame(index=False), empty=False)
    return samples.obsm.pop("score_gsva")


def gene_sum(cells):
    return pd.Series(np.ravel(cells.X[:, cells.var_names.get_indexer(GENES)].sum(1)), cells.obs_names)


def response_probabilities(cells, features, *steps):
    responses = by_patient(cells, "response")
    model = make_pipeline(StandardScaler(), *steps, LogisticRegression()).fit(features, responses)
    return pd.Series(model.predict_proba(features)[:, 1], responses.index)


def pseudobulk_logistic(cells):
    bulk = logged(anndata.AnnData(patient_sums(cells)))
    scanpy.pp.highly_variable_genes(bulk, n_top_genes=2000, subset=True)
    return response_probabilities(cells, bulk.X, SelectKBest(k=50))


def composition(cells):
    sizes = cells.obs.groupby(["patient", "cell_type"], observed=False).size().unstack()
    logs = np.log(sizes.to_numpy() + 0.5)
    return response_probabilities(cells, logs - logs.mean(1, keepdims=True))


def centroid(cells):
    chosen = anndata.AnnData(cells.X[:, cells.var_names.get_indexer(GENES)], cells.obs[["patient"]])
    sizes = np.bincount(cells.obs["patient"].cat.codes)[:, None]
    levels = np.log2(1 + 1e6 * patient_sums(chosen, 1 / np.ravel(cells.X.sum(1))) / sizes)
    positive = by_patient(cells, "response") == "R"
    profiles = scipy.stats.zscore([levels[positive].mean(0), levels[~positive].mean(0), *levels], axis=1)
    to_positive, to_negative = (np.linalg.norm(profiles - centre, axis=1) for centre in profiles[:2])
    return pd.Series((to_negative - to_positive)[2:] / to_positive[1], positive.index)


def elimination(samples):
    """Each step tries every gene at once, by taking its term out of the correlations' sums."""
    levels, genes = samples.X.astype(float), samples.var_names
    positive = (samples.obs["response"] == "R").to_numpy()

    def co_moments(a, b):
        sum_a, sum_b, products = (own.sum(-1, keepdims=True) - own for own in (a, b, a * b))
        return products - sum_a * sum_b / (len(genes) - 1)

    while len(genes) > 47:
        squares = co_moments(levels, levels)
        to_positive, to_negative = (
            np.sqrt(1 - co_moments(levels, centre) / np.sqrt(squares * co_moments(centre, centre)))
            for centre in (levels[positive].mean(0), levels[~positive].mean(0))
        )
        dropped = scipy.stats.rankdata(to_negative - to_positive, axis=0)[positive].sum(0).argmax()
        levels, genes = np.delete(levels, dropped, 1), genes.delete(dropped)
    return pd.Series(levels[positive].mean(0) - levels[~positive].mean(0), genes)


def manascore(cells):
    levels = cells.X[:, cells.var["marker"].to_numpy()].toarray()
    learners = [LogisticRegression(), RandomForestClassifier(max_features=None, n_jobs=-1, random_state=1)]
    votes = [own.fit(levels, cells.obs["specificity"]).predict_proba(levels)[:, 1] for own in learners]
    return pd.Series(np.mean(votes, 0), cells.obs_names)


def blood_to_tumour(blood):
    """With one predictor the elastic net has a formula, which takes all splits and targets at once."""
    x, y = blood.X, blood.uns["tumour"].to_numpy()
    orders = np.random.default_rng(1).permuted(np.tile(np.arange(len(x)), (1000, 1)), axis=1)
    tested = orders < round(len(x) / 5)

    def moments(members):
        weights = members / members.sum(1, keepdims=True)
        mean_x, mean_y, xx, yy, xy = (weights @ values for values in (x, y, x * x, y * y, x * y))
        return mean_x, mean_y, np.sqrt(xx - mean_x**2), np.sqrt(yy - mean_y**2), xy - mean_x * mean_y

    centre, intercept, unit, _, covariance = moments(~tested)
    slope = np.sign(covariance) * np.maximum(np.abs(covariance) / unit - 0.0005, 0) / 1.0005
    # Ours also reports each target's inner correlation and error.
    *_, unit_x, unit_y, covariance = moments(tested)
    held = np.nonzero(tested)[1].reshape(1000, -1)
    errors = (intercept - slope * centre / unit)[:, None] + (slope / unit)[:, None] * x[held] - y[held]
    blood.uns["inner"] = np.median([np.sign(slope) * covariance / unit_x / unit_y, np.abs(errors).mean(1)], 1)
    return intercept.mean(0) + slope.mean(0) * (blood.to_df() - centre.mean(0)) / unit.mean(0)


def ratio_screen(fractions):
    """The rank sums of all ratios under 1,000 shuffles are one matrix product."""
    singles = {name: column.to_numpy() for name, column in fractions.to_df().items()}
    pairs = list(itertools.combinations(singles, 2))
    sums = singles | {f"({a} + {b})": singles[a] + singles[b] for a, b in pairs}
    terms = sums | {f"({a} - {b})": singles[a] - singles[b] for a, b in pairs}
    ratios = {f"{a} / {b}": terms[a] / (sums[b] + 1e-6) for a in terms for b in sums if a != b}
    ranks = scipy.stats.zscore(scipy.stats.rankdata(list(ratios.values()), axis=1), axis=1)
    positive = (fractions.obs["response"] == "R").to_numpy(float)
    shuffles = np.random.default_rng(1).permuted(np.tile(positive, (1000, 1)), axis=1)
    extremes = np.sort(np.abs(shuffles @ ranks.T).max(1))
    return pd.Series(1 - np.searchsorted(extremes, np.abs(ranks @ positive) - 1e-9) / 1001, list(ratios))


def neighbour_graph(counts):
    cells = logged(counts)
    scanpy.pp.highly_variable_genes(cells, n_top_genes=2000, subset=True)
    scanpy.pp.scale(cells, zero_center=False)
    scanpy.pp.pca(cells, 30)
    # At these sizes the exact search is faster than the default, pynndescent.
    scanpy.pp.neighbors(cells, 15, transformer="sklearn")
    return cells


def leiden(counts):
    cells = neighbour_graph(counts)
    scanpy.tl.leiden(cells, flavor="igraph", n_iterations=2)
    return cells.obs["leiden"]


def pseudotime(counts):
    cells = neighbour_graph(counts)
    scanpy.tl.diffmap(cells, 10)
    first = cells.obsm["X_diffmap"][:, 1]
    cells.uns["iroot"] = np.argmax(first * first[cells.obs["state"] == STATES[0]].mean())
    scanpy.tl.dpt(cells)
    return cells.obs["dpt_pseudotime"].rank()
