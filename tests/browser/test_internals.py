"""What the app assumes of Streamlit beyond its documentation. An upgrade that breaks it fails here.

Also relied on, and tested elsewhere: the rerun on reconnecting (a reload and a restart lose
nothing), uploads kept off the disk (test_uploading.py), and the address under /~/+/ (hosting).
"""

import os
import re
import subprocess
import sys

from playwright.sync_api import expect

from tests.driver import ROOT, Server

APP = ROOT / "playground" / "app"
PAGES = [
    "dataset=xor&hidden=2&view=weights",
    "lesson=likelihood&step=2&present=1",
    "lesson=likelihood&step=4",
    "dataset=blobs&view=step&more=1~10",
    "view=points",
    "view=threshold",
    "view=threshold&judged_by=prices",
    "view=predict&terms=log(x1)",
    "degree=99&lang=en",
    "dataset=spiral&samples=5000&hidden=16_16_16_16&l2=1&view=race",
]
# Notes each selector that ever matches, since some do so only while the page is at work.
WATCH = """selectors => {
    window.matched = new Set();
    new MutationObserver(() => selectors.forEach(s => document.querySelector(s) && matched.add(s)))
        .observe(document, {subtree: true, childList: true, attributes: true});
}"""


def selectors(sheet):
    rules = re.findall(r"^\s*([^@/\n][^{\n]*) \{ ", (APP / sheet).read_text("utf-8"), re.MULTILINE)
    return [
        one.replace("::before", "") for rule in rules for one in re.split(r", (?![^(]*\))", rule)
    ]


def test_every_selector_for_streamlits_markup_matches_something(visit):
    app, wanted, matched = visit(), selectors("streamlit.css"), set()
    app.page.add_init_script(f"({WATCH})({wanted})")
    for query in PAGES:
        app.open(query).press("skip" if "lesson" in query else "more_datasets")
        app.page.set_viewport_size({"width": 600, "height": 768})
        app.settle().page.set_viewport_size({"width": 1366, "height": 768})
        app.press("presenter").press("presenter").press("open_lessons")
        matched |= set(app.page.evaluate("[...matched]"))
    app.open("controls=l2").press("share")
    matched |= set(app.page.evaluate("[...matched]"))
    app.open("").press("open_lessons").press("open_write").press("write_blank").press("write_add")
    app.press("set_homework").widget("own_samples").locator("label").click()
    expect(app.page.get_by_role("dialog")).to_contain_text("The same data for everyone")
    matched |= set(app.page.evaluate("[...matched]"))
    assert len(wanted) > 25
    assert set(wanted) - matched == set()


def test_no_other_file_leans_on_streamlits_insides():
    insides = r'streamlit\.runtime|starlette|data-testid="st[A-Z]|\.st[A-Z]|--st-|~/\+|run_every'
    sources = (path for end in ("py", "js", "css") for path in APP.parent.rglob(f"*.{end}"))
    found = {path.name for path in sources if re.search(insides, path.read_text("utf-8"))}
    assert found == {"internals.py", "streamlit.css", "component.js"}


def test_each_pill_shows_its_own_picture(visit):
    buttons = visit().widget("dataset").locator("button")
    pictures = buttons.evaluate_all(
        "all => all.map(b => getComputedStyle(b, '::before').backgroundImage)"
    )
    assert len(set(pictures)) == 10
    assert all("data:image/png" in picture for picture in pictures)


def test_the_stage_takes_the_pages_theme(visit):
    app = visit(color_scheme="dark")
    style = "(node, name) => getComputedStyle(node)[name]"
    assert app.stage.evaluate(style, "color") == "rgb(238, 241, 246)"
    assert "Source Sans" in app.stage.evaluate(style, "fontFamily")
    assert app.part("scrub").evaluate(style, "accentColor") == "rgb(86, 180, 233)"


def test_the_stages_code_is_sent_once(visit):
    app, frames = visit(), []
    app.page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame))
    )
    app.open("dataset=rings").press("resample").press("resample")
    assert sum(b"class Player" in frame for frame in frames) == 1


def test_a_scene_that_overtakes_the_first_leaves_the_stage_alive(visit):
    app = visit("dataset=xor&hidden=4&view=reference")
    expect(app.part("legend")).to_contain_text("scikit-learn")
    app.page.keyboard.press("Home")
    assert app.data("step") == "0"
    box = app.part("plot").get_attribute("data-box")
    app.page.set_viewport_size({"width": 1280, "height": 720})
    expect(app.part("plot")).not_to_have_attribute("data-box", box)


def test_a_widget_stays_the_same_element_while_the_user_moves_it(visit):
    app = visit("dataset=blobs")
    pill = app.widget("terms").locator("button").last.element_handle()
    app.changing(pill.click)
    assert pill.evaluate("pill => pill === document.activeElement")
    expect(app.nudge("learning_rate", 2).slider("learning_rate")).to_be_focused()


def test_an_uploaded_file_is_dropped_once_it_has_been_read(visit, tmp_path):
    script = tmp_path / "app.py"
    script.write_text(
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "import streamlit as st\n"
        "from streamlit.runtime import get_instance\n"
        "from playground.app.page import main\n"
        "main()\n"
        "files = get_instance().uploaded_file_mgr.file_storage.values()\n"
        "st.container(key='held').text(sum(map(len, files)))\n"
    )
    with Server(script=script) as server:
        app = visit(on=server).upload("a.csv", b"x,y\n1,a\n2,b\n3,a\n4,b\n")
        app.page.evaluate("dispatchEvent(new PopStateEvent('popstate'))")  # reruns the whole page
        expect(app.widget("held")).to_have_text("1")
        expect(app.settle().press("use_data").widget("held")).to_have_text("0")
        app.page.close()


def test_libraries_that_load_late_get_one_thread_too():
    code = (
        "from playground.app import process; process.prepare()\n"
        "import sklearn.linear_model, threadpoolctl\n"
        "print({pool['num_threads'] for pool in threadpoolctl.threadpool_info()})"
    )
    clean = {name: value for name, value in os.environ.items() if "_THREADS" not in name}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=clean, text=True)
    assert said == "{1}\n"
