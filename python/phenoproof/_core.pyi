from pathlib import Path

from ._parts import Parts

# Float32 values and None, or int32 codes and their labels.
ObsColumns = dict[str, tuple[bytearray, list[str] | None]]
# Columns of obs; columns of var, by gene; each sample with its output and score; and warnings.
Annotations = tuple[ObsColumns, dict[str, dict[str, float]], list[tuple[str, str, float]], list[str]]
Held = dict[str, Parts]

version: str

class InputError(ValueError): ...

def numeric_columns() -> dict[str, list[str]]: ...
def run(
    study: str,
    text: str,
    held: Held,
    out: str,
    overrides: list[str],
    threads: int,
    cache: bool,
    quiet: bool,
    /,
) -> tuple[Path, int]: ...
def fit(text: str, held: Held, out: str, threads: int, quiet: bool, /) -> Annotations: ...
def predict(
    folder: Path,
    method: str,
    held: Held,
    overrides: list[str],
    training_scaling: bool,
    run_programs: bool,
    threads: int,
    quiet: bool,
    /,
) -> Annotations: ...
def markers(
    text: str, held: Held, threads: int, quiet: bool, /
) -> list[tuple[str, str, float, float, float, float, float, float]]: ...
def score(text: str, held: Held, threads: int, quiet: bool, /) -> ObsColumns: ...
