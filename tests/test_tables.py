"""Untidy tables, categories and counts. The files in inputs/ are synthetic; θ is statsmodels'."""

import io
import json
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.io import savemat

from playground import Dataset, InputError, read_dataset, train
from playground.data.readers.columns import choose
from playground.data.readers.files import read_grid
from playground.data.readers.grid import collect
from playground.data.readers.table import Table
from playground.experiment.results import Results
from playground.learn.features import polynomial
from playground.scene.build import build_scene
from playground.session import state as states
from playground.session.state import State
from playground.sharing import exports, project
from playground.training.design import feature_count
from playground.views import compare
from tests.test_reader import far_cell, lines, xls, xlsx

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
INPUTS = Path(__file__).parent / "inputs"
A, B = (-6.783144, 0.096826, 0.027658), (-7.0542, 0.52553, 0.72938)
# Each file's θ, its inputs, and what its notes must say.
RIGHT = {
    "clean.csv": (A, "essay, exam", ""),
    "total-row.xlsx": (A, "essay, exam", "a total. Row numbers: 42."),
    "mistyped-label.csv": (A, "essay, exam", "“11”. Row numbers: 42."),
    "percent-and-bare-zero.csv": (A, "essay (%), exam", ""),
    "unit-in-cells.csv": (A, "essay (kg), exam", ""),
    "fullwidth-yuan.csv": (A, "essay (¥), exam", ""),
    "units-row.csv": (A, "essay, exam", "Row numbers: 2."),
    "yes-y-no-n.csv": (A, "essay, exam", "Read as one value"),
    "hidden-first-sheet.xlsx": (A, "essay, exam", "“Marks”, and not: old"),
    "cover-sheet.xlsx": (A, "essay, exam", "“Marks”, and not: About"),
    "numbered-ahead.xlsx": (A, "essay, exam", "Left out 260"),
    "sentence-above.dat": (B, "study, sleep", "above the table"),
    "r-row-names.csv": (B, "study, sleep", "name or number the rows"),
    "r-write-table.txt": (B, "study, sleep", "name or number the rows"),
    "trailing-semicolons.csv": (B, "study, sleep", ""),
    "stata.dta": (B, "study, sleep", ""),
    "weka.arff": (B, "study, sleep", ""),
    "sparse-columns.csv": (
        (-1.95083, 0.44318),
        "study",
        "“resit_mark”, “prize_money”: mostly empty",
    ),
    "three-levels.csv": (
        (-2.2798, 0.47313, 0.49909, 0.03241),
        "study, campus = south, campus = west",
        "against north",
    ),
}
REFUSED = {
    "dots-for-thousands.csv": "26.420 could have a decimal mark",
    "unquoted-decimal-commas.csv": "3 names, but the rows have 5 fields",
    "counts.csv": "look like counts, such as “died” out of “tested”",
}


@pytest.mark.parametrize("name", RIGHT)
def test_an_untidy_file_gives_the_right_model_and_says_what_it_left(name):
    data, (theta, inputs, note) = read_dataset(INPUTS / name), RIGHT[name]
    assert train(data).theta == pytest.approx(theta, abs=6e-5)
    assert ", ".join(data.input_names) == inputs
    assert note in " ".join(data.notes) if note else data.notes == ()


@pytest.mark.parametrize("name", REFUSED)
def test_an_ambiguous_file_gets_a_message(name):
    with pytest.raises(InputError, match=REFUSED[name]):
        read_dataset(INPUTS / name)


def test_the_other_samples():
    assert read_dataset(INPUTS / "label-named-y.csv").input_names == ("study", "sleep", "room")
    assert read_dataset(INPUTS / "label-first.csv").input_names == ("study", "commuter", "sleep")
    assert (
        len(read_dataset(INPUTS / "class-named-NA.csv", label="region", classes=["EU", "NA"])) == 12
    )
    assert train(read_dataset(INPUTS / "code-9999.csv"), degree=2).outcome == "converged"
    thousands = read_dataset(INPUTS / "dots-for-thousands.csv", decimal=",")
    assert train(thousands).theta * [1, 1000, 1] == pytest.approx(A, abs=1e-5)


def test_rows_that_grow_longer_keep_their_cells_and_none_is_held_twice():
    rows = [
        [f" {at} ", "a long cell, of over fifteen bytes"] + ["x"] * (at // 500)
        for at in range(6000)
    ]
    cells, _, counts = collect(rows)
    assert cells.tolist() == [[row[0].strip(), *row[1:]] + [""] * (13 - len(row)) for row in rows]
    assert counts.tolist() == [*map(len, rows)]
    tracemalloc.start()
    cells = collect([["1"] * 50] * 20_000)[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.3 * cells.nbytes


def test_a_far_off_cell_takes_little_memory():
    tracemalloc.start()
    data = read_dataset(INPUTS / "far-cell.xls")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "Row numbers: 65536." in " ".join(data.notes)
    assert peak < 40e6


def test_bank_with_marital(published):
    data = read_dataset(published / "bank.csv", ["duration", "marital"])
    assert train(data).theta == pytest.approx(
        [-3.012090, 0.0035326, -0.387496, -0.041595], rel=2e-5
    )
    whole = read_dataset(published / "bank.csv")
    assert (len(whole), len(whole.input_names), len(whole.categories)) == (4521, 42, 9)


def test_a_reference_level_and_a_coded_category():
    path = INPUTS / "three-levels.csv"
    usual, west = read_dataset(path), read_dataset(path, reference={"campus": "West"})
    assert west.input_names[1:] == ("campus = north", "campus = south")
    assert train(west).predict_proba(west.points) == pytest.approx(
        train(usual).predict_proba(usual.points)
    )
    coded = read_dataset(
        INPUTS / "label-named-y.csv", ["room"], categorical=["room"], reference={"room": 2}
    )
    assert coded.input_names == ("room = 1", "room = 3")
    with pytest.raises(InputError, match="north, south, west"):
        read_dataset(path, reference={"campus": "east"})


def test_too_many_levels_are_named(read):
    content = lines(",", [["x", "town", "y"], *([i % 7, f"t{i % 31}", i % 2] for i in range(124))])
    assert "31 different values, and a category can have 30" in read(content).notes[0]
    with pytest.raises(InputError, match="31 different values"):
        read(content, inputs=["town"])


def test_powers_of_a_0_1_input_are_not_added():
    run = train(read_dataset(INPUTS / "three-levels.csv"), degree=3, l2=1)
    names = " ".join(term.name() for term in run.features.terms)
    assert names == "x₁ x₂ x₃ x₁² x₁x₂ x₁x₃ x₁³ x₁²x₂ x₁²x₃"
    assert len(train(read_dataset(INPUTS / "label-first.csv"), degree=2, l2=1).theta) == 9


@given(st.lists(st.none() | st.integers(0, 2), min_size=1, max_size=6), st.integers(1, 4))
def test_features_are_counted_as_they_are_made(groups, degree):
    assert feature_count(tuple(groups), degree) == len(polynomial(tuple(groups), degree))


def counts(scale=1, **options):
    frame = pd.read_csv(INPUTS / "counts.csv") * [1, scale, scale]
    frame["lived"] = frame.tested - frame.died
    return read_dataset(frame, ["dose"], "died", **options or {"trials": "tested"})


def test_counts_are_fitted_as_their_cases():
    for data in (counts(), counts(failures="lived"), counts(1000)):
        assert train(data).theta == pytest.approx([-3.147355, 0.099330], abs=1e-6)
    assert (len(counts()), counts().classes) == (120, ("not died", "died"))
    assert read_dataset(INPUTS / "counts.csv", trials="tested").input_names == ("dose",)
    with pytest.raises(InputError, match="1,200,000 cases"):
        counts(10_000)


@pytest.mark.parametrize("row", ["70,20,21", "70,20,2.5", "70,20,-1"])
def test_impossible_counts_are_named(read, row):
    with pytest.raises(InputError, match="In row 8"):
        read((INPUTS / "counts.csv").read_text() + row, trials="tested")


def test_a_total_is_no_level_of_a_table_of_counts(read):
    data = read("group,died,n\nA,3,20\nB,9,20\nC,15,20\nTotal,27,60\n", trials="n")
    assert train(data).predict_proba([[0, 0], [1, 0], [0, 1]])[:, 1] == pytest.approx(
        [0.15, 0.45, 0.75]
    )


def on_stage(data, **changes):
    return Results(State().use_upload(data).change(**changes).experiment)


def layers(results, kind):
    return [each for each in build_scene(results)["panels"][0]["layers"] if each["kind"] == kind]


def test_counts_are_drawn_as_proportions_with_areas(read):
    (shares,) = layers(
        on_stage(read("x,k,n\n1,1,10\n2,20,40\n3,9,10\n", label="k", trials="n")), "shares"
    )
    assert shares["y"].tolist() == [0.1, 0.5, 0.9]
    assert (shares["sizes"] ** 2).tolist() == [0.25, 1, 0.25]


def test_the_stage_slices_by_level():
    data = read_dataset(INPUTS / "three-levels.csv")
    results = on_stage(data, level=2)
    (points,), curve = layers(results, "points"), layers(results, "curve")[1]
    assert points["x"].tolist() == data.points[data.points[:, 1] == 1, 0].tolist()
    south = np.column_stack([curve["x"], np.ones_like(curve["x"]), np.zeros_like(curve["x"])])
    assert curve["y"][-1] == pytest.approx(results.run.predict_proba(south)[:, 1], abs=1e-6)
    assert build_scene(results)["panels"][0]["title"] == "Only campus = south."


def test_the_axes_are_the_two_most_informative_inputs():
    points = np.random.default_rng(0).normal(size=(400, 5)) * [100, 1, 1, 0.01, 1]
    data = Dataset(points, points[:, 1] + 100 * points[:, 3] > 0)
    plot = build_scene(on_stage(data))["panels"][0]
    assert (plot["x"]["label"], plot["y"]["label"]) == ("x₂", "x₄")


@pytest.mark.parametrize("kind", ["counts", "levels"])
def test_a_project_and_a_script_keep_counts_and_categories(kind):
    data = counts() if kind == "counts" else read_dataset(INPUTS / "three-levels.csv")
    results = on_stage(data, degree=2, l2=1)
    opened = Results(project.decode(project.encode(results.experiment)))
    assert opened.run.theta.tolist() == results.run.theta.tolist()
    assert build_scene(opened)["legend"] == build_scene(results)["legend"]
    ran = {}
    exec(exports.script(results.run, results.sample), ran)
    assert ran["run"].theta == pytest.approx(results.run.theta)


def test_a_project_does_not_grow_with_the_trials():
    few, many = (len(project.encode(on_stage(counts(scale)).experiment)) for scale in (1, 1000))
    assert many - few == 3 * 12  # three more digits for each count


@pytest.mark.parametrize(
    "damage",
    [
        {"trials": [1] * 6},
        {"trials": [10**17] * 6},
        {"successes": [1]},
        {"categories": [["a", ["b", "c"], 1]]},
    ],
)
def test_damaged_counts_and_categories_in_a_project_are_refused(damage):
    values = json.loads(project.encode(on_stage(counts()).experiment))
    values["upload"] |= damage
    with pytest.raises(InputError):
        project.decode(json.dumps(values).encode())


def test_a_pin_keeps_the_inputs_that_it_was_made_on():
    first, second = (
        read_dataset(INPUTS / "three-levels.csv", inputs) for inputs in (["study"], None)
    )
    state = State().use_upload(first).change(test_fraction=0.2)
    state = state.change(pins=(state.settings,)).use_upload(second, is_same_file=True)
    for experiment in (state.experiment, project.decode(project.encode(state.experiment))):
        results = Results(experiment)
        assert (len(results.pins[0].run.theta), len(results.run.theta)) == (2, 4)
        assert compare.table(results).rows[0] == ["Inputs", "study, campus", "study"]
    assert state.use_upload(first).settings.test_fraction == 0
    assert "earlier" not in json.loads(project.encode(state.change(pins=()).experiment))


def test_undo_passes_through_each_uploads_changes_as_far_as_memory_allows(monkeypatch):
    def visited():
        state = State()
        for data in files:
            state = state.use_upload(data).change(l2=len(state.past) + 1)
        line = []
        while state.past:
            line.append((state := state.undo()).experiment.upload)
        return line

    files = a, b, c = [read_dataset(INPUTS / "clean.csv") for _ in range(3)]
    assert visited() == [c, b, b, a, a, None]
    monkeypatch.setattr(states, "UNDO_BYTES", 2 * a.points.nbytes)
    assert visited() == [c, b, b]


def test_one_overlong_or_empty_sheet_spoils_no_other(read):
    rows = [["x", "y"], *([i, i % 2] for i in range(6))]
    book = xlsx(empty=[], long=[[1]], data=rows)
    book = far_cell("A300000", book, "long")
    assert "Sheet “long”: There are more than 200,000 rows" in read(book).notes[1]
    with pytest.raises(InputError, match="200,000 rows"):
        read(book, sheet="long")


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"%PDF-1.7", "PDF"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"MATLAB 7.3 MAT-file", "MATLAB 7.3"),
        (b'[{"x": 1, "y": 0}]', "JSON"),
        (b"<html><table>", "HTML"),
        (b"PK\x03\x04" + bytes(26) + b"mimetypeapplication/vnd.oasis.opendocument", "OpenDocument"),
        (b"<stata_dta><header>", "Stata file cannot be opened"),
    ],
)
def test_another_format_is_named(read, content, name):
    with pytest.raises(InputError, match=name):
        read(content)


def test_a_damaged_matlab_file_cannot_crash_the_process(read):
    savemat(file := io.BytesIO(), {"X": np.eye(3), "y": np.arange(3.0)})
    content = bytearray(file.getvalue())
    content[176] = 0  # the type of X's numbers, for which SciPy then has no entry
    with pytest.raises(InputError, match="MATLAB file cannot be opened"):
        read(bytes(content))
    savemat(file := io.BytesIO(), {"data": np.eye(3)})
    with pytest.raises(InputError, match="This one has: data"):
        read(file.getvalue())


def test_a_dataframe_keeps_its_categories_and_leaves_its_index():
    frame = pd.read_csv(INPUTS / "label-named-y.csv").set_index(np.arange(12) * 3)
    frame = frame.astype({"room": "category", "y": bool})
    frame.loc[3, "study"] = np.nan
    data = read_dataset(frame)
    assert data.input_names == ("study", "sleep", "room = 2", "room = 3")
    assert read_dataset(frame, frame.columns[1:3]).input_names == ("study", "sleep")
    assert "“study” has no value. Row numbers: 2." in data.notes[0]


def saved(frame, form, tmp):
    """The bytes of a table in one of the forms in which people bring it."""
    rows, file = [[*frame], *frame.to_numpy(dtype=object).tolist()], io.BytesIO()
    if form == "stata":
        frame.to_stata(file, write_index=False, version=118)
    elif form == "spss":
        pyreadstat.write_sav(frame, tmp / "a.sav")
        return (tmp / "a.sav").read_bytes()
    elif form == "matlab":
        X = pd.get_dummies(frame.iloc[:, :-1], drop_first=True).to_numpy(dtype=float)
        savemat(file, {"X": X, "y": frame.passed.to_numpy() == "yes"}, do_compression=True)
    elif form == "arff":
        kinds = ["numeric", "numeric", "{east,north,west}", "{yes,no}"]
        head = "".join(
            f"@attribute {name} {kind}\n" for name, kind in zip(frame, kinds, strict=True)
        )
        return f"% a, b\n@relation r\n{head}@data\n{lines(',', rows[1:])}".encode()
    return file.getvalue() or {"xlsx": lambda rows: xlsx(data=rows), "xls": xls}[form](rows)


def column(place, change):
    return lambda rows: [
        rows[0],
        *([*r[:place], change(r[place]), *r[place + 1 :]] for r in rows[1:]),
    ]


# Things that happen to a table without changing what it says.
HABITS = {
    "total": lambda rows: [*rows, ["Total", *(["123"] * (len(rows[0]) - 1))]],
    "footnote": lambda rows: [*rows, [], ["Source: our records"]],
    "units row": lambda rows: [
        rows[0],
        [*[""] * (len(rows[0]) - 4), "h", "kg", "place", "yes/no"],
        *rows[1:],
    ],
    "title": lambda rows: [["Marks of the spring term"], [], *rows],
    "unit": column(1, "{} kg".format),
    "percent": column(0, "{}%".format),
    "money": column(1, "€{}".format),
    "shouting": lambda rows: [
        [str(c).upper() if i % 3 == 1 else c for c in r] for i, r in enumerate(rows)
    ],
    "initials": lambda rows: [[*r[:3], r[3][0]] if i % 4 == 1 else r for i, r in enumerate(rows)],
    "ids": lambda rows: [[f"s{i}" if i else "student", *r] for i, r in enumerate(rows)],
    "index": lambda rows: [[3 * i if i else "", *r] for i, r in enumerate(rows)],
    "comments": lambda rows: [
        [*r, "late" if i == 5 else "" if i else "comment"] for i, r in enumerate(rows)
    ],
}
ORDER = [
    *("unit", "money", "percent", "initials", "shouting", "ids", "index", "units row"),
    *("comments", "total", "footnote", "title"),
]


@settings(max_examples=600)
@example(seed=0, habits=set(), form="matlab", commas=False, places=2)
@given(
    st.integers(0, 999),
    st.sets(st.sampled_from(ORDER), max_size=4),
    st.sampled_from([",", ";", "\t", "|", " ", "xlsx", "xls", "stata", "spss", "arff"]),
    st.booleans(),
    st.integers(0, 3),
)
def test_one_table_in_many_forms_gives_its_theta_or_a_message(
    tmp_path_factory, seed, habits, form, commas, places
):
    random = np.random.default_rng(seed)
    x = np.round(random.uniform(1, 99, (60, 2)), places)
    campus = random.permutation(np.tile(["east", "north", "west"], 20))
    y = random.permutation(np.tile(["no", "yes"], 30))
    frame = pd.DataFrame({"study": x[:, 0], "weight": x[:, 1], "campus": campus, "passed": y})
    clean = train(Dataset(np.column_stack([x, campus == "north", campus == "west"]), y)).theta
    if form in ("stata", "spss", "matlab", "arff"):
        content, is_ambiguous = saved(frame, form, tmp_path_factory.getbasetemp()), False
    else:
        rows = [
            [*frame],
            *([f"{a:.{places}f}", f"{b:.{places}f}", *rest] for a, b, *rest in frame.values),
        ]
        for habit in [
            each for each in ORDER if each in habits and not (each == "money" and "unit" in habits)
        ]:
            rows = HABITS[habit](rows)
        if form in ("xlsx", "xls"):
            content, is_ambiguous = xlsx(data=rows) if form == "xlsx" else xls(rows), False
        else:
            content = lines(form, rows).replace(".", "," if commas else ".").encode()
            # Three decimals may be thousands, and a separator within the cells splits them.
            is_ambiguous = (
                (places == 3 and (commas or form == ";")) or form == " " or (commas and form == ",")
            )
    try:
        data = choose(Table(read_grid(content)))
    except InputError:
        assert is_ambiguous
        return
    if is_ambiguous and len(data) < len(frame):
        assert "fields like the others" in " ".join(data.notes)
    else:
        assert train(data).theta == pytest.approx(clean, rel=1e-6, abs=1e-9)


def test_our_own_export_reads_back(read):
    results = on_stage(read_dataset(INPUTS / "three-levels.csv"), test_fraction=0.3)
    data = read(exports.points_csv(results.sample))
    assert data.points.tolist() == results.sample.data.points.tolist()


def test_a_coded_category_keeps_a_level_that_is_no_number(read):
    rows = [["children", "y"], *([["0", "1", "2", "3+"][i % 4], i // 4 % 2] for i in range(16))]
    data = read(lines(",", rows), categorical=["children"])
    assert (len(data), data.input_names[-1]) == (16, "children = 3+")


def test_a_slip_in_the_first_row_is_no_header_after_a_blank_line_either(read):
    assert read("size,result\n\n#DIV/0!,no\n1,no\n2,yes\n3,yes\n4,no\n").input_names == ("size",)


def test_numbered_classes_beside_a_total_of_marks_are_no_counts(read):
    rows = [["total", "class"], *([300 + 7 * i, i % 3 + 1] for i in range(30))]
    assert read(lines(",", rows)).classes == (1, 2, 3)
    with pytest.raises(InputError, match="look like counts"):
        read(lines(",", [["dose", "n", "died"], *([i / 2, 5, i % 4] for i in range(30))]))
