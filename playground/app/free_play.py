"""Where each control stands when no lesson or link has chosen them."""

from functools import partial
from typing import Any, NamedTuple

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


class _Layout(NamedTuple):
    """All that the places depend on, of the experiment."""

    model: str
    is_by_hand: bool
    is_trained: bool
    has_layers: bool
    has_penalties: bool
    has_line: bool
    is_lopsided: bool  # some class is rare enough for its weight to be worth a place in sight
    is_generated: bool


def _layout(results: Results) -> _Layout:
    settings, counts = results.settings, np.bincount(results.sample.data.y, minlength=1)
    return _Layout(
        settings.model,
        settings.by_hand,
        settings.is_trained,
        bool(settings.layers),
        any(map(settings.uses, PENALTIES)),
        bool(settings.baseline or settings.chosen_model.is_regression or settings.outlier),
        bool(counts.max() > 3 * counts.min()),
        results.is_generated,
    )


def _popover(page: Page, label: str, key: str, **look: Any) -> Any:
    """None while it is closed."""
    popover = st.popover(label, key=key, on_change="rerun", type="tertiary", **look)
    return popover if page.asks(lambda _: st.session_state.get(key)) else None


def training_bar(page: Page) -> None:
    layout = page.asks(_layout)
    page.controls("optimizer", "learning_rate")
    if layout.has_penalties and _is_unfolded(page, "penalties"):
        page.controls(*PENALTIES)
    page.controls("bayes", "smoothing", "more")
    if options := _popover(page, text("page.options"), "options"):
        with options, st.container(width=280, gap="xsmall"):
            if not layout.is_by_hand:
                page.controls("start")
            page.controls("loss", "steps", "batch_size", "scale")
            page.controls(*["class_weight"] * (not layout.is_lopsided), "show_points")
            page.controls(*["weights_seed"] * (not layout.has_layers))
            page.part(display.probe_switch.elements)


def presenter_bar(page: Page) -> None:
    """The few controls that are worth the room on a projector."""
    page.controls("optimizer", "learning_rate")
    page.controls(*PENALTIES if "penalties" in page.state.unfolded else ())
    page.controls(*["outlier"] * page.asks(_layout).has_line)


def side(page: Page) -> None:
    layout = page.asks(_layout)
    with st.container(key="hand", gap="xsmall"):
        if layout.is_by_hand and layout.is_trained:
            say(text("setting.start"), "heading")
            page.controls("start")
        page.part(weights.back_to_training.elements)
        page.controls("probe")
    _data(page, layout)
    with st.container(gap="xsmall"):
        page.controls("baseline", *["outlier"] * layout.has_line)
        page.controls(*["class_weight"] * layout.is_lopsided, "slice")
    say(text("setting.terms"), "heading")
    with st.container(gap="xsmall"):
        page.controls("terms", "degree", "landmarks")
    with st.container(gap="xsmall"):
        if _is_unfolded(page, "models"):
            _models(page, layout)
        page.controls("focus")


def _is_unfolded(page: Page, name: str) -> bool:
    """If not, a button that unfolds it stands in its place."""
    if name not in page.state.unfolded:
        unfold = visitor.on_click(lambda state: state.unfold(name))
        quiet_button(text(f"page.{name}"), f"unfold_{name}", "add", unfold)
    return name in page.state.unfolded


def _models(page: Page, layout: _Layout) -> None:
    page.controls("formula")
    page.controls("model", "hidden", "activation", *["weights_seed"] * layout.has_layers)
    with st.container(horizontal=True, gap="small"):
        for name, preset in PRESETS.items():
            if preset.get("model", Settings.model) == layout.model:
                load = visitor.on_click(partial(State.load_preset, name=name))
                quiet_button(text(f"action.{name}"), f"preset_{name}", "hub", load)


def _data(page: Page, layout: _Layout) -> None:
    is_all = page.state.all_datasets
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        say(text("setting.dataset"), "heading")
        label = text("page.fewer" if is_all else "page.more")
        quiet_button(label, "more_datasets", None, sets(all_datasets=not is_all))
        quiet_button(text("page.upload"), "upload", "upload", sets(dialog="upload"))
    page.control("dataset", lambda results: [data.dataset_picker(results, is_all)])
    with st.container(horizontal=True, gap="small", vertical_alignment="center", key="sampling"):
        page.controls("resample")
        label = text("page.sample" if layout.is_generated else "page.split")
        if sample := _popover(page, label, "sample", size="small"):
            with sample, st.container(width=260, gap="xsmall"):
                page.controls("samples", "noise", "test_fraction", "seed")
    say(page.asks(_about), "credit")


def _about(results: Results) -> str:
    name, upload = results.settings.dataset, results.experiment.upload
    if name in gallery.BUILT_IN:
        return text_or(f"about.{name}", text("about.synthetic"))
    if upload and name == gallery.UPLOAD:
        return brief(" ".join(upload.notes), 240)  # the dialog has them all
    return " ".join(results.sample.data.notes)
