import signal

import needs
import pytest


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and would pass that on to the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def in_tmp_path(tmp_path, monkeypatch):
    """Work in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright  # The smoke test runs without it.

    path = needs.chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=needs.QUIET)
