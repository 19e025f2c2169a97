"""One budget of memory for the server and its workers. Heavy work says what it needs, and waits."""

import ctypes
import gc
import math
import platform
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass

import psutil

from playground.hosting import priority
from playground.text import text
from playground.training.loop import Progress

WAITING = -1.0  # in place of a share of the work done
LIGHT, LARGE = (
    8,
    32,
)  # megabytes: up to one, work never waits; from the other, it goes one at a time
RESERVE = 100  # for light work, and for whatever needs more than it said
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


class NoRoomError(Exception):
    """No `InputError`, since it says nothing of the input, and so must decide no verdict."""


@dataclass(eq=False)
class Claim:
    megabytes: float
    line: str  # those in the same one go one at a time, in order
    is_running: bool = False


def used(pid: int | None = None) -> float:
    """In megabytes, by a process, or this one, and all that it has started."""
    server = psutil.Process(pid)
    total, command = server.memory_info().rss, server.cmdline()
    for process in server.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if process.cmdline() != command:  # while it starts, it shows its parent's memory
                total += process.memory_info().rss
    return total / 1e6


def share_one_heap() -> None:
    """Each rerun is a new thread, and each thread's own heap would hoard what it has freed."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def give_back() -> None:
    """Hand freed memory to the system, which glibc does only when asked."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)


class Budget:
    def __init__(self, limit: float = math.inf, measure: Callable[[], float] = used) -> None:
        self.limit, self.measure = limit, measure
        self.when_short: list[Callable[[], object]] = [gc.collect, give_back]
        self._claims: list[Claim] = []
        self._lock = threading.Lock()
        self._has_turn = ContextVar("has_turn", default=False)

    def free(self) -> float:
        """What running work has taken already counts twice, which errs on the safe side."""
        promised = sum(claim.megabytes for claim in self._claims if claim.is_running)
        return self.limit - RESERVE - self.measure() - promised

    def clear_out(self) -> None:
        for release in self.when_short:
            release()

    def has_room(self, megabytes: float) -> bool:
        if megabytes <= self.free():
            return True
        self.clear_out()
        return megabytes <= self.free()

    def check(self, megabytes: float) -> None:
        """Refuses work for which there is no room, unless running work may yet leave some."""
        if not (megabytes <= LIGHT or self._is_busy or self.has_room(megabytes)):
            need, free = math.ceil(megabytes), max(0, math.floor(self.free()))
            raise NoRoomError(text("error.no_room", need=f"{need:,}", free=f"{free:,}"))

    @property
    def queue(self) -> int:
        """How much work is running or waiting."""
        return len(self._claims)

    @property
    def _is_busy(self) -> bool:
        return any(claim.is_running for claim in self._claims)

    @contextmanager
    def turn(self, megabytes: float, progress: Progress, line: str = "") -> Iterator[None]:
        """`progress` may raise, to give up waiting. Work within a turn is part of it."""
        if self._has_turn.get() or not (line or (megabytes > LIGHT and self.limit < math.inf)):
            yield
            return
        claim = Claim(megabytes, line or "large" * (megabytes >= LARGE))
        with self._lock:
            self._claims = [*self._claims, claim]
        token = self._has_turn.set(True)
        try:
            while not self._admits(claim):
                priority.step_back()
                progress(WAITING)
                time.sleep(0.05)
            yield
        finally:
            self._has_turn.reset(token)
            if claim.is_running and megabytes >= LARGE:
                give_back()
            with self._lock:
                self._claims = [each for each in self._claims if each is not claim]

    def _admits(self, claim: Claim) -> bool:
        with self._lock:
            ahead = self._claims[: self._claims.index(claim)]
            if claim.line and any(each.line == claim.line for each in ahead):
                return False
            if self._is_busy and claim.megabytes > max(LIGHT, self.free()):
                return False
            self.check(claim.megabytes)
            claim.is_running = True
            return True


BUDGET = Budget()  # only the page gives it a limit
