"""Fitting one method to an AnnData, and applying it to another."""

from __future__ import annotations

import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from anndata import AnnData

from . import _core
from ._parts import Held, Parts, add_to_obs


def annotate(adata: AnnData, annotations: _core.Annotations) -> pd.DataFrame:
    obs, var, samples = annotations
    add_to_obs(adata, obs)
    for name, weights in var.items():
        # The library tells namesakes apart by their values, not their places.
        adata.var[name] = (
            adata.var_names.map(weights).where(~adata.var_names.duplicated(keep=False)).astype(float)
        )
    return pd.DataFrame(samples, columns=["sample", "output", "score"])


class Model:
    """A fitted method, kept in a result folder. `run_programs` lets it run the program of `use: command`."""

    def __init__(
        self, folder: str | os.PathLike[str], method: str = "", *, run_programs: bool = False
    ) -> None:
        self.folder = Path(folder).absolute()
        self.method = method
        self.run_programs = run_programs

    def predict(
        self,
        adata: AnnData,
        *,
        training_scaling: bool = False,
        threads: int = 0,
        quiet: bool = False,
        **cohort: Any,
    ) -> pd.DataFrame:
        """Adds METHOD_label, METHOD_score and the like to `adata.obs`, and returns the samples' scores.

        The cells are read as the training cohort was. A cohort's keys change that, as in sample="biopsy", and
        None drops one.
        """
        held = Held()
        held.name_of(Parts(adata))
        overrides = held.as_overrides(cohort)
        added = _core.predict(
            self.folder, self.method, held, overrides, training_scaling, self.run_programs, threads, quiet
        )
        return annotate(adata, added)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Copies it to a new folder, for `Model(folder)` and `phenoproof predict`."""
        shutil.copytree(self.folder, folder, ignore=shutil.ignore_patterns("steps"))

    def __repr__(self) -> str:
        return f"Model({str(self.folder)!r}, {self.method!r})"


def fit(
    adata: AnnData,
    method: str,
    options: Mapping[str, Any] | None = None,
    *,
    outcome: Mapping[str, Any],
    name: str | None = None,
    seed: int | None = None,
    threads: int = 0,
    quiet: bool = False,
    **cohort: Any,
) -> Model:
    """Fits a method to all the cells. Keywords such as `outcome` and `sample` are a cohort's keys.

    Adds NAME_train_label, NAME_train_score and the like to `adata.obs`, and the chosen genes' NAME_weight to
    `adata.var`. These are training results: only `run` says whether the method holds on new patients.
    """
    name = name or method
    study = {
        "cohorts": {"adata": {"path": adata, "outcome": outcome, "embedding": "none", **cohort}},
        "methods": {name: {"use": method, **(options or {})}},
        "cross_validation": "none",
        "replicates": 1,
        "bootstrap": 0,
    } | ({} if seed is None else {"seed": seed})
    model = Model(tempfile.mkdtemp(prefix="phenoproof-"), name, run_programs=True)
    weakref.finalize(model, shutil.rmtree, model.folder, ignore_errors=True)
    held = Held()
    annotate(adata, _core.fit(held.as_yaml(study), held, str(model.folder), threads, quiet))
    return model
