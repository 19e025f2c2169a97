"""Light changes come first: a rerun that has run for long pauses while newer ones are answered."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

QUICK_SECONDS = 0.06  # of the processor's time
PAUSE_SECONDS, SLICE_SECONDS = 0.15, 0.03  # so even on a full server, long work gets a sixth


@dataclass(eq=False)
class _Rerun:
    pauses_at: float  # by its thread's clock


_quick: set[_Rerun] = set()
_changed = threading.Condition()
_current: ContextVar[_Rerun | None] = ContextVar("rerun", default=None)


@contextmanager
def answering() -> Iterator[None]:
    """Around a rerun, or any part of one that can also run alone."""
    if _current.get():
        yield
        return
    rerun = _Rerun(time.thread_time() + QUICK_SECONDS)
    token = _current.set(rerun)
    with _changed:
        _quick.add(rerun)
    try:
        yield
    finally:
        step_back()
        _current.reset(token)


def step_back() -> None:
    """From now on no one pauses for this rerun, as when it waits for something itself."""
    with _changed:
        _quick.difference_update([_current.get()])
        if not _quick:
            _changed.notify_all()


def give_way() -> None:
    """Long work calls this often."""
    if (rerun := _current.get()) and time.thread_time() > rerun.pauses_at:
        step_back()
        with _changed:
            _changed.wait_for(lambda: not _quick, PAUSE_SECONDS)
        rerun.pauses_at = time.thread_time() + SLICE_SECONDS
