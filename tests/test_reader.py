"""Files as people really save them."""

import io
import zipfile

import openpyxl
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from playground import InputError, read_dataset
from playground.data import gallery
from playground.data.readers.columns import choose
from playground.data.readers.files import read_grid
from playground.data.readers.table import Table
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
HEADER = ["size", "age", "result"]
ROWS = [
    [1.5, 30, "no"],
    [2.25, 41, "yes"],
    [0.5, 52, "no"],
    [3.75, 63, "yes"],
    [2.5, 38, "no"],
    [4.0, 70, "yes"],
]


def lines(separator=",", rows=(HEADER, *ROWS)):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def xlsx(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def xls(rows):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("data")
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            sheet.write(r, c, cell)
    book.save(file)
    return file.getvalue()


FORMS = {
    "clean": lines(),
    "tabs": lines("\t"),
    "bars": lines("|"),
    "aligned with spaces": "".join(f"  {a:>6}  {b:>4} {c}\n" for a, b, c in [HEADER, *ROWS]),
    "space after commas": lines(", "),
    "decimal commas": lines(";").replace(".", ","),
    "decimal commas and spaces": lines(" ").replace(".", ","),
    "quoted decimal commas": lines(
        ",", [[f'"{cell}"'.replace(".", ",") for cell in row] for row in [HEADER, *ROWS]]
    ),
    "separator line": "sep=;\n" + lines(";"),
    "titles": "Tumor study, spring\nWard 3\n\n" + lines(),
    "padded title": "Tumor study;;\n;;\n" + lines(";"),
    "units row": lines(",", [HEADER, ["(cm)", "(years)", ""], *ROWS]),
    "blank rows": lines().replace("\n", "\n\n,,\n"),
    "blank columns": lines(",", [["", a, "", b, c] for a, b, c in [HEADER, *ROWS]]),
    "trailing separator": lines().replace("\n", ",\n"),
    "trailing separator in rows only": lines(",", [HEADER]) + lines(",", ROWS).replace("\n", ",\n"),
    "windows line ends": lines().replace("\n", "\r\n"),
    "old mac line ends": lines().replace("\n", "\r"),
    "byte order mark": lines().encode("utf-8-sig"),
    "utf-16": lines("\t").encode("utf-16"),
    "utf-16 unmarked": lines().encode("utf-16-le"),
    "label spellings": lines().replace("2.25,41,yes", "2.25,41, YES ").replace("52,no", "52,No"),
    "id column": lines(
        ",", [["Patient ID", *HEADER], *([90 - 7 * i, *row] for i, row in enumerate(ROWS))]
    ),
    "pandas index": lines(",", [["", *HEADER], *([i, *row] for i, row in enumerate(ROWS))]),
    "R row names": lines(" ", [HEADER, *([i + 1, *row] for i, row in enumerate(ROWS))]),
    "footer": lines() + "Total,14.5,\nSource: ward records\n",
    "xlsx": xlsx(data=[HEADER, *ROWS]),
    "xlsx with a cover and a title": xlsx(
        cover=[["Read me"]],
        empty=[],
        data=[[], [None, "Study"], *([None, *row] for row in [HEADER, *ROWS])],
    ),
    "xls": xls([HEADER, *ROWS]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(read, form):
    data = read(FORMS[form])
    assert data.points.tolist() == [row[:2] for row in ROWS]
    assert data.labels.tolist() == [row[2] for row in ROWS]
    assert (data.input_names, data.classes) == (("size", "age"), ("no", "yes"))


@pytest.mark.parametrize(
    "content",
    [lines(",", ROWS), lines(";", ROWS).replace(".", ","), "A study\n" + lines("\t", ROWS)],
)
def test_no_header(read, content):
    assert read(content).points.tolist() == [row[:2] for row in ROWS]


@pytest.mark.parametrize(
    ("encoding", "names", "no", "yes"),
    [
        ("gbk", ("密度", "含糖率"), "否", "是"),
        ("cp1252", ("Größe", "durée"), "bénin", "élevé"),
        ("utf-8", ("Größe", "年龄"), "良性", "恶性"),
    ],
)
def test_encodings(read, encoding, names, no, yes):
    rows = [[*names, "c"], *([a, b, yes if c == "yes" else no] for a, b, c in ROWS)]
    data = read(lines(",", rows).encode(encoding))
    assert (data.input_names, data.classes) == (names, (no, yes))


@pytest.mark.parametrize(
    "classes",
    [
        (0, 1),
        (-1, 1),
        (2, 1),
        ("No", "Yes"),
        ("FALSE", "TRUE"),
        ("benign", "Malignant"),
        ("否", "是"),
        ("not admitted", "admitted"),
        ("-", "+"),
        ("normal", "abnormal"),
    ],
)
def test_the_positive_class_is_the_one_that_people_mean(read, classes):
    content = lines(",", [HEADER, *([a, b, classes[c == "yes"]] for a, b, c in ROWS)])
    assert read(content).classes == classes
    assert read(content, positive=classes[0]).classes == classes[::-1]


def test_rows_left_out_are_counted_by_row_number(read):
    extra = "\n?,1,no\n1,NA,yes\n1,2,\nabout 3,2,no\n1,5,20,yes\n1,no\ninf,2,no\n1,2,see notes\n"
    data = read(lines(",", [HEADER, *ROWS * 3]) + extra)
    assert len(data) == 18
    assert data.notes == (
        "Left out 2 because the row does not have 3 fields like the others. Row numbers: 25, 26.",
        "Left out 1 because “result” has no value. Row numbers: 23.",
        "Left out 1 because “result” is none of the classes kept, as in “see notes”. "
        "Row numbers: 28.",
        "Left out 1 because “size” has no value. Row numbers: 21.",
        "Left out 2 because “size” is not a usable number, as in “about 3”. Row numbers: 24, 27.",
        "Left out 1 because “age” has no value. Row numbers: 22.",
    )


def test_a_slip_in_the_first_row_does_not_make_it_the_header(read):
    data = read("size,result\n#DIV/0!,no\n1,no\n2,yes\n3,Yes.\n4,ｎｏ\n")
    assert (data.input_names, data.y.tolist()) == (("size",), [0, 1, 1, 0])
    assert data.notes[-1].endswith("Row numbers: 2.")


def test_a_workbooks_row_numbers_are_the_spreadsheets(read):
    data = read(xlsx(data=[[], [], HEADER, *ROWS, [None, 3, "no"]]))
    assert data.notes[0].endswith("Row numbers: 10.")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "2,000", "3"], [1234.5, 2000, 3]),
        (["1.234,5", "2.000", "3"], [1234.5, 2000, 3]),
        (["1 234,5", "−2", "1E3"], [1234.5, -2, 1000]),
        (["12%", "7.5%", "-1%"], [12, 7.5, -1]),
        (["$1,200.50", "$3", "-$4"], [1200.5, 3, -4]),
        (["1.234", "2.500", "3"], [1.234, 2.5, 3]),
        (["(1.5)", "2.5-", "－３．５"], [-1.5, -2.5, -3.5]),
    ],
)
def test_numbers_as_people_write_them(read, cells, values):
    assert (
        read(lines("\t", [["x", "y"], *zip(cells, "aba", strict=True)])).points[:, 0].tolist()
        == values
    )


def test_an_ambiguous_number_is_left_to_the_user(read):
    content = "x;y\n5;a\n1,234;b\n2,500;a\n"
    with pytest.raises(InputError, match="row 3 of “x”, 1,234"):
        read(content)
    assert read(content, decimal=",").points[1] == 1.234
    assert read(content, decimal=".").points[1] == 1234


def test_choices(read):
    rows = [
        ["Sex", "Age", "Kind"],
        *(["male" if i % 2 else "Female", 20 + 3 * i, "abc"[i % 3]] for i in range(12)),
    ]
    book = xlsx(first=[HEADER, *ROWS], second=rows)
    data = read(
        book, sheet="second", inputs=["sex", 1], label="KIND", classes=["a", "c"], positive="a"
    )
    assert (data.input_names, data.classes, len(data)) == (("Sex = male", "Age"), ("c", "a"), 8)
    assert data.points[:2].tolist() == [[0, 20], [0, 26]]
    assert read(book, sheet=1, label="Kind", positive="b").classes == ("not b", "b")
    assert read("9,8,7\n1,2,0\n3,4,1\n", header=1).input_names == ("9", "8")


def far_cell(reference, content=None, sheet="Sheet"):
    book = openpyxl.load_workbook(io.BytesIO(content)) if content else openpyxl.Workbook()
    book[sheet]["A1"] = book[sheet][reference] = 1
    book.save(file := io.BytesIO())
    return file.getvalue()


def bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", bytes(201 * 2**20))
    return file.getvalue()


REFUSED = {
    "empty": lambda: "\n\n",
    "Only one column": lambda: "x\n1\n2\n",
    "no rows of data": lambda: "a,b\n",
    "20 MB": lambda: "1,2\n" * (5 * 2**20 + 1),
    "200,000 rows": lambda: "1,0\n2,1\n" * 100_001,
    "1,000 columns": lambda: lines(",", [range(1002)] * 3),
    "limit is 50": lambda: lines(",", [[i + 0.5] * 51 + [i % 2] for i in range(6)]),
    "12 classes": lambda: lines(",", [["x", "label"], *([i, f"k{i % 12}"] for i in range(48))]),
    "looks like a measurement": lambda: lines(
        ",", [["x", "price"], *([i % 17, i * 1.5] for i in range(30))]
    ),
    "at least two classes": lambda: lines(",", [["x", "y"], *([i / 2, "a"] for i in range(20))]),
    "quotation mark": lambda: lines().replace("2.5,", '"2.5,'),
    "has 2 names": lambda: "size,result\n" + lines(",", ROWS),
    "neither a format": lambda: bytes(range(256)),
    "damaged": lambda: FORMS["xlsx"][:-40],
    "unpacks to more than 200 MB": bomb,
    "spans more than": lambda: far_cell("ALK199999"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_their_cause(read, cause):
    with pytest.raises(InputError, match=cause):
        read(REFUSED[cause]())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"label": "colour"}, "size, age, result"),
        ({"positive": "maybe"}, "no, yes"),
        ({"inputs": [2], "label": 2}, "both"),
        ({"header": 99}, "Row 99"),
    ],
)
def test_wrong_choices_are_named(read, options, cause):
    with pytest.raises(InputError, match=cause):
        read(lines(), **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere"):
        read_dataset(tmp_path / "nowhere.csv")


@st.composite
def damaged(draw):
    content = FORMS[draw(st.sampled_from(list(FORMS)))]
    content = bytearray(content.encode() if isinstance(content, str) else content)
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(content)))
        content[at : at + draw(st.integers(0, 8))] = draw(st.binary(max_size=4))
    return bytes(content)


PIECES = [
    "1",
    "0",
    "2.5",
    "1,234",
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\r",
    '"',
    "a",
    "是",
    "NA",
    "%",
    "-",
    "1e999",
    "label",
    "id",
]


@settings(max_examples=1500)
@given(
    st.binary(max_size=200)
    | damaged()
    | st.lists(st.sampled_from(PIECES), max_size=40).map(lambda parts: "".join(parts).encode())
)
def test_no_bytes_raise_anything_but_input_error(content):
    try:
        data = choose(Table(read_grid(content)))
    except InputError as fault:
        assert str(fault)
    else:
        assert len(data.points) == len(data.labels) > 0


def test_a_teachers_file_joins_the_gallery(tmp_path, monkeypatch):
    monkeypatch.setattr(gallery, "FOLDER", tmp_path)
    (tmp_path / "ward.csv").write_text(FORMS["decimal commas"])
    (tmp_path / "broken.csv").write_text("just words")
    assert {"ward.csv", "broken.csv"} < gallery.entries().keys()
    assert Results(Experiment(opening({"dataset": "ward.csv"}))).sample.input_names == (
        "size",
        "age",
    )
    assert Results(Experiment(opening({"dataset": "broken.csv"}))).prompt.startswith(
        "datasets/broken.csv:"
    )
