"""A formula over the inputs, as a tree that can be worked out and written down."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from playground.learn import Array

FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "log": np.log, "log10": np.log10, "log2": np.log2, "exp": np.exp, "sqrt": np.sqrt,
    "abs": np.abs, "sin": np.sin, "cos": np.cos, "tanh": np.tanh,
}  # fmt: skip
CONSTANTS = {"pi": np.pi, "e": np.e}
OPERATORS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
# How tightly each binds. A part that binds more loosely than its place needs is bracketed.
SUM, PRODUCT, SIGN, POWER, WHOLE = range(5)


class Node(ABC):
    @property
    def parts(self) -> tuple["Node", ...]:
        return ()

    @property
    def binding(self) -> int:
        return WHOLE

    @abstractmethod
    def __call__(self, points: Array) -> Array:
        """A value for each point: NaN where it is undefined, however deep inside."""

    @abstractmethod
    def written(self, names: Sequence[str] = ()) -> str:
        """With these names for the inputs, or else x1, x2, …"""

    def bracketed(self, names: Sequence[str], needs: int) -> str:
        return f"({self.written(names)})" if self.binding < needs else self.written(names)

    @property
    def inputs(self) -> set[int]:
        return {index for part in self.parts for index in part.inputs}

    @property
    def depth(self) -> int:
        return max((1 + part.depth for part in self.parts), default=0)


def _defined(result: Array, *arguments: Array) -> Array:
    """NumPy would let 1 / (1 / 0) come out as 0."""
    return np.where(np.isfinite([result, *arguments]).all(axis=0), result, np.nan)


@dataclass(frozen=True)
class Input(Node):
    index: int

    def __call__(self, points: Array) -> Array:
        return points[:, self.index]

    def written(self, names: Sequence[str] = ()) -> str:
        return names[self.index] if names else f"x{self.index + 1}"

    @property
    def inputs(self) -> set[int]:
        return {self.index}


@dataclass(frozen=True)
class Constant(Node):
    value: float
    name: str = ""

    def __call__(self, points: Array) -> Array:
        return np.full(len(points), self.value)

    def written(self, names: Sequence[str] = ()) -> str:
        return self.name or repr(self.value).removesuffix(".0").replace("+", "")


@dataclass(frozen=True)
class Call(Node):
    function: str  # or "-"
    argument: Node

    @property
    def parts(self) -> tuple[Node, ...]:
        return (self.argument,)

    @property
    def binding(self) -> int:
        return WHOLE if self.function in FUNCTIONS else SIGN

    def __call__(self, points: Array) -> Array:
        return _defined(FUNCTIONS.get(self.function, np.negative)(self.argument(points)))

    def written(self, names: Sequence[str] = ()) -> str:
        if self.function in FUNCTIONS:
            return f"{self.function}({self.argument.written(names)})"
        return "-" + self.argument.bracketed(names, POWER)


@dataclass(frozen=True)
class Operation(Node):
    operator: str
    left: Node
    right: Node

    @property
    def parts(self) -> tuple[Node, ...]:
        return self.left, self.right

    @property
    def binding(self) -> int:
        return {"+": SUM, "-": SUM, "^": POWER}.get(self.operator, PRODUCT)

    def __call__(self, points: Array) -> Array:
        left, right = self.left(points), self.right(points)
        return _defined(OPERATORS[self.operator](left, right), left, right)

    def written(self, names: Sequence[str] = ()) -> str:
        needs = (WHOLE, WHOLE) if self.operator == "^" else (self.binding, self.binding + 1)
        left, right = (part.bracketed(names, n) for part, n in zip(self.parts, needs, strict=True))
        return left + self.operator + right
