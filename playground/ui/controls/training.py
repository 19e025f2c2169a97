"""Controls for the model and its optimizer."""

import streamlit as st

from playground import limits
from playground.learn.generative import Coins
from playground.learn.optimizers import OPTIMIZERS
from playground.settings import CLOSED_FORM, GENERATIVE_MODELS, TRAINED_MODELS
from playground.study import Study
from playground.text import text
from playground.ui import widgets
from playground.ui.visit import current
from playground.views.words import number

RATES = [float(f"{lead}e{power}") for power in range(-5, 3) for lead in (1, 2, 3, 5)][:-3]
STRENGTHS = [0.0, *(float(f"{lead}e{power}") for power in range(-4, 4) for lead in (1, 3))][:-1]
STEPS = [10, 30, 100, 300, 1000, 3000, 10_000, 30_000]


def model(study: Study) -> None:
    widgets.choice("model", TRAINED_MODELS + GENERATIVE_MODELS)


def loss(study: Study) -> None:
    if study.settings.uses("loss"):
        widgets.choice("loss", ("cross_entropy", "squared_error"), st.segmented_control)


def optimizer(study: Study) -> None:
    if study.settings.uses("optimizer"):
        widgets.choice(
            "optimizer", [*OPTIMIZERS, *[CLOSED_FORM] * (study.settings.model == "linear")]
        )


def learning_rate(study: Study) -> None:
    if study.settings.uses("learning_rate"):
        widgets.ladder("learning_rate", RATES)


def l2(study: Study) -> None:
    if study.settings.uses("l2"):
        widgets.ladder("l2", STRENGTHS)


def steps(study: Study) -> None:
    if study.settings.uses("steps"):
        widgets.ladder("steps", STEPS, "{:,}".format)


def batch_size(study: Study) -> None:
    settings = study.settings
    if not settings.uses("batch_size"):
        return
    own = OPTIMIZERS[settings.optimizer].batch_size
    size = settings.batch_size or own or limits.ROWS
    sizes = sorted({1, 2, 5, 10, 20, 50, 100, 500, limits.ROWS, size})
    labels = {rows: str(rows) for rows in sizes} | {limits.ROWS: text("setting.all_rows")}
    widgets.tie(
        st.select_slider,
        "batch_size",
        text("setting.batch_size"),
        size,
        lambda rows: {"batch_size": 0 if rows == (own or limits.ROWS) else rows},
        options=sizes,
        format_func=labels.get,
    )


def scale(study: Study) -> None:
    if study.settings.uses("scale"):
        widgets.setting(st.toggle, "scale", help=text("help.scale"))


def bayes(study: Study) -> None:
    if study.settings.uses("bayes"):
        widgets.choice("bayes", ("auto", "gaussian", "bernoulli"))


def smoothing(study: Study) -> None:
    if study.run and isinstance(study.run.density, Coins):
        widgets.ladder("smoothing", (0, 0.1, 0.5, 1, 2, 5))


def more(study: Study) -> None:
    run, settings = study.run, study.settings
    if not run or not settings.uses("more") or run.out_of_work or len(settings.more) >= limits.LEGS:
        return
    if run.steps < settings.steps + sum(count for _, count in settings.more) or run.outcome in (
        "converged",
        "diverged",
    ):
        return  # it stopped by itself, and would again
    last_rate = settings.more[-1][0] if settings.more else settings.learning_rate

    def carry_on() -> None:
        visit = current()
        rate = st.session_state.get("more_rate", last_rate) if settings.has_rate else last_rate
        visit.change(more=(*settings.more, (rate, max(settings.steps, STEPS[0]))))
        visit.cue_up(run.steps)

    label = text("action.more")
    if not settings.has_rate:
        st.button(label, key="more", on_click=carry_on, size="small")
        return
    with st.popover(label, size="small", key="more_options"):
        rates = sorted({*RATES, last_rate})
        st.select_slider(
            text("setting.learning_rate"),
            rates,
            last_rate,
            lambda rate: number(rate, 12),
            key="more_rate",
            width=260,
        )
        st.button(
            text("action.more_steps", count=f"{max(settings.steps, STEPS[0]):,}"),
            key="more",
            on_click=carry_on,
        )
