"""Timing, and the rows of the tables."""

import time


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


def show(*fields):
    print(
        "|",
        " | ".join(f"{field:.3g}" if isinstance(field, float) else field for field in fields),
        "|",
        flush=True,
    )
