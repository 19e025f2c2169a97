"""A lesson that is being written: the tables of its file, which may still have faults."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any
from weakref import WeakKeyDictionary

import tomli_w

from playground import limits
from playground.data.dataset import Dataset
from playground.data.gallery import UPLOAD
from playground.errors import InputError
from playground.experiment.changes import Experiment, change
from playground.lessons import edits, files, own, tables
from playground.lessons.edits import Table, changed
from playground.lessons.fields import FieldError, Fields
from playground.lessons.lesson import Lesson
from playground.sharing import stored
from playground.text import text
from playground.training.settings import FIELDS, Settings

SCOPE = "draft:"
_FILE = "draft.toml"
# Where each field is written in a step, which is the order in which a student meets them.
_ORDER = (
    "problem", "question", "guess", "truth", "within", "unit", "reply", "task", "hint", "controls",
    "goal", "when", "explanation", "formula", "write",
)  # fmt: skip
# Written once, and not again with each word that is typed.
_SOURCES: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Draft:
    top: Table  # all but its steps and data
    steps: tuple[Table, ...] = ()
    data: tuple[Dataset, ...] = ()

    @classmethod
    def blank(cls) -> "Draft":
        return cls({"title": text("write.untitled")})

    @classmethod
    def from_source(cls, source: str) -> "Draft":
        top = Fields(_FILE, (), files.parsed(_FILE, source), is_trusted=False)
        top.read("version", files.known_version, None)
        data, steps = tables.read(top), top.each("step", _rest, limits.LESSON_STEPS)
        return cls(top.values, steps, data)

    @classmethod
    def like(cls, lesson: Lesson) -> "Draft":
        """A copy. Of a built-in lesson it has only the page's language, so none goes stale."""
        draft = cls.from_source(lesson.source)
        if not own.is_slug(lesson.slug):
            top, steps = edits.in_one_language([draft.top, draft.steps])
            draft = cls(changed(top, lecture=None, order=None), tuple(steps), draft.data)
        draft = replace(draft, top=changed(draft.top, settings=None))
        for at, step in enumerate(lesson.steps):
            numbers = draft.steps[at].get("data", 1) if step.experiment.upload else None
            draft = draft.changed(at, data=numbers)._with_settings(at, step.experiment.settings)
        return draft

    @cached_property
    def source(self) -> str:
        content = changed({"version": files.VERSION, **self.top}, step=self.steps or None)
        return _dumps(content) + "".join(map(_data_source, self.data))

    @cached_property
    def _read(self) -> tuple[Lesson | None, list[FieldError]]:
        """Each faulty field is left out in turn, so that there is always something to preview."""
        top, steps = dict(self.top), [dict(step) for step in self.steps]
        faults: dict[Any, FieldError] = {}
        while steps:
            try:
                fields = Fields(_FILE, (), top | {"step": steps}, is_trusted=False)
                lesson = files.from_fields(fields, "draft", self.data)
                return replace(lesson, scope=SCOPE), [*faults.values()]
            except FieldError as fault:
                is_in_step = fault.path[0] == "step" and len(fault.path) > 2
                faults.setdefault(fault.path[: 1 + is_in_step], fault)  # the rest follow from it
                table = steps[int(fault.path[1]) - 1] if is_in_step else top
                if not _mended(table, str(fault.path[2 * is_in_step])):
                    break
        return None, [*faults.values()]

    @property
    def preview(self) -> Lesson | None:
        return self._read[0]

    @property
    def faults(self) -> list[FieldError]:
        return self._read[1]

    @cached_property
    def lesson(self) -> Lesson | None:
        """As its file will be read, once it is whole."""
        return own.read(_FILE, self.source.encode()) if self.preview and not self.faults else None

    def _with(self, **parts: Any) -> "Draft":
        draft = replace(self, **parts)
        own.check_size(len(draft.source.encode()))
        return draft

    def reworded(self, name: str, words: str) -> "Draft":
        return self._with(top=edits.reworded(self.top, name, words))

    def edited(self, at: int, edit: Callable[[Table], Table]) -> "Draft":
        places = {name: place for place, name in enumerate(_ORDER)}
        fields = sorted(
            edit(self.steps[at]).items(), key=lambda each: places.get(each[0], len(places))
        )
        return self._with(steps=(*self.steps[:at], dict(fields), *self.steps[at + 1 :]))

    def changed(self, at: int, **fields: Any) -> "Draft":
        return self.edited(at, partial(changed, **fields))

    def moved(self, at: int, to: int) -> "Draft":
        steps = [*self.steps]
        steps.insert(to, steps.pop(at))
        return replace(self, steps=tuple(steps))

    def without(self, at: int) -> "Draft":
        return replace(self, steps=self.steps[:at] + self.steps[at + 1 :])._without_idle_data()

    def added(self, experiment: Experiment) -> "Draft":
        if len(self.steps) == limits.LESSON_STEPS:
            raise InputError.of("lesson_steps", limit=limits.LESSON_STEPS)
        return replace(self, steps=(*self.steps, {"tools": []})).set_up(len(self.steps), experiment)

    def set_up(self, at: int, experiment: Experiment) -> "Draft":
        """The step begins with this experiment, and the lesson carries any upload that it uses."""
        runs = (experiment.settings, *experiment.pins)
        if not all(experiment.upload_of(run) for run in runs if run.dataset == UPLOAD):
            raise InputError.of("upload_gone")
        # Only what is in use, so that no earlier file travels unseen.
        uploads = [*dict.fromkeys(filter(None, map(experiment.upload_of, runs)))]
        tables_ = (each.counts or each for each in uploads)
        own.check_size(2 * sum(each.points.size for each in tables_))  # before writing them out

        def renumbered(run: Settings) -> Settings:
            upload = experiment.upload_of(run)
            return run.updated({"table": uploads.index(upload)}) if upload else run

        settings, data = renumbered(runs[0]), tuple(dict.fromkeys([*self.data, *uploads]))
        pins = [_changes(settings, renumbered(pin)) for pin in experiment.pins]
        step = changed(self.steps[at], pins=pins or None, data=_numbers(uploads, data))
        draft = replace(self, steps=(*self.steps[:at], step, *self.steps[at + 1 :]), data=data)
        return draft._without_idle_data()._with_settings(at, settings)

    def _with_settings(self, at: int, settings: Settings) -> "Draft":
        """The file states every setting, so that it means the same whatever the defaults become."""
        shared = self.top.get("settings") or _plain(stored.to_json(_undrawn(settings)))
        given = _plain(stored.to_json(settings))
        differing = {name: given[name] for name in given if shared.get(name) != given[name]}
        draft = replace(self, top=self.top | {"settings": shared})
        return draft.changed(at, settings=differing or None)

    def solved_by(self, at: int, start: Settings, solution: Settings) -> "Draft":
        return self.changed(at, solution=_changes(start, solution))

    def _without_idle_data(self) -> "Draft":
        def used(step: Table) -> list[Dataset]:
            numbers = step.get("data")
            numbers = numbers if isinstance(numbers, list) else [numbers]
            return [each for at in numbers for n, each in enumerate(self.data, start=1) if n == at]

        data = tuple(dict.fromkeys(each for step in self.steps for each in used(step)))
        steps = (changed(step, data=_numbers(used(step), data)) for step in self.steps)
        return Draft(self.top, tuple(steps), data)


def step_source(step: Table) -> str:
    return _dumps(step)


def step_from(source: str) -> Table:
    return files.parsed(_FILE, source)


def _changes(start: Settings, wanted: Settings) -> Table:
    """Those that lead there. One change brings others with it, which may have to be held back."""
    names: set[str] = set()
    reached = change(start, {})
    while differing := stored.to_json(wanted, reached).keys() - names:
        names |= differing
        reached = change(start, {name: getattr(wanted, name) for name in names})
    values = _plain(stored.to_json(wanted))
    return {name: values[name] for name in FIELDS if name in names}


def _numbers(uploads: Sequence[Dataset], data: Sequence[Dataset]) -> list[int] | None:
    return [data.index(each) + 1 for each in uploads] or None


def _mended(table: Table, name: str) -> bool:
    if name in table:
        del table[name]
    elif name in ("question", "title"):
        table[name] = "…"
    else:  # something that a kind of guess needs
        return table.pop("guess", None) is not None
    return True


def _undrawn(settings: Settings) -> Settings:
    return settings.updated({"drawing": Settings.drawing})


def _rest(fields: Fields) -> Table:
    table, fields.values = fields.values, {}
    return table


def _plain(values: Table) -> Table:
    """With lists for tuples, as TOML gives them back."""
    plain: Table = stored.loads(stored.dumps(values), "project_damaged")
    return plain


def _dumps(table: Table) -> str:
    return tomli_w.dumps(table, multiline_strings=True)


def _data_source(data: Dataset) -> str:
    if data not in _SOURCES:
        _SOURCES[data] = "\n[[data]]\n" + _dumps(tables.written(data))
    return _SOURCES[data]
