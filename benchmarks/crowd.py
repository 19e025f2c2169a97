"""A whole class on one server, over loopback."""

import asyncio
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.page import table, upload_and_train
from benchmarks.report import row
from benchmarks.visitors import Visitor
from playground.experiment.changes import Experiment
from playground.session.address import parse
from playground.sharing import links
from tests.driver import App, Server, launch

CLASS_SIZE, PAUSE, SECONDS = 60, 5, 180
CHANGES = 10_000
DATASETS = ("rings", "moons", "blobs", "xor", "spiral", "tumors_age")
LARGEST_NETWORK = "dataset=spiral&hidden=16_16_16_16_16_16&steps=30000&l2=0.01"


def megabytes(server: Server) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def student(server: Server, number: int, **habits: float) -> Visitor:
    query = f"dataset={DATASETS[number % len(DATASETS)]}&seed={1000 * number}"
    return Visitor(server.url, query, number, **habits)


async def lesson(server: Server, *others) -> tuple[list[float], list[str], float]:
    """The time for each answer, any errors, and the most memory used."""
    times, errors, memory = [], [], []
    end = time.monotonic() + PAUSE + SECONDS

    async def attend(number: int) -> None:
        await asyncio.sleep(PAUSE * number / CLASS_SIZE)
        async with student(server, number) as visitor:
            due = time.monotonic() + visitor.random.uniform(0, PAUSE)
            while due < end:
                await asyncio.sleep(due - time.monotonic())
                times.append(await visitor.change())
                await visitor.ask_for_advice()
                due += PAUSE
            errors.extend(visitor.errors)
            times.extend(visitor.waits)

    async def watch() -> None:
        while time.monotonic() < end:
            memory.append(megabytes(server))
            await asyncio.sleep(0.05)

    await asyncio.gather(
        watch(), *map(attend, range(CLASS_SIZE)), *(other(server, end) for other in others)
    )
    return times, errors + ["traceback"] * server.log().count("Traceback"), max(memory)


async def train_the_largest_network(server: Server, end: float) -> None:
    async with Visitor(server.url, LARGEST_NETWORK) as visitor:
        while time.monotonic() < end:
            await visitor.rerun(visitor.click("new_weights"))


async def upload_the_largest_file(server: Server, end: float) -> None:
    def upload() -> None:
        with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "table.csv"
            path.write_bytes(table(200_000, decimals=7))
            app = App(launch(playwright).new_page(reduced_motion="reduce"), server.url).open()
            while time.monotonic() < end - 20:
                path = path.rename(path.with_stem(f"table{time.monotonic_ns()}"))
                upload_and_train(app, path)
                app.page.wait_for_timeout(15_000)

    await asyncio.to_thread(upload)


def whole_class(what: str, most: int, *others) -> None:
    with Server() as server:
        times, errors, memory = asyncio.run(lesson(server, *others))
    note = f"median {1000 * np.median(times):.0f} ms, {len(times):,} answers"
    row(f"{what}: 95% answered within", 1000 * np.quantile(times, 0.95), "ms", most=most, note=note)
    row("  errors", len(errors), "", most=0)
    row("  most memory", memory, "MB", most=690 if others else 600)


async def endurance(server: Server, visitors: int = 20) -> None:
    marks = []

    async def attend(number: int, done: asyncio.Barrier) -> None:
        async with student(server, number, hold=0.001) as visitor:
            for _ in range(2):
                for _ in range(CHANGES // visitors // 2):
                    await visitor.change()
                if await done.wait() == 0:
                    marks.append(megabytes(server))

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
    row("Memory after the visitors have left", megabytes(server), "MB", most=round(marks[1]) - 1)


async def abandonment(server: Server) -> None:
    """Four of the largest networks at once, so that there is much left to abandon."""
    largest = links.decode(parse(LARGEST_NETWORK + "&samples=5000")).settings
    pins = tuple(largest.updated({"weights_seed": seed}) for seed in (1, 2, 3))
    query = urlencode(links.encode(Experiment(largest, pins)))
    process = psutil.Process(server.process.pid)

    def cpu() -> float:
        return 1000 * sum(process.cpu_times()[:2])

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
    whole_class(f"{CLASS_SIZE} visitors", 500)
    whole_class(
        "Beside the largest network and file",
        1500,
        train_the_largest_network,
        upload_the_largest_file,
    )
    with Server() as server:
        asyncio.run(abandonment(server))
        asyncio.run(endurance(server))
