"""Other people's files, byte for byte, against their published results."""

import numpy as np
import pytest

from playground import Dataset, read_dataset, train
from playground.data.gallery import FOLDER

pytestmark = pytest.mark.filterwarnings("ignore:Left out")
REAL_TUMORS = [-19.84942, 1.057102, 0.218141]
STATS = ["Total", "HP", "Attack", "Defense", "Sp. Atk", "Sp. Def", "Speed"]


def test_our_copy_of_the_real_tumors():
    assert train(read_dataset(FOLDER / "real_tumors.csv")).theta == pytest.approx(
        REAL_TUMORS, rel=1e-6
    )


@pytest.mark.parametrize(
    ("name", "inputs", "label", "positive", "theta"),
    [
        ("ex2data1.txt", [0, 1], 2, 1, [-25.16133, 0.2062317, 0.2014716]),
        ("challenger_data.csv", ["Temperature"], "Damage Incident", 1, [15.04290, -0.2321627]),
        (
            "kaggle_breast_cancer_data.csv",
            ["radius_mean", "texture_mean"],
            "diagnosis",
            "M",
            REAL_TUMORS,
        ),
        ("watermelon_3.0_gbk.csv", ["密度", "含糖率"], "好瓜", "是", [-4.428865, 3.15833, 12.5212]),
        ("testSet.txt", [0, 1], 2, "1", [14.75215, 1.253583, -2.002673]),
        ("bank.csv", ["duration"], "y", "yes", [-3.255935, 0.003549553]),
    ],
)
def test_coefficients(published, name, inputs, label, positive, theta):
    told, proposed = (
        read_dataset(published / name, inputs, label, positive),
        read_dataset(published / name, inputs),
    )
    assert train(told).theta == pytest.approx(theta, rel=2e-6)
    assert train(proposed).theta == pytest.approx(theta, rel=2e-6)


def test_exercise_2_part_1(published):
    data = read_dataset(published / "ex2data1.txt")
    start, run = train(data, scale=False, steps=0), train(data)
    assert start.costs[0] == pytest.approx(0.693147, abs=1e-6)
    assert start.objective().gradient(np.zeros(3)) == pytest.approx(
        [-0.1, -12.00922, -11.26284], rel=1e-6
    )
    assert run.costs[-1] == pytest.approx(0.2034977, abs=1e-7)
    assert run.predict_proba([[45, 85]])[0, 1] == pytest.approx(0.776291, abs=1e-6)
    assert run.accuracy() == pytest.approx(0.89)


def test_exercise_2_part_2(published):
    data = read_dataset(published / "ex2data2.txt")
    at_ones = train(data, degree=6, scale=False, l2=10, start=np.ones(28), steps=0)
    run = train(data, degree=6, scale=False, l2=1)
    assert at_ones.costs[0] == pytest.approx(3.164509, abs=1e-6)
    assert run.costs[-1] == pytest.approx(0.5290027, abs=1e-7)
    assert run.accuracy() == pytest.approx(98 / 118)


def test_rows_left_out_are_named(published):
    with pytest.warns(UserWarning, match="Damage Incident"):
        data = read_dataset(published / "challenger_data.csv")
    assert (len(data), data.input_names) == (23, ("Temperature",))
    assert [note.rpartition(": ")[2] for note in data.notes][1:] == ["5.", "26."]
    assert data.notes[0].startswith("Not used, “Date”")


def test_thirty_inputs_without_the_id_are_separable(published):
    data = read_dataset(published / "kaggle_breast_cancer_data.csv")
    assert (data.points.shape, data.classes) == ((569, 30), ("B", "M"))
    assert train(data).outcome == "separable"


@pytest.mark.parametrize(
    ("model", "right"), [("logistic", 55), ("gaussian", 54), ("gaussian_per_class", 45)]
)
def test_pokemon_in_any_column_order(published, model, right):
    data = read_dataset(
        published / "Pokemon.csv", ["#", *STATS], "Type 1", "Water", classes=["Water", "Normal"]
    )
    early, random = data.points[:, 0] < 400, np.random.default_rng(0)
    assert np.bincount(data.y[early]).tolist() == [61, 79]
    for columns in [np.arange(2, 8), *(1 + random.permutation(7) for _ in range(10))]:
        points = data.points[:, columns]
        run = train(Dataset(points[early], data.y[early]), model)
        assert (run.predict(points[~early]) == data.y[~early]).sum() == right


def test_pokemon_water_moments(published):
    from playground.learn.generative import class_moments

    columns = ["#", "Defense", "Sp. Def"]
    data = read_dataset(
        published / "Pokemon.csv", columns, "Type 1", "Water", classes=["Water", "Normal"]
    )
    early = data.points[:, 0] < 400
    _, means, covariances = class_moments(data.points[early, 1:], data.y[early], "full")
    assert means[1] == pytest.approx([75.038, 71.329], abs=1e-3)
    assert covariances[1].ravel() == pytest.approx([873.86, 327.20, 327.20, 928.68], abs=1e-2)
