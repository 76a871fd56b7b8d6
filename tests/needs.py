"""Programs that some tests need. Without one they skip, except in CI, which installs them all."""

import os
import shutil

import pytest

# Keeps Chromium from calling home.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


def program(*names):
    """The path of the first of these programs that is on PATH."""
    for name in names:
        if path := shutil.which(name):
            return path
    reason = f"{names[0]} is not on PATH"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def node():
    return program("node")


def chromium():
    return program("chromium", "chromium-browser", "google-chrome")
