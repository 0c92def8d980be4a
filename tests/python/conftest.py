import os
import subprocess
from pathlib import Path

import anndata
import pytest

SOURCE = Path(__file__).parents[2]
COHORT = {"sample": "sample", "patient": "patient", "outcome": {"column": "response", "positive": "R"}}


def shell(command, folder, status=0):
    done = subprocess.run(["bash", "-euc", command], cwd=folder, capture_output=True, text=True)
    assert done.returncode == status, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout + done.stderr


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    """Two simulated cohorts."""
    folder = tmp_path_factory.mktemp("files")
    for number in (1, 2):
        size = "--patients 10 --cells 600 --genes 200 --depth 300 --responder-share 0.5"
        shell(f"phenoproof simulate --out {number}.h5ad --cohort {number} {size}", folder)
    return folder / "1.h5ad", folder / "2.h5ad"


@pytest.fixture
def adata(files):
    return anndata.read_h5ad(files[0])


@pytest.fixture
def real_data():
    if not os.environ.get("PHENOPROOF_DATA"):
        pytest.skip("PHENOPROOF_DATA is not set, so this test on real data was skipped.")
    return Path(os.environ["PHENOPROOF_DATA"].split(":")[0])
