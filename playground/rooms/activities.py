"""The two games of a class, each as a lesson of one step for the projector or for a phone."""

from dataclasses import replace
from functools import cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from playground.data import gallery
from playground.data.drawing import FIRST_DRAWN_ID, Drawing
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.lessons import files
from playground.lessons.answers import Guess
from playground.lessons.lesson import Lesson, Step
from playground.rooms.record import Record
from playground.training.settings import Settings

# A step that has a guess hides its model until that is committed.
_STEPS = """
title = "-"
tools = []
remedy = false
step = [
  { question = "-", guess = "line", within = 1, panels = ["cost", "numbers", "player", "formula"] },
  { problem = "-", controls = ["start"], panels = ["numbers", "formula"] },
  { problem = "-", controls = ["degree"], panels = ["accuracy", "formula", "status"] },
  { question = "-", guess = "place", within = 1, truth = ["0", "0"], panels = [] },
]
"""
_PLACES = [("race", True), ("race", False), ("data", True), ("data", False)]
SHARED_PLOT = {"dataset": gallery.BLANK, "optimizer": "newton", "l2": 0.01, "test_fraction": 0}


@cache
def _template() -> Lesson:
    return files.from_source("activities", "activity", _STEPS, is_trusted=True)


def lesson_for(activity: str, is_teacher: bool, about: str, experiment: Experiment) -> Lesson:
    step = replace(_template().steps[_PLACES.index((activity, is_teacher))], experiment=experiment)
    return replace(_template(), slug=f"{activity}:{is_teacher}:{about}", steps=(step,))


def descent(step: Step, results: Results) -> Experiment:
    """On the step's own points, if those are two classes on a plane that a line can tell apart."""

    def on(experiment: Experiment) -> Experiment:
        settings = Settings(**experiment.settings.group("data")).updated({"test_fraction": 0})
        return Experiment(settings, upload=experiment.upload)

    own = replace(results, experiment=on(step.experiment))
    is_plane = own.sample.inputs == len(own.sample.present) == 2 and own.sample.can_be_edited
    if is_plane and own.run and own.run.costs[-1] < 0.8 * own.run.constant_cost:
        return own.experiment
    return on(Experiment(opening({"dataset": "blobs"})))


def by_hand(results: Results) -> Experiment:
    """With a level line through the middle, to be moved."""
    low, high = results.sample.ranges[1].tolist()
    slope = float(f"{6 / (high - low):.1g}")
    start = (float(f"{-slope * (low + high) / 2:.3g}") + 0.0, 0.0, slope)
    return results.experiment.changed(by_hand=True, start=start)


class Standing(NamedTuple):
    costs: list[float]  # of the class's weights, from the lowest
    steps: int | None  # that descent needs to get below them all, if it does


def standing(results: Results, weights: list[Guess]) -> Standing:
    run = results.run
    assert run
    objective = run.objective()
    with np.errstate(all="ignore"):
        found = [objective.cost(run.features.from_own_units(np.array(each))) for each in weights]
    costs = sorted(np.nan_to_num(found, nan=1e300, posinf=1e300).tolist())
    below = np.flatnonzero(run.costs < min(costs, default=np.inf))
    return Standing(costs, int(below[0]) if len(below) else None)


def line_of(weights: Guess, ranges: Any) -> Guess:
    """Two places on it, the first nearest to the middle of the plot. None if it is nowhere."""
    normal, middle = np.array(weights[1:]), ranges.mean(axis=1)
    if not (size := np.hypot(*normal)) > 1e-100:
        return ()
    normal /= size
    foot = middle - normal * (weights[0] / size + normal @ middle)
    return (*(foot + normal[::-1] * [1, -1] * np.ptp(ranges) / 8).tolist(), *foot.tolist())


def points_of(answer: Guess) -> list[tuple[float, float, int]]:
    return [(x, y, int(k)) for x, y, k in zip(*[iter(answer)] * 3, strict=False)]


def are_points(answer: Guess) -> bool:
    """A point off the plot would move everyone's axes."""
    left, right, bottom, top = gallery.entry(gallery.BLANK).view or (0, 0, 0, 0)
    is_on_plot = all(left <= x <= right and bottom <= y <= top for x, y, _ in points_of(answer))
    return not len(answer) % 3 and is_on_plot and set(answer[2::3]) <= {0, 1}


def shared_drawing(record: Record) -> Drawing:
    answers = record.answers_to("data", 1)
    kept = (points_of(each) for seat, each in answers.items() if seat not in record.plan.removed)
    points = (point for each in kept for point in each)
    return Drawing(tuple((id_, *point) for id_, point in zip(count(FIRST_DRAWN_ID), points)))
