"""Timing, and the rows of the tables."""

import json
import subprocess
import time
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"


def timed(work):
    """Its answer and wall seconds: the least of three runs, or of fewer once they have taken two seconds."""

    def once():
        start = time.perf_counter()
        return work(), time.perf_counter() - start

    return fastest(once)


def fastest(work):
    """The same for work that gives its answer and its own seconds."""
    times = []
    while len(times) < 3 and sum(times) < 2:
        answer, seconds = work()
        times.append(seconds)
    return answer, min(times)


def command(study, *options):
    """Runs a study, and gives its peak memory in GB."""
    Path("study.yaml").write_text(json.dumps(study, default=str) if isinstance(study, dict) else study)
    arguments = [BUILD / "phenoproof", "run", "study.yaml", "--out", "by_command", "--no-cache", *options]
    # A child's own count of its memory would start from this process's peak.
    done = subprocess.run(
        ["time", "--format=%M", "--output=peak", *arguments], capture_output=True, text=True
    )
    if done.returncode != 0:
        raise RuntimeError(done.stderr + done.stdout)
    return int(Path("peak").read_text()) * 1024 / 1e9


def fit_seconds(study, *options):
    """Runs a study, and gives the seconds between reading its data and judging its fits."""
    command(study, *options)
    return json.loads(Path("by_command/provenance.json").read_text())["seconds"]["fit"]


def show(*fields):
    print(
        "|",
        " | ".join(f"{field:.3g}" if isinstance(field, float) else field for field in fields),
        "|",
        flush=True,
    )
