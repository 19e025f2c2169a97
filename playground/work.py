"""What a run costs, estimated from its sizes and never from a clock.

The same link must stop at the same step on every machine. A unit is roughly a microsecond.
"""

from playground.learn.network import Network

PAGE_BUDGET = 3_000_000
STORED_WEIGHTS = 1_000_000  # θ is kept for every step
FEWEST_STEPS = 15
SLOWEST_STEP = 700_000


def evaluation(model: Network, m: int) -> float:
    """One cost and one gradient."""
    return 18 * (len(model.sizes) - 1) + m * (0.0008 * model.size + 0.015 * sum(model.sizes[1:]))


def step(optimizer: str, has_rate: bool, model: Network, m: int) -> float:
    one = evaluation(model, m)
    if has_rate:
        return one
    if optimizer == "newton":
        linear = (0.00008 * m + 0.00005 * model.size) * model.size**2
        return 2 * one + (linear if model.is_linear else model.size * one)
    return 2 * one + 50 + (0.01 * model.size**2 if optimizer == "bfgs" else 0)


def affordable_steps(step_work: float, model: Network, budget: float) -> int:
    return max(FEWEST_STEPS, min(int(budget / step_work), STORED_WEIGHTS // model.size))
