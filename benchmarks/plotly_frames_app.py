"""The baseline: what the stage shows of a run on the rings, as plain Plotly frames."""

import sys
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parent.parent))
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.scene.plane import lattice, ticks
from playground.scene.playback import Playback, key_steps

GRID = 60

st.cache_resource(lambda: threadpool_limits(1))()
seed = st.session_state["seed"] = st.session_state.get("seed", 0) + st.button("New", key="resample")
results = Results(Experiment(opening({"dataset": "rings", "seed": seed})))
run, ranges = results.run, results.sample.ranges
x, y = ticks(ranges, GRID)
steps, (x1, x2) = key_steps(run.steps), run.data.points.T
playback = Playback(run, steps)
wrong, (_, test_costs) = playback.wrong(np.arange(len(x1))), playback.test
COST = {"type": "scatter", "xaxis": "x2", "yaxis": "y2"}


def frame(place: int, step: int) -> dict:
    """The shading, the boundary, the mistakes, both costs so far, and the numbers."""
    z = run.scores(lattice(ranges, GRID), step).reshape(GRID, GRID).astype(np.float32)
    grid, rows = {"x": x, "y": y, "z": z, "showscale": False}, wrong[place]
    rings = {"symbol": "circle-open", "size": 12}
    traces = [
        grid | {"type": "heatmap", "zmin": -8, "zmax": 8, "zsmooth": "best"},
        grid | {"type": "contour", "contours": {"start": 0, "end": 0, "coloring": "none"}},
        {"type": "scatter", "mode": "markers", "x": x1[rows], "y": x2[rows], "marker": rings},
        COST | {"y": run.costs[: step + 1]},
        COST | {"x": steps[: place + 1], "y": test_costs[: place + 1]},
    ]
    title = f"Step {step} · J = {run.costs[step]:.4g} · {1 - rows.mean():.1%} right"
    return {"name": str(step), "data": traces, "layout": {"title": {"text": title}}}


frames = [frame(place, step) for place, step in enumerate(steps)]
points = {"type": "scatter", "mode": "markers", "x": x1, "y": x2, "marker": {"color": run.data.y}}
play = {"label": "Play", "method": "animate", "args": [None]}
stops = [{"label": each["name"], "method": "animate", "args": [[each["name"]]]} for each in frames]
layout = {
    "title": {"text": f"Sample {seed}"},
    "xaxis": {"domain": [0, 0.56]},
    "xaxis2": {"domain": [0.66, 1], "anchor": "y2"},
    "yaxis2": {"anchor": "x2"},
    "updatemenus": [{"type": "buttons", "buttons": [play]}],
    "sliders": [{"steps": stops}],
}
st.plotly_chart(go.Figure([*frames[-1]["data"], points], layout, frames), key="run")
