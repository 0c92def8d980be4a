import html
import json
import os
import signal
import threading
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import phenoproof
import pytest
from conftest import COHORT, shell


def study_of(cells, methods=None, **cohort):
    return {
        "cohorts": {"main": {"path": cells, "embedding": "none", **COHORT, **cohort}},
        "methods": methods or {"pseudobulk_logistic": {}, "gene_sum": {"up": ["SIM00001", "SIM00002"]}},
        "replicates": 1,
        "bootstrap": 50,
    }


def tables_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.csv*")}


@pytest.mark.parametrize(
    "store",
    [
        lambda matrix: matrix,
        lambda matrix: matrix.tocsc().astype(np.float64),
        lambda matrix: np.asfortranarray(matrix.toarray().astype(np.int64)),
    ],
)
def test_an_anndata_gives_the_bytes_that_the_command_gives_on_its_file(files, adata, store):
    Path("study.yaml").write_text(json.dumps(study_of(str(files[0]), covariates=["age", "shrinkage"])))
    shell("phenoproof run study.yaml --out by_command", ".")
    shuffled = adata[::-1, ::-1].copy()
    shuffled.X = store(shuffled.X)
    obs = shuffled.obs.copy()
    results = phenoproof.run(study_of(shuffled, covariates=["age", "shrinkage"]))
    assert (results.status, results.folder) == (0, Path("results/study-1").absolute())
    assert len(tables_in("by_command")) > 20
    assert tables_in(results.folder) == tables_in("by_command")
    pd.testing.assert_frame_equal(shuffled.obs, obs)


def test_other_matrices_and_embeddings_are_read_as_from_a_file(adata):
    adata.layers["doubled"] = adata.X * 2
    adata.raw = adata
    adata = adata[:, :50].copy()
    adata.obsm["X_umap"] = np.random.default_rng(1).normal(size=(adata.n_obs, 3))
    adata.obsm["table"] = pd.DataFrame(adata.obsm["X_umap"], adata.obs_names, ["a", "b", "c"])
    adata.obs["response"] = adata.obs["response"] == "R"
    adata.write_h5ad("cells.h5ad")
    for matrix in ["raw", "layers/doubled", "obsm/X_umap", "obsm/table"]:
        keys = {
            "matrix": matrix,
            "embedding": "obsm/X_umap",
            "outcome": {"column": "response", "positive": True},
        }
        keys["values"] = "features" if matrix.startswith("obsm") else "counts"
        held, saved = (
            tables_in(phenoproof.run(study_of(cells, {"pseudobulk_logistic": {}}, **keys)).folder)
            for cells in (adata, Path("cells.h5ad"))
        )
        assert held == saved


def test_text_stays_text_in_the_tables_and_the_page(adata):
    names = ["001", "NA", "=1+1", "'quoted", "1e5", "<b>γ</b>", "-", "1.10", "1.1", "null"]
    adata.obs["patient"] = adata.obs["patient"].cat.rename_categories(names)
    results = phenoproof.run(study_of(adata, sample="patient", outcome={"column": "age", "continuous": True}))
    assert set(results.samples["sample"]) == set(results.cells["sample"]) == set(names)
    assert results.metrics["value"].dtype == float
    assert results.hazards.empty
    page = results._repr_html_().split('"')[1]
    assert html.unescape(page).endswith((results.folder / "report.html").read_text())


def test_a_failed_expectation_is_a_status_and_bad_input_is_raised(adata):
    study = study_of(adata)
    expect = [{"method": "gene_sum", "metric": "auc", "min": 1.5}]
    assert phenoproof.run(study, set={"expect": expect}).status == 1
    with pytest.raises(phenoproof.InputError, match="no column 'sampel'.*nearest is 'sample'"):
        phenoproof.run(study, set={"cohorts.main.sample": "sampel"})
    adata.X.data[7] = np.nan
    with pytest.raises(ValueError, match="<AnnData 1>: X: it holds nan"):
        phenoproof.run(study)


@pytest.mark.parametrize(
    "method", [{"use": "pencil", "steps": 1000000}, {"use": "command", "run": ["sh", "-c", "sleep 600"]}]
)
def test_ctrl_c_ends_a_run_that_would_take_hours_and_the_next_one_works(adata, method):
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        phenoproof.run(study_of(adata, {"slow": method}) | {"replicates": 50})
    assert not Path("results/study-1/metrics.csv").exists()
    assert phenoproof.run(study_of(adata)).status == 0


def test_h5py_still_writes_lzf_after_we_have_read_it(adata):
    for name in ["first.h5ad", "second.h5ad"]:
        adata.write_h5ad(name, compression="lzf")
        assert phenoproof.run(study_of(name)).status == 0
    assert os.path.getsize("second.h5ad") == os.path.getsize("first.h5ad")
    assert (anndata.read_h5ad("second.h5ad").X != adata.X).nnz == 0


def test_a_later_run_changes_neither_earlier_results_nor_their_models(adata):
    by_sex = study_of(adata, outcome={"column": "sex", "positive": "F"})
    first = phenoproof.run(study_of(adata))
    expected = first.metrics, first.model("pseudobulk_logistic").predict(adata.copy())
    assert phenoproof.run(by_sex).folder != first.folder
    reopened = phenoproof.Results(first.folder)
    assert not phenoproof.run(by_sex, out=first.folder).metrics.equals(expected[0])
    pd.testing.assert_frame_equal(reopened.metrics, expected[0])
    pd.testing.assert_frame_equal(reopened.model("pseudobulk_logistic").predict(adata), expected[1])


@pytest.mark.parametrize(("base", "scale"), [(None, "log"), (2, "log2"), (10, "log10")])
def test_the_base_that_scanpy_records_is_used(adata, base, scale):
    adata.X = adata.X.log1p() / np.log(base or np.e)
    adata.uns["log1p"] = {"base": base}
    adata.write_h5ad("cells.h5ad")
    assert f"values: {scale} " in shell("phenoproof inspect cells.h5ad", ".")
    for cells in (adata, "cells.h5ad"):
        assert f"values taken as {scale} " in phenoproof.run(study_of(cells)).provenance["notes"][0]


def test_an_anndata_alone_is_a_cohort_whose_rows_are_samples(adata):
    study = study_of(adata) | {"train": "main", "test": ["new"]}
    study["cohorts"]["new"] = adata[:20]
    samples = phenoproof.run(study).samples
    assert set(samples.query("cohort == 'new'")["sample"]) == set(adata.obs_names[:20])


def test_another_base_is_refused_by_inspect_as_by_a_run(adata):
    adata.X = adata.X.log1p() / np.log(3)
    adata.uns["log1p"] = {"base": 3}
    adata.write_h5ad("cells.h5ad")
    assert "to the base 3" in shell("phenoproof inspect cells.h5ad", ".", status=2)
    with pytest.raises(phenoproof.InputError, match="to the base 3"):
        phenoproof.run(study_of(adata))
