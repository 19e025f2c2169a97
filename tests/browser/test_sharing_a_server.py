"""A lost connection, a full server, work that is overtaken, and new code."""

import gzip
import re
import shutil
import urllib.request

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.memory import csv, normal
from tests.browser.conftest import also_in_firefox
from tests.browser.test_overlapping import in_the_address
from tests.driver import ROOT, Server
from tests.relay import Relay

TABLE = csv(normal(60_000, 2))  # which takes two messages each way


def edited_upload(app):
    app.upload("ward.csv", TABLE).press("use_data").changing(lambda: app.click_at(1, 1))
    app.unfold("penalties").enter("l2", 7)
    expect(app.page.locator("html")).to_have_attribute("data-backup", "whole")
    return app.read("formula")


def test_an_upload_and_its_edits_outlast_a_cut_connection_and_a_restart(visit):
    with Server(options=["--server.disconnectedSessionTTL=1"]) as server:
        relay = Relay(server)
        app = visit(on=relay)
        formula, visit_before = edited_upload(app), app.part("undo").is_enabled()
        relay.cut()
        app.page.wait_for_timeout(4000)
        relay.mend()
        expect(app.part("undo")).to_be_disabled()  # so this is a new visit
        expect(app.stage).to_have_attribute("data-points", "60001")
        assert (visit_before, app.settle().read("formula")) == (True, formula)
        assert app.box("l2").input_value() == "7"

        server.stop()
        app.click_at(-1, 1)  # drawn while there is no server
        server.start()
        expect(app.stage).to_have_attribute("data-points", "60002")
        assert app.page.evaluate("JSON.stringify(localStorage).length") < 200
        assert "Traceback" not in server.log()
        app.page.close()
        app.faults.clear()  # the browser logged the lost connection


def test_a_reload_asks_first_only_if_it_would_lose_an_upload(visit):
    app, asked = visit("dataset=rings").press("resample"), []
    app.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    app.page.reload()
    edited_upload(app.ready())
    app.press("share").download("project")
    assert asked == []
    app.page.reload()
    expect(app.ready().part("status")).to_contain_text("only as long as their tab")
    assert asked == ["beforeunload"]


def test_a_full_server_says_so_and_loses_nothing(visit, monkeypatch):
    monkeypatch.setenv("PLAYGROUND_MEGABYTES", "390")
    with Server() as server:
        app = visit(on=server)
        dialog = app.page.get_by_role("dialog")
        app.press("upload").give("table_file", {"wide.csv": csv(normal(200_000, 30) > 0, "%d")})
        expect(dialog).to_contain_text(re.compile(r"needs about \d+ MB"))
        app.give("table_file", {"ward.csv": TABLE})
        app.press("use_data").unfold("models").enter("hidden", 6).open_view("reference")
        expect(app.view).to_contain_text("Use fewer rows")
        assert app.enter("hidden", 0).data("points") == "60000"
        app.page.close()


def test_a_file_that_there_is_no_room_to_receive_is_refused_in_words(visit, monkeypatch):
    monkeypatch.setenv("PLAYGROUND_MEGABYTES", "200")
    with Server() as server:
        app = visit(on=server).upload("ward.csv", TABLE)
        expect(app.page.get_by_role("dialog")).to_contain_text("no room to receive")
        app.open("dataset=spiral&samples=5000&hidden=16_16_16_16_16&steps=30")
        expect(app.part("status")).to_contain_text("needs about")
        assert app.enter("hidden", 0).data("cost")
        app.page.close()


def test_a_stroke_stops_the_training_that_it_makes_pointless(visit):
    app = visit("dataset=spiral&samples=5000&hidden=16_16_16_16&steps=10")
    before = app.data("scene")
    app.press("options").box("steps").fill("30000")
    app.page.keyboard.press("Enter")
    app.widget("progress-stage").get_by_role("progressbar").wait_for()
    app.page.keyboard.press("Escape")
    app.page.wait_for_timeout(350)
    app.click_at(4, 4)
    expect(app.stage).not_to_have_attribute("data-scene", before)
    assert app.data("points") == "5001"


@also_in_firefox
def test_changes_that_redraw_only_the_stage_leave_the_whole_page_true(visit):
    app = visit("dataset=moons").unfold("penalties")
    page = app.page.locator("[data-page]")
    number = page.get_attribute("data-page")
    app.press("resample").enter("l2", 3).enter("learning_rate", 0.7)
    app.changing(lambda: app.click_at(3, 3)).changing(app.part("undo").click)
    app.changing(app.part("undo").click)
    assert page.get_attribute("data-page") == number
    assert (app.box("l2").input_value(), app.box("learning_rate").input_value()) == ("3", "0.5")
    settings = in_the_address(app)
    assert (settings.seed, settings.l2, settings.learning_rate) == (1, 3, 0.5)
    expect(app.enter("degree", 3).widget("terms").locator("button").first).to_be_disabled()
    expect(app.enter("l2", "x").widget("notices")).to_contain_text("x")


def test_going_back_to_an_address_that_waits_for_the_browser_redraws_the_page(visit):
    app = visit("dataset=moons")
    app.page.evaluate(
        "history.pushState({}, '', '?dataset=upload'); history.pushState({}, '', '?')"
    )
    app.page.go_back()
    expect(app.part("status")).to_contain_text("only as long as their tab")


def test_a_page_that_was_lost_on_its_way_is_drawn_again(visit):
    app = visit("dataset=moons")
    app.page.locator("[data-page]").evaluate("mark => (mark.dataset.page = 'earlier')")
    expect(app.press("resample").page.locator("[data-page]")).to_have_attribute(
        "data-page", re.compile(r"\d")
    )


@pytest.mark.parametrize(
    ("file", "old"),
    [("app/page.py", "{text('page.title')}</h1>"), ("text/en.toml", 'Logistic Playground"')],
)
def test_pushed_code_reaches_a_running_app_and_costs_no_upload(visit, tmp_path, file, old):
    for name in ("playground", "datasets", ".streamlit"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "app.py", tmp_path)
    with Server(folder=tmp_path) as server:
        app = visit(on=server)
        formula, path = edited_upload(app), tmp_path / "playground" / file
        path.write_text(path.read_text("utf-8").replace(old, f"New {old}"), "utf-8")
        app.page.wait_for_timeout(2100)
        expect(app.press("more_datasets").page.locator("h1")).to_contain_text("New")
        expect(app.stage).to_have_attribute("data-points", "60001")
        assert (app.settle().read("formula"), "Traceback" in server.log()) == (formula, False)
        app.page.close()


def test_the_server_itself_loads_no_large_library_and_compresses_its_scripts(visit):
    with Server() as server:
        app = visit("dataset=blobs&view=reference", on=server)
        expect(app.view).to_contain_text("Training accuracy")
        app.open_view("race").upload("ward.csv", TABLE).press("use_data")
        loaded = " ".join(each.path for each in psutil.Process(server.process.pid).memory_maps())
        assert re.findall("/(numpy|pandas|pyarrow|sklearn|scipy)/", loaded)[0] == "numpy"
        assert not re.search("/(pandas|pyarrow|sklearn|scipy)/", loaded)
        script = app.page.evaluate("document.querySelector('script[src]').src")
        packed = urllib.request.Request(script, headers={"Accept-Encoding": "gzip"})
        plain, packed = (urllib.request.urlopen(each).read() for each in (script, packed))
        assert gzip.decompress(packed) == plain
        app.page.close()
