"""What a student does in a lesson, as changes of state."""

from dataclasses import replace

from playground import rules
from playground.classroom.hand_in import proof_of
from playground.errors import InputError
from playground.experiment.changes import Experiment
from playground.lessons import own
from playground.lessons.answers import Guess
from playground.lessons.files import all_lessons
from playground.lessons.lesson import Lesson
from playground.lessons.progress import RULES, cleared, key_of
from playground.session.state import State

Place = tuple[Lesson, int]


def route(state: State) -> list[Lesson]:
    """The lessons through which Previous and Next lead."""
    if state.is_in_homework and state.student and state.homework:
        return state.student.lessons(state.homework)
    presence, lesson = state.presence, state.lesson
    if presence and presence.is_teacher and lesson and not own.is_slug(lesson.slug):
        return [replace(each, scope=lesson.scope) for each in all_lessons()[0]]
    is_apart = state.lesson and (state.lesson.scope or own.is_slug(state.lesson.slug))
    return [state.lesson] if state.lesson and is_apart else all_lessons()[0]


def recorded(state: State, place: Place, **changes: object) -> State:
    """A click that was meant for another step changes nothing."""
    if state.place != place:
        return state
    record = state.record._replace(was_seen=True)._replace(**changes)  # type: ignore[arg-type]
    if record == state.record:
        return state
    record = record._replace(edition=record.edition + 1)
    return replace(state, progress={**state.progress, key_of(*place): record})


def checked_guess(state: State, guess: Guess | None) -> Guess:
    """None stands for the one on the plot."""
    answer = state.step and state.step.answer
    if guess is None and answer and not answer.fits(state.sketch):
        raise InputError.of("guess_line" if answer.clicks == 2 else "guess_place")
    return state.sketch if guess is None else guess


def commit(state: State, place: Place, guess: Guess | None) -> State:
    """With an empty guess to skip, and None for the one on the plot."""
    if state.place != place or state.record.guess is not None:
        return state
    guess = checked_guess(state, guess)
    if not (state.step and state.step.answer):
        return recorded(state, place, guess=guess)
    first, final = state.record.first, guess or state.record.final or ()  # a skip undoes no answer
    state = recorded(
        state, place, guess=guess, first=guess if first is None else first, final=final
    )
    return replace(state, message="").from_the_start()


def met(state: State, place: Place, experiment: Experiment) -> State:
    """In homework it is handed in, if the student got there without being shown."""
    lesson, at = place
    if state.is_in_homework and not state.record.was_shown:
        state = recorded(state, place, proof=proof_of(experiment, lesson.steps[at]))
    return recorded(state, place, is_met=True)


def written(state: State, place: Place, words: str) -> State:
    return recorded(state, place, written=rules.checked("written", RULES["written"], words))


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
    if not solution:
        return state
    state = recorded(state, place, was_shown=True)
    return state.commit(replace(solution, upload=state.experiment.upload))


def restarted(state: State, place: Place) -> State:
    if not (state.step and state.place == place):
        return state
    blank = state.record.restarted()._asdict()
    return recorded(state, place, **blank).go_to_lesson(*place, state.step.experiment)


def forgotten(state: State) -> State:
    """The course's progress, and not any homework's."""
    unscoped = {key: record for key, record in state.progress.items() if ":" not in key}
    state = replace(state, progress={**state.progress, **cleared(unscoped)})
    if state.step and state.place and not state.is_in_homework:
        state = state.go_to_lesson(*state.place, state.step.experiment).updated(dialog=state.dialog)
    return replace(state, left_at={})
