"""Fitting one method to an AnnData, and applying it to another."""

from __future__ import annotations

import os
import shutil
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from anndata import AnnData

from . import _core
from ._parts import Held, Parts, add_to_obs
from ._snapshot import Snapshot


def annotate(adata: AnnData, annotations: _core.Annotations, key: str) -> pd.DataFrame:
    obs, var, samples, doubts = annotations
    # An earlier call's columns would pass for this one's.
    written = adata.uns.get("phenoproof", {})
    for table in ("obs", "var"):
        for name in set(written.get(key, {}).get(table, [])) & set(getattr(adata, table)):
            del getattr(adata, table)[name]
    add_to_obs(adata, obs)
    repeated = adata.var_names.duplicated(keep=False)
    for name, weights in var.items():
        adata.var[name] = adata.var_names.map(weights).where(~repeated).astype(float)
        if lacking := len(weights) - adata.var[name].count():
            doubts.append(f"{name} lacks {lacking} of the genes, whose names are not in var or repeat there.")
    adata.uns["phenoproof"] = {**written, key: {"obs": list(obs), "var": list(var)}}
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=3)
    return pd.DataFrame(samples, columns=["sample", "output", "score"])


class Model:
    """A fitted method, from a result folder. `run_programs` lets it run the program of `use: command`."""

    def __init__(
        self, folder: str | os.PathLike[str], method: str = "", *, run_programs: bool = False
    ) -> None:
        self._kept = Snapshot(folder, ["models/*"])
        methods = list(self._kept.provenance["study"]["methods"])
        self.method = method or methods[0]
        if self.method not in methods or (not method and len(methods) > 1):
            raise _core.InputError(f"name one of the study's methods: {', '.join(methods)}.")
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
            self._kept.path, self.method, held, overrides, training_scaling, self.run_programs, threads, quiet
        )
        return annotate(adata, added, self.method)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Copies it to a new folder, for `Model(folder)` and `phenoproof predict`."""
        Path(folder).mkdir(parents=True)
        shutil.copy(self._kept.path / "provenance.json", folder)
        shutil.copytree(self._kept.path / "models", Path(folder, "models"))

    def __repr__(self) -> str:
        return f"<phenoproof.Model {self.method}>"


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
        "cohorts": {"adata": {"path": Parts(adata), "outcome": outcome, "embedding": "none", **cohort}},
        "methods": {name: {"use": method, **(options or {})}},
        "cross_validation": "none",
        "replicates": 1,
        "bootstrap": 0,
    } | ({} if seed is None else {"seed": seed})
    held = Held()
    with tempfile.TemporaryDirectory() as folder:
        annotate(adata, _core.fit(held.as_yaml(study), held, folder, threads, quiet), f"{name}_train")
        return Model(folder, name, run_programs=True)
