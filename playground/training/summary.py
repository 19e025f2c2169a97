"""A run's weights with their errors, as a pandas table."""

import numpy as np
import pandas as pd

from playground.training.run import Run


def summary(run: Run) -> pd.DataFrame:
    tables = {}
    for (k, _), estimates in run.inference.contrasts.items():
        (theta, errors), (lower, upper) = estimates, estimates.intervals.T
        columns = {"estimate": theta, "std_error": errors, "z": theta / errors}
        columns |= {"p_value": estimates.p_values, "lower": lower, "upper": upper}
        if run.inference.has_odds:
            with np.errstate(over="ignore"):
                odds = np.exp([theta, lower, upper])
            columns |= dict(zip(("odds_ratio", "odds_lower", "odds_upper"), odds, strict=True))
        tables[run.data.classes[k]] = pd.DataFrame(
            columns, pd.Index(run.feature_names, name="feature")
        )
    return tables[run.data.classes[1]] if run.is_binary else pd.concat(tables, names=["class"])
