"""One visitor's latest results. Nothing is shared, so no visitor can see another's data."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Cache:
    """Safe to use from several threads. Each key must name all that its result depends on."""

    SIZE = 16  # more than the busiest picture needs

    def __init__(self) -> None:
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        self._used: set[Hashable] = set()
        self._lock = threading.Lock()

    def copy(self) -> "Cache":
        """For passing work, which should use what is here and push none of it out."""
        other = Cache()
        with self._lock:
            other._results = self._results.copy()
        return other

    def peek(self, key: Hashable) -> Any:
        """The result if it is ready, else None."""
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
                self._used.add(key)
            return self._results.get(key)

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        result: T | None = self.peek(key)
        if result is None:
            result = compute()  # outside the lock, so that a newer request does not wait for it
            with self._lock:
                result = self._results.setdefault(key, result)
                self._used.add(key)
                while len(self._results) > self.SIZE:
                    self._results.popitem(last=False)
        return result

    def prune(self) -> None:
        """Before each picture: keep only what the last one used."""
        with self._lock:
            for key in self._results.keys() - self._used:
                del self._results[key]
            self._used = set()
