"""A visitor's uploads and edits, copied to the memory of their tab, and back after a lost visit.

The copy is an outline, which is a project file with a name in place of each column, and those
columns. They travel a few at a time, so that neither the connection nor the server is held up.
"""

import secrets
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from playground import limits, rules
from playground.data.dataset import Dataset
from playground.data.gallery import UPLOAD
from playground.experiment.changes import Experiment
from playground.scene.parts import Json
from playground.session.state import OwnWork, State
from playground.sharing import project, stored

MESSAGE_CHARACTERS = 500_000  # after which no further column is added
_NAMES = rules.many(rules.words_up_to(30), (limits.PINS + 1) * (limits.INPUTS + 2))
_OFFER = rules.record(rules.words_up_to(4_000_000), _NAMES)
_COLUMN = rules.words_up_to(12 * limits.ROWS)


class Arriving(NamedTuple):
    outline: str
    columns: dict[str, str | None]

    @property
    def missing(self) -> list[str]:
        return [name for name, words in self.columns.items() if words is None]


class Backup:
    """Only a session uses it, under its lock."""

    def __init__(self) -> None:
        self.arriving: Arriving | None = None
        self.is_restored = False
        self._has_heard_offer = False
        self._names: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()
        self._asked: tuple[str, ...] = ()

    def hear(self, reply: Any) -> None:
        with suppress(rules.RefusedError, LookupError, TypeError, AttributeError):
            if "lacks" in reply:
                self._asked = _NAMES(reply["lacks"])
            elif self.arriving:
                for name in self.arriving.columns.keys() & reply["columns"].keys():
                    self.arriving.columns[name] = _COLUMN(reply["columns"][name])
            elif not self._has_heard_offer:
                outline, names = _OFFER(reply["backup"])
                self.arriving, self._has_heard_offer = Arriving(outline, dict.fromkeys(names)), True

    def give_up(self) -> None:
        """Until the browser offers it again."""
        self.arriving, self._has_heard_offer = None, False

    def message(self, state: State) -> Json:
        if self.arriving:
            return {"wants": self.arriving.missing, "most": MESSAGE_CHARACTERS}
        work, columns = state.own_work, {}

        def named(data: Dataset, place: int, values: Any) -> str:
            name = f"{self._names.setdefault(data, secrets.token_hex(6))}-{place}"
            columns[name] = values
            return name

        outline = None
        if work.experiment.upload:
            left = work.drawn_on.get(UPLOAD)
            values = project.to_json(work.experiment, named, has_unused=True)
            outline = stored.dumps(values | {"left": left and stored.to_json(left)})
        sent: dict[str, str] = {}
        for name in self._asked:
            if name in columns and sum(map(len, sent.values())) < MESSAGE_CHARACTERS:
                sent[name] = project.packed(columns[name])
        self._asked = ()
        return {"outline": outline, "names": [*columns], "columns": sent, "has": self.is_restored}

    def restored(self, state: State, work: OwnWork) -> State:
        """Whatever the visitor has done meanwhile stays, with the upload beside it."""
        assert self.arriving
        tables = filter(None, (work.experiment.upload, *work.experiment.earlier))
        names = dict.fromkeys(name.partition("-")[0] for name in self.arriving.columns)
        self._names.update(zip(tables, names, strict=False))
        self.arriving, self.is_restored = None, True
        now, settings = state.own_work, work.experiment.settings
        if now.experiment.upload and now.past:
            return state
        if now.past:
            left = {UPLOAD: settings} if settings.dataset == UPLOAD else work.drawn_on
            experiment = replace(now.experiment, upload=work.experiment.upload)
            work = OwnWork(experiment, now.past, {**now.drawn_on, **left})
        if state.lesson:
            return replace(state, before_lesson=work)
        state = state.commit(work.experiment, replay=False, undoable=False)
        return replace(state, drawn_on=work.drawn_on, recalling=None)


def unpacked(arrived: Arriving) -> OwnWork:
    values = stored.loads(arrived.outline, "project_damaged")
    experiment: Experiment = project.from_json(values, arrived.columns)
    left = {UPLOAD: stored.from_json(values["left"])} if values.get("left") else {}
    return OwnWork(experiment, (), left)
