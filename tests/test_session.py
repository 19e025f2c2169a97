"""A visitor's state, undo, events and widgets, with no browser and no Streamlit."""

import sys
import threading
from dataclasses import FrozenInstanceError

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground import limits
from playground.controls import CONTROLS
from playground.data.drawing import FIRST_DRAWN_ID, Drawing
from playground.elements.content import flattened
from playground.elements.inputs import Input, Slider
from playground.experiment.results import Results
from playground.session import address
from playground.session.session import ABSENT, Session
from playground.session.state import UNDO_DEPTH, State
from tests.conftest import blobs
from tests.strategies import changes, experiments
from tests.test_sharing import JSON


def visit(query="dataset=rings&steps=5"):
    return Session(address.arrive(address.parse(query)))


def batch(*events, first=1):
    numbered = [event | {"number": number} for number, event in enumerate(events, first)]
    return {"client": "a", "events": numbered}


def edit(stroke, points, live=False):
    added = {str(FIRST_DRAWN_ID + id_): place for id_, place in points.items()}
    fixed = {"type": "edit", "ranges": [[0, 1], [0, 1]], "handles": {}}
    return fixed | {"stroke": stroke, "live": live, "points": added}


def drawn(state):
    return [point[0] - FIRST_DRAWN_ID for point in state.settings.drawing.placed]


def test_no_one_can_assign_to_the_state():
    session = visit()
    with pytest.raises(FrozenInstanceError):
        session.state.dialog = "share"
    with pytest.raises(AttributeError):
        session.state = State()


@given(
    st.lists(changes().map(lambda some: some | {"view": ""}) | st.sampled_from(["undo", "redo"]))
)
def test_undo_and_redo_walk_one_list_of_experiments(actions):
    state = State()
    line, at = [state.experiment], 0
    for action in actions:
        if action in ("undo", "redo"):
            state = getattr(state, action)()
            at = max(0, at - 1) if action == "undo" else min(len(line) - 1, at + 1)
        elif (new := line[at].changed(**action)) != line[at]:
            state, line, at = state.change(**action), [*line[: at + 1], new], at + 1
        assert state.experiment == line[at]
        assert (len(state.past), len(state.future)) == (at, len(line) - at - 1)


def test_undo_has_a_depth():
    state = State()
    for seed in range(1, UNDO_DEPTH + 20):
        state = state.change(seed=seed)
    assert len(state.past) == UNDO_DEPTH


def test_bad_input_changes_only_the_message():
    session = visit()
    before = session.state
    after = session.apply(lambda state: state.change(degree=99))
    assert "1 to 10" in after.message
    assert after.updated(message="") == before


def test_one_stroke_is_one_undo():
    session = visit()
    during = session.receive(batch(edit(1, {0: [1, 1, 0]}, True), edit(1, {1: [2, 2, 0]}, True)))
    assert (during.is_settled, drawn(during)) == (False, [0, 1])
    after = session.receive(batch(edit(1, {}), edit(2, {2: [0, 0, 1]}), first=3))
    assert (after.is_settled, drawn(after.undo()), drawn(after.undo().undo())) == (True, [0, 1], [])


def test_a_stroke_that_begins_by_changing_nothing_can_still_be_undone():
    state = visit().receive(batch(edit(1, {}, True), edit(1, {0: [1, 1, 0]})))
    assert (drawn(state), drawn(state.undo())) == ([0], [])


def test_a_stroke_past_the_limit_is_refused_and_lets_go_of_the_axes():
    many = {id_: [0, 0, 0] for id_ in range(1, limits.DRAWN_POINTS + 1)}
    state = visit().receive(batch(edit(1, {0: [1, 1, 0]}, True), edit(1, many)))
    assert (drawn(state), state.is_settled, "5,000" in state.message) == ([0], True, True)


def test_a_refusal_outlasts_a_later_part_of_its_stroke_that_fits():
    many, session = {id_: [0, 0, 0] for id_ in range(1, limits.DRAWN_POINTS + 2)}, visit()
    state = session.receive(batch(edit(1, many, True), edit(1, {0: [1, 1, 0]})))
    assert (drawn(state), "5,000" in state.message) == ([0], True)
    assert session.receive(batch(edit(2, {1: [1, 1, 0]}), first=3)).message == ""


EVENTS = st.lists(
    st.sampled_from([{"type": "undo"}, {"type": "redo"}, {"type": "clear"}])
    | st.builds(edit, st.integers(1, 3), st.dictionaries(st.integers(0, 4), st.just([1, 2, 1]))),
    max_size=8,
)


@given(EVENTS, st.data())
def test_events_count_once_however_they_are_batched_and_repeated(events, data):
    once, often, whole = visit(), visit(), batch(*events)
    once.receive(whole)
    for _ in range(4):
        first = data.draw(st.integers(0, often.state.done))
        last = data.draw(st.integers(first, len(events)))
        often.receive(whole | {"events": whole["events"][first:last]})
    often.receive(whole)
    for name in ("experiment", "past", "future", "done"):
        assert getattr(often.state, name) == getattr(once.state, name)


KINDS = ["edit", "click", "sketch", "rest", "recall", "navigate", "set", "sweep", "theme", "other"]
PARTS = ["points", "handles", "ranges", "stroke", "live", "at", "serial", "step", "query", "number"]
PARTS += ["line", "name", "value", "values", "words", "trip", "gesture"]


@settings(max_examples=500)
@given(st.sampled_from(KINDS), st.dictionaries(st.sampled_from(PARTS), JSON, max_size=2), JSON)
def test_nothing_that_a_browser_sends_breaks_the_picture(kind, damage, junk):
    session = visit("dataset=xor_corners&steps=1")
    sound = edit(1, {0: [1, 1, 0]}) | {"at": [0, 0], "serial": 1, "step": 0, "query": "?l2=1"}
    sound |= {"name": offered(session, "l2")[0].name, "value": 1, "values": [1], "trip": 0}
    sound |= {
        "gesture": 1,
        "scene": session.picture(session.state, session.results(session.state))[0]["scene"],
    }
    session.receive(junk)
    state = session.receive(
        {"client": "a", "events": [sound | {"type": kind, "number": 1} | damage]}
    )
    assert session.picture(state, session.results(state))[0]["scene"]


def test_edits_made_while_the_server_was_away_apply_to_the_recalled_draft():
    query, draft = address.address_of(visit("dataset=moons").state, "x" * limits.LINK_CHARACTERS)
    session, stroke = Session(address.arrive(query)), edit(1, {0: [1, 1, 0]})
    assert drawn(session.receive(batch(stroke))) == []
    state = session.receive(batch(stroke, {"type": "recall", "query": draft["query"]}))
    assert (state.settings.dataset, drawn(state), len(state.past)) == ("moons", [0], 1)


@given(experiments())
def test_the_address_restores_the_state(experiment):
    state = State().commit(experiment).updated(presenter=True, controls=("l2",))
    opened = address.arrive(address.query_of(state))
    assert (opened.experiment, opened.presenter, opened.controls) == (experiment, True, ("l2",))


def test_the_address_is_due_until_a_rerun_has_written_the_latest():
    def is_due(state):
        return state.revision != state.address_revision

    opened = visit().state
    assert not is_due(opened.updated(dialog="share"))
    first = opened.change(l2=1)
    back = first.undo()  # the browser may or may not have been told of `first`
    assert is_due(back.address_written(first.revision))
    assert not is_due(back.address_written(back.revision).address_written(first.revision))


def keys(session, control, state=None):
    """Draw a control as a rerun would."""
    state = state or session.state
    elements = flattened(CONTROLS[control].elements(session.results(state)))
    return {each.name: session.key_for(each, state) for each in elements if isinstance(each, Input)}


def report(session, values):
    return session.collect(lambda key: values.get(key, ABSENT))


def test_a_widget_keeps_its_key_while_only_the_user_moves_it():
    session = visit()
    shown = keys(session, "seed")
    assert report(session, {shown["seed"]: 3}).settings.seed == 3
    assert keys(session, "seed") == shown
    assert len(report(session, {shown["seed"]: 3}).past) == 1


def test_a_late_report_does_not_take_back_what_the_server_set():
    session = visit()
    old = keys(session, "optimizer")["optimizer"]
    session.apply(lambda state: state.change(optimizer="adam"))
    new = keys(session, "optimizer")["optimizer"]
    assert report(session, {old: "gd"}).settings.optimizer == "adam"
    assert report(session, {new: "gd"}).settings.optimizer == "gd"


def test_an_overtaken_rerun_neither_replaces_a_widget_nor_spoils_the_picture():
    session = visit()
    stale, shown = session.state, keys(session, "seed")
    fresh = report(session, {shown["seed"]: 3})
    picture = session.picture(fresh, session.results(fresh))
    assert keys(session, "seed", stale) == keys(session, "seed") == shown
    assert session.picture(stale, session.results(stale)) != picture
    assert session.picture(fresh, session.results(fresh)) == picture


def test_input_outlives_a_rerun_that_is_stopped_halfway():
    session = visit("dataset=blobs&terms=distance")
    shown = keys(session, "landmarks")
    values = {shown["landmark00"]: -3.0, shown["landmark10"]: 0.5}

    def stopping(key):
        if key == shown["landmark01"]:
            raise KeyboardInterrupt
        return values.get(key, ABSENT)

    with pytest.raises(KeyboardInterrupt):
        session.collect(stopping)
    assert report(session, values).settings.landmarks == ((-3, 0), (0.5, 1))
    assert len(session.state.past) == 2


def test_overlapping_reruns_lose_no_change():
    session, interval = visit(), sys.getswitchinterval()

    def rerun():
        for _ in range(200):
            session.apply(lambda state: state.change(seed=state.settings.seed + 1))

    threads = [threading.Thread(target=rerun) for _ in range(4)]
    sys.setswitchinterval(1e-5)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert session.state.settings.seed == 800


def offered(session, control):
    elements = flattened(CONTROLS[control].elements(session.results(session.state)))
    sliders = [each for each in elements if isinstance(each, Slider)]
    for slider in sliders:
        session.offer(slider, session.state)
    return sliders


@pytest.mark.parametrize(
    ("query", "change", "start"),
    [
        ("start=1_2_3", {"terms": ["x2", "x1x2"]}, (1, 3, 0)),
        ("start=1_2_3", {"degree": 2}, (1, 2, 3, 0, 0, 0)),
        ("dataset=tumors&start=1_2", {"degree": 3}, (1, 2, 0, 0)),
        ("model=softmax&start=1_2_3_4_5_6", {"terms": ["x2"]}, (1, 3, 4, 6)),
        ("hidden=1&start=1_2_3_4_5", {"terms": ["x1"]}, (1, 2, 4, 5)),
    ],
)
def test_weights_set_by_hand_stay_with_their_features(query, change, start):
    state = visit(f"dataset=blobs&by_hand=true&{query}").state.change(**change)
    assert (state.settings.start, state.settings.by_hand, state.message) == (start, True, "")
    assert Results(state.experiment).run.weights.tolist() == [*start]


def test_weights_set_by_hand_outlast_a_moment_with_no_feature():
    state = visit("dataset=tumors&by_hand=true&start=1_2").state.change(terms=[])
    assert state.change(terms=["x1x1"]).settings.start == (1, 0)


def test_edits_to_one_upload_are_not_offered_to_the_next():
    edits = Drawing().edit(erase=[0])
    state = State().use_upload(blobs(0)).change(drawing=edits).change(dataset="rings")
    assert state.change(dataset="upload").settings.drawing == edits
    assert (
        not state.use_upload(blobs(1))
        .change(dataset="xor")
        .change(dataset="upload")
        .settings.drawing
    )


def test_a_third_class_says_that_it_has_cost_the_weights_set_by_hand():
    state = visit("dataset=blobs&by_hand=true&start=1_2_3").receive(batch(edit(1, {0: [1, 1, 2]})))
    assert ("Undo brings them back" in state.message, state.undo().settings.start) == (
        True,
        (1, 2, 3),
    )
