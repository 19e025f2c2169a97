from tests.browser.conftest import browser, chromium, playwright  # noqa: F401
