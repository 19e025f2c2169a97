"""The bootstrap: the same model fitted to other samples, drawn from its own training points."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playground.data.randomness import stream
from playground.experiment.results import Results
from playground.training import budget, loop
from playground.training.loop import History
from playground.training.run import Run
from playground.training.separability import splits

COUNT, FEWEST = 20, 5
STEPS, USUAL_STEPS = 25, 6


class Resamples(NamedTuple):
    fits: Run  # with one resample's weights at each of its steps
    separable: int  # how many had no best weights, and show where Newton's method stopped


def resamples(results: Results, run: Run) -> Resamples | None:
    """For a converged model with no hidden layers. None if that is too much work."""
    work = USUAL_STEPS * budget.newton_work(run.network, len(run.data), run.settings.has_corners)
    count = min(COUNT, int(budget.DIAGNOSIS_BUDGET / work))
    if count < FEWEST:
        return None
    return results.cache.get(("resamples", run), lambda: _refitted(run, count, results.progress))


def _refitted(run: Run, count: int, progress: loop.Progress) -> Resamples:
    whole, random = run.objective(), stream("resamples", run.settings.seed)
    thetas, separable = [], 0
    for done in range(count):
        objective = whole.on_rows(random.randint(whole.m, size=whole.m))
        thetas.append(loop.solve(objective, STEPS, run.history.thetas[-1], loop.FLAT))
        separable += objective.may_lack_a_minimum and splits(objective, thetas[-1])
        progress(done / count)
    history = History(np.array(thetas), np.zeros(count), np.zeros(count), "flat")
    return Resamples(replace(run, history=history), separable)
