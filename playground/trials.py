"""Experiments made of many runs: the race of optimizers, and the duel over many samples."""

from dataclasses import dataclass

import numpy as np

from playground import work
from playground.data import gallery
from playground.errors import InputError
from playground.experiment import change
from playground.fitting import fit
from playground.learn import Array
from playground.learn.optimizers import OPTIMIZERS
from playground.learn.training import Outcome
from playground.study import Study
from playground.text import text

RACE_STEPS = 300
FINISH = 1e-6  # how near to the lowest J counts as there
DUEL_SAMPLES = 60
DUEL_TEST_POINTS = 1000
DUELLISTS = ("gaussian", "logistic")


@dataclass(frozen=True, eq=False)
class Racer:
    optimizer: str
    learning_rate: float | None
    excess: Array  # J − J* at each step, where J* is the lowest J that any racer reached
    passes: Array
    outcome: Outcome

    @property
    def finish(self) -> int | None:
        there = np.flatnonzero(self.excess <= FINISH)
        return int(there[0]) if len(there) else None


def race(study: Study) -> list[Racer]:
    """Every optimizer that can take the model on, from the same start."""

    def compute() -> list[Racer]:
        base = study.settings.updated({"steps": RACE_STEPS, "more": (), "by_hand": False})
        runs = []
        for name in OPTIMIZERS:
            try:
                entrant = change(base, {"optimizer": name})
                runs.append(study.train(entrant, work.PAGE_BUDGET / len(OPTIMIZERS)))
            except InputError:  # Newton, on a model too large for it
                continue
        lowest = min(run.costs.min() for run in runs)
        return [
            Racer(
                run.settings.optimizer,
                run.settings.learning_rate if run.settings.has_rate else None,
                run.costs - lowest,
                run.history.passes,
                run.outcome,
            )
            for run in runs
        ]

    return study.memo.get(("race", study.key(study.settings)), compute)


def duel(study: Study) -> Array:
    """Accuracy on fresh points of each duellist (columns), fitted to many new samples (rows)."""

    def compute() -> Array:
        if not callable(gallery.entry(study.settings.dataset).source):
            raise InputError(text("view.needs_generator"))
        kept = study.settings.updated({"hidden": (), "start": (), "by_hand": False, "more": ()})
        kept = kept.updated({"optimizer": "newton", "loss": "cross_entropy", "steps": 25})
        entrants = [kept.updated({"model": model}) for model in DUELLISTS]
        fresh = gallery.load(kept.updated({"samples": DUEL_TEST_POINTS, "seed": 0}))
        count = max(10, min(DUEL_SAMPLES, 30_000 // (kept.samples * kept.degree)))
        rows = []
        for seed in range(1, count + 1):
            data = gallery.load(kept.updated({"seed": seed}))
            runs = [fit(entrant, data, np.zeros(len(data), dtype=bool)) for entrant in entrants]
            rows.append([(run.decide(run.scores(fresh.points)) == fresh.y).mean() for run in runs])
            if study.progress:
                study.progress(seed / count)
        return np.array(rows)

    return study.memo.get(("duel", study.key(study.settings)), compute)
