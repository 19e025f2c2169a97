"""Links, project files and exports."""

import base64
import csv
import io
import json
import subprocess
import sys
import zlib
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground import Dataset, InputError, limits
from playground.data import gallery
from playground.data.drawing import FIRST_DRAWN_ID, Drawing
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.sharing import exports, links, offline, project
from playground.text.numbers import decimals
from playground.training.settings import FIELDS, Settings
from tests.driver import ROOT
from tests.strategies import experiments

FIXTURES = Path(__file__).parent / "fixtures"
HOSTILE = [
    "<img src=x onerror=alert(1)>",
    "=SUM(A1) **b** $x^2$",
    '"""\'); raise SystemExit(3) #\\',
    "@{a} %{x} [l](u)",
]


def through_a_link(experiment):
    return links.decode(
        dict(parse_qsl(urlencode(links.encode(experiment)), keep_blank_values=True))
    )


@given(experiments())
def test_links_and_projects_round_trip(experiment):
    assert through_a_link(experiment) == experiment
    assert project.decode(project.encode(experiment)) == experiment


@given(experiments(), st.data())
def test_a_changed_or_cut_off_link_is_refused(experiment, data):
    link = urlencode(links.encode(experiment))
    at = data.draw(st.integers(2, len(link) - 1))
    rest = data.draw(st.sampled_from(["", link[at + 1 :], "7" + link[at + 1 :]]))
    try:
        opened = links.decode(dict(parse_qsl(link[:at] + rest, keep_blank_values=True)))
    except InputError:
        return
    assert opened == experiment


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*FIELDS, "x"]), inner, max_size=3)
    ),
    max_leaves=6,
)


@settings(max_examples=500)
@given(
    st.sampled_from([*FIELDS, "pins"]),
    st.text('01.-_~eEaxN[]{}"', max_size=12) | JSON.map(links._pack),
)
def test_any_value_in_a_link_opens_or_raises_input_error(name, value):
    try:
        assert isinstance(links.decode({name: value}).settings, Settings)
    except InputError as fault:
        assert str(fault)


@settings(max_examples=600)
@given(st.data())
def test_any_change_to_a_project_opens_or_raises_input_error(data):
    holder = whole = {"": json.loads((FIXTURES / "version1-upload.json").read_bytes())}
    key = ""
    while isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 5)):
        holder = holder[key]
        key = data.draw(
            st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder)))
        )
    holder[key] = data.draw(JSON)
    try:
        results = Results(project.decode(json.dumps(whole[""]).encode()))
    except InputError as fault:
        assert str(fault)
    else:
        assert results.run or results.prompt


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"v": "2"}, "newer playground"),
        ({"v": "1"}, "cut off"),
        ({"degree": "11"}, "1 to 10"),
        ({"dataset": "../app.py"}, "no dataset"),
        ({"view": "tree"}, "one of landscape, step"),
        ({"drawing": "abc"}, "damaged"),
        (
            {"drawing": base64.urlsafe_b64encode(zlib.compress(bytes(50_000_000))).decode()},
            "unpacks",
        ),
    ],
)
def test_a_faulty_link_names_its_fault(query, cause):
    with pytest.raises(InputError, match=cause):
        links.decode(query)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"format": "logistic-playground", "version": 3}', "newer playground"),
        (b"[]", "not a Logistic"),
        (b'{"format": "logistic-pl', "cut off"),
        (b"[" * 100_000, "not JSON"),
        (b"\x80\x04K\x01.", "not JSON"),
    ],
    ids=range(5),
)
def test_a_faulty_project_names_its_fault(content, cause):
    with pytest.raises(InputError, match=cause):
        project.decode(content)


@pytest.mark.parametrize("dataset", gallery.BUILT_IN)
def test_two_hundred_drawn_points_fit_in_a_link(dataset):
    start = Experiment(opening({"dataset": dataset, "degree": 3, "l2": 0.1}))
    random, ranges = np.random.default_rng(0), Results(start).sample.ranges[[0, -1]]
    x1, x2 = (
        random.uniform(low, high, 200).round(decimals(high - low)).tolist() for low, high in ranges
    )
    points = zip(
        range(FIRST_DRAWN_ID, FIRST_DRAWN_ID + 200),
        x1,
        x2,
        random.integers(6, size=200).tolist(),
        strict=True,
    )
    drawn = start.changed(drawing=Drawing().edit(points), steps=5)
    assert len(urlencode(links.encode(drawn))) < limits.LINK_CHARACTERS - 100
    assert (Results(through_a_link(drawn)).run.theta == Results(drawn).run.theta).all()


@pytest.mark.parametrize(
    "case",
    json.loads((FIXTURES / "version1-links.json").read_text()),
    ids=lambda case: case["name"],
)
def test_version_1_links_give_the_numbers_that_they_always_gave(case):
    results = Results(links.decode(dict(parse_qsl(case["query"], keep_blank_values=True))))
    assert [results.run.costs[-1], *(pin.run.costs[-1] for pin in results.pins)] == pytest.approx(
        case["costs"], rel=1e-6
    )


def test_version_1_projects_open_whole():
    for path in FIXTURES.glob("version1-[du]*.json"):
        stored, opened = (
            json.loads(path.read_bytes()),
            json.loads(project.encode(project.decode(path.read_bytes()))),
        )
        assert stored["settings"].items() <= opened["settings"].items()
        assert (stored["pins"], stored["upload"]) == (opened["pins"], opened["upload"])
    assert Results(
        project.decode((FIXTURES / "version1-upload.json").read_bytes())
    ).sample.class_names[:2] == ("yes", "no")


def uploaded(**changes):
    points = [[1234.5, 1], [2, 3], [3, 1], [4, 2], [5, 5], [2, 2]]
    data = Dataset(points, HOSTILE[2:] * 3, input_names=HOSTILE[:2])
    return Experiment(opening({"dataset": "upload", **changes}), upload=data)


def test_nothing_of_an_upload_reaches_a_link():
    experiment = uploaded(
        drawing=Drawing().edit([(0, 1234.5, 1, 1)]), start=[1234.5, 0, 0], probe=[1234.5, 1]
    )
    query = links.encode(Experiment(experiment.settings, (experiment.settings,), experiment.upload))
    assert query.keys() == {"v", "check", "dataset", "optimizer", "slice"}
    assert "Upload the file again" in Results(links.decode(query)).prompt


def run_script(results, folder):
    (folder / "experiment.py").write_text(
        exports.script(results.run, results.sample), encoding="utf-8"
    )
    code = f"import runpy; runpy.run_path({str(folder / 'experiment.py')!r})"
    return json.loads(
        subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).splitlines()[-1]
    )


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"dataset": "rings", "terms": ["x1x1", "sin2", "distance"], "more": [[0.1, 7]], "steps": 9},
        {
            "dataset": "iris",
            "model": "softmax",
            "optimizer": "sgd",
            "l2": 1,
            "weights_seed": 4,
            "steps": 50,
        },
        {"dataset": "xor", "hidden": [3], "steps": 40},
        {"dataset": "wine", "model": "gaussian"},
        {"dataset": "blobs", "by_hand": True, "start": [1, 2, 3]},
        {"dataset": "xor", "hidden": [2], "by_hand": True, "weights_seed": 3},
        {"dataset": "blobs3", "model": "one_vs_all", "loss": "squared_error", "degree": 2},
        {"model": "linear", "optimizer": "closed_form"},
    ],
)
def test_the_script_gives_the_same_theta(changes, tmp_path):
    results = Results(Experiment(opening(changes)))
    expected = results.run.theta if results.run.has_theta else results.run.weights
    assert np.array(run_script(results, tmp_path)) == pytest.approx(expected, rel=1e-9)


def test_names_stay_text_in_every_export(tmp_path):
    results = Results(uploaded())
    assert run_script(results, tmp_path) == pytest.approx(results.run.theta)
    header, *rows = csv.reader(io.StringIO(exports.points_csv(results.sample).decode("utf-8-sig")))
    assert header[:2] == [HOSTILE[0], "'" + HOSTILE[1]]
    assert {row[2] for row in rows} == {HOSTILE[2], "'" + HOSTILE[3]}
    assert not any(name in offline.page(results) for name in HOSTILE)
    assert project.decode(project.encode(results.experiment)).upload.input_names == tuple(
        HOSTILE[:2]
    )


def test_the_history_has_every_step():
    run = Results(Experiment(opening({"dataset": "blobs", "steps": 12}))).run
    rows = np.loadtxt(io.BytesIO(exports.history_csv(run)), delimiter=",", skiprows=1)
    assert rows[:, 0].tolist() == list(range(13))
    assert (rows[:, 1] == run.costs).all()
    assert rows[-1, 2:] == pytest.approx(run.theta)
