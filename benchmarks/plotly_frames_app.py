"""The baseline: the same run on the rings, as the leanest Plotly animation that shows it."""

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

GRID, FRAMES = 60, 100

st.cache_resource(lambda: threadpool_limits(1))()
seed = st.session_state["seed"] = st.session_state.get("seed", 0) + st.button("New", key="resample")
results = Results(Experiment(opening({"dataset": "rings", "seed": seed})))
run, ranges = results.run, results.sample.ranges
(x, y), (x1, x2) = ticks(ranges, GRID), run.data.points.T
steps = np.linspace(0, run.steps, FRAMES).astype(int)
sheets = run.scores(lattice(ranges, GRID), steps).reshape(FRAMES, GRID, GRID).astype(np.float32)
frames = [{"data": [{"type": "contour", "z": z}]} for z in sheets]
contour = {"type": "contour", "x": x, "y": y, "z": sheets[-1], "showscale": False}
points = {"type": "scatter", "mode": "markers", "x": x1, "y": x2, "marker": {"color": run.data.y}}
play = {"label": "Play", "method": "animate", "args": [None]}
layout = {
    "title": {"text": f"Sample {seed}"},
    "updatemenus": [{"type": "buttons", "buttons": [play]}],
}
st.plotly_chart(go.Figure([contour, points], layout, frames), key="run")
