"""Controls for the points."""

import streamlit as st

from playground.data import gallery
from playground.drawing import Drawing
from playground.settings import UPLOAD, bounds
from playground.study import Study
from playground.text import text
from playground.ui import widgets
from playground.ui.visit import current
from playground.views import thumbnails, words

FIRST_ROWS = 10  # datasets in view before "More"


def is_generated(study: Study) -> bool:
    return not study.is_empty and callable(gallery.entry(study.settings.dataset).source)


def has_seed(study: Study) -> bool:
    return is_generated(study) or study.settings.test_fraction > 0


def dataset(study: Study) -> None:
    names, chosen = list(gallery.entries()), study.settings.dataset
    if not (st.session_state.get("all_datasets") or chosen in names[FIRST_ROWS:]):
        names = [
            name
            for place, name in enumerate(names)
            if place < FIRST_ROWS or name not in gallery.BUILT_IN
        ]
    if study.experiment.upload is not None or chosen == UPLOAD:
        names.append(UPLOAD)
    # A teacher's file name may hold Markdown; a backslash keeps any punctuation as it is.
    labels = {
        name: "".join(
            c if c.isalnum() or c == " " or not c.isascii() else "\\" + c
            for c in words.dataset_name(name)
        )
        for name in names
    }
    pictures = [thumbnails.of_dataset(name) for name in names]
    if chosen == UPLOAD:  # never cached: it shows this visitor's rows
        pictures[-1] = thumbnails.of_sample(study.sample)
    st.html(thumbnails.style("dataset", pictures))
    widgets.setting(
        st.pills,
        "dataset",
        options=names,
        format_func=labels.get,
        required=True,
        width="stretch",
        label_visibility="collapsed",
    )


def resample(study: Study) -> None:
    if is_generated(study):
        seed = (study.settings.seed + 1) % (int(bounds("seed").high) + 1)
        widgets.action("resample", lambda: {"seed": seed, "drawing": Drawing()}, size="small")


def samples(study: Study) -> None:
    if is_generated(study):
        widgets.ladder(
            "samples", (6, 10, 20, 30, 50, 80, 100, 200, 300, 500, 1000, 2000, 5000), str
        )


def noise(study: Study) -> None:
    if is_generated(study):
        widgets.slider("noise", 0.05)


def test_fraction(study: Study) -> None:
    widgets.ladder("test_fraction", (0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 0.9), words.percent)


def seed(study: Study) -> None:
    if has_seed(study):
        widgets.setting(
            st.number_input, "seed", min_value=0, max_value=int(bounds("seed").high), required=True
        )


def baseline(study: Study) -> None:
    if study.can_have_baseline:
        widgets.setting(st.toggle, "baseline")


def outlier(study: Study) -> None:
    has_own_points = study.settings.dataset != gallery.BLANK and not study.is_empty
    is_wanted = (
        study.settings.baseline or study.settings.outlier or study.settings.model == "linear"
    )
    if has_own_points and study.sample.inputs <= 2 and (is_wanted or current().controls):
        widgets.slider("outlier", 0.25, help=text("help.outlier"), format="%.2f")
