"""Every model, loss and penalty on offer, by the name that settings and links use."""

from playground.learn.losses import (
    CrossEntropy,
    LeastSquares,
    Loss,
    SoftmaxCrossEntropy,
    SquaredError,
)
from playground.learn.penalties import L1, L2, Penalty
from playground.training.models import twins
from playground.training.models.discriminative import Discriminative
from playground.training.models.generative import Gaussian, NaiveBayes
from playground.training.models.model import Model

MODELS: dict[str, Model] = {
    "logistic": Discriminative(is_multiclass=True, takes_layers=True, twin=twins.logistic),
    "softmax": Discriminative(
        SoftmaxCrossEntropy(),
        binary_outputs=2,
        takes_layers=True,
        twin=twins.logistic,
        views=("softmax",),
    ),
    "one_vs_all": Discriminative(twin=twins.one_vs_all),
    "linear": Discriminative(LeastSquares(), has_closed_form=True, twin=twins.least_squares),
    "gaussian": Gaussian("shared", twin=twins.shared_gaussian, views=("duel",)),
    "gaussian_per_class": Gaussian("full", twin=twins.gaussian_per_class),
    "naive_bayes": NaiveBayes(twin=twins.naive_bayes),
}

# For the models that have no loss of their own.
LOSSES: dict[str, Loss] = {
    "cross_entropy": CrossEntropy(),
    "squared_error": SquaredError(),
}

# By the setting that holds each one's strength.
PENALTIES: dict[str, type[Penalty]] = {
    "l2": L2,
    "l1": L1,
}
