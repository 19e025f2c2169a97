"""Controls for the model and its optimizer."""

from typing import Any

from playground import limits
from playground.controls.control import Control, control, uses
from playground.elements.content import Element
from playground.elements.inputs import (
    Confirmed,
    Dropdown,
    Segments,
    StepSlider,
    Toggle,
    action,
    for_setting,
    labelled,
    step_slider,
)
from playground.experiment.results import Results
from playground.learn.generative import Bernoulli
from playground.learn.optimizers import OPTIMIZERS
from playground.text import text
from playground.text.numbers import number
from playground.training.models import LOSSES, MODELS
from playground.training.settings import CLOSED_FORM, Settings

RATES = [float(f"{lead}e{power}") for power in range(-5, 3) for lead in (1, 2, 3, 5)][:-3]
STRENGTHS = [0.0, *(float(f"{lead}e{power}") for power in range(-4, 4) for lead in (1, 3))][:-1]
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
    has_closed_form = settings.chosen_model.has_closed_form or settings.optimizer == CLOSED_FORM
    names = [*OPTIMIZERS, *[CLOSED_FORM] * has_closed_form]
    return Dropdown(*for_setting("optimizer", settings), labelled("optimizer", names))


@control(uses("learning_rate"))
def learning_rate(results: Results) -> Element:
    return step_slider("learning_rate", results.settings, RATES)


def strength(name: str) -> Control:
    """For the penalty whose strength is this setting."""
    return control(uses(name))(lambda results: step_slider(name, results.settings, STRENGTHS))


@control(uses("steps"))
def steps(results: Results) -> Element:
    return step_slider("steps", results.settings, STEPS, "{:,}".format)


@control(uses("batch_size"))
def batch_size(results: Results) -> Element:
    own = results.settings.chosen_optimizer.batch_size or limits.ROWS
    size = results.settings.batch_size or own
    sizes = sorted({1, 2, 5, 10, 20, 50, 100, 500, limits.ROWS, size})
    return StepSlider(
        "batch_size",
        text("setting.batch_size"),
        size,
        lambda rows, _: {"batch_size": 0 if rows == own else rows},
        {rows: str(rows) for rows in sizes} | {limits.ROWS: text("setting.all_rows")},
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
    return step_slider("smoothing", results.settings, (0, 0.1, 0.5, 1, 2, 5))


def _can_go_on(results: Results) -> bool:
    run, settings = results.run, results.settings
    if not run or not settings.uses("more") or len(settings.legs) > limits.LEGS:
        return False
    # A run that stopped by itself would do so again.
    return run.steps == settings.total_steps and run.outcome not in ("converged", "diverged")


@control(_can_go_on)
def more(results: Results) -> Element:
    settings = results.settings
    last_rate, count = settings.legs[-1][0], max(settings.steps, STEPS[0])

    def changes(rate: float, _: Settings) -> dict[str, Any]:
        return {"more": (*settings.more, (rate, count))}

    if not settings.has_rate:
        return action("more", lambda now: changes(last_rate, now))
    options = {rate: number(rate, 12) for rate in sorted({*RATES, last_rate})}
    slider = StepSlider("more_rate", text("setting.learning_rate"), last_rate, changes, options)
    confirm = text("action.more_steps", count=f"{count:,}")
    return Confirmed("more", text("action.more"), slider, confirm)
