"""A whole scene for the stage, from an experiment's results."""

from itertools import accumulate

import numpy as np

from playground.data.drawing import OUTLIER_ID
from playground.data.gallery import BUILT_IN
from playground.experiment.results import Results
from playground.experiment.sample import decimals
from playground.learn import Array
from playground.scene import cost_plot
from playground.scene.diagram import diagram
from playground.scene.extras import NO_EXTRAS, Extras
from playground.scene.formula import hypotheses
from playground.scene.main_plot import MainPlot, class_heights
from playground.scene.names import class_names, model_name
from playground.scene.palette import COLORS, SHAPES
from playground.scene.parts import Json
from playground.scene.plane import Plane
from playground.scene.playback import FRAMES, Playback, key_steps
from playground.scene.spaces import by_score, feature_space
from playground.scene.status import status as status_of
from playground.text import section, text
from playground.text.numbers import number


def build_scene(
    results: Results, extras: Extras = NO_EXTRAS, held: Array | None = None, editable: bool = True
) -> Json:
    """With `held` axes, as during a drag, only the final fit is shown."""
    run, sample = results.run, results.sample
    plane = Plane.of(sample, results.settings.slice, held)
    steps = _frame_steps(results, extras.around)[-1 if held is not None else 0 :]
    playback = Playback(run, steps, extras.threshold) if run else None
    plot = MainPlot(results, plane, steps, playback, extras, editable)
    panels: list[Json | None] = [plot.panel()]
    content: Json = {"status": results.prompt, "tone": "attention", "summary": results.prompt}
    if playback:
        if extras.panel:
            panels.append(extras.panel(playback))  # it needs the others' room
        else:
            panels += [diagram(results, plane, playback), feature_space(results, plane, playback)]
            panels.append(by_score(results, playback))
        panels += cost_plot.cost_panels(results, playback, steps)
        content = _in_words(results, playback, steps, plot.has_boundary)
    return content | {
        "steps": steps.tolist(),
        "panels": [panel for panel in panels if panel],
        "legend": plot.legend,
        "classes": [
            {"name": name, "present": slot in sample.present, "height": height}
            for slot, (name, height) in enumerate(
                zip(sample.class_names, class_heights(results), strict=True)
            )
        ],
        "stepwise": extras.around is not None,
        "points": len(sample.data),
        "editing": _editing(results, plane) if editable else None,
        "colors": COLORS,
        "shapes": SHAPES,
        "labels": section("control"),
    }


def _frame_steps(results: Results, around: int | None) -> Array:
    runs = [run for run in (results.run, *(pin.run for pin in results.pins)) if run]
    if not results.run:
        return np.zeros(1, dtype=int)
    sheets = sum(run.outputs for run in runs)
    heavy = sheets > 5 or results.run.scorer.size > 300 or len(results.sample.shown) > 1500
    joins = accumulate(steps for _, steps in results.settings.legs)
    ends = (*(run.steps for run in runs), *joins)
    last = max(run.steps for run in runs)
    if around is None:
        return key_steps(last, FRAMES // 2 if heavy else FRAMES, ends)
    return key_steps(last, FRAMES // 2, (*ends, *range(max(around - 10, 0), around + 20)))


def _in_words(results: Results, playback: Playback, steps: Array, has_boundary: bool) -> Json:
    run, sample = playback.run, results.sample
    status, tone = status_of(run, playback.threshold)
    if not has_boundary and sample.inputs <= 2:
        status, tone = f"{status} {text('status.no_boundary')}", "attention"
    if len(sample.shown) < len(sample.data):
        status += " " + text(
            "stage.sampled", shown=f"{len(sample.shown):,}", count=f"{len(sample.data):,}"
        )
    names = [sample.name_of(k) for k in range(len(sample.present))]
    readouts = cost_plot.readouts(results, playback, steps)
    summary = text(
        "stage.summary",
        model=model_name(results.settings),
        count=len(sample.data),
        classes=", ".join(names),
        accuracy=readouts[-1]["values"][-1],
        cost=number(run.costs[-1]),
    )
    return {
        "status": status,
        "tone": tone,
        "summary": f"{summary} {status}",
        "headline": _headline(results, playback),
        "readouts": readouts,
        "formula": hypotheses(run, playback.steps, results.settings.dataset not in BUILT_IN),
        "probe": cost_plot.probe_readings(results, playback),
    }


def _headline(results: Results, playback: Playback) -> str:
    """The baseline's lesson, said only while the numbers bear it out."""
    if not (results.baseline and results.baseline_before and results.has_outlier):
        return ""
    now, before = (int(run.wrong.sum()) for run in (results.baseline, results.baseline_before))
    ours = int(playback.errors[-1])
    model = model_name(results.settings)
    values = {"now": now, "before": before, "ours": ours, "model": model}
    if now <= max(before, ours):
        return text("stage.not_dragged", **values)
    sample, undisturbed = results.sample, results.baseline_before
    is_outlier = sample.ids == OUTLIER_ID
    point, others = sample.data.points[is_outlier], sample.data.points[~is_outlier]
    label = sample.class_names[sample.slots[is_outlier][0]]
    is_far = ((point < others.min(axis=0)) | (point > others.max(axis=0))).any()
    if class_names(undisturbed)[int(undisturbed.decide(undisturbed.scores(point))[0])] != label:
        return text("stage.dragged_wrong_side", **values)
    return text("stage.dragged" if is_far else "stage.not_dragged", **values)


def _editing(results: Results, plane: Plane) -> Json | None:
    sample = results.sample
    if sample.inputs > 2 or results.is_empty:
        return None
    return {
        "nextId": results.settings.drawing.next_id,
        "decimals": [decimals(width) for width in np.ptp(plane.extent, axis=1)],
        "flat": plane.is_line,
        "points": results.settings.show_points,
        "classes": sample.drawable_classes,
    }
