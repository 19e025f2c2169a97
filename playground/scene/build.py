"""A whole scene for the stage, from an experiment's results."""

from itertools import accumulate

import numpy as np

from playground.data.drawing import OUTLIER_ID
from playground.data.gallery import BUILT_IN, UPLOAD
from playground.experiment.results import Results
from playground.learn import Array
from playground.scene import cost_plot
from playground.scene.bars import bars
from playground.scene.diagram import diagram
from playground.scene.extras import NO_EXTRAS, Extras
from playground.scene.formula import hypotheses
from playground.scene.framing import TOOLS, Framing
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
    framing, sample = extras.framing, results.sample
    run = None if framing.hides == "model" else results.run
    probe = np.array([extras.case]) if extras.case else results.probe
    plane = Plane.of(sample, results.settings, held, _handles(results, probe), extras.case)
    last = _last_step(results) if run else 0
    if not framing.shows("player"):
        steps = np.array([last])
    elif is_still:
        steps = np.array([last if results.rest is None else min(results.rest, last)])
    else:
        steps = _frame_steps(results, extras.around, first)
    playback = Playback(run, steps, extras.threshold) if run else None
    plot = MainPlot(results, plane, steps, playback, extras, editable, probe)
    is_plot = framing.figure == "plot"
    panels = [plot.panel() if is_plot else bars(results.settings.scores, bool(framing.hides))]
    prompt = "" if framing.hides else results.prompt
    content: Json = {"status": prompt, "tone": "attention" * bool(prompt), "summary": prompt}
    if playback and is_plot and not framing.hides:
        panels += _beside(results, plane, playback, steps, extras)
        content = _in_words(results, playback, steps, plot.has_boundary, framing)
        content["probe"] = probe_readings(results, playback, probe, extras)
        content["headline"] = headline(results, playback.end, editable) * (framing.panels is None)
    return content | {
        "steps": steps.tolist(),
        "lastStep": last,
        "costs": playback.run.costs[playback.steps].tolist() if playback else [],
        "panels": panels,
        "hasPlayer": framing.shows("player"),
        "isAlone": framing.is_alone,
        "hasClasses": is_plot,
        "guessing": framing.sketch.clicks if framing.sketch and framing.hides else 0,
        "legend": plot.legend,
        "classes": [
            {"name": name, "present": slot in sample.present, "height": height}
            for slot, (name, height) in enumerate(
                zip(sample.class_names, plot.class_heights, strict=True)
            )
        ],
        "stepwise": extras.around is not None,
        "points": len(sample.data),
        "editing": _editing(results, plane, framing) if editable and is_plot else None,
        "colors": COLORS,
        "shapes": SHAPES,
        "labels": section("control"),
    }


def _beside(
    results: Results, plane: Plane, playback: Playback, steps: Array, extras: Extras
) -> list[Json]:
    framing, panels = extras.framing, list[Json | None]()
    if extras.panels:  # they need the others' room
        panels += extras.panels(playback)
    else:
        # A single unit gets a diagram only if a lesson asks for one.
        is_asked = framing.panels is not None and playback.run.has_weights
        if framing.shows("network") and (playback.run.has_hidden_layers or is_asked):
            panels.append(diagram(results, plane, playback))
        if framing.shows("feature_space"):
            panels += [feature_space(results, plane, playback), by_score(results, playback)]
    if extras.keeps_cost and framing.shows("cost"):
        panels += cost_plot.cost_panels(results, playback, steps)
    return [panel for panel in panels if panel]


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


def _in_words(
    results: Results, playback: Playback, steps: Array, has_boundary: bool, framing: Framing
) -> Json:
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
    numbers = readouts(results, playback, steps)
    is_named = results.settings.dataset not in BUILT_IN
    return {
        "status": status * framing.shows("status"),
        "tone": tone * framing.shows("status"),
        "summary": f"{summary} {status}",
        "readouts": [each for each in numbers if framing.reads(each["name"])],
        "formula": hypotheses(run, playback.steps, is_named) if framing.shows("formula") else [],
    }


def _editing(results: Results, plane: Plane, framing: Framing) -> Json | None:
    sample = results.sample
    if sample.inputs > 2 or results.is_empty or framing.hides:
        return None
    has_points = results.settings.show_points and sample.can_be_edited
    return {
        "dataset": results.settings.dataset,
        "nextId": results.settings.drawing.next_id,
        "decimals": [decimals(width) for width in np.ptp(plane.extent, axis=1)],
        "flat": plane.is_line,
        "points": has_points and framing.can_draw,
        "tools": framing.tools or TOOLS,
        "outlier": OUTLIER_ID if has_points and framing.moves("outlier") else None,
        "classes": sample.drawable_classes,
    }
