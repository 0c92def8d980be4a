"""The methods' studies, each a function of its cells. All but PENCIL's have five folds."""

import sys
from pathlib import Path

GENES = [f"G{j}" for j in range(50)]
ORDERED = {
    "outcome": {"column": "cell_type", "order": ["type00", "type01", "type02"]},
    "keep": {"cell_type": ["type00", "type01", "type02"]},
}
FRACTIONS = {"prepare": [{"fractions": {"of": "cell_type"}}]}
# Sixty types have more ratios than ratio_screen takes.
EIGHT_TYPES = {"keep": {"cell_type": {"matches": "type0[0-7]"}}}
# The text of sets.gmt. The genes of every input include the first 2,000.
SETS = "".join(
    f"set{k}\t\t" + "\t".join(f"G{j}" for j in range(k, k + 40)) + "\n" for k in range(0, 1960, 10)
)
PROGRAM = [sys.executable, str(Path(__file__).resolve().parents[2] / "examples/logistic.py")]


def study(method, options=None, cohort=None, more_cohorts=None, **keys):
    def of_cells(cells):
        main = {
            "path": cells,
            "sample": "patient",
            "outcome": {"column": "response", "positive": "R"},
            "embedding": "none",
        }
        cohorts = {"main": main | (cohort or {}), **(more_cohorts or {})}
        return {
            "cohorts": cohorts,
            "train": "main",
            "methods": {method: options or {}},
            "replicates": 1,
            **keys,
        }

    return of_cells


STUDIES = {
    "pencil": study("pencil", cross_validation="none"),
    "pencil_stable": study("pencil_stable"),
    "signature, GSVA": study("signature", {"up": GENES}),
    "signature, UCell": study("signature", {"up": GENES, "score": "ucell"}),
    "marker_signature": study("marker_signature", {"min_fold_change": 0.05}),
    "markers": study("markers"),
    "manascore": study("manascore", {"genes": GENES[:3]}),
    "blood_to_tumour": study(
        "blood_to_tumour",
        cohort=FRACTIONS | {"outcome": {"cohort": "tumour"}},
        more_cohorts={"tumour": {"like": "main", "outcome": "none"}},
    ),
    "ratio_screen": study("ratio_screen", cohort={"prepare": [EIGHT_TYPES, *FRACTIONS["prepare"]]}),
    "ratio": study("ratio", {"a": ["type00"], "b": ["type01"]}, FRACTIONS),
    "set_screen": study("set_screen", {"genes": GENES, "sets": "sets.gmt"}),
    "centroid": study("centroid", {"genes": GENES}),
    "pseudotime": study("pseudotime", cohort=ORDERED),
    "psupertime": study("psupertime", cohort=ORDERED),
    "trend_genes": study("trend_genes", cohort=ORDERED),
    "lasso_cox": study("lasso_cox", {"genes": GENES}, {"outcome": {"time": "months", "event": "died"}}),
    "pseudobulk_logistic": study("pseudobulk_logistic"),
    "composition": study("composition", {"column": "cell_type"}),
    "gene_sum": study("gene_sum", {"up": GENES}),
    "covariate": study("covariate", {"column": "months"}),
    "patient_identity": study("patient_identity"),
    "random": study("random"),
    "command": study("command", {"run": PROGRAM, "input": {"variable_genes": 200}, "emits": ["cell_scores"]}),
}
