"""What the server process needs in order to hold a whole class, and to keep their files private."""

import ctypes
import gc
import os
import platform
import time
from functools import cache

from threadpoolctl import threadpool_limits

from playground import limits
from playground.app import internals

TIDY_SECONDS = 10
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8
_tidied = time.monotonic()


@cache
def prepare() -> None:
    threadpool_limits(1)  # on small matrices, BLAS threads only burn the class's shared CPU
    # That reaches only what is loaded. SciPy and scikit-learn come later, and read these.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    gc.freeze()  # the libraries' objects never die; spare the collector from walking them
    if _GLIBC:  # each rerun is a new thread, and each thread's own heap would hoard freed memory
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
    internals.keep_uploads_in_memory(limits.PROJECT_MEGABYTES + 1)


def tidy_now_and_then() -> None:
    """Free finished visits, and hand the freed memory back, which glibc does only when asked."""
    global _tidied
    if time.monotonic() - _tidied > TIDY_SECONDS:
        _tidied = time.monotonic()
        gc.collect()
        if _GLIBC:
            _GLIBC.malloc_trim(0)
