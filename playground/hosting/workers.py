"""Processes apart, for work that could crash, run away, or not be stopped from within."""

import os
import pickle
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psutil

from playground.errors import InputError
from playground.hosting import memory, priority
from playground.hosting.memory import BUDGET, NoRoomError
from playground.text import language, text
from playground.training.loop import Progress

T = TypeVar("T")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
IDLE_SECONDS = 60
# Work that no one waits for any more may end by itself first, which saves starting again.
GRACE_SECONDS, FIRST_GRACE_SECONDS = 0.1, 3


class CrashedError(Exception):
    pass


class TooSlowError(Exception):
    pass


class Kind(NamedTuple):
    name: str
    megabytes: float  # of a worker that has its libraries loaded
    seconds: float  # of the processor's time, for one call


class _Worker:
    def __init__(self) -> None:
        path = os.pathsep.join([str(Path(__file__).parents[2]), *sys.path])
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD | {"PYTHONPATH": path},
        )
        self.status = psutil.Process(self.process.pid)
        self.rests_since = 0.0  # until it has answered once
        self.end = weakref.finalize(self, _end, self.process, self.status)

    def seconds(self) -> float:
        with suppress(psutil.NoSuchProcess):
            return sum(self.status.cpu_times()[:4])
        return 0

    def call(self, request: Any, seconds: float, grace: float, progress: Progress) -> Any:
        answers: list[Any] = []
        exchange = threading.Thread(target=self._exchange, args=(request, answers), daemon=True)
        start, has_cleared_out = self.seconds(), False
        exchange.start()
        priority.step_back()
        try:
            while exchange.join(0.02) or exchange.is_alive():  # type: ignore[func-returns-value]
                # Well short of the limit, since a library can take 50 MB between two looks.
                spare = BUDGET.limit - memory.RESERVE - memory.used()
                if spare < 30 and not has_cleared_out:
                    has_cleared_out = True
                    with self._paused():
                        BUDGET.clear_out()
                elif spare < -20:
                    self.end()
                    raise NoRoomError(text("error.ran_out"))
                if self.seconds() - start > seconds:
                    self.end()
                    raise TooSlowError
                progress(0)
        finally:
            exchange.join(grace)
            if not answers:
                self.end()
        if not answers:
            raise CrashedError
        return answers.pop()

    @contextmanager
    def _paused(self) -> Iterator[None]:
        """While no one watches what it takes."""
        with suppress(psutil.NoSuchProcess):
            self.status.suspend()
        yield
        with suppress(psutil.NoSuchProcess):
            self.status.resume()

    def _exchange(self, request: Any, answers: list[Any]) -> None:
        requests, replies = self.process.stdin, self.process.stdout
        assert requests
        assert replies
        with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):  # it has ended
            pickle.dump(request, requests, protocol=5)  # which copies no array on the way
            requests.flush()
            answers.append(pickle.load(replies))


def _end(process: "subprocess.Popen[bytes]", status: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        for each in (*status.children(recursive=True), status):
            each.kill()
    with suppress(OSError), process:  # which closes its pipes, and waits for it
        pass


_idle: dict[Kind, _Worker] = {}


def call(
    kind: Kind, megabytes: float, progress: Progress, function: Callable[..., T], *arguments: Any
) -> T:
    """`function(*arguments)`, which needs so much memory. `progress` may raise, to stop it."""
    is_large = megabytes >= memory.LARGE
    megabytes += kind.megabytes * (kind not in _idle)
    with BUDGET.turn(megabytes, progress, "large" if is_large else kind.name):
        worker = _idle.pop(kind, None)
        worker = worker if worker and worker.process.poll() is None else _Worker()
        grace = 0 if is_large else GRACE_SECONDS if worker.rests_since else FIRST_GRACE_SECONDS
        try:
            answer = worker.call(
                (function, arguments, language.get()), kind.seconds, grace, progress
            )
        finally:
            worker.rests_since = time.monotonic()
            if not worker.end.alive or _idle.setdefault(kind, worker) is not worker:
                worker.end()
    if isinstance(answer, InputError):
        raise answer
    result: T = answer
    return result


def end_idle(seconds: float = 0) -> None:
    for kind, worker in [*_idle.items()]:
        if time.monotonic() - worker.rests_since >= seconds and (taken := _idle.pop(kind, None)):
            taken.end()


BUDGET.when_short.append(end_idle)


def serve() -> None:
    """The worker's own side. It ends when the server's end of its input is closed."""
    requests, replies = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not be taken for an answer
    if hasattr(os, "nice"):
        os.nice(12)  # so that the class's light changes come first
    with suppress(KeyboardInterrupt, BrokenPipeError):
        while requests.peek(1):
            pickle.dump(_answer(*pickle.load(requests)), replies, protocol=5)
            replies.flush()
            memory.give_back()


def _answer(function: Callable[..., Any], arguments: tuple[Any, ...], code: str) -> Any:
    language.set(code)
    try:
        return function(*arguments)
    except InputError as fault:
        return InputError(str(fault))
    finally:
        memory.give_back()
