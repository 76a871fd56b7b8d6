"""Two people at one computer, in a real Chromium."""

import pytest
from playwright.sync_api import expect
from table.pages import PHONE, button, play_on, resign, sit_down
from table.sitting import games_in

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("calendar")]


def to_menu(page):
    page.locator("#to-menu").click()


def test_each_game_belongs_to_whoever_started_it(open_page, ada, tmp_path):
    page = open_page(ada.url)
    page.get_by_role("button", name="greedy").click()
    expect(page.locator(".who")).to_contain_text("Who is playing?")
    page.get_by_label("Your name").fill("Ada")
    page.get_by_role("button", name="greedy").click()
    expect(page.locator(".own .name")).to_have_text("Ada")

    second = page.context.new_page()
    second.goto(ada.url)
    second.get_by_role("button", name="Play today's deal").click()
    expect(second.locator(".who")).to_contain_text("Who is playing?")
    expect(second.get_by_role("link", name="Back to your game")).to_have_count(0)
    second.get_by_label("Your name").fill("Bo")
    ada.step(ada.ask("games/1"))
    second.reload()
    second.get_by_role("button", name="Play today's deal").click()
    expect(second.locator(".own .name")).to_have_text("Bo")
    assert [game.player for game in games_in(tmp_path)] == ["Ada", "Bo"]

    for _ in range(7):
        ada.ask(f"games/{ada.deal('Ada')}/resign", {})
    to_menu(page)
    page.get_by_role("link", name="Back to your game").click()
    expect(page).to_have_url(f"{ada.url}#game/1")
    to_menu(page)
    button(page, "Bo").click()
    page.get_by_role("link", name="Back to your game").click()
    expect(page).to_have_url(f"{ada.url}#game/2")


def test_a_second_try_is_marked_and_midnight_brings_a_new_deal(open_page, ada, calendar):
    name = "<img src=x onerror=a()>"
    page = open_page(ada.url, viewport=PHONE)
    page.get_by_label("Your name").fill(name + "xx")
    expect(page.locator(".who")).to_contain_text("at most 24 characters, and this one has 25")
    page.get_by_label("Your name").fill(name)
    button(page, "Play today's deal").click()
    expect(page.locator(".own .name")).to_have_text(name)
    expect(page.locator(".tag")).to_be_hidden()
    play_on(page, ada, moves=1)
    resign(page)
    page.clock.install()
    page.get_by_role("link", name="Leaderboard").click()
    expect(page.locator(".leaderboard tbody th")).to_have_text(f"{name}resigned")
    button(page, "Try it again").click()
    expect(page.get_by_text("This try does not count")).to_be_visible()

    to_menu(page)
    expect(page.locator(".daily")).to_contain_text("2031-03-01")
    calendar.append("2031-03-02")
    page.clock.fast_forward("00:06")
    expect(page.locator(".daily")).to_contain_text("2031-03-02")
    expect(button(page, "Play today's deal")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_click_is_not_lost_while_the_menu_is_redrawn(open_page, ada):
    ada.ask("daily", {"player": "Bo"})
    page = open_page(ada.url)
    button(page, "Play today's deal").hover()
    with page.expect_response("**/lobby?player=Bo&*") as answer:
        page.get_by_label("Your name").fill("Bo")
        page.mouse.down()
    answer.value.finished()
    page.wait_for_timeout(100)
    page.mouse.up()
    expect(page).to_have_url(f"{ada.url}#game/1")


def test_a_game_is_dropped_a_name_is_changed_and_an_error_goes_away(open_page, ada, tmp_path):
    ada.ask(f"games/{ada.ask('daily', {'player': 'Bo'})['id']}/resign", {})
    ada.ask(f"games/{ada.deal('Player')}/resign", {})
    page = open_page(f"{ada.url}#review/saved/1")
    expect(page.get_by_role("alert")).to_contain_text("would give away the daily deal")
    to_menu(page)
    sit_down(page, "Player")
    page.get_by_role("button", name="greedy").click()
    button(page, "Drop").click()
    button(page.get_by_role("dialog"), "Drop").click()
    expect(page.locator(".games tbody tr")).to_have_count(1)

    button(page, "Rename…").click()
    page.get_by_label("New name").fill("bo")
    button(page, "Merge").click()
    expect(page.locator(".games tbody tr")).to_have_count(2)
    assert [game.player for game in games_in(tmp_path)] == ["bo", "bo"]

    page.clock.install()
    page.route("**/lobby?*", lambda route: route.fulfill(status=500, json={"error": "locked"}), times=1)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.get_by_text("Locked.")).to_be_visible()
    page.clock.fast_forward("00:06")
    expect(page.get_by_text("Locked.")).to_have_count(0)
