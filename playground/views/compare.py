"""Pinned runs beside the current one."""

import numpy as np

from playground import limits
from playground.elements.content import Element, Row, Text, TextTable
from playground.elements.inputs import Button
from playground.experiment.changes import Experiment
from playground.experiment.results import Results
from playground.scene.cost_plot import cost_name
from playground.scene.differences import differing
from playground.text import text
from playground.text.numbers import number
from playground.views.rows import accuracy_rows, deviance_rows
from playground.views.view import Moment, View


class Compare(View):
    topic = "quality"
    follows_sliders = True

    def share(self, results: Results) -> float:
        return 0.76 if results.pins else 0.66  # the pins' curves are on the cost chart

    def show(self, moment: Moment) -> list[Element]:
        experiment = moment.results.experiment
        buttons = [_pin(experiment), *(_unpin(experiment, n) for n in range(len(experiment.pins)))]
        hint = Text(text("compare.hint", count=limits.PINS))
        notes = [Text(text("compare.other_points"))] * _has_other_points(moment)
        body = table(moment.results) if experiment.pins else hint
        return [Row(buttons, align="center"), body, *notes]


def _has_other_points(moment: Moment) -> bool:
    """Other inputs of one file are the same cases, unless their gaps leave out other rows."""
    results, labels = moment.results, moment.run.training_data[1]
    changed = differing(results.experiment).keys() & results.settings.group("data").keys()
    return bool(changed - {"table"}) or any(
        not np.array_equal(pin.run.training_data[1], labels) for pin in results.pins if pin.run
    )


def _pin(experiment: Experiment) -> Button:
    pins = experiment.pins
    is_new = all(experiment.key(pin) != experiment.key() for pin in pins)
    return Button(
        "pin",
        text("compare.pin_this"),
        lambda settings: {"pins": (*pins, settings)},
        icon="keep",
        is_enabled=is_new and len(pins) < limits.PINS,
    )


def _unpin(experiment: Experiment, place: int) -> Button:
    others = experiment.pins[:place] + experiment.pins[place + 1 :]
    label = text("compare.unpin", number=place + 1)
    return Button(f"unpin{place}", label, lambda _: {"pins": others}, is_quiet=True)


def table(results: Results) -> TextTable:
    """The current run and each pin: what differs in their settings, then how each did."""
    runs = [results.run, *(pin.run for pin in results.pins)]
    rows = [
        [text(f"setting.{name}"), *cells] for name, cells in differing(results.experiment).items()
    ]
    outcomes = (text(f"outcome.{run.outcome}") if run else "—" for run in runs)
    rows.append([text("table.outcome"), *outcomes])
    rows.append([text("table.steps"), *(f"{run.steps:,}" if run else "—" for run in runs)])
    for loss in dict.fromkeys(cost_name(run) for run in runs if run):  # they do not compare
        costs = [number(run.costs[-1]) if run and cost_name(run) == loss else "—" for run in runs]
        rows.append([text("stage.cost_title", loss=loss), *costs])
    pins = (text("compare.pin", number=pin.number) for pin in results.pins)
    header = ["", text("compare.now"), *pins]
    return TextTable(
        text("compare.caption"), header, rows + accuracy_rows(runs) + deviance_rows(runs)
    )
