"""One update in numbers, and the textbook's code for it."""

import inspect
from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np

from playground.elements.content import Code, Element, Tabs, Text, TextTable
from playground.experiment.results import Results
from playground.learn import Array
from playground.learn.class_weights import Weighted
from playground.learn.features import symbol
from playground.learn.network import Network, layer_gradient
from playground.learn.objective import Objective
from playground.learn.sparsity import (
    lowest_point,
    orthant_by_orthant,
    proximal_newton,
    steepest,
    stopping_at_zero,
)
from playground.scene.extras import Extras
from playground.scene.names import unit_name
from playground.text import text
from playground.text.numbers import number, numbers
from playground.training.blocks import row_blocks
from playground.training.models.discriminative import batch_rows, optimizer_path, rates
from playground.training.run import Run
from playground.views.view import TRAINING, Moment, View

SHOWN_POINTS = 6
SHOWN_WEIGHTS = 6


class OneStep(View):
    """With several outputs or layers, it follows one unit of the last layer."""

    needs = TRAINING
    topic = "learning"
    follows_sliders = True
    starts_paused = True

    def is_offered(self, results: Results) -> bool:
        return super().is_offered(results) and not results.settings.by_hand

    def extras(self, results: Results, run: Run, step: int) -> Extras:
        return Extras(around=step - step % 10)

    def show(self, moment: Moment) -> list[Element]:
        results, run, step, _ = moment
        output = min(max(results.settings.focus - 1, 0), run.outputs - 1)
        whole = run.objective()
        batches = batch_rows(run.settings, whole.m)
        rows = np.arange(whole.m) if batches is None else next(islice(batches, step, None))
        batch = whole if batches is None else whole.on_batch(rows)
        with np.errstate(all="ignore"):
            variables = _variables(results, run, step)
            update = _update(run, batch, variables, step, output)
            tables = [_points(run, batch, rows, step, output), update]
        notes = _notes(run, step, output, variables)
        return [
            Tabs({text("step.numbers"): [*tables, Text(notes)], text("step.code"): [_code(run)]})
        ]


def _variables(results: Results, run: Run, step: int) -> dict[str, Any]:
    """The optimizer's own variables as it takes this step, found by running it again."""
    names = run.settings.chosen_optimizer.variables
    if not names or step == run.steps:
        return {}
    # Newton's method remembers nothing, so it can begin at the step itself.
    first = step if "H" in names and step else 0
    start, objective = run.history.thetas[first].copy(), run.objective()
    path: Any = optimizer_path(run.settings, objective, start)
    if first and not objective.has_corners:  # past the first step, which may use a subsample
        path = run.settings.chosen_optimizer.path(objective, start)
    for taken in range(first, step + 1):
        next(path, None)
        results.progress((taken - first) / (step + 1))
    known = inspect.getgeneratorlocals(path.gi_yieldfrom or path)
    if "path" in known:  # the optimizer is at work inside one of the helpers for L1
        known = inspect.getgeneratorlocals(known["path"])
    return {name: known[name] for name in names if name in known}


def _points(run: Run, batch: Objective, rows: Array, step: int, output: int) -> TextTable:
    inputs, z = batch.forward(run.history.thetas[step])
    X = np.vstack([inputs[-1][some][:, :SHOWN_WEIGHTS].copy() for some in row_blocks(len(z))])
    h = run.loss.hypothesis(z)
    dz = run.loss.derivative(z, h, batch.y)[:, output]
    lines = [
        [
            str(rows[i] + 1),
            numbers(X[i], 3),
            number(batch.y[i, output]),
            number(z[i, output], 3),
            number(h[i, output], 3),
            number(dz[i], 3),
            numbers(dz[i] * X[i], 3),
        ]
        for i in range(min(len(rows), SHOWN_POINTS))
    ]
    mean = numbers(layer_gradient(X, dz), 3)
    lines.append([text("step.mean", count=f"{len(rows):,}"), *[""] * 5, mean])
    formula = run.loss.derivative_formula
    header = [text("step.point"), "x", "y", "z", "h", formula, f"({formula}) x"]
    return TextTable(text("step.points", step=f"{step:,}"), header, lines)


def _update(
    run: Run, batch: Objective, variables: dict[str, Any], step: int, output: int
) -> TextTable:
    network, theta = run.network, run.history.thetas[step]

    def row(name: str, values: Array) -> list[str]:
        values = np.where(np.abs(values) < 1e-15 * np.abs(values).max(), 0, values)  # only rounding
        return [name, *map(number, network.layers(values)[-1][output, :SHOWN_WEIGHTS])]

    rows = [row(text("step.now"), theta)]
    for penalty in batch.penalties:
        rows.append(row(penalty.gradient_formula, penalty.gradient(network.penalised * theta)))
    rows.append(row(text("step.gradient"), steepest(batch.gradient(theta), theta, batch.corners)))
    if step < run.steps:
        shown = network.layers(np.arange(network.size))[-1][output, :SHOWN_WEIGHTS]
        for name, value in variables.items():
            if np.ndim(value) == 2:
                rows += [
                    row(text("step.row", name=name, row=symbol("θ", j)), value[at])
                    for j, at in enumerate(shown)
                ]
            elif np.ndim(value):
                rows.append(row(name, value))
        after, move = run.history.thetas[step + 1], text("step.move")
        if formula := run.settings.chosen_optimizer.move_formula:
            move = f"{formula}, α = {number(next(islice(rates(run.settings), step, None)))}"
        elif (direction := variables.get("direction")) is not None:
            direction = direction * ((after != 0) | (not batch.has_corners))  # not stopped at 0
            length = (after - theta) @ direction / max(direction @ direction, 1e-300)
            move = text("step.along", length=number(length))
        elif given := [(name, value) for name, value in variables.items() if not np.ndim(value)]:
            move += "".join(f", {name} = {number(value)}" for name, value in given)
        rows += [row(move, after - theta), row(text("step.next"), after)]
    header = ["", *(symbol("θ", j) for j in range(len(rows[0]) - 1))]
    return TextTable(text("step.update"), header, rows)


def _notes(run: Run, step: int, output: int, variables: dict[str, Any]) -> str:
    sizes = run.network.sizes
    notes = [text("step.scaled")] if run.settings.scale and run.has_theta else []
    if run.has_hidden_layers or run.outputs > 1:
        notes.append(text("step.one_unit", name=unit_name(run, len(sizes) - 1, output)))
    if run.settings.has_corners:
        notes.append(text("step.corners"))
    if sizes[-2] + 1 > SHOWN_WEIGHTS:
        notes.append(text("step.first_weights", count=SHOWN_WEIGHTS))
    if step < run.steps and run.settings.chosen_optimizer.variables and not variables:
        notes.append(text("step.subsample"))
    return " ".join([*notes, text("step.last" if step == run.steps else "step.hint")])


def _code(run: Run) -> Code:
    optimizer = run.settings.chosen_optimizer
    parts: list[Callable[..., Any]] = [
        run.loss.hypothesis.function,
        run.loss.unweighted.derivative,
        *[Weighted.derivative] * run.settings.is_balanced,
        layer_gradient,
    ]
    parts += [Network.backward] * run.has_hidden_layers
    parts += [*optimizer.calls, optimizer.path]
    if run.settings.has_corners and optimizer.matrix == "hessian":
        parts[-1:] = [lowest_point, proximal_newton]
    elif run.settings.has_corners:
        parts += [steepest, stopping_at_zero if run.settings.has_rate else orthant_by_orthant]
    return Code("\n".join(inspect.cleandoc("\n" + inspect.getsource(p)) + "\n" for p in parts))
