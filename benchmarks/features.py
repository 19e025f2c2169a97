"""Every other feature, small and large, in Python and in the page."""

import io
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect, sync_playwright

import playground
from benchmarks.memory import csv, normal
from benchmarks.page import Visitor
from benchmarks.report import medians, row
from playground.experiment.changes import Experiment, opening
from playground.experiment.race import race
from playground.experiment.resamples import resamples
from playground.experiment.results import Results
from playground.experiment.u_curve import u_curve
from playground.sharing import exports, project
from tests.driver import Server, launch

SIZES = (300, 100_000)
QUERIES = {
    "L1": "dataset=moons&degree=4&l1=0.1",
    "L1 with Newton": "dataset=moons&degree=4&l1=0.1&optimizer=newton",
    "class weights": "dataset=blobs&class_weight=balanced",
    "a typed formula": "dataset=rings&terms=x1_x2_exp(x1)",
    "Train more": "dataset=rings&degree=2&more=1~300",
}


def table(rows: int) -> pd.DataFrame:
    frame = pd.read_csv(io.BytesIO(csv(normal(rows, 4))))
    return frame.assign(group=np.random.default_rng().choice([*"abcde"], rows))


def files(frame: pd.DataFrame, folder: Path) -> dict[str, object]:
    frame.to_csv(folder / "a.csv", index=False)
    frame.to_stata(folder / "a.dta", write_index=False)
    frame[:20_000].to_excel(folder / "a.xlsx", index=False)
    named = {"CSV": "a.csv", "Stata": "a.dta", "a workbook, of up to 20,000 rows": "a.xlsx"}
    return {name: folder / file for name, file in named.items()} | {"a DataFrame": frame}


def in_python(rows: int, folder: Path) -> None:
    """Beside each time stands that of a plain fit, which is the least that most could take."""
    sources = files(table(rows), folder)
    data = playground.read_dataset(sources["CSV"])
    train, run = partial(playground.train, data), playground.train(data)
    experiment = Experiment(opening({"dataset": "upload"}), upload=data)
    saved, sample = project.encode(experiment), Results(experiment).sample
    jobs = {
        f"reading {name}": partial(playground.read_dataset, each) for name, each in sources.items()
    }
    jobs |= {
        "the verdict": lambda: train().outcome,
        "L1": lambda: train(l1=1),
        "class weights": lambda: train(class_weight="balanced"),
        "typed formulas": lambda: train(terms=["x1", "exp(x2)", "x3*x4"]),
        "a remedy": lambda: train(optimizer="gd", learning_rate=1e-4, steps=20).remedy,
        "summary": lambda: train().summary(),
        "intervals of h for every row": lambda: run.predict_interval(data.points),
        "save_html": lambda: run.save_html(folder / "a.html"),
        "the U-curve": lambda: u_curve(Results(experiment)),
        "the resamples": lambda: resamples(Results(experiment), run),
        "the race": lambda: race(Results(experiment)),
        "saving a project": lambda: project.encode(experiment),
        "opening it": lambda: project.decode(saved),
        "the points as CSV": lambda: exports.points_csv(sample),
        "the script": lambda: exports.script(run, sample),
    }
    (plain,) = medians(train, seconds=0.3)
    for name, job in jobs.items():
        start = time.perf_counter()
        job()
        once = time.perf_counter() - start
        seconds = once if once > 0.5 else medians(job, seconds=0)[0]
        row(
            f"Python, {rows:,} rows: {name}",
            1000 * seconds,
            "ms",
            note=f"{seconds / plain:.1f} fits",
        )


def timed(what: str, action) -> None:
    start = time.perf_counter()
    action()
    row(what, 1000 * (time.perf_counter() - start), "ms")


def in_the_page(app: Visitor, server: Server, rows: int) -> None:
    content, what = table(rows).to_csv(index=False).encode(), f"Page, {rows:,} rows: "
    timed(what + "the upload dialog", partial(app.open("").upload, "a.csv", content))
    timed(what + "another role for a column", lambda: app.select("role0", "Unused"))
    whole = partial(expect(app.page.locator("html")).to_have_attribute, "data-backup", "whole")
    timed(what + "using it, until the tab has its copy", lambda: (app.press("use_data"), whole()))
    app.press("share")
    for name in ("project", "points", "animation", "script"):
        timed(what + f"downloading the {name}", partial(app.download, name))
    app.page.keyboard.press("Escape")
    server.stop()
    server.start()
    is_new = partial(expect(app.part("undo")).to_be_disabled)
    is_back = partial(expect(app.stage).to_have_attribute, "data-points", str(rows))
    timed(what + "getting it back after a restart", lambda: (is_new(), is_back()))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for rows in SIZES:
            in_python(rows, Path(folder))
    with sync_playwright() as playwright, Server() as server:
        browser = launch(playwright)
        app = Visitor(browser, server)
        for name, query in QUERIES.items():
            row(f"Page: a change with {name}", app.open(query).click_time(), "ms", most=250)
        for rows in SIZES:
            app.page.close()
            in_the_page(app := Visitor(browser, server), server, rows)
