"""The same model fitted to many new samples of a generated dataset."""

from typing import NamedTuple

import numpy as np

from playground.errors import InputError
from playground.experiment.results import Results
from playground.experiment.sample import load
from playground.learn import Array
from playground.text import text
from playground.training.fitting import fit
from playground.training.run import Run
from playground.training.settings import Settings

SAMPLES, DRAWN = 100, 25
POINTS = 60_000  # in all the samples together


class FreshFits(NamedTuple):
    drawn: list[Run]
    intervals: Array  # of θ₁, for each sample that gives one


def fits(results: Results) -> FreshFits:
    if not results.is_generated:
        raise InputError(text("view.needs_generator"))
    kept = Settings(**results.settings.group("data", "model"), optimizer="newton", steps=25)
    settings = kept.updated({"seed": 0, "hidden": ()})
    return results.cache.get(("fresh", results.experiment.key(settings)), lambda: _fits(settings))


def _fits(settings: Settings) -> FreshFits:
    drawn, intervals = list[Run](), []
    for seed in range(1, min(SAMPLES, POINTS // settings.samples) + 1):
        data = load(settings.updated({"seed": 1000 + seed}))
        try:
            run = fit(settings, data, np.zeros(len(data), dtype=bool))
        except InputError:  # a very small sample may have only one class
            continue
        drawn += [run] * (len(drawn) < DRAWN)
        if run.is_binary and not run.inference.obstacle:
            intervals.append(run.inference.estimates.intervals[1])
    return FreshFits(drawn, np.reshape(intervals, (-1, 2)))
