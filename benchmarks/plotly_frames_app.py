"""The baseline: the same run on the rings, sent as Plotly frames."""

import sys
from pathlib import Path

import streamlit as st
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parent.parent))
from playground.experiment import Experiment, opening
from playground.study import Study
from playground.views.animation import animation

st.cache_resource(lambda: threadpool_limits(1))()
seed = st.session_state["seed"] = st.session_state.get("seed", 0) + st.button("New", key="resample")
figure = animation(Study(Experiment(opening({"dataset": "rings", "seed": seed}))))
st.plotly_chart(figure.update_layout(title_text=f"Sample {seed}"), key="run")
