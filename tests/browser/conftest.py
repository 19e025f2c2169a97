import pytest
from playwright.sync_api import sync_playwright

from tests.driver import App, Server, launch

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "device_scale_factor": 2}


@pytest.fixture(scope="session")
def server():
    with Server() as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser, server):
    """Opens the app as a new visitor. Any traceback or console error then fails the test."""
    apps, logged = [], len(server.log())

    def visit(query="", on=server, **options):
        options = {"viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce"} | options
        apps.append(App(browser.new_context(**options).new_page(), on.url))
        return apps[-1].open(query)

    yield visit
    faults = [fault for app in apps for fault in app.faults]
    for app in apps:
        app.page.context.close()
    assert "Traceback" not in server.log()[logged:], server.log()[logged:]
    assert faults == []
