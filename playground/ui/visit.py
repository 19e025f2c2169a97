"""One visitor's state, and the only ways in which it changes."""

import secrets
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from playground.errors import InputError
from playground.experiment import Experiment, opening
from playground.learn import Array
from playground.lessons.files import Lesson
from playground.settings import Settings
from playground.study import Memo, Study
from playground.text import language

UNDO_DEPTH = 100


@dataclass
class Cue:
    """How the stage begins a new scene. While `take` stays the same, its playhead stays put."""

    take: int = 0
    start: int | None = 0  # a step, or None for the last
    play: bool = True
    rest: int | None = None  # the step at which the stage has said that it rests


@dataclass
class Visit:
    experiment: Experiment = field(default_factory=lambda: Experiment(opening({})))
    past: deque[Experiment] = field(default_factory=lambda: deque(maxlen=UNDO_DEPTH))
    future: list[Experiment] = field(default_factory=list)
    memo: Memo = field(default_factory=Memo)
    cue: Cue = field(default_factory=Cue)
    message: str = ""  # why the last thing asked for was not done

    browser_language: str = "en"
    chosen_language: str | None = None
    presenter: bool = False
    controls: tuple[str, ...] | None = None  # a teacher's link shows only these
    lesson: Lesson | None = None
    lesson_step: int = 0
    revealed: bool = False
    before_lesson: Experiment | None = None
    dialog: str = ""

    address: dict[str, str] | None = None  # as last written
    draft: str = field(default_factory=lambda: secrets.token_urlsafe(6))
    recalling: str | None = None  # a draft that the browser has been asked for

    client: str = ""  # with `done`: the last of the stage's events that has been applied
    done: int = 0
    stroke: int | None = None
    held: Array | None = None  # the plot's axes, while a stroke is under way
    scene: tuple[Any, bytes] = (None, b"")

    @property
    def settings(self) -> Settings:
        return self.experiment.settings

    @property
    def language(self) -> str:
        return self.chosen_language or self.browser_language

    def study(self) -> Study:
        return Study(self.experiment, self.memo)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Bad input becomes a message, and the experiment stays as it was."""
        try:
            yield
        except InputError as fault:
            self.message = str(fault)

    def cue_up(self, start: int | None = 0, play: bool = True) -> None:
        self.cue = Cue(self.cue.take + 1, start, play, None if play else start)

    def commit(self, experiment: Experiment, replay: bool = True, undoable: bool = True) -> None:
        old, self.held, self.message = self.study(), None, ""
        if experiment == self.experiment:
            return
        if undoable:
            self.past.append(self.experiment)
            self.future.clear()
            self.stroke = None
        if experiment.upload is not self.experiment.upload:
            self._forget_older_uploads()
        self.experiment, new = experiment, Study(experiment)
        is_same_run = old.key(old.settings) == new.key(new.settings)
        if new.settings.view == "step" and not (is_same_run and old.settings.view == "step"):
            self.cue_up(0, play=False)
        elif not is_same_run or old.experiment.pins != experiment.pins:
            self.cue_up(0 if replay else None, replay)

    def change(self, **changes: Any) -> None:
        with self.reporting():
            # The outlier's point is what stays and what moves, which a replay would hide.
            replay, undoable = changes.keys() != {"outlier"}, changes.keys() != {"view"}
            self.commit(self.experiment.changed(**changes), replay, undoable)

    def undo(self) -> None:
        if self.past:
            self.future.append(self.experiment)
            self._return_to(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.experiment)
            self._return_to(self.future.pop())

    def _return_to(self, experiment: Experiment) -> None:
        self.stroke = None
        self.commit(experiment, replay=False, undoable=False)

    def _forget_older_uploads(self) -> None:
        """Undo reaches back one upload. Each can be a hundred megabytes."""
        if (latest := self.experiment.upload) is not None:
            kept = [old for old in self.past if old.upload is None or old.upload is latest]
            self.past = deque(kept, maxlen=UNDO_DEPTH)

    def go_to_lesson(self, lesson: Lesson, step: int = 0) -> None:
        if self.lesson is None:
            self.before_lesson = self.experiment
        self.lesson, self.lesson_step, self.revealed, self.dialog = lesson, step, False, ""
        take = self.cue.take
        self.commit(replace(lesson.steps[step].experiment, upload=self.experiment.upload))
        if self.cue.take == take:  # the same run as the last step's still starts afresh
            self.cue_up(0, play=self.settings.view != "step")

    def leave_lesson(self, keep: bool) -> None:
        """Either carry the lesson's experiment into free play, or go back to the one before."""
        self.lesson = None
        if not keep:
            self.commit(self.before_lesson or Experiment(opening({})))


def current() -> Visit:
    """Callbacks and fragments run apart from the page, so each sets the language here."""
    visit: Visit = st.session_state["visit"]
    language.set(visit.language)
    return visit
