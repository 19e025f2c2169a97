"""A teacher and their students in a live class, as changes of state.

The room is the one truth. Each rerun first brings its visitor's state into line with it.
"""

from collections.abc import Callable
from dataclasses import replace

from playground.errors import InputError
from playground.experiment.cache import Cache
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.lessons.answers import Guess, Place
from playground.lessons.files import all_lessons
from playground.lessons.lesson import Lesson, Step
from playground.rooms import activities, tallies
from playground.rooms.presence import Presence
from playground.rooms.record import Plan, Record, Seat, answer_key, is_code, tidy_code
from playground.rooms.room import ROOMS, Room
from playground.scene.framing import Crowd
from playground.session import course
from playground.session.state import State
from playground.text import text


def started(state: State, digit: str = "") -> State:
    if not state.lesson or state.presence:
        return state
    if state.hosting:  # its copy is about to be replaced, so no one could lead it any more
        ROOMS.close(state.hosting)
    record = Record.new(digit)
    ROOMS.open(record, lambda: None)
    return state.updated(hosting=record, presence=Presence(record.code, True), dialog="class")


def entered(state: State, code: str, is_teacher: bool) -> State:
    if not is_code(code := tidy_code(code)):
        raise InputError.of("not_a_code")
    if state.presence and state.presence[:2] == (code, is_teacher):
        return state
    if is_teacher and not (state.hosting and state.hosting.code == code):
        raise InputError.of("not_the_teacher")
    seat = state.seat or Seat()
    seat = seat if seat.code == code else Seat(seat.token, code)
    state = left(state).leave_lesson().updated(presence=Presence(code, is_teacher), dialog="")
    return state if is_teacher else replace(state, seat=seat)


def left(state: State) -> State:
    return state.updated(presence=None, dialog="").leave_lesson() if state.presence else state


def needs_dialog(state: State) -> bool:
    presence = state.presence
    return bool(presence and (presence.unshared or (presence.plan and presence.plan.is_ended)))


def dismissed(state: State) -> State:
    """Any dialog. Closing a question is no agreement, and an ended class has nothing behind it."""
    if state.presence and state.presence.unshared:
        return shared(state, has_agreed=False).updated(dialog="")
    return left(state) if needs_dialog(state) else state.updated(dialog="")


def lessons_of(state: State) -> list[Lesson]:
    return [*all_lessons()[0], *state.lessons_at_hand]


def room_of(state: State) -> Room:
    assert state.presence
    if not state.presence.is_teacher:
        assert state.seat
        room = ROOMS.find(state.presence.code, state.seat.name, state.origin)
        room.join(state.seat.name)
        return room
    if not (record := state.hosting):
        raise InputError.of("not_the_teacher")
    slug = record.plan.lesson
    return ROOMS.open(record, lambda: {each.slug: each for each in lessons_of(state)}.get(slug))


def synced(state: State) -> State:
    if not (presence := state.presence) or state.awaiting:
        return state
    try:
        room = room_of(state)
    except InputError as fault:
        return replace(state, presence=presence._replace(plan=None, notice=str(fault)))
    return _as_teacher(state, room) if presence.is_teacher else _as_student(state, room)


def with_presence(state: State, **changes: object) -> State:
    assert state.presence
    return replace(state, presence=state.presence._replace(**changes))  # type: ignore[arg-type]


def _as_teacher(state: State, room: Room) -> State:
    assert state.presence
    if state.place and state.place != state.presence.followed:  # they have gone on by themselves
        lesson, step = state.place
        is_new = lesson.slug != room.record.plan.lesson
        if is_new and any(each.experiment.upload for each in lesson.steps):
            state = with_presence(state, unshared=lesson)
        else:
            state = with_presence(state, unshared=None)
            _lead(state, room, lesson, step)
    record, lesson_ = room.now
    state = replace(state, hosting=record) if record != state.hosting else state
    if not lesson_ or record.plan.step >= len(lesson_.steps):
        return with_presence(state, plan=record.plan, followed=state.place)
    state = _followed(state, room, record, lesson_, record.plan.step)
    return with_presence(state, crowd=_crowd(state, record, room))


def _lead(state: State, room: Room, lesson: Lesson, step: int) -> None:
    assert state.hosting

    def there(plan: Plan) -> Plan:
        return replace(plan, lesson=lesson.slug, step=step, activity="lesson")

    room.steer(state.hosting.secret, there, replace(lesson, scope=""))


def shared(state: State, has_agreed: bool) -> State:
    """The teacher's answer to whether the class may see a lesson's data."""
    if not (state.presence and (lesson := state.presence.unshared)):
        return state
    room = room_of(state)
    if has_agreed:
        _lead(state, room, lesson, state.lesson_step if state.lesson == lesson else 0)
    elif not room.now[1]:
        return replace(state.updated(presence=None, dialog=""), hosting=None)
    return with_presence(state, unshared=None)


def _as_student(state: State, room: Room) -> State:
    presence, seat = state.presence, state.seat
    assert presence
    assert seat
    if room.record.plan.is_ended:
        return left(state).updated(message=text("class.ended"))
    if not (lesson := room.now[1]):
        return with_presence(state, plan=None, notice=text("class.not_begun"))
    for key in seat.answers.keys() - room.record.entries[seat.name].answers.keys():
        if is_answer(key, seat.answers[key], lesson):  # the server has restarted since it was given
            room.answer(seat.name, key, seat.answers[key])
    record, lesson = room.now
    assert lesson
    plan, entry = record.plan, record.entries[seat.name]
    is_here = state.lesson == replace(lesson, scope=presence.scope)
    own_step = state.lesson_step if is_here else entry.step if not presence.followed else plan.step
    step = plan.step if plan.is_paced else min(own_step, len(lesson.steps) - 1)
    if step != entry.step:
        room.report(seat.name, step)
    if entry.answers != seat.answers:
        state = replace(state, seat=replace(seat, answers=entry.answers))
    state = _followed(state, room, record, lesson, step)
    return with_presence(state, answer=entry.answers.get(current_key(state)))


def current_key(state: State) -> str:
    """Of the answer that this visitor would give now."""
    assert state.presence
    plan = state.presence.plan
    assert plan
    question = plan.question if plan.is_paced else plan.question_at(state.lesson_step)
    return answer_key(question, plan.ballots[question].round if question in plan.ballots else 1)


def is_answer(key: str, guess: Guess, lesson: Lesson) -> bool:
    """Is it an answer at all, to a question of this lesson?"""
    question = key.rpartition("#")[0]
    if question == "data":
        return activities.are_points(guess)
    steps = {f"{lesson.slug}/{at}": step for at, step in enumerate(lesson.steps, start=1)}
    if question.startswith("race:"):
        return question.removeprefix("race:") in steps and len(guess) == 3
    answer = steps[question].answer if question in steps else None
    return bool(answer and answer.fits(guess))


def _followed(state: State, room: Room, record: Record, lesson: Lesson, step: int) -> State:
    """At the place where the plan has this visitor, with as much shown as it allows."""
    presence, plan = state.presence, record.plan
    assert presence
    if plan.activity != "lesson":
        lesson, step = _activity(presence.is_teacher, room, record, lesson.steps[step]), 0
    place = replace(lesson, scope=presence.scope), step
    if state.place != place:
        state = state.go_to_lesson(*place).updated(dialog=state.dialog)
    elif plan.activity == "data":
        state = replace(state, lesson=place[0])  # with its latest points
    elif presence.plan and presence.plan.ballot.round != plan.ballot.round:
        state = replace(state, tries=state.tries + 1)  # so that the form is empty again
    if plan.activity == "data":
        drawing = lesson.steps[0].experiment.settings.drawing
        now = state.experiment.with_settings(state.settings.updated({"drawing": drawing}))
        if now != state.experiment:
            state = state.commit(now, replay=False, undoable=False).updated(message=state.message)
    state = with_presence(state, plan=plan, notice="", followed=place, cache=room.cache)
    if not (state.presence and state.presence.is_led and state.step and state.step.answer):
        return state
    if not (plan.ballot.is_revealed or state.is_hidden):  # as after going ahead at their own pace
        return course.restarted(state, place).updated(dialog=state.dialog)
    if plan.ballot.is_revealed and state.is_hidden:
        own = {} if presence.is_teacher or not state.seat else state.seat.answers
        given = (own.get(answer_key(plan.question, at)) for at in (2, 1))
        state = course.commit(state, place, next(filter(None, given), ()))
    return state


def _activity(is_teacher: bool, room: Room, record: Record, step: Step) -> Lesson:
    plan = record.plan
    if plan.activity == "data":
        settings = opening(activities.SHARED_PLOT | {"drawing": activities.shared_drawing(record)})
        return activities.lesson_for("data", is_teacher, "", Experiment(settings))
    descent = activities.descent(step, Results(step.experiment, room.cache))
    experiment = descent if is_teacher else activities.by_hand(Results(descent, room.cache))
    return activities.lesson_for("race", is_teacher, plan.question, experiment)


def _crowd(state: State, record: Record, room: Room) -> Crowd | None:
    """What the projector's plot shows of the class's answers."""
    plan, answer = record.plan, state.step and state.step.answer
    assert state.presence
    if plan.activity == "data":
        points = activities.points_of(record.answers_to("data", 1).get(state.presence.picked, ()))
        return Crowd(marked=tuple(point[:2] for point in points))
    if not (plan.ballot.is_shown and answer and answer.clicks and state.step):
        return None
    rounds = tallies.rounds_of(record)
    if plan.activity == "race":
        ranges = Results(state.step.experiment, room.cache).sample.ranges
        rounds = [[activities.line_of(each, ranges) for each in guesses] for guesses in rounds]
    is_across = isinstance(answer, Place) and len(answer.truth) == 1
    return Crowd(tuple(tuple(filter(None, guesses)) for guesses in rounds), is_across)


def steered(state: State, change: Callable[[Plan], Plan]) -> State:
    if not (state.presence and state.presence.is_teacher and state.hosting):
        raise InputError.of("not_the_teacher")
    room_of(state).steer(state.hosting.secret, change)
    return synced(replace(state, message=""))


def cache_for(state: State, experiment: Experiment) -> Cache | None:
    """The room's, for a step as it begins, so that it is worked out once for the whole class."""
    if not (state.presence and state.presence.plan and (step := state.step)):
        return None
    is_untouched = state.is_hidden or experiment == step.experiment
    is_shared = is_untouched and state.presence.activity != "data" and not state.presence.unshared
    return state.presence.cache if is_shared else None
