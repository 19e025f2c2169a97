"""One line for each measurement, with its target."""

import statistics
import time
from collections.abc import Callable


def row(
    what: str,
    value: float,
    unit: str,
    *,
    least: float | None = None,
    most: float | None = None,
    note: str = "",
) -> None:
    target, verdict = "", ""
    if least is not None:
        target, verdict = f"at least {least:g}", "met" if value >= least else "MISSED"
    if most is not None:
        target, verdict = f"at most {most:g}", "met" if value <= most else "MISSED"
    print(f"  {what:<58}{value:>8.1f} {unit:<5}{target:<15}{verdict:<7}{note}", flush=True)


def medians(*jobs: Callable[[], object], seconds: float = 1.0) -> list[float]:
    """Each job's median time. They take turns, so that they share any drift of the machine."""
    times: list[list[float]] = [[] for _ in jobs]
    end = time.perf_counter() + seconds
    while len(times[0]) < 5 or time.perf_counter() < end:
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]
