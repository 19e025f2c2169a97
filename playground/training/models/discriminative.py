"""Models that learn weights by minimising a cost."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import TYPE_CHECKING

import numpy as np

from playground import limits
from playground.data.randomness import stream
from playground.errors import InputError
from playground.learn import Array
from playground.learn.class_weights import Weighted
from playground.learn.features import Features
from playground.learn.losses import Loss, targets
from playground.learn.objective import batches
from playground.learn.optimizers import normal_equations
from playground.learn.sparsity import orthant_by_orthant, stopping_at_zero
from playground.training import budget, loop, stretches
from playground.training.design import design_matrix
from playground.training.loop import History
from playground.training.models.model import Model, Problem
from playground.training.optimum import Optimum, find_optimum
from playground.training.run import Run
from playground.training.speedups import FastNetwork, FastObjective, fast_path

if TYPE_CHECKING:
    from playground.training.settings import Settings


@dataclass(frozen=True)
class Discriminative(Model):
    """With more than two classes there is an output for each."""

    loss: Loss | None = None  # None leaves the choice to the settings
    is_multiclass: bool = False  # several outputs take the loss's multiclass form
    binary_outputs: int = 1

    @property
    def minimises_a_cost(self) -> bool:
        return True

    @property
    def is_regression(self) -> bool:
        return self.loss is not None and not self.loss.hypothesis.is_probability

    def takes_loss(self, name: str) -> bool:
        return self.loss is None or name in (self.loss.name, self.loss.other_name)

    def uses(self, settings: "Settings") -> set[str]:
        trains = settings.is_trained and not settings.by_hand
        has_rate = trains and settings.has_rate
        is_random = trains and bool(
            settings.layers or settings.batch_size or settings.chosen_optimizer.batch_size
        )
        used = {
            "loss": self.loss is None,
            "hidden": self.takes_layers,
            "activation": bool(settings.layers),
            "scale": True,
            "class_weight": True,
            **dict.fromkeys(settings.strengths, True),
            "optimizer": trains or not settings.is_trained,
            "learning_rate": has_rate,
            "batch_size": has_rate,
            "steps": trains,
            "more": trains,
            "start": settings.is_trained,
            "weights_seed": is_random,
        }
        return {name for name, is_used in used.items() if is_used}

    def fit(self, problem: Problem) -> Run:
        settings, data, is_test, points, labels, terms, allowance, progress, is_whole = problem
        penalties = settings.penalties(len(points))

        def without_constants(features: Features, X: Array) -> Features:
            if settings.layers or (settings.scale and features.spread.all()):
                return features
            return features.without_constants(X, keep_weights=bool(settings.start))

        # A penalty acts on the features as named, so only without one may the origin move.
        features, X = design_matrix(points, terms, settings.scale, not penalties, without_constants)
        outputs = self.binary_outputs if len(data.classes) == 2 else len(data.classes)
        loss = self.loss or settings.chosen_loss
        loss = loss.multiclass if self.is_multiclass and outputs > 1 else loss
        network = FastNetwork((len(terms), *settings.layers, outputs), settings.activation)
        y = targets(labels, outputs)
        loss = Weighted.balanced(loss, y) if settings.is_balanced else loss
        objective = FastObjective(network, loss, X, y, penalties)
        if not settings.is_trained:
            if not self.has_closed_form or objective.has_corners:
                raise InputError.of("closed_form")
            theta = normal_equations(objective)
            history = History.of_one(theta, objective.cost(theta))
            return Run(settings, data, is_test, features, network, loss, history)

        asked = 0 if settings.by_hand else settings.total_steps
        steps = int(min(asked, _most_steps(settings, objective, allowance))) if asked else 0
        if is_whole and steps < asked and (settings.has_rate or steps <= budget.FEWEST_STEPS):
            raise InputError.of("too_much_work")
        start = _start(settings, objective, features)
        finish = _Finish(settings, objective, features, points)
        path = _stretches(settings, objective, start, steps)
        history = loop.minimise(objective, start, path, steps, finish, progress)
        out_of_work = len(history.costs) - 1 == steps < asked
        return Run(
            settings, data, is_test, features, network, loss, history, out_of_work, finish.optimum
        )


@dataclass
class _Finish:
    """Ends a run where the gradient is flat, unless J is known to go lower."""

    settings: "Settings"
    objective: FastObjective
    features: Features
    points: Array
    optimum: Optimum | None = None
    tolerance: float = field(init=False)
    has_batches: bool = field(init=False)

    def __post_init__(self) -> None:
        self.tolerance = loop.FLAT if self.settings.has_rate else loop.EXACT
        self.has_batches = batch_rows(self.settings, self.objective.m) is not None

    def __call__(self, theta: Array, step: int) -> bool:
        objective = self.objective
        if self.has_batches and step:  # a full gradient would cost more than the batches save
            return False
        slope, passes = objective.slope(theta), objective.passes
        is_finished = slope < self.tolerance
        if is_finished and objective.network.is_linear:
            self.optimum = self.optimum or find_optimum(
                objective, theta, self.features, self.points
            )
            is_finished = self.optimum.is_reached(objective.cost(theta))
            objective.gradient(theta)
        objective.passes = 0 if self.has_batches else passes  # only the optimizer's own count
        return is_finished


def batch_rows(settings: "Settings", m: int) -> Iterator[Array] | None:
    """The rows that each step looks at, or None if each looks at them all."""
    size = settings.batch_size or settings.chosen_optimizer.batch_size
    if not settings.has_rate or not 0 < size < m:
        return None
    return batches(m, size, stream("batches", settings.weights_seed))


def rates(settings: "Settings") -> Iterator[float]:
    return chain.from_iterable(repeat(rate, steps) for rate, steps in settings.legs)


def _most_steps(settings: "Settings", objective: FastObjective, allowance: float | None) -> float:
    network, optimizer = objective.network, settings.chosen_optimizer
    work = budget.step_work(optimizer, network, objective.m, objective.has_corners)
    if optimizer.matrix == "hessian":
        too_wide = not network.is_linear and network.size > limits.NEWTON_NETWORK_WEIGHTS
        if too_wide or (allowance and work > budget.SLOWEST_STEP):
            raise InputError.of("newton_too_costly", weights=network.size)
    return budget.affordable_steps(work, network, allowance) if allowance else math.inf


def _start(settings: "Settings", objective: FastObjective, features: Features) -> Array:
    network = objective.network
    if not settings.start:
        if network.is_linear:
            return np.zeros(network.size)
        return network.random_start(stream("weights", settings.weights_seed))
    if len(settings.start) != network.size:
        raise InputError.of("start_length", given=len(settings.start), needed=network.size)
    theta = np.array(settings.start)
    first = network.layers(theta)[0]
    with np.errstate(all="ignore"):
        first[:] = features.from_own_units(first)
        if not objective.cost(theta) < 1e200:
            raise InputError.of("start_overflow")
    return theta


def _stretches(
    settings: "Settings", objective: FastObjective, start: Array, steps: int
) -> Iterator[loop.Stretch]:
    if not (settings.has_rate and stretches.pays(objective)):
        return loop.step_by_step(objective, optimizer_path(settings, objective, start))
    optimizer, rows = fast_path(settings.chosen_optimizer), batch_rows(settings, objective.m)
    return stretches.in_stretches(
        objective, lambda gradient: optimizer(gradient, start, rates(settings)), rows, steps
    )


def optimizer_path(settings: "Settings", objective: FastObjective, start: Array) -> Iterator[Array]:
    optimizer = fast_path(settings.chosen_optimizer)
    if not settings.has_rate:
        if objective.has_corners and settings.chosen_optimizer.matrix != "hessian":
            return orthant_by_orthant(optimizer, objective, start)
        return optimizer(objective, start)
    rows = batch_rows(settings, objective.m)

    def gradient(theta: Array) -> Array:
        return (objective if rows is None else objective.on_batch(next(rows))).gradient(theta)

    if objective.has_corners:
        return stopping_at_zero(optimizer, gradient, start, rates(settings), objective.corners)
    return optimizer(gradient, start, rates(settings))
