"""Typed features: what they mean, what is refused, and that they travel."""

import subprocess
import sys
from urllib.parse import urlencode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground import Dataset, InputError, train
from playground.controls import CONTROLS
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.learn.expressions import FUNCTIONS
from playground.scene.build import build_scene
from playground.session.address import parse as query_of
from playground.session.state import State
from playground.sharing import exports, links, project
from playground.training.formulas import parse
from tests.conftest import blobs
from tests.driver import ROOT
from tests.test_verdicts import opened

POINTS = np.array([[2.0, 3.0], [0.5, 4.0]])
a, b = POINTS.T


@pytest.mark.parametrize(
    ("words", "values"),
    [
        ("log(x1)", np.log(a)),
        ("LN(X1)", np.log(a)),
        ("log10(x2) + log2(x1)", np.log10(b) + np.log2(a)),
        ("x1/x2", a / b),
        ("sqrt(x1^2 + x2^2)", np.hypot(a, b)),
        ("√（x₁² + x_2**2）", np.hypot(a, b)),
        ("-x1^2", -(a**2)),
        ("2^-x1", 2**-a),
        ("x2⁻¹", 1 / b),
        ("x1^x2^2", a ** (b**2)),
        ("x1 - x2 - 1", a - b - 1),
        ("x1 / x2 / 2", a / b / 2),
        ("2x1x2 + 3(x1 − 1)", 2 * a * b + 3 * (a - 1)),
        ("cos(2pi*x1)", np.cos(2 * np.pi * a)),
        ("1e-3*x1 + e^x2 + exp(x1)", a / 1000 + np.exp(b) + np.exp(a)),
        ("Age / body mass", b / a),
        ("abs(body mass - 2age)", abs(a - 2 * b)),
    ],
)
def test_what_a_formula_means(words, values):
    assert parse(words, ["body mass", "age"])(POINTS) == pytest.approx(values)


def test_a_columns_name_does_not_change_what_x1_or_a_number_means():
    assert parse("x1 + 2*log(e) + log", ["e", "x1", "2", "log"]).written() == "x1+2*log(x1)+x4"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("lg(x1)", "“lg” is not known"),
        ("__import__('os')", "“__import__” is not known"),
        ("x1.real", "“.” is not known"),
        ("log x1", "needs brackets"),
        ("x1^2 x2^2", "a sign between"),  # what an address makes of a plus sign
        ("(x1", "do not pair"),
        ("x1)", "do not pair"),
        ("x1 +", "is missing"),
        ("3 + pi", "no input"),
        ("1e999*x1", "too large"),
        ("x1+" * 60 + "1", "120 characters"),
        ("(" * 13 + "x1" + ")" * 13, "12 operations"),
        ("x1" + "^2" * 13, "12 operations"),
        ("x3", "inputs end at number 2"),
    ],
)
def test_a_refusal_names_its_cause(words, cause):
    with pytest.raises(InputError, match=cause):
        train(blobs(), terms=[words])


def test_an_undefined_formula_names_the_point():
    data = Dataset([[1, 2], [2, 1], [3, 0], [4, 5]], [0, 1, 0, 1], input_names=["dose", "age"])
    for words in ("x1/x2", "1/(1/age) + dose", "exp(log(x2)) + x1"):
        with pytest.raises(InputError, match=r"point 3 \(dose = 3, age = 0\)\.$"):
            train(data, terms=[words])
    with pytest.raises(InputError, match=r"log\(dose\) is undefined or too large at dose = −1"):
        train(data, terms=["log(x1)"]).predict([[-1, 0]])


PIECES = ["x1", "x2", "x9", "2", ".5", "1e308", "0", "e", "pi", "²", "⁻¹", " ", *"+-*/^()", "**"]
soups = st.lists(st.sampled_from([*PIECES, *(f"{name}(" for name in FUNCTIONS)])).map("".join)
trees = st.recursive(
    st.sampled_from(PIECES[:9]),
    lambda part: (
        st.tuples(part, st.sampled_from("+-*/^"), part).map("".join)
        | st.tuples(st.sampled_from(["", "-", *FUNCTIONS]), part).map(lambda p: "{}({})".format(*p))
    ),
)


@settings(max_examples=2000)
@given(soups | trees | st.text() | st.text("x12()^-²⁹ſİ٣K e.", max_size=130))
def test_any_words_give_a_model_or_an_input_error(words):
    data = Dataset([[1, 2], [2, 1], [3, 0.5], [4, 5]], [0, 1, 1, 0], input_names=["K", "("])
    try:
        run = train(data, terms=[words], steps=2)
    except InputError:
        return
    assert np.isfinite(run.costs).all()


@settings(max_examples=500)
@given(trees)
def test_the_stored_form_is_the_same_formula(words):
    try:
        tree = parse(words)
    except InputError:
        return
    assert parse(tree.written()) == tree


@pytest.mark.parametrize("inputs", [2, 4])
def test_a_formula_is_the_same_as_a_column_of_its_values(inputs):
    data = blobs(inputs=inputs)
    run = train(data, terms=["log(abs(x2))", "x1", "x1*x2"])
    x1, x2 = data.points.T[:2]
    made = train(Dataset(np.c_[np.log(abs(x2)), x1, x1 * x2], data.y))
    assert run.feature_names == ["intercept", "log(abs(x₂))", "x₁", "x₁·x₂"]
    assert np.r_[run.theta, run.std_errors] == pytest.approx(np.r_[made.theta, made.std_errors])


def test_terms_that_would_be_ignored_are_refused():
    with pytest.raises(InputError, match="degree above 1"):
        train(blobs(), degree=2, terms=["exp(x1)"])
    with pytest.raises(InputError, match="inputs="):
        train(Dataset(blobs(inputs=3).points, blobs().y, input_names="abc"), terms=["a", "b"])


def test_formulas_travel_in_links_projects_and_the_script(tmp_path):
    terms = ["x1", "sqrt(x1^2 + x2^2)", "x1/(x2 + 1e20)", "1e-7*exp(x2)"]
    changes = {"dataset": "rings", "terms": terms, "l1": 0.5, "class_weight": "balanced"}
    experiment = Experiment(opening(changes))
    assert links.decode(query_of(urlencode(links.encode(experiment)))) == experiment
    assert project.decode(project.encode(experiment)) == experiment
    results = Results(experiment)
    (tmp_path / "run.py").write_text(exports.script(results.run, results.sample), "utf-8")
    code = f"exec(open({str(tmp_path / 'run.py')!r}, encoding='utf-8').read())"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert printed.splitlines()[-1] == str(results.run.theta.tolist())


def typed(experiment, words):
    (box,) = CONTROLS["formula"].elements(Results(experiment))
    return experiment.changed(**box.changes(words, experiment.settings))


def picked(experiment, *names):
    pills = CONTROLS["terms"].elements(Results(experiment))[-1]
    return experiment.changed(**pills.changes(frozenset(names), experiment.settings))


def test_a_formula_stays_on_offer_while_it_is_off_and_stays_with_its_dataset():
    experiment = typed(typed(Experiment(opening({})), "log(x1)"), "x1^2")
    assert experiment.settings.terms == ("x1", "x2", "log(x1)", "x1x1")
    with pytest.raises(InputError, match="a feature already"):
        typed(experiment, "ln( x1 )")
    off = picked(experiment)
    assert Results(off).run.theta.shape == (3,)
    assert "log(x1)" in picked(off, "log(x1)").settings.terms
    away = State(experiment).change(dataset="rings")
    assert away.settings.terms == ("x1", "x2")
    assert away.change(dataset="tumors").settings.terms == experiment.settings.terms


def test_formulas_follow_their_columns_into_another_upload():
    def table(names):
        return Dataset(blobs(inputs=len(names)).points, blobs().y, input_names=names)

    first = typed(typed(State().use_upload(table("abcd")).experiment, "c*d"), "tanh(a)")
    second = State(first).use_upload(table("bcd"), is_same_file=True).experiment
    assert Results(second).run.feature_names[1:] == ["b", "c", "d", "c·d"]
    reloaded = State(links.decode(links.encode(first))).use_upload(table("abcd"))
    assert reloaded.settings.formulas == ("x3*x4", "tanh(x1)")


def test_formulas_that_are_off_make_room_for_new_ones():
    experiment = Experiment(opening({}))
    for power in range(3, 9):
        experiment = typed(experiment, f"x1^{power}")
    with pytest.raises(InputError, match="Up to 6 formulas"):
        typed(experiment, "x1^9")
    experiment = typed(picked(experiment, "x1^3"), "x1^9")
    assert experiment.settings.formulas == tuple(f"x1^{power}" for power in (3, 5, 6, 7, 8, 9))


def test_among_many_inputs_a_formula_can_take_its_inputs_place():
    data = Dataset(blobs(inputs=3).points, blobs().y, input_names=["a", "b", "c"])
    added = typed(Experiment(opening({"dataset": "upload"}), upload=data), "tanh(c)")
    assert Results(added).run.feature_names[1:] == ["a", "b", "c", "tanh(c)"]
    assert Results(picked(added, "tanh(x3)")).run.feature_names[1:] == ["a", "b", "tanh(c)"]
    assert Results(picked(added)).run.feature_names[1:] == ["a", "b", "c"]


def test_nothing_is_drawn_or_read_where_a_formula_is_undefined():
    scene = build_scene(opened("terms=log(x1)&probe=-1"))
    (curve,) = (x for x in scene["panels"][0]["layers"] if x.get("stroke", {}).get("width") == 3)
    assert (np.isnan(curve["y"][-1]) == (curve["x"] <= 0)).all()
    assert "undefined" in scene["probe"][0]
