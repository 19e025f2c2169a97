"""What is done another way for speed or for large data gives what the plain way gives."""

import base64
import json
import zlib
from dataclasses import replace

import numpy as np
import pytest

from playground import Dataset, InputError, limits, train
from playground.data.dataset import Counts
from playground.data.drawing import FIRST_DRAWN_ID, Drawing
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.session import address, backup
from playground.session.session import Session
from playground.sharing import project
from playground.training import blocks, speedups, stretches
from tests.conftest import blobs
from tests.test_sharing import FIXTURES


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"scale": False, "degree": 2},
        {"l2": 1, "test_fraction": 0.3},
        {"l1": 2},
        {"optimizer": "sgd", "steps": 20},
        {"loss": "squared_error", "model": "one_vs_all", "steps": 3},
        {"hidden": [3], "steps": 20},
        {"model": "linear"},
        {"model": "gaussian"},
        {"model": "gaussian_per_class"},
        {"model": "naive_bayes"},
        {"model": "naive_bayes", "bayes": "bernoulli"},
    ],
    ids=str,
)
def test_an_x_that_is_never_held_gives_the_same_run(options, classes, monkeypatch):
    data = blobs(m=400, classes=classes, inputs=3)
    data = Dataset(np.c_[data.points, np.full(400, 7)], data.labels)  # with a constant
    options = {"degree": 3 if options.get("model") != "gaussian_per_class" else 1} | options
    plain = train(data, **options)
    answers = plain.predict_proba(data.points), plain.outcome
    for name, value in {"HELD_CELLS": 100, "MANY_ROWS": 100, "BLOCK": 64}.items():
        monkeypatch.setattr(blocks, name, value)
    monkeypatch.setattr(blocks.row_blocks, "__defaults__", (64,))
    monkeypatch.setattr("playground.training.budget.DIAGNOSIS_CELLS", 100)
    lazy = train(data, **options)
    assert isinstance(lazy.design()[0], blocks.LazyDesign)
    assert lazy.costs[-1] == pytest.approx(plain.costs[-1], abs=1e-8)
    np.testing.assert_allclose(lazy.predict_proba(data.points), answers[0], atol=1e-5)
    assert lazy.outcome == answers[1]


@pytest.mark.parametrize(
    ("classes", "shift", "options"),
    [(2, 0, {"l2": 1}), (3, 0, {}), (2, 1000, {"l2": 1}), (2, 1e9, {"scale": False})],
)
def test_a_single_precision_hessian_leads_to_the_same_fit(classes, shift, options, monkeypatch):
    data = blobs(m=6000, classes=classes)
    data = Dataset(data.points + shift, data.labels)
    quick = train(data, degree=4, steps=40, **options)
    monkeypatch.setattr(speedups, "SINGLE_ROWS", len(data))
    exact = train(data, degree=4, steps=40, **options)
    assert quick.steps == exact.steps
    np.testing.assert_allclose(quick.costs, exact.costs, atol=1e-6)
    assert np.array_equal(quick.costs, exact.costs) == (shift > 1e6)  # where it would not do


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "options",
    [
        {"model": "gaussian_per_class"},
        {"model": "naive_bayes"},
        {"model": "naive_bayes", "bayes": "bernoulli"},
    ],
    ids=str,
)
def test_a_twins_plain_numbers_predict_as_scikit_learn_does(options, classes):
    run = train(blobs(classes=classes, inputs=3), **options)
    estimator, density = run.settings.chosen_model.twin(run)
    features = run.design()[0][:, 1:]
    expected = estimator.predict_proba(features > density.cuts if "bayes" in options else features)
    odds = np.exp(density.scores(features))
    np.testing.assert_allclose(odds / odds.sum(axis=1, keepdims=True), expected, atol=1e-9)


def uploaded(data, **changes):
    return Experiment(opening({"dataset": "upload"} | changes), upload=data)


def is_same(a, b):
    same_names = (a.input_names, a.categories) == (b.input_names, b.categories)
    return same_names and np.array_equal(a.points, b.points) and np.array_equal(a.y, b.y)


def test_a_large_table_is_packed_and_opens_to_the_last_digit():
    data = blobs(m=30_000, classes=3, inputs=4)
    content = project.encode(uploaded(data))
    assert (json.loads(content)["version"], is_same(project.decode(content).upload, data)) == (
        2,
        True,
    )
    assert len(content) < 11 * data.points.size < project.megabytes(uploaded(data)) * 2**20
    assert json.loads(project.encode(uploaded(blobs())))["version"] == 1


def test_counts_are_packed_too():
    rows = np.arange(40_000)
    data = Dataset.from_counts(Counts(rows[:, None] / 7, rows % 3, rows % 2 + 2), ("a", "b"))
    assert is_same(project.decode(project.encode(uploaded(data))).upload, data)


def test_a_large_table_that_is_written_out_still_opens():
    data = blobs(m=30_000, inputs=4)
    values = project.to_json(uploaded(data), lambda *column: column[-1].tolist()) | {"version": 1}
    for indent in (None, 2):
        assert is_same(project.decode(json.dumps(values, indent=indent).encode()).upload, data)


def test_a_project_of_version_2_opens():
    results = Results(project.decode((FIXTURES / "version2-packed.json").read_bytes()))
    assert results.sample.data.points[:3].tolist() == [[0, 0], [1 / 7, 1], [2 / 7, 2]]
    assert (len(results.sample.data), results.sample.class_names[:2]) == (35, ("no", "yes"))


def test_the_size_is_exact_where_it_decides_whether_a_project_can_be_opened(monkeypatch):
    monkeypatch.setattr(limits, "PROJECT_MEGABYTES", 1)
    experiment = uploaded(blobs(m=30_000, inputs=4))
    size = len(project.encode(experiment))
    assert size <= project.megabytes(experiment) * 2**20 < size + 100


@pytest.mark.parametrize(
    "content",
    [
        bytes(7),
        bytes(8 * limits.ROWS + 16),
        np.full(35, np.nan).tobytes(),
        np.full(35, 0.5).tobytes(),
    ],
    ids=range(4),
)
def test_a_damaged_packed_column_is_refused(content):
    values = json.loads((FIXTURES / "version2-packed.json").read_bytes())
    values["upload"]["class"] = base64.b64encode(zlib.compress(content)).decode()
    with pytest.raises(InputError, match="upload"):
        project.decode(json.dumps(values).encode())


def copy_of(session):
    """What a tab holds once it lacks nothing."""
    message, columns = session.to_back_up(), {}
    while lacks := [name for name in message["names"] if name not in columns]:
        session.hear_backup({"lacks": lacks})
        columns |= session.to_back_up()["columns"]
    return message["outline"], columns


def restored(copy, query, meanwhile=lambda state: state):
    outline, columns = copy
    session = Session(meanwhile(address.arrive(query)))
    session.hear({"items": {}, "backup": [outline, [*columns]]})
    session.hear_backup({"columns": columns})
    session.restore(backup.unpacked(session.backup.arriving))
    return session


@pytest.fixture
def working():
    """With a pin on an earlier upload, and an edit."""
    session = Session(address.arrive({}))
    session.apply(lambda state: state.use_upload(blobs(1)))
    session.apply(lambda state: state.change(pins=(state.settings,)).use_upload(blobs(2, m=70_000)))
    session.apply(lambda state: state.change(drawing=Drawing().edit([(FIRST_DRAWN_ID, 1, 2, 1)])))
    return session


def test_a_tabs_copy_brings_back_uploads_edits_and_pins_and_is_not_sent_again(working):
    copy, before = copy_of(working), working.state.experiment
    session = restored(copy, address.query_of(working.state))
    after = session.state.experiment
    assert replace(after, upload=before.upload, earlier=before.earlier) == before
    assert (is_same(after.upload, before.upload), is_same(*after.earlier, *before.earlier)) == (
        True,
        True,
    )
    assert (session.state.is_settled, session.state.past) == (True, ())
    assert session.to_back_up()["names"] == [*copy[1]]


@pytest.mark.parametrize("away", ["another dataset", "a lesson", "a change meanwhile"])
def test_an_upload_that_is_not_on_screen_comes_back_too(working, away):
    drawing = working.state.settings.drawing
    if away == "a lesson":
        working.apply(lambda state: address.open_link(state, {"lesson": "xor"}))
    else:
        working.apply(lambda state: state.change(dataset="rings"))
    meanwhile = {"seed": 5} if away == "a change meanwhile" else {}
    query = address.query_of(working.state)
    state = restored(copy_of(working), query, lambda state: state.change(**meanwhile)).state
    assert (state.settings.seed == 5) == bool(meanwhile)
    state = state.leave_lesson().change(dataset="upload")
    assert (len(state.experiment.upload), state.settings.drawing) == (70_000, drawing)


@pytest.mark.parametrize(
    "reply", [None, 3, {"backup": 1}, {"backup": ["", [1]]}, {"lacks": "x"}, {"columns": []}]
)
def test_a_faulty_reply_changes_nothing(working, reply):
    before = working.to_back_up()
    working.hear_backup(reply)
    assert working.to_back_up() == before


@pytest.mark.parametrize("optimizer", ["gd", "sgd", "momentum", "adam"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"l2": 1, "class_weight": "balanced", "steps": 77},
        {"l2": 100, "learning_rate": 1000},
        {"hidden": [3], "steps": 90},
        {"steps": 30, "more": [(0.01, 25)], "loss": "squared_error"},
    ],
    ids=str,
)
def test_steps_taken_in_stretches_are_those_taken_one_by_one(optimizer, options, monkeypatch):
    data = blobs(classes=2 + (optimizer == "adam"))
    quick = train(data, optimizer=optimizer, **options).history
    monkeypatch.setattr(stretches, "MOST_CELLS", 0)
    plain = train(data, optimizer=optimizer, **options).history
    assert (quick.stop, quick.thetas.tolist()) == (plain.stop, plain.thetas.tolist())
    np.testing.assert_allclose([quick.costs, quick.passes], [plain.costs, plain.passes], rtol=1e-12)
