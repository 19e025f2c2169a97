import pytest
from playwright.sync_api import sync_playwright

from tests.driver import App, Server, firefox_path, launch, launch_firefox

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "device_scale_factor": 2}
also_in_firefox = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)


@pytest.fixture(scope="session")
def server():
    with Server() as server:
        yield server


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def chromium(playwright):
    return launch(playwright)


@pytest.fixture(scope="session")
def firefox(playwright):
    if not firefox_path():
        pytest.skip("Firefox is not installed")
    return launch_firefox(playwright)


@pytest.fixture
def browser(request):
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture
def visit(browser, server):
    """Opens the app as a new visitor. Any traceback or console error then fails the test."""
    apps, logged = [], len(server.log())

    def visit(query="", on=server, **options):
        options = {"viewport": {"width": 1366, "height": 768}} | options
        if browser.browser_type.name == "chromium":
            options = {"reduced_motion": "reduce"} | options
        apps.append(App(browser.new_context(**options).new_page(), on.url))
        return apps[-1].open(query)

    yield visit
    faults = [fault for app in apps for fault in app.faults]
    if browser.browser_type.name == "firefox":  # it closes a page's socket before its timers
        faults = [fault for fault in faults if "when disconnected" not in fault]
    for app in apps:
        app.page.context.close()
    assert "Traceback" not in server.log()[logged:], server.log()[logged:]
    assert faults == []
