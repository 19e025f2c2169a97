"""The gallery with bad α, λ and features, and a search for any one change that mends each."""

from itertools import product

import numpy as np

from playground.controls.training import RATES, STEPS, STRENGTHS
from playground.data.gallery import BLANK, BUILT_IN
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.learn.optimizers import OPTIMIZERS
from playground.training.diagnosis import Fit
from playground.training.models import LOSSES, MODELS

NETWORK = {"hidden": [4]}
FAULTS = [
    *(
        {"optimizer": name, "learning_rate": rate}
        for name in ("gd", "sgd", "momentum", "adam")
        for rate in (1e-5, 300)
    ),
    {"optimizer": "gd", "learning_rate": 0.001},
    {"optimizer": "gd", "learning_rate": 30, "degree": 3},
    {"optimizer": "gd", "scale": False, "degree": 3},
    {"optimizer": "gd", "l2": 1000},
    {"optimizer": "newton", "l2": 1000, "degree": 3},
    {"optimizer": "newton", "degree": 8},
    {"optimizer": "gd", "loss": "squared_error", "learning_rate": 1e-4},
    {"terms": ["sin1"]},
    {"terms": ["x1x1"]},
    {"model": "gaussian"},
    {},
    NETWORK | {"learning_rate": 1e-5},
    NETWORK | {"learning_rate": 30},
    NETWORK | {"l2": 100},
    {"hidden": [1]},
]
CASES = [{"dataset": name} | fault for name, fault in product(BUILT_IN, FAULTS) if name != BLANK]


def results_of(case):
    return Results(Experiment(opening(case)))


def single_changes(settings):
    yield from ({"learning_rate": rate} for rate in RATES[::2])
    yield from ({"l2": strength} for strength in STRENGTHS[::-1])
    yield from ({"optimizer": name} for name in OPTIMIZERS)
    yield from ({"degree": degree} for degree in range(1, 11))
    terms = ("x1", "x2", "x1x1", "x2x2", "x1x2", "sin1", "sin2")
    yield from ({"terms": list({*settings.terms} ^ {term})} for term in terms)
    yield from ({"model": name} for name in MODELS)
    yield from ({"loss": name} for name in LOSSES)
    yield from ({"hidden": layers} for layers in ([], [4], [8], [16], [4, 4], [8, 8, 8]))
    yield from ({"scale": True}, {"steps": STEPS[-2]}, {"weights_seed": 1}, {"activation": "relu"})


def can_be_mended(results):
    """Does any one change give a run with a good fit and nothing wrong?"""
    for changes in single_changes(results.settings):
        run = Results(results.experiment.changed(**changes)).run
        if run and not run.trouble and Fit.of(run).is_good:
            return changes
    return None


def log_loss(run, test):
    rows = run.is_test == test
    own = run.predict_proba(run.data.points[rows])[np.arange(rows.sum()), run.data.y[rows]]
    return -np.log(np.maximum(own, 1e-300)).mean()


def improves(old, new):
    """By measures that the search for a remedy does not use."""
    if old.trouble == "separable":
        return new.outcome != "separable" and new.wrong.sum() <= old.wrong.sum() + max(
            2, 0.02 * len(old.data)
        )
    is_about_test_points = old.trouble == "overfit"
    return log_loss(new, is_about_test_points) < log_loss(old, is_about_test_points)
