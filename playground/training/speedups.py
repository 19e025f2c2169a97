"""Quicker forms of what learn/ says plainly. Each is tested against the plain one."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice
from typing import Any, cast

import numpy as np

from playground.data.randomness import evenly_spread
from playground.learn import Array
from playground.learn.features import Features, Product, Term
from playground.learn.line_search import line_search
from playground.learn.losses import Loss
from playground.learn.network import ACTIVATIONS, Network, layer_gradient
from playground.learn.objective import Objective
from playground.learn.optimizers import MEMORY, Optimizer, Path, lbfgs, newton
from playground.learn.penalties import Penalty
from playground.learn.sparsity import proximal_newton, steepest
from playground.training import blocks
from playground.training.blocks import MANY_ROWS, LazyDesign, row_blocks

HIDDEN_BLOCK = 1024  # rows that stay in the processor's cache with all their hidden units
SINGLE_ROWS, SINGLE_CELLS = 5_000, 6_000_000  # between these, a copy of X in single precision pays
_UPPER = np.triu(np.ones((MEMORY, MEMORY)))


class FastFeatures(Features):
    """Keeps columns contiguous, and makes each product from an earlier one."""

    @staticmethod
    def expand(points: Array, terms: Sequence[Term]) -> Array:
        X = np.empty((len(points), len(terms) + 1), order="F")
        X[:, 0] = 1
        known: dict[tuple[int, ...], Array] = {(j,): column for j, column in enumerate(points.T)}
        known[()] = X[:, 0]
        for column, term in zip(X.T[1:], terms, strict=True):
            if isinstance(term, Product) and term.inputs[:-1] in known:
                np.multiply(known[term.inputs[:-1]], known[term.inputs[-1:]], out=column)
                known[term.inputs] = column
            else:
                column[:] = term(points)
        return X


class FastNetwork(Network):
    """Keeps columns contiguous, which sums over examples and over classes are fastest on."""

    @staticmethod
    def layer_scores(X: Array, weights: Array) -> Array:
        return (weights @ X.mT).mT

    @staticmethod
    def with_intercept(a: Array) -> Array:
        *stack, m, n = a.shape
        X = np.empty((*stack, n + 1, m)).mT
        X[..., 0] = 1
        X[..., 1:] = a
        return X

    def __reduce__(self) -> tuple[Any, ...]:
        """Its activation is made of lambdas, which pickle cannot send to a worker."""
        name = next(name for name, each in ACTIVATIONS.items() if each is self.activation)
        return FastNetwork, (self.sizes, name)

    def _is_too_large(self, X: Array) -> bool:
        """To hold at once: X itself, or every row's hidden units."""
        return isinstance(X, LazyDesign) or (not self.is_linear and len(X) > MANY_ROWS)

    # With one layer and few rows, unpacking θ into a list would cost as much as the arithmetic.
    # With very many rows, `forward` keeps only the first and last layers' inputs, and `backward`
    # works the others out again.

    def forward(self, theta: Array, X: Array) -> tuple[list[Array], Array]:
        if not self._is_too_large(X):
            if self.is_linear and theta.ndim == 1:
                return [X], (theta.reshape(self.sizes[1], -1) @ X.T).T
            return super().forward(theta, X)
        parts = (self.forward(theta, X[rows]) for rows in row_blocks(len(X), HIDDEN_BLOCK))
        if self.is_linear:
            return [X], np.concatenate([z.mT for _, z in parts], axis=-1).mT
        last = np.concatenate([inputs[-1] for inputs, _ in parts], axis=-2)
        return [X, last], self.layer_scores(last, self.layers(theta)[-1])

    def backward(self, theta: Array, inputs: list[Array], dz: Array) -> Array:
        if not self._is_too_large(X := inputs[0]):
            if self.is_linear:
                return layer_gradient(X, dz).T.ravel()
            return super().backward(theta, inputs, dz)
        delta = np.zeros(self.size)
        for rows in row_blocks(len(X), HIDDEN_BLOCK):
            share = len(dz[rows]) / len(X)
            delta += share * self.backward(theta, self.forward(theta, X[rows])[0], dz[rows])
        return delta


class FastObjective(Objective):
    """Cost, gradient and Hessian at one θ share their work, which is counted in `passes`."""

    def __init__(
        self, network: Network, loss: Loss, X: Array, y: Array, penalties: Sequence[Penalty] = ()
    ) -> None:
        super().__init__(network, loss, X, y, penalties)
        self.passes = 0.0  # over the data, made for gradients and Hessians
        self._theta = b""  # its value and not the array, which the caller may change in place

    def forward(self, theta: Array) -> tuple[list[Array], Array]:
        if (value := theta.tobytes()) != self._theta:
            self._forward = self.network.forward(theta, self.X)
            self._theta = value
            self._h: Array | None = None
            self._cost: float | None = None
            self._gradient: Array | None = None
        return self._forward

    def hypothesis(self, z: Array) -> Array:
        if not self._theta or z is not self._forward[1]:
            return self.loss.hypothesis(z)
        if self._h is None:
            self._h = self.loss.hypothesis(z)
        return self._h

    def cost(self, theta: Array) -> float:
        if theta.tobytes() != self._theta or self._cost is None:
            self._cost = Objective.cost(self, theta)
        return self._cost

    def costs(self, thetas: Array) -> Array:
        """J for each of a stack of θs."""
        z = self.network.scores(thetas, self.X)
        J = self.loss.value(z, self.y).sum(axis=(1, 2)) / self.m
        for penalty in self.penalties:
            J += penalty.value(self.network.penalised * thetas)
        return J

    def gradient(self, theta: Array) -> Array:
        if theta.tobytes() != self._theta or self._gradient is None:
            self._gradient = Objective.gradient(self, theta)
            self.passes += 1
        return self._gradient.copy()

    def hessian(self, theta: Array) -> Array:
        self.passes += self.network.is_linear  # a network's is made of gradients, counted there
        return super().hessian(theta)

    def weighted_square(self, c: Array) -> Array:
        if self.is_convex:
            return blocks.square(self.X, c)
        parts = ((self.X[rows], c[rows]) for rows in row_blocks(self.m))  # c may be negative
        return np.asarray(sum((X.T * part) @ X for X, part in parts))

    def weighted_root(self, c: Array) -> Array:
        return blocks.root(self.X, c)

    def quick_root(self, theta: Array) -> Array:
        """As `hessian_root`, by way of H where that is well enough conditioned to lose little."""
        root = root_of(self.hessian(theta))
        sizes = np.linalg.norm(root, axis=0)
        values = np.linalg.svd(root / np.where(sizes > 0, sizes, 1), compute_uv=False)
        return root if values[-1] > 1e-3 * values[0] else self.hessian_root(theta)

    @cached_property
    def feature_sizes(self) -> Array:
        parts = (self.X[rows] for rows in row_blocks(self.m))
        return np.sqrt(sum(np.einsum("ij,ij->j", X, X) for X in parts) / self.m)

    @cached_property
    def weight_sizes(self) -> Array:
        sizes = np.ones(self.network.size)
        self.network.layers(sizes)[0][:] = np.where(self.feature_sizes > 0, self.feature_sizes, 1)
        return sizes

    def slope(self, theta: Array) -> float:
        """The gradient's largest part against its feature's size, so that units do not count."""
        delta = self.gradient(theta)
        delta = steepest(delta, theta, self.corners) if self.has_corners else delta
        return float(np.maximum.reduce(np.abs(delta / self.weight_sizes)))

    def on_batch(self, rows: Array) -> Objective:
        self.passes += len(rows) / self.m
        return super().on_batch(rows)

    def subsample(self, m: int) -> "FastObjective":
        """About the same J from m of the rows."""
        return self.on_rows(np.sort((evenly_spread(np.arange(m)) * self.m).astype(int)))

    def on_rows(self, rows: Array) -> "FastObjective":
        X = self.X[rows] if isinstance(self.X, LazyDesign) else self.X.T.take(rows, axis=1).T
        y = self.y.T.take(rows, axis=1).T
        return FastObjective(self.network, self.loss, X, y, self.penalties)

    def classifiers(self) -> list["FastObjective"]:
        """Outputs that do not share their probability are problems apart, whose costs add up."""
        if self.y.shape[1] == 1 or self.loss.hypothesis.is_joint:
            return [self]
        one = FastNetwork((self.network.sizes[0], 1))
        return [
            FastObjective(one, self.loss.of_output(k), self.X, y[:, None], self.penalties)
            for k, y in enumerate(self.y.T)
        ]

    def with_loss(self, loss: Loss) -> "FastObjective":
        loss = self.loss.with_same_weights(loss)
        return FastObjective(self.network, loss, self.X, self.y, self.penalties)


def root_of(H: Array) -> Array:
    """R with RᵀR = H, with only the digits that H has."""
    scale = np.sqrt(H.diagonal())
    unit = np.where(scale > 1e-100, scale, 1)
    values, vectors = np.linalg.eigh(H / unit / unit[:, None])
    return np.sqrt(np.maximum(values, 0))[:, None] * vectors.T * scale


def two_loops_as_matrices(steps: Array, changes: Array, delta: Array) -> Array:
    """Each of L-BFGS's two loops as one triangular matrix."""
    products = steps @ changes.T
    curvatures = products.diagonal()
    inverse = np.linalg.inv(products * _UPPER[: len(steps), : len(steps)])
    shares = inverse @ (steps @ delta)
    r = (delta - shares @ changes) * (curvatures[-1] / (changes[-1] @ changes[-1]))
    return r + ((curvatures * shares - changes @ r) @ inverse) @ steps


class _SinglePrecision:
    """The same objective with a Hessian of seven digits, for as long as that is enough.

    Only the direction of a step comes from H. Its end is still judged by the exact J and gradient.
    """

    def __init__(self, exact: FastObjective) -> None:
        self.exact = exact
        self.X: Array | None = exact.X.astype(np.float32)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.exact, name)

    def weighted_square(self, c: Array) -> Array:
        assert self.X is not None
        return blocks.square(self.X, c.astype(np.float32))

    def hessian(self, theta: Array) -> Array:
        if self.X is not None:
            H = Objective.hessian(cast(Objective, self), theta)
            # What all of softmax's classes share takes no part in the sums, and so no rounding.
            first = self.X.shape[1] * self.exact.loss.hypothesis.is_joint
            rest = H[first:, first:]
            with suppress(np.linalg.LinAlgError):
                if np.isfinite(np.linalg.cholesky(rest - 1e-6 * np.diag(rest.diagonal()))).all():
                    self.exact.passes += 1
                    return H
            self.X = None
        return self.exact.hessian(theta)


def newton_from_subsample(objective: FastObjective, theta: Array) -> Path:
    """With very many rows, take the first step towards the minimum for a tenth of them."""
    if objective.has_corners:
        yield from proximal_newton(objective, theta)
        return
    few = objective.m // 10
    if few >= max(2000, 50 * len(theta)) and objective.network.is_linear:
        rough, target = objective.subsample(few), theta
        for target in islice(newton_from_subsample(rough, theta), 10):
            if np.abs(rough.gradient(target)).max() < 1e-3:
                break
        objective.passes += rough.passes / 10
        if (nearer := line_search(objective, theta, target - theta)) is not None:
            yield (theta := nearer)
    is_worth_it = objective.m > SINGLE_ROWS and objective.X.shape[1] > 10 and objective.is_convex
    if is_worth_it and objective.X.size <= SINGLE_CELLS:
        yield from newton(cast(Objective, _SinglePrecision(objective)), theta)
    else:
        yield from newton(objective, theta)


_FASTER: dict[Callable[..., Path], Callable[..., Path]] = {
    lbfgs: partial(lbfgs, two_loops=two_loops_as_matrices),
    newton: newton_from_subsample,
}


def fast_path(optimizer: Optimizer) -> Callable[..., Path]:
    return _FASTER.get(optimizer.path, optimizer.path)
