"""How each kind of line is drawn, the same in every panel."""

from playground.scene.parts import Json, stroke

BOUNDARY = stroke("ink", 2.5)
BASELINE = stroke("line", 2.5, (9, 5))
BASELINE_BEFORE = stroke("line", 1.5, (2, 4), 0.75)
REFERENCE = stroke("reference", 5, (3, 9))
LEVEL_DASHES = ((), (8, 4), (2, 3), (10, 3, 2, 3), (14, 8))
GUIDE = stroke("muted", 1, (3, 3))


def pin_stroke(number: int) -> Json:
    return stroke(f"pin{number}", 2.2, ((12, 4), (5, 4), (10, 3, 2, 3))[number - 1])
