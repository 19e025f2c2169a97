"""All that is known of one visitor, as a frozen value. Each method returns the next one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from playground.classroom.homework import Homework
from playground.classroom.student import Student
from playground.data.dataset import Dataset
from playground.data.gallery import BEST_AXES, UPLOAD
from playground.experiment.changes import Experiment, formulas_for, opening
from playground.experiment.presets import PRESETS
from playground.lessons import own
from playground.lessons.drafts import Draft
from playground.lessons.lesson import Lesson, Step
from playground.lessons.progress import Progress, Record, key_of, record_of
from playground.rooms.presence import Presence
from playground.rooms.record import Record as ClassRecord
from playground.rooms.record import Seat
from playground.text import text
from playground.training.settings import Settings
from playground.training.terms import has_typed
from playground.views import open_view

UNDO_DEPTH, UNDO_BYTES = 100, 20 * 2**20
# Groups of controls that stay folded until they are asked for, or until these say they are in use.
FOLDS: dict[str, Callable[[Settings], bool]] = {
    "penalties": lambda settings: any(settings.strengths.values()),
    "models": lambda settings: (
        settings.model != Settings.model or bool(settings.layers) or has_typed(settings.terms)
    ),
}

Ranges = tuple[tuple[float, float], ...]


def _remembered(past: tuple[Experiment, ...]) -> tuple[Experiment, ...]:
    """The latest, back to where their uploads would be too large together. One is always kept."""
    sizes: dict[Dataset, int] = {}
    for count, each in enumerate(reversed(past[-UNDO_DEPTH:])):
        if each.upload and each.upload not in sizes:
            sizes[each.upload] = each.upload.points.nbytes
            if len(sizes) > 1 and sum(sizes.values()) > UNDO_BYTES:
                return past[-count:]
    return past[-UNDO_DEPTH:]


def _visited(lesson: Lesson, step: int) -> str:
    return f"{key_of(lesson, step)} {lesson.sample}"


class Playhead(NamedTuple):
    """How the stage begins a scene. While `serial` stays the same, its playhead stays put."""

    serial: int = 0
    start: int | None = 0  # a step, or None for the last
    play: bool = True
    rest: int | None = None  # the step at which the stage has paused, short of the last


class Sweep(NamedTuple):
    """The pictures that the stage wants while a slider is held, the most urgent first."""

    slider: str
    values: tuple[float, ...]
    step: int | None
    gesture: int
    trip: float  # seconds that the last request and its answer spent on their way


class Question(NamedTuple):
    """About the scene that the stage shows: what would help, or else a sweep."""

    scene: str
    sweep: Sweep | None = None


class OwnWork(NamedTuple):
    """What a visitor had before the lessons."""

    experiment: Experiment
    past: tuple[Experiment, ...]
    drawn_on: Mapping[str, Settings]


class Writing(NamedTuple):
    """The lesson editor. While a step is open in it, the state's lesson is the draft's preview."""

    part: str = "question"
    origin: int | None = None  # the step last open
    past: tuple[tuple[Draft, int, str], ...] = ()  # each with the step and the part that were open
    future: tuple[tuple[Draft, int, str], ...] = ()
    field: str = ""  # the one last typed in


@dataclass(frozen=True)
class State:
    experiment: Experiment = field(default_factory=lambda: Experiment(opening({})))
    past: tuple[Experiment, ...] = ()
    future: tuple[Experiment, ...] = ()
    playhead: Playhead = Playhead()  # noqa: RUF009
    # The datasets that were left with a drawing or formulas.
    drawn_on: Mapping[str, Settings] = field(default_factory=dict)
    message: str = ""  # why the last thing asked for was not done

    browser_language: str = "en"
    chosen_language: str | None = None
    presenter: bool = False
    controls: tuple[str, ...] | None = None  # a teacher's link shows only these
    lesson: Lesson | None = None
    lesson_step: int = 0
    before_lesson: OwnWork | None = None
    progress: Progress = field(default_factory=dict)
    left_at: Mapping[str, Experiment] = field(default_factory=dict)  # each step visited
    sketch: tuple[float, ...] = ()  # a guess on the plot, not yet committed
    tries: int = 0  # counts the steps begun
    notation: str = "ng"
    dialog: str = ""
    all_datasets: bool = False
    unfolded: frozenset[str] = frozenset()  # of FOLDS
    for_students: tuple[str, ...] | None = None  # the controls chosen under Share
    is_dark: bool | None = None  # once the theme has been switched

    presence: Presence | None = None  # in a live class
    origin: str = ""  # the address that the visitor's connection comes from
    leaving_for: str = ""  # a query that the browser is to load anew

    # The browser keeps these six, and the progress.
    hosting: ClassRecord | None = None
    seat: Seat | None = None
    student: Student | None = None
    homework: Homework | None = None
    own_lessons: tuple[Lesson, ...] = ()
    draft: Draft | None = None
    has_heard: bool = False  # what it has
    awaiting: Mapping[str, str] | None = None  # an address that cannot be opened until then
    clearings: int = 0
    writing: Writing | None = None

    revision: int = 0  # counts the changes to what an address holds
    address_revision: int = 0  # the latest that the browser's address is known to stand for
    recalling: str | None = None  # a draft that the browser has been asked for

    client: str = ""  # with `done`: the last of the stage's events that has been applied
    done: int = 0
    is_page_due: bool = False  # they have changed more than the stage alone shows
    asking: Question | None = None
    stroke: int | None = None
    refused: int | None = None  # the last stroke of which some part was
    held: Ranges | None = None  # the plot's axes, while a stroke is under way

    @property
    def settings(self) -> Settings:
        return self.experiment.settings

    @property
    def language(self) -> str:
        return self.chosen_language or self.browser_language

    @property
    def is_settled(self) -> bool:
        return self.held is None and not self.is_waiting

    @property
    def is_waiting(self) -> bool:
        return bool(self.recalling or self.awaiting or self.is_outside)

    @property
    def is_outside(self) -> bool:
        """Of the room that they want to be in."""
        return bool(self.presence and not self.presence.plan)

    @property
    def scope(self) -> str | None:
        """Of this student's progress in this homework."""
        return self.student.scope(self.homework.outline) if self.student and self.homework else None

    @property
    def is_in_homework(self) -> bool:
        return bool(self.lesson and self.lesson.scope == self.scope)

    @property
    def lessons_at_hand(self) -> list[Lesson]:
        """Those that came in files."""
        in_homework = self.homework.lessons if self.homework else ()
        return [each for each in (*self.own_lessons, *in_homework) if own.is_slug(each.slug)]

    @property
    def place(self) -> tuple[Lesson, int] | None:
        return (self.lesson, self.lesson_step) if self.lesson else None

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.lesson_step] if self.lesson else None

    @property
    def record(self) -> Record:
        return record_of(self.progress, *self.place) if self.place else Record()

    @property
    def is_hidden(self) -> bool:
        """Is the result waiting for a guess?"""
        return bool(self.step and self.record.is_hidden(self.step))

    @property
    def shown_controls(self) -> tuple[str, ...] | None:
        """Those that a lesson or a teacher's link has chosen. None means all."""
        return () if self.is_hidden else self.step.controls if self.step else self.controls

    def shows(self, control: str) -> bool:
        return self.shown_controls is None or control in self.shown_controls

    @property
    def adjustable(self) -> tuple[str, ...] | None:
        """The controls that a remedy may move. None means any."""
        return () if self.step and not self.step.remedy else self.shown_controls

    @property
    def _in_address(self) -> tuple[Any, ...]:
        page = self.chosen_language, self.presenter, self.controls, self.place, self.notation
        return (
            self.experiment,
            self.presence and self.presence.code,
            *page,
            self.writing and self.writing.part,
        )

    def updated(self, **fields: Any) -> "State":
        new = replace(self, **fields)
        is_same = new._in_address == self._in_address
        return new if is_same else replace(new, revision=self.revision + 1)

    def address_written(self, revision: int) -> "State":
        return replace(self, address_revision=max(revision, self.address_revision))

    def unfold(self, *names: str) -> "State":
        return replace(self, unfolded=self.unfolded.union(names))

    def with_playhead(self, start: int | None = 0, play: bool = True) -> "State":
        playhead = Playhead(self.playhead.serial + 1, start, play, None if play else start)
        return replace(self, playhead=playhead)

    def commit(self, experiment: Experiment, replay: bool = True, undoable: bool = True) -> "State":
        old, state = self.experiment, replace(self, held=None, message="")
        if experiment == old:
            return state
        if undoable:
            state = replace(state, past=_remembered((*self.past, old)), future=(), stroke=None)
        was, now = old.settings, experiment.settings
        if (was.drawing or was.formulas or has_typed(was.terms)) and was.dataset != now.dataset:
            state = replace(state, drawn_on={**state.drawn_on, was.dataset: was})
        if experiment.upload is not old.upload:  # edits belong to the file that they were made on
            kept = {name: each for name, each in state.drawn_on.items() if name != UPLOAD}
            state = replace(state, drawn_on=kept)
        state = state.updated(experiment=experiment)
        state = state.unfold(*(name for name, is_used in FOLDS.items() if is_used(now)))
        is_same_run, view, last_view = old.key() == experiment.key(), open_view(now), open_view(was)
        if view.starts_paused and not (is_same_run and view is last_view):
            return state.with_playhead(0, play=False)
        if not is_same_run or old.pins != experiment.pins:
            return state.with_playhead(0 if replay else None, replay)
        if last_view.starts_paused and view is not last_view and self.playhead.rest == 0:
            return state.with_playhead(None, play=False)  # that view paused it, not the user
        return state

    def change(self, **changes: Any) -> "State":
        before, dataset = self.settings, changes.get("dataset")
        if dataset != before.dataset and (left := self.drawn_on.get(str(dataset))):
            others = {name: each for name, each in self.drawn_on.items() if each is not left}
            kept = left.group("data") | {"formulas": left.formulas}
            kept |= {"terms": left.terms} if has_typed(left.terms) else {}
            return replace(self, drawn_on=others).change(**kept | changes)
        state = self.commit(self.experiment.changed(**changes), undoable=changes.keys() != {"view"})
        state = state if "by_hand" in changes else state.noting_weights_lost(self)
        carries_on = len(state.settings.more) > len(before.more)
        return state.with_playhead(before.total_steps) if carries_on else state

    def noting_weights_lost(self, before: "State") -> "State":
        are_lost = before.settings.by_hand and not self.settings.by_hand
        return replace(self, message=text("page.weights_dropped")) if are_lost else self

    def undo(self) -> "State":
        if not self.past:
            return self
        state = replace(self, past=self.past[:-1], future=(*self.future, self.experiment))
        return state._return_to(self.past[-1])

    def redo(self) -> "State":
        if not self.future:
            return self
        state = replace(self, past=(*self.past, self.experiment), future=self.future[:-1])
        return state._return_to(self.future[-1])

    def _return_to(self, experiment: Experiment) -> "State":
        return replace(self, stroke=None).commit(experiment, replay=False, undoable=False)

    def open_project(self, opened: Experiment) -> "State":
        state = self.commit(replace(opened, upload=opened.upload or self.experiment.upload))
        return state.updated(lesson=None, dialog="")

    def use_upload(self, data: Dataset, is_same_file: bool = False) -> "State":
        """Another reading of the same file keeps its split and degree, so that the two compare."""
        fresh = ["drawing", "outlier", "start", "by_hand", "terms", "probe", "level", "focus"]
        fresh += ["formulas", "case", "weight"]
        if not (is_same_file and self.settings.dataset == UPLOAD):
            fresh += ["degree", "test_fraction", "seed"]
        defaults = {name: getattr(Settings, name) for name in fresh} | {"slice": BEST_AXES}
        if self.settings.dataset == UPLOAD:
            defaults |= formulas_for(self.experiment, data)
        experiment = self.experiment.changed(dataset=UPLOAD, table=0, **defaults)
        return self.commit(experiment.with_upload(data)).updated(dialog="")

    def load_preset(self, name: str) -> "State":
        return self.commit(replace(self.experiment, settings=opening(PRESETS[name])))

    def from_the_start(self) -> "State":
        return self.with_playhead(0, play=not open_view(self.settings).starts_paused)

    @property
    def own_work(self) -> OwnWork:
        """In a lesson, the work from before it: a lesson's own data is kept with the lesson."""
        work = OwnWork(self.experiment, self.past, self.drawn_on)
        return (self.lesson and self.before_lesson) or work

    @property
    def _left_at(self) -> Mapping[str, Experiment]:
        if not self.place or self.writing:
            return self.left_at
        return {**self.left_at, _visited(*self.place): replace(self.experiment, upload=None)}

    def go_to_lesson(self, lesson: Lesson, step: int = 0, at: Experiment | None = None) -> "State":
        """`at`, or else where it was left. Undo then goes no further back than the step's start."""
        before, left_at = self.own_work, self._left_at
        first = lesson.steps[step].experiment
        upload = first.upload or before.experiment.upload
        start, later = (
            replace(each, upload=upload, earlier=first.earlier, pins_follow=True)
            for each in (first, at or left_at.get(_visited(lesson, step), first))
        )
        state = self.updated(lesson=lesson, lesson_step=step, before_lesson=before).commit(start)
        fresh = replace(
            state, past=(), future=(), drawn_on={}, sketch=(), dialog="", left_at=left_at
        )
        # Even the same run as the last step's starts afresh.
        return replace(fresh.commit(later), tries=self.tries + 1).from_the_start()

    def leave_lesson(self) -> "State":
        """Back to the visitor's own work or, if there was none, on with the lesson's experiment."""
        if not (self.lesson and (work := self.before_lesson)):
            return self
        is_untouched = not work.past and work.experiment == State().experiment
        experiment = replace(
            self.experiment if is_untouched else work.experiment, pins_follow=False
        )
        state = self.updated(lesson=None, left_at=self._left_at).commit(experiment).from_the_start()
        return replace(
            state, experiment=experiment, past=work.past, future=(), drawn_on=work.drawn_on
        )
