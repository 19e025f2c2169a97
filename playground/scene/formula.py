"""The hypothesis written out with its numbers."""

from collections.abc import Sequence

from playground.errors import brief
from playground.learn import Array
from playground.learn.expressions import POWER
from playground.learn.features import LETTERS, Formula, Term, is_plain
from playground.learn.generative import Bernoulli
from playground.scene.names import class_names, unit_name
from playground.text import text
from playground.text.numbers import number
from playground.training.run import Run

FORMULA_TERMS = 8


def linear_form(theta: Array, names: list[str], digits: int) -> str:
    intercept, *weights = theta[: FORMULA_TERMS + 1].tolist()
    terms = [
        f" {'−' if value < 0 else '+'} {number(abs(value), digits)}\u00a0{name}"
        for value, name in zip(weights, names, strict=False)
    ]
    return number(intercept, digits) + "".join(terms) + (" + …" if len(names) > len(terms) else "")


def _as_factor(term: Term, names: Sequence[str]) -> str:
    """Fit to stand after its weight. Products keep their letters, which are shorter."""
    if not isinstance(term, Formula):
        return term.name(names if is_plain([term]) else LETTERS)
    name = term.name(names)
    return f"({name})" if term.tree.binding < POWER or name[0].isdigit() else name


def hypotheses(run: Run, steps: Array, is_named: bool) -> list[str]:
    """The hypothesis with its numbers at each step, in the data's own units.

    A user's own data `is_named`: its columns and classes then stand in for x and y.
    """
    classes = class_names(run)
    if not run.has_weights:
        return [
            text("formula.bayes" if isinstance(run.density, Bernoulli) else "formula.densities")
        ] * len(steps)
    if run.has_theta:
        own = [brief(name, 22) for name in run.data.input_names]
        own = [f"[{name}]" if " = " in name else name for name in own]
        thetas = run.theta_at(steps)
        names = [_as_factor(term, own if is_named else LETTERS) for term in run.features.terms]
    else:
        thetas = run.network.layers(run.history.thetas[steps])[-1]
        names = [
            unit_name(run, len(run.network.sizes) - 2, j) for j in range(run.network.sizes[-2])
        ]
        thetas = thetas[:, -1] - thetas[:, :-1].sum(axis=1) if run.is_binary else thetas
    if run.is_binary:
        digits = 4 if len(names) < 3 else 3
        forms = [linear_form(theta, names, digits) for theta in thetas]
        is_class_named = is_named and not (run.is_regression or run.settings.is_balanced)
        head = f"h = P({brief(classes[1], 22)})" if is_class_named else "h"
        return [f"{head} = {run.hypothesis.formula.format(form)}" for form in forms]
    head = "h = " + run.hypothesis.formula.format("z")
    if len(classes) > 4 or len(names) > 3:
        return [f"{head}\n{text('formula.see_weights')}"] * len(steps)
    outputs = [unit_name(run, len(run.scorer.sizes) - 1, k) for k in range(run.outputs)]

    def lines(rows: Array) -> list[str]:
        return [f"{z} = {linear_form(row, names, 3)}" for z, row in zip(outputs, rows, strict=True)]

    return ["\n".join([head, *lines(rows)]) for rows in thetas]
