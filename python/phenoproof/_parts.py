"""Carries settings and AnnData objects to the library, and its columns back."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy.sparse import issparse

if TYPE_CHECKING:
    from ._core import ObsColumns


class Parts:
    """Answers the library's questions about an AnnData, which it names as in an h5ad file."""

    def __init__(self, adata: AnnData, obs_columns: list[str] | None = None) -> None:
        if not isinstance(adata, AnnData):
            raise TypeError(f"expected an AnnData, found a {type(adata).__name__}")
        self.adata = adata
        self.obs_columns = obs_columns

    def matrices(self) -> list[str]:
        adata = self.adata
        names = [name for name, part in [("X", adata.X), ("raw", adata.raw)] if part is not None]
        groups = [("layers", adata.layers), ("obsm", adata.obsm)]
        return names + [f"{group}/{name}" for group, parts in groups for name in parts if name is not None]

    def log_base(self) -> float:
        return float(self.adata.uns.get("log1p", {}).get("base") or 0)

    def matrix(self, name: str) -> Any:
        if name in ("X", "raw"):
            return self.adata.X if name == "X" else self.adata.raw.X
        group, key = name.split("/", 1)
        return getattr(self.adata, group)[key]

    def shape(self, name: str) -> tuple[int, int]:
        shape = self.matrix(name).shape
        return shape[0], int(np.prod(shape[1:]))

    def values(self, name: str) -> tuple[Any, ...]:
        matrix = self.matrix(name)
        if hasattr(matrix, "to_memory"):
            matrix = matrix.to_memory()
        if not issparse(matrix):
            return "dense", np.ascontiguousarray(matrix, np.float32)
        if matrix.format != "csc":
            matrix = matrix.tocsr()
        arrays = [(matrix.data, np.float32), (matrix.indices, np.int32), (matrix.indptr, np.int64)]
        return matrix.format, *(np.ascontiguousarray(array, dtype) for array, dtype in arrays)

    def layout(self, name: str) -> Any:
        matrix = self.matrix(name)
        is_plane = isinstance(matrix, np.ndarray) and matrix.ndim == 2 and matrix.shape[1] >= 2
        return np.ascontiguousarray(matrix[:, :2] if is_plane else [], np.float32)

    def is_frame(self, name: str) -> bool:
        return isinstance(self.frame(name), pd.DataFrame)

    def frame(self, name: str) -> Any:
        if name == "raw":
            return self.adata.raw.var
        return getattr(self.adata, name) if name in ("obs", "var") else self.matrix(name)

    def columns(self, frame: str) -> list[str]:
        if frame == "obs" and self.obs_columns is not None:
            return self.obs_columns
        return [str(name) for name in self.frame(frame).columns]

    def column(self, frame: str, name: str) -> tuple[Any, Any]:
        """Its levels, as floats or text, and each row's code; or None if there is a level for each row."""
        table = self.frame(frame)
        if name == "_index":
            return table.index.astype(str).tolist(), None
        values = table.iloc[:, [str(label) for label in table.columns].index(name)]
        try:
            codes, uniques = pd.factorize(values)
        except TypeError:  # lists cannot be hashed
            codes, uniques = pd.factorize(values.map(str))
        levels: Any = np.asarray(uniques)
        if levels.dtype not in (np.float32, np.float64):
            levels = [
                str(level).lower() if isinstance(level, bool) else str(level) for level in levels.tolist()
            ]
        return levels, codes.astype(np.int32)


class Held(dict[str, Parts]):
    """The AnnData objects among some settings, by the names that stand for them there."""

    def name_of(self, parts: Parts) -> str:
        name = f"<AnnData {len(self) + 1}>"
        self[name] = parts
        return name

    def as_yaml(self, settings: Any) -> str:
        return json.dumps(settings, ensure_ascii=False, default=self._plain)

    def as_overrides(self, settings: Mapping[str, Any]) -> list[str]:
        return [
            f"{key}={self.as_yaml('none' if value is None else value)}" for key, value in settings.items()
        ]

    def _plain(self, value: Any) -> Any:
        if isinstance(value, AnnData | Parts):
            return self.name_of(value if isinstance(value, Parts) else Parts(value))
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Iterable) and not isinstance(value, pd.DataFrame | bytes):
            return sorted(value) if isinstance(value, set | frozenset) else list(value)
        raise TypeError(f"a study cannot hold a {type(value).__name__}")


def add_to_obs(adata: AnnData, columns: ObsColumns) -> None:
    for name, (values, labels) in columns.items():
        adata.obs[name] = (
            np.frombuffer(values, np.float32)
            if labels is None
            else pd.Categorical.from_codes(np.frombuffer(values, np.int32), labels)
        )
