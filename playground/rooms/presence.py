"""One visitor's part in a class, as of their last look at its room."""

from typing import NamedTuple

from playground.experiment.cache import Cache
from playground.lessons.answers import Guess
from playground.lessons.lesson import Lesson
from playground.rooms.record import Plan
from playground.scene.framing import Crowd


class Presence(NamedTuple):
    code: str
    is_teacher: bool = False
    plan: Plan | None = None  # None outside the room
    notice: str = ""  # why they are outside it
    followed: tuple[Lesson, int] | None = None  # the place to which the plan last led
    cache: Cache | None = None  # the room's
    # A student's.
    answer: Guess | None = None  # in this round
    slot: int = 0  # the class in which they add points
    # The teacher's.
    crowd: Crowd | None = None
    picked: str = ""  # the seat whose points are marked
    unshared: Lesson | None = None  # which has data that they have not yet agreed to show

    @property
    def scope(self) -> str:
        """Keeps answers in a class apart from those in the course, which would give them away."""
        return f"class-{self.code}{'-teacher' * self.is_teacher}:"

    @property
    def activity(self) -> str:
        return self.plan.activity if self.plan else ""

    @property
    def is_led(self) -> bool:
        """Does the teacher decide when the truth is shown?"""
        return bool(self.plan and (self.is_teacher or self.plan.is_paced))
