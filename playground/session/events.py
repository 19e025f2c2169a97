"""What the stage reports, applied to the state. A browser can send anything, so all is checked."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from playground.data.drawing import COORDINATE, OUTLIER_ID, Drawing
from playground.elements.inputs import Slider
from playground.errors import InputError
from playground.experiment.cache import Cache
from playground.experiment.changes import Experiment
from playground.experiment.results import Results
from playground.rules import RefusedError, many, words
from playground.scene.framing import FREE, Framing
from playground.scene.grip import can_be_gripped, weights_along
from playground.session import address, course, staging, voting
from playground.session.state import Question, Ranges, State, Sweep
from playground.text import text
from playground.text.numbers import decimals
from playground.views import open_view

Event = dict[str, Any]
MOST_PICTURES = 100  # in one request
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RefusedError)


def receive(state: State, batch: Any, cache: Cache, sliders: Mapping[str, Slider]) -> State:
    """Each event counts once, however often its batch arrives."""
    handlers = _HANDLERS | {"set": partial(_set, sliders)}
    try:
        if batch["client"] != state.client:
            state = state.updated(client=str(batch["client"]), done=0, stroke=None, refused=None)
        fresh = [event for event in batch["events"] if event["number"] > state.done]
        if state.awaiting or state.is_outside:
            return state  # the stage will send them again
        if state.recalling:  # edits made while the server was away apply to the recalled draft
            fresh.sort(key=lambda event: event["type"] != "recall")
            fresh = fresh if fresh and fresh[0]["type"] == "recall" else []
        for event in fresh:
            state = state.updated(done=max(state.done, int(event["number"])))
            try:
                state = handlers[event["type"]](state, event, cache)
            except InputError as fault:
                state = state.updated(message=str(fault), held=None)
    except _MALFORMED:
        pass  # not from our stage
    return state


def edit_points(
    state: State, changes: dict[str, Any], cache: Cache, undoable: bool = True
) -> State:
    experiment = state.experiment
    edited = experiment.with_settings(state.settings.updated(changes))
    if state.settings.start:  # weights are set for so many classes
        before, after = (len(Results(each, cache).sample.present) for each in (experiment, edited))
        if max(before, 2) != max(after, 2):
            edited = edited.changed(start=(), by_hand=False)
    return state.commit(edited, replay=False, undoable=undoable).noting_weights_lost(state)


def _edit(state: State, event: Event, cache: Cache) -> State:
    """Part of a stroke. It joins the last entry in the undo history only once it has made one."""
    ranges = many(many(COORDINATE, 2, 2), 2, 2)(event["ranges"])
    if state.is_hidden or not all(low < high for low, high in ranges):
        return state
    is_first = event["stroke"] != state.stroke
    try:
        if event.get("line"):
            edited = state.commit(_turned(state, event["line"], ranges, cache), False, is_first)
        else:
            edited = edit_points(state, _drawn(state, event), cache, is_first)
    except InputError as fault:
        return state.updated(message=str(fault), held=None, refused=event["stroke"])
    is_changed = edited.experiment != state.experiment
    if not is_changed or state.refused == event["stroke"]:  # a refusal stands for its whole stroke
        edited = edited.updated(message=state.message)
    edited = edited.updated(stroke=event["stroke"]) if is_changed else edited
    return edited.updated(held=ranges if event["live"] else None)


def _framing(state: State) -> Framing:
    return state.step.framing if state.step else FREE


def _drawn(state: State, event: Event) -> dict[str, Any]:
    settings, points = state.settings, event["points"].items()
    if not _framing(state).can_draw:
        points = [(id_, point) for id_, point in points if point and int(id_) == OUTLIER_ID]
    changes: dict[str, Any] = {
        "drawing": settings.drawing.edit(
            [(int(id_), *point) for id_, point in points if point],
            [int(id_) for id_, point in points if not point],
        )
    }
    marks = list(settings.landmarks)
    for name, index, *place in event["handles"].values():
        if name in ("probe", "case"):
            changes[name] = place
        else:
            marks[index] = tuple(place)
            changes["landmarks"] = marks
    return changes


def _turned(state: State, line: Any, ranges: Ranges, cache: Cache) -> Experiment:
    results = Results(state.experiment, cache, rest=state.playhead.rest)
    run, (first, last) = results.run, many(many(COORDINATE, 2, 2), 2, 2)(line)
    if not (run and can_be_gripped(run) and state.shows("start")):
        return state.experiment
    if (np.abs(np.subtract(first, last)) < 1e-6 * np.ptp(ranges, axis=1)).all():
        return state.experiment
    level = run.level(staging.extras(state, results).threshold)
    ends, theta = np.array([first, last]), run.theta_at(results.step)
    start = weights_along(ends, np.array(ranges), theta, level)
    return state.experiment.changed(by_hand=True, start=start)


def _step(event: Event) -> int | None:
    return None if event["step"] is None else max(0, int(event["step"]))


def _set(sliders: Mapping[str, Slider], state: State, event: Event, _: Cache) -> State:
    """The stage stays at the step that it showed while the slider was held."""
    if not (slider := sliders.get(event["name"])):
        return state
    value = slider.read(words(event["words"])) if "words" in event else COORDINATE(event["value"])
    state = state.change(**slider.moved_to(value, state.settings))
    return state.with_playhead(_step(event), play=False)


def _sweep(state: State, event: Event, _: Cache) -> State:
    values = many(COORDINATE, MOST_PICTURES)(event["values"])
    sweep = Sweep(
        str(event["name"]), values, _step(event), int(event["gesture"]), float(event["trip"])
    )
    return state.updated(asking=Question(str(event["scene"]), sweep))


def _clear(state: State, _: Event, cache: Cache) -> State:
    if state.is_hidden or not _framing(state).can_draw:
        return state
    return edit_points(state, {"drawing": Drawing(cleared=True), "outlier": 0}, cache)


def _click(state: State, event: Event, cache: Cache) -> State:
    if state.presence and state.presence.activity == "data":
        return voting.tapped(state, many(COORDINATE, 2, 2)(event["at"]))
    results, view = Results(state.experiment, cache), open_view(state.settings)
    if not results.run or view.unmet_need(results) or state.is_hidden:
        return state
    at = many(COORDINATE, 2, 2)(event["at"])
    if event["panel"] != "plot":
        return state.change(**view.clicked(results, results.run, at))
    if results.probe is not None and _framing(state).moves("probe"):
        widths = np.ptp(results.sample.ranges, axis=1)
        return state.change(probe=[round(x, decimals(w)) for x, w in zip(at, widths, strict=False)])
    return state.change(**view.picked(results, results.run, at))


def _sketch(state: State, event: Event, _: Cache) -> State:
    places = many(many(COORDINATE, 2, 2), 2, 1)(event["places"])
    if state.presence and state.presence.activity == "data":
        return voting.tapped(state, places[0])
    return course.sketched(state, places)


def _rest(state: State, event: Event, _: Cache) -> State:
    if event["serial"] != state.playhead.serial:
        return state
    return state.updated(playhead=state.playhead._replace(rest=_step(event)))


def _remedy(state: State, event: Event, cache: Cache) -> State:
    """Only the one that was on offer, and only for the run for which it was."""
    is_current = event["serial"] == state.playhead.serial
    found = is_current and Results(state.experiment, cache).remedy(state.adjustable, search=False)
    return state.change(**found[0].idea.changes) if found else state


def _recall(state: State, event: Event, _: Cache) -> State:
    if not state.recalling:  # the tab's backup has brought it already
        return state
    state = state.updated(recalling=None)
    if event["query"] is None:
        return state.updated(message=text("error.draft_gone"))
    return address.arrived(state, address.parse(event["query"]))


_HANDLERS: dict[str, Callable[[State, Event, Cache], State]] = {
    "edit": _edit,
    "clear": _clear,
    "undo": lambda state, *_: state.undo(),
    "redo": lambda state, *_: state.redo(),
    "click": _click,
    "sketch": _sketch,
    "rest": _rest,
    "ask": lambda state, event, _: state.updated(asking=Question(str(event["scene"]))),
    "sweep": _sweep,
    "theme": lambda state, event, _: state.updated(is_dark=bool(event["dark"])),
    "remedy": _remedy,
    "recall": _recall,
    "navigate": lambda state, event, _: address.open_link(state, address.parse(event["query"])),
}
