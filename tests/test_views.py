"""What the views and the stage show is true of the run."""

import re
from dataclasses import replace

import numpy as np
import pytest

from playground import InputError
from playground.data.drawing import Drawing
from playground.elements.content import Chart, Text, TextTable, flattened
from playground.experiment.changes import Experiment, change, opening
from playground.experiment.race import race
from playground.experiment.results import Results
from playground.scene.build import build_scene
from playground.scene.cost_plot import curve_steps
from playground.scene.differences import differing, pin_names
from playground.session.table_edits import NO_EDITS, OpenedTable
from playground.text.numbers import chance_in_percent
from playground.views import open_view
from tests.conftest import blobs
from tests.test_verdicts import opened


def shown(results, kind=TextTable, step=None):
    elements = open_view(results.settings).elements(replace(results, rest=step))
    return [each for each in flattened(elements) if isinstance(each, kind)]


def rows(results, step=None):
    return {row[0]: row[1:] for table in shown(results, step=step) for row in table.rows}


def floats(cells):
    return np.array([float(cell.replace("−", "-")) for cell in cells])


def scene_of(results, step=None):
    return build_scene(
        results, open_view(results.settings).stage_extras(replace(results, rest=step))
    )


def test_compare_names_a_network_and_shows_what_only_one_run_uses():
    now = opening({"dataset": "xor", "optimizer": "newton"})
    pin = change(now, {"hidden": [4]})
    assert pin_names(Experiment(now, (pin,))) == ["Pin 1: Neural network"]
    assert (
        differing(Experiment(now, (pin,))).items()
        >= {
            "model": ["Logistic regression", "Neural network"],
            "activation": ["—", "tanh"],
            "learning_rate": ["—", "0.03"],
        }.items()
    )


@pytest.mark.parametrize(
    ("changes", "is_said"), [({"degree": 2}, False), ({"noise": 1}, True), ({"samples": 50}, True)]
)
def test_compare_says_when_deviances_are_of_other_points(changes, is_said):
    now = opening({"dataset": "moons", "view": "compare"})
    words = shown(Results(Experiment(now, (change(now, changes),))), Text)
    assert ("cannot be compared" in str(words)) == is_said


def test_compare_shows_no_noise_for_real_data():
    iris, wine, moons = (opening({"dataset": name}) for name in ("iris", "wine", "moons"))
    assert list(differing(Experiment(iris, (change(wine, {"noise": 1}),)))) == ["dataset"]
    assert differing(Experiment(iris, (moons,)))["noise"] == ["—", "0.4"]


@pytest.mark.parametrize(
    "pins",
    [
        [{"degree": 2}, {"degree": 2, "l2": 1}, {"degree": 2, "l2": 1, "seed": 4}],
        [{"l2": 1.00001}, {"l2": 1.00002}],
        [{"drawing": Drawing().edit(erase=[id_])} for id_ in (1, 2)],
        [{"hidden": [2]}, {"hidden": [2], "model": "softmax"}, {"hidden": [3]}],
        [{"model": "gaussian"}, {"model": "naive_bayes"}, {"model": "naive_bayes", "smoothing": 1}],
    ],
)
def test_no_two_pins_have_one_description(pins):
    now = opening({"dataset": "blobs"})
    names = pin_names(Experiment(now, tuple(change(now, pin) for pin in pins)))
    assert len({name.partition(": ")[2] for name in names} - {""}) == len(pins)


def test_the_race_counts_only_the_optimizers_own_passes():
    racers = {racer.optimizer: racer for racer in race(opened("dataset=blobs"))}
    assert racers["sgd"].passes[:16] == pytest.approx(np.arange(16) / 15)
    assert racers["gd"].passes[:4].tolist() == [0, 1, 2, 3]


def test_the_race_accounts_for_every_optimizer():
    table = rows(opened("dataset=spiral&hidden=8_8_8&view=race"))
    assert table["Newton's method"][1] == "too slow here"
    assert table["Gradient descent"][1] == "not within 300"
    assert "—" not in str(table)
    corners = opened("dataset=xor_corners&view=race")
    assert not shown(corners, Chart)
    assert "gradient is zero" in shown(corners, Text)[0].words


def test_naive_bayes_calls_a_density_a_density_and_a_cut_a_cut():
    query = "dataset=iris&model=naive_bayes&view=weights&probe=1.4_0.2"
    gaussian = rows(opened(query))
    assert floats(gaussian["× density at x₁ = 1.4"])[0] > 1
    assert not any(name.startswith("× P(") for name in gaussian)
    product = floats(gaussian["= product"])
    assert [*map(chance_in_percent, product / product.sum())] == gaussian["Its share: P(class ∣ x)"]
    factors = [name for name in rows(opened(query + "&bayes=bernoulli")) if name.startswith("×")]
    assert [re.sub(r"[\d.]+ ", "", name) for name in factors] == [
        "× P(x₁ ≤ ∣ class)",
        "× P(x₂ ≤ ∣ class)",
    ]


@pytest.mark.parametrize("model", ["logistic&hidden=1", "linear"])
def test_the_shading_and_the_counts_follow_the_threshold(model):
    results = opened(f"dataset=moons&model={model}&threshold=0.95&view=threshold&test_fraction=0")
    scene = scene_of(results)
    shading, boundary = scene["panels"][0]["layers"][:2]
    ramp = shading["ramp"]
    z = np.linspace(ramp["low"], ramp["high"], len(ramp["tint"]))
    assert np.interp(boundary["levels"][0], z, ramp["tint"]) == pytest.approx(0, abs=1e-6)
    table = rows(results)
    wrong = int(table["Really 1"][1]) + int(table["Really 0"][0])
    accuracy = scene["readouts"][-1]["values"][-1]
    assert float(accuracy[:-1]) == pytest.approx(100 - wrong / 2)
    assert (f"{wrong} of 200" in scene["status"]) == results.run.has_hidden_layers


@pytest.mark.parametrize("step", [0, 3])
def test_a_newton_step_can_be_recomputed_from_its_table(step):
    table = rows(opened("dataset=real_tumors&view=step"), step)
    H = np.array([floats(cells) for name, cells in table.items() if name.startswith("H, row")])
    ((name, move),) = (pair for pair in table.items() if pair[0].startswith("move = "))
    direction = -np.linalg.solve(H, floats(table["gradient δ"]))
    assert floats(table["direction"]) == pytest.approx(direction, rel=3e-3)
    assert floats(move) == pytest.approx(float(name.split()[2]) * direction, rel=3e-3)


@pytest.mark.parametrize(
    ("optimizer", "move"),
    [
        ("momentum", lambda row: row("kept") - 0.3 * row("gradient δ")),
        ("adam&batch_size=10", lambda row: -0.03 / (1 - 0.9**5) * row("mean") / row("size")),
        (
            "bfgs",
            lambda row: -np.array([row(f"inverse, row θ{j}") for j in "₀₁₂"]) @ row("gradient δ"),
        ),
    ],
)
def test_other_optimizers_show_the_variables_of_their_step(optimizer, move):
    results = opened(f"dataset=moons&view=step&optimizer={optimizer}")
    table, thetas = rows(results, 4), results.run.history.thetas
    assert move(lambda name: floats(table[name])) == pytest.approx(thetas[5] - thetas[4], rel=5e-3)


def test_newtons_first_step_on_many_rows_says_what_it_is():
    experiment = Experiment(opening({"dataset": "upload", "view": "step"}), upload=blobs(m=20_000))
    assert "a tenth" in shown(Results(experiment), Text, 0)[0].words
    assert "direction" in rows(Results(experiment), 1)


@pytest.mark.parametrize("step", [0, 19, 20, 437, 1000])
def test_one_step_has_a_frame_for_each_step_nearby(step):
    steps = scene_of(opened("dataset=blobs&view=step"), step)["steps"]
    assert set(range(max(step - 9, 0), min(step + 9, 1000))) <= set(steps)


def test_a_weight_shows_as_it_was_typed():
    results = opened("dataset=real_tumors&by_hand=true&start=0_0.3_0_0_0_0&degree=2&view=weights")
    assert [cells[0] for cells in rows(results).values()] == ["0", "0.3", "0", "0", "0", "0"]
    assert "e−" not in scene_of(results)["formula"][0]


def test_a_classs_score_has_one_name():
    assert "z(0) = " in scene_of(opened("dataset=blobs3"))["formula"][0]
    assert "z(0)" in shown(opened("dataset=blobs3&view=step"), Text)[0].words
    assert shown(opened("dataset=iris&hidden=2&view=weights"))[-1].header[1] == "z(setosa)"


@pytest.mark.parametrize("model", ["gaussian", "softmax&l2=1&optimizer=newton"])
def test_the_check_and_weights_give_the_same_intercepts(model):
    weights, check = (
        rows(opened(f"dataset=wine&model={model}&view={view}")) for view in ("weights", "reference")
    )
    ours, theirs = zip(
        *(cells for name, cells in check.items() if "intercept" in name), strict=True
    )
    assert list(ours) == weights["intercept"]
    assert floats(theirs) == pytest.approx(floats(ours), abs=1e-4)


def test_a_cost_that_cycles_is_drawn_with_its_whole_swing():
    costs = np.tile([7.8, 11.8, 9.7], 400)[:1001]
    drawn = curve_steps(costs)
    assert len(drawn) < 400
    assert all(
        np.ptp(costs[drawn[abs(drawn - at) < 20]]) == np.ptp(costs) for at in range(0, 1000, 50)
    )


def test_what_descent_leaves_of_its_start_is_no_boundary():
    assert "no boundary" in scene_of(opened("dataset=xor_corners&start=50_-50_50"))["status"]


def test_the_steps_that_train_more_adds_get_most_of_the_frames():
    steps = np.array(scene_of(opened("dataset=moons&degree=3&more=0.5~1000"))["steps"])
    assert (steps > 1000).sum() > 35
    assert len(steps) < 75


def test_the_probe_reads_one_value_to_a_line():
    assert scene_of(opened("by_hand=true&start=-2_1&probe=3"))["probe"][0].splitlines() == [
        "Probe at 3",
        "z = 1",
        "P(malignant) = h = 73.1%",
        "P(benign) = 1 − h = 26.9%",
    ]
    assert "h > 99.99%" in scene_of(opened("by_hand=true&start=0_99&probe=3"))["probe"][0]


def test_the_rings_fade_only_when_they_single_nothing_out():
    def opacity(query):
        (points,) = (
            each for each in scene_of(opened(query))["panels"][0]["layers"] if "marks" in each
        )
        return points["marks"][0]["opacity"][-1]

    assert opacity("dataset=rings") < 0.3
    assert opacity("dataset=blobs") == opacity("dataset=xor_corners") == 1


def test_the_lowest_cost_stands_beside_weights_set_by_hand():
    def lowest(query):
        readouts = scene_of(opened(f"{query}&by_hand=true"))["readouts"]
        return next((each["values"][0] for each in readouts if each["name"] == "lowest"), None)

    assert lowest("dataset=real_tumors&start=5_-1_3") == "0.2558"  # scikit-learn's log loss
    assert lowest("dataset=xor_corners&terms=x1_x2_x1x2") == "0"
    assert lowest("dataset=blobs&loss=squared_error") is None


def test_the_table_of_points_reads_what_is_typed_and_rounds_nothing_else():
    sample = opened("dataset=blobs").sample
    table = OpenedTable(sample, Drawing())
    edited = table.edited(NO_EDITS | {"edited_rows": {0: {"x0": "1e-3"}}})
    assert edited.placed[0][1:3] == (0.001, sample.data.points[0, 1])
    with pytest.raises(InputError, match="x₁ must be a number"):
        table.edited(NO_EDITS | {"edited_rows": {0: {"x0": "big"}}})
