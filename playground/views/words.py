"""Numbers, formulas and verdicts in words."""

from typing import Any

import numpy as np

from playground.drawing import Drawing
from playground.errors import brief
from playground.learn import Array
from playground.learn.features import SUBSCRIPTS, TERMS, symbol
from playground.run import Run
from playground.settings import CLOSED_FORM, Settings
from playground.text import text, text_or

FORMULA_TERMS = 8


def number(value: float | None, digits: int = 4) -> str:
    if value is None or not np.isfinite(value):
        return "—"
    words = f"{value + 0.0:.{digits}g}"
    if "e+" in words and abs(value) < 1e9:
        words = f"{value:.0f}"
    return words.replace("-", "−").replace("e−0", "e−").replace("e+0", "e").replace("e+", "e")


def weight(value: float, digits: int = 7) -> str:
    """As `number`, but a weight from 0.1 to 1 stops at six decimals, as its neighbours do."""
    return number(round(value, 6) if 0.1 <= abs(value) < 1 else value, digits)


def chance(value: float) -> str:
    """Rounded to 1, a probability would claim a certainty that the model does not have."""
    value = 0 if abs(value) < 1e-100 else value  # the stand-in for a count of 0
    return number(value, min(8, 1 - int(np.log10(1 - value))) + 1 if 0.99 < value < 1 else 3)


def numbers(values: Any, digits: int = 4) -> str:
    return "(" + ", ".join(number(value, digits) for value in values) + ")"


def percent(share: float | None) -> str:
    if share is None:
        return "—"
    return f"{min(share, 0.999) if share < 1 else 1:.1%}".replace(".0%", "%")


def term_names(run: Run) -> list[str]:
    return [term.name for term in run.features.terms]


def weight_names(run: Run) -> list[str]:
    """In the order of `run.weights`: θⱼ alone, or with its layer and unit."""
    layers = run.model.layers(np.zeros(run.model.size))
    if len(layers) == 1 and len(layers[0]) == 1:
        return [symbol("θ", j) for j in range(run.model.size)]
    return [
        f"{unit_name(run, depth, unit)} {symbol('θ', j)}"
        for depth, layer in enumerate(layers, start=1)
        for unit, j in np.ndindex(layer.shape)
    ]


def unit_name(run: Run, depth: int, unit: int) -> str:
    if depth == len(run.model.sizes) - 1:
        return "z" if run.model.sizes[-1] == 1 else symbol("z", unit + 1)
    place = f"{depth}.{unit + 1}" if len(run.model.sizes) > 3 else str(unit + 1)
    return "a" + place.translate(SUBSCRIPTS)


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


def model_name(settings: Settings) -> str:
    return text("model.network" if settings.layers else f"model.{settings.model}")


def ending(run: Run) -> tuple[str, str]:
    """Why the run stopped, and whether that is "fine" or calls for "attention"."""
    settings, outcome = run.settings, run.outcome
    if not settings.is_trained:
        key = "closed_form" if settings.model == "linear" else "generative"
    elif settings.by_hand:
        key = "by_hand"
    elif outcome == "converged":
        key = "converged" if run.steps else "flat_start"
    elif outcome == "separable":
        clean = not run.wrong[~run.is_test].any()
        key = "separable" if clean else "partly_separable"
    elif outcome == "stalled":
        has_plateau = run.loss.name == "squared_error"
        key = "stuck" if settings.layers else "plateau" if has_plateau else "precision"
    elif outcome == "step_limit":
        key = _unfinished(run)
    else:
        key = outcome
    wrong = int(run.wrong[~run.is_test].sum())
    words = text(f"ending.{key}", steps=steps_in_words(run.steps), wrong=wrong)
    calm = key in ("closed_form", "generative", "by_hand", "converged", "step_limit", "noisy")
    return words, "fine" if calm else "attention"


def steps_in_words(steps: int) -> str:
    return text("stage.one_step") if steps == 1 else text("stage.steps", count=f"{steps:,}")


def _unfinished(run: Run) -> str:
    if run.out_of_work:
        return "out_of_work"
    if not (np.diff(run.costs[-20:]) > 1e-9).any():
        return "step_limit"
    if run.history.passes[-1] < run.steps - 0.5:
        return "noisy"
    return "bouncing" if run.settings.optimizer == "gd" else "step_limit"


def dataset_name(name: str) -> str:
    return text_or(f"dataset.{name}", name.rpartition(".")[0].replace("_", " "))


def setting_value(name: str, value: Any) -> str:
    """A setting as the table of differences shows it."""
    if name == "dataset":
        return dataset_name(value)
    if name == "terms":
        return ", ".join(TERMS[term].name if term in TERMS else "d" for term in value) or "—"
    if isinstance(value, Drawing):
        return text("compare.edits", count=len(value.placed) + len(value.erased) + value.cleared)
    if isinstance(value, bool):
        return text("compare.on" if value else "compare.off")
    if isinstance(value, str):
        return text(f"{name}.{value}")
    if isinstance(value, tuple):
        parts = [numbers(v, 3) if isinstance(v, tuple) else number(v, 3) for v in value[:6]]
        return ", ".join(parts) + (", …" if len(value) > 6 else "") or "—"
    return str(value) if isinstance(value, int) else number(value)


def differing(settings: list[Settings]) -> dict[str, list[str]]:
    """Each setting in which these runs differ, with its value in each."""
    rows = {}
    for name in settings[0].group("data", "model", "training"):
        values = [getattr(each, name) if applies(name, each) else None for each in settings]
        if len({value for value in values if value is not None}) > 1:
            rows[name] = ["—" if value is None else setting_value(name, value) for value in values]
    return rows


def pin_name(place: int, pin: Settings, now: Settings) -> str:
    """A pin by its number and by the first thing that sets it apart."""
    name = text("compare.pin", number=place)
    for setting, (value, _) in differing([pin, now]).items():
        speaks_for_itself = isinstance(getattr(pin, setting), str)
        return (
            f"{name}: {value}"
            if speaks_for_itself
            else f"{name}: {text(f'setting.{setting}')} {value}"
        )
    return name


def applies(name: str, settings: Settings) -> bool:
    """Does this setting have any effect on the run?"""
    fitted = settings.is_trained or (
        settings.optimizer == CLOSED_FORM and settings.model == "linear"
    )
    training = settings.is_trained and not settings.by_hand
    return {
        "loss": settings.model in ("logistic", "one_vs_all"),
        "hidden": settings.model in ("logistic", "softmax"),
        "activation": bool(settings.layers),
        "terms": settings.degree == 1,
        "landmarks": settings.degree == 1 and "distance" in settings.terms,
        "l2": fitted,
        "scale": fitted,
        "optimizer": fitted and not (settings.is_trained and settings.by_hand),
        "learning_rate": training and settings.has_rate,
        "batch_size": training and settings.has_rate,
        "steps": training,
        "more": training,
        "start": settings.is_trained,
        "weights_seed": training
        and bool(settings.layers or settings.batch_size or settings.optimizer == "sgd"),
        "bayes": settings.model == "naive_bayes",
        "smoothing": settings.model == "naive_bayes" and settings.bayes != "gaussian",
    }.get(name, True)
