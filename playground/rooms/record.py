"""All that is known of one class, as a frozen value. The teacher's browser keeps a copy."""

import hashlib
import re
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from playground import limits, rules
from playground.data.drawing import COORDINATE
from playground.lessons.answers import Guess
from playground.sharing import stored

VERSION = 1
ACTIVITIES = ("lesson", "race", "data")
DIGITS = "23456789"  # one begins each code, and tells a proxy which process has the room
_LETTERS = DIGITS + "ABCDEFGHJKMNPQRSTUVWXYZ"  # none that is easily taken for another
_MOST_QUESTIONS = 2_000
_NAME = rules.words_up_to(200)
_ANSWERS = rules.named(rules.many(COORDINATE, 3 * limits.POINTS_EACH), _MOST_QUESTIONS)

Answers = Mapping[str, Guess]  # by `answer_key`


def code_for(secret: str, digit: str) -> str:
    """Only the secret can open this room again, and it is slow to search for another that does."""
    digest = hashlib.scrypt(secret.encode(), salt=digit.encode(), n=2**12, r=8, p=1, dklen=6)
    return digit + "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest)


def tidy_code(words: str) -> str:
    return re.sub(r"[\s-]", "", words[:40]).upper()


def is_code(code: str) -> bool:
    return bool(re.fullmatch(f"[{DIGITS}][{_LETTERS}]{{6}}", code))


def answer_key(question: str, round_: int) -> str:
    return f"{question}#{round_}"


class Ballot(NamedTuple):
    """How far one question has come."""

    round: int = 1
    is_open: bool = True
    is_shown: bool = False  # the class's answers, on the projector
    is_revealed: bool = False  # the truth


@dataclass(frozen=True)
class Plan:
    """What the teacher has set."""

    lesson: str = ""  # none until the teacher has agreed to share its data
    step: int = 0
    activity: str = "lesson"
    is_free: bool = False  # students go at their own pace
    is_locked: bool = False
    is_ended: bool = False
    ballots: Mapping[str, Ballot] = field(default_factory=dict)  # by question
    removed: tuple[str, ...] = ()  # the seats whose points are off the shared plot

    def question_at(self, step: int) -> str:
        if self.activity == "data":
            return "data"
        return f"{'race:' * (self.activity == 'race')}{self.lesson}/{step + 1}"

    @property
    def question(self) -> str:
        return self.question_at(self.step)

    @property
    def ballot(self) -> Ballot:
        return self.ballots.get(self.question, Ballot())

    @property
    def is_paced(self) -> bool:
        """By the teacher."""
        return not self.is_free or self.activity != "lesson"

    @property
    def on_phones(self) -> tuple[Any, ...]:
        """All of it that changes what a student sees."""
        place = (self.step, self.ballot._replace(is_shown=False)) if self.is_paced else ()
        return self.lesson, self.activity, self.is_ended, self.is_locked, self.removed, *place

    def with_ballot(self, **changes: Any) -> "Plan":
        ballot = self.ballot._replace(**changes)
        return replace(self, ballots={**self.ballots, self.question: ballot})

    def takes(self, key: str) -> bool:
        question, _, round_ = key.rpartition("#")
        ballot = self.ballots.get(question, Ballot())
        return ballot.is_open and str(ballot.round) == round_ and not self.is_ended


class Entry(NamedTuple):
    """One student's."""

    answers: Answers
    step: int = 0


@dataclass(frozen=True)
class Record:
    code: str
    secret: str = field(repr=False)
    plan: Plan = Plan()
    entries: Mapping[str, Entry] = field(default_factory=dict)  # by seat, in order of joining
    began: float = field(default_factory=time.time)

    @property
    def may_be_going_on(self) -> bool:
        return not self.plan.is_ended and time.time() - self.began < 3600 * limits.ROOM_IDLE_HOURS

    @classmethod
    def new(cls, digit: str = "") -> "Record":
        secret = secrets.token_hex(16)
        return cls(code_for(secret, digit or secrets.choice(DIGITS)), secret)

    def answers_to(self, question: str, round_: int) -> dict[str, Guess]:
        key = answer_key(question, round_)
        return {
            seat: each.answers[key] for seat, each in self.entries.items() if key in each.answers
        }

    def encode(self) -> str:
        return stored.dumps({"version": VERSION, **vars(self), "plan": vars(self.plan)})

    @classmethod
    def decode(cls, words: str) -> "Record":
        values = _values(words)
        given = rules.table(values.get("plan"))
        plan = Plan(**{name: rule(given.get(name)) for name, rule in _PLAN.items()})
        entry = rules.record(_ANSWERS, _STEP)
        entries = rules.named(lambda each: Entry(*entry(each)), limits.STUDENTS)(
            values.get("entries")
        )
        code, secret = (_NAME(values.get(name)) for name in ("code", "secret"))
        return cls(code, secret, plan, entries, COORDINATE(values.get("began")))


@dataclass(frozen=True)
class Seat:
    """What a student's browser keeps: a token in place of a name, and its answers in one room."""

    token: str = field(default_factory=lambda: secrets.token_hex(16), repr=False)
    code: str = ""
    answers: Answers = field(default_factory=dict)

    @property
    def name(self) -> str:
        """As the room and the teacher's browser know it. It differs from room to room."""
        return stored.digest(self.token + self.code)

    def encode(self) -> str:
        return stored.dumps({"version": VERSION, **vars(self)})

    @classmethod
    def decode(cls, words: str) -> "Seat":
        values = _values(words)
        return cls(
            _NAME(values.get("token")), _NAME(values.get("code")), _ANSWERS(values.get("answers"))
        )


def _values(words: str) -> dict[str, Any]:
    values = rules.table(stored.loads(words, "project_damaged"))
    stored.check_version(values.get("version"), VERSION)
    return values


_STEP = rules.whole(0, limits.LESSON_STEPS - 1)
_BALLOT = rules.record(rules.whole(1, 2), rules.flag, rules.flag, rules.flag)
_PLAN: dict[str, rules.Rule] = {
    "lesson": _NAME,
    "step": _STEP,
    "activity": rules.Choice(ACTIVITIES),
    **dict.fromkeys(("is_free", "is_locked", "is_ended"), rules.flag),
    "ballots": rules.named(lambda each: Ballot(*_BALLOT(each)), _MOST_QUESTIONS),
    "removed": rules.many(_NAME, limits.STUDENTS),
}
