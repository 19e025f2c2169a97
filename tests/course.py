"""The built-in lessons, and the runs that a student can reach in them."""

from itertools import product

import numpy as np

from playground import InputError
from playground.controls import CONTROLS
from playground.data.drawing import OUTLIER_ID
from playground.elements.content import flattened
from playground.elements.inputs import Button, Choice, NumberBox, Pills, Slider, Toggle
from playground.experiment.results import Results
from playground.lessons import files
from playground.views import open_view

LESSONS, FAULTS = files.all_lessons()
STEPS = {
    (lesson.slug, number): step for lesson in LESSONS for number, step in enumerate(lesson.steps, 1)
}


def at(slug, number, **changes):
    return Results(STEPS[slug, number].experiment.changed(**changes))


def solved(slug, number):
    return Results(STEPS[slug, number].solution)


def inputs_of(step, results):
    shown = [part for name in step.controls for part in CONTROLS[name].elements(results)]
    shown += open_view(results.settings).elements(results)
    return [each for each in flattened(shown) if hasattr(each, "changes")]


def values_of(shown, most=None):
    """What can be chosen with one input. A button takes nothing."""
    if isinstance(shown, Slider):
        values = shown.stops
        return values if not most else [*values[:: -(-len(values) // most)], values[-1]]
    if isinstance(shown, Pills) and shown.picks == "many":
        return [shown.value ^ {option} for option in shown.options]
    if isinstance(shown, Choice):
        return [*shown.options]
    if isinstance(shown, NumberBox):
        return [each for each in (0, 1, 2, 9, 24) if (shown.low or 0) <= each <= (shown.high or 99)]
    return [not shown.value] if isinstance(shown, Toggle) else [None]


def used(shown, value, results):
    settings = results.settings
    changes = (
        shown.changes(settings) if isinstance(shown, Button) else shown.changes(value, settings)
    )
    return Results(results.experiment.changed(**changes), results.cache)


def moves(step, results, most):
    """Each run that is one action away: by a control, a click on a view's panel, or a drag."""
    for shown in inputs_of(step, results):
        for value in values_of(shown, most):
            try:
                yield used(shown, value, results)
            except InputError:
                continue
    view, experiment, changes = open_view(results.settings), results.experiment, []
    for place in product((-5, 0.3, 4), (-3, 3)) if results.run else ():
        changes.append(view.clicked(results, results.run, place))
    for x in np.linspace(-2, 9, 5):
        drawing = results.settings.drawing
        changes += [{"drawing": drawing.edit([(OUTLIER_ID, x, 0, 1)])}] * (
            "outlier" in step.controls
        )
        changes += [{"drawing": drawing.edit([(y * 15, x, 0, y)])} for y in (0, 1)] * bool(
            step.framing.tools
        )
    yield from (Results(experiment.changed(**each), results.cache) for each in changes if each)


def reachable(step):
    """One action from the start and from the solution, and a few longer walks."""
    random, starts = np.random.default_rng(0), [Results(step.experiment)]
    starts += [Results(step.solution)] if step.solution else []
    near = [each for start in starts for each in moves(step, start, 10)]
    far = [near[at] for at in random.permutation(len(near))[:5]]
    for _ in range(3):
        choices = ([*moves(step, each, 6)] or [each] for each in far)
        far = [each[random.integers(len(each))] for each in choices]
        near += far
    return starts + near
