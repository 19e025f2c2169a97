"""What the stage shows for a state: its experiment, through the open view and any lesson's step."""

from collections.abc import Sequence
from dataclasses import replace

from playground.elements.content import Element, Text
from playground.experiment.changes import Experiment
from playground.experiment.results import Results
from playground.lessons.answers import Line, Place
from playground.lessons.prose import arithmetic
from playground.rooms.activities import points_of
from playground.scene.extras import Extras
from playground.scene.framing import Crowd, Framing, Sketch
from playground.scene.parts import Json
from playground.session.state import State
from playground.views import open_view


def experiment(state: State) -> Experiment:
    """Before a guess, the one that the question is about, with nothing that answers it."""
    if not (state.step and state.is_hidden):
        return state.experiment
    shown = state.step.before or state.step.experiment
    baseline = shown.settings.baseline and bool(state.step.before)  # it marks its mistakes
    settings = shown.settings.updated({"view": "", "baseline": baseline})
    return replace(shown, settings=settings, pins=())


def start_of(state: State, results: Results) -> Results:
    """The run with which the step begins, on which a guess is judged."""
    assert state.step
    return replace(results, experiment=state.step.experiment, rest=None)


def extras(state: State, results: Results) -> Extras:
    found = open_view(results.settings).stage_extras(results)
    if "h_scale" in (state.shown_controls or ()):
        found = found._replace(h_scale=results.settings.h_scale)
    if state.step or "threshold" in (state.shown_controls or ()):  # a lesson's numbers are at it
        found = found._replace(threshold=results.settings.threshold)
    if not (step := state.step):
        return found
    framing = step.framing
    if state.is_hidden:
        framing = framing._replace(hides="numbers" if step.before else "model", overlays=())
    if step.answer and step.answer.clicks:
        truth: tuple[float, ...] = ()
        is_unchanged = results.experiment.key() == step.experiment.key()
        if isinstance(step.answer, Place) and is_unchanged and not state.is_hidden:
            truth = step.answer.true_values(results)
        elif isinstance(step.answer, Line) and not state.is_hidden:  # it stays if the weights move
            truth = step.answer.places(start_of(state, results))
        places = state.sketch if state.record.guess is None else state.record.guess
        is_across = isinstance(step.answer, Place) and len(step.answer.truth) == 1
        framing = framing._replace(sketch=Sketch(step.answer.clicks, places, truth, is_across))
    return found._replace(framing=_in_class(state, framing))


def _in_class(state: State, framing: Framing) -> Framing:
    if not ((presence := state.presence) and presence.plan):
        return framing
    sketch = framing.sketch
    if presence.is_teacher:
        is_lesson = presence.activity == "lesson" and not state.is_hidden
        framing = framing._replace(crowd=presence.crowd, sketch=sketch if is_lesson else None)
        return framing._replace(is_alone=framing.is_alone and not has_tally(state))
    if presence.activity == "data":
        return framing._replace(
            crowd=Crowd(marked=tuple(each[:2] for each in points_of(presence.answer or ())))
        )
    if sketch and state.is_hidden and presence.is_led and presence.answer:
        return framing._replace(sketch=sketch._replace(clicks=0, places=presence.answer))
    return framing


def has_tally(state: State) -> bool:
    """Does a chart of the class's answers stand beside the plot?"""
    presence, answer = state.presence, state.step and state.step.answer
    is_shown = presence and presence.is_teacher and presence.plan and presence.plan.ballot.is_shown
    return bool(is_shown and answer and not answer.clicks)


def has_derivation(state: State) -> bool:
    return bool(state.step and state.step.derivation) and not state.is_hidden


def workings(state: State, results: Results) -> list[Text | None]:
    """For each line of the derivation that is on show, its numbers."""
    lines = state.step.derivation[: state.record.lines] if state.step else ()
    return [
        Text(arithmetic(n, results), "working") if (n := each.numbers) else None for each in lines
    ]


def live_words(state: State, results: Results) -> Sequence[Element]:
    """Whatever beside the plot is quick enough to follow a held slider."""
    if has_derivation(state):
        return [each for each in workings(state, results) if each]
    view = open_view(results.settings)
    return view.elements(results) if view.follows_sliders else ()


def room(state: State, results: Results) -> Json:
    """What the stage leaves free beside the plot: rows of buttons, and a share of the rest."""
    if has_derivation(state) or has_tally(state):
        return {"rows": 0, "share": 1}
    has_picker, is_open = state.shows("view"), bool(results.settings.view)
    view = open_view(results.settings)
    share = view.share(results) if is_open and not view.unmet_need(results) else 0
    return {"rows": has_picker * (1 + is_open) + (is_open and not share), "share": share}
