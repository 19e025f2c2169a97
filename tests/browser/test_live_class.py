"""A teacher and three phones, through each activity."""

import csv
import io

from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.test_homework import opened
from tests.driver import Server
from tests.homework import ring_rows, teachers_draft


def shows(app, name, words):
    expect(app.widget(name)).to_contain_text(words)
    return app.settle()


def start(teacher):
    code = teacher.press("start_class").page.get_by_test_id("room-code").inner_text()
    expect(teacher.page.get_by_role("dialog").get_by_role("img", name="QR")).to_be_visible()
    return close(teacher) and code


def close(app):
    app.page.get_by_role("dialog").get_by_role("button", name="Close").click()
    return app.settle()


def choose(student, option):
    student.widget("answer").locator("label").nth(option + 1).click()
    return shows(student.press("commit"), "voted", "Your answer is in")


def on_plot(student):
    student.part("plot").scroll_into_view_if_needed()
    return student.settle()


def tap(student, x, y):
    student.page.touchscreen.tap(*on_plot(student).spot(x, y))
    return student.settle()


def tally(teacher):
    rows = teacher.widget("tally").locator("tbody tr").all_inner_texts()
    return [row.split() for row in rows]


def restart(server, apps):
    server.stop()
    server.start()
    for app in apps:
        app.page.evaluate("document.querySelector('[data-page]').dataset.page = 'old'")
    for app in apps:
        expect(app.page.locator("[data-page]")).not_to_have_attribute("data-page", "old")


def test_votes_in_two_rounds_outlast_reloads_and_a_restart(visit):
    with Server() as server:
        teacher = visit("lesson=boundary", on=server)
        code = start(teacher)
        phones = [visit(f"room={code}", on=server, **PHONE) for _ in range(3)]
        expect(teacher.page.get_by_test_id("room-count")).to_have_text("3")
        assert teacher.page.url.endswith(f"/?class={code}")

        for place, phone in enumerate(phones):
            on_plot(phone).drag((0, 3 - place), (3, 0))
            shows(phone.settle().press("commit"), "voted", "Your answer is in")
        assert "Round" not in shows(teacher, "answered", "3 of 3").read("legend")
        assert "Round 1: 3" in teacher.press("class_show").read("legend")
        assert (teacher.data("cost"), phones[0].data("cost")) == ("", "")
        assert tally(teacher.press("class_reveal")) == [["Answers", "3"], ["Right", "1"]]
        shows(phones[0], "explanation", "Right")
        shows(phones[2], "explanation", "Not quite")

        teacher.press("lesson_next")
        for phone, option in zip(phones, (0, 0, 2), strict=True):
            choose(shows(phone, "side", "Step 2 of"), option)
        shows(teacher, "answered", "3 of 3").press("class_again")
        choose(shows(phones[0], "side", "Second round"), 2).page.reload()
        shows(phones[0].ready(), "voted", "Your answer is in")
        teacher.page.reload()
        shows(teacher.ready(), "answered", "Round 2: 1 of 3")
        phones[0].page.goto("about:blank")  # asleep, so only the teacher's browser has its answers
        restart(server, [teacher, *phones[1:]])
        choose(shows(phones[1], "side", "Second round"), 2)
        late = choose(visit(f"room={code}", on=server, **PHONE), 1)
        shows(teacher, "answered", "Round 2: 3 of 4").press("class_reveal")
        assert [row[1:] for row in tally(teacher)] == [[*"33"], [*"20"], [*"01"], [*"12"], [*"12"]]
        expect(teacher.view.locator(".bars .point")).to_have_count(6)
        shows(phones[0].open(f"room={code}"), "explanation", "Right")

        content = teacher.press("open_class").download("tallies").decode("utf-8-sig")
        rows = [row for row in csv.DictReader(io.StringIO(content)) if row["step"] == "2"]
        assert [(row["round"], row["answer"][0], row["count"]) for row in rows] == [
            ("1", "A", "2"), ("1", "C", "1"), ("2", "B", "1"), ("2", "C", "2"),
        ]  # fmt: skip
        teacher.press("class_ending").press("class_end")
        shows(late, "notices", "The class has ended")
        expect(close(teacher).widget("open_lessons")).to_be_visible()
        assert "class=" not in teacher.page.url
        assert "Traceback" not in server.log()
        for app in (teacher, late, *phones):
            app.page.close()
            app.faults.clear()  # the browser logged the lost connection


def test_both_games_outlast_reloads_and_a_restart(visit):
    with Server() as server:
        teacher = visit("lesson=boundary", on=server)
        code = start(teacher)
        phones = [visit(f"room={code}", on=server, **PHONE) for _ in range(3)]
        teacher.pick("activity", "Beat the optimizer")
        costs = []
        for phone, weight in zip(phones, (-1, 1, 0.3), strict=True):
            costs.append(shows(phone, "side", "Place the").enter("theta1", weight).read("cost"))
            shows(phone.press("commit"), "voted", "Your answer is in")
        shows(teacher, "answered", "3 of 3").page.reload()
        assert [row[1] for row in tally(teacher.ready().press("class_reveal"))[:3]] == sorted(costs)
        shows(teacher, "tally", f"J = {min(costs)}. Gradient descent from θ = 0")
        assert "Round 1: 3" in teacher.read("legend")

        teacher.pick("activity", "Make the data")
        for place, phone in enumerate(phones):
            shows(phone, "side", "Pick a class").pick(
                "class_slot", ("● Class 0", "▲ Class 1")[place % 2]
            )
            tap(tap(phone, 3 * place - 3, 1), 3 * place - 3, -1)
        shows(teacher, "answered", "Points: 6")
        assert teacher.read("accuracy") != "100%"
        phones[1].page.reload()
        shows(phones[1].ready(), "voted", "added 2 of")
        restart(server, [teacher, *phones])
        shows(phones[1], "voted", "added 2 of").press("class_back")
        shows(teacher, "answered", "Points: 5").click_at(3, 1)
        assert (
            shows(teacher.settle().press("class_remove"), "answered", "Points: 3").read("accuracy")
            == "100%"
        )
        shows(tap(phones[2].settle(), 0, 3), "side", "taken your points off")
        teacher.press("class_pause")
        tap(shows(phones[0], "voted", "paused"), 0, 3)
        assert teacher.press("class_keep").data("points") == "3"
        assert "dataset=blank" in teacher.changing(lambda: teacher.click_at(4, 4)).page.url
        shows(teacher.press("back_to_class"), "answered", "Points: 3")
        assert "Traceback" not in server.log()
        for app in (teacher, *phones):
            app.page.close()
            app.faults.clear()


def test_numbers_own_pace_a_second_tab_and_a_locked_room(visit):
    teacher = visit("lesson=sigmoid")
    code = start(teacher)
    phone, outsider = visit(f"room={code}", **PHONE), visit("")
    other_tab = type(phone)(phone.page.context.new_page(), phone.url).open(f"room={code}")
    for app, words in ((phone, "12"), (other_tab, "99")):
        app.widget("answer").locator("input").fill(words)
    for app in (phone, other_tab):
        app.page.evaluate("document.querySelector('.st-key-commit button')?.click()")
        shows(app, "voted", "Your answer is in")
    shows(teacher, "answered", "1 of 1").press("class_show")
    chart = teacher.view.locator(".js-plotly-plot")
    assert chart.evaluate("chart => chart.data.map(trace => trace.x)") == [[12]]

    teacher.widget("class_free").locator("label").click()
    expect(phone.widget("lesson_next")).to_be_visible()
    phone.press("lesson_next").press("lesson_next")
    expect(teacher.widget("class_progress").locator("tbody tr").nth(2)).to_contain_text("1")
    other_tab.page.close()
    phone.page.reload()
    shows(phone.ready(), "side", "Step 3 of")
    teacher.widget("class_free").locator("label").click()
    shows(phone, "side", "Step 1 of")

    teacher.settle().press("open_class").widget("class_locked").locator("label").click()
    teacher.settle()
    outsider.page.goto(f"{outsider.url}/?room={code}")
    expect(outsider.widget("outside")).to_contain_text("no one else in")
    teacher.widget("class_locked").locator("label").click()
    shows(outsider, "side", "Step 1 of")
    shows(outsider.open(f"class={code}"), "notices", "Only the browser that started")


def test_a_lessons_own_data_reaches_the_class_only_once_the_teacher_agrees(visit):
    source = teachers_draft(ring_rows(60)).source.encode()
    teacher = opened(visit(), {"rings.toml": source}).press("start_class")
    expect(teacher.page.get_by_role("dialog")).to_contain_text("carries 60 rows")
    code, phone = teacher.page.get_by_test_id("room-code").inner_text(), visit("", **PHONE)
    phone.page.goto(f"{phone.url}/?room={code}")
    expect(phone.widget("outside")).to_contain_text("Waiting for the teacher")
    assert phone.data("points") is None
    teacher.press("class_agree")
    expect(phone.stage).to_have_attribute("data-points", "60")
    teacher.page.reload()
    assert teacher.ready().data("points") == "60"
