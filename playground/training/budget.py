"""What a run costs, estimated from its sizes and never from a clock.

The same link must stop at the same step on every machine. A unit is roughly a microsecond.
"""

from playground.learn.network import Network
from playground.learn.optimizers import OPTIMIZERS, Optimizer

PAGE_BUDGET = 3_000_000
DIAGNOSIS_BUDGET = 1_500_000  # for each search for an optimum, a certificate or a remedy
DIAGNOSIS_CELLS = 4_000_000  # in any matrix that such a search builds
STORED_WEIGHTS = 1_000_000  # θ is kept for every step
FEWEST_STEPS = 15
SLOWEST_STEP = 700_000


def evaluation_work(network: Network, m: int) -> float:
    """One cost and one gradient."""
    each_row = 0.0008 * network.size + 0.015 * sum(network.sizes[1:])
    return 18 * (len(network.sizes) - 1) + m * each_row


def step_work(optimizer: Optimizer, network: Network, m: int, has_corners: bool = False) -> float:
    one = evaluation_work(network, m)
    if optimizer.learning_rate is not None:
        return one
    if optimizer.matrix == "hessian":
        linear = (0.00008 * m + 0.00005 * network.size) * network.size**2
        solves = has_corners * 20 * (30 + 0.00001 * network.size**3)  # on the weights not at 0
        return 2 * one + solves + (linear if network.is_linear else network.size * one)
    return 2 * one + 50 + (0.01 * network.size**2 if optimizer.matrix else 0)


def newton_work(network: Network, m: int, has_corners: bool) -> float:
    return step_work(OPTIMIZERS["newton"], network, m, has_corners)


def affordable_steps(work: float, network: Network, budget: float) -> int:
    return max(FEWEST_STEPS, min(int(budget / work), STORED_WEIGHTS // network.size))
