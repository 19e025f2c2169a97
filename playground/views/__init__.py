"""Every view by name, in the order of its button. Only the open one is computed."""

from playground.rules import Choice, checked
from playground.training.settings import Settings
from playground.views.compare import Compare
from playground.views.landscape import LandscapeView
from playground.views.loss import LossPerPoint
from playground.views.many_samples import ManySamples
from playground.views.points import Points
from playground.views.predict import Predict
from playground.views.race import Race
from playground.views.reference import ReferenceCheck
from playground.views.step import OneStep
from playground.views.three_scores import ThreeScores
from playground.views.threshold import Threshold
from playground.views.u_curve import UCurveView
from playground.views.uncertainty import Uncertainty
from playground.views.view import NoView, View
from playground.views.weights import Weights

VIEWS: dict[str, View] = {
    "landscape": LandscapeView(),
    "step": OneStep(),
    "race": Race(),
    "threshold": Threshold(),
    "loss": LossPerPoint(),
    "u_curve": UCurveView(),
    "compare": Compare(),
    "duel": ManySamples(),
    "weights": Weights(),
    "predict": Predict(),
    "uncertainty": Uncertainty(),
    "reference": ReferenceCheck(),
    "softmax": ThreeScores(),
    "points": Points(),
}


def open_view(settings: Settings) -> View:
    """Refuses a view that this server does not have."""
    return VIEWS[checked("view", Choice(VIEWS), settings.view)] if settings.view else NoView()
