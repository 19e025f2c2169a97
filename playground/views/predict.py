"""The model's answer for one typed case."""

import math

import numpy as np

from playground.data.dataset import Category
from playground.elements.content import Element, Row, Text, TextTable
from playground.elements.inputs import Button, Dropdown, NumberBox, sets_item
from playground.errors import InputError, brief
from playground.experiment.cases import beyond_the_data, case_of, is_unusual
from playground.experiment.results import Results
from playground.learn import Array
from playground.scene.extras import Extras
from playground.scene.names import class_names
from playground.text import text
from playground.text.numbers import chance_in_percent, number, percent
from playground.training.run import Run
from playground.training.settings import Settings
from playground.views.errors import has_band, scale_switch, why_no_errors
from playground.views.view import Moment, View

Case = tuple[float, ...]


class Predict(View):
    follows_sliders = True

    def extras(self, results: Results, run: Run, step: int) -> Extras:
        settings = results.settings
        case, threshold = case_of(run, settings.case), _threshold(results, run)
        return Extras(threshold, h_scale=settings.h_scale, band=has_band(run), case=case)

    def show(self, moment: Moment) -> list[Element]:
        results, run = moment.results, moment.run
        case = case_of(run, results.settings.case)
        boxes = _boxes(results, case)
        if results.settings.case:
            boxes.append(
                Button("typical", text("predict.typical"), lambda _: {"case": ()}, is_quiet=True)
            )
        try:
            answer = [
                _answer(results, run, np.array([case])),
                _how_far(results, run, np.array(case)),
            ]
        except InputError as fault:  # a formula has no value there
            answer = [Text(str(fault), "fault")]
        # The answer comes first, since there may be more inputs than fit.
        shown = [*answer, Row(boxes, "case", "xsmall", "bottom"), *scale_switch(results, run)]
        return shown + (why_no_errors(run) if run.inference.obstacle else [])


def _threshold(results: Results, run: Run) -> float:
    """The one chosen under Threshold."""
    return results.settings.threshold if run.is_binary else Settings.threshold


def _answer(results: Results, run: Run, case: Array) -> Element:
    names, h = class_names(run), run.hypothesis(run.scores(case))[0]
    write = number if run.is_regression else chance_in_percent
    header, columns = ["", "h"], [[*map(write, h)]]
    if not run.inference.obstacle:
        header.append(text("weights.interval"))
        ends = run.inference.h_intervals(case)[0]
        pairs = ((write(low), write(high)) for low, high in ends)
        columns.append([a if a == b else text("weights.between", low=a, high=b) for a, b in pairs])
    rows = [[*row] for row in zip(names[-len(h) :], *columns, strict=True)]
    threshold = _threshold(results, run)
    called = brief(names[int(run.decide(run.scores(case), threshold)[0])])
    key = "predict.caption_at" if run.is_binary else "predict.caption"
    return TextTable(text(key, name=called, threshold=percent(threshold)), header, rows)


def _how_far(results: Results, run: Run, case: Array) -> Element:
    names = results.sample.input_names
    if outside := beyond_the_data(run, case):
        j, low, high = outside[0]
        values = {"value": number(case[j], 6), "low": number(low, 6), "high": number(high, 6)}
        return Text(text("predict.outside", name=brief(names[j]), **values), "verdict")
    if is_unusual(run, case):
        return Text(text("predict.unusual"), "verdict")
    return Text(text("predict.inside"))


def _boxes(results: Results, case: Case) -> list[Element]:
    sample = results.sample
    firsts = {category.first: category for category in sample.data.categories}
    boxes: list[Element] = []
    for j, (name, group) in enumerate(zip(sample.input_names, sample.data.groups, strict=True)):
        if group is None:
            step = 10.0 ** math.floor(math.log10(np.ptp(sample.ranges[j]) / 10))
            changes = sets_item("case", j, case)
            boxes.append(
                NumberBox(f"case{j}", brief(name), case[j], changes, step=step, format="%g")
            )
        elif j in firsts:
            boxes.append(_level_picker(firsts[j], case))
    return boxes


def _level_picker(category: Category, case: Case) -> Dropdown:
    def changes(level: int, now: Settings) -> dict[str, Array]:
        values = np.array(now.case if len(now.case) == len(case) else case)
        values[category.places] = category.inputs_for(level)
        return {"case": values}

    level, options = int(category.codes(np.array([case]))[0]), dict(enumerate(category.levels))
    return Dropdown(f"case{category.first}", brief(category.name), level, changes, options)
