"""Tests whether a result that links single cells to patient outcomes holds up."""

from ._celltypist import convert_celltypist
from ._core import InputError
from ._core import version as __version__
from ._model import Model, fit
from ._results import Results, run
from ._tools import markers, score_genes

__all__ = [
    "InputError",
    "Model",
    "Results",
    "__version__",
    "convert_celltypist",
    "fit",
    "markers",
    "run",
    "score_genes",
]
