import gc
import pickle

import anndata
import numpy as np
import pandas as pd
import phenoproof
import pytest
from conftest import COHORT, shell

PENCIL = {"variable_genes": 40, "steps": 60, "warm_up_steps": 60, "c": 0.3}


def test_fit_and_predict_give_each_cell_what_a_study_gives_it(files, adata):
    adata, other = adata[::-1, ::-1].copy(), anndata.read_h5ad(files[1])[::-1].copy()
    model = phenoproof.fit(adata, "pencil", PENCIL, **COHORT, keep={"cell_type": ["CD8 T"]})
    samples = model.predict(other)
    cohort = {**COHORT, "keep": {"cell_type": ["CD8 T"]}, "embedding": "none"}
    results = phenoproof.run(
        {
            "cohorts": {"first": {"path": files[0], **cohort}, "second": {"path": files[1], **cohort}},
            "train": "first",
            "test": ["second"],
            "methods": {"pencil": PENCIL},
            "replicates": 1,
        }
    )
    for cells, split, prefix in [(adata, "train", "pencil_train_"), (other, "test", "pencil_")]:
        expected = results.cells.query(f"split == {split!r}").set_index("cell")
        scored = cells.obs.loc[expected.index]
        assert scored[prefix + "label"].tolist() == expected["label"].tolist()
        assert scored[prefix + "score"].tolist() == expected["score"].astype(np.float32).tolist()
        assert cells.obs[prefix + "label"].isna().equals(cells.obs["cell_type"] != "CD8 T")
    assert samples["score"].tolist() == results.samples.query("split == 'test'")["score"].tolist()
    assert len(results.genes) > 0
    assert adata.var["pencil_weight"].dropna().to_dict() == dict(
        zip(results.genes["gene"], results.genes["weight"], strict=True)
    )
    pd.testing.assert_frame_equal(results.model().predict(other), samples)


def test_a_pickled_and_saved_model_outlives_the_first_and_serves_the_command(files, adata):
    model = phenoproof.fit(adata, "pseudobulk_logistic", name="mine", **COHORT)
    pickled = pickle.dumps(model)
    del model
    gc.collect()
    pickle.loads(pickled).save("kept")
    other = anndata.read_h5ad(files[1])
    other.obs = other.obs.rename(columns={"sample": "biopsy"})
    samples = phenoproof.Model("kept").predict(other, sample="biopsy", patient=None)
    shell(f"phenoproof predict kept {files[1]} --out by_command", ".")
    np.testing.assert_allclose(samples["score"], pd.read_csv("by_command/samples.csv")["score"], rtol=1e-12)
    by_sample = other.obs.groupby("biopsy", observed=True)["mine_sample_score"].first()
    np.testing.assert_allclose(by_sample[samples["sample"]], samples["score"], rtol=1e-6)


def test_a_failed_fit_is_raised_and_leaves_the_cells_alone(adata):
    columns = list(adata.obs)
    with pytest.raises(RuntimeError, match="no luck"):
        phenoproof.fit(adata, "command", {"run": ["sh", "-c", "echo no luck; exit 1"]}, **COHORT)
    with pytest.raises(phenoproof.InputError, match="too_few_genes"):
        phenoproof.fit(adata, "signature", {"up": ["ABSENT", "ALSO"]}, **COHORT)
    assert list(adata.obs) == columns


def test_a_refit_leaves_no_stale_column_and_the_cells_can_be_saved(adata):
    adata.obs["grade"] = adata.obs["patient"].cat.codes.map(lambda code: ["CR/PR", "SD", "PD"][code % 3])
    adata.obs["lists"] = [[1]] * adata.n_obs
    phenoproof.fit(
        adata,
        "pseudobulk_logistic",
        name="mine",
        sample="patient",
        outcome={"column": "grade", "classes": ["CR/PR", "SD", "PD"]},
    )
    del adata.obs["lists"]
    adata.write_h5ad("cells.h5ad")
    adata = anndata.read_h5ad("cells.h5ad")
    assert "mine_train_sample_score_CR_PR" in adata.obs
    phenoproof.fit(adata, "random", name="mine", **COHORT)
    assert [name for name in [*adata.obs, *adata.var] if "mine" in name] == ["mine_train_sample_score"]


def test_lacking_genes_are_a_warning_even_when_quiet(adata):
    model = phenoproof.fit(adata, "pseudobulk_logistic", **COHORT)
    with pytest.warns(UserWarning) as caught:
        model.predict(adata[:, :30].copy(), quiet=True)
    assert any("It lacks" in str(warning.message) for warning in caught)
