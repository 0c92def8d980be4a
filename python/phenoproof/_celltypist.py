"""Turns CellTypist's pickled models into the tables that a study reads."""

from __future__ import annotations

import os
import pickle
from pathlib import Path
from typing import Any

import pandas as pd

from ._core import InputError

ARRAY_MAKERS = {"_reconstruct", "_frombuffer", "dtype", "ndarray", "scalar"}


class Fields:
    """Stands in for an object of scikit-learn, of which only the attributes are wanted."""

    def __init__(self, *_: Any) -> None:
        pass


class ModelUnpickler(pickle.Unpickler):
    """A pickle can name any function to run, so this one builds only arrays and bags of attributes."""

    def find_class(self, module: str, name: str) -> Any:
        package = module.split(".")[0]
        if package == "sklearn":
            return Fields
        if package == "numpy" and name in ARRAY_MAKERS:
            return super().find_class(module, name)
        raise pickle.UnpicklingError(f"it asks for {module}.{name}")


def convert_celltypist(model: str | os.PathLike[str], out: str | os.PathLike[str] | None = None) -> Path:
    """Writes a .pkl model as three new tables, and returns their path without an ending, for `annotate`.

    By default they lie beside the model. Neither CellTypist nor scikit-learn is needed.
    """
    stem = Path(model).with_suffix("") if out is None else Path(out)
    with open(model, "rb") as file:
        try:
            saved = ModelUnpickler(file).load()
            classifier, scaler = saved["Model"], saved["Scaler_"]
            genes, types = (
                pd.Index(classifier.features, name="gene"),
                pd.Index(classifier.classes_, name="class"),
            )
            weights, intercepts = pd.DataFrame(classifier.coef_.T, genes), pd.Series(classifier.intercept_)
            # Without centring, the scaler still records the means.
            means = scaler.mean_ if scaler.with_mean else 0.0
            scaling = pd.DataFrame({"mean": means, "scale": scaler.scale_}, genes)
        except (pickle.UnpicklingError, EOFError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{model}: it is not a CellTypist model: {error}") from error
    # With two types there is one set of weights, which is the second's.
    if len(intercepts) == 1:
        weights, intercepts = pd.concat([-weights, weights], axis=1), pd.concat([-intercepts, intercepts])
    tables = {
        Path(f"{stem}.coef.tsv.gz"): weights.set_axis(types, axis=1),
        Path(f"{stem}.intercept.tsv"): intercepts.set_axis(types).to_frame("intercept"),
        Path(f"{stem}.scaler.tsv"): scaling,
    }
    if taken := [path for path in tables if path.exists()]:
        raise FileExistsError(f"{taken[0]} exists, and is never replaced. Give another `out`.")
    for path, table in tables.items():
        table.to_csv(path, sep="\t")
    return stem
