"""Controls for the points."""

from playground.controls import thumbnails
from playground.controls.control import control
from playground.data import gallery
from playground.data.drawing import Drawing
from playground.elements.content import Element
from playground.elements.inputs import (
    NumberBox,
    Pills,
    Toggle,
    action,
    for_setting,
    slider,
    step_slider,
)
from playground.experiment.results import Results
from playground.scene.names import dataset_name
from playground.text import text
from playground.text.numbers import percent
from playground.training.settings import bounds

FIRST_ROWS = 10  # datasets in view before "More"


def next_seed(seed: int) -> int:
    return (seed + 1) % (int(bounds("seed").high) + 1)


def _is_generated(results: Results) -> bool:
    return results.is_generated


def dataset_picker(results: Results, shows_all: bool = False) -> Pills:
    names, chosen = list(gallery.entries()), results.settings.dataset
    if not (shows_all or chosen in names[FIRST_ROWS:]):
        names = names[:FIRST_ROWS] + [name for name in names if name not in gallery.BUILT_IN]
    if results.experiment.upload is not None or chosen == gallery.UPLOAD:
        names.append(gallery.UPLOAD)
    pictures = [thumbnails.of_dataset(name) for name in names]
    if chosen == gallery.UPLOAD:  # never cached: it shows this visitor's rows
        pictures[-1] = thumbnails.of_sample(results.sample)
    options = {name: dataset_name(name) for name in names}
    return Pills(
        *for_setting("dataset", results.settings), options, pictures=pictures, shows_label=False
    )


dataset = control()(dataset_picker)


@control(_is_generated)
def resample(_: Results) -> Element:
    return action("resample", lambda now: {"seed": next_seed(now.seed), "drawing": Drawing()})


@control(_is_generated)
def samples(results: Results) -> Element:
    counts = (6, 10, 20, 30, 50, 80, 100, 200, 300, 500, 1000, 2000, 5000)
    return step_slider("samples", results.settings, counts, str)


@control(_is_generated)
def noise(results: Results) -> Element:
    return slider("noise", results.settings, 0.05)


@control()
def test_fraction(results: Results) -> Element:
    shares = (0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 0.9)
    return step_slider("test_fraction", results.settings, shares, percent)


@control(lambda results: results.is_generated or results.settings.test_fraction)
def seed(results: Results) -> Element:
    return NumberBox(*for_setting("seed", results.settings), 0, int(bounds("seed").high))


@control(lambda results: results.can_have_baseline)
def baseline(results: Results) -> Element:
    return Toggle(*for_setting("baseline", results.settings))


def _can_have_outlier(results: Results) -> bool:
    has_own_points = results.settings.dataset != gallery.BLANK and not results.is_empty
    return has_own_points and results.sample.inputs <= 2


@control(_can_have_outlier)
def outlier(results: Results) -> Element:
    return slider("outlier", results.settings, 0.25, format="%.2f", help=text("help.outlier"))
