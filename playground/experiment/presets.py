"""Networks worth seeing, one click away."""

PRESETS = {
    # Two logistic units bend XOR into a shape that a third can cut with a line.
    "cascade": {
        "dataset": "xor_corners",
        "hidden": (2,),
        "activation": "sigmoid",
        "scale": False,
        "start": (-1, -2, 2, -1, 2, -2, -13.2, 20, 20),
        "by_hand": True,
    },
    "spiral": {
        "dataset": "spiral",
        "hidden": (8, 8, 8),
        "learning_rate": 0.02,
        "steps": 600,
        "l2": 0.01,
    },
}
