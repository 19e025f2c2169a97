"""Sliders, their sweeps, and the boundary's grip, with no browser."""

import json
import struct
import zlib

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from playground.controls import CONTROLS
from playground.experiment.results import Results
from playground.scene.grip import grip, weights_along
from playground.scene.plane import Plane
from playground.scene.playback import Playback
from playground.session import sweeps
from playground.session.session import Session
from playground.session.state import State
from playground.text.numbers import even_stops
from tests.strategies import experiments
from tests.test_session import batch, offered, visit


def set_to(name, step=None, **value):
    return {"type": "set", "name": name, "step": step, **value}


def unpacked(body):
    content = zlib.decompress(body)
    return json.loads(content[4 : 4 + struct.unpack_from("<I", content)[0]])


def sweep(session, name, values, step=None):
    scene = session.picture(session.state, session.results(session.state))[0]["scene"]
    request = {"name": name, "values": values, "step": step, "gesture": 1, "trip": 0}
    event = {"type": "sweep", "scene": scene, **request}
    state = session.receive(batch(event, first=session.state.done + 1))
    header, body = session.picture(state, session.results(state))
    return header["sweep"], unpacked(body)["pictures"]


@settings(max_examples=150)
@given(experiments(), st.data())
def test_a_held_sliders_picture_is_the_one_that_letting_go_gives(experiment, data):
    session = Session(State().commit(experiment))
    slider = data.draw(st.sampled_from([s for name in CONTROLS for s in offered(session, name)]))
    value, before = data.draw(st.sampled_from(slider.stops[:40])), session.state
    assume(slider.name not in ("steps", "samples") or value <= 300)
    _, (picture,) = sweep(session, slider.name, [value])
    assert (session.state.experiment, session.state.past) == (before.experiment, before.past)
    state = session.receive(batch(set_to(slider.name, value=value), first=2))
    scene = unpacked(session.picture(state, session.results(state))[1])
    for part in ("status", "headline", "summary"):
        assert picture["scene"].get(part) == scene.get(part)
    assert picture["scene"]["costs"] == scene["costs"][-1:]


def test_a_busy_server_answers_a_sweeps_first_value_and_no_more(monkeypatch):
    session = visit("dataset=blobs&by_hand=true&start=0_1_1")
    offered(session, "start")
    monkeypatch.setattr(sweeps.priority, "are_others_waiting", lambda: True)
    contents, pictures = sweep(session, "theta0", [1, 2, 3])
    assert (contents["values"], contents["isSlow"]) == ((1,), True)
    assert pictures[0]["scene"]["formula"] == ["h = σ(1 + 1\u00a0x₁ + 1\u00a0x₂)"]


@pytest.mark.parametrize(
    ("control", "words", "value"),
    [
        ("learning_rate", " 1e-3 ", 0.001),
        ("learning_rate", "0,25", 0.25),
        ("learning_rate", "２．５", 2.5),
        ("steps", "3,500", 3500),
        ("test_fraction", "35", 0.35),
        ("test_fraction", "35 %", 0.35),
        ("test_fraction", "0.35", 0.35),
        ("batch_size", "all", 0),
    ],
)
def test_a_typed_value(control, words, value):
    session = visit("dataset=rings&steps=5&batch_size=7")
    offered(session, control)
    state = session.receive(batch(set_to(control, words=words)))
    assert (getattr(state.settings, control), state.message) == (value, "")


@pytest.mark.parametrize("words", ["", "nan", "1e999", "1_0", "2.5", "-1", "7", "1e300"])
def test_a_typed_value_that_cannot_be_used_gets_a_message(words):
    session = visit()
    offered(session, "hidden")
    state = session.receive(batch(set_to("hidden", words=words)))
    assert (state.past, "Hidden layers" in state.message) == ((), True)


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6))
def test_even_stops_are_many_round_and_inside(low, width):
    stops = even_stops(low, low + width, 160)
    assert 60 <= len(set(stops)) == len(stops) <= 161
    assert low - 1e-6 * width <= stops[0] < stops[-1] <= low + width * (1 + 1e-6)


@pytest.mark.parametrize(
    "query", ["dataset=real_tumors", "dataset=blobs&model=linear", "outlier=0"]
)
def test_the_grip_lies_on_the_boundary_and_gives_back_its_weights(query):
    results = Results(visit(query).state.experiment)
    run, extent = results.run, Plane.of(results.sample, results.settings).extent
    ends = grip(Playback(run, np.array([run.steps])), extent)["ends"].reshape(2, 2)
    assert run.predict_proba(ends[:, : results.sample.inputs]) == pytest.approx(0.5)
    assert weights_along(ends, extent, run.theta, run.level()) == pytest.approx(run.theta, abs=0.01)


def test_a_level_boundary_has_a_weight_of_exactly_zero():
    ends, extent = np.array([[-3, 0.1], [3, 0.1 + 1e-15]]), np.array([[-4, 4], [-4, 4]])
    assert weights_along(ends, extent, np.array([0, 3, 4]), 0) == [-0.5, 0, 5]
