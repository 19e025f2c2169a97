"""Puts the current experiment on the stage."""

import zlib

import streamlit as st

from playground.study import Study
from playground.ui import address, events, markup, stage
from playground.ui.inside import FOLLOW_THE_PLAYHEAD
from playground.ui.visit import Visit, current
from playground.views.composition import compose
from playground.views.scene import pack


# As a fragment it alone reruns during a drag. The timer is there because Streamlit reruns a
# page with one as soon as it reconnects, which is what restores a visit after a restart.
@st.fragment(run_every="1d")
def show(layout: str) -> Study:
    visit = current()
    study = visit.study()
    study.progress = markup.progress_bar("stage")
    is_settled = visit.held is None and not visit.recalling
    draft = address.synchronise(visit) if is_settled else None
    scene = b"" if visit.recalling else _scene(visit, study)
    study.progress(1)
    cue, run = visit.cue, None if visit.recalling else study.run
    follows = run and is_settled and study.settings.view in FOLLOW_THE_PLAYHEAD
    header = {
        "scene": f"{zlib.crc32(scene):08x}-{cue.take}",
        "take": cue.take,
        "start": cue.start,
        "play": cue.play,
        "shownStep": (run.steps if cue.rest is None else cue.rest) if run and follows else None,
        "client": visit.client,
        "done": visit.done,
        "undo": bool(visit.past),
        "redo": bool(visit.future),
        "draft": draft,
        "recall": visit.recalling,
        "layout": layout,
        "language": visit.language,
        "view": study.settings.view,
    }
    stage.show(header, scene, events.receive)
    return study


def _scene(visit: Visit, study: Study) -> bytes:
    held = None if visit.held is None else visit.held.tobytes()
    key = (visit.experiment, visit.language, held, study.ready_check)
    if visit.scene[0] != key:
        visit.memo.sweep()
        visit.scene = key, pack(compose(study, visit.held))
    return visit.scene[1]
