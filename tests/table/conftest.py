from urllib.parse import urlsplit

import pytest
from table.pages import LAPTOP, PATIENCE_MS
from table.sitting import sitting

from spite.table import daily, lobby, table


@pytest.fixture
def ada(tmp_path):
    """A person at a table whose data folder is ``tmp_path``."""
    with sitting(tmp_path) as person:
        yield person


@pytest.fixture
def calendar(monkeypatch):
    """The last date of this list is today's."""
    days = ["2031-03-01"]
    for module in (table, lobby, daily):
        monkeypatch.setattr(module, "today", lambda: days[-1])
    return days


@pytest.fixture
def open_page(browser):
    """Opens pages, and afterwards checks that none threw, broke its policy or asked another host."""
    contexts, faults = [], []

    def opened(url, **options):
        contexts.append(browser.new_context(**{"viewport": LAPTOP, "reduced_motion": "reduce"} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        page.on("request", lambda sent: urlsplit(sent.url).hostname == "127.0.0.1" or faults.append(sent.url))
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []
