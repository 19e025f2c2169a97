"""Quicker forms of what learn/ says plainly. Each is tested against the plain one."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import islice

import numpy as np

from playground.data.randomness import evenly_spread
from playground.learn import Array
from playground.learn.features import Features, Product, Term
from playground.learn.line_search import line_search
from playground.learn.losses import Loss
from playground.learn.network import Network, layer_gradient
from playground.learn.objective import Objective
from playground.learn.optimizers import MEMORY, Optimizer, Path, lbfgs, newton
from playground.learn.penalties import Penalty
from playground.learn.sparsity import proximal_newton, steepest

BLOCK = 4096  # rows of X that stay in the processor's cache at once
HIDDEN_BLOCK = 1024  # the same with all their hidden units
MANY_ROWS = 50_000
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

    def _row_blocks(self, X: Array) -> list[slice]:
        """None unless every row's hidden units would be too much to hold at once."""
        starts = range(0, len(X), HIDDEN_BLOCK) if not self.is_linear and len(X) > MANY_ROWS else ()
        return [slice(start, start + HIDDEN_BLOCK) for start in starts]

    # With one layer and few rows, unpacking θ into a list would cost as much as the arithmetic.
    # With very many rows, `forward` keeps only the first and last layers' inputs, and `backward`
    # works the others out again.

    def forward(self, theta: Array, X: Array) -> tuple[list[Array], Array]:
        if self.is_linear and theta.ndim == 1:
            return [X], (theta.reshape(self.sizes[1], -1) @ X.T).T
        if blocks := self._row_blocks(X):
            last = np.concatenate([self.forward(theta, X[rows])[0][-1] for rows in blocks], axis=-2)
            return [X, last], self.layer_scores(last, self.layers(theta)[-1])
        return super().forward(theta, X)

    def backward(self, theta: Array, inputs: list[Array], dz: Array) -> Array:
        if self.is_linear:
            return layer_gradient(inputs[0], dz).T.ravel()
        if not (blocks := self._row_blocks(X := inputs[0])):
            return super().backward(theta, inputs, dz)
        delta = np.zeros(self.size)
        for rows in blocks:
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

    def gradient(self, theta: Array) -> Array:
        if theta.tobytes() != self._theta or self._gradient is None:
            self._gradient = Objective.gradient(self, theta)
            self.passes += 1
        return self._gradient.copy()

    def hessian(self, theta: Array) -> Array:
        self.passes += self.network.is_linear  # a network's is made of gradients, counted there
        return super().hessian(theta)

    def weighted_square(self, c: Array) -> Array:
        if not self.is_convex:  # c may be negative
            return super().weighted_square(c)
        total, roots = 0, np.sqrt(c)
        for start in range(0, self.m, BLOCK):
            A = self.X[start : start + BLOCK].T * roots[start : start + BLOCK]
            total += A @ A.T  # NumPy sees that this is symmetric, and does half the work
        return np.asarray(total)

    def weighted_root(self, c: Array) -> Array:
        return root_in_blocks(self.X, c)

    def quick_root(self, theta: Array) -> Array:
        """As `hessian_root`, by way of H where that is well enough conditioned to lose little."""
        root = root_of(self.hessian(theta))
        sizes = np.linalg.norm(root, axis=0)
        values = np.linalg.svd(root / np.where(sizes > 0, sizes, 1), compute_uv=False)
        return root if values[-1] > 1e-3 * values[0] else self.hessian_root(theta)

    @cached_property
    def feature_sizes(self) -> Array:
        return np.sqrt(np.einsum("ij,ij->j", self.X, self.X) / self.m)

    @cached_property
    def _weight_sizes(self) -> Array:
        sizes = np.ones(self.network.size)
        self.network.layers(sizes)[0][:] = np.where(self.feature_sizes > 0, self.feature_sizes, 1)
        return sizes

    def slope(self, theta: Array) -> float:
        """The gradient's largest part against its feature's size, so that units do not count."""
        delta = self.gradient(theta)
        delta = steepest(delta, theta, self.corners) if self.has_corners else delta
        return float(np.maximum.reduce(np.abs(delta / self._weight_sizes)))

    def on_batch(self, rows: Array) -> Objective:
        self.passes += len(rows) / self.m
        return super().on_batch(rows)

    def subsample(self, m: int) -> "FastObjective":
        """About the same J from m of the rows."""
        return self.on_rows(np.sort((evenly_spread(np.arange(m)) * self.m).astype(int)))

    def on_rows(self, rows: Array) -> "FastObjective":
        X, y = self.X.T.take(rows, axis=1).T, self.y.T.take(rows, axis=1).T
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


def root_in_blocks(X: Array, c: Array) -> Array:
    """R with RᵀR = Xᵀ diag(c) X."""
    blocks = (slice(start, start + BLOCK) for start in range(0, len(X), BLOCK))
    roots = [np.linalg.qr(X[b] * np.sqrt(c[b])[:, None], mode="r") for b in blocks]
    return np.vstack(roots) if len(roots) == 1 else np.asarray(np.linalg.qr(np.vstack(roots), "r"))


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
    yield from newton(objective, theta)


_FASTER: dict[Callable[..., Path], Callable[..., Path]] = {
    lbfgs: partial(lbfgs, two_loops=two_loops_as_matrices),
    newton: newton_from_subsample,
}


def fast_path(optimizer: Optimizer) -> Callable[..., Path]:
    return _FASTER.get(optimizer.path, optimizer.path)
