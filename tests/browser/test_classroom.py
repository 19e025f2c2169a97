"""Languages, the presenter view, teachers' links and accessibility."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.driver import ROOT, Server

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"


def test_the_browser_picks_the_language_and_switching_loses_nothing(visit):
    app = visit("dataset=moons&view=weights", locale="zh-CN")
    app.changing(lambda: app.click_at(3, 3)).select("optimizer", "牛顿法")
    formula = app.read("formula")
    assert "收敛" in app.read("status")
    app.press("language-0")
    assert "Converged" in app.read("status")
    assert (app.read("formula"), app.data("points")) == (formula, "201")
    assert app.widget("optimizer").get_by_role("combobox").input_value() == "Newton's method"
    assert "Converged" in visit(app.page.url, locale="zh-CN").read("status")


def test_the_presenter_view_fills_the_screen(visit):
    app = visit("dataset=rings&degree=2").press("presenter")
    assert app.stage.bounding_box()["width"] > 1300
    assert float(app.stage.evaluate("stage => getComputedStyle(stage).fontSize")[:-2]) > 19
    expect(app.part("status")).to_be_in_viewport(ratio=1)


def test_a_teachers_link_shows_only_chosen_controls(visit):
    app = visit("dataset=rings").press("share")
    app.widget("restrict").locator("label").click()
    app.widget("shown_controls").get_by_role("combobox").fill("Learning")
    app.page.get_by_role("option", name="Learning rate α").click()
    expect(app.page.locator("code")).to_contain_text("controls=learning_rate")
    student = visit(app.page.locator("code").inner_text())
    assert student.page.locator('[class*="st-key-control_"]').count() == 1
    assert "controls=learning_rate" in student.nudge("learning_rate", 1).page.url


def test_embedding(visit, server):
    app = visit()
    app.page.set_content(
        f'<iframe src="{server.url}/?embed=true&dataset=xor" width="1200" height="740"></iframe>'
    )
    framed = type(app)(app.page, server.url, app.page.frame_locator("iframe")).ready()
    assert framed.changing(lambda: framed.click_at(0.5, 0.5)).data("points") == "201"


def test_every_control_of_the_stage_is_reached_by_tab(visit):
    app = visit("dataset=rings")
    app.changing(lambda: app.click_at(2, 2)).part("tool-add").focus()
    reached = set()
    for _ in range(26):
        reached.add(
            app.stage.evaluate("stage => stage.getRootNode().activeElement?.dataset.testid")
        )
        app.page.keyboard.press("Tab")
    usable = app.stage.locator(":is(button, input, select):visible:enabled")
    assert set(usable.evaluate_all("all => all.map(each => each.dataset.testid)")) <= reached
    assert "201 points" in app.part("summary").text_content()


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed: run `npm ci`")
@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(
    "query",
    [
        "",
        "dataset=iris&hidden=2&view=weights&lang=zh",
        "lesson=gradient",
        "lesson=cost&step=3",
        "degree=99",
        "dataset=real_tumors&view=weights",
    ],
)
def test_axe_finds_no_serious_fault(visit, query, scheme):
    app = visit(query, color_scheme=scheme)
    app.page.add_script_tag(path=AXE)
    ours = (
        "[data-testid=stBidiComponent], .st-key-header, .stHtml,"
        ' .stMarkdown, [class*="st-key-dataset-"], [class*="st-key-terms-"]'
    )
    found = app.page.evaluate("ours => axe.run(ours)", ours)
    assert found["passes"]
    serious = [each for each in found["violations"] if each["impact"] in ("serious", "critical")]
    assert [
        (each["id"], node["html"][:200], node["failureSummary"])
        for each in serious
        for node in each["nodes"]
    ] == []


def test_a_third_language_is_reached_by_the_switch_and_by_the_browser(visit, tmp_path):
    for name in ("playground", "datasets", ".streamlit"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "app.py", tmp_path)
    folder = tmp_path / "playground" / "text"
    table = (folder / "__init__.py").read_text("utf-8")
    (folder / "__init__.py").write_text(table.replace('"中文"', '"中文", "de": "Deutsch"'), "utf-8")
    (folder / "de.toml").write_text('[page]\nshare = "Teilen"', "utf-8")
    with Server(folder=tmp_path) as server:
        app = visit(on=server)
        app.page.get_by_role("button", name="Deutsch").click()
        for each in (app, visit(on=server, locale="de-AT")):
            expect(each.widget("share")).to_contain_text("Teilen")
            each.page.close()
