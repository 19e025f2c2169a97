"""What the server process needs in order to hold a whole class, and to keep their files private."""

import gc
import os
import time
from functools import cache

from threadpoolctl import threadpool_limits

from playground import limits
from playground.app import internals
from playground.hosting import memory, priority, workers

TIDY_SECONDS = 10
_tidied = time.monotonic()


@cache
def prepare() -> None:
    threadpool_limits(1)  # on small matrices, BLAS threads only burn the class's shared CPU
    os.environ.update(workers.ONE_THREAD)  # that reaches only the libraries that are loaded
    gc.freeze()  # the libraries' objects never die; spare the collector from walking them
    memory.share_one_heap()
    memory.BUDGET.limit = float(os.environ.get("PLAYGROUND_MEGABYTES", limits.SERVER_MEGABYTES))
    internals.receive_uploads(limits.PROJECT_MEGABYTES + 1, memory.BUDGET)
    internals.compress_scripts()


def tidy_now_and_then() -> None:
    """Free what finished visits and idle workers hold."""
    global _tidied
    if time.monotonic() - _tidied > TIDY_SECONDS * (6 if priority.is_busy() else 1):
        _tidied = time.monotonic()
        workers.end_idle(workers.IDLE_SECONDS)
        gc.collect()
        memory.give_back()
