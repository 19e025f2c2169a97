"""Logistic Playground: see logistic regression work."""

from playground.api import Run, read_dataset, train
from playground.data.dataset import Dataset
from playground.errors import InputError

__all__ = ["Dataset", "InputError", "Run", "read_dataset", "train"]
