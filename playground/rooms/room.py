"""The rooms of this process. They are all that visitors share, and only by knowing a code."""

import hmac
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from playground import limits
from playground.errors import InputError
from playground.experiment.cache import Cache
from playground.lessons.answers import Guess
from playground.lessons.lesson import Lesson
from playground.rooms.record import Entry, Plan, Record, code_for, is_code

FREE_GUESSES, GUESS_SECONDS = 20, 2  # wrong codes from one address; and then one for each so long
MOST_REMEMBERED = 10_000  # addresses, and visitors who wait for news


class Bells:
    """Each visitor's rings once, at the next news of their room, even one that is not open yet."""

    def __init__(self) -> None:
        self._waiting: dict[str, tuple[str, bool, Callable[[], None]]] = {}
        self._lock = threading.Lock()

    def listen(self, visit: str, code: str, is_teacher: bool, ring: Callable[[], None]) -> None:
        with self._lock:
            self._waiting.pop(visit, None)
            self._waiting[visit] = code, is_teacher, ring
            if len(self._waiting) > MOST_REMEMBERED:
                del self._waiting[next(iter(self._waiting))]

    def ring(self, code: str | None = None, students: bool = True) -> None:
        """The teacher's first. Without a code, everyone's."""
        with self._lock:
            due = [
                (not is_teacher, visit)
                for visit, (room, is_teacher, _) in self._waiting.items()
                if code in (room, None) and (is_teacher or students)
            ]
            rings = [self._waiting.pop(visit)[2] for _, visit in sorted(due)]
        for ring in rings:
            ring()


class Room:
    def __init__(self, record: Record, lesson: Lesson | None, bells: Bells) -> None:
        self.now = record, lesson  # replaced whole, so that the two always agree
        self.cache = Cache()  # of what its students all see
        self.used = time.monotonic()
        self._bells, self._lock = bells, threading.Lock()

    @property
    def record(self) -> Record:
        return self.now[0]

    def steer(
        self, secret: str, change: Callable[[Plan], Plan], lesson: Lesson | None = None
    ) -> None:
        with self._lock:
            record, before = self.now
            if not hmac.compare_digest(secret.encode(), record.secret.encode()):
                raise InputError.of("not_the_teacher")
            plan = record.plan if record.plan.is_ended else change(record.plan)
            self.now = replace(record, plan=plan), lesson or before
        if self.now != (record, before):
            is_news = plan.on_phones != record.plan.on_phones or not before
            self._bells.ring(record.code, students=is_news)

    def join(self, seat: str) -> None:
        def entry(record: Record) -> Entry:
            if seat not in record.entries and record.plan.is_locked:
                raise InputError.of("room_locked")
            if seat not in record.entries and len(record.entries) >= limits.STUDENTS:
                raise InputError.of("room_full", limit=limits.STUDENTS)
            return record.entries.get(seat, Entry({}, record.plan.step))

        self._enter(seat, entry)

    def answer(self, seat: str, key: str, guess: Guess, may_change: bool = False) -> None:
        """It counts only while its round is open, and only if it is the seat's first."""

        def entry(record: Record) -> Entry:
            own = record.entries[seat]
            counts = record.plan.takes(key) and (may_change or key not in own.answers)
            return own._replace(answers={**own.answers, key: guess}) if counts else own

        self._enter(seat, entry)

    def report(self, seat: str, step: int) -> None:
        self._enter(seat, lambda record: record.entries[seat]._replace(step=step))

    def _enter(self, seat: str, entry: Callable[[Record], Entry]) -> None:
        with self._lock:
            record, lesson = self.now
            if (new := entry(record)) == record.entries.get(seat):
                return
            self.now = replace(record, entries={**record.entries, seat: new}), lesson
        self._bells.ring(record.code, students=False)


@dataclass
class _Guesser:
    free_at: float = 0  # when all of its wrong codes will have been paid for
    tried: list[str] = field(default_factory=list)


class Rooms:
    def __init__(self) -> None:
        self.bells = Bells()
        self._rooms: dict[str, Room] = {}
        self._guessers: dict[str, _Guesser] = {}
        self._lock = threading.Lock()

    def open(self, record: Record, lesson: Callable[[], Lesson | None]) -> Room:
        """The teacher's room, which is made from their browser's copy if this process has none."""
        with self._lock:
            if is_new := not (room := self._current(record.code)):
                if (
                    not is_code(record.code)
                    or code_for(record.secret, record.code[0]) != record.code
                ):
                    raise InputError.of("not_the_teacher")
                self._make_room()
                room = self._rooms[record.code] = Room(record, lesson(), self.bells)
        assert room
        room.steer(record.secret, lambda plan: plan)
        if is_new:
            self.bells.ring(record.code)
        return room

    def close(self, record: Record) -> None:
        if room := self._rooms.get(record.code):
            room.steer(record.secret, lambda plan: replace(plan, is_ended=True))

    def find(self, code: str, seat: str, address: str) -> Room:
        """After too many wrong codes from an address even a right one waits, or it would tell."""
        with self._lock:
            room, now = self._current(code), time.monotonic()
            if room and seat in room.record.entries:
                return room
            guesser = self._guessers.get(address, _Guesser())
            if code not in guesser.tried:  # a whole class may be waiting for the same one
                if guesser.free_at - now > FREE_GUESSES * GUESS_SECONDS:
                    raise InputError.of("too_many_codes")
                guesser.free_at = max(guesser.free_at, now) + GUESS_SECONDS * (not room)
                guesser.tried = [*guesser.tried[-FREE_GUESSES:], code]
                self._guessers[address] = guesser
                if len(self._guessers) > MOST_REMEMBERED:
                    del self._guessers[next(iter(self._guessers))]
        if not room:
            raise InputError.of("no_such_room", code=code)
        return room

    def _current(self, code: str) -> Room | None:
        oldest = time.monotonic() - 3600 * limits.ROOM_IDLE_HOURS
        self._rooms = {name: room for name, room in self._rooms.items() if room.used > oldest}
        if room := self._rooms.get(code):
            room.used = time.monotonic()
        return room

    def _make_room(self) -> None:
        if len(self._rooms) < limits.ROOMS:
            return
        records = [room.record for room in sorted(self._rooms.values(), key=lambda room: room.used)]
        spare = next((each for each in records if each.plan.is_ended or not each.entries), None)
        if not spare:
            raise InputError.of("too_many_rooms", limit=limits.ROOMS)
        del self._rooms[spare.code]


ROOMS = Rooms()
