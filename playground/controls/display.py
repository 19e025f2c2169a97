"""Controls for what is shown of a run."""

from playground.controls.control import control
from playground.data.gallery import BEST_AXES
from playground.elements.content import Element
from playground.elements.inputs import (
    Dropdown,
    Segments,
    Slider,
    Toggle,
    for_setting,
    labelled,
    sets_item,
)
from playground.experiment.results import Results
from playground.learn.features import symbol
from playground.scene.names import level_name
from playground.scene.plane import Plane
from playground.text import text
from playground.text.numbers import decimals, even_stops
from playground.training.settings import Settings, choices
from playground.views import open_view
from playground.views.errors import scale_switch
from playground.views.three_scores import score_sliders
from playground.views.threshold import threshold_slider

NO_AXIS = -1


@control()
def show_points(results: Results) -> Element:
    return Toggle(*for_setting("show_points", results.settings))


@control(lambda results: results.sample.inputs <= 2)
def probe_switch(results: Results) -> Element:
    ranges = results.sample.ranges.tolist()
    middle = [round((low + high) / 2, decimals(high - low)) for low, high in ranges]
    is_on, label = bool(results.settings.probe), text("setting.probe")
    return Toggle("probe_on", label, is_on, lambda on, _: {"probe": middle if on else ()})


@control(lambda results: results.run and scale_switch(results, results.run))
def h_scale(results: Results) -> Element:
    """Under another name than a view's own, since both may be on the page."""
    _, label, scale, changes = for_setting("h_scale", results.settings)
    return Segments("h_axis", label, scale, changes, labelled("h_scale", choices("h_scale")), True)


@control(lambda results: results.settings.view != "softmax")  # which has them itself
def scores(results: Results) -> list[Slider]:
    return score_sliders(results.settings.scores)


@control(lambda results: results.run and results.run.is_binary)
def threshold(results: Results) -> list[Slider]:
    """The view of that name has it itself."""
    return [] if results.settings.view == "threshold" else [threshold_slider(results.settings)]


@control(lambda results: results.probe is not None)
def probe(results: Results) -> list[Element]:
    at = results.settings.probe

    def along(axis: int, low: float, high: float) -> Slider:
        label, stops = (
            text("setting.probe_at", name=symbol("x", axis + 1)),
            even_stops(low, high, 160),
        )
        return Slider(f"probe{axis}", label, at[axis], sets_item("probe", axis, at), stops)

    return [along(axis, *ends) for axis, ends in enumerate(results.sample.ranges.tolist())]


@control(lambda results: results.run and len(results.sample.present) > 2)
def focus(results: Results) -> Element:
    count, everything = len(results.sample.present), text("setting.all_classes")
    names = {k + 1: results.sample.name_of(k) for k in range(count)}
    options = {k: f"{k}: {name}" if name == everything else name for k, name in names.items()}
    chosen = results.settings.focus if results.settings.focus <= count else 0
    label = text("setting.focus")
    return Dropdown("focus", label, chosen, lambda k, _: {"focus": k}, {0: everything} | options)


@control(lambda results: results.sample.inputs > 2)
def slice_axes(results: Results) -> list[Element]:
    plane, names = Plane.of(results.sample, results.settings), results.sample.input_names
    options = {place: f"{symbol('x', place + 1)}: {name}" for place, name in enumerate(names)}
    axes = (*plane.axes, NO_AXIS)[:2]

    def picker(side: int, label: str) -> Dropdown:
        def changes(place: int, _: Settings) -> dict[str, tuple[int, int]]:
            other = axes[side] if place == axes[1 - side] else axes[1 - side]
            pair = (other, place) if side else (place, other)
            return {"slice": BEST_AXES if NO_AXIS in pair else pair}

        # With one number among categories, the best picture is h against that number.
        is_line = side and len(results.sample.best_axes) == 1
        more = {NO_AXIS: text("setting.no_axis")} if is_line else {}
        return Dropdown(
            f"slice{side}", label, axes[side], changes, more | options, is_searchable=True
        )

    shown: list[Element] = [picker(1, text("setting.up"))]
    if not plane.is_line:
        shown.insert(0, picker(0, text("setting.across")))
    has_case = open_view(results.settings).stage_extras(results).case  # which sets the levels
    if not has_case and (levels := {at: level_name(level) for at, level in plane.levels.items()}):
        name, label, chosen, changes = for_setting("level", results.settings)
        everything, chosen = {0: text("setting.all_levels")}, chosen if plane.level else 0
        shown.insert(
            0, Dropdown(name, label, chosen, changes, everything | levels, is_searchable=True)
        )
    return shown
