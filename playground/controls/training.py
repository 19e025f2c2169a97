"""Controls for the model and its optimizer."""

from typing import Any

from playground import limits
from playground.controls.control import Control, control, uses
from playground.elements.content import Element, Row
from playground.elements.inputs import (
    Button,
    Dropdown,
    Segments,
    Slider,
    Toggle,
    for_setting,
    labelled,
    slider,
)
from playground.experiment.results import Results
from playground.learn.generative import Bernoulli
from playground.learn.optimizers import OPTIMIZERS
from playground.text import text
from playground.text.numbers import log_stops
from playground.training.models import LOSSES, MODELS
from playground.training.settings import CLOSED_FORM, Settings, bounds

RATES = log_stops(-5, 2)
STRENGTHS = [0.0, *log_stops(-4, 3)]
STEPS = [10, 30, 100, 300, 1000, 3000, 10_000, 30_000]


@control()
def model(results: Results) -> Element:
    return Dropdown(*for_setting("model", results.settings), labelled("model", MODELS))


@control(uses("loss"))
def loss(results: Results) -> Element:
    return Segments(*for_setting("loss", results.settings), labelled("loss", LOSSES))


@control(uses("optimizer"))
def optimizer(results: Results) -> Element:
    settings = results.settings
    # A link may ask for a closed form that the model lacks; the list must then show what it asked.
    has_closed_form = settings.chosen_model.has_closed_form and not settings.has_corners
    names = [*OPTIMIZERS, *[CLOSED_FORM] * (has_closed_form or settings.optimizer == CLOSED_FORM)]
    return Dropdown(*for_setting("optimizer", settings), labelled("optimizer", names))


@control(uses("learning_rate"))
def learning_rate(results: Results) -> Element:
    return slider("learning_rate", results.settings, RATES)


def strength(name: str) -> Control:
    """For the penalty whose strength is this setting."""
    return control(uses(name))(lambda results: slider(name, results.settings, STRENGTHS))


@control(uses("class_weight"))
def class_weight(results: Results) -> Element:
    return Toggle(
        "class_weight",
        text("setting.class_weight"),
        results.settings.is_balanced,
        lambda is_on, _: {"class_weight": "balanced" if is_on else ""},
        help=text("help.class_weight"),
    )


@control(uses("steps"))
def steps(results: Results) -> Element:
    return slider("steps", results.settings, STEPS, write="{:,}".format)


@control(uses("batch_size"))
def batch_size(results: Results) -> Element:
    own = results.settings.chosen_optimizer.batch_size or limits.ROWS
    size = results.settings.batch_size or own
    return Slider(
        "batch_size",
        text("setting.batch_size"),
        size,
        lambda rows, _: {"batch_size": 0 if rows == own else rows},
        (1, 2, 5, 10, 20, 50, 100, 500, limits.ROWS),
        write=lambda rows: text("setting.all_rows") if rows == limits.ROWS else str(rows),
    )


@control(uses("scale"))
def scale(results: Results) -> Element:
    return Toggle(*for_setting("scale", results.settings), help=text("help.scale"))


@control(uses("bayes"))
def bayes(results: Results) -> Element:
    options = labelled("bayes", ("auto", "gaussian", "bernoulli"))
    return Dropdown(*for_setting("bayes", results.settings), options)


@control(lambda results: results.run and isinstance(results.run.density, Bernoulli))
def smoothing(results: Results) -> Element:
    return slider("smoothing", results.settings, (0, 0.1, 0.5, 1, 2, 5))


def _can_go_on(results: Results) -> bool:
    run, settings = results.run, results.settings
    if not run or not settings.uses("more") or len(settings.legs) > limits.LEGS:
        return False
    # A run that stopped by itself would do so again.
    return run.steps == settings.total_steps and run.outcome not in ("converged", "diverged")


def _has_later_rate(results: Results) -> bool:
    return bool(results.settings.more) and results.settings.uses("learning_rate")


@control(lambda results: _can_go_on(results) or _has_later_rate(results))
def more(results: Results) -> Element:
    """A button that carries on at the last α, and then a slider for the α of those steps."""

    def go_on(now: Settings) -> dict[str, Any]:
        return {"more": (*now.more, (now.legs[-1][0], max(now.steps, STEPS[0])))}

    def with_rate(rate: float, now: Settings) -> dict[str, Any]:
        return {"more": (*now.more[:-1], *((rate, count) for _, count in now.more[-1:]))}

    shown: list[Element] = [
        Button("more", text("action.more"), go_on, is_enabled=_can_go_on(results))
    ]
    if _has_later_rate(results):
        rate, count = results.settings.more[-1]
        label, rule = text("setting.more_rate"), bounds("learning_rate")
        about = text("help.more_rate", step=f"{results.settings.total_steps - count:,}")
        shown.append(Slider("more_rate", label, rate, with_rate, RATES, rule=rule, help=about))
    return Row(shown, "carry_on", align="center", wraps=False)
