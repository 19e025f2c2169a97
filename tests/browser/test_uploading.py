"""Users' own files, through the page."""

import re
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from playground.text.numbers import typed_number
from tests.browser.test_drawing import open_project
from tests.driver import Server
from tests.test_reader import HEADER, ROWS, lines, xlsx
from tests.test_sharing import HOSTILE
from tests.test_tables import INPUTS, REFUSED, RIGHT


def choose(app, what, column, option):
    box = app.page.get_by_role(
        "combobox", name=re.compile(f"{what} of {column.replace('_', '.+')}$")
    )
    box.evaluate("box => box.scrollIntoView({block: 'center'})")
    app.settle()
    box.click()
    app.page.get_by_role("option", name=option, exact=True).click()
    return app.settle()


def choose_inputs(app, *names):
    app.press("no_inputs")
    for name in names:
        choose(app, "Role", name, "Input")
    return app


def sample(app, name):
    return app.upload(name, (INPUTS / name).read_bytes())


def theta_of(app):
    cells = (
        app.open_view("weights")
        .view.locator("table")
        .first.locator("tbody td:first-of-type")
        .all_inner_texts()
    )
    return [typed_number(cell) for cell in cells]


def said(app):
    return app.page.get_by_role("dialog").inner_text()


@pytest.mark.parametrize(
    ("name", "inputs", "theta"),
    [
        ("ex2data1.txt", (), [-25.16133, 0.2062317, 0.2014716]),
        ("challenger_data.csv", (), [15.04290, -0.2321627]),
        ("watermelon_3.0_gbk.csv", ("密度", "含糖率"), [-4.428865, 3.15833, 12.5212]),
        ("bank.csv", ("marital", "duration"), [-3.012090, -0.387496, -0.041595, 0.0035326]),
    ],
)
def test_published_results(visit, published, name, inputs, theta):
    app = visit().upload(name, (published / name).read_bytes())
    if inputs:
        choose_inputs(app, *inputs)
    assert app.press("use_data").read("formula").startswith("h = P(")
    assert theta_of(app) == pytest.approx(theta, rel=1e-5)


def test_a_workbook_with_sheets_and_a_choice_of_positive_class(visit):
    book = xlsx(old=[HEADER, *ROWS[:4]], new=[HEADER, *ROWS, [3, "?", "no"]])
    app = visit().upload("ward.xlsx", book).select("sheet", "new").select("positive", "no")
    assert "“age” has no value. Row numbers: 8." in app.page.get_by_role("dialog").inner_text()
    app.press("use_data")
    assert (app.data("points"), app.read("classes").split()) == ("6", ["yes", "no"])
    assert "size" in app.part("plot").get_attribute("aria-label")


def test_pasting_and_an_ambiguous_number(visit):
    app = visit().press("upload")
    app.page.get_by_role("tab", name="Paste").click()
    app.widget("table_text").locator("textarea").fill(
        "x\ty\n1,234\ta\n2,500\tb\n3,100\ta\n4,000\tb"
    )
    app.page.keyboard.press("Control+Enter")
    expect(app.page.locator(".lp-fault")).to_contain_text("decimal mark")
    assert app.select("decimal", "1,5").press("use_data").data("points") == "4"


def test_many_inputs_show_a_slice(visit):
    rows = [["a", "b", "c", "kind"], *([i % 7, i % 5, i % 11, i % 3 % 2] for i in range(60))]
    app = visit().upload("wide.csv", lines(",", rows).encode()).press("use_data")
    assert "slice" in app.part("plot").get_attribute("aria-label")
    assert app.part("by-score").is_visible()
    app.changing(lambda: app.select("slice0", "x₂: b").select("slice1", "x₃: c"))
    assert app.part("plot").get_attribute("data-ranges") == "-0.24,4.24,-0.6,10.6"


def test_names_stay_text_and_rows_stay_private(visit, server):
    rows = [
        [*HOSTILE[:2], "label"],
        *([98765.25 + i, i % 4, HOSTILE[[0, 3, 1][i % 3]]] for i in range(12)),
    ]
    app = visit().upload(
        "odd.xlsx", xlsx(data=[[f" {c}" if isinstance(c, str) else c for c in row] for row in rows])
    )
    assert HOSTILE[0] in app.page.get_by_role("dialog").inner_text()
    app.press("use_data")
    for view in ("weights", "reference", "loss", "points"):
        app.open_view(view)
        assert (
            app.page.locator('img[src="x"], .katex, a[href="u"], strong:text-is("b")').count() == 0
        )
        if view == "loss":
            expect(app.page.locator(".legendtext").filter(has_text="**b** $x^2$")).to_have_count(1)
    assert app.part("classes").get_by_title(HOSTILE[0]).text_content() == "<img src=x oner…"

    saved = app.press("share").download("project")
    assert "98765" not in app.page.url + server.log() + str(
        app.page.evaluate("({...localStorage})")
    )
    other = visit(app.page.url)
    assert other.data("points") == "0"
    other.changing(lambda: open_project(other, saved))
    assert other.read("formula") == app.read("formula")


@pytest.mark.skipif(sys.platform != "linux", reason="It looks at open files through /proc")
def test_a_large_upload_never_touches_the_disk(visit, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with Server() as server:
        app, process = visit(on=server), server.process
        app.press("upload")
        opened, done = set(), threading.Event()

        def watch():
            while not done.is_set():
                for link in Path(f"/proc/{process.pid}/fd").iterdir():
                    with suppress(OSError):  # closed in the meantime
                        opened.add(str(link.readlink()))

        threading.Thread(target=watch).start()
        try:
            content = lines(",", [HEADER, *ROWS * 30_000]).encode()
            file = {"name": "large.csv", "mimeType": "text/csv", "buffer": content}
            app.widget("table_file").locator("input").set_input_files(file)
            app.widget("use_data").wait_for()
        finally:
            done.set()
        assert len(content) > 2**20
        assert [path for path in opened if path.startswith(str(tmp_path))] == []
        assert "of the 180,000 points" in app.press("use_data").read("status")
        app.page.close()


def test_a_classs_name_stays_text_on_a_slider(visit):
    names = ["**b** $x$ :red[r]", "www.example.org", "![i](u) :smile:"]
    rows = [["x", "label"], *([i % 5, names[i % 3]] for i in range(12))]
    app = visit().upload("a.csv", lines(",", rows).encode()).press("use_data")
    app.press("options").press("by_hand")
    hand = app.widget("hand")
    assert all(hand.get_by_role("slider", name=f"z({name}) θ₀").count() for name in names)
    assert hand.locator("a, img, strong, .katex").count() == 0


def test_every_sample_in_the_page(visit):
    app = visit("view=weights")
    for name, (theta, _, note) in RIGHT.items():
        assert note in said(sample(app, name)), name
        assert theta_of(app.press("use_data")) == pytest.approx(theta, abs=6e-5), name
    for name, cause in REFUSED.items():
        assert cause in said(sample(app, name))
        app.page.keyboard.press("Escape")
        app.settle()


def test_the_preview_accounts_for_every_column_and_class(visit):
    app = sample(visit(), "sparse-columns.csv")
    assert "Classes: 0 (6), 1 (6)." in said(app)
    card = app.widget("card_unused_1").inner_text()
    assert all(part in card for part in ("resit_mark", "40\n41", "Missing: 6", "mostly empty"))
    assert "“resit_mark” has no value" in said(choose(app, "Role", "resit_mark", "Input"))


def test_a_class_named_na_can_be_kept(visit):
    app = choose(sample(visit(), "class-named-NA.csv"), "Role", "region", "Label")
    assert "“NA”, which was read as no value" in said(app)
    app.widget("classes").get_by_role("combobox").click()
    app.page.get_by_role("option", name="NA (6)").click()
    expect(app.page.get_by_role("dialog")).to_contain_text("Rows used: 12 of 12")


def test_counts_are_marked_drawn_and_kept(visit):
    app = choose(sample(visit(), "counts.csv"), "Role", "tested", "Trials").press("use_data")
    assert theta_of(app) == pytest.approx([-3.147355, 0.099330], abs=1e-6)
    app.page.mouse.move(*app.spot(30, 0.45))
    assert app.read("tip").startswith("died: 9 of 20")
    saved, other = app.press("share").download("project"), visit()
    other.changing(lambda: open_project(other, saved))
    assert "Rows used: 6 of 6. Inputs: 1. Classes: not died (54), died (66)" in said(
        other.press("upload")
    )


def test_reopening_shows_the_table_and_a_pin_compares_two_choices(visit):
    app = sample(visit("view=compare"), "three-levels.csv")
    choose(app, "Reference level", "campus", "vs west").press("use_data").press("pin")
    assert "campus = north" in app.select("level", "campus = north").part("plot").get_attribute(
        "aria-label"
    )
    assert "against west" in said(app.press("upload"))
    choose(app, "Role", "campus", "Unused").press("use_data")
    assert "Pin 1: Inputs study, campus" in app.read("legend")
    app.changing(app.part("undo").click)
    assert "against west" in said(app.press("upload"))


def test_a_coded_column_becomes_a_category(visit):
    app = choose(sample(visit(), "label-named-y.csv"), "Type", "room", "Category")
    assert "“room” against 1" in said(app)


def test_pasted_rows_replace_a_file_and_an_empty_sheet_keeps_the_picker(visit):
    app = visit().upload("ward.xlsx", xlsx(data=[HEADER, *ROWS], blank=[])).select("sheet", "blank")
    assert "sheet is empty" in said(app)
    assert "Rows used: 6" in said(app.select("sheet", "data"))
    app.page.get_by_role("tab", name="Paste").click()
    app.widget("table_text").locator("textarea").fill(lines("\t", [HEADER, *ROWS[:4]]))
    app.page.keyboard.press("Control+Enter")
    expect(app.page.get_by_role("dialog")).to_contain_text("Pasted rows. Rows used: 4 of 4")


def test_a_card_can_be_changed_back_and_forth(visit):
    app = sample(visit(), "clean.csv")
    for role, inputs in [("Unused", 1), ("Input", 2), ("Unused", 1), ("Input", 2)]:
        assert f"Inputs: {inputs}." in said(choose(app, "Role", "exam", role))
        assert app.page.get_by_role("combobox", name="Role of exam").input_value() == role
