"""The shared-Σ Gaussian against logistic regression, over many new samples."""

import numpy as np

from playground.errors import InputError
from playground.experiment.results import Results
from playground.experiment.sample import load
from playground.learn import Array
from playground.text import text
from playground.training.fitting import fit

SAMPLES = 60
TEST_POINTS = 1000
COMPARED = ("gaussian", "logistic")


def accuracies(results: Results) -> Array:
    """On fresh points, of each model (columns) fitted to each sample (rows)."""
    if not results.is_generated:
        raise InputError(text("view.needs_generator"))
    return results.cache.get(("samples", results.experiment.key()), lambda: _accuracies(results))


def _accuracies(results: Results) -> Array:
    kept = results.settings.updated({"hidden": (), "start": (), "by_hand": False, "more": ()})
    kept = kept.updated({"optimizer": "newton", "loss": "cross_entropy", "steps": 25})
    # The Gaussian has no penalty or class weights, so its rival must have none either.
    kept = kept.updated({"scale": True, "class_weight": "", **dict.fromkeys(kept.strengths, 0.0)})
    entrants = [kept.updated({"model": model}) for model in COMPARED]
    fresh = load(kept.updated({"samples": TEST_POINTS, "seed": 0}))
    count = max(10, min(SAMPLES, 30_000 // (kept.samples * kept.degree)))
    rows = []
    for seed in range(1, count + 1):
        data = load(kept.updated({"seed": seed}))
        runs = [fit(entrant, data, np.zeros(len(data), dtype=bool)) for entrant in entrants]
        rows.append([(run.decide(run.scores(fresh.points)) == fresh.y).mean() for run in runs])
        results.progress(seed / count)
    return np.array(rows)
