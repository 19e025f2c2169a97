"""Marking a class's hand-ins while others use the server, and the waits of writing and doing."""

import asyncio
import itertools
import random
import time
from functools import cache

import numpy as np
from playwright.sync_api import expect, sync_playwright

from benchmarks.crowd import student
from benchmarks.report import medians, row
from playground.classroom.samples import find_sample
from playground.experiment.results import Results
from playground.lessons import own
from playground.lessons.prose import hold
from playground.sharing.stored import from_json, to_json
from tests.course import LESSONS, moves
from tests.driver import App, Host, Server, launch
from tests.homework import (
    file_of,
    finished,
    marked,
    ring_rows,
    set_homework,
    teachers_draft,
    zipped,
)

CLASS_SIZE, BYSTANDERS = 120, 5
# From the last key to the first frame in which the preview has it.
TYPING = """box => {
    const card = document.querySelector(".st-key-side"), before = card.textContent;
    window.lap = new Promise(done => box.addEventListener("focusout", left => {
        requestAnimationFrame(function look() {
            if (card.textContent === before) requestAnimationFrame(look);
            else done(performance.now() - left.timeStamp);
        });
    }, {once: true}));
}"""


def hand_ins(lecture: int) -> dict[str, bytes]:
    """On their own samples. Each meets a goal by one of its controls' many values, if one does."""
    task = set_homework(*(lesson for lesson in LESSONS if lesson.lecture == lecture))
    chance = random.Random(0)

    ways: dict[str, list[dict]] = {}
    is_met = cache(lambda goal, experiment: hold(goal, Results(experiment)))

    def own_way(step):
        if (task_words := str(step.task)) not in ways:
            near = moves(step, Results(step.solution), 30)
            ways[task_words] = [to_json(each.settings, step.solution.settings) for each in near]
        changes = chance.choice(ways[task_words] or [{}])
        tried = step.solution.with_settings(from_json(changes, step.solution.settings))
        return tried if is_met(step.goal, tried) else step.solution

    names = [f"Student {number}" for number in range(CLASS_SIZE)]
    return {f"{name}.json": file_of(finished(task, name, vary=own_way)) for name in names}


def mark_in_the_page(server: Server, content: bytes) -> float:
    with sync_playwright() as playwright:
        app = App(launch(playwright).new_page(reduced_motion="reduce"), server.url).open()
        app.press("open_lessons").press("open_mark")
        start = time.perf_counter()
        app.give("hand_ins", {"class.zip": content})
        expect(app.widget("progress-marking")).to_contain_text("Marking")
        expect(app.widget("marked")).to_contain_text(f"marked: {CLASS_SIZE}.", timeout=300_000)
        return time.perf_counter() - start


async def mark_beside_others(server: Server, content: bytes) -> tuple[float, list[float]]:
    marking, times = asyncio.create_task(asyncio.to_thread(mark_in_the_page, server, content)), []

    async def play(number: int) -> None:
        async with student(server, number, hold=0) as visitor:
            while not marking.done():
                await asyncio.sleep(visitor.random.uniform(0.5, 1.5))
                times.append(await visitor.change())

    await asyncio.gather(*map(play, range(BYSTANDERS)))
    return await marking, times


def typing(server: Server) -> float:
    with sync_playwright() as playwright:
        app = App(launch(playwright).new_page(reduced_motion="reduce"), server.url).open()
        app.press("open_lessons").press("open_write").select("write_like", str(LESSONS[2].title))
        box, laps = app.widget("write_question").locator("textarea"), []
        for number in range(15):
            box.fill(f"Question {number}")
            box.evaluate(TYPING)
            box.blur()
            laps.append(app.page.evaluate("window.lap"))
            app.settle()
        return float(np.median(laps))


def main() -> None:
    for lecture in (1, 2, 3):
        files = hand_ins(lecture)
        start = time.perf_counter()
        marked(files)
        row(f"Lecture {lecture}, {CLASS_SIZE} hand-ins: Python", time.perf_counter() - start, "s")
        with Host() as server:
            seconds, times = asyncio.run(mark_beside_others(server, zipped(files)))
            row(
                "  the page, beside others",
                seconds,
                "s",
                most=30,
                note=f"{server.peak:.0f} MB",
            )
            row("  95% of their changes", 1000 * np.percentile(times, 95), "ms", most=1000)

    names = itertools.count()
    searches = {
        lesson.slug: medians(lambda lesson=lesson: find_sample(lesson, str(next(names))))[0]
        for lesson in LESSONS
    }
    slowest = max(searches, key=searches.__getitem__)
    row("Finding a student's sample, slowest lesson", 1000 * searches[slowest], "ms", note=slowest)
    for rows in (60, 140_000):
        content = teachers_draft(ring_rows(rows)).source.encode()
        (seconds,) = medians(lambda content=content: own.read("a", content))
        row(f"Reading a lesson of {len(content) / 1000:,.0f} kB", 1000 * seconds, "ms")
    with Server() as server:
        row("An edit shows in the preview", typing(server), "ms", most=100)
