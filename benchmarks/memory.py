"""The heaviest things that visitors can do, each on a fresh server of the smallest size.

Each case returns how it ended, and tests/hosting/test_memory.py holds it to that.
"""

import asyncio
import io
import json
import re
import subprocess
import sys
import tempfile
import time
import zlib
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.report import row
from benchmarks.visitors import Visitor
from playground.data.drawing import FIRST_DRAWN_ID, Drawing
from playground.experiment.changes import Experiment, opening
from playground.sharing import project
from tests.driver import ROOT, Host

LARGEST = "hidden=16_16_16_16_16_16&optimizer=adam"


def csv(points: np.ndarray, form: str = "%.5f") -> bytes:
    random, file, n = np.random.default_rng(0), io.BytesIO(), points.shape[1]
    z = (points - points.mean()) @ random.normal(size=n) + random.logistic(size=len(points))
    names = ",".join([*(f"c{j}" for j in range(n)), "label"])
    np.savetxt(file, np.c_[points, z > 0], [form] * n + ["%d"], ",", header=names, comments="")
    return file.getvalue()


def normal(rows: int, inputs: int) -> np.ndarray:
    return np.random.default_rng().normal(size=(rows, inputs))


def said(visitor: Visitor) -> str:
    """A refusal or a verdict on the page, or else the stage's own words."""
    if found := re.search(r'class="lp-(fault|verdict|success)"[^>]*>([^<]*)', visitor.words):
        return found[2]
    scene = zlib.decompress(visitor.scene)
    return json.loads(scene[4 : 4 + int.from_bytes(scene[:4], "little")])["summary"]


async def uploaded(host: Host, content: bytes, *queries: str) -> list[str]:
    async with Visitor(host.url, "") as visitor:
        if not await visitor.upload("table", content):
            return [said(visitor)]
        outcomes = []
        await visitor.rerun(visitor.report("keeper", {"items": {}}))
        for query in queries or [""]:
            await visitor.navigate(f"dataset=upload&{query}")
            is_race = "race" in query and "To come within" in visitor.words
            outcomes.append("The race is run" if is_race else said(visitor))
        return outcomes + visitor.errors


async def opened(visitor: Visitor, content: bytes) -> str:
    await visitor.press("share")
    await visitor.give("project_file", "experiment.json", content)
    return said(visitor)


async def far_cell(host: Host) -> list[str]:
    return await uploaded(host, (ROOT / "tests" / "inputs" / "far-cell.xls").read_bytes())


def _zeros_and_ones() -> np.ndarray:
    return (normal(200_000, 49) > 0).astype(float)


async def widest_file(host: Host) -> list[str]:
    return await uploaded(host, csv(_zeros_and_ones(), "%d"), "", "view=weights", "view=step")


async def widest_project(host: Host) -> list[str]:
    """Written out in full, as version 1 has it."""
    points = _zeros_and_ones()
    upload = {"inputs": [f"c{j}" for j in range(49)], "classes": ["no", "yes"]}
    labels = points[:, 0] + normal(len(points), 1)[:, 0] > 0.5
    upload |= {"columns": points.T.tolist(), "class": labels.astype(int).tolist()}
    values = {"format": project.FORMAT, "version": 1, "pins": [], "upload": upload}
    values["settings"] = {"dataset": "upload", "optimizer": "newton"}
    async with Visitor(host.url, "") as visitor:
        return [await opened(visitor, json.dumps(values, separators=(",", ":")).encode())]


async def most_features(host: Host) -> list[str]:
    return await uploaded(host, csv(normal(200_000, 18), "%.1f"), "degree=2")


async def too_many_columns(host: Host) -> list[str]:
    return await uploaded(host, b"1," * 9_999_999 + b"1\n")


async def twenty_uploads(host: Host) -> list[str]:
    content = csv(normal(64_000, 9))
    stay = asyncio.Barrier(20)

    async def upload() -> str:
        async with Visitor(host.url, "") as visitor:
            is_used = await visitor.upload("table", content)
            await stay.wait()
            return "In use" if is_used and not visitor.errors else said(visitor)

    counts = Counter(await asyncio.gather(*(upload() for _ in range(20))))
    return [f"{count} × {words}" for words, count in counts.items()]


async def largest_network(host: Host) -> list[str]:
    views = (f"{LARGEST}&view={view}" for view in ("", "reference", "race"))
    return await uploaded(host, csv(normal(200_000, 2)), *views)


def _ten_classes() -> bytes:
    random = np.random.default_rng(0)
    slots = np.arange(5000) % 10
    places = 3 * np.c_[np.cos(slots * 0.63), np.sin(slots * 0.63)] + random.normal(size=(5000, 2))
    points = zip(
        range(FIRST_DRAWN_ID, 2**30), *places.round(2).T.tolist(), slots.tolist(), strict=False
    )
    changes = {"dataset": "blank", "drawing": Drawing().edit(points), "degree": 10}
    return project.encode(Experiment(opening(changes | {"view": "reference"})))


async def slow_check(host: Host) -> list[str]:
    async with Visitor(host.url, "") as visitor:
        return [await opened(visitor, _ten_classes())]


async def leaving_a_check(host: Host) -> list[str]:
    def is_checking() -> bool:
        return any(sum(each.cpu_times()[:2]) > 4 for each in host.status.children())

    async with Visitor(host.url, "") as visitor:
        opening_ = asyncio.ensure_future(opened(visitor, _ten_classes()))
        while not (is_checking() or opening_.done()):
            await asyncio.sleep(0.1)
        was_at_work = opening_.cancel()
    for _ in range(50):
        await asyncio.sleep(0.1 * is_checking())
    return ["Stopped" if was_at_work and not is_checking() else "Not stopped"]


async def quick_changes(host: Host) -> list[str]:
    query = "dataset=upload&degree=6&view=reference&l2=1"
    async with Visitor(host.url, "") as visitor:
        await visitor.upload("table", csv(normal(200_000, 2)))
        await visitor.rerun(visitor.report("keeper", {"items": {}}))
        await visitor.navigate(query)
        for value in range(2, 8):
            await asyncio.sleep(0.7)
            await visitor.send(
                visitor.event("stage_code", type="set", name="l2", value=value, step=None)
            )
        await visitor.answer()
        while "l2=7" not in visitor.query:
            await visitor.answer()
        return [said(visitor), *visitor.errors]


CASES = {
    "A workbook with one far cell": far_cell,
    "200,000 × 50 of 0 and 1, and two views": widest_file,
    "Its project file": widest_project,
    "200,000 × 189 features": most_features,
    "20 MB with too many columns": too_many_columns,
    "20 uploads of 5 MB at once": twenty_uploads,
    "The largest network on 200,000 rows; check; race": largest_network,
    "The check on ten classes at degree 10": slow_check,
    "Leaving during that check": leaving_a_check,
    "Six quick changes of λ with the check open": quick_changes,
}


FILES = {
    "200,000 × 50 of 0 and 1": lambda: csv(_zeros_and_ones(), "%d"),
    "200,000 × 50 digits": lambda: csv(np.abs(normal(200_000, 49)) * 1.5, "%d"),
    "200,000 × 19": lambda: csv(normal(200_000, 18), "%.1f"),
}
IN_PYTHON = [
    ("200,000 × 50 of 0 and 1", {"test_fraction": 0.3}),
    ("200,000 × 50 digits", {"model": "gaussian_per_class"}),
    ("200,000 × 50 digits", {"hidden": [16] * 6, "steps": 2}),
    ("200,000 × 19", {"degree": 2}),
]


def in_python(name: str, options: dict) -> float:
    """The most megabytes that a new process takes to read that file, fit it and judge the fit."""
    code = (
        "import sys, playground\n"
        f"playground.train(playground.read_dataset(sys.argv[1]), **{options}).outcome\n"
        "print(open('/proc/self/status').read())"
    )
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(FILES[name]())
        status = subprocess.check_output(
            [sys.executable, "-c", code, file.name], cwd=ROOT, text=True
        )
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


def main() -> None:
    for what, case in CASES.items():
        with Host() as host:
            start = time.monotonic()
            outcomes = " | ".join(each[:110] for each in asyncio.run(case(host)))
            note = f"{time.monotonic() - start:.0f} s: {outcomes}"
            row(what, host.peak, "MB", most=host.MEGABYTES, note=note)
    for name, options in IN_PYTHON:
        row(f"In Python: {name}", in_python(name, options), "MB", most=400, note=str(options))
