"""The playtest page in a real browser, opened from disk."""

import csv
import gzip
import io
from pathlib import Path

import pytest
from level_files import untuned_document
from playwright.sync_api import expect
from table.pages import LAPTOP, PATIENCE_MS, PHONE, button, click_move, resign, table_shown, wait_for_turn

from spite import Game
from spite.export.page import write_page
from spite.tuning.task.game_log import games_in_files

pytestmark = pytest.mark.slow

HOUSE = {"payoff": 4, "refill": "turn_end", "discard_on": "descending", "must_play": "aces", "hand": 3}
MARKUP = '+</script><b>"x",'
LEVELS = {
    "easy": ({"payoff": 2}, {"skill": 0.1}),
    "medium": (HOUSE, {}),
    MARKUP: ({"payoff": 3}, {"skill": 1}),
}
# No pauses between moves, and the same deals every time.
HURRY = """{
    const wait = setTimeout;
    globalThis.setTimeout = (then) => wait(then);
    let state = 7 + history.length;
    Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
}"""
BLOCKED = 'Object.defineProperty(window, "localStorage", { get() { throw new DOMException("no") } })'
FULL = 'for (let size = 1 << 23; size; size >>= 1) try { localStorage[size] = "x".repeat(size) } catch {}'


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return write_page(untuned_document(LEVELS), tmp_path_factory.mktemp("page") / "playtest.html")[0]


@pytest.fixture
def device(browser):
    """Opens files in one browser, and afterwards checks that none threw, complained or asked the network."""
    context, faults = browser.new_context(viewport=LAPTOP, reduced_motion="reduce"), []
    context.set_default_timeout(PATIENCE_MS)
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("console", lambda line: faults.append(line.text))
    context.on("request", lambda sent: sent.url.startswith(("file:", "blob:")) or faults.append(sent.url))

    def opened(path, script="", address=""):
        page = context.new_page()
        page.add_init_script(f"{HURRY};{script}")
        page.goto(path.as_uri() + address)
        return page

    yield opened
    context.close()
    assert faults == []


def choose(page, name):
    page.locator(".tile", has_text=name).click()


def stored(page):
    return page.evaluate('modules["export/playtest/saved.js"].load(location.hash.split("/")[1])')


def next_move(saved):
    """One that the Python engine finds legal in the page's game."""
    game = Game(LEVELS[saved["rulesOf"]][0], seed=saved["seed"])
    for move in saved["moves"]:
        game.play(move)
    return min(game.legal_moves(), key=lambda each: ("-C" not in each, each[0] != "P", each[::-1]))


def play(page, moves=10**6):
    for _ in range(moves):
        page.locator(".awaits-move, dialog").wait_for()
        if (saved := stored(page))["result"]:
            return
        move = next_move(saved)
        button(page, "Pass").click() if move == "pass" else click_move(page, move)
        page.locator(f'.board:not([data-at="{len(saved["moves"])}"])').wait_for()


def saved_results(page):
    with page.expect_download() as download:
        button(page, "Save my results").click()
    return Path(download.value.path())


def test_it_is_small(file):
    assert len(gzip.compress(file.read_bytes())) < 200_000


def test_whole_games_reach_the_tuner_as_they_were_played(device, file):
    page = device(file)
    page.set_viewport_size(PHONE)
    choose(page, "Surprise")
    play(page)
    level = stored(page)["level"]
    assert level.lower() not in page.inner_text("body").lower()
    button(page, "Too hard").click()
    assert f"you played {level}" in page.inner_text("dialog").lower()
    page.get_by_role("dialog").get_by_text("Menu").click()
    choose(page, "Easy")
    play(page)
    has_won = "You win" in page.inner_text("dialog")
    button(page, "Play again").click()
    page.locator("dialog").wait_for(state="detached")
    play(page, 1)
    page.click("#to-menu")
    choose(page, MARKUP)
    play(page, 1)
    resign(page)
    page.get_by_role("dialog").get_by_text("Menu").click()
    record = page.locator("tbody td:not(:last-child)").all_inner_texts()
    assert sum(map(int, record)) == 3  # The game that was left is not in it.

    path = saved_results(page)
    rows = list(csv.DictReader(io.StringIO(path.read_text())))
    assert [row["opponent"] for row in rows[1:]] == ["easy", "easy", f"'{MARKUP}"]
    assert [row["result"] for row in rows[1:]] == ["win" if has_won else "loss", "quit", "quit"]
    assert [row["answer"] for row in rows] == ["too_hard", "", "", ""]
    assert {game.opponent for game in games_in_files([path], {})} == {level, "easy", MARKUP}
    page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject() }")
    button(page, "Copy").click()
    assert page.get_by_role("textbox").input_value() == path.read_text()


def test_a_game_goes_on_after_a_reload_and_in_a_second_tab(device, file):
    first = device(file)
    choose(first, "Medium")
    play(first, 1)
    before = table_shown(first)
    first.reload()
    assert table_shown(first) == before
    stale = next_move(stored(first))
    second = device(file, address=first.evaluate("location.hash"))
    play(second, 1)
    after, moves = table_shown(second), stored(second)["moves"]
    click_move(first, stale)
    wait_for_turn(first, len(moves))
    assert (table_shown(first), stored(first)["moves"]) == (after, moves)


def test_the_daily_deal_is_everyones_and_other_levels_have_their_own_games(device, file, tmp_path):
    tables = []
    for script in ("", f"{BLOCKED}; Math.random = () => 0.5"):
        page = device(file, script)
        button(page, "Play today's deal").click()
        tables.append(table_shown(page))
    assert tables[0] == tables[1]
    (other,) = write_page(untuned_document(LEVELS, dial="compact"), tmp_path / "playtest.html")
    assert [device(each).get_by_text("Back to your game").count() for each in (file, other)] == [1, 0]


@pytest.mark.parametrize("script", [BLOCKED, FULL], ids=["blocked", "full"])
def test_without_storage_it_plays_and_says_so(device, file, script):
    page = device(file, script)
    choose(page, "Easy")
    play(page, 3)
    expect(page.get_by_text("cannot save")).to_be_visible()
    page.click("#to-menu")
    assert len(games_in_files([saved_results(page)], {})) == 1
