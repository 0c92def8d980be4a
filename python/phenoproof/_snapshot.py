"""A private copy of some of a result folder, which a later run into that folder cannot change."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import Any

from ._core import InputError


class Snapshot:
    def __init__(self, folder: str | os.PathLike[str], patterns: list[str]) -> None:
        if not Path(folder, "provenance.json").exists():
            raise InputError(f"{folder} is not a result folder: it has no provenance.json.")
        files = [file for pattern in ["provenance.json", *patterns] for file in Path(folder).glob(pattern)]
        self.__setstate__({str(file.relative_to(folder)): file.read_bytes() for file in files})

    def __getstate__(self) -> dict[str, bytes]:
        files = [file for file in self.path.rglob("*") if file.is_file()]
        return {str(file.relative_to(self.path)): file.read_bytes() for file in files}

    def __setstate__(self, files: dict[str, bytes]) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="phenoproof-"))
        weakref.finalize(self, remove_own, self.path, os.getpid())
        for name, contents in files.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            (self.path / name).write_bytes(contents)
        self.provenance: dict[str, Any] = json.loads(files["provenance.json"])


def remove_own(path: Path, owner: int) -> None:
    # A forked worker shares the folder.
    if os.getpid() == owner:
        shutil.rmtree(path, ignore_errors=True)
