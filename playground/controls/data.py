"""Controls for the points."""

from typing import Any

from playground.controls import thumbnails
from playground.controls.control import control
from playground.data import gallery
from playground.data.drawing import Drawing
from playground.elements.content import Element
from playground.elements.inputs import NumberBox, Pills, Slider, Toggle, action, for_setting, slider
from playground.experiment.results import Results
from playground.scene.names import dataset_name
from playground.text import text
from playground.text.numbers import even_stops, percent
from playground.training.settings import Settings, bounds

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
    if upload := results.experiment.upload:  # in this visitor's own cache, as it shows their rows
        pictures[-1] = results.cache.get(
            ("thumbnail", upload), lambda: thumbnails.of_upload(upload)
        )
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
    return slider("samples", results.settings, counts)


@control(_is_generated)
def noise(results: Results) -> Element:
    return slider("noise", results.settings, even_stops(0, bounds("noise").high, 40))


@control()
def test_fraction(results: Results) -> Element:
    shares = even_stops(0, bounds("test_fraction").high, 18)
    return slider("test_fraction", results.settings, shares, write=percent)


@control(lambda results: results.is_generated or results.settings.test_fraction)
def seed(results: Results) -> Element:
    return NumberBox(*for_setting("seed", results.settings), 0, int(bounds("seed").high))


@control(lambda results: results.can_have_baseline)
def baseline(results: Results) -> Element:
    return Toggle(*for_setting("baseline", results.settings))


def _can_have_outlier(results: Results) -> bool:
    has_own_points = results.settings.dataset != gallery.BLANK and not results.is_empty
    return has_own_points and results.sample.can_be_edited


@control(_can_have_outlier)
def outlier(results: Results) -> Element:
    shown = results.sample.outlier

    def moved(distance: float, now: Settings) -> dict[str, Any]:
        placed_anew = {"outlier": distance, "drawing": now.drawing.without_outlier()}
        return {} if distance == shown else placed_anew

    stops = even_stops(0, bounds("outlier").high, 50)
    return Slider(
        "outlier", text("setting.outlier"), shown, moved, stops, help=text("help.outlier")
    )
