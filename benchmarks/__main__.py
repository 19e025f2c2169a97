import importlib
import sys

import sklearn.linear_model  # noqa: F401  (loads SciPy's own BLAS, so that it is limited too)
from threadpoolctl import threadpool_limits

PARTS = ("trainer", "page", "views", "live", "features", "homework", "memory", "crowd", "classes")

threadpool_limits(1)
for part in sys.argv[1:] or PARTS:
    print(f"\n{part}")
    importlib.import_module(f"benchmarks.{part}").main()
