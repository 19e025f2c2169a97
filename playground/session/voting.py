"""Giving an answer in a live class, and the shared plot, as changes of state."""

from dataclasses import replace

import numpy as np

from playground import limits
from playground.errors import InputError
from playground.lessons.answers import Guess
from playground.rooms import activities
from playground.session import course
from playground.session.classes import current_key, is_answer, left, room_of, synced, with_presence
from playground.session.state import State
from playground.text import text


def voted(state: State, place: course.Place, guess: Guess | None) -> State:
    """With None for the guess on the plot. At their own pace, a student sees the truth at once."""
    if not (state.presence and state.presence.plan and state.place == place):
        return state
    guess = course.checked_guess(state, guess)
    state = _given(state, guess) if guess else state
    assert state.presence
    return state if state.presence.is_led else course.commit(state, place, guess)


def _given(state: State, guess: Guess, may_change: bool = False) -> State:
    assert state.presence
    if state.presence.is_teacher or not state.seat:
        return state
    room, key = room_of(state), current_key(state)
    if (lesson := room.now[1]) and is_answer(key, guess, lesson):
        room.answer(state.seat.name, key, guess, may_change)
    is_late = key not in room.record.entries[state.seat.name].answers and state.presence.is_led
    return synced(state.updated(message=text("class.too_late") * is_late))


def handed_in_weights(state: State) -> State:
    is_racing = state.presence and state.presence.activity == "race"
    return _given(state, state.settings.start) if is_racing else state


def tapped(state: State, at: Guess) -> State:
    """On the shared plot: a student adds a point; the teacher picks the nearest one's student."""
    presence = state.presence
    assert presence
    assert presence.plan
    record = room_of(state).record
    if presence.is_teacher:
        answers = record.answers_to("data", 1).items()
        points = [(seat, each) for seat, all_ in answers for each in activities.points_of(all_)]
        shown = [(seat, each) for seat, each in points if seat not in record.plan.removed]
        seat = min(shown, key=lambda pair: np.hypot(*np.subtract(pair[1][:2], at)), default=("",))[
            0
        ]
        return picked(state, seat)
    own = presence.answer or ()
    if state.seat and state.seat.name in record.plan.removed:
        raise InputError.of("points_removed")
    if not record.plan.ballot.is_open:
        raise InputError.of("points_paused")
    if len(own) >= 3 * limits.POINTS_EACH:
        raise InputError.of("points_each", limit=limits.POINTS_EACH)
    point = (*np.round(at, 2).tolist(), float(presence.slot))
    if not activities.are_points(point):
        raise InputError.of("point_outside")
    return _given(state, (*own, *point), may_change=True)


def took_back(state: State) -> State:
    if not (state.presence and state.presence.activity == "data" and state.presence.answer):
        return state
    return _given(state, state.presence.answer[:-3], may_change=True)


def picked(state: State, seat: str) -> State:
    return with_presence(state, picked=seat) if state.presence else state


def with_slot(state: State, slot: int) -> State:
    return with_presence(state, slot=slot) if state.presence else state


def kept_plot(state: State) -> State:
    """As the teacher's own experiment. The class goes on, and a button leads back to it."""
    experiment = replace(state.experiment, pins_follow=False)
    state = left(state)
    return state.commit(replace(experiment, upload=state.experiment.upload))
