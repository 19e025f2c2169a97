"""A live class of 120 on one core with the host's settings, over loopback."""

import asyncio
import re
import time
from contextlib import AsyncExitStack

import numpy as np
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.report import row
from benchmarks.visitors import Visitor
from tests.driver import Host

STUDENTS, VOTING_SECONDS, IDLE_SECONDS = 120, 5, 10


async def until(visitor: Visitor, words: str) -> float:
    while words not in visitor.words:
        await visitor.follow()
        await asyncio.sleep(0.4 * (words not in visitor.words))  # as component.js waits
    return time.monotonic()


async def lesson(host: Host, stack: AsyncExitStack) -> None:
    async def arrived(query: str, number: int = 0) -> Visitor:
        visitor = await stack.enter_async_context(Visitor(host.url, query, number))
        await visitor.rerun(visitor.report("keeper", {"items": {}}))
        return visitor

    teacher = await arrived("lesson=scaling")
    await teacher.press("start_class")
    code = re.search(r'room-code">(\w+)', teacher.words)[1]
    start = time.monotonic()
    students = await asyncio.gather(*(arrived(f"room={code}", n) for n in range(STUDENTS)))
    joined = await until(teacher, f'room-count">{STUDENTS}<')
    row(f"All {STUDENTS} have joined, arriving at once", joined - start, "s", most=30)

    steps, reveals, projected = [], [], []
    for step in (2, 3, 4):
        start = time.monotonic()
        moving = asyncio.ensure_future(teacher.press("lesson_next"))
        seen = await asyncio.gather(*(until(each, f"Step {step} of") for each in students))
        steps += [each - start for each in seen]
        await moving
        projected.append(await votes(teacher, students))
        start = time.monotonic()
        await asyncio.gather(teacher.press("class_reveal"), *(each.follow() for each in students))
        reveals += [time.monotonic() - start]
    row("95% see a new step within", np.quantile(steps, 0.95), "s", most=2)
    row(f"The last of {STUDENTS} votes is on the projector after", max(projected), "s", most=2)
    row("All see the answer revealed within", max(reveals), "s")
    before = host.seconds()
    await asyncio.sleep(IDLE_SECONDS)
    row(
        "Share of a core while the room is idle",
        100 * (host.seconds() - before) / IDLE_SECONDS,
        "%",
        most=33,
    )
    errors = sum(len(each.errors) for each in (teacher, *students)) + host.log().count("Traceback")
    row("Errors", errors, "", most=0)
    row("Most memory", host.peak, "MB", most=600)


async def votes(teacher: Visitor, students: list[Visitor]) -> float:
    """Seconds from the last being cast until the projector counts each, and each only once."""
    start = time.monotonic()

    async def vote(student: Visitor, delay: float) -> None:
        await asyncio.sleep(delay)
        choices = student.widgets["guess"]
        chosen = WidgetState(id=choices.id, string_value=student.random.choice(choices.options))
        await student.press("commit", chosen)

    delays = np.linspace(0, VOTING_SECONDS, len(students))
    counted = until(teacher, f" {len(students)} of {len(students)} have answered")
    shown, *_ = await asyncio.gather(counted, *map(vote, students, delays))
    return shown - start - VOTING_SECONDS


def main() -> None:
    async def run() -> None:
        async with AsyncExitStack() as stack:
            await lesson(host, stack)

    with Host() as host:
        asyncio.run(run())
