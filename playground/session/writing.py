"""What a teacher does in the lesson editor, as changes of state."""

from collections.abc import Callable
from dataclasses import replace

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
    state = _remembering(state, draft, "") if draft else state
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
        return at_step(state, state.lesson_step, part)
    state = replace(state, lesson=lesson)
    return state if part == "question" else previewed(state)


def rebuilt(state: State, change: Callable[[Draft], Draft], at: int, part: str = PARTS[0]) -> State:
    """For a change of more than one box's words. The editor then shows step `at`."""
    return at_step(_remembering(state, change(state.draft), ""), at, part) if state.draft else state


def added(state: State) -> State:
    count = len(state.draft.steps) if state.draft else 0
    return state if state.lesson else rebuilt(state, lambda d: d.added(state.experiment), count)


def set_up(state: State, at: int) -> State:
    is_there = state.draft and at < len(state.draft.steps) and not state.lesson
    return (
        rebuilt(state, lambda draft: draft.set_up(at, state.experiment), at) if is_there else state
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
    if not (state.writing and state.writing.past):
        return state
    *past, (draft, at, part) = state.writing.past
    state = replace(state, draft=draft, writing=state.writing._replace(past=tuple(past)))
    return at_step(state, at, part)


def _remembering(state: State, draft: Draft, field: str) -> State:
    """All that is typed in one field at a stretch is one change."""
    assert state.writing
    past = state.writing.past
    if state.draft and not (field and field == state.writing.field):
        bare = replace(state.draft)  # without the file and the lesson that were made from it
        past = (*past, (bare, state.lesson_step, state.writing.part))[-UNDO_DEPTH:]
    writing = state.writing._replace(past=past, field=field)
    return replace(state, draft=draft, writing=writing, message="")


def _afresh(state: State) -> State:
    """So that every box is filled anew."""
    return replace(state, tries=state.tries + 1)
