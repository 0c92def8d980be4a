"""Running a study, and reading its result folder."""

from __future__ import annotations

import html
import itertools
import os
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from anndata import AnnData

from . import _core
from ._model import Model
from ._parts import Held
from ._snapshot import Snapshot

TABLES = {file.split(".")[0]: (file, numeric) for file, numeric in _core.numeric_columns().items()}


class Results:
    """A result folder. Each table is an attribute, such as `metrics`, `verdicts`, `samples` or `cells`."""

    def __init__(self, folder: str | os.PathLike[str], status: int | None = None) -> None:
        self.folder = Path(folder).absolute()
        self.status = status
        """The exit status that the command would have had; None for a folder that was only opened."""
        self._kept = Snapshot(folder, ["*.csv", "*.csv.gz", "summary.md", "report.html", "models/*"])
        self.provenance = self._kept.provenance

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in TABLES:
            raise AttributeError(f"there is no table '{name}'. There are: {', '.join(TABLES)}.")
        file, numeric = TABLES[name]
        types: dict[str, type] = {**dict.fromkeys(numeric, float), "replicate": int}
        table = pd.read_csv(
            self._kept.path / file,
            dtype=defaultdict(lambda: str, types),
            keep_default_na=False,
            na_values=dict.fromkeys(numeric, [""]),
            float_precision="round_trip",
        )
        # The files shield spreadsheets from text that looks like a formula.
        for column in table.columns.difference(numeric):
            if shielded := {text: text[1:] for text in table[column].unique() if text.startswith("'")}:
                table[column] = table[column].map(shielded).fillna(table[column])
        setattr(self, name, table)
        return table

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *TABLES})

    def model(self, method: str = "", *, run_programs: bool = False) -> Model:
        """A method's unperturbed fit. The name is optional if the study has only one."""
        return Model(self._kept.path, method, run_programs=run_programs)

    @property
    def summary(self) -> str:
        """The findings, as Markdown."""
        return self._text_of("summary.md")

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r}, status={self.status})"

    def _repr_html_(self) -> str:
        # Without the base, its links within the page would lead to the notebook.
        page = html.escape('<base href="about:srcdoc">' + self._text_of("report.html"))
        return f'<iframe sandbox srcdoc="{page}" style="width: 100%; height: 80vh; border: 0"></iframe>'

    def _text_of(self, file: str) -> str:
        return (self._kept.path / file).read_text(encoding="utf-8")


def run(
    study: str | os.PathLike[str] | Mapping[str, Any],
    *,
    out: str | os.PathLike[str] = "",
    set: Mapping[str, Any] | None = None,
    threads: int = 0,
    cache: bool = True,
    quiet: bool = False,
) -> Results:
    """Runs a study, as `phenoproof run` does, and writes its result folder (by default results/STUDY).

    `study` is a YAML file, or a dict of the same keys in which an AnnData may stand for any file of cells.
    `set` overrides keys, as in {"methods.pencil.steps": 200}. A failed expectation or step raises nothing,
    and shows in the result's `status`.
    """
    held = Held()
    if isinstance(study, Mapping):
        cohorts = study.get("cohorts")
        if isinstance(cohorts, Mapping):
            named = {
                name: {"path": one} if isinstance(one, AnnData) else one for name, one in cohorts.items()
            }
            study = {**study, "cohorts": named}
        file, text = "study", held.as_yaml(study)
        # Studies without a name must not replace each other.
        if not out and "study" not in study:
            out = next(path for k in itertools.count(1) if not (path := Path(f"results/study-{k}")).exists())
    else:
        file, text = os.fspath(study), ""
    overrides = held.as_overrides(set or {})
    return Results(*_core.run(file, text, held, os.fspath(out), overrides, threads, cache, quiet))
