"""The page in a real Chromium."""

from urllib.parse import urlsplit

import needs
import pytest
from playwright.sync_api import expect, sync_playwright
from positions import J, K, Q, position_with
from table.sitting import Person, eager, save_game, sitting, spite_play

import spite
from spite.table.opponents import opponent

pytestmark = pytest.mark.slow

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}
PATIENCE_MS = 180_000  # Enough for an agent to compile.
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    path = needs.chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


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


def place(page, name):
    return page.locator(f'button[data-place="{name}"]').first


def wait_for_turn(page, at=None):
    page.locator(".awaits-move" + ("" if at is None else f'[data-at="{at}"]')).wait_for()


def click_move(page, move):
    for name in move.split("-"):
        place(page, name).click()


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


def test_a_whole_game_with_a_reload_and_a_killed_server(open_page, tmp_path):
    save_game(tmp_path)
    with spite_play(tmp_path, "greedy", "--payoff", "2") as (_, url):
        page = open_page(url, reduced_motion="no-preference")
        dealt = table_shown(page)
        play_on(page, Person(url), moves=3)
        before = table_shown(page)
        assert before != dealt
        page.reload()
        assert table_shown(page) == before
        move = eager(Person(url).ask("games/1")["legal"])
    click_move(page, move)
    expect(page.get_by_role("status")).to_contain_text("The server is away")
    with spite_play(tmp_path, port=urlsplit(url).port):
        assert table_shown(page) == before == table_shown(open_page(url))
        play_on(page, Person(url))
        (row,) = spite.load_human_games(tmp_path).itertuples()
        expect(page.locator("dialog h2")).to_have_text(["You win!", "greedy wins"][row.winner])
        expect(page.locator("dialog")).to_contain_text("played the last pay-off card")
        expect(page.locator("dialog tr:last-child td")).to_have_text([str(row.score_0), str(row.score_1)])

        page.get_by_role("link", name="Review").click()
        expect(page.get_by_role("status")).to_contain_text("montecarlo would play")
        page.keyboard.press("End")
        expect(page.locator(".counter")).to_have_text(f"{row.moves} / {row.moves}")


def test_click_drag_and_keyboard(open_page, ada, tmp_path):
    save_game(tmp_path, position_with(hand=[1, 5, 9, Q, K], payoff=7, centre=[3, J], discards=[[6]]))
    page = open_page(ada.url, reduced_motion="no-preference")
    wait_for_turn(page, 0)
    place(page, "H1").click()
    lit = page.locator(".legal").evaluate_all("places => places.map(place => place.dataset.place)")
    assert lit == ["C3", "D1", "D2", "D3", "D4"]
    place(page, "C1").click()
    expect(page.get_by_role("status")).to_contain_text("Stack 1 needs a 4, not an ace.")
    wait_for_turn(page, 0)

    drag_move(page, "H13-C1")
    wait_for_turn(page, 1)
    expect(place(page, "C1").locator(".stands-for")).to_have_text("= 4")
    place(page, "H12").click()
    place(page, "C2").dblclick()
    wait_for_turn(page, 2)
    expect(place(page, "C2").locator(".card")).to_have_count(0)
    page.keyboard.type("2q")
    wait_for_turn(page, 3)
    place(page, "D1").focus()
    for key in ("Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    wait_for_turn(page, 4)
    expect(place(page, "C1")).to_have_accessible_name("Stack 1: 6, needs 7")

    page.keyboard.press("h")
    expect(page.get_by_role("status")).to_contain_text("Hint: 7 from the pay-off pile to stack 1")
    page.get_by_role("button", name="Rules").click()
    expect(page.get_by_role("dialog")).to_contain_text("cannot start a stack")


def test_a_second_tab_catches_up_instead_of_moving_again(open_page, ada, tmp_path):
    save_game(tmp_path, position_with(hand=[K, K, 9], centre=[3]))
    page = open_page(ada.url)
    wait_for_turn(page, 0)
    place(page, "H13").click()
    ada.ask("games/1/moves", {"at": 0, "move": "H13-C1"})
    place(page, "C1").click()
    wait_for_turn(page, 1)
    assert ada.ask("games/1")["scene"]["centre"][0] == [1, 2, 3, K]


def test_a_failing_agent_is_shown_and_can_be_tried_again(open_page, tmp_path):
    def flaky(view, legal):
        return legal[-1] if (tmp_path / "mended").exists() else "<b>no idea</b>"

    save_game(tmp_path, position_with(hand=[9], to_move=1), against=flaky)
    with sitting(tmp_path, opponent(flaky)) as ada:
        page = open_page(ada.url)
        expect(page.get_by_role("status")).to_contain_text("'<b>no idea</b>' is not a move")
        (tmp_path / "mended").touch()
        page.get_by_role("button", name="Try again").click()
        wait_for_turn(page, 1)


def test_a_name_goes_from_the_menu_to_the_leaderboard_as_text(open_page, ada):
    name = "<img src=x onerror=a()>"
    page = open_page(ada.url)
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Play today's deal").click()
    expect(page.locator(".own .name")).to_have_text(name)
    page.get_by_role("button", name="Resign").click()
    page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    page.get_by_role("link", name="Leaderboard").click()
    expect(page.locator(".leaderboard tbody th")).to_have_text(f"1. {name}")
    expect(page.locator(".record tbody td").first).to_have_text("0\N{EN DASH}0\N{EN DASH}1")
    page.get_by_role("button", name="greedy").click()
    expect(page).to_have_url(f"{ada.url}#game/2")


# The discards whose rank is covered by another card, or lies outside the page.
UNREADABLE = """() => [...document.querySelectorAll(".pile .card")].filter((card) => {
    card.scrollIntoView({block: "nearest"});
    const {x, y, width} = card.getBoundingClientRect();
    const corner = [[0.05, 0.05], [0.31, 0.05], [0.05, 0.23], [0.31, 0.23]];
    return corner.some(([across, down]) =>
        document.elementFromPoint(x + across * width, y + down * width)?.closest(".card") !== card);
}).length"""


@pytest.mark.parametrize("viewport", [LAPTOP, {"width": 1366, "height": 640}, PHONE])
def test_deep_piles_can_be_read_without_scrolling(open_page, ada, tmp_path, viewport):
    piles = [[*range(1, 13), 10, 10], [9, 8, 7, 6, 5, 4, 3], [K], []]
    save_game(tmp_path, position_with(hand=[1, 9], discards=piles, others=[{"discards": piles}]))
    page = open_page(ada.url, viewport=viewport, has_touch=True)
    wait_for_turn(page, 0)
    size = page.evaluate(
        "({width: document.body.scrollWidth, height: document.documentElement.scrollHeight})"
    )
    assert size == viewport
    assert page.locator(".pile .card").count() == 44
    assert page.evaluate(UNREADABLE) == 0
    place(page, "H1").tap()
    place(page, "C1").tap()
    wait_for_turn(page, 1)
