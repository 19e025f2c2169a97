"""Settings and data in, a run out."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, repeat

import numpy as np

from playground import limits, work
from playground.data.dataset import Dataset
from playground.errors import InputError, brief
from playground.learn import Array, losses, training
from playground.learn.features import TERMS, Distance, Features, Product, Term, polynomial
from playground.learn.generative import Coins, Gaussians
from playground.learn.network import Network
from playground.learn.objective import Objective, batches
from playground.learn.optimizers import OPTIMIZERS, normal_equations
from playground.learn.training import History, Outcome, Progress
from playground.randomness import stream
from playground.run import Run, against_first, targets
from playground.settings import CLOSED_FORM, GENERATIVE_MODELS, Settings

COVARIANCES = {"gaussian": "shared", "gaussian_per_class": "full", "naive_bayes": "diagonal"}
POOR_FIT = 0.1  # share of training points wrong at which a levelled-off run counts as stuck


def fit(
    settings: Settings,
    data: Dataset,
    is_test: Array,
    budget: float | None = None,
    progress: Progress | None = None,
) -> Run:
    """Fit on the points that are not test points, within `budget` units of work if given."""
    points, labels = data.points, data.y
    if is_test.any():
        points, labels = points[~is_test], labels[~is_test]
    _check_classes(data, labels)
    terms = chosen_terms(settings, points.shape[1])
    if settings.model in GENERATIVE_MODELS:
        return _count(settings, data, is_test, terms)

    # λ acts on the weights of the features as named, so only without it may the origin move.
    features, X = _design(points, terms, settings.scale, recentre=not settings.l2)
    classes = len(data.classes)
    outputs = 1 if classes == 2 and settings.model != "softmax" else classes
    model = Network((len(terms), *settings.layers, outputs), settings.activation)
    objective = Objective(model, _loss(settings, outputs), X, targets(labels, outputs), settings.l2)
    if settings.optimizer == CLOSED_FORM:
        if settings.model != "linear":
            raise InputError.of("closed_form")
        theta = normal_equations(objective)
        history = History.of_one(theta, objective.cost(theta))
        return Run(settings, data, is_test, features, model, objective.loss, history)

    asked = 0 if settings.by_hand else settings.steps + sum(steps for _, steps in settings.more)
    steps = min(asked, _most_steps(settings, objective, budget)) if asked else 0
    history = _train(settings, objective, _start(settings, objective, features), steps, progress)
    out_of_work = len(history.costs) - 1 == steps < asked
    run = Run(settings, data, is_test, features, model, objective.loss, history, None, out_of_work)
    outcome = _diagnose(run, objective) if steps else history.outcome
    return (
        run if outcome == run.outcome else replace(run, history=history._replace(outcome=outcome))
    )


def usable_terms(inputs: int) -> list[str]:
    """The names of the terms that can be switched on and off with this many inputs."""
    return {1: ["x1", "x1x1", "sin1"], 2: [*TERMS, "distance"]}.get(inputs, [])


def chosen_terms(settings: Settings, inputs: int) -> tuple[Term, ...]:
    if settings.degree > 1 or inputs > 2:
        count = math.comb(inputs + settings.degree, inputs) - 1
        if count > limits.FEATURES:
            raise InputError.of("features", count=count, limit=limits.FEATURES)
        return polynomial(inputs, settings.degree)
    names = [name for name in usable_terms(inputs) if name in settings.terms]
    terms: list[Term] = [TERMS[name] for name in names if name in TERMS]
    if "distance" in names:
        terms += [Distance(number, at) for number, at in enumerate(settings.landmarks, start=1)]
    if not terms:
        raise InputError.of("no_features")
    return tuple(terms)


def is_plain(terms: tuple[Term, ...]) -> bool:
    """Are the features just inputs, so that a linear model's boundary is straight?"""
    return all(isinstance(term, Product) and len(term.inputs) == 1 for term in terms)


def batch_rows(settings: Settings, m: int) -> Iterator[Array] | None:
    """The rows that each step looks at, or None if each looks at them all."""
    size = settings.batch_size or OPTIMIZERS[settings.optimizer].batch_size
    if not settings.has_rate or not 0 < size < m:
        return None
    return batches(m, size, stream("batches", settings.weights_seed))


def rates(settings: Settings) -> Iterator[float]:
    legs = ((settings.learning_rate, settings.steps), *settings.more)
    return chain.from_iterable(repeat(rate, steps) for rate, steps in legs)


def _check_classes(data: Dataset, training_labels: Array) -> None:
    if not len(data):
        raise InputError.of("no_points")
    if len(data.classes) < 2:
        raise InputError.of("one_class", name=brief(data.classes[0]))
    for place, name in enumerate(data.classes):
        if not (training_labels == place).any():
            raise InputError.of("class_only_in_test", name=brief(name))


def _design(
    points: Array, terms: tuple[Term, ...], scale: bool, recentre: bool = False
) -> tuple[Features, Array]:
    power = max((len(term.inputs) for term in terms if isinstance(term, Product)), default=1)
    if max(points.max(), -points.min()) > 1e140 ** (1 / power):  # squared, it must still fit
        raise InputError.of("overflow")
    return Features.fit(points, terms, scale, recentre)


def _loss(settings: Settings, outputs: int) -> losses.Loss:
    if settings.model == "linear":
        return losses.LeastSquares()
    if settings.loss == "squared_error" and settings.model in ("logistic", "one_vs_all"):
        return losses.SquaredError()
    if outputs == 1 or settings.model == "one_vs_all":
        return losses.CrossEntropy()
    return losses.SoftmaxCrossEntropy()


def _count(settings: Settings, data: Dataset, is_test: Array, terms: tuple[Term, ...]) -> Run:
    """A generative model's one-frame run."""
    points, labels = data.points[~is_test], data.y[~is_test]
    shape = COVARIANCES[settings.model]
    kind = settings.bayes if shape == "diagonal" else "gaussian"
    if kind == "auto":
        kind = "bernoulli" if np.isin(points, (0, 1)).all() else "gaussian"
    features, X = _design(points, terms, scale=kind == "gaussian", recentre=shape != "diagonal")
    density: Gaussians | Coins
    if kind == "bernoulli":
        density = Coins.fit(X[:, 1:], labels, settings.smoothing)
    else:
        density = Gaussians.fit(X[:, 1:], labels, shape)
    z = against_first(density.scores(X[:, 1:]))
    outputs = z.shape[1]
    model, loss = Network((len(terms), outputs)), _loss(settings, outputs)
    cost = float(loss.cost(z, targets(labels, outputs)).mean())
    if isinstance(density, Gaussians) and shape == "shared":
        theta = against_first(density.linear_weights().T).T.ravel()
        return Run(settings, data, is_test, features, model, loss, History.of_one(theta, cost))
    history = History.of_one(np.zeros(model.size), cost)
    return Run(settings, data, is_test, features, model, loss, history, density)


def _most_steps(settings: Settings, objective: Objective, budget: float | None) -> float:
    model = objective.model
    step_work = work.step(settings.optimizer, settings.has_rate, model, objective.m)
    if settings.optimizer == "newton":
        too_wide = not model.is_linear and model.size > limits.NEWTON_NETWORK_WEIGHTS
        if too_wide or (budget and step_work > work.SLOWEST_STEP):
            raise InputError.of("newton_too_costly", weights=model.size)
    return work.affordable_steps(step_work, model, budget) if budget else math.inf


def _start(settings: Settings, objective: Objective, features: Features) -> Array:
    model = objective.model
    if not settings.start:
        if model.is_linear:
            return np.zeros(model.size)
        return model.random_start(stream("weights", settings.weights_seed))
    if len(settings.start) != model.size:
        raise InputError.of("start_length", given=len(settings.start), needed=model.size)
    theta = np.array(settings.start)
    first = model.layers(theta)[0]
    with np.errstate(all="ignore"):
        first[:] = features.from_own_units(first)
        if not objective.cost(theta) < 1e200:
            raise InputError.of("start_overflow")
    return theta


def _train(
    settings: Settings, objective: Objective, start: Array, steps: float, progress: Progress | None
) -> History:
    optimizer = OPTIMIZERS[settings.optimizer].path
    tolerance, check_every = training.FLAT, 1
    if not settings.has_rate:
        path, tolerance = optimizer(objective, start), training.EXACT
    elif (rows := batch_rows(settings, objective.m)) is None:
        path = optimizer(objective.gradient, start, rates(settings))
    else:
        path = optimizer(
            lambda at: objective.batch_gradient(at, next(rows)), start, rates(settings)
        )
        check_every = int(steps) + 1  # a full gradient would cost more than the batches save
    return training.minimise(objective, start, path, int(steps), tolerance, check_every, progress)


def _diagnose(run: Run, objective: Objective) -> Outcome:
    """Tell apart what the loop cannot: no minimum at all, and a bad place to have stopped."""
    if run.outcome == "diverged" or run.is_regression:
        return run.outcome
    convex = objective.is_convex
    if not objective.l2 and _is_separable(run, objective, convex):
        return "separable"
    if convex or not (run.outcome == "converged" or training.has_levelled_off(run.costs)):
        return run.outcome
    if run.model.is_linear:
        # Squared error through a sigmoid: a plateau, if the convex loss finds a far better θ.
        helper = Objective(run.model, losses.CrossEntropy(), objective.X, objective.y, objective.l2)
        better = objective.cost(training.solve(helper, steps=8).thetas[-1])
        stuck = better < 0.8 * run.costs[-1]
    else:
        stuck = bool(run.wrong[~run.is_test].mean() > POOR_FIT)
    return "stalled" if stuck else run.outcome


def _is_separable(run: Run, objective: Objective, convex: bool) -> bool:
    is_solved = run.settings.optimizer == "newton" and run.outcome == "converged"
    if convex and is_solved and not run.settings.start:  # its own steps are the evidence
        return training.runs_away(objective, run.history)
    if training.separates(objective, run.history.thetas[-1]):
        return True
    affordable = 20 * work.step("newton", False, run.model, objective.m) < work.PAGE_BUDGET
    return convex and affordable and training.runs_away(objective, training.solve(objective))
