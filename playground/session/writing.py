"""What a teacher does in the lesson editor, as changes of state."""

from collections.abc import Callable
from dataclasses import replace

from playground.experiment.changes import Experiment
from playground.lessons.drafts import Draft
from playground.lessons.progress import Record, key_of
from playground.session.state import State, Writing

PARTS = ("question", "task", "explanation", "picture", "source")
UNDO_DEPTH = 50


def begun(state: State, draft: Draft | None = None) -> State:
    """With this draft in place of the last, which undo brings back; or else going on with that."""
    state = state.leave_lesson().updated(
        writing=state.writing or Writing(), dialog="", controls=None, presenter=False
    )
    if draft or not state.draft:
        state = _remembering(state, draft or Draft.blank(), "")
    return at_step(state, 0) if state.draft and state.draft.steps else _afresh(state)


def ended(state: State) -> State:
    return state.leave_lesson().updated(writing=None)


def at_step(state: State, at: int, part: str = PARTS[0]) -> State:
    """The preview opens where a student would meet that part of the step."""
    lesson = state.draft.preview if state.draft else None
    if not (lesson and state.writing):
        return _afresh(state.leave_lesson())
    at = min(at, len(lesson.steps) - 1)
    step, writing = lesson.steps[at], state.writing._replace(part=part, origin=at, field="")
    shown = step.solution if part == "explanation" and step.solution else step.experiment
    return previewed(state.updated(writing=writing).go_to_lesson(lesson, at, shown))


def previewed(state: State) -> State:
    if not (state.place and state.writing):
        return state
    part = state.writing.part
    record = Record() if part == "question" else Record(guess=(), is_met=part == "explanation")
    return replace(state, progress={**state.progress, key_of(*state.place): record})


def to_playground(state: State) -> State:
    """With the run on screen, since the next step most often builds on it."""
    shown = replace(state.experiment, pins_follow=False)
    return state.leave_lesson().commit(shown)


def edited(state: State, change: Callable[[Draft], Draft], field: str) -> State:
    """While a field is typed in. The boxes stay as they are, and so does the run if it can."""
    if not (state.draft and state.writing):
        return state
    before, part = state.step, state.writing.part
    state = _remembering(state, draft := change(state.draft), field)
    if not (before and (lesson := draft.preview)):
        return state
    if lesson.steps[state.lesson_step].experiment != before.experiment:
        return replace(at_step(state, state.lesson_step, part), tries=state.tries)
    state = replace(state, lesson=lesson)
    return state if part == "question" else previewed(state)


def rebuilt(state: State, change: Callable[[Draft], Draft], at: int, part: str = PARTS[0]) -> State:
    """For a change of more than one box's words. The editor then shows step `at`."""
    return at_step(_remembering(state, change(state.draft), ""), at, part) if state.draft else state


def _as_seen(state: State) -> Experiment:
    """In free play a threshold counts only while its view is open; in a lesson, always."""
    experiment, settings = state.experiment, state.settings
    is_idle = settings.view != "threshold"
    return (
        replace(experiment, settings=settings.updated({"threshold": 0.5}))
        if is_idle
        else experiment
    )


def added(state: State) -> State:
    count = len(state.draft.steps) if state.draft else 0
    return state if state.lesson else rebuilt(state, lambda d: d.added(_as_seen(state)), count)


def set_up(state: State, at: int) -> State:
    is_there = state.draft and at < len(state.draft.steps) and not state.lesson
    return (
        rebuilt(state, lambda draft: draft.set_up(at, _as_seen(state)), at) if is_there else state
    )


def solved(state: State) -> State:
    """The run on screen becomes the step's solution."""
    if not (step := state.step):
        return state
    start, now, at = step.experiment.settings, state.settings, state.lesson_step
    return edited(state, lambda draft: draft.solved_by(at, start, now), "")


def discarded(state: State) -> State:
    return replace(ended(state), draft=None)


def undone(state: State) -> State:
    if not ((writing := state.writing) and writing.past):
        return state
    rest = writing._replace(past=writing.past[:-1], future=writing.future + _here(state))
    return _returned(replace(state, writing=rest), *writing.past[-1])


def redone(state: State) -> State:
    if not ((writing := state.writing) and writing.future):
        return state
    rest = writing._replace(past=writing.past + _here(state), future=writing.future[:-1])
    return _returned(replace(state, writing=rest), *writing.future[-1])


def _returned(state: State, draft: Draft, at: int, part: str) -> State:
    return at_step(replace(state, draft=draft), at, part)


def _here(state: State) -> tuple[tuple[Draft, int, str], ...]:
    """The draft is a copy, without the file and the lessons that were made from it."""
    assert state.writing
    return ((replace(state.draft), state.lesson_step, state.writing.part),) if state.draft else ()


def _remembering(state: State, draft: Draft, field: str) -> State:
    """All that is typed in one field at a stretch is one change."""
    assert state.writing
    past = state.writing.past + (() if field and field == state.writing.field else _here(state))
    writing = state.writing._replace(past=past[-UNDO_DEPTH:], future=(), field=field)
    return replace(state, draft=draft, writing=writing, message="")


def _afresh(state: State) -> State:
    """So that every box is filled anew."""
    return replace(state, tries=state.tries + 1)
