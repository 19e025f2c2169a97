"""The baseline: the same run on the rings, sent as plain Plotly frames."""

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
from playground.scene.playback import key_steps

GRID = 60

st.cache_resource(lambda: threadpool_limits(1))()
seed = st.session_state["seed"] = st.session_state.get("seed", 0) + st.button("New", key="resample")
results = Results(Experiment(opening({"dataset": "rings", "seed": seed})))
run, ranges = results.run, results.sample.ranges
x, y = ticks(ranges, GRID)


def traces(step: int) -> list[dict]:
    """The shading, the boundary and the cost so far."""
    z = run.scores(lattice(ranges, GRID), step).reshape(GRID, GRID).astype(np.float32)
    grid = {"x": x, "y": y, "z": z, "showscale": False}
    return [
        grid | {"type": "heatmap", "zmin": -8, "zmax": 8, "zsmooth": "best"},
        grid | {"type": "contour", "contours": {"start": 0, "end": 0, "coloring": "none"}},
        {"type": "scatter", "y": run.costs[: step + 1], "xaxis": "x2", "yaxis": "y2"},
    ]


x1, x2 = run.data.points.T
points = {"type": "scatter", "mode": "markers", "x": x1, "y": x2, "marker": {"color": run.data.y}}
play = {"label": "Play", "method": "animate", "args": [None]}
layout = {
    "title": {"text": f"Sample {seed}"},
    "xaxis": {"domain": [0, 0.56]},
    "xaxis2": {"domain": [0.66, 1], "anchor": "y2"},
    "yaxis2": {"anchor": "x2"},
    "updatemenus": [{"type": "buttons", "buttons": [play]}],
}
frames = [{"data": traces(step)} for step in key_steps(run.steps)]
st.plotly_chart(go.Figure([*traces(run.steps), points], layout, frames), key="run")
