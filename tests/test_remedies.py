"""Advice is tried before it is given.

For every case, and not one in nine: REMEDY_STRIDE=1 make test ARGS="-k bad_settings -s"
"""

import os

import numpy as np
import pytest

from playground import Dataset, train
from playground.data import gallery
from playground.experiment.results import Results
from playground.lessons import files
from playground.scene.advice import advice
from playground.session.state import State
from playground.text import LANGUAGES, language
from tests import bad_runs
from tests.conftest import blobs
from tests.test_session import batch, visit

STRIDE = int(os.environ.get("REMEDY_STRIDE", 9))
BLOBS = gallery.load("blobs", 200, 0.9, 0)
RINGS = gallery.load("rings", 200, 0.3, 0)


def test_over_the_gallery_with_bad_settings_remedies_help_and_few_are_missed():
    offered, missed = 0, []
    for case in bad_runs.CASES[::STRIDE]:
        results = bad_runs.results_of(case)
        for remedy in (found := results.remedy(None)):
            applied = Results(results.experiment.changed(**remedy.idea.changes)).run
            assert (applied.costs == remedy.run.costs).all(), case
            assert bad_runs.improves(results.run, applied), case
            for code in LANGUAGES:
                language.set(code)
                assert advice(results.run, remedy)["action"]
        offered += len(found)
        if results.run.trouble and not found and bad_runs.can_be_mended(results):
            missed.append(case)
    print(f"{offered} offered, {len(missed)} missed")
    assert offered >= 0.95 * (offered + len(missed)) > 0, missed


@pytest.mark.parametrize(
    "dataset", ["tumors", "tumors_age", "real_tumors", "blobs", "moons", "wine"]
)
def test_a_healthy_run_gets_none(dataset):
    assert bad_runs.results_of({"dataset": dataset}).remedy(None) == []


@pytest.mark.parametrize(
    ("data", "options", "names"),
    [
        (BLOBS, {"optimizer": "gd", "learning_rate": 1e-5}, {"learning_rate"}),
        (
            BLOBS,
            {"optimizer": "gd", "learning_rate": 1e-5, "more": [(1e-5, 9)]},
            {"learning_rate", "more"},
        ),
        (RINGS, {"start": [1, 1, 1]}, {"terms", "start"}),
        (
            gallery.load("spiral", 400, 0.15, 0),
            {"test_fraction": 0.25, "optimizer": "gd"},
            {"hidden", "optimizer", "learning_rate"},
        ),
        (Dataset([1, 2, 3, 4], [0, 0, 1, 1]), {}, {"l2"}),
        (gallery.load("xor_corners", 0, 0, 0), {"hidden": [2], "seed": 3}, {"weights_seed"}),
    ],
)
def test_python_gets_options_for_train_that_cure_the_run(data, options, names):
    run = train(data, **options)
    assert run.remedy.keys() == names
    assert train(data, **options | run.remedy).trouble in {None, "separable"} - {run.trouble}
    assert train(BLOBS).remedy is None


@pytest.mark.parametrize("test_fraction", [0, 0.3])
def test_no_remedy_learns_noise(test_fraction):
    for seed in range(6):
        run = train(
            Dataset(blobs(seed).points, np.random.default_rng(seed).integers(2, size=120)),
            test_fraction=test_fraction,
        )
        assert (run.trouble, run.remedy) == ("poor", None)


def picture(session):
    return session.picture(session.state, session.results(session.state))


def test_the_search_waits_until_the_stage_has_its_picture_and_the_remedy_can_be_undone():
    session = visit("dataset=rings")
    first, scene = picture(session)
    assert (first["advice"], picture(session)[0]["advice"]) == ("due", "due")
    press = {"type": "remedy", "serial": first["serial"]}
    assert not session.receive(batch(press)).past  # nothing is on offer yet
    session.receive(batch({"type": "ask", "scene": first["scene"]}, first=2))
    header, body = picture(session)
    assert (header["advice"]["action"], body) == ("Add x₁² and x₂²", b"")
    assert picture(session) == (header, scene)

    state = session.receive(batch(press, press, first=3))
    assert (state.settings.terms, len(state.past)) == (("x1", "x2", "x1x1", "x2x2"), 1)
    assert picture(session)[0]["advice"] is None
    assert state.undo().settings.terms == ("x1", "x2")


@pytest.mark.parametrize(
    ("top", "step", "action"),
    [
        ("", 'controls = ["terms"]', "terms"),
        ("", 'controls = ["degree"]', "degree"),
        ("", 'controls = ["l2"]', None),
        ("remedy = false", 'controls = ["terms"]', None),
        ("", 'controls = ["terms"]\nremedy = false', None),
    ],
)
def test_a_lesson_offers_only_its_own_controls_and_can_withhold_those(tmp_path, top, step, action):
    (tmp_path / "a.toml").write_text(
        f'lecture = 1\norder = 1\ntitle = "t"\n{top}\n[settings]\ndataset = "rings"\n'
        f'[[step]]\n{step}\nquestion = "q"\ntask = "t"\nexplanation = "e"\n'
    )
    state = State().go_to_lesson(files.read(tmp_path / "a.toml"))
    found = Results(state.experiment).remedy(state.adjustable)
    assert [name for remedy in found for name in remedy.idea.changes] == [action] * bool(action)


def test_a_larger_change_does_not_win_by_learning_the_noise():
    (remedy,) = bad_runs.results_of({"dataset": "rings", "seed": 16}).remedy(None)
    assert remedy.idea.changes == {"terms": ("x1", "x2", "x1x1", "x2x2")}
