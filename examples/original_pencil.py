"""An installed original PENCIL as a method for phenoproof. See docs/own-methods.md."""

import inspect
import json
import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

# Both are read on import: the original draws figures, and MLflow would report its use.
os.environ["MPLBACKEND"] = "Agg"
os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
try:
    import pandas as pd
    import torch
    from pencil import Pencil
    from scipy.io import mmread
except ImportError as error:
    sys.exit(
        f"{sys.executable} cannot load the original PENCIL: {error}. Install it with 'pip install -e .' in a "
        "clone of https://github.com/cliffren/PENCIL, or name another Python in 'run' and 'version'."
    )

NETWORK_OPTIONS = {"select_genes", "model_types", "dropouts"}
FIT_OPTIONS = set(inspect.signature(Pencil.fit).parameters) - {"self", "data", "labels", "kwargs"}
PARAMETERS = "model/parameters.pt"


def read_table(name: str) -> Any:
    return pd.read_csv(name, dtype=str, keep_default_na=False)


def only(options: dict[str, Any], names: set[str]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in names}


def weights_in_order(given: object, classes: list[str], targets: Any) -> list[float] | None:
    if given == "equal" or not classes:
        return None
    if given == "balanced":
        return [1 / int((targets == k).sum()) for k in range(len(classes))]
    if isinstance(given, dict) and set(given) == set(classes):
        if all(isinstance(weight, int | float) and weight > 0 for weight in given.values()):
            return [given[name] for name in classes]
    sys.exit(f"class_weights is {given}. Give balanced, equal, or a positive weight for each of {classes}.")


def targets_of(column: Any, outcome: dict[str, Any]) -> Any:
    classes = outcome["classes"]
    if not classes:
        return column.astype(float).to_numpy(copy=True)
    if "positive" in outcome:
        positive = classes.index(outcome["positive"])
        return column.map({"1": positive, "0": 1 - positive}).to_numpy(copy=True)
    return column.map(classes.index).to_numpy(copy=True)


def fit(model: Any, matrix: Any, outcome: dict[str, Any], options: dict[str, Any]) -> None:
    targets = targets_of(read_table("rows.csv")["outcome"], outcome)
    weights = weights_in_order(options.get("class_weights", "equal"), outcome["classes"], targets)
    model.fit(matrix, targets, **only(options, FIT_OPTIONS) | {"class_weights": weights})
    torch.save(model.model.state_dict(), PARAMETERS)
    Path("model/mean.txt").write_text(str(targets.mean()))
    genes = read_table("genes.csv").assign(weight=model.gene_weights() if model.select_genes else 0)
    genes[genes["weight"].abs() > options.get("gene_threshold", 0.1)].to_csv("out/genes.csv", index=False)


def predict(model: Any, matrix: Any, outcome: dict[str, Any]) -> None:
    classes = outcome["classes"]
    model.set_model(matrix, range(len(classes)))
    model.load_model(PARAMETERS)
    # The network is called directly, since `transform` gives classes without their probabilities.
    with torch.no_grad():
        outputs, confidences = model.model.eval()(torch.Tensor(matrix))
    if not (outputs.isfinite().all() and confidences.isfinite().all()):
        sys.exit("Training diverged; lower 'lr'.")
    rows = read_table("rows.csv").assign(confidence=confidences[:, 0].numpy())
    kept = rows["confidence"] >= 0
    if classes:
        scores = pd.DataFrame(outputs.softmax(1).numpy(), columns=classes)
        rows["label"] = [classes[k] for k in outputs.argmax(1)]
        if "positive" in outcome:
            scores = scores[outcome["positive"]].to_frame("score")
    else:
        scores = pd.DataFrame({"score": outputs[:, 0].numpy()})
        rows["label"] = "kept"
        # As in `pencil`, a sample with no kept cell gets the training mean.
        means = scores["score"].where(kept).groupby(rows["sample"]).mean()
        means.fillna(float(Path("model/mean.txt").read_text())).to_csv("out/samples.csv")
    rows.loc[~kept, "label"] = "rejected"
    rows[["row", "label", "confidence"]].join(scores).to_csv("out/rows.csv", index=False)


def main(step: str, folder: str) -> None:
    # The original writes its results and figures under the working folder, and PyTorch a cache.
    os.chdir(folder)
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = folder
    request = json.loads(Path("request.json").read_text(encoding="utf-8"))
    outcome, options = request["outcome"], request["options"]
    if outcome["kind"] == "survival":
        sys.exit("PENCIL takes classes or numbers, and the outcome is survival.")
    # The original would ignore a misspelt option.
    known = NETWORK_OPTIONS | FIT_OPTIONS | {"gene_threshold"}
    if unknown := sorted(set(options) - known):
        sys.exit(f"The original PENCIL has no option '{unknown[0]}'. It takes {', '.join(sorted(known))}.")
    mode = "multi-classification" if outcome["classes"] else "regression"
    model = Pencil(mode, seed=request["seed"], mlflow_record=False, **only(options, NETWORK_OPTIONS))
    matrix = mmread("matrix.mtx").toarray()
    if step == "fit":
        fit(model, matrix, outcome, options)
    else:
        predict(model, matrix, outcome)


if __name__ == "__main__":
    if sys.argv[1:] == ["version"]:
        print(version("pencil"), torch.__version__)
    else:
        main(*sys.argv[1:])
