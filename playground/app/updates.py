"""Pushed code reaches a running app.

Streamlit's own watcher would miss scripts, styles and text, and any push while no one is there.
"""

import gc
import os
import sys
import time
from pathlib import Path

import streamlit as st

from playground.rooms.room import ROOMS

PACKAGE = Path(__file__).parent.parent
LOOK_SECONDS = 2


def _stamps() -> dict[str, int]:
    """Without lessons and datasets, which are read anew whenever they have changed."""
    found = {}
    for folder, below, names in os.walk(PACKAGE):
        below[:] = set(below) - {"__pycache__", "datasets"}
        for name in names:
            if name.endswith(".py") or not folder.endswith("lessons"):
                path = os.path.join(folder, name)
                found[path] = os.stat(path).st_mtime_ns
    return found


_loaded, _looked = _stamps(), time.monotonic()


def load_any() -> None:
    global _looked
    if time.monotonic() - _looked < LOOK_SECONDS:
        return
    _looked = time.monotonic()
    try:
        if _stamps() == _loaded:
            return
    except FileNotFoundError:  # the push is still under way
        return
    ROOMS.bells.ring()  # or a class would wait for news from rooms that are gone
    for name in [name for name in [*sys.modules] if name.partition(".")[0] == PACKAGE.name]:
        sys.modules.pop(name, None)
    gc.unfreeze()
    st.rerun()
