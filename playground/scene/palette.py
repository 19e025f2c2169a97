"""Colours by meaning, each for a light and a dark page, and one shape per class."""

# The first classes follow Okabe and Ito's palette, which colour-blind viewers can tell apart.
_CLASSES = [
    ("#0072b2", "#56b4e9"), ("#d55e00", "#f5a043"), ("#008a63", "#2fc79b"), ("#b8508d", "#e795c3"),
    ("#8f7b00", "#e8dc4a"), ("#5a5f6b", "#b4bac6"), ("#7a4419", "#c49468"), ("#008fa0", "#6fe3ee"),
    ("#b0152f", "#ff7b8a"), ("#4a3fb5", "#a39bff"),
]  # fmt: skip
COLORS = {
    "ink": ("#1b2230", "#eef1f6"),
    "muted": ("#5c6577", "#a3adbf"),
    "grid": ("#e3e7ee", "#2a3140"),
    "paper": ("#ffffff", "#11151d"),
    "line": ("#8a2be2", "#c99bff"),
    "wrong": ("#d0103a", "#ff6b81"),
    "test": ("#00806b", "#3fd6b4"),
    "reference": ("#1d7f00", "#7fe05a"),
    "pin1": ("#c2187a", "#ff8ac8"),
    "pin2": ("#806a00", "#e8d24a"),
    "pin3": ("#3d4fd6", "#9aa8ff"),
} | {f"class{slot}": pair for slot, pair in enumerate(_CLASSES)}

# Named as Plotly names them.
SHAPES = (
    "circle", "triangle-up", "square", "diamond", "triangle-down", "cross", "pentagon", "x", "star",
    "hourglass",
)  # fmt: skip


def color(name: str, dark: bool = False) -> str:
    return COLORS[name][dark]
