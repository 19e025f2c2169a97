"""The stage's scene redrawn as Plotly frames, which play in any browser with no server."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from PIL import ImageColor

from playground.learn import Array
from playground.study import Study
from playground.text import text
from playground.views.composition import compose
from playground.views.figures import Trace, plain
from playground.views.palette import SHAPES, color
from playground.views.scene import Json, Surface

GRID = 60
PLOT_CONFIG = {"showSendToCloud": False, "displaylogo": False}


def animation(study: Study) -> go.Figure:
    scene = compose(study, grid=GRID)
    costs = [panel for panel in scene["panels"] if "timeline" in panel]
    panels = [scene["panels"][0], *costs[:1]]
    layers = [
        (layer, "2" if place else "")
        for place, panel in enumerate(panels)
        for layer in panel["layers"]
    ]

    def traces(frame: int) -> list[Trace]:
        return [
            trace | {"xaxis": f"x{axis}", "yaxis": f"y{axis}"}
            for layer, axis in layers
            for trace in _TRACERS[layer["kind"]](layer, frame, scene)
        ]

    def caption(frame: int) -> Json:
        parts = [f"{each['label']} {each['values'][frame]}" for each in scene["readouts"]]
        return {"text": plain(" · ".join(parts)), "font": {"size": 15}}

    def go_to(frames: list[str] | None, duration: int) -> list[Any]:
        timing = {"frame": {"duration": duration, "redraw": True}, "transition": {"duration": 0}}
        return [frames, timing | {"mode": "immediate"}]

    names = [str(step) for step in scene["steps"]]
    everything = [traces(frame) for frame in range(len(names))]
    changing = [
        i
        for i, first in enumerate(everything[0])
        if any(_differs(first, each[i]) for each in everything[1:])
    ]
    frames = [
        {
            "name": name,
            "data": [everything[frame][i] for i in changing],
            "traces": changing,
            "layout": {"title": caption(frame)},
        }
        for frame, name in enumerate(names)
    ]
    buttons = [
        {
            "label": text("control.play"),
            "method": "animate",
            "args": go_to(None, max(40, 3000 // len(names))),
        },
        {"label": text("control.pause"), "method": "animate", "args": go_to([], 0)},
    ]
    stops = [{"label": name, "method": "animate", "args": go_to([name], 0)} for name in names]
    layout: Json = {
        "template": "plotly_white",
        "title": caption(len(names) - 1),
        "updatemenus": [
            {"type": "buttons", "buttons": buttons, "direction": "left", "x": 0.1, "y": -0.17}
        ],
        "sliders": [{"steps": stops, "active": len(names) - 1, "x": 0.12, "len": 0.88, "y": -0.08}],
    }
    for axis, panel, domain in zip(("", "2"), panels, ([0, 0.56], [0.66, 1]), strict=False):
        for side, other in ("xy", "yx"):
            title = {"text": plain(panel[side]["label"])}
            layout[f"{side}axis{axis}"] = {
                "title": title,
                "range": panel[side]["range"],
                "anchor": other + axis,
                "zeroline": False,
            }
        layout[f"xaxis{axis}"]["domain"] = domain if len(panels) > 1 else [0, 1]
    return go.Figure(everything[-1], layout, frames)


def html(study: Study) -> str:
    page: str = animation(study).to_html(PLOT_CONFIG, include_plotlyjs=True, auto_play=False)
    return page


def _differs(first: Trace, other: Trace) -> bool:
    return any(
        not np.array_equal(first.get(name, 0), other.get(name, 0))
        for name in ("x", "y", "z", "text")
    )


def _row(array: Array, rank: int, frame: int) -> Array:
    return array[min(frame, len(array) - 1)] if array.ndim > rank else array


def _grid(field: Json, frame: int) -> tuple[Array, Trace]:
    values = field["values"]
    sheets = _row(values.values if isinstance(values, Surface) else values, 3, frame)
    sheets = np.repeat(sheets, 2, axis=1) if sheets.shape[1] == 1 else sheets
    left, right, bottom, top = field["extent"]
    x, y = np.linspace(left, right, sheets.shape[2]), np.linspace(bottom, top, sheets.shape[1])
    return sheets.clip(-1e30, 1e30).astype(np.float32), {
        "x": x,
        "y": y,
        "showscale": False,
        "hoverinfo": "skip",
    }


def _style(stroke: Json) -> Trace:
    return {
        "color": color(stroke["color"]),
        "width": stroke["width"],
        "dash": "dash" if stroke["dash"] else "solid",
    }


def _faint(name: str, strength: float) -> str:
    return "rgba({}, {}, {}, {:.3f})".format(*ImageColor.getrgb(color(name)), 0.3 * strength)


def _shading(layer: Json, frame: int, _: Json) -> list[Trace]:
    sheets, trace = _grid(layer["field"], frame)
    colors, ramp = layer["colors"], layer["ramp"]
    if len(sheets) > 1:
        scale = [[k / (len(colors) - 1), _faint(name, 1)] for k, name in enumerate(colors)]
        trace |= {"z": sheets.argmax(axis=0).astype(np.uint8), "zmin": 0, "zmax": len(colors) - 1}
    else:
        tints = ramp["tint"][::8].tolist()
        scale = [
            [k / (len(tints) - 1), _faint(colors[tint > 0], abs(tint))]
            for k, tint in enumerate(tints)
        ]
        trace |= {"z": sheets[0], "zmin": ramp["low"], "zmax": ramp["high"], "zsmooth": "best"}
    return [trace | {"type": "heatmap", "colorscale": scale}]


def _contour(layer: Json, frame: int, _: Json) -> list[Trace]:
    sheets, trace = _grid(layer["field"], frame)
    level = layer["levels"][0] if len(sheets) == 1 else 0
    if len(sheets) > 1:
        sheets = np.array(
            [sheet - np.delete(sheets, k, axis=0).max(axis=0) for k, sheet in enumerate(sheets)]
        )
    lines = {"start": level, "end": level, "size": 1, "coloring": "none"}
    trace |= {
        "type": "contour",
        "contours": lines,
        "line": _style(layer["stroke"]),
        "showlegend": False,
    }
    return [trace | {"z": sheet} for sheet in sheets]


def _curve(layer: Json, frame: int, scene: Json) -> list[Trace]:
    x, y = (_row(layer[name], 1, frame) for name in "xy")
    shown = slice(None) if layer["steps"] is None else layer["steps"] <= scene["steps"][frame]
    style = {
        "line": _style(layer["stroke"]),
        "opacity": layer["stroke"]["opacity"],
        "showlegend": False,
    }
    return [{"type": "scatter", "mode": "lines", "x": x[shown], "y": y[shown], "name": "", **style}]


def _points(layer: Json, _: int, scene: Json) -> list[Trace]:
    traces = []
    for slot, is_test in np.unique(
        np.column_stack([layer["slots"], layer["hollow"]]), axis=0
    ).tolist():
        rows = (layer["slots"] == slot) & (layer["hollow"] == is_test)
        name = scene["classes"][slot]["name"] + f" ({text('control.test')})" * is_test
        style = {
            "color": color(f"class{slot}"),
            "symbol": SHAPES[slot] + "-open" * is_test,
            "size": 8,
        }
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": layer["x"][rows],
                "y": layer["y"][rows],
                "name": plain(name),
                "marker": style,
            }
        )
    return traces


def _marker(layer: Json, frame: int, _: Json) -> list[Trace]:
    words = layer.get("text", "")
    words = words if isinstance(words, str) else words[min(frame, len(words) - 1)]
    shade = color(layer["color"])
    return [
        {
            "type": "scatter",
            "mode": "markers+text" if layer["shape"] else "text",
            "showlegend": False,
            "x": [_row(layer["x"], 0, frame)],
            "y": [_row(layer["y"], 0, frame)],
            "text": [plain(words)],
            "textposition": "top left",
            "textfont": {"color": shade},
            "marker": {"color": shade},
            "name": "",
        }
    ]


_TRACERS = {
    "shading": _shading,
    "contour": _contour,
    "curve": _curve,
    "points": _points,
    "marker": _marker,
}
