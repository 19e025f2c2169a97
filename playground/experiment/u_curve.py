"""Training and test cost of the finished fit at each value of a penalty, or at each degree."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playground import limits
from playground.errors import InputError
from playground.experiment.results import Results
from playground.learn import Array
from playground.learn.features import Term
from playground.training import budget, loop
from playground.training.design import feature_count
from playground.training.run import Run
from playground.training.separability import splits
from playground.training.settings import Settings, bounds
from playground.training.speedups import FastObjective

STRENGTHS = [0.0, *(float(f"{lead}e{power}") for power in range(-4, 3) for lead in (1, 3)), 1000.0]
STEPS = 30


class Fitted(NamedTuple):
    value: float
    training: float  # the mean loss, with no penalty, so that all can be compared
    test: float | None
    weights: dict[tuple[Term, int], float]  # on X, by feature and output; no intercepts
    is_minimum: bool


class UCurve(NamedTuple):
    varied: str
    fits: list[Fitted]  # by rising value
    is_whole: bool  # False if the work allowed ran out

    @property
    def best(self) -> Fitted | None:
        judged = [fit for fit in self.fits if fit.test is not None and fit.is_minimum]
        return min(judged, key=lambda fit: fit.test or 0, default=None)


def u_curve(results: Results) -> UCurve:
    """It does not depend on the optimizer, or on the value that the varied setting has now."""
    varied = results.settings.varied
    # With a penalty above 0, every value of it shares one X.
    base = Settings(**results.settings.group("data", "model"), steps=0).updated({varied: 1})
    key = ("u_curve", varied, results.experiment.key(base))
    return results.cache.get(key, lambda: _u_curve(results, base, varied))


def _u_curve(results: Results, base: Settings, varied: str) -> UCurve:
    fits: list[Fitted] = []
    left, theta, last = float(budget.DIAGNOSIS_BUDGET), None, None
    for value, run in _problems(results, base, varied):
        settings = base.updated({varied: value})
        work = budget.newton_work(run.network, len(run.data), settings.has_corners)
        if 4 * work > left:
            return UCurve(varied, sorted(fits), False)
        if run is not last:
            last, theta, training, test = run, None, run.objective(), run.design(test=True)
        X, y = training.X, training.y
        objective = FastObjective(run.network, run.loss, X, y, settings.penalties(len(X)))
        theta = _solved(objective, theta, min(STEPS, int(left / work)))
        left -= work * objective.passes / 2
        with np.errstate(all="ignore"):
            losses = [_mean_loss(run, theta, *each) for each in ((X, y), test) if len(each[0])]
            is_minimum = objective.slope(theta) < loop.FLAT and not _is_split(objective, theta)
        weights = {
            (term, k): weight
            for k, row in enumerate(run.network.layers(theta)[0].tolist())
            for term, weight in zip(run.features.terms, row[1:], strict=True)
        }
        fits.append(
            Fitted(value, losses[0], losses[1] if losses[1:] else None, weights, is_minimum)
        )
        results.progress(1 - left / budget.DIAGNOSIS_BUDGET)
    return UCurve(varied, sorted(fits), True)


def _problems(results: Results, base: Settings, varied: str) -> Iterator[tuple[float, Run]]:
    """Each value with an untrained run, from the simplest model on."""
    if varied != "degree":
        run = results.train(base)
        yield from ((strength, run) for strength in STRENGTHS[::-1])
        return
    data = results.sample.data
    for degree in range(1, int(bounds("degree").high) + 1):
        count = feature_count(data.groups, degree)
        if count > limits.FEATURES or count * len(data) > budget.DIAGNOSIS_CELLS:
            return
        try:
            run = results.train(base.updated({"degree": degree}))
        except InputError:  # no feature is on, or the powers overflow
            continue
        yield degree, run


def _is_split(objective: FastObjective, theta: Array) -> bool:
    return objective.may_lack_a_minimum and splits(objective, theta)


def _solved(objective: FastObjective, start: Array | None, steps: int) -> Array:
    return loop.solve(objective, steps, start, loop.FLAT, lambda at: _is_split(objective, at))


def _mean_loss(run: Run, theta: Array, X: Array, y: Array) -> float:
    total = run.loss.value(run.network.scores(theta, X), y).sum()
    return float(np.nan_to_num(total, nan=1e300, posinf=1e300)) / len(X)
