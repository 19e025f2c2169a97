"""The picture for each value of a slider that is being held. None of them changes the state."""

import time
from dataclasses import replace

from playground.elements.content import Text, TextTable, flattened
from playground.elements.inputs import Slider
from playground.elements.markup import markup
from playground.errors import InputError
from playground.experiment.results import Results
from playground.hosting import priority
from playground.scene.build import build_scene
from playground.scene.packing import pack
from playground.scene.parts import Json
from playground.session import staging
from playground.session.state import State, Sweep

# The clock decides only how many pictures go in one answer, never what is in them.
SHORTEST, LONGEST = 0.04, 0.3  # seconds of work for one; between them, as long as its trip takes
SLOW_SECONDS = 0.25  # for one picture; the stage then asks for none that it may not need


def answer(sweep: Sweep, slider: Slider, state: State, results: Results) -> tuple[Json, bytes]:
    """What the answer holds, and its pictures: those wanted first, as many as there is time for."""
    pictures: list[Json | None] = []
    start, is_busy = time.monotonic(), False
    for value in sweep.values:
        pictures.append(_picture(slider, value, state, replace(results, rest=sweep.step)))
        # The first is where the slider stands, so its run is the one worth keeping.
        results = replace(results, cache=results.cache.copy())
        is_busy = priority.are_others_waiting() or priority.is_busy()  # then no more is made ahead
        if is_busy or time.monotonic() - start >= min(max(SHORTEST, sweep.trip), LONGEST):
            break
    seconds = time.monotonic() - start
    contents = {
        "gesture": sweep.gesture,
        "values": sweep.values[: len(pictures)],
        "seconds": seconds,
        "isSlow": is_busy or seconds > SLOW_SECONDS * len(pictures),
    }
    return contents, pack({"pictures": pictures})


def _picture(slider: Slider, value: float, state: State, now: Results) -> Json | None:
    try:
        changed = now.experiment.changed(**slider.moved_to(value, now.settings))
    except InputError:  # letting go there will say why
        return None
    results = replace(now, experiment=changed)
    shown = flattened(staging.live_words(state, results))
    return {
        "scene": build_scene(results, staging.extras(state, results), is_still=True),
        "words": [markup(each) for each in shown if isinstance(each, Text | TextTable)],
    }
