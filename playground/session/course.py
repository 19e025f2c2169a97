"""What a student does in a lesson, as changes of state."""

from dataclasses import replace

from playground.errors import InputError
from playground.lessons.answers import Guess
from playground.lessons.lesson import Lesson
from playground.lessons.progress import Record, key_of
from playground.session.state import State

Place = tuple[Lesson, int]


def recorded(state: State, place: Place, **changes: object) -> State:
    """A click that was meant for another step changes nothing."""
    if state.place != place:
        return state
    record = state.record._replace(**changes)  # type: ignore[arg-type]
    if record == state.record and record.edition:
        return state
    record = record._replace(edition=record.edition + 1)
    return replace(state, progress={**state.progress, key_of(*place): record})


def commit(state: State, place: Place, guess: Guess | None) -> State:
    """With an empty guess to skip, and None for the one on the plot."""
    if state.place != place or state.record.guess is not None:
        return state
    answer = state.step and state.step.answer
    if guess is None and answer and not answer.fits(state.sketch):
        raise InputError.of("guess_line" if answer.clicks == 2 else "guess_place")
    guess = state.sketch if guess is None else guess
    state = replace(recorded(state, place, guess=guess), message="")
    return state.from_the_start() if answer else state


def sketched(state: State, places: tuple[tuple[float, ...], ...]) -> State:
    """A line takes two clicks or one drag. A third click begins another."""
    answer = state.step and state.step.answer
    if not (answer and answer.clicks and state.is_hidden):
        return state
    new = tuple(value for place in places for value in place)
    is_second = answer.clicks == 2 and len(state.sketch) == len(new) == 2 and state.sketch != new
    sketch = state.sketch + new if is_second else new[-2 * answer.clicks :]
    return replace(state, sketch=sketch, message="")


def solved(state: State, place: Place) -> State:
    solution = state.step.solution if state.step and state.place == place else None
    return state.commit(replace(solution, upload=state.experiment.upload)) if solution else state


def restarted(state: State, place: Place) -> State:
    if not (state.step and state.place == place):
        return state
    blank = Record(state.record.edition)._asdict()
    return recorded(state, place, **blank).go_to_lesson(*place, state.step.experiment)


def forgotten(state: State) -> State:
    """Blank records, and not none, so that they replace those in the browser."""
    blank = {key: Record(record.edition + 1) for key, record in state.progress.items()}
    state = replace(state, progress=blank)
    if state.step and state.place:
        state = state.go_to_lesson(*state.place, state.step.experiment).updated(dialog=state.dialog)
    return replace(state, left_at={})
