"""Lessons, languages, the presenter view, teachers' links and accessibility."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from playground.text import language
from tests.browser.conftest import also_in_firefox
from tests.driver import ROOT, Server
from tests.test_lessons import LESSONS

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
LATIN_IN_CHINESE = {
    "BFGS",
    "Softmax",
    "Sigmoid",
    "Adam",
    "English",
    "scikit",
    "learn",
    "tanh",
    "ReLU",
    "softmax",
    "dist",
}


@pytest.mark.parametrize("code", ["en", "zh"])
def test_every_step_of_every_lesson(visit, code):
    language.set(code)
    app = visit(f"lang={code}").press("open_lessons").press("lesson_outlier")
    side = app.page.locator(".st-key-side")
    for lesson in LESSONS:
        for number, step in enumerate(lesson.steps, 1):
            expect(side.get_by_role("heading")).to_have_text(str(lesson.title))
            assert f"lesson={lesson.slug}&step={number}" in app.page.url
            words = app.press("reveal").widget("explanation").inner_text()
            assert not re.search(
                r"[{}]\w+}|\bnan\b|\*\*", side.inner_text().replace(step.formula, "")
            )
            assert str(step.explanation).partition("{")[0][:12] in words
            assert app.page.locator(".katex-error, .lp-fault").count() == 0
            if code == "zh":
                shown = app.stage.inner_text() + side.locator("p").evaluate_all(
                    "all => all.map(e => e.innerText).join(' ')"
                )
                assert set(re.findall(r"[A-Za-z]{4,}", shown)) <= LATIN_IN_CHINESE
            if step is not LESSONS[-1].steps[-1]:
                app.press("next")
    assert app.page.locator(".st-key-next button").first.is_disabled()


@also_in_firefox
def test_a_goal_is_noticed_and_the_state_goes_to_the_playground(visit):
    app = visit("lesson=outlier&step=2")
    assert "not reached" in app.widget("side").inner_text()
    app.changing(lambda: app.slider("outlier").press("End"))
    assert "Goal reached" in app.widget("side").inner_text()
    assert "with 8 wrong against 2 before" in app.widget("explanation").inner_text()
    app.page.reload()
    app.ready().press("open_in_playground")
    assert "from 2 wrong to 8" in app.read("headline")
    assert app.widget("dataset").is_visible()


def test_a_lesson_does_not_cost_the_drawing(visit):
    app = visit("dataset=rings")
    app.changing(lambda: app.click_at(2, 2)).press("open_lessons").press("lesson_xor").press(
        "next"
    ).press("previous")
    assert app.press("free_play").data("points") == "201"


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
    "query", ["", "dataset=iris&hidden=2&view=weights&lang=zh", "lesson=gradient", "degree=99"]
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
