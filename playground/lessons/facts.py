"""Numbers about the run on screen, by name, for a lesson's goals and prose."""

from collections.abc import Callable
from typing import Any

import numpy as np

from playground.errors import InputError
from playground.experiment import many_samples
from playground.experiment.point_losses import PointLosses
from playground.experiment.race import race
from playground.experiment.results import Results
from playground.learn import Array
from playground.learn.hypotheses import softmax
from playground.text.numbers import chance, number
from playground.training.run import Run

Fact = Callable[[Results, Run], Any]


def _errors(run: Run | None) -> int | None:
    return int(run.wrong[~run.is_test].sum()) if run else None


def _percent(share: float | None) -> float | None:
    return None if share is None else 100 * share


def _theta(j: int) -> Fact:
    def read(_: Results, run: Run) -> float | None:
        if not (run.has_theta and run.is_binary and j < len(run.theta)):
            return None
        return round(run.theta[j], 9)  # so that a weight set by hand compares equal

    return read


def _crossing(run: Run | None) -> float | None:
    """Where h = 0.5, with one input and one feature."""
    if not run or not run.has_theta or run.theta.shape != (2,) or not run.theta[1]:
        return None
    return float(run.crossing())


def _at_probe(read: Callable[[Run, Array], Any]) -> Fact:
    return lambda results, run: None if (at := results.probe) is None else read(run, run.scores(at))


def _steps_to_90(run: Run | None) -> int | None:
    if not run or not run.is_binary:
        return None
    training = ~run.is_test
    for steps in np.array_split(
        np.arange(run.steps + 1), run.steps * int(training.sum()) // 100_000 + 1
    ):
        right = run.decide(run.scores(run.data.points[training], steps)) == run.data.y[training]
        if (there := right.mean(axis=1) >= 0.9).any():
            return int(steps[there.argmax()])
    return None


def _pin(results: Results) -> Run | None:
    return results.pins[0].run if results.pins else None


def _picked_loss(results: Results, run: Run) -> float:
    points = PointLosses.at(run)
    return float(points.losses[points.picked(results.settings.point)])


def _finish(optimizer: str, in_passes: bool = False) -> Fact:
    def read(results: Results, run: Run) -> float | None:
        racers = race(results) if run.settings.is_trained else []
        racer = next((each for each in racers if each.optimizer == optimizer), None)
        if racer is None or racer.finish is None:
            return None
        return racer.passes[racer.finish] if in_passes else racer.finish

    return read


def _test_cost(_: Results, run: Run) -> float | None:
    return run.test_loss if run.is_test.any() else None


def _errors_gained(results: Results, _: Run) -> int | None:
    now, before = _errors(results.baseline), _errors(results.baseline_before or results.baseline)
    return None if now is None or before is None else now - before


def _losses(read: Callable[[Array], Any]) -> Fact:
    return lambda _, run: read(PointLosses.at(run).losses)


def _softmax(k: int) -> Fact:
    return lambda results, _: softmax(np.array(results.settings.scores))[k]


def _setting(name: str) -> Fact:
    return lambda results, _: getattr(results.settings, name)


def _mean_accuracy(gaussian: int, logistic: int) -> Fact:
    return lambda results, _: (
        100 * many_samples.accuracies(results).mean(axis=0) @ [gaussian, logistic]
    )


_SEARCHERS = ("gd", "cg", "bfgs", "lbfgs", "newton")

FACTS: dict[str, Fact] = {
    "points": lambda _, run: int((~run.is_test).sum()),
    "weights": lambda _, run: run.network.size,
    "steps": lambda _, run: run.steps,
    "converged": lambda _, run: int(run.outcome == "converged"),
    "stalled": lambda _, run: int(run.outcome == "stalled"),
    "is_linear_regression": lambda _, run: int(run.is_regression),
    "cost": lambda _, run: run.costs[-1],
    "first_cost": lambda _, run: run.costs[0],
    "cost_rises": lambda _, run: int((np.diff(run.costs) > 1e-9).sum()),
    "test_cost": _test_cost,
    "errors": lambda _, run: _errors(run),
    "accuracy": lambda _, run: _percent(run.accuracy()),
    "test_accuracy": lambda _, run: _percent(run.accuracy(test=True)),
    "crossing": lambda _, run: _crossing(run),
    "line_crossing": lambda results, _: _crossing(results.baseline),
    "line_errors": lambda results, _: _errors(results.baseline),
    "line_errors_before": lambda results, _: _errors(results.baseline_before or results.baseline),
    "line_errors_gained": _errors_gained,
    "probe_z": _at_probe(lambda _, z: z[0, -1]),
    "probe_h": _at_probe(lambda run, z: run.hypothesis(z)[0, -1]),
    "probe_not_h": _at_probe(lambda run, z: 1 - run.hypothesis(z)[0, -1]),
    "probe_sum": _at_probe(lambda run, z: run.hypothesis(z).sum()),
    "probe_top": _at_probe(lambda run, z: run.hypothesis(z).max()),
    "probe_claims": _at_probe(lambda run, z: int((run.hypothesis(z) >= 0.5).sum())),
    "point_loss": _picked_loss,
    "worst_loss": _losses(np.max),
    "worst_share": _losses(lambda losses: 100 * losses.max() / max(losses.sum(), 1e-300)),
    "total_loss": _losses(np.sum),
    "steps_to_90": lambda _, run: _steps_to_90(run),
    "pin_steps_to_90": lambda results, _: _steps_to_90(_pin(results)),
    "race_by_passes": lambda results, _: int(results.settings.race_axis == "passes"),
    "duel_gaussian": _mean_accuracy(1, 0),
    "duel_logistic": _mean_accuracy(0, 1),
    "duel_lead": _mean_accuracy(1, -1),
    **{f"theta{j}": _theta(j) for j in range(5)},
    **{f"softmax{k + 1}": _softmax(k) for k in range(3)},
    **{f"race_steps_{name}": _finish(name) for name in _SEARCHERS},
    **{f"race_passes_{name}": _finish(name, in_passes=True) for name in _SEARCHERS},
    **{name: _setting(name) for name in ("learning_rate", "l2", "degree", "focus", "seed")},
}


def value(name: str, results: Results) -> float | None:
    """None if there is no run, or the run has no such number."""
    try:
        found: float | None = FACTS[name](results, results.run) if results.run else None
    except InputError:
        return None
    return found


def in_words(name: str, results: Results) -> str:
    found = value(name, results)
    if isinstance(found, int):
        return f"{found:,}"
    return chance(found) if found and name in ("probe_h", "probe_not_h") else number(found, 3)
