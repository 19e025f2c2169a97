"""Numbers about the run on screen, by name, for a lesson's goals and prose."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from playground.errors import InputError
from playground.experiment import fresh_fits, many_samples
from playground.experiment.cases import case_of
from playground.experiment.point_losses import PointLosses
from playground.experiment.race import race
from playground.experiment.results import Results
from playground.learn import Array
from playground.learn.hypotheses import sigmoid, softmax
from playground.learn.metrics import area_under, roc
from playground.learn.optimizers import OPTIMIZERS
from playground.text.numbers import chance, number
from playground.training.models import LOSSES, MODELS
from playground.training.run import Run
from playground.training.settings import choices
from playground.training.speedups import FastObjective
from playground.training.terms import NAMED
from playground.views.threshold import judged
from playground.views.threshold_charts import Judged
from playground.views.view import Moment

CHANCE = re.compile(r"h\d|probe_(not_|next_)?h")  # the names of probabilities
SEED_SPACING = 1_000  # a student's own sample adds a multiple of it to the seed
Fact = Callable[[Results, Run], Any]


def _errors(run: Run | None, threshold: float = 0.5) -> int | None:
    return int(run.wrong_at(threshold)[~run.is_test].sum()) if run else None


def _accuracy(is_test: bool) -> Fact:
    def read(results: Results, run: Run) -> float | None:
        wrong = run.wrong_at(results.settings.threshold)[run.is_test == is_test]
        return 100 * (len(wrong) - int(wrong.sum())) / len(wrong) if len(wrong) else None

    return read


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


def _item(name: str, k: int) -> Fact:
    return lambda results, _: next(iter(getattr(results.settings, name)[k:]), None)


def _mean_accuracy(gaussian: int, logistic: int) -> Fact:
    return lambda results, _: (
        100 * many_samples.accuracies(results).mean(axis=0) @ [gaussian, logistic]
    )


def _at_point(i: int, read: Callable[[PointLosses], Array]) -> Fact:
    def at(_: Results, run: Run) -> float | None:
        values = read(PointLosses.at(run)) if run.is_binary and run.outputs == 1 else ()
        return float(values[i]) if i < len(values) else None

    return at


def _hypotheses(points: PointLosses) -> Array:
    return sigmoid(points.z[:, 0])


def _slope(j: int, read: Callable[[FastObjective, Array, Array], Any]) -> Fact:
    """Of J along a weight, at the last step. `read` takes θ and that weight's direction."""

    def along(_: Results, run: Run) -> float | None:
        if not (run.has_theta and run.settings.is_trained and j < run.network.size):
            return None
        return read(run.objective(), run.history.thetas[-1], np.eye(run.network.size)[j])

    return along


def _nudged(objective: FastObjective, theta: Array, along: Array) -> float:
    return (objective.cost(theta + 1e-4 * along) - objective.cost(theta - 1e-4 * along)) / 2e-4


def _delta1_too_late(results: Results, run: Run) -> float | None:
    def read(objective: FastObjective, theta: Array, along: Array) -> Any:
        moved = theta.copy()
        moved[0] -= run.settings.learning_rate * objective.gradient(theta)[0]
        return objective.gradient(moved) @ along

    return _slope(1, read)(results, run)


def _one_more(results: Results, run: Run) -> float | None:
    return None if (at := results.probe) is None else run.hypothesis(run.scores(at + 1))[0, -1]


def _slope_end(end: int) -> Fact:
    return lambda _, run: run.inference.estimates.intervals.reshape(-1, 2)[1, end]


def _coverage(results: Results, _: Run) -> float | None:
    """Only `study` has a true slope."""
    settings, (low, high) = results.settings, fresh_fits.fits(results).intervals.T
    if settings.dataset != "study" or not (len(low) and settings.noise):
        return None
    return 100 * float(np.mean((low < 1 / settings.noise) & (1 / settings.noise < high)))


def _usual_width(results: Results, _: Run) -> float | None:
    widths = np.diff(fresh_fits.fits(results).intervals)
    return float(np.median(widths)) if widths.size else None


def _at_case(read: Callable[[Run, Array], Any]) -> Fact:
    return lambda results, run: read(run, np.array([case_of(run, results.settings.case)]))


def _judged(read: Callable[[Judged], Any]) -> Fact:
    return lambda results, run: (
        read(judged(Moment(results, run, -1, False))) if run.is_binary else None
    )


def _rate(name: str) -> Fact:
    return _judged(lambda now: _percent(getattr(now.counts, name)))


def _is(name: str, option: str) -> Fact:
    return lambda results, _: int(getattr(results.settings, name) == option)


def _has(term: str) -> Fact:
    return lambda results, _: int(results.settings.uses("terms") and term in results.settings.terms)


_SETTINGS = ("learning_rate", "l2", "l1", "degree", "focus", "seed", "threshold")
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
    "lowest_cost": lambda _, run: run.lowest if run.settings.is_trained else None,
    "cost_rises": lambda _, run: int((np.diff(run.costs) > 1e-9).sum()),
    "clear_rises": lambda _, run: int((np.diff(run.costs) > 0.005).sum()),
    "test_cost": _test_cost,
    "errors": lambda results, run: _errors(run, results.settings.threshold),
    "accuracy": _accuracy(is_test=False),
    "test_accuracy": _accuracy(is_test=True),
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
    **{name: _setting(name) for name in _SETTINGS},
    "new_samples": lambda results, _: results.settings.seed % SEED_SPACING,
    "is_scaled": lambda results, _: int(results.settings.scale),
    "layers": lambda results, _: len(results.settings.layers),
    "units": lambda results, _: sum(results.settings.layers),
    "outlier": lambda results, _: results.sample.outlier,
    "mean_loss": lambda _, run: run.mean_loss(),
    "pin_theta1": lambda results, _: (pin := _pin(results)) and _theta(1)(results, pin),
    "worst_x1": lambda _, run: run.training_data[0][PointLosses.at(run).losses.argmax(), 0],
    "probe_next_h": _one_more,
    "delta1_too_late": _delta1_too_late,
    "slope_low": _slope_end(0),
    "slope_high": _slope_end(1),
    "slope_width": _usual_width,
    "coverage": _coverage,
    "case_x1": _at_case(lambda _, case: case[0, 0]),
    "case_h": _at_case(lambda run, case: run.hypothesis(run.scores(case))[0, -1]),
    "case_low": _at_case(lambda run, case: run.inference.h_intervals(case)[0, -1, 0]),
    "case_high": _at_case(lambda run, case: run.inference.h_intervals(case)[0, -1, 1]),
    "found": _judged(lambda now: now.counts.true_positives),
    "misses": _judged(lambda now: now.counts.false_negatives),
    "false_alarms": _judged(lambda now: now.counts.false_positives),
    **{name: _rate(name) for name in ("recall", "precision", "specificity")},
    "bill": _judged(lambda now: now.bill),
    "least_bill": _judged(lambda now: now.bills.min()),
    "roc_area": _judged(lambda now: area_under(*roc(now.truth, now.z))),
    **{f"price{k + 1}": _item("prices", k) for k in range(2)},
    **{f"probe_x{k + 1}": _item("probe", k) for k in range(2)},
    **{f"score{k + 1}": _item("scores", k) for k in range(3)},
    **{f"z{i + 1}": _at_point(i, lambda points: points.z[:, 0]) for i in range(4)},
    **{f"h{i + 1}": _at_point(i, _hypotheses) for i in range(4)},
    **{f"loss{i + 1}": _at_point(i, lambda points: points.losses) for i in range(4)},
    **{f"delta{j}": _slope(j, lambda J, at, along: J.gradient(at) @ along) for j in range(3)},
    **{f"nudged{j}": _slope(j, _nudged) for j in range(3)},
    **{f"model_{name}": _is("model", name) for name in MODELS},
    **{f"optimizer_{name}": _is("optimizer", name) for name in OPTIMIZERS},
    **{f"loss_{name}": _is("loss", name) for name in LOSSES},
    **{f"scale_{name}": _is("h_scale", name) for name in choices("h_scale")},
    **{f"has_{name}": _has(name) for name in NAMED},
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
    if found and CHANCE.fullmatch(name):
        return chance(found)
    return number(found and (found if abs(found) > 1e-12 else 0), 3)  # not what rounding leaves
