"""A whole class on one core with the host's settings, over loopback."""

import asyncio
import time
from urllib.parse import urlencode

import numpy as np

from benchmarks.memory import csv, normal, said
from benchmarks.report import row
from benchmarks.visitors import Visitor
from playground.experiment.changes import Experiment
from playground.session.address import parse
from playground.sharing import links
from tests.driver import Host, Server

CLASS_SIZE, PAUSE, SECONDS, UPLOADS = 120, 5, 60, 20
JOINING = 20  # seconds over which the class arrives
CHANGES = 6_000
DATASETS = ("rings", "moons", "blobs", "xor", "spiral", "tumors_age")
LARGEST_NETWORK = "dataset=spiral&hidden=16_16_16_16_16_16&steps=30000&l2=0.01"


def student(server: Server, number: int, **habits: float) -> Visitor:
    query = f"dataset={DATASETS[number % len(DATASETS)]}&seed={1000 * number}"
    return Visitor(server.url, query, number, **habits)


async def lesson(server: Host, size: int, hold: float, *others) -> tuple[list[float], list[str]]:
    """The time for each answer, and any errors."""
    times, errors = [], []
    begin = time.monotonic() + JOINING + 1
    end = begin + SECONDS

    async def attend(number: int) -> None:
        await asyncio.sleep(JOINING * number / size)
        async with student(server, number, hold=hold) as visitor:
            for due in np.arange(begin + visitor.random.uniform(0, PAUSE), end, PAUSE):
                await asyncio.sleep(due - time.monotonic())
                times.append(await visitor.change())
                await visitor.ask_for_advice(until=due + PAUSE)
            await asyncio.sleep(end - time.monotonic())
            errors.extend(visitor.errors)
            times.extend(visitor.waits)

    async def meanwhile(other) -> None:
        await asyncio.sleep(begin - time.monotonic())
        errors.extend(await other(server, end))

    await asyncio.gather(*map(attend, range(size)), *map(meanwhile, others))
    return times, errors + ["traceback"] * server.log().count("Traceback")


async def train_the_largest_network(server: Host, end: float) -> list[str]:
    async with Visitor(server.url, LARGEST_NETWORK) as visitor:
        while time.monotonic() < end:
            await visitor.press("new_weights")
    return visitor.errors


async def upload_all_at_once(server: Host, _: float) -> list[str]:
    """They stay until the last is done, and a refusal counts as an error."""
    content, stay = await asyncio.to_thread(csv, normal(64_000, 9)), asyncio.Barrier(UPLOADS)
    start = time.monotonic()

    async def upload() -> list[str]:
        async with Visitor(server.url, "") as visitor:
            is_used = await visitor.upload("table.csv", content)
            await stay.wait()
        return visitor.errors + ([] if is_used else [said(visitor)[:70]])

    errors = await asyncio.gather(*(upload() for _ in range(UPLOADS)))
    row(f"{UPLOADS} uploads of 5 MB beside the class, the last", time.monotonic() - start, "s")
    return [error for each in errors for error in each]


def whole_class(what: str, most: int, *others, size: int = CLASS_SIZE, hold: float = 0) -> None:
    with Host() as server:
        times, errors = asyncio.run(lesson(server, size, hold, *others))
        note = f"median {1000 * np.median(times):.0f} ms, {len(times):,} answers"
        note += f", {server.seconds():.0f} s of the processor"
    row(f"{what}: 95% within", 1000 * np.quantile(times, 0.95), "ms", most=most, note=note)
    row("  errors", len(errors), "", most=0, note=", ".join(set(errors)))
    row("  most memory", server.peak, "MB", most=600)


async def endurance(server: Host, visitors: int = 20) -> None:
    marks = []

    async def attend(number: int, done: asyncio.Barrier) -> None:
        async with student(server, number, hold=0.001) as visitor:
            for _ in range(2):
                for _ in range(CHANGES // visitors // 2):
                    await visitor.change()
                if await done.wait() == 0:
                    marks.append(server.megabytes())

    done = asyncio.Barrier(visitors)
    await asyncio.gather(*(attend(number, done) for number in range(visitors)))
    note = f"{marks[0]:.0f} MB, then {marks[1]:.0f} MB"
    row(
        f"Memory growth over the second half of {CHANGES:,} changes",
        100 * (marks[1] / marks[0] - 1),
        "%",
        most=5,
        note=note,
    )
    await asyncio.sleep(40)  # longer than a visit is kept after its connection ends
    async with student(server, 0):
        await asyncio.sleep(12)
    row("Memory after the visitors have left", server.megabytes(), "MB", most=round(marks[1]) - 1)


async def abandonment(server: Host) -> None:
    """Four of the largest networks at once, so that there is much left to abandon."""
    largest = links.decode(parse(LARGEST_NETWORK + "&samples=5000")).settings
    pins = tuple(largest.updated({"weights_seed": seed}) for seed in (1, 2, 3))
    query = urlencode(links.encode(Experiment(largest, pins)))

    def cpu() -> float:
        return 1000 * server.seconds()

    async with student(server, 0):
        before = cpu()
    async with Visitor(server.url, query):
        whole = cpu() - before
    leaver = Visitor(server.url, query)
    arriving = asyncio.ensure_future(leaver.__aenter__())
    await asyncio.sleep(0.25)
    arriving.cancel()
    await leaver.socket.close()
    before = cpu()
    await asyncio.sleep(4)
    note = f"the whole job takes {whole:.0f} ms"
    row(
        "Server CPU after a visitor leaves in mid-training",
        cpu() - before,
        "ms",
        most=250,
        note=note,
    )


def main() -> None:
    whole_class(f"{CLASS_SIZE} visitors", 300)
    heavy = train_the_largest_network, upload_all_at_once
    whole_class("Beside the uploads and the largest network", 1000, *heavy)
    whole_class("80 visitors", 300, size=80)
    whole_class("60 visitors, who hold each slider for a second", 300, size=60, hold=1)
    with Host() as server:
        asyncio.run(abandonment(server))
        asyncio.run(endurance(server))
