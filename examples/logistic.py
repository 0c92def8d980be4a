"""A method for phenoproof in Python: scikit-learn's logistic regression, for two classes."""

import csv
import json
import sys
from pathlib import Path

import joblib
from scipy.io import mmread
from sklearn.linear_model import LogisticRegression


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_table(path: Path, columns: dict[str, list[str] | list[float]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])


def main(step: str, folder: Path) -> None:
    request = json.loads((folder / "request.json").read_text(encoding="utf-8"))
    rows = read_table(folder / "rows.csv")
    matrix = mmread(folder / "matrix.mtx").tocsr()
    if step == "fit":
        model = LogisticRegression(random_state=request["seed"], max_iter=1000, **request["options"])
        model.fit(matrix, [int(row["outcome"]) for row in rows])
        joblib.dump(model, folder / "model/logistic.joblib")
        genes = [row["gene"] for row in read_table(folder / "genes.csv")]
        write_table(folder / "out/genes.csv", {"gene": genes, "weight": model.coef_[0].tolist()})
    else:
        scores = joblib.load(folder / "model/logistic.joblib").predict_proba(matrix)[:, 1]
        write_table(folder / "out/rows.csv", {"row": [row["row"] for row in rows], "score": scores.tolist()})


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
