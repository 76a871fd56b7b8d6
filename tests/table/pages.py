"""Using the table's page as a person does."""

from playwright.sync_api import expect
from table.sitting import eager

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 664}
PATIENCE_MS = 180_000  # Enough for an agent to compile.
expect.set_options(timeout=PATIENCE_MS)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def sit_down(page, name):
    page.get_by_label("Your name").fill(name)


def resign(page):
    button(page, "Resign").click()
    button(page.get_by_role("dialog"), "Resign").click()


def place(page, name):
    return page.locator(f'button[data-place="{name}"]').first


def wait_for_turn(page, at=None):
    page.locator(".awaits-move" + ("" if at is None else f'[data-at="{at}"]')).wait_for()


def click_move(page, move):
    for name in move.split("-"):
        place(page, name).click()
    if page.locator(".asked").count():
        page.keyboard.press("Enter")


def drag_move(page, move):
    source, target = move.split("-")
    place(page, source).drag_to(place(page, target))


def table_shown(page):
    wait_for_turn(page)
    return page.locator(".place").evaluate_all("places => places.map(place => place.ariaLabel)")


def play_on(page, person, moves=10**6):
    for _ in range(moves):
        page.locator(".awaits-move, dialog").wait_for()
        game = person.ask("games/1")
        if game["result"]:
            return
        click_move(page, eager(game["legal"]))
        page.locator(f'.board:not([data-at="{game["scene"]["at"]}"])').wait_for()
