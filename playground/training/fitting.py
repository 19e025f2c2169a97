"""Settings and data in, a run out."""

from playground.data.dataset import Dataset
from playground.errors import InputError, brief
from playground.learn import Array
from playground.training.budget import DIAGNOSIS_CELLS
from playground.training.design import check_defined, chosen_terms
from playground.training.loop import Progress
from playground.training.models.model import Problem
from playground.training.run import Run
from playground.training.settings import Settings


def fit(
    settings: Settings,
    data: Dataset,
    is_test: Array,
    budget: float | None = None,
    progress: Progress | None = None,
    whole_or_nothing: bool = False,
) -> Run:
    """Fit on the points that are not test points, within `budget` units of work if given.

    With `whole_or_nothing`, a run that would not fit the budget is refused at once.
    """
    points, labels = data.without(is_test)
    _check_classes(data, labels)
    terms = chosen_terms(data.groups, settings.degree, settings.terms, settings.landmarks)
    if not terms:
        raise InputError.of("no_features")
    check_defined(terms, data.points, data.input_names)
    if whole_or_nothing and len(points) * len(terms) > DIAGNOSIS_CELLS:
        raise InputError.of("too_much_work")
    problem = Problem(
        settings, data, is_test, points, labels, terms, budget, progress, whole_or_nothing
    )
    return settings.chosen_model.fit(problem)


def _check_classes(data: Dataset, training_labels: Array) -> None:
    if not len(data):
        raise InputError.of("no_points")
    if len(data.classes) < 2:
        raise InputError.of("one_class", name=brief(data.classes[0]))
    for place, name in enumerate(data.classes):
        if not (training_labels == place).any():
            raise InputError.of("class_only_in_test", name=brief(name))
