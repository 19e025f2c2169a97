"""Where each control stands when no lesson or link has chosen them."""

from functools import partial

import numpy as np
import streamlit as st

from playground.app import visitor
from playground.app.buttons import quiet_button, sets
from playground.app.render import Page, say
from playground.controls import data, display, weights
from playground.data import gallery
from playground.errors import brief
from playground.experiment.presets import PRESETS
from playground.experiment.results import Results
from playground.session.state import State
from playground.text import text, text_or
from playground.training.models import PENALTIES
from playground.training.settings import Settings


def training_bar(page: Page) -> None:
    page.controls("optimizer", "learning_rate")
    if any(map(page.state.settings.uses, PENALTIES)) and _is_unfolded(page, "penalties"):
        page.controls(*PENALTIES)
    page.controls("bayes", "smoothing", "more")
    options = st.popover(text("page.options"), key="options", on_change="rerun", type="tertiary")
    if options.open:
        with options, st.container(width=280, gap="xsmall"):
            if not page.state.settings.by_hand:
                page.controls("start")
            page.controls("loss", "steps", "batch_size", "scale")
            page.controls(*["class_weight"] * (not _is_lopsided(page)), "show_points")
            page.controls(*["weights_seed"] * (not page.state.settings.layers))
            page.show(display.probe_switch.elements(page.results))


def presenter_bar(page: Page) -> None:
    """The few controls that are worth the room on a projector."""
    page.controls("optimizer", "learning_rate")
    page.controls(*PENALTIES if "penalties" in page.state.unfolded else ())
    page.controls(*["outlier"] * _has_line(page.state.settings))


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
        page.controls("baseline", *["outlier"] * _has_line(settings))
        page.controls(*["class_weight"] * _is_lopsided(page), "slice")
    say(text("setting.terms"), "heading")
    with st.container(gap="xsmall"):
        page.controls("terms", "degree", "landmarks")
    with st.container(gap="xsmall"):
        if _is_unfolded(page, "models"):
            _models(page)
        page.controls("focus")


def _has_line(settings: Settings) -> bool:
    return bool(settings.baseline or settings.chosen_model.is_regression or settings.outlier)


def _is_lopsided(page: Page) -> bool:
    """Is some class rare enough for its weight to be worth a place in sight?"""
    counts = np.bincount(page.results.sample.data.y, minlength=1)
    return bool(counts.max() > 3 * counts.min())


def _is_unfolded(page: Page, name: str) -> bool:
    """If not, a button that unfolds it stands in its place."""
    if name not in page.state.unfolded:
        unfold = visitor.on_click(lambda state: state.unfold(name))
        quiet_button(text(f"page.{name}"), f"unfold_{name}", "add", unfold)
    return name in page.state.unfolded


def _models(page: Page) -> None:
    page.controls("formula")
    page.controls(
        "model", "hidden", "activation", *["weights_seed"] * bool(page.state.settings.layers)
    )
    with st.container(horizontal=True, gap="small"):
        for name, preset in PRESETS.items():
            if preset.get("model", Settings.model) == page.state.settings.model:
                load = visitor.on_click(partial(State.load_preset, name=name))
                quiet_button(text(f"action.{name}"), f"preset_{name}", "hub", load)


def _data(page: Page) -> None:
    results, is_all = page.results, page.state.all_datasets
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        say(text("setting.dataset"), "heading")
        label = text("page.fewer" if is_all else "page.more")
        quiet_button(label, "more_datasets", None, sets(all_datasets=not is_all))
        quiet_button(text("page.upload"), "upload", "upload", sets(dialog="upload"))
    page.control("dataset", [data.dataset_picker(results, is_all)])
    with st.container(horizontal=True, gap="small", vertical_alignment="center", key="sampling"):
        page.controls("resample")
        label = text("page.sample" if results.is_generated else "page.split")
        sample = st.popover(label, key="sample", on_change="rerun", size="small", type="tertiary")
        if sample.open:
            with sample, st.container(width=260, gap="xsmall"):
                page.controls("samples", "noise", "test_fraction", "seed")
    say(_about(results), "credit")


def _about(results: Results) -> str:
    name, upload = results.settings.dataset, results.experiment.upload
    if name in gallery.BUILT_IN:
        return text_or(f"about.{name}", text("about.synthetic"))
    if upload and name == gallery.UPLOAD:
        return brief(" ".join(upload.notes), 240)  # the dialog has them all
    return " ".join(results.sample.data.notes)
