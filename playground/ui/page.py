"""The page's layout."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import streamlit as st

from playground.experiment import Experiment, opening
from playground.presets import PRESETS
from playground.study import Study
from playground.text import LANGUAGES, text
from playground.ui import (
    address,
    controls,
    inside,
    lesson,
    markup,
    server,
    share,
    stage,
    theatre,
    upload,
)
from playground.ui.controls import data, looking, weights
from playground.ui.visit import Visit, current

_DIALOGS = {"lessons": lesson.contents, "share": share.dialog, "upload": upload.dialog}
_BESIDE_THE_STAGE = ("", "landscape")  # views that need no room beneath it


@cache
def _style() -> str:
    return f"<style>{(Path(__file__).parent / 'page.css').read_text(encoding='utf-8')}</style>"


def main() -> None:
    server.prepare()
    if "visit" not in st.session_state:
        st.session_state["visit"] = address.arrive()
    visit = current()
    st.set_page_config(text("page.title"), Path(__file__).parent / "icon.svg", layout="wide")
    st.html(_style())
    is_bare = not visit.lesson and (visit.presenter or visit.controls == ())
    mode = "lesson" if visit.lesson else "bare" if is_bare and not visit.controls else "play"

    # Places first, then the stage before any control, so that the picture is sent soonest.
    with st.container(key=f"page_{mode}_{'large' if visit.presenter else 'usual'}", gap="xsmall"):
        header = st.container(
            horizontal=True, vertical_alignment="center", key="header", gap="xsmall"
        )
        notices = st.container(key="notices")
        with st.container(horizontal=True, key="columns", gap="medium"):
            side = st.container(key="side", gap="xsmall")
            main_column = st.container(key="main", gap="xsmall")
    with main_column:
        top = st.container(horizontal=True, vertical_alignment="bottom", key="top")
        stage.send_code()
        study = theatre.show(_stage_layout(visit))
    if visit.recalling:
        return
    with header:
        _header(visit)
    if visit.message:
        with notices:
            markup.say(visit.message, "fault")
    is_free = mode == "play" and visit.controls is None
    if is_free:
        with top:
            _training_bar(study)
    with side:
        if visit.lesson:
            lesson.card(study, visit.lesson)
        elif is_free:
            _free_play(study)
        else:
            controls.show(study, *visit.controls or ())
    with main_column:
        if is_free:
            with st.container(horizontal=True, key="below", gap="xsmall"):
                controls.show(study, "view", "more", "weights_seed")
        inside.show(study)
    if not visit.dialog:
        upload.forget()
        server.drop_uploaded_files()
        server.tidy_now_and_then()
    else:
        width = 960 if visit.dialog == "upload" else 760
        st.dialog(text(f"page.{visit.dialog}"), width=width, on_dismiss=_close_dialog)(
            _DIALOGS[visit.dialog]
        )()


def _stage_layout(visit: Visit) -> str:
    if visit.lesson and visit.settings.view not in _BESIDE_THE_STAGE:
        return "compact"
    return (
        "presenter"
        if visit.presenter
        else "lesson"
        if visit.lesson or visit.controls is not None
        else "page"
    )


def _close_dialog() -> None:
    current().dialog = ""


def _switch(label: str, key: str, icon: str, **changes: object) -> None:
    """A button that sets some of the visit's own fields."""
    st.button(
        label,
        key=key,
        icon=f":material/{icon}:",
        size="small",
        type="tertiary",
        on_click=lambda: vars(current()).update(changes),
    )


def _header(visit: Visit) -> None:
    st.html(f"<h1>{text('page.title')}</h1>")
    if visit.lesson:
        st.button(
            text("page.free_play"),
            key="free_play",
            icon=":material/arrow_back:",
            size="small",
            type="tertiary",
            on_click=lambda: current().leave_lesson(keep=False),
        )
    elif visit.controls is not None:
        _switch(text("page.all_controls"), "all_controls", "tune", controls=None)
    _switch(text("page.lessons"), "lessons", "school", dialog="lessons")
    _switch(text("page.share"), "share", "share", dialog="share")
    label = text("page.leave_presenter" if visit.presenter else "page.presenter")
    _switch(label, "presenter", "co_present", presenter=not visit.presenter)
    other = next(code for code in LANGUAGES if code != visit.language)
    _switch(LANGUAGES[other], "language", "translate", chosen_language=other, message="")


def _training_bar(study: Study) -> None:
    controls.show(study, "model", "optimizer", "learning_rate", "l2", "bayes", "smoothing", "focus")
    options = st.popover(text("page.options"), key="options", on_change="rerun")
    if options.open:
        with options, st.container(width=280):
            controls.show(study, "loss", "steps", "batch_size", "scale", "show_points")
            looking.probe_switch(study)
            weights.take_over(study)


def _free_play(study: Study) -> None:
    settings = study.settings
    with st.container(key="hand", gap="xsmall"):
        if settings.by_hand and settings.is_trained:
            markup.say(text("setting.start"), "heading")
            controls.show(study, "start")
        weights.hand_over(study)
        controls.show(study, "probe")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        markup.say(text("setting.dataset"), "heading")
        is_all = st.session_state.get("all_datasets", False)
        st.button(
            text("page.fewer" if is_all else "page.more"),
            key="more_datasets",
            type="tertiary",
            size="small",
            on_click=lambda: st.session_state.update(all_datasets=not is_all),
        )
        _switch(text("page.upload"), "upload", "upload", dialog="upload")
    controls.show(study, "dataset")
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        controls.show(study, "resample")
        label = text("page.sample" if data.is_generated(study) else "page.split")
        sample = st.popover(label, key="sample", on_change="rerun", size="small")
        if sample.open:
            with sample, st.container(width=260):
                controls.show(study, "samples", "noise", "test_fraction", "seed")
    markup.say(_about(study), "credit")
    with st.container(gap="xsmall"):
        controls.show(study, "baseline", "outlier", "slice")
    markup.say(text("setting.terms"), "heading")
    with st.container(gap="xsmall"):
        controls.show(study, "terms", "landmarks", "degree")
    with st.container(gap="xsmall"):
        controls.show(study, "hidden", "activation")
        if settings.model == "logistic":
            with st.container(horizontal=True, gap="small"):
                for name in PRESETS:
                    st.button(
                        text(f"action.{name}"),
                        key=f"preset_{name}",
                        type="tertiary",
                        size="small",
                        icon=":material/hub:",
                        on_click=_load_preset,
                        args=(name,),
                    )


def _about(study: Study) -> str:
    name = study.settings.dataset
    if name in ("real_tumors", "iris", "wine", "blank"):
        return text(f"about.{name}")
    notes = study.experiment.upload.notes if name == "upload" and study.experiment.upload else ()
    if name == "upload" or "." in name:
        return " ".join(notes or study.sample.data.notes)
    return text("about.synthetic")


def _load_preset(name: str) -> None:
    visit = current()
    visit.commit(
        replace(
            Experiment(opening(PRESETS[name])),
            pins=visit.experiment.pins,
            upload=visit.experiment.upload,
        )
    )
