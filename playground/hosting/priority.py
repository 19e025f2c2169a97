"""Light changes come first. They are answered in order, and long work pauses for them.

One at a time, since threads share one interpreter: many at once would all finish late, and keep
the thread that sends their answers waiting.
"""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

QUICK_SECONDS = 0.1  # of the processor's time, after which a rerun is long work
TURN_SECONDS = 0.3  # by the clock, for one that cannot be paused
PAUSE_SECONDS, SLICE_SECONDS = 0.4, 0.03  # so even on a full server, long work goes on
BUSY_WAITS, BUSY_SECONDS = 10, 2


@dataclass(eq=False)
class _Rerun:
    pauses_at: float  # by its thread's clock
    has_turn: threading.Event = field(default_factory=threading.Event)
    began: float = 0


_line: list[_Rerun] = []
_changed = threading.Condition()
_pausing = threading.Lock()  # all long work together gets one slice for each pause
_waits: deque[float] = deque(maxlen=BUSY_WAITS)  # when reruns last found others ahead of them
_here = threading.local()


def are_others_waiting() -> bool:
    return any(each is not getattr(_here, "rerun", None) for each in [*_line])


def is_busy() -> bool:
    return len(_waits) == BUSY_WAITS and time.monotonic() - _waits[0] < BUSY_SECONDS


@contextmanager
def answering() -> Iterator[None]:
    """Around a rerun, or any part of one that can also run alone."""
    if getattr(_here, "rerun", None):
        yield
        return
    rerun = _here.rerun = _Rerun(time.thread_time() + QUICK_SECONDS)
    with _changed:
        _waits.extend([time.monotonic()] * bool(_line))
        # One that a rerun has just asked for, on the same thread, need not wait again.
        follows_on = time.monotonic() - getattr(_here, "ended", 0) < TURN_SECONDS
        _line.insert(1 if follows_on else len(_line), rerun)
        _pass_on()
    try:
        while not rerun.has_turn.wait(TURN_SECONDS):
            with _changed:
                if _line[0] is not rerun and time.monotonic() - _line[0].began > TURN_SECONDS:
                    del _line[0]
                    _pass_on()
        yield
    finally:
        step_back()
        _here.rerun, _here.ended = None, time.monotonic()


def _pass_on() -> None:
    if not _line:
        _changed.notify_all()
    elif not _line[0].has_turn.is_set():
        _line[0].began = time.monotonic()
        _line[0].has_turn.set()


def step_back() -> None:
    """From now on no one waits for this rerun, as when it waits for something itself."""
    with _changed:
        if (rerun := getattr(_here, "rerun", None)) in _line:
            _line.remove(rerun)
            _pass_on()


def give_way() -> None:
    """Long work calls this often."""
    if (rerun := getattr(_here, "rerun", None)) and time.thread_time() > rerun.pauses_at:
        step_back()
        with _pausing, _changed:
            _changed.wait_for(lambda: not _line, PAUSE_SECONDS)
        rerun.pauses_at = time.thread_time() + SLICE_SECONDS
