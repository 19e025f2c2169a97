"""The hypothesis written out with its numbers."""

import numpy as np

from playground.errors import brief
from playground.learn import Array
from playground.learn.features import symbol
from playground.run import Run
from playground.text import text
from playground.views.words import term_names, unit_name, weight

FORMULA_TERMS = 8


def linear_form(theta: Array, names: list[str], digits: int) -> str:
    intercept, *weights = theta[: FORMULA_TERMS + 1].tolist()
    terms = [
        f" {'−' if value < 0 else '+'} {weight(abs(value), digits)}\u00a0{name}"
        for value, name in zip(weights, names, strict=False)
    ]
    return weight(intercept, digits) + "".join(terms) + (" + …" if len(names) > len(terms) else "")


def hypotheses(run: Run, steps: Array, class_names: list[str], is_named: bool) -> list[str]:
    """The hypothesis with its numbers at each step, in the data's own units.

    A user's own data `is_named`: its columns and classes then stand in for x and y.
    """
    if run.density is not None:
        return [text("formula.bayes")] * len(steps)
    if run.model.is_linear:
        thetas, names = run.theta_at(steps), term_names(run)
        own = {symbol("x", j): brief(name, 22) for j, name in enumerate(run.data.input_names, 1)}
        names = [own.get(name, name) for name in names] if is_named else names
    else:
        thetas = run.model.layers(run.history.thetas[steps])[-1]
        names = [unit_name(run, len(run.model.sizes) - 2, j) for j in range(run.model.sizes[-2])]
        thetas = thetas[:, -1] - thetas[:, :-1].sum(axis=1) if run.is_binary else thetas
    if run.is_binary:
        digits = 7 if len(names) < 3 else 4 if run.model.is_linear else 2
        forms = [linear_form(theta, names, digits) for theta in thetas]
        head = f"h = P({brief(class_names[1], 22)})" if is_named else "h"
        return [f"h = {form}" if run.is_regression else f"{head} = σ({form})" for form in forms]
    shared = run.hypothesis(np.zeros(len(class_names))).sum() == 1
    head = "h = z" if run.is_regression else "h = softmax(z)" if shared else "h = σ(z)"
    if len(class_names) > 4 or len(names) > 3:
        return [f"{head}\n{text('formula.see_weights')}"] * len(steps)
    return [
        "\n".join(
            [
                head,
                *(
                    f"z({name}) = {linear_form(row, names, 3)}"
                    for name, row in zip(class_names, rows, strict=True)
                ),
            ]
        )
        for rows in thetas
    ]
