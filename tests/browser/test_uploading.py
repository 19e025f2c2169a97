"""Users' own files, through the page."""

import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.test_drawing import open_project
from tests.driver import Server
from tests.test_reader import HEADER, ROWS, lines, xlsx
from tests.test_sharing import HOSTILE


def choose_inputs(app, *names):
    box = app.widget("inputs")
    box.get_by_role("button", name="Clear all").click()
    for name in names:
        app.settle()
        box.get_by_role("combobox").fill(name)
        app.page.get_by_role("option", name=name, exact=True).click()
    app.page.get_by_text("Your data").last.click()
    return app.settle()


@pytest.mark.parametrize(
    ("name", "inputs", "theta"),
    [
        ("ex2data1.txt", (), ["−25.16133", "0.206232", "0.201472"]),
        ("challenger_data.csv", (), ["15.0429", "−0.232163"]),
        ("watermelon_3.0_gbk.csv", (), ["−4.428865", "3.15833", "12.5212"]),
        ("bank.csv", ("duration",), ["−3.255935", "0.003549553"]),
    ],
)
def test_published_results(visit, published, name, inputs, theta):
    app = visit().upload(name, (published / name).read_bytes())
    if inputs:
        choose_inputs(app, *inputs)
    assert app.press("use_data").read("formula").startswith("h = P(")
    assert app.open_view("weights").view.locator("tbody td").all_inner_texts() == theta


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
    app.changing(lambda: app.select("slice1", "x₃: c"))
    assert app.part("plot").get_attribute("data-ranges").split(",")[3] == "10.6"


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
