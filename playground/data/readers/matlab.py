"""A program that turns a MATLAB file on its input into NumPy's format on its output.

SciPy's reader crashes its whole process on some damaged files, so it gets a process of its own.
The argument is the most numbers to unpack for one variable.
"""

import io
import math
import sys

import numpy as np
from scipy.io import loadmat, whosmat

if __name__ == "__main__":
    content, output = sys.stdin.buffer.read(), io.BytesIO()
    shapes = {name: shape for name, shape, _ in whosmat(io.BytesIO(content))}
    found = {"names": np.array([*shapes], dtype=str)}
    for wanted, spellings in (("X", "Xx"), ("y", "yY")):
        name = next((name for name in spellings if name in shapes), "")
        if name and math.prod(shapes[name]) > int(sys.argv[1]):
            found["too_large"] = np.array(True)
        elif name:
            values = loadmat(io.BytesIO(content), variable_names=[name])[name]
            found[wanted] = np.asarray(values, dtype=float)
    np.savez(output, allow_pickle=False, **found)
    sys.stdout.buffer.write(output.getvalue())
