"""Models that learn weights by minimising a cost."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, repeat
from typing import TYPE_CHECKING

import numpy as np

from playground import limits
from playground.data.randomness import stream
from playground.errors import InputError
from playground.learn import Array
from playground.learn.features import Features
from playground.learn.losses import Loss, targets
from playground.learn.objective import batches
from playground.learn.optimizers import normal_equations
from playground.training import budget, loop
from playground.training.design import design_matrix
from playground.training.diagnosis import diagnose
from playground.training.loop import History, Progress
from playground.training.models.model import Model, Problem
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
        settings, data, is_test, points, labels, terms, allowance, progress = problem
        penalties = settings.penalties(len(points))
        # A penalty acts on the features as named, so only without one may the origin move.
        features, X = design_matrix(points, terms, settings.scale, recentre=not penalties)
        outputs = self.binary_outputs if len(data.classes) == 2 else len(data.classes)
        loss = self.loss or settings.chosen_loss
        loss = loss.multiclass if self.is_multiclass and outputs > 1 else loss
        network = FastNetwork((len(terms), *settings.layers, outputs), settings.activation)
        objective = FastObjective(network, loss, X, targets(labels, outputs), penalties)
        if not settings.is_trained:
            if not self.has_closed_form:
                raise InputError.of("closed_form")
            theta = normal_equations(objective)
            history = History.of_one(theta, objective.cost(theta))
            return Run(settings, data, is_test, features, network, loss, history)

        asked = 0 if settings.by_hand else settings.total_steps
        steps = int(min(asked, _most_steps(settings, objective, allowance))) if asked else 0
        start = _start(settings, objective, features)
        history = _train(settings, objective, start, steps, progress)
        out_of_work = len(history.costs) - 1 == steps < asked
        run = Run(settings, data, is_test, features, network, loss, history, out_of_work)
        outcome = diagnose(run, objective) if steps else run.outcome
        if outcome == run.outcome:
            return run
        return replace(run, history=history._replace(outcome=outcome))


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
    work = budget.step_work(optimizer, network, objective.m)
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


def _train(
    settings: "Settings",
    objective: FastObjective,
    start: Array,
    steps: int,
    progress: Progress | None,
) -> History:
    optimizer = fast_path(settings.chosen_optimizer)
    tolerance, check_every = loop.FLAT, 1
    if not settings.has_rate:
        path, tolerance = optimizer(objective, start), loop.EXACT
    elif (rows := batch_rows(settings, objective.m)) is None:
        path = optimizer(objective.gradient, start, rates(settings))
    else:
        path = optimizer(
            lambda theta: objective.on_batch(next(rows)).gradient(theta), start, rates(settings)
        )
        check_every = steps + 1  # a full gradient would cost more than the batches save
    return loop.minimise(objective, start, path, steps, tolerance, check_every, progress)
