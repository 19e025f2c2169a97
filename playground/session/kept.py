"""What the browser keeps between visits besides progress. Of two editions the later one wins."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from playground import limits, rules
from playground.classroom import homework as homeworks
from playground.classroom.student import Student
from playground.errors import InputError
from playground.lessons import own
from playground.lessons.drafts import Draft
from playground.lessons.lesson import Lesson
from playground.lessons.progress import merged
from playground.rooms.record import Record, Seat
from playground.session import homework, writing
from playground.session.state import State
from playground.sharing import stored

VERSION = 1
_ITEM = rules.record(rules.whole(1, 2**52), rules.words_up_to(8 * 2**20))


class Format(NamedTuple):
    write: Callable[[Any], str]
    read: Callable[[str], Any]


def _lessons(words: str) -> tuple[Lesson, ...]:
    sources = rules.many(rules.words, limits.OWN_LESSONS)(stored.loads(words, "project_damaged"))
    return tuple(own.read("", source.encode()) for source in sources)


# By the field of the state. An empty one is kept as empty text, so that it replaces the last.
FORMATS = {
    "student": Format(Student.encode, Student.decode),
    "homework": Format(
        lambda homework: homeworks.encode(homework).decode(),
        lambda words: homeworks.decode(words.encode()),
    ),
    "own_lessons": Format(lambda all_: stored.dumps([each.source for each in all_]), _lessons),
    "draft": Format(lambda draft: draft.source, Draft.from_source),
    "hosting": Format(Record.encode, Record.decode),
    "seat": Format(Seat.encode, Seat.decode),
}


class Item(NamedTuple):
    value: Any  # as the state had it
    edition: int = 0
    words: str | None = None  # None if it came from the browser


class Kept:
    """Only a session uses it, under its lock."""

    def __init__(self) -> None:
        self._items = {name: Item(getattr(State, name)) for name in FORMATS}

    def items(self, state: State) -> dict[str, Item]:
        for name, item in self._items.items():
            if (value := getattr(state, name)) is not item.value:
                edition = max(item.edition + 1, time.time_ns() // 10**6)
                self._items[name] = Item(
                    value, edition, FORMATS[name].write(value) if value else ""
                )
        return dict(self._items)

    def heard(self, state: State, reply: Any) -> State:
        """With whatever the browser has that is newer."""
        if not (isinstance(reply, dict) and isinstance(reply.get("items"), dict)):
            return state
        before = state
        state = replace(state, progress=merged(state.progress, reply.get("steps")), has_heard=True)
        for name, item in self.items(state).items():
            with suppress(rules.RefusedError):
                edition, words = _ITEM(reply["items"].get(name))
                if edition > item.edition:
                    state = _taken(state, name, words)
                    self._items[name] = Item(getattr(state, name), edition)
        state = homework.consistent(state)
        if state.writing and state.draft is not before.draft:  # from another tab
            at = state.lesson_step
            state = writing.at_step(state, at) if state.draft else writing.ended(state)
        if state.record.written != before.record.written:  # so that its box is filled anew
            state = replace(state, tries=state.tries + 1)
        return state


def _taken(state: State, name: str, words: str) -> State:
    is_in_use = {"homework": words and state.is_in_homework}
    if presence := state.presence:
        is_in_use["hosting" if presence.is_teacher else "seat"] = True
    if is_in_use.get(name):
        return state  # each tab stays with its own
    try:
        value = FORMATS[name].read(words) if words else getattr(State, name)
    except (InputError, rules.RefusedError):
        return state
    return replace(state, **{name: value})
