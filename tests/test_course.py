"""A student's way through a lesson: what is hidden, what is kept, and where undo stops."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.data.drawing import FIRST_DRAWN_ID
from playground.lessons import progress
from playground.lessons.files import find_lesson
from playground.scene.build import build_scene
from playground.session import address, course, staging
from playground.session.session import Session
from playground.session.state import State
from tests.course import STEPS


def student(slug, number=1, guess=None):
    session = Session(State().go_to_lesson(find_lesson(slug), number - 1))
    if guess is not None:
        session.apply(lambda state: course.commit(state, state.place, guess))
    return session


def scene_of(session):
    results = session.results(session.state)
    return build_scene(results, staging.extras(session.state, results))


def send(session, kind, **fields):
    event = {"type": kind, "number": session.state.done + 1, **fields}
    return session.receive({"client": session.state.client, "events": [event]})


@pytest.mark.parametrize("place", [place for place in STEPS if STEPS[place].answer], ids=str)
def test_before_a_guess_the_scene_holds_no_result(place):
    session = student(*place)
    scene, (plot,) = scene_of(session), scene_of(session)["panels"]
    assert not any(
        scene.get(name) for name in ("status", "summary", "readouts", "formula", "probe")
    )
    assert (scene["editing"], len(scene["steps"]), session.state.shown_controls) == (None, 1, ())
    assert not session.results(session.state).settings.view
    assert not any(layer.get("reads") for layer in plot["layers"])
    if not STEPS[place].before:
        assert {layer["kind"] for layer in plot["layers"]} <= {"points", "marker"}


def test_a_line_is_two_clicks_and_stays_over_the_truth():
    session = student("boundary")
    send(session, "sketch", places=[[3, 0]])
    assert "Draw a line" in session.apply(lambda s: course.commit(s, s.place, None)).message
    send(session, "sketch", places=[[0, 3.1]])
    state = session.apply(lambda s: course.commit(s, s.place, None))
    assert (state.record.guess, state.message) == ((3, 0, 0, 3.1), "")
    layers = scene_of(session)["panels"][0]["layers"]
    assert {"contour", "curve"} <= {layer["kind"] for layer in layers}
    assert send(session, "sketch", places=[[9, 9]]).record == state.record


def test_a_click_moves_the_probe_or_picks_a_point_and_never_adds_one():
    session = student("naive-bayes", guess=())
    stroke = {"stroke": 1, "live": False, "ranges": [[0, 1], [0, 1]], "handles": {}}
    send(session, "edit", points={FIRST_DRAWN_ID: [1, 1, 1]}, **stroke)
    send(session, "clear")
    state = send(session, "click", panel="plot", at=[1.0001, 1])
    assert (state.settings.probe, bool(state.settings.drawing)) == ((1, 1), False)
    assert send(student("cost", 4, ()), "click", panel="plot", at=[2.32, 0.9]).settings.point == 14
    assert send(student("naive-bayes", 2, ()), "click", panel="plot", at=[0, 0]).settings.probe == (
        1,
        1,
    )


def test_undo_stops_at_the_steps_start_also_after_the_browsers_back():
    state = State().change(l2=3).go_to_lesson(find_lesson("xor"), 1).change(terms=["x1"])
    assert state.undo().undo().undo().experiment == STEPS["xor", 2].experiment
    back = address.open_link(state, {"lesson": "deep"})
    assert back.undo().experiment == STEPS["deep", 1].experiment
    reloaded = address.arrive(address.query_of(state))
    assert reloaded.experiment == state.experiment
    assert reloaded.undo().undo().experiment == STEPS["xor", 2].experiment


def test_leaving_gives_back_the_visitors_own_work_or_else_keeps_the_lessons():
    own, lesson = State().change(l2=3), find_lesson("xor")
    left = own.go_to_lesson(lesson).go_to_lesson(lesson, 1).leave_lesson()
    assert (left.experiment, left.past, left.lesson) == (own.experiment, own.past, None)
    assert State().go_to_lesson(lesson, 1).leave_lesson().experiment == lesson.steps[1].experiment


def test_each_step_has_its_own_record_and_restart_clears_it():
    state = student("xor", 2, (1,)).state
    place = state.place
    state = course.recorded(course.solved(state, place), place, is_met=True)
    other = state.go_to_lesson(place[0], 0)
    assert other.is_hidden
    assert course.commit(other, place, (0,)) == other
    assert progress.steps_done(other.progress, place[0]) == [False, True, False, False]
    assert other.go_to_lesson(*place).experiment == STEPS["xor", 2].solution
    again = course.restarted(state, place)
    assert again.is_hidden
    assert (again.experiment, again.past) == (STEPS["xor", 2].experiment, ())


def test_the_later_record_wins_and_forgetting_is_later():
    state = student("xor", 2, (1,)).state
    stored = json.loads(json.dumps({"xor/2": progress.to_json(state.record)}))
    assert progress.merged({}, stored) == state.progress
    assert progress.merged(course.forgotten(state).progress, stored)["xor/2"].guess is None


def test_a_guess_that_no_longer_fits_its_question_is_asked_again():
    state = student("xor", 2).state
    assert state.updated(
        progress=progress.merged({}, {"xor/2": {"edition": 4, "guess": [7]}})
    ).is_hidden


values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers(-1, 9) | st.text(max_size=2),
    lambda part: st.lists(part, max_size=5),
)
records = st.fixed_dictionaries(
    {"edition": st.just(1)}, optional=dict.fromkeys(("guess", "first", "lines", "written"), values)
)


@given(
    values | st.dictionaries(st.sampled_from(["boundary/1", "cost/1", "\ud800"]), values | records)
)
def test_whatever_a_browser_has_kept_gives_a_picture(stored):
    for slug in ("boundary", "cost"):
        session = student(slug)
        session.apply(lambda state: state.updated(progress=progress.merged({}, stored)))
        assert scene_of(session)["panels"]
