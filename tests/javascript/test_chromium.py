"""The module in a real page, and in a Web Worker."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import needs
import pytest
from playwright.sync_api import sync_playwright

pytestmark = pytest.mark.slow

MANUAL = Path(__file__).parents[2] / "docs" / "browser.md"
PLAN_ALL = "(cases) => cases.map(({ level, view, seed }) => plan(level, view, seed))"
WORKER = f"""
    import {{ plan }} from "./levels.mjs";
    onmessage = ({{ data }}) => postMessage(({PLAN_ALL})(data));"""
IN_PAGE = f"""async (cases) => {{
    const {{ plan }} = await import("./levels.mjs");
    return ({PLAN_ALL})(cases);
}}"""
IN_WORKER = """(cases) => new Promise((resolve, reject) => {
    const worker = new Worker("worker.js", { type: "module" });
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => reject(new Error(event.message));
    worker.postMessage(cases);
})"""


@pytest.fixture(scope="module")
def page(export):
    """The manual's page, with the module beside it and nothing else to be had."""
    files = {
        "/": ("text/html", re.search(r"```html\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]),
        "/levels.mjs": ("text/javascript", export.module.read_text()),
        "/worker.js": ("text/javascript", WORKER),
    }
    faults = []

    def serve(route):
        if found := files.get(urlsplit(route.request.url).path):
            route.fulfill(content_type=found[0], body=found[1])
        else:
            faults.append(route.request.url)
            route.abort()

    path = needs.chromium()
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=path, args=needs.QUIET).new_context()
        context.route("**/*", serve)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.goto("http://levels.invalid/")
        yield page
    assert faults == []


@pytest.mark.parametrize("script", [IN_PAGE, IN_WORKER], ids=["page", "worker"])
def test_it_plans_the_conformance_cases(export, page, script):
    cases = export.document["conformance"]
    assert page.evaluate(script, cases) == [case["moves"] for case in cases]


def test_the_page_of_the_manual_shows_a_turn(page):
    assert re.fullmatch(r"(\w+-C\d )*(P-C|H\d+-D)\d", page.inner_text("body"))
