"""From a teacher's upload to the marks, each person in a browser of their own."""

import csv
import io
import json

import pytest
import tomli_w
from playwright.sync_api import expect

from tests.browser.conftest import PHONE, also_in_firefox
from tests.browser.test_classroom import AXE
from tests.driver import App, Server
from tests.homework import ring_rows, teachers_draft

NAME = "=HYPERLINK(1)<img src=x onerror=alert(1)> **B**"
LESSON = {"rings.toml": teachers_draft().source.encode()}
STORED = """async () => {
    const request = (each) => new Promise((done) => (each.onsuccess = () => done(each.result)));
    const base = await request(indexedDB.open("logistic-playground"));
    const items = await request(base.transaction("items").objectStore("items").getAll());
    base.close();
    return JSON.stringify([items, { ...localStorage }]);
}"""


def box(app, name):
    return app.widget(name).locator("input, textarea").first


def write(app, **fields):
    for name, words in fields.items():
        box(app, f"write_{name}").fill(words)
        box(app, f"write_{name}").blur()
        app.settle()
    return app


def is_stored(app, words, is_there=True):
    app.page.wait_for_timeout(50)
    for _ in range(600):
        if (words in app.page.evaluate(STORED)) == is_there:
            return True
        app.page.wait_for_timeout(100)
    return False


def opened(app, files):
    app.press("open_lessons").give("lesson_file", files)
    expect(app.widget("open_write")).to_have_count(0)
    return app.settle()


def begun(app, name):
    box(app, "student_name").press_sequentially(name)
    expect(app.press("begin_homework").page.get_by_role("dialog")).to_contain_text(f"{name}: 0 of")
    return app


def first_lesson(app):
    app.widget("contents").locator("button:visible").first.click()
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    expect(app.widget("lesson_title")).to_be_visible()
    return app.settle()


def written_by_a_teacher(app):
    data = ring_rows()
    rows = (f"{x},{y},{label}\n" for (x, y), label in zip(data.points, data.labels, strict=True))
    app.upload("rings.csv", f"east,north,ring\n{''.join(rows)}".encode()).press("use_data")
    app.press("open_lessons").press("open_write").press("write_blank").press("write_add")
    card = app.widget("side")

    write(app, question="Will a curve do?").pick("write_kind", "Choices")
    write(app, **{"text-0": "It will", "reply-1": "Look again."})
    expect(card.get_by_role("radio", name="It will")).to_be_attached()
    write(app.pick("write_part", "Task"), task="Bend it.", goal="recall >")
    expect(app.widget("faults")).to_contain_text("Step 1, Goal: Expected a condition")
    expect(app.widget("download_lesson").locator("button")).to_be_disabled()
    write(app, goal="recall >= 95 and precision >= 95")
    box(app, "write_controls").fill("Polynomial")
    app.page.get_by_role("option", name="Polynomial degree").click()
    app.page.keyboard.press("Escape")
    app.settle().enter("degree", 2).press("write_solve")
    expect(app.widget("review")).to_contain_text("The solution meets the goal")
    write(app.pick("write_part", "Explanation"), explanation="Recall is {recall}%.", write="Why?")
    expect(app.widget("conclusion")).to_contain_text("Recall is 100%.")

    app.press("write_playground").press("write_add").pick("write_kind", "A number")
    write(app, question="How many points?", truth="points", within="0")
    app.press("write_playground").press("write_add")
    box(app, "write_problem").press_sequentially(r"The odds are $\frac{p}{1-p}$.")
    expect(card.locator(".mfrac")).to_be_visible()  # with no need to leave the box
    assert is_stored(app, "1-p}$.")
    app.page.reload()
    expect(box(app.ready(), "write_problem")).to_have_value(r"The odds are $\frac{p}{1-p}$.")
    assert app.data("points") == "60"
    app.press("write_earlier").press("write_earlier").press("write_about")
    write(app, title="Two rings").page.keyboard.press("Escape")
    expect(app.widget("lesson_title")).to_have_text("Two rings")
    return app


def test_a_lesson_on_an_upload_is_written_set_done_by_two_and_marked(visit):
    teacher = written_by_a_teacher(visit()).press("set_homework")
    teacher.widget("own_samples").locator("label").click()
    expect(teacher.page.get_by_role("dialog")).to_contain_text("four fifths")
    teacher.settle().page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(teacher.page.get_by_role("dialog")).to_have_count(0)
    box(teacher.settle().press("set_homework"), "homework_title").fill("Week 1")
    homework, hand_ins, costs = {"week.json": teacher.download("homework")}, {}, []  # at once
    assert b'"title":"Week 1"' in homework["week.json"]

    for name, choice, options in (("Ada", "It will", {}), (NAME, "No", PHONE)):
        app = first_lesson(begun(opened(visit(**options), homework), name))
        expect(app.page.locator(".mfrac")).to_be_visible()
        costs.append(app.to_end().data("cost"))
        app.press("lesson_next").widget("answer").get_by_text(choice, exact=True).click()
        app.press("commit")
        app.enter("degree", 2) if name == "Ada" else app.press("show_me")
        expect(app.widget("side").get_by_text("does not count")).to_have_count(int(name != "Ada"))
        box(app, "written").fill(f"{name} says so")
        box(app.press("lesson_next"), "answer").fill("48" if name == "Ada" else "60")
        app.press("commit").press("lesson_next")
        expect(app.page.get_by_role("dialog")).to_contain_text(
            f"{3 if name == 'Ada' else 2} of 3 steps done"
        )
        hand_ins[f"{len(hand_ins)}.json"] = app.download("hand_in")
    assert costs[0] != costs[1]

    marker = visit().press("open_lessons").press("open_mark")
    marker.give("hand_ins", hand_ins | {"copy.json": hand_ins["0.json"], "<b>.txt": b"?"})
    expect(marker.widget("marked")).to_contain_text("Students marked: 2. Files left out: 2.")
    rows = marker.widget("by_student").locator("tbody tr")
    assert [row.locator("th, td").all_inner_texts()[:6] for row in rows.all()] == [
        [NAME, "75", "2", "0", "1", "1"],
        ["Ada", "100", "2", "1", "1", "0"],
    ]
    marker.page.get_by_role("tab", name="By question").click()
    expect(marker.widget("by_question")).to_contain_text("A. It will ✓11B. No11")
    expect(marker.widget("by_question")).to_contain_text("Right ✓116011")
    expect(marker.widget("by_question")).to_contain_text(f"{NAME} says so")
    expect(marker.widget("left_out")).to_contain_text("<b>.txt")
    assert marker.page.get_by_role("dialog").locator("img, b").count() == 0
    table = csv.DictReader(io.StringIO(marker.download("marks").decode("utf-8-sig")))
    assert [(row["Name"], row["Two rings 2: Goal"]) for row in table] == [
        (f"'{NAME}", "Used Show me"),
        ("Ada", "Met"),
    ]


@also_in_firefox
def test_a_link_sets_homework_which_moves_to_another_device_and_is_cleared(visit):
    teacher = visit().press("open_lessons").press("open_set").press("add_lecture_3")
    teacher.widget("own_samples").locator("label").click()
    expect(teacher.widget("homework_link")).to_contain_text("own_samples=true")
    link = teacher.widget("homework_link").locator("code").inner_text()
    app = visit(link)
    expect(app.press("begin_homework").page.get_by_role("alert")).to_contain_text("name first")
    first_lesson(begun(app, "Chen Jing")).widget("answer").get_by_text("Much less").click()
    cost = app.press("commit").enter("probe0", 5).data("cost")
    expect(app.widget("goal")).to_contain_text("Goal reached")
    assert is_stored(app, "proof")
    app.page.reload()
    expect(app.ready().widget("goal")).to_contain_text("Goal reached.")
    app.press("open_homework").press("clear_computer")
    expect(app.page.get_by_role("dialog")).to_contain_text("You had not downloaded")
    work = app.settle().download("hand_in")
    assert is_stored(app, "Chen Jing", False)
    assert is_stored(app, "proof", False)
    expect(box(app.open(link), "student_name")).to_have_value("")

    other = opened(visit(), {"work.json": work})
    assert is_stored(other, "Chen Jing")
    other.open("").press("open_homework")  # on another day, at the plain address
    expect(other.page.get_by_role("dialog")).to_contain_text("Chen Jing: 1 of 14 steps done")
    expect(first_lesson(other).press("previous").widget("goal")).to_contain_text("reached earlier")
    assert other.data("cost") == cost


def test_a_lesson_from_a_file_outlasts_a_restart_with_what_was_typed(visit):
    with Server() as server:
        app = opened(visit(on=server), LESSON).press("lesson_next").press("skip")
        box(app.enter("degree", 3), "written").press_sequentially("It bends")
        assert is_stored(app, "It bends")
        server.stop()
        server.start()
        app.page.reload()
        expect(box(app.ready(), "written")).to_have_value("It bends")
        assert (app.box("degree").input_value(), app.data("points")) == ("3", "60")
        elsewhere = visit(app.page.url, on=server)
        expect(elsewhere.page.get_by_role("alert")).to_contain_text("Open the file")
        for each in (app, elsewhere):
            each.page.close()
            each.faults.clear()  # of the connection that was cut


def test_two_tabs_keep_each_others_work(visit):
    first = (
        visit().press("open_lessons").press("open_write").press("write_blank").press("write_add")
    )
    assert is_stored(write(first, problem="One"), "One")
    second = App(first.page.context.new_page(), first.url).open(first.page.url)
    write(second, problem="Two")
    expect(box(first, "write_problem")).to_have_value("Two")
    write(first.settle(), question="Three")
    expect(box(second, "write_question")).to_have_value("Three")
    expect(box(second, "write_problem")).to_have_value("Two")
    assert second.faults == []


def test_a_strangers_lesson_fetches_nothing_and_runs_nothing(visit, server):
    at, run = f"{server.url}/fetched", "window.ran=1"
    words = (
        f'![a]({at}) ![b][c] wow!score <img src="{at}" onerror="{run}"> <script>{run}</script>'
        f" [run](javascript:{run}) [run](&#74;avascript:{run}) <javascript:{run}>"
        f' :color[d]{{background="url({at})"}}'
        f" $\\includegraphics{{{at}}} \\href{{javascript:{run}}}{{e}}$"
        f'\n\n[c]: {at}\n\n```&#109;ermaid\nflowchart TD\nA@{{ img: "{at}" }}\n```\n'
    )
    step = dict.fromkeys(("problem", "question", "task", "hint", "explanation", "write"), words)
    step |= {"formula": f"x\n$$\n{words}", "line": [{"text": words, "formula": f"$$\n{words}"}]}
    step["choice"] = [{"text": words, "reply": words, "right": True}]
    lesson = tomli_w.dumps({"title": f"![t]({at})", "takeaway": words, "step": [step]})
    app, asked = visit(), []
    app.page.context.on("request", lambda request: asked.append(request.url))
    opened(app, {"a.toml": lesson.encode()})
    for action in ("skip", "lesson_next"):
        expect(app.widget("side")).to_contain_text("<script>")
        links = app.page.locator("a[href]").evaluate_all("all => all.map(a => a.protocol)")
        assert set(links) == {"http:"}
        assert (
            app.page.locator(":is(.st-key-side, .st-key-view) :is(img, svg[id^=mermaid])").count()
            == 0
        )
        app.press(action)
    assert [url for url in asked if "fetched" in url or "ermaid" in url] == []
    assert app.page.evaluate("window.ran") is None


def test_a_faulty_file_is_named_in_the_list_and_changes_nothing(visit):
    app = visit("dataset=rings").press("open_lessons")
    app.give("lesson_file", {"a.toml": b"title = 'T'\n[[step]]\ngoal = ['x > 1']"})
    expect(app.page.get_by_role("alert")).to_contain_text("a.toml, field step[1].goal")
    app.give("lesson_file", {"b.json": json.dumps({"format": "logistic-playground"}).encode()})
    expect(app.page.get_by_role("alert")).to_contain_text("Open it under Share")
    app.give("lesson_file", {"c.csv": b"x,y\n1,a\n"})
    expect(app.page.get_by_role("alert")).to_contain_text("Your data")
    assert app.data("points") == "200"


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed: run `npm ci`")
def test_a_built_in_lesson_is_a_starting_point_and_each_part_is_accessible(visit):
    app = visit().press("open_lessons").press("open_write")
    app.select("write_like", "What a line cannot do").press("step_2")
    app.page.add_script_tag(path=AXE)
    for part in ("Task", "Explanation", "Picture", "File", "Question"):
        found = app.pick("write_part", part).page.evaluate(
            "axe.run('.st-key-editor, .st-key-header')"
        )
        assert [each["id"] for each in found["violations"] if each["impact"] == "critical"] == []
    app.press("write_delete").press("write_undo")
    expect(box(app, "write_text-1")).to_have_value("x₁x₂")
    assert app.download("lesson").count(b"[[step]]") == 4
