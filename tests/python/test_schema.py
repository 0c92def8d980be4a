import json
import re

import pytest
import yaml
from conftest import SOURCE, shell
from jsonschema import Draft7Validator

STUDIES = sorted([*SOURCE.glob("configs/**/*.yaml"), *SOURCE.glob("examples/*.yaml")])


class Loader(yaml.SafeLoader):
    """Reads 1e-4 as a number, as YAML 1.2 and editors do."""


Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^-?[0-9.]+e-?[0-9]+$"), list("-0123456789")
)


@pytest.fixture(scope="module")
def faults_in():
    schema = json.loads(shell("phenoproof schema", SOURCE))
    Draft7Validator.check_schema(schema)
    return lambda text: [
        fault.message for fault in Draft7Validator(schema).iter_errors(yaml.load(text, Loader))
    ]


@pytest.mark.parametrize("study", STUDIES, ids=lambda path: path.stem)
def test_every_shipped_study_fits_the_schema(faults_in, study):
    assert faults_in(study.read_text()) == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("replicates:", "replicate:"),
        ("min_cells:", "mincells:"),
        ("positive:", "postive:"),
        ("lambda_l1: 1.0e-4", "lambda_l1: -1"),
        ("variable_genes: 300", "variable_gene: 300"),
        ("use: covariate, column", "use: covariate, columns"),
        ("use: covariate", "use: covariates"),
        ("pseudobulk_logistic: {}", "pseudobulk: {}"),
        ("gene_order: [", "gene_orders: ["),
        ("min: 0.75", "minimum: 0.75"),
    ],
)
def test_the_schema_and_the_program_refuse_the_same_slips(faults_in, tmp_path, right, wrong):
    study = (SOURCE / "configs/demo.yaml").read_text().replace(right, wrong)
    assert faults_in(study) != []
    (tmp_path / "study.yaml").write_text(study)
    shell("phenoproof run study.yaml --dry-run", tmp_path, status=2)
