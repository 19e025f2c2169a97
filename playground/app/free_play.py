"""Where each control stands when no lesson or link has chosen them."""

from functools import partial

import streamlit as st

from playground.app import visitor
from playground.app.buttons import quiet_button, sets
from playground.app.render import Page, say
from playground.controls import data, display, weights
from playground.data import gallery
from playground.experiment.presets import PRESETS
from playground.experiment.results import Results
from playground.session.state import State
from playground.text import text, text_or
from playground.training.models import PENALTIES
from playground.training.settings import Settings


def training_bar(page: Page) -> None:
    page.controls("model", "optimizer", "learning_rate", *PENALTIES, "bayes", "smoothing", "focus")
    options = st.popover(text("page.options"), key="options", on_change="rerun")
    if options.open:
        with options, st.container(width=280):
            page.controls("loss", "steps", "batch_size", "scale", "show_points")
            page.show(display.probe_switch.elements(page.results))
            if not page.state.settings.by_hand:
                page.controls("start")


def side(page: Page) -> None:
    settings = page.state.settings
    with st.container(key="hand", gap="xsmall"):
        if settings.by_hand and settings.is_trained:
            say(text("setting.start"), "heading")
            page.controls("start")
        page.show(weights.back_to_training.elements(page.results))
        page.controls("probe")
    _data(page)
    with st.container(gap="xsmall"):
        has_line = settings.baseline or settings.chosen_model.is_regression
        page.controls("baseline", *["outlier"] * bool(has_line or settings.outlier), "slice")
    say(text("setting.terms"), "heading")
    with st.container(gap="xsmall"):
        page.controls("terms", "landmarks", "degree")
    with st.container(gap="xsmall"):
        page.controls("hidden", "activation")
        with st.container(horizontal=True, gap="small"):
            for name, preset in PRESETS.items():
                if preset.get("model", Settings.model) == settings.model:
                    load = visitor.on_click(partial(State.load_preset, name=name))
                    quiet_button(text(f"action.{name}"), f"preset_{name}", "hub", load)


def _data(page: Page) -> None:
    results, is_all = page.results, page.state.all_datasets
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        say(text("setting.dataset"), "heading")
        label = text("page.fewer" if is_all else "page.more")
        quiet_button(label, "more_datasets", None, sets(all_datasets=not is_all))
        quiet_button(text("page.upload"), "upload", "upload", sets(dialog="upload"))
    page.show([data.dataset_picker(results, is_all)])
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        page.controls("resample")
        label = text("page.sample" if results.is_generated else "page.split")
        sample = st.popover(label, key="sample", on_change="rerun", size="small")
        if sample.open:
            with sample, st.container(width=260):
                page.controls("samples", "noise", "test_fraction", "seed")
    say(_about(results), "credit")


def _about(results: Results) -> str:
    name, upload = results.settings.dataset, results.experiment.upload
    if name in gallery.BUILT_IN:
        return text_or(f"about.{name}", text("about.synthetic"))
    return " ".join(
        upload.notes if upload and name == gallery.UPLOAD else results.sample.data.notes
    )
