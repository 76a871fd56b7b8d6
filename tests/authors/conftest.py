import sys
from textwrap import dedent

import pytest

from spite.agents.bots import command as _command


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in a fresh working directory, and return its name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip().encode())
        return name

    return write


@pytest.fixture(autouse=True)
def brief_wait_for_bots_to_start(monkeypatch):
    monkeypatch.setattr(_command, "_START_UP_WAIT", 0.05)
    monkeypatch.setattr(_command, "START_UP_SECONDS", 5.0)
