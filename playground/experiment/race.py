"""Every optimizer on the same problem, from the same start."""

from dataclasses import dataclass

import numpy as np

from playground.errors import InputError
from playground.experiment.changes import change
from playground.experiment.results import Results
from playground.learn import Array
from playground.learn.optimizers import OPTIMIZERS
from playground.training.budget import PAGE_BUDGET
from playground.training.loop import Stop

STEPS = 300
FINISH = 1e-6  # how near to the lowest J counts as there


@dataclass(frozen=True, eq=False)
class Racer:
    optimizer: str
    learning_rate: float | None
    excess: Array  # J − J* at each step, where J* is the lowest J that any racer reached
    passes: Array
    stop: Stop

    @property
    def finish(self) -> int | None:
        there = np.flatnonzero(self.excess <= FINISH)
        return int(there[0]) if len(there) else None


def race(results: Results) -> list[Racer]:
    """Without any optimizer for which the model is too large."""
    return results.cache.get(("race", results.experiment.key()), lambda: _race(results))


def _race(results: Results) -> list[Racer]:
    base = results.settings.updated({"steps": STEPS, "more": (), "by_hand": False})
    runs = []
    for name in OPTIMIZERS:
        try:
            entrant = change(base, {"optimizer": name})
            runs.append(results.train(entrant, PAGE_BUDGET / len(OPTIMIZERS)))
        except InputError:  # Newton, on a model too large for it
            continue
    lowest = min(run.costs.min() for run in runs)
    return [
        Racer(
            run.settings.optimizer,
            run.settings.learning_rate if run.settings.has_rate else None,
            run.costs - lowest,
            run.history.passes,
            run.history.stop,
        )
        for run in runs
    ]
