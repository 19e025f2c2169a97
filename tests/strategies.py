"""Random experiments, from ordinary to the edge of every bound."""

from hypothesis import strategies as st

from playground.data import gallery
from playground.data.drawing import FIRST_DRAWN_ID, OUTLIER_ID, Drawing
from playground.experiment.changes import Experiment, opening
from playground.rules import Choice, Number, flag
from playground.training.settings import FIELDS
from playground.views import VIEWS

coordinates = st.floats(-9, 9) | st.floats(-1e100, 1e100)
ids = st.integers(0, 12) | st.integers(OUTLIER_ID, FIRST_DRAWN_ID + 9)
drawings = st.builds(
    lambda cleared, points, erased: Drawing(cleared=cleared).edit(points, erased),
    st.integers(0, 5).map(lambda n: n == 5),
    st.lists(st.tuples(ids, coordinates, coordinates, st.integers(0, 5)), max_size=8),
    st.lists(ids, max_size=3),
)
FORMULAS = ["log(x1)", "x1/x2", "sqrt(x1+2)", "exp(x1)", "x1-x1"]
SPECIAL = {
    "drawing": drawings,
    "terms": st.lists(
        st.sampled_from(["x1", "x2", "x1x1", "x1x2", "sin2", "distance", *FORMULAS]), unique=True
    ),
    "formulas": st.lists(st.sampled_from(FORMULAS), unique=True),
    "case": st.lists(coordinates, max_size=3),
    "prices": st.tuples(*[st.floats(0, 1e9)] * 2),
    "landmarks": st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=3),
    "hidden": st.lists(st.integers(1, 3), max_size=2),
    "start": st.lists(coordinates, min_size=2, max_size=3),
    "more": st.lists(st.tuples(st.floats(1e-3, 10), st.integers(0, 9)), max_size=2),
    "probe": st.lists(coordinates, max_size=2),
    "slice": st.tuples(st.integers(0, 3), st.integers(0, 3)),
    "scores": st.tuples(*[st.floats(-10, 10)] * 3),
    "samples": st.integers(4, 60),
    "steps": st.integers(0, 40),
    "view": st.sampled_from(["", *VIEWS]),
    "dataset": st.sampled_from(list(gallery.BUILT_IN)),
}


def values_of(name):
    rule = FIELDS[name].metadata["rule"]
    if name in SPECIAL:
        return SPECIAL[name]
    if isinstance(rule, Number):
        return (st.integers if rule.whole else st.floats)(rule.low, rule.high)
    return (
        st.sampled_from(list(rule.options))
        if isinstance(rule, Choice)
        else {flag: st.booleans()}[rule]
    )


@st.composite
def changes(draw, always=()):
    names = [*always, *draw(st.lists(st.sampled_from(list(FIELDS)), max_size=7))]
    return {name: draw(values_of(name)) for name in names}


@st.composite
def experiments(draw):
    settings = opening(draw(changes(always=("dataset", "steps", "model", "view"))))
    pins = draw(st.lists(changes(), max_size=2))
    return Experiment(settings, tuple(settings.updated(pin) for pin in pins))


ODD_VALUES = [
    None,
    True,
    -1,
    0,
    7,
    0.5,
    1e308,
    10**30,
    "",
    "x",
    "{x}",
    "\ud800",
    [],
    [[]],
    [9, 9],
    {},
    {"en": 1},
]


@st.composite
def mutated_values(draw, value):
    """A copy of nested lists and tables, with one part replaced, taken out or repeated."""
    if not (isinstance(value, dict | list) and value and draw(st.integers(0, 11))):
        return draw(st.sampled_from(ODD_VALUES))
    copy, at = (
        value.copy(),
        draw(st.sampled_from([*value] if isinstance(value, dict) else range(len(value)))),
    )
    if draw(st.integers(0, 7)):
        copy[at] = draw(mutated_values(value[at]))
    elif isinstance(copy, list) and draw(st.booleans()):
        copy.append(copy[at])
    else:
        del copy[at]
    return copy


@st.composite
def mutated_bytes(draw, content):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(content)))
        content = (
            content[:at]
            + draw(st.binary(max_size=2))
            + content[at + draw(st.sampled_from([0, 1, 2, 30, 10**6])) :]
        )
    return content
