"""Editing, changing settings, and what the stage is told to show."""

import json
import re
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings

from playground import Dataset, InputError, limits
from playground.data.drawing import FIRST_DRAWN_ID, Drawing
from playground.experiment.cache import Cache
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.scene.build import build_scene
from playground.scene.packing import pack
from playground.views import compare, open_view
from tests.conftest import blobs
from tests.strategies import experiments


def results_of(**changes):
    return Results(Experiment(opening(changes)))


@pytest.mark.parametrize("dataset", ["rings", "blank"])
def test_editing_never_changes_which_other_points_are_test_points(dataset):
    drawn = Drawing().edit([(FIRST_DRAWN_ID + i, i / 10, 0, i % 2) for i in range(40)])
    edited = drawn.edit(
        [(3, 9, 9, 0), (FIRST_DRAWN_ID + 50, 1, 1, 2)], erase=[0, 1, FIRST_DRAWN_ID]
    )
    samples = [
        results_of(dataset=dataset, test_fraction=0.3, drawing=each).sample
        for each in (drawn, edited)
    ]
    before, after = (
        dict(zip(each.ids.tolist(), each.is_test.tolist(), strict=True)) for each in samples
    )
    assert any(before.values())
    assert all(before[id_] == is_test for id_, is_test in after.items() if id_ in before)


def test_a_drawing_has_a_limit():
    with pytest.raises(InputError, match="5,000 points"):
        Drawing().edit([(FIRST_DRAWN_ID + i, 0, 0, 0) for i in range(limits.DRAWN_POINTS + 1)])


def test_another_dataset_keeps_what_the_user_chose_and_replaces_what_was_suggested():
    rings = Experiment(opening({})).changed(l2=3).changed(dataset="rings")
    assert (rings.settings.l2, rings.settings.optimizer, rings.settings.baseline) == (
        3,
        "gd",
        False,
    )
    assert rings.changed(optimizer="adam").changed(dataset="tumors").settings.optimizer == "adam"


def test_the_cache_is_bounded():
    cache = Cache()
    for key in range(100):
        cache.get(key, list)
    assert sum(cache.peek(key) is not None for key in range(100)) == Cache.SIZE
    cache.prune()
    cache.get(99, list)
    cache.prune()
    assert [key for key in range(100) if cache.peek(key) is not None] == [99]


def test_a_run_is_bounded_by_work():
    run = results_of(dataset="spiral", hidden=[16] * 6, steps=100_000, l2=1).run
    assert run.out_of_work
    assert run.steps < 1000


@settings(max_examples=400)
@given(experiments())
def test_any_experiment_gives_a_picture_with_no_nan(experiment):
    results = Results(experiment)
    extras = open_view(experiment.settings).stage_extras(results)
    content = zlib.decompress(pack(build_scene(results, extras)))
    scene = content[4 : 4 + struct.unpack_from("<I", content)[0]].decode()
    assert json.loads(scene)["status"]
    assert not re.search(r"\b(nan|inf)\b", scene, re.IGNORECASE)


def test_each_frame_shows_its_own_steps_numbers():
    results = results_of(dataset="moons", degree=3)
    scene, run = build_scene(results), results.run
    costs, accuracies = (row["values"] for row in scene["readouts"][1:])
    for frame, step in enumerate(scene["steps"]):
        right = (run.scores(run.data.points, step)[:, 0] >= 0) == run.data.y
        assert float(costs[frame]) == pytest.approx(run.costs[step], rel=1e-3)
        assert float(accuracies[frame][:-1]) == pytest.approx(
            100 * right[~run.is_test].mean(), abs=0.051
        )
    assert scene["steps"][:5] == [0, 1, 2, 3, 4]
    assert scene["steps"][-1] == run.steps


def test_costs_of_different_losses_share_no_panel_and_no_row():
    experiment = Experiment(opening({"dataset": "blobs"}))
    results = Results(
        Experiment(experiment.settings, (experiment.changed(loss="squared_error").settings,))
    )
    titles = [panel["title"] for panel in build_scene(results)["panels"][1:]]
    assert titles == ["Cost: Cross-entropy", "Cost: Squared error"]
    rows = {row[0]: row[1:] for row in compare.table(results).rows}
    assert rows[titles[0]][1] == rows[titles[1]][0] == "—"


def test_a_large_upload_trains_on_all_rows_and_draws_a_stratified_sample():
    source = blobs(m=30_000, inputs=4)
    data = Dataset(source.points, np.where(np.arange(30_000) < 3000, 1, 0))
    results = Results(Experiment(opening({"dataset": "upload"}), upload=data))
    scene, shown = build_scene(results), results.sample.shown
    assert results.run.objective().m == 30_000
    assert 4900 < len(shown) <= limits.SHOWN_POINTS
    assert data.y[shown].mean() == pytest.approx(0.1, abs=0.002)
    assert "stratified sample" in scene["status"]
    assert [panel["name"] for panel in scene["panels"][:2]] == ["plot", "by-score"]
    assert "slice" in scene["panels"][0]["title"]
