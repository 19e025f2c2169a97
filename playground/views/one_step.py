"""One update in numbers, worked out by the very functions that training calls."""

import inspect
from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from playground.fitting import batch_rows, rates
from playground.learn.features import symbol
from playground.learn.network import Network, layer_gradient
from playground.learn.optimizers import OPTIMIZERS
from playground.run import Run
from playground.text import text
from playground.views import words
from playground.views.tables import Table
from playground.views.words import number, numbers

SHOWN_POINTS = 6
SHOWN_WEIGHTS = 6


class Working(NamedTuple):
    points: Table
    update: Table
    notes: list[str]
    source: str


def working(run: Run, step: int, output: int = 0) -> Working:
    """For a model with several outputs or layers, this follows one unit of the last layer."""
    objective, model, settings = run.objective(), run.model, run.settings
    theta = run.history.thetas[step]
    batches = batch_rows(settings, objective.m)
    rows = np.arange(objective.m) if batches is None else next(islice(batches, step, None))
    output = min(output, model.sizes[-1] - 1)
    with np.errstate(all="ignore"):
        inputs, z = model.forward(theta, objective.X[rows])
        X, y = inputs[-1][:, :SHOWN_WEIGHTS], objective.y[rows]
        h = run.loss.hypothesis(z)
        h, error = h[:, output], run.loss.error(h, y)[:, output]
        delta = objective.batch_gradient(theta, rows)

    slope = "(h − y)h(1 − h)" if run.loss.name == "squared_error" else "h − y"
    lines = [
        [
            str(rows[i] + 1),
            numbers(X[i], 3),
            number(y[i, output]),
            number(z[i, output], 3),
            number(h[i], 3),
            number(error[i], 3),
            numbers(error[i] * X[i], 3),
        ]
        for i in range(min(len(rows), SHOWN_POINTS))
    ]
    mean = numbers(layer_gradient(X, error), 3)
    lines.append([text("step.mean", count=f"{len(rows):,}"), *[""] * 5, mean])
    header = [text("step.point"), "x", "y", "z", "h", slope, f"({slope}) x"]
    points = Table(text("step.points", step=f"{step:,}"), header, lines)

    def of_unit(values: np.ndarray) -> list[str]:
        return [number(value) for value in model.layers(values)[-1][output, :SHOWN_WEIGHTS]]

    update = [[text("step.now"), *of_unit(theta)]]
    if objective.l2:
        update.append(["λθ/m", *of_unit(objective.penalty * theta)])
    update.append([text("step.gradient"), *of_unit(delta)])
    if step < run.steps:
        after = run.history.thetas[step + 1]
        move = text("step.move")
        if OPTIMIZERS[settings.optimizer].path is OPTIMIZERS["gd"].path:
            move = f"−αδ, α = {number(next(islice(rates(settings), step, None)))}"
        update += [[move, *of_unit(after - theta)], [text("step.next"), *of_unit(after)]]
    columns = ["", *(symbol("θ", j) for j in range(X.shape[1]))]

    notes = [text("step.scaled")] if settings.scale and model.is_linear else []
    if not model.is_linear or model.sizes[-1] > 1:
        notes.append(text("step.one_unit", name=words.unit_name(run, len(model.sizes) - 1, output)))
    if inputs[-1].shape[1] > SHOWN_WEIGHTS:
        notes.append(text("step.first_weights", count=SHOWN_WEIGHTS))
    notes.append(text("step.last" if step == run.steps else "step.hint"))
    code: list[Callable[..., Any]] = [run.loss.hypothesis, run.loss.error, layer_gradient]
    code += [] if model.is_linear else [Network.backward]
    code.append(OPTIMIZERS[settings.optimizer].path)
    source = "\n".join(inspect.cleandoc("\n" + inspect.getsource(part)) + "\n" for part in code)
    return Working(points, Table(text("step.update"), columns, update), notes, source)
