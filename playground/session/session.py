"""The one owner of a visitor's state.

Two reruns of one visitor can overlap, and the older can be stopped anywhere. So the state changes
only whole and under a lock, each rerun draws from one snapshot of it, and a widget's value counts
as input until some rerun has applied it.
"""

import secrets
import threading
import zlib
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from playground.classroom.hand_in import HandIn
from playground.data.dataset import Dataset
from playground.elements.content import flattened
from playground.elements.inputs import Button, Input, Slider
from playground.errors import InputError
from playground.experiment.cache import Cache
from playground.experiment.results import Results
from playground.hosting import priority
from playground.hosting.memory import NoRoomError
from playground.scene.advice import advice
from playground.scene.build import build_scene
from playground.scene.packing import pack
from playground.scene.parts import Json
from playground.session import classes, events, staging, sweeps
from playground.session.address import address_of, resumed
from playground.session.backup import Backup
from playground.session.drawn import Drawn
from playground.session.kept import Item, Kept
from playground.session.state import OwnWork, State
from playground.text import language

Transition = Callable[[State], State]
# Before the stage asks for a remedy: in case another change follows, and longer on a busy server.
ADVICE_SECONDS = 0.2, 6
ABSENT = object()  # in place of the value of a widget that is not on the page


@dataclass
class _Widget:
    key: str
    range: Hashable
    value: Any  # as the browser last had it
    send: Callable[[State, Any], State]


class Session:
    def __init__(self, state: State) -> None:
        self._state = state
        self._lock = threading.RLock()
        self._widgets: dict[str, _Widget] = {}
        self._sliders: dict[str, Slider] = {}
        self._buttons: dict[str, Button] = {}
        self.pages = 0  # that have been begun
        self.drawn: Drawn | None = None  # while the page is whole, and may be kept
        self._scene: tuple[tuple[Any, ...] | None, bytes] = (None, b"")
        self._kept = Kept()
        self.backup = Backup()
        self.handed_in: HandIn | None = None  # as last downloaded
        self.cache = Cache()
        self.name = secrets.token_hex(4)  # by which a browser notices that it has a new session
        # What each upload was read from, for as long as undo or a pin can bring it back.
        self.sources: WeakKeyDictionary[Dataset, Any] = WeakKeyDictionary()

    @property
    def state(self) -> State:
        return self._state

    def apply(self, transition: Transition) -> State:
        """Bad input becomes a message, and the rest stays as it was."""
        with self._lock:
            language.set(self._state.language)
            try:
                self._state = transition(self._state)
            except (InputError, NoRoomError) as fault:
                self._state = self._state.updated(message=str(fault))
            return self._state

    def receive(self, batch: Any) -> State:
        """During a stroke, and when it only asks a question, the stage alone needs to follow."""

        def received(before: State) -> State:
            cache = classes.cache_for(before, before.experiment) or self.cache
            state = events.receive(before, batch, cache, self._sliders)
            bookkeeping = {
                name: getattr(state, name) for name in ("client", "done", "stroke", "asking")
            }
            is_due = state.held is None and state != before.updated(**bookkeeping)
            return state.updated(is_page_due=True) if is_due else state

        return self.apply(received)

    def to_keep(self) -> tuple[State, dict[str, Item]]:
        """Always of the latest state, or an overtaken rerun could pass off an old one as new."""
        with self._lock:
            return self._state, self._kept.items(self._state)

    def hear(self, reply: Any) -> State:
        def heard(state: State) -> State:
            state = self._kept.heard(state, reply)
            self.backup.hear(reply)
            return state if self.backup.arriving else resumed(state)

        return self.apply(heard)

    def hear_backup(self, reply: Any) -> None:
        with self._lock:
            self.backup.hear(reply)

    def to_back_up(self) -> Json:
        with self._lock:
            return self.backup.message(self._state) | {"visit": self.name}

    def restore(self, work: OwnWork) -> State:
        backup = self.backup
        return self.apply(
            lambda now: backup.restored(resumed(now), work) if backup.arriving else now
        )

    def give_up_restoring(self, why: str) -> State:
        with self._lock:
            self.backup.give_up()
            return self.apply(lambda now: resumed(now).updated(message=why))

    def results(self, state: State) -> Results:
        experiment = staging.experiment(state)
        cache = classes.cache_for(state, experiment) or self.cache
        return Results(experiment, cache, rest=state.playhead.rest)

    def key_for(self, shown: Input, state: State) -> str:
        """The key of the widget that shows this input for this snapshot.

        A widget is never given a new value: it is replaced. So whatever differs from its last
        value is the user's doing, however late a browser reports it.
        """
        with self._lock:
            widget = self._widgets.get(shown.name)
            if widget and state.experiment is not self._state.experiment:
                return widget.key  # for a rerun that has been overtaken, which no one will see
            widget = widget if widget and widget.range == shown.range else None
            value = shown.value_beside(widget.value) if widget else shown.value
            is_same = widget and widget.value == value
            key = widget.key if widget and is_same else f"{shown.name}-{secrets.token_hex(4)}"

            def send(state: State, value: Any) -> State:
                return state.change(**shown.changes(value, state.settings))

            self._widgets[shown.name] = _Widget(key, shown.range, value, send)
            return key

    def offer(self, shown: Slider | Button, state: State) -> None:
        """These report by name: a slider by the stage's events, and a button by `press`."""
        known: dict[str, Any] = self._sliders if isinstance(shown, Slider) else self._buttons
        with self._lock:
            if state.experiment is self._state.experiment or shown.name not in known:
                known[shown.name] = shown

    def press(self, name: str, state: State) -> State:
        changes = self._buttons[name].changes(state.settings)
        return state.change(**changes).updated(is_page_due=True)

    def begin_page(self) -> tuple[State, int]:
        """A whole page may mount the stage anew, so it needs its scene. The stage asks again."""
        with self._lock:
            self.drawn, self.pages = None, self.pages + 1
            return self.apply(lambda now: now.updated(asking=None, is_page_due=False)), self.pages

    def end_page(self, number: int, drawn: Drawn) -> None:
        with self._lock:
            if number == self.pages:
                self.drawn = drawn

    def keep_page(self, drawn: Drawn, state: State, results: Results) -> list[Slider] | None:
        """Its sliders for this snapshot, or None if more than those would change."""
        if (elements := drawn.elements_for(state, results)) is None:
            return None
        shown = [*flattened(elements)]
        for each in shown:
            if isinstance(each, Slider | Button):
                self.offer(each, state)
            elif isinstance(each, Input) and self.key_for(each, state) != drawn.keys[each.name]:
                return None
        return [each for each in shown if isinstance(each, Slider)]

    def watch(self, name: str, key: str, value: Any, send: Callable[[State, Any], State]) -> None:
        """For a widget that has its own rule for when it is replaced."""
        with self._lock:
            if name not in self._widgets or self._widgets[name].key != key:
                self._widgets[name] = _Widget(key, None, value, send)

    def collect(self, read: Callable[[str], Any]) -> State:
        """Apply what the user has done to the widgets, once. `read` may raise, to stop."""
        with self._lock:
            for widget in self._widgets.values():
                value = read(widget.key)
                if value is not ABSENT and value != widget.value:
                    widget.value = value
                    self.apply(lambda state: widget.send(state, value))  # noqa: B023
            return self._state

    def address(self, state: State, page: str) -> tuple[dict[str, str], dict[str, str] | None]:
        return self.cache.get(("address", state.revision), lambda: address_of(state, page))

    def picture(self, state: State, results: Results) -> tuple[Json, bytes]:
        """What the stage needs to know of this snapshot, and its packed scene."""
        scene = b"" if state.is_waiting else self._packed(state, results)
        run, playhead = None if state.is_waiting else results.run, state.playhead
        name = f"{zlib.crc32(scene):08x}-{playhead.serial}"
        if state.asking:
            self.apply(lambda now: now.updated(asking=None) if now.asking is state.asking else now)
        # If the stage has this scene already, it needs only the answer to its question.
        question = state.asking if state.asking and state.asking.scene == name else None
        sweep, contents, body = question and question.sweep, None, b"" if question else scene
        if sweep and (slider := self._sliders.get(sweep.slider)):
            with results.turn():
                contents, body = sweeps.answer(sweep, slider, state, results)
        header = {
            "scene": name,
            "sweep": contents,
            "advice": self._advice(state, results, bool(question and not sweep)) if run else None,
            "adviceAfter": ADVICE_SECONDS[priority.is_busy()],
            "serial": playhead.serial,
            "start": playhead.start,
            "play": playhead.play,
            "rest": playhead.rest,
            "isSettled": state.is_settled,
            "canGrip": state.shows("start"),
            "client": state.client,
            "done": state.done,
            "undo": bool(state.past),
            "redo": bool(state.future),
            "recall": state.recalling,
            "language": state.language,
        }
        return header, body

    def _advice(self, state: State, results: Results, search: bool) -> Json | str | None:
        """The word "due" while there may be a remedy that no one has looked for."""
        is_usual = staging.extras(state, results).threshold == 0.5
        if not (results.run and state.is_settled and is_usual):
            return None
        try:
            found = results.remedy(state.adjustable, search)
        except NoRoomError:  # advice can be done without
            return None
        return "due" if found is None else advice(results.run, found[0]) if found else None

    def _packed(self, state: State, results: Results) -> bytes:
        known, scene = self._scene
        if known is None or known[0] != results.experiment:
            self.cache.prune()
        with nullcontext() if results.cache.peek(results.experiment.key()) else results.turn():
            extras, is_held = staging.extras(state, results), state.held is not None
            step = state.playhead.rest if is_held else state.playhead.start
            key = (results.experiment, state.language, state.held, extras, step, results.refusal)
            held = np.array(state.held) if is_held else None

            def built() -> bytes:
                with results.turn():
                    return pack(build_scene(results, extras, held, is_still=is_held, first=step))

            if key != known:
                is_shared = results.cache is not self.cache
                scene = results.cache.get(("scene", key), built) if is_shared else built()
                self._scene = key, scene
        return scene
