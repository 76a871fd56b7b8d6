"""Every way out of each state of input, with mouse, touch and keys, in a real Chromium."""

from itertools import product

import pytest
from playwright.sync_api import expect
from positions import K, position_with
from table.pages import LAPTOP, PHONE, button, click_move, place, wait_for_turn
from table.sitting import save_game, steps_of

pytestmark = pytest.mark.slow

REST_MS = 300  # Longer than a finger has to stay on a discard pile.


class Mouse:
    def __init__(self, page):
        self.page = page

    def down(self, x, y):
        self.page.mouse.move(x, y)
        self.page.mouse.down()

    def move(self, x, y):
        self.page.mouse.move(x, y)

    def up(self):
        self.page.mouse.up()

    def tap(self, x, y):
        self.page.mouse.click(x, y)

    def interrupt(self):
        self.page.mouse.down(button="right")
        self.page.mouse.up(button="right")


class Finger:
    def __init__(self, page):
        self.page, self.touches = page, page.context.new_cdp_session(page)

    def send(self, kind, *points):
        self.points = points
        points = [{"x": x, "y": y} for x, y in points]
        self.touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def down(self, x, y):
        self.send("touchStart", (x, y))

    def move(self, x, y):
        self.send("touchMove", (x, y))

    def up(self):
        self.send("touchEnd")

    def tap(self, x, y):
        self.page.touchscreen.tap(x, y)

    def interrupt(self):
        self.send("touchStart", *self.points, (200, 100))


@pytest.fixture
def open_game(open_page, ada, tmp_path):
    """A page, and the moves that it has sent. One pile is deep enough to reach down to the hand."""

    def opened(**options):
        piles = [[8], [*range(12, 3, -1)]]
        save_game(tmp_path, position_with(hand=[5, 9, 9, K, K], payoff=6, centre=[3], discards=piles))
        page, sent = open_page(f"{ada.url}#game/1", **options), []
        page.on("request", lambda each: "/moves" in each.url and sent.append(each.post_data_json["move"]))
        wait_for_turn(page, 0)
        return page, sent

    return opened


def spot(page, name, down=0.5):
    box = place(page, name).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] * down


def expect_state(page, name):
    expect(page.locator(".board")).to_have_attribute("data-input", name)
    if name == "idle":
        expect(page.locator(".selected, .legal, .dragged, .beneath")).to_have_count(0)


def take_hint(page):
    """Its arrival also puts a card back, so the next drag must wait for it."""
    advised = page.locator(".advised")
    advised.evaluate_all("places => places.forEach((place) => place.classList.remove('advised'))")
    page.keyboard.press("h")
    assert page.locator(".board").get_attribute("data-input") == "idle"
    advised.first.wait_for()


def ways_out(page):
    """Those that work in any state."""
    return {
        "escape": lambda: page.keyboard.press("Escape"),
        "hint": lambda: take_hint(page),
        "rules": lambda: (page.keyboard.press("?"), page.keyboard.press("Escape")),
        "another window": lambda: page.evaluate("dispatchEvent(new Event('blur'))"),
    }


DEVICES = [(Mouse, {"viewport": LAPTOP}), (Finger, {"viewport": PHONE, "has_touch": True})]


@pytest.mark.parametrize(("device", "options"), DEVICES)
def test_no_way_out_of_a_drag_or_a_choice_plays_a_card(open_game, device, options):
    page, sent = open_game(**options)
    pointer = device(page)
    for way_out in [*ways_out(page).values(), pointer.interrupt]:
        pointer.down(*spot(page, "H9"))
        pointer.move(*spot(page, "D3"))
        expect_state(page, "dragging")
        page.locator(".beneath").wait_for()
        page.keyboard.press("d")
        way_out()
        expect_state(page, "idle")
        pointer.move(*spot(page, "D3", 0.6))
        pointer.up()
        expect_state(page, "idle")

    choices = [lambda: pointer.tap(*spot(page, "H9")), lambda: page.keyboard.press("2")]
    elsewhere = [
        lambda: page.keyboard.press("2"),
        lambda: page.locator(".rival .name").click(),
        lambda: page.locator(".rival .pile").first.click(),
    ]
    for choose, way_out in product(choices, [*ways_out(page).values(), *elsewhere]):
        choose()
        expect_state(page, "chosen")
        way_out()
        expect_state(page, "idle")
        pointer.tap(*spot(page, "D1"))  # This picks up the pile's card, and must not discard on it.
        expect(place(page, "D1")).to_have_attribute("aria-pressed", "true")
        page.keyboard.press("Escape")
    assert sent == []

    pointer.down(*spot(page, "H9"))
    pointer.move(*spot(page, "D3"))
    page.locator(".beneath").wait_for()
    pointer.up()
    page.locator('.board:not([data-at="0"])').wait_for()
    assert sent == ["H9-D3"]


@pytest.mark.parametrize("device", [Mouse, Finger])
def test_a_card_that_stays_near_the_hand_goes_back(open_game, device):
    page, sent = open_game(viewport=PHONE, has_touch=True)
    pointer = device(page)
    x, y = spot(page, "H9", down=0.05)
    assert y - 20 < spot(page, "D2", down=1)[1]
    for path in ([20], [150, 0], [150, 35]):
        pointer.down(x, y)
        for up in path:
            pointer.move(x, y - up)
        expect_state(page, "dragging")
        page.wait_for_timeout(REST_MS)
        pointer.up()
        expect_state(page, "idle")
    assert sent == []


def test_a_swipe_that_starts_on_a_card_discards_nothing(open_game):
    page, sent = open_game(viewport=PHONE, has_touch=True)
    finger, (x, start), (_, end) = Finger(page), spot(page, "H9"), spot(page, "D2", down=0.1)
    page.clock.install()
    page.clock.pause_at("2100-01-01")  # The swipe takes its 0.6 s, however busy the machine is.
    finger.down(x, start)
    for step in range(1, 13):
        finger.move(spot(page, "D2")[0], start + (end - start) * step / 12)
        page.clock.run_for(50)
    finger.up()
    expect(page.get_by_role("status")).to_contain_text("hold the card still over the pile")
    expect_state(page, "idle")
    assert sent == []


def test_a_click_on_a_pile_asks_and_moves_can_be_taken_back(open_game, tmp_path):
    page, sent = open_game()
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    for name in ("H9", "D2"):
        place(page, name).click()
    expect(page.get_by_role("status")).to_contain_text("Choose this pile again to discard the 9")
    place(page, "C1").click()  # The person meant to pick up the pile's 4.
    wait_for_turn(page, 1)
    click_move(page, "H9-D1")
    expect(page.locator(".board")).to_have_attribute("data-at", "2")
    for at in (1, 0):
        button(page, "Take back").click()
        wait_for_turn(page, at)
    page.clock.run_for(5000)
    expect(button(page, "Take back")).to_be_disabled()
    assert (sent, len(steps_of(tmp_path, 1))) == (["D2-C1", "H9-D1"], 1)


def test_keys_typed_while_a_move_is_saved_follow_it(open_game):
    page, sent = open_game()
    held = []
    page.route("**/moves?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/moves?*"):
        page.keyboard.type("sq1qpq")
    held.pop().continue_()
    wait_for_turn(page, 3)
    assert sent == ["D2-C1", "H5-C1", "P-C1"]
