import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

from playground import Dataset, read_dataset
from playground.text import language

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
threadpool_limits(1)


@pytest.fixture(autouse=True)
def english():
    language.set("en")


@pytest.fixture
def published():
    """The folder of other people's files, whose results are published."""
    folder = os.environ.get("PLAYGROUND_REFERENCE_DATA")
    if not folder:
        pytest.skip("PLAYGROUND_REFERENCE_DATA does not name the folder of published datasets")
    return Path(folder)


def blobs(seed=0, m=120, classes=2, inputs=2):
    """Overlapping classes, off-centre and of unequal spread, so that a finite optimum exists."""
    random = np.random.default_rng(seed)
    labels = np.arange(m) % classes
    points = random.normal(size=(m, inputs)) + 0.8 * random.normal(size=(classes, inputs))[labels]
    return Dataset(points * np.linspace(1, 3, inputs) + 2, labels)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(path, **options)

    return read
