import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.harness import Server, chromium_path, launch_chromium, open_tab


@pytest.fixture(scope="package")
def browser():
    if not chromium_path():
        reason = "Chromium is not installed. Install it, or set CHROMIUM to its path."
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def server(browser, tmp_path):
    """Not started yet, so that a test can set the environment first."""
    server = Server(tmp_path / "server.log")
    yield server
    for context in browser.contexts:
        context.close()
    server.stop()


@pytest.fixture
def visit(browser, server, standin):
    """Opens a path in a browser of its own, under a name. The first visit starts the server."""

    def visit(path="/", name="Editor One", **options):
        if not server.process:
            server.start()
        return open_tab(browser, server.url + path, name, **options)

    return visit
