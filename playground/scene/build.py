"""A whole scene for the stage, from an experiment's results."""

from itertools import accumulate

import numpy as np

from playground.data.gallery import BUILT_IN, UPLOAD
from playground.experiment.results import Results
from playground.learn import Array
from playground.scene import cost_plot
from playground.scene.diagram import diagram
from playground.scene.extras import NO_EXTRAS, Extras
from playground.scene.formula import hypotheses
from playground.scene.headline import headline
from playground.scene.main_plot import MainPlot
from playground.scene.names import model_name
from playground.scene.palette import COLORS, SHAPES
from playground.scene.parts import Json
from playground.scene.plane import Plane
from playground.scene.playback import FRAMES, Playback, key_steps
from playground.scene.readings import probe_readings, readouts
from playground.scene.shares import drawn_counts
from playground.scene.spaces import by_score, feature_space
from playground.scene.status import status as status_of
from playground.text import section, sentences, text
from playground.text.numbers import decimals, number, percent
from playground.training.run import Run


def build_scene(
    results: Results,
    extras: Extras = NO_EXTRAS,
    held: Array | None = None,
    *,
    editable: bool = True,
    is_still: bool = False,
    first: int | None = None,
) -> Json:
    """A still has one frame, as while something is held. Otherwise step `first` is a frame."""
    run, sample = results.run, results.sample
    probe = np.array([extras.case]) if extras.case else results.probe
    plane = Plane.of(sample, results.settings, held, _handles(results, probe), extras.case)
    if is_still:
        last = _last_step(results)
        steps = np.array([last if results.rest is None else min(results.rest, last)])
    else:
        steps = _frame_steps(results, extras.around, first)
    playback = Playback(run, steps, extras.threshold) if run else None
    plot = MainPlot(results, plane, steps, playback, extras, editable, probe)
    panels: list[Json | None] = [plot.panel()]
    content: Json = {"status": results.prompt, "tone": "attention", "summary": results.prompt}
    if playback:
        if extras.panels:
            panels += extras.panels(playback)  # they need the others' room
        else:
            panels += [diagram(results, plane, playback), feature_space(results, plane, playback)]
            panels.append(by_score(results, playback))
        panels += cost_plot.cost_panels(results, playback, steps) if extras.keeps_cost else []
        content = _in_words(results, playback, steps, plot.has_boundary)
        content["probe"] = probe_readings(results, playback, probe, extras)
        content["headline"] = headline(results, playback.end, editable)
    return content | {
        "steps": steps.tolist(),
        "lastStep": _last_step(results),
        "costs": playback.run.costs[playback.steps].tolist() if playback else [],
        "panels": [panel for panel in panels if panel],
        "legend": plot.legend,
        "classes": [
            {"name": name, "present": slot in sample.present, "height": height}
            for slot, (name, height) in enumerate(
                zip(sample.class_names, plot.class_heights, strict=True)
            )
        ],
        "stepwise": extras.around is not None,
        "points": len(sample.data),
        "editing": _editing(results, plane) if editable else None,
        "colors": COLORS,
        "shapes": SHAPES,
        "labels": section("control"),
    }


def _handles(results: Results, probe: Array | None) -> list[tuple[float, ...]]:
    """Places that can be dragged, and so must be on the plot."""
    has_landmarks = results.sample.inputs == 2 and results.settings.uses("landmarks")
    probes = [] if probe is None else [*map(tuple, probe)]
    return [*results.settings.landmarks * has_landmarks, *probes]


def _runs(results: Results) -> list[Run]:
    """Those on the playhead."""
    return [results.run, *(pin.run for pin in results.pins if pin.run)] if results.run else []


def _last_step(results: Results) -> int:
    return max((run.steps for run in _runs(results)), default=0)


def _frame_steps(results: Results, around: int | None, first: int | None) -> Array:
    if not (runs := _runs(results)):
        return np.zeros(1, dtype=int)
    sheets = sum(run.outputs for run in runs)
    heavy = sheets > 5 or runs[0].scorer.size > 300 or len(results.sample.shown) > 1500
    count = FRAMES // 2 if heavy or around is not None else FRAMES
    joins = [*accumulate(steps for _, steps in results.settings.legs)]
    also = [*(run.steps for run in runs), *joins, first or 0]
    if around is not None:
        also += range(max(around - 10, 0), around + 20)
    if len(joins) > 1 and runs[0].steps > joins[-2]:  # the steps just added are the ones watched
        also += (joins[-2] + key_steps(runs[0].steps - joins[-2], 2 * count // 3)).tolist()
        count //= 2
    return key_steps(_last_step(results), count, tuple(also))


def _in_words(results: Results, playback: Playback, steps: Array, has_boundary: bool) -> Json:
    run, sample = playback.run, results.sample
    status, tone = status_of(run, playback.threshold)
    if not has_boundary and sample.inputs <= 2:
        status, tone = f"{status} {text('status.no_boundary')}", "attention"
    if len(sample.shown) < len(sample.data) and not drawn_counts(sample):
        status += " " + text(
            "stage.sampled", shown=f"{len(sample.shown):,}", count=f"{len(sample.data):,}"
        )
    if results.settings.dataset == UPLOAD and results.undisturbed and sample.can_be_edited:
        status = sentences([status, text("stage.edited")])
    names = [sample.name_of(k) for k in range(len(sample.present))]
    summary = text(
        "stage.summary",
        model=model_name(results.settings),
        count=len(sample.data),
        classes=", ".join(names),
        accuracy=percent(1 - playback.end.training_errors[-1] / (~run.is_test).sum()),
        cost=number(run.costs[-1]),
    )
    return {
        "status": status,
        "tone": tone,
        "summary": f"{summary} {status}",
        "readouts": readouts(results, playback, steps),
        "formula": hypotheses(run, playback.steps, results.settings.dataset not in BUILT_IN),
    }


def _editing(results: Results, plane: Plane) -> Json | None:
    sample = results.sample
    if sample.inputs > 2 or results.is_empty:
        return None
    return {
        "dataset": results.settings.dataset,
        "nextId": results.settings.drawing.next_id,
        "decimals": [decimals(width) for width in np.ptp(plane.extent, axis=1)],
        "flat": plane.is_line,
        "points": results.settings.show_points and sample.can_be_edited,
        "classes": sample.drawable_classes,
    }
