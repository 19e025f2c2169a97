"""No visitor can sink the smallest server, and no file needs much more in Python."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks import memory
from benchmarks.visitors import Visitor
from tests.driver import Host

FITTED = "Logistic regression on 200000 points"
ENDINGS = {
    memory.far_cell: ["Logistic regression on 20 points"],
    memory.widest_file: [FITTED] * 3,
    memory.widest_project: [FITTED],
    memory.most_features: [FITTED],
    memory.too_many_columns: ["more than 1,000 columns"],
    memory.twenty_uploads: ["20 × In use"],
    memory.largest_network: ["Neural network on 200000", "Use fewer rows", "The race is run"],
    memory.slow_check: ["scikit-learn|cost|minimum"],  # which of them depends on the machine
    memory.leaving_a_check: ["^Stopped"],
    memory.quick_changes: ["Agrees"],
}


def run(work):
    with ThreadPoolExecutor() as apart:  # Playwright has this thread's event loop
        return apart.submit(asyncio.run, work).result()


@pytest.mark.parametrize("case", memory.CASES.values())
def test_heavy_work_ends_in_a_result_or_a_refusal_with_the_server_alive(case):
    async def another():
        async with Visitor(host.url, "dataset=rings") as visitor:
            await visitor.change()
        return visitor.errors

    with Host() as host:
        outcomes = run(case(host))
        assert (run(another()), "Traceback" in host.log()) == ([], False)
    assert host.peak < host.MEGABYTES
    for ending, outcome in zip(ENDINGS[case], outcomes, strict=True):
        assert re.search(ending, outcome)


@pytest.mark.parametrize(("name", "options"), memory.IN_PYTHON, ids=str)
def test_reading_and_fitting_take_at_most_400_megabytes_in_python(name, options):
    assert 100 < memory.in_python(name, options) < 400
