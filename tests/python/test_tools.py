import os
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import phenoproof
import pytest
from scipy.stats import mannwhitneyu, rankdata
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from test_run import study_of


def log_normalised(adata):
    counts = adata.X.toarray().astype(float)
    return np.log1p(counts / counts.sum(1, keepdims=True) * 1e4)


def test_markers_agree_with_scipy(adata):
    adata = adata[::-1].copy()
    adata.X = log_normalised(adata).astype(np.float32)
    markers = phenoproof.markers(adata, "cell_type")
    assert set(markers["group"]) == set(adata.obs["cell_type"])
    for marker in markers.itertuples():
        values, inside = (
            adata[:, marker.names].X.ravel().astype(float),
            (adata.obs["cell_type"] == marker.group).to_numpy(),
        )
        assert marker.pvals == pytest.approx(
            mannwhitneyu(values[inside], values[~inside]).pvalue, rel=1e-6, abs=0
        )
        assert marker.pct_nz_group == pytest.approx(np.mean(values[inside] > 0))
    with pytest.raises(phenoproof.InputError, match="nearest is 'cell_type'"):
        phenoproof.markers(adata, "celltype")


def test_scores_agree_with_their_formulas(adata):
    adata = adata[::-1].copy()
    genes = adata.var_names[:5]
    phenoproof.score_genes(adata, genes, rank_cap=100)
    ranks = rankdata(-adata.X.toarray(), axis=1)[:, :5]
    ranks[ranks >= 100] = 100
    np.testing.assert_allclose(adata.obs["score"], 1 - (ranks.sum(1) - 15) / (5 * 100 - 15), atol=1e-6)
    phenoproof.score_genes(adata, {"up": genes[:3], "down": genes[3:]}, score_name="signed", score="mean")
    logs = log_normalised(adata)
    np.testing.assert_allclose(adata.obs["signed"], logs[:, :3].mean(1) - logs[:, 3:5].mean(1), atol=1e-5)
    with pytest.raises(phenoproof.InputError, match="too few of its genes"):
        phenoproof.score_genes(adata, ["ABSENT"])


def test_signatures_scored_together_get_the_scores_that_they_get_alone(adata):
    genes = list(adata.var_names)
    sides = [{"up": genes[:6]}, {"down": genes[4:12]}, {"up": genes[20:30], "down": [*genes[:3], "ABSENT"]}]
    scores = ["gsva", "ssgsea", "zscore", "ucell", "module", "mean"]
    signatures = {f"{score}{k}": own | {"score": score} for k, own in enumerate(sides) for score in scores}
    phenoproof.score_genes(adata, signatures, quiet=True)
    for name, signature in signatures.items():
        phenoproof.score_genes(adata, {"alone": signature}, quiet=True)
        np.testing.assert_array_equal(adata.obs[name], adata.obs["alone"], name)


@pytest.mark.parametrize("column", ["cell_type", "response"])
def test_a_converted_model_labels_cells_as_scikit_learn_does(adata, column):
    scaler = StandardScaler().fit(log_normalised(adata))
    scaled = np.minimum(scaler.transform(log_normalised(adata)), 10)
    model = LogisticRegression(C=0.01).fit(scaled, adata.obs[column].astype(str))
    model.features = adata.var_names.to_numpy()
    Path("model.pkl").write_bytes(pickle.dumps({"Model": model, "Scaler_": scaler, "description": {}}))
    step = {"annotate": {"use": "celltypist", "model": phenoproof.convert_celltypist("model.pkl")}}
    labels = phenoproof.run(study_of(adata, prepare=[step])).annotations.set_index("cell")["label"]
    assert labels[adata.obs_names].tolist() == model.predict(scaled).tolist()
    with pytest.raises(FileExistsError):
        phenoproof.convert_celltypist("model.pkl")


def test_a_published_model_converts_to_the_reference_tables(real_data):
    stem = real_data / "references/ref_celltypist/Immune_All_High"
    phenoproof.convert_celltypist(f"{stem}.pkl", "ours")
    for ending in ["coef.tsv.gz", "intercept.tsv", "scaler.tsv"]:
        ours, theirs = (pd.read_csv(f"{one}.{ending}", sep="\t", index_col=0) for one in ("ours", stem))
        pd.testing.assert_frame_equal(ours, theirs[ours.columns], check_names=False)


def test_a_pickle_runs_no_code():
    class Folder:
        def __reduce__(self):
            return os.mkdir, ("made",)

    Path("model.pkl").write_bytes(pickle.dumps(Folder()))
    with pytest.raises(phenoproof.InputError, match="mkdir"):
        phenoproof.convert_celltypist("model.pkl")
    assert not Path("made").exists()
