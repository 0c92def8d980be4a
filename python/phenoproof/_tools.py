"""Markers and gene-set scores."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
from anndata import AnnData

from . import _core
from ._parts import Held, Parts, add_to_obs

# As scanpy.get.rank_genes_groups_df names them.
MARKER_COLUMNS = "group names scores logfoldchanges pvals pvals_adj pct_nz_group pct_nz_reference".split()


def cohort_of(parts: Parts, matrix: str, values: str | None, symbols: str | None) -> dict[str, Any]:
    return {"path": parts, "matrix": matrix, "values": values or "none", "symbols": symbols or "none"}


def markers(
    adata: AnnData,
    groupby: str,
    *,
    matrix: str = "X",
    values: str | None = None,
    symbols: str | None = None,
    threads: int = 0,
    quiet: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Each group's markers against the other cells, as Seurat's FindAllMarkers gives them, strongest first.

    `options` are min_share, min_fold_change, fold_change and max_p.
    """
    held = Held()
    parts = Parts(adata, [groupby] if groupby in adata.obs else None)
    request = held.as_yaml(
        {"adata": cohort_of(parts, matrix, values, symbols), "groupby": groupby, "options": options}
    )
    return pd.DataFrame(_core.markers(request, held, threads, quiet), columns=MARKER_COLUMNS)


def score_genes(
    adata: AnnData,
    genes: Iterable[str] | Mapping[str, Any],
    *,
    score_name: str = "score",
    matrix: str = "X",
    values: str | None = None,
    symbols: str | None = None,
    threads: int = 0,
    quiet: bool = False,
    **options: Any,
) -> None:
    """Adds each cell's score of some genes to `adata.obs`: UCell's, unless `score` names another.

    For several columns at once, `genes` maps each one's name to its genes or to a signature's options,
    such as {"up": [...], "down": [...]} or {"name": "cytir"}. `options` apply to all.
    """
    named = genes if isinstance(genes, Mapping) and not set(genes) <= {"up", "down"} else {score_name: genes}
    signatures = {
        name: {**options, **(one if isinstance(one, Mapping) else {"up": one})} for name, one in named.items()
    }
    held = Held()
    request = held.as_yaml(
        {"adata": cohort_of(Parts(adata, []), matrix, values, symbols), "genes": signatures}
    )
    add_to_obs(adata, _core.score(request, held, threads, quiet))
