"""The main path in Firefox and WebKit, over plain WebDriver. Each skips without its driver, in CI too.

xvfb-run python -m pytest tests/table/test_other_browsers.py
"""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import pytest
from positions import Q, position_with
from table.sitting import SHORT, save_game, steps_of

pytestmark = pytest.mark.slow

PATIENCE_SECONDS = 180
FIREFOX = {"moz:firefoxOptions": {"binary": shutil.which("firefox") or shutil.which("firefox-esr")}}
DRIVERS = {"geckodriver": FIREFOX, "WebKitWebDriver": {}}


class Browser:
    def __init__(self, http):
        self.http = http

    def send(self, command, **body):
        response = self.http.post(command, json=body)
        assert response.status_code == 200, response.text
        return response.json()["value"]

    def find(self, selector):
        return self.send("element", using="css selector", value=selector)

    def text(self, selector):
        return self.send("execute/sync", script="return arguments[0].textContent", args=[self.find(selector)])

    def drag(self, *selectors):
        """Press on the first element, and let go on the last."""
        first, last = (
            {"type": "pointerMove", "origin": self.find(selectors[n]), "x": 0, "y": 0} for n in (0, -1)
        )
        steps = [first, {"type": "pointerDown", "button": 0}, last, {"type": "pointerUp", "button": 0}]
        self.send("actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    click = drag

    def type(self, keys):
        steps = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.send("actions", actions=[{"type": "key", "id": "keys", "actions": steps}])


@contextmanager
def driving(driver):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    http = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=2 * PATIENCE_SECONDS)
    with subprocess.Popen([driver, f"--port={port}"]) as process, http:
        try:
            while process.poll() is None:
                with suppress(httpx.ConnectError):
                    http.get("status")
                    break
                time.sleep(0.1)
            session = Browser(http).send("session", capabilities={"alwaysMatch": DRIVERS[driver]})[
                "sessionId"
            ]
            http.base_url = address = http.base_url.join(f"session/{session}")
            try:
                Browser(http).send("timeouts", implicit=1000 * PATIENCE_SECONDS)
                yield Browser(http)
            finally:
                http.delete(address)
        finally:
            process.terminate()


@pytest.mark.parametrize("driver", DRIVERS)
def test_from_the_menu_through_a_game_to_its_review(ada, tmp_path, driver):
    if not (shutil.which(driver) and os.environ.get("DISPLAY")):
        pytest.skip(f"this needs {driver} and a display")
    rival = {"hand": [9, 9, 10, 10, Q], "payoff": [Q]}
    cards = {"hand": [1, 4, 5, 9, Q], "payoff": [6], "centre": [3], "stock": [9], "others": [rival]}
    save_game(tmp_path, position_with(SHORT, **cards))
    with driving(driver) as browser:
        browser.send("url", url=ada.url)
        browser.click(".known button")
        browser.click(".unfinished a")
        browser.click('.awaits-move [data-place="H9"]')
        browser.click('.own [data-place="D1"]')
        browser.find('.awaits-move:not([data-at="0"])')
        browser.type("h")
        browser.drag('.advised[data-place="H4"]', '[data-place="C1"]')
        browser.find('.awaits-move .advised[data-place="H5"]')
        browser.click('[data-place="H5"]')
        browser.type("qpq")
        assert browser.text("dialog h2") == "You win!"
        assert [step.move for step in steps_of(tmp_path, 1)][-3:] == ["H4-C1", "H5-C1", "P-C1"]
        browser.click('dialog a[href^="#review"]')
        browser.find(".arrows .better .shaft")
        assert browser.text(".judgement .grade") == "Blunder"
        browser.send("url", url=f"{ada.url}#player/Ada")
        browser.find(".losses circle")
