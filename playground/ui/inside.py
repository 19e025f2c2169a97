"""The views beneath the stage. Only the open one is computed."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from playground import limits, trials
from playground.errors import InputError
from playground.learn.features import symbol
from playground.learn.metrics import Confusion
from playground.run import Run
from playground.study import Study
from playground.text import text
from playground.ui import markup, point_table, widgets
from playground.ui.visit import current
from playground.views import figures, one_step, tables
from playground.views.animation import PLOT_CONFIG
from playground.views.landscape import Landscape
from playground.views.point_losses import PointLosses
from playground.views.words import number, percent

FOLLOW_THE_PLAYHEAD = ("step", "loss", "threshold", "weights")


def shown_step(run: Run) -> int:
    rest = current().cue.rest
    return run.steps if rest is None else min(rest, run.steps)


def show(study: Study) -> None:
    name = study.settings.view
    if not name:
        return
    with st.container(key="inside"):
        study.progress = markup.progress_bar("inside")
        try:
            if name == "points":
                _require(not study.is_empty and study.sample.inputs <= 2, "two_inputs")
                point_table.show(study)
            elif study.run:
                _VIEWS[name](study, study.run)
        except InputError as fault:
            markup.say(str(fault))
        study.progress(1)


def _require(condition: bool, what: str) -> None:
    """A view stays open through changes, so it may find a run that it does not suit."""
    if not condition:
        raise InputError(text(f"view.needs_{what}"))


def _is_dark() -> bool:
    return st.context.theme.type == "dark"


def _chart(figure: Any, name: str) -> None:
    config = PLOT_CONFIG | {"displayModeBar": False}
    st.plotly_chart(figure, key=f"chart-{name}", config=config, alt=text(f"view.{name}"))


def _reference(study: Study, run: Run) -> None:
    if study.ready_check is None:
        with st.spinner(text("reference.working")):
            study.check(run)
        st.rerun()  # the stage is already out; now it can have the overlay too
    check = study.check(run)
    words = text(f"reference.{check.verdict}", gap=number(check.gap, 2))
    markup.say(words, "success" if check.verdict == "agrees" else "verdict")
    if check.run:
        if not run.model.is_linear:
            markup.say(text("reference.network"))
        markup.table(tables.reference(study, run, check))


def _compare(study: Study, _: Run) -> None:
    visit, pins = current(), study.experiment.pins

    def set_pins(new: tuple[Any, ...]) -> None:
        current().commit(replace(visit.experiment, pins=new))

    with st.container(horizontal=True, vertical_alignment="center"):
        is_new = all(study.key(pin) != study.key(study.settings) for pin in pins)
        st.button(
            text("compare.pin_this"),
            key="pin",
            icon=":material/keep:",
            size="small",
            disabled=len(pins) >= limits.PINS or not is_new,
            on_click=set_pins,
            args=((*pins, study.settings),),
        )
        for place in range(len(pins)):
            others = pins[:place] + pins[place + 1 :]
            st.button(
                text("compare.unpin", number=place + 1),
                key=f"unpin{place}",
                size="small",
                type="tertiary",
                on_click=set_pins,
                args=(others,),
            )
    if pins:
        markup.table(tables.differences(study))
    else:
        markup.say(text("compare.hint", count=limits.PINS))


def _race(study: Study, _: Run) -> None:
    _require(study.settings.is_trained, "training")
    racers = trials.race(study)
    chart, side = st.columns([3, 2])
    with chart:
        _chart(figures.race(racers, study.settings.race_axis == "passes", _is_dark()), "race")
        markup.say(text("race.note", steps=trials.RACE_STEPS))
    with side:
        widgets.choice(
            "race_axis",
            ("steps", "passes"),
            st.segmented_control,
            label_visibility="collapsed",
            size="small",
        )
        markup.table(tables.race(racers))


def _landscape(study: Study, run: Run) -> None:
    _require(study.settings.is_trained, "training")
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.setting(st.toggle, "surface")
        markup.say(text("landscape.hint"))
    if study.settings.surface:  # on request, since it is slow to draw without a graphics card
        markup.say(text("landscape.surface", caption=Landscape(run).caption))
        _chart(figures.surfaces(run, _is_dark()), "landscape")


def _step(study: Study, run: Run) -> None:
    _require(study.settings.is_trained, "training")
    working = one_step.working(run, shown_step(run), max(study.settings.focus - 1, 0))
    with st.container(horizontal=True, gap="medium", key="tables"):
        markup.table(working.points)
        markup.table(working.update)
    markup.say(" ".join(working.notes))
    st.code(working.source)


def _loss(study: Study, run: Run) -> None:
    _require(not run.is_regression, "probabilities")
    points = PointLosses.at(run, shown_step(run))
    count = len(points.losses)
    picked = min(study.settings.point, count) - 1
    side, chart = st.columns([2, 5])
    with side:
        widgets.tie(
            st.slider,
            "point",
            text("setting.point"),
            picked + 1,
            lambda point: {"point": point},
            min_value=1,
            max_value=count,
        )
        for sentence in points.sentences(picked):
            markup.say(sentence)
    with chart:
        _chart(points.chart(study.sample, picked, _is_dark()), "loss")


def _threshold(study: Study, run: Run) -> None:
    _require(run.is_binary, "two_classes")
    step, on_test = shown_step(run), len(set(run.data.y[run.is_test].tolist())) == 2
    rows = run.is_test == on_test
    truth, z = run.data.y[rows] == 1, run.scores(run.data.points[rows], step)
    counts = Confusion.of(truth, run.decide(z, study.threshold))
    side, chart = st.columns(2)
    with side:
        widgets.slider("threshold", 0.01)
        caption = text(
            "threshold.on_test" if on_test else "threshold.on_training", step=f"{step:,}"
        )
        markup.table(tables.confusion(study, counts, caption))
        markup.say(
            text(
                "threshold.rates",
                precision=percent(counts.precision),
                recall=percent(counts.recall),
            )
        )
    with chart:
        _chart(figures.roc_curve(truth, z[:, 0], counts, _is_dark()), "threshold")


def _weights(study: Study, run: Run) -> None:
    with st.container(horizontal=True, gap="large", key="tables"):
        for table in tables.generative(study, run) + tables.weights(study, run, shown_step(run)):
            markup.table(table)


def _duel(study: Study, _: Run) -> None:
    accuracies = trials.duel(study)
    gaussian, logistic = accuracies.T
    side, chart = st.columns(2)
    with side:
        rows = [
            [text("model.gaussian"), percent(gaussian.mean()), str((gaussian > logistic).sum())],
            [text("model.logistic"), percent(logistic.mean()), str((gaussian < logistic).sum())],
        ]
        caption = text(
            "duel.caption",
            count=len(accuracies),
            size=study.settings.samples,
            fresh=f"{trials.DUEL_TEST_POINTS:,}",
        )
        markup.table(tables.Table(caption, ["", text("duel.mean"), text("duel.wins")], rows))
    with chart:
        _chart(figures.duel(accuracies, _is_dark()), "duel")


def _softmax(study: Study, _: Run) -> None:
    scores = study.settings.scores
    sliders, working = st.columns(2, gap="large")
    with sliders:
        for k, score in enumerate(scores):

            def changes(value: float, k: int = k) -> dict[str, Any]:
                return {"scores": (*scores[:k], value, *scores[k + 1 :])}

            widgets.tie(
                st.slider,
                f"score{k}",
                symbol("z", k + 1),
                score,
                changes,
                min_value=-10.0,
                max_value=10.0,
                step=0.5,
                format="%g",
            )
    with working:
        markup.table(tables.softmax_working(scores))


_VIEWS: dict[str, Callable[[Study, Run], None]] = {
    "reference": _reference,
    "compare": _compare,
    "race": _race,
    "landscape": _landscape,
    "step": _step,
    "loss": _loss,
    "threshold": _threshold,
    "weights": _weights,
    "duel": _duel,
    "softmax": _softmax,
}
