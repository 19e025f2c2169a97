"""Logistic Playground: see logistic regression work."""

from playground.api import train
from playground.data.dataset import Dataset
from playground.data.reader import read_dataset
from playground.errors import InputError
from playground.run import Run

__all__ = ["Dataset", "InputError", "Run", "read_dataset", "train"]
