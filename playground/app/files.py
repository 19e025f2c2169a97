"""Users' files are opened by a worker, where a crash or a runaway cannot take the server along."""

import threading
import weakref
import zlib
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from playground.app import internals
from playground.errors import InputError
from playground.hosting import workers
from playground.hosting.memory import BUDGET, NoRoomError
from playground.training.loop import Progress

T = TypeVar("T")
READER = workers.Kind("reader", megabytes=50, seconds=90)


class File:
    """An upload's bytes. Kept for choosing other columns, and packed if memory is short."""

    def __init__(self, content: bytes) -> None:
        self._held = content, False

    @property
    def content(self) -> bytes:
        held, is_packed = self._held
        return zlib.decompress(held) if is_packed else held

    def put_away(self) -> None:
        """No sooner, since the picker holds the same bytes."""
        _put_away.append(weakref.ref(self))

    def pack(self) -> None:
        self._held = zlib.compress(self.content, 1), True


_put_away: deque[weakref.ref[File]] = deque(maxlen=1000)


def _pack_files() -> None:
    with suppress(IndexError):
        while True:
            if file := _put_away.popleft()():
                file.pack()


BUDGET.when_short.insert(0, _pack_files)


def received(content: T) -> T:
    if content == internals.NOT_RECEIVED:
        raise InputError.of("not_received")
    return content


def read(megabytes: float, progress: Progress, function: Callable[..., T], *arguments: Any) -> T:
    try:
        result = workers.call(READER, megabytes, progress, function, *arguments)
    except workers.CrashedError:
        raise InputError.of("reader_crashed") from None
    except workers.TooSlowError:
        raise InputError.of("reader_too_slow", seconds=READER.seconds) from None
    progress(1)
    return result


def opened(size: int, progress: Progress, function: Callable[..., T], *arguments: Any) -> T:
    """Of a project with so many bytes."""
    return read(min(12e-6 * size, 300), progress, function, *arguments)


def prepare(function: Callable[..., object], *arguments: Any) -> None:
    """Has a worker start and load what this call needs, with no one waiting for it."""

    def start() -> None:
        with suppress(InputError, NoRoomError):
            read(0, lambda _: None, function, *arguments)

    threading.Thread(target=start, daemon=True).start()
