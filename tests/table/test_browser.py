"""The page in a real Chromium."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from positions import J, K, Q, position_with
from table.pages import PHONE, button, click_move, drag_move, place, play_on, table_shown, wait_for_turn
from table.sitting import (
    COSTLY_RUN,
    OWN_GREEDY,
    SHORT,
    Person,
    eager,
    games_in,
    save_game,
    sitting,
    spite_play,
    steps_of,
)

import spite
from spite.table.opponents import opponent

pytestmark = pytest.mark.slow


def test_a_whole_game_with_a_reload_and_a_killed_server(open_page, tmp_path):
    save_game(tmp_path)
    with spite_play(tmp_path, "greedy", "--payoff", "2") as (_, url):
        page = open_page(f"{url}#game/1", reduced_motion="no-preference")
        dealt = table_shown(page)
        play_on(page, Person(url), moves=3)
        before = table_shown(page)
        assert before != dealt
        page.reload()
        assert table_shown(page) == before
        game = Person(url).ask("games/1")
        move, at = eager(game["legal"]), game["scene"]["at"]
    click_move(page, move)
    expect(page.get_by_role("status")).to_contain_text("Your move is not saved yet")
    expect(page.locator("#away")).to_be_visible()
    with spite_play(tmp_path, port=urlsplit(url).port):
        expect(page.locator("#away")).to_be_hidden()
        page.locator(f'.board:not([data-at="{at}"])').wait_for()
        assert steps_of(tmp_path, 1)[at + 1].move == move
        play_on(page, Person(url))
        (row,) = spite.load_human_games(tmp_path).itertuples()
        expect(page.locator("dialog h2")).to_have_text(["You win!", "greedy wins"][row.winner])
        expect(page.locator("dialog")).to_contain_text("played the last pay-off card")
        expect(page.locator("dialog tr:last-child td")).to_have_text([str(row.score_0), str(row.score_1)])
        expect(button(page, "Play again")).to_have_count(0)  # This server was not told to offer greedy.

        page.get_by_role("link", name="Review").click()
        expect(page.get_by_role("status")).to_contain_text("Played:")
        page.keyboard.press("End")
        expect(page.locator(".counter")).to_have_text(f"{row.moves} / {row.moves}")
        expect(page.get_by_role("status")).to_contain_text(
            f"Scores: Ada {row.score_0}, greedy {row.score_1}."
        )


def test_click_drag_and_keyboard(open_page, ada, tmp_path):
    save_game(tmp_path, position_with(hand=[1, 5, 9, Q, K], payoff=7, centre=[3, J], discards=[[6]]))
    page = open_page(f"{ada.url}#game/1", reduced_motion="no-preference")
    wait_for_turn(page, 0)
    place(page, "H1").click()
    lit = page.locator(".legal").evaluate_all("places => places.map(place => place.dataset.place)")
    assert lit == ["C3", "D1", "D2", "D3", "D4"]
    place(page, "C1").click()
    expect(page.get_by_role("status")).to_contain_text("Stack 1 needs a 4, not an ace.")
    wait_for_turn(page, 0)
    place(page, "H9").click()
    expect(page.get_by_role("status")).not_to_contain_text("Stack 1 needs")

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
    expect(page.get_by_role("status")).to_contain_text("Hint: pay-off 7 to stack 1")
    expect(page.locator(".arrows .better .shaft")).to_have_count(1)
    expect(page.get_by_role("status")).to_contain_text("This reaches your pay-off card, the 7.")
    page.get_by_role("button", name="Rules").click()
    expect(page.get_by_role("dialog")).to_contain_text("cannot start a stack")


def test_house_rules_are_played_and_explained(open_page, ada, tmp_path):
    rules = {
        "payoff": 2,
        "refill": "when_empty",
        "discard_on": "descending",
        "wild_discards": False,
        "must_play": "aces",
        "scoring": [1, 7, 2],
    }
    piles = [[3], [3], [4], [4]]
    rival = {"hand": [9], "payoff": [Q, Q], "discards": [[5], [5], [6], [6]]}
    save_game(tmp_path, position_with(rules, hand=[1, 9, K], payoff=[J], discards=piles, others=[rival]))
    page = open_page(f"{ada.url}#game/1")
    status = page.get_by_role("status")
    expect(status).to_contain_text("You must play your ace")
    click_move(page, "H1-C1")
    expect(status).to_contain_text("No card may be discarded")
    for move, reason in (("H9-D1", "takes a 3 or a 2, not a 9"), ("H13-D3", "a king may not be discarded")):
        click_move(page, move)
        expect(status).to_contain_text(reason)
    button(page, "Rules").click()
    for words in ("only when your hand is empty", "one higher", "is blocked", "have an ace", "7 for winning"):
        expect(page.get_by_role("dialog")).to_contain_text(words)
    page.keyboard.press("Escape")
    for at in (1, 3):
        wait_for_turn(page, at)
        button(page, "Pass").click()
    expect(page.get_by_role("dialog")).to_contain_text("Nobody could discard")
    expect(page.locator("dialog td:nth-child(2)")).to_have_text(
        ["1", "7", "2 \N{MULTIPLICATION SIGN} 2 = 4", "12"]
    )


def test_the_computers_whole_last_turn_is_told_and_shown_again(open_page, ada, tmp_path):
    save_game(tmp_path, position_with(hand=[4, 5, 9, 9, 9], payoff=[Q, Q, 6], centre=[3], to_move=1))
    ada.play(1, until=lambda game: game["legal"])
    page = open_page(f"{ada.url}#game/1")
    expect(page.get_by_role("status")).to_contain_text("greedy played 4, 5, 6 (pay-off), then discarded 9.")
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    button(page, "Last turn").click()
    for rank in (3, 4, 5, 6):
        expect(place(page, "C1")).to_have_accessible_name(f"Stack 1: {rank}, needs {rank + 1}")
        page.clock.run_for(700)
    page.clock.run_for(1500)
    wait_for_turn(page, 4)


def test_a_second_tab_catches_up_instead_of_moving_again(open_page, ada, tmp_path):
    save_game(tmp_path, position_with(hand=[K, K, 9], centre=[3]))
    page = open_page(f"{ada.url}#game/1")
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
        page = open_page(f"{ada.url}#game/1")
        expect(page.get_by_role("status")).to_contain_text("'<b>no idea</b>' is not a move")
        (tmp_path / "mended").touch()
        page.get_by_role("button", name="Try again").click()
        wait_for_turn(page, 1)


def test_a_changed_agent_is_named_before_the_game_goes_on(open_page, tmp_path):
    save_game(tmp_path, position_with(SHORT, hand=[9], to_move=1), against=OWN_GREEDY)
    with sitting(tmp_path, opponent("greedy")) as ada:
        page = open_page(f"{ada.url}#game/1")
        expect(page.get_by_role("status")).to_contain_text("greedy has changed since this game began")
        button(page, "Go on").click()
        button(page.get_by_role("dialog"), "Go on").click()
        wait_for_turn(page, 1)


def test_a_drawn_game_and_one_more_for_a_double_click(open_page, ada, tmp_path):
    save_game(tmp_path, position_with(SHORT, hand=[9], payoff=Q, others=[{"hand": [9]}], stock_size=0))
    page = open_page(f"{ada.url}#game/1")
    wait_for_turn(page, 0)
    click_move(page, "H9-D1")
    expect(page.locator("dialog h2")).to_have_text("A draw")
    expect(page.locator("dialog")).to_contain_text("a tie for the fewest pay-off cards: 2 to 2")
    expect(page.locator("dialog thead th")).to_have_text(["", "Ada", "greedy"])
    button(page, "Play again").evaluate("button => { button.click(); button.click(); }")
    expect(page).to_have_url(f"{ada.url}#game/2")
    page.get_by_role("link", name="Menu").click()
    button(page, "Ada").click()
    expect(page.locator(".record tbody td").first).to_have_text("0\N{EN DASH}1\N{EN DASH}0")
    assert len(games_in(tmp_path)) == 2


def test_a_review_goes_to_a_mistake_shows_the_better_turn_and_keeps_its_place(open_page, ada, tmp_path):
    save_game(
        tmp_path, position_with(SHORT, hand=[1, 4, 5, 9, Q], payoff=[6], centre=[3], others=[{"payoff": [4]}])
    )
    for at, move in enumerate(["H1-C2", "H9-D1"]):
        ada.ask("games/1/moves", {"at": at, "move": move})
    last = ada.play(1)[-1]["scene"]["at"]
    page = open_page(f"{ada.url}#review/saved/1/{last}")
    expect(page.locator(".summary")).to_contain_text("The costliest habit: a missed win")
    page.locator(".chance").click(position={"x": 30, "y": 50})
    expect(page).to_have_url(f"{ada.url}#review/saved/1/0")
    page.keyboard.press("ArrowRight")
    page.reload()
    expect(page.locator(".counter")).to_have_text(f"1 / {last}")
    expect(page.locator(".judgement .grade")).to_have_text("Blunder")
    page.keyboard.press("p")
    expect(page.get_by_role("status")).to_contain_text(
        "Better: 4 from hand, 5 from hand, pay-off 6 to stack 1."
    )
    expect(page.locator(".arrows .better .shaft")).to_have_count(3)
    page.keyboard.press("b")
    expect(page.locator(".own .payoff .count")).to_have_text("0")
    page.keyboard.press("Escape")
    expect(page.locator(".own .payoff .count")).to_have_text("1")

    page.keyboard.press("End")
    expect(page.get_by_role("status")).to_contain_text("won")
    page.set_viewport_size(PHONE)
    page.locator(".mistakes button").first.click()
    expect(page.locator(".rival .name")).to_be_in_viewport()

    page.goto(f"{ada.url}#player/Ada")
    expect(page.locator(".losses")).to_contain_text("your costliest habit is a missed win")
    page.locator(".losses circle").click()
    expect(page).to_have_url(f"{ada.url}#review/saved/1/0")


# The discards whose rank is covered by another card, or lies outside the page.
UNREADABLE = """() => [...document.querySelectorAll(".pile .card")].filter((card) => {
    card.scrollIntoView({block: "nearest"});
    const {x, y, width} = card.getBoundingClientRect();
    const corner = [[0.05, 0.05], [0.31, 0.05], [0.05, 0.23], [0.31, 0.23]];
    return corner.some(([across, down]) =>
        document.elementFromPoint(x + across * width, y + down * width)?.closest(".card") !== card);
}).length"""


SIZES = [(1366, 768), (1280, 600), (390, 844), (390, 664), (844, 390), (667, 375)]
# Whether the page scrolls, and the text or cards that are cut off or run into their neighbours.
MISFITS = """() => {
    const {scrollWidth, scrollHeight} = document.documentElement;
    const boxes = (selector) => [...document.querySelectorAll(selector)].map((element) => {
        const range = document.createRange();
        range.selectNodeContents(element);
        return range.getBoundingClientRect();
    });
    const header = document.querySelector("header").offsetHeight;
    return [
        (scrollWidth > innerWidth || scrollHeight > innerHeight) && "scrolls",
        boxes(".status, .held").some((box) => box.top < header || box.right > innerWidth) && "cut off",
        innerWidth < 900 &&
            [...document.querySelectorAll("button, a")].filter((each) => each.checkVisibility())
                .some((each) => Math.min(each.offsetWidth, each.offsetHeight) < 44) && "small target",
        boxes(".stack .caption").some((box, n, all) => box.right + 4 > all[n + 1]?.left) && "captions",
    ].filter(Boolean);
}"""


def at_every_size(page):
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        yield width, height


def test_deep_piles_and_long_advice_fit_every_screen(open_page, ada, tmp_path):
    piles = [[*range(1, 13), 10, 10], [9, 8, 7, 6, 5, 4, 3], [K], []]
    save_game(tmp_path, position_with(hand=[1, 9], discards=piles, others=[{"discards": piles}]))
    page = open_page(f"{ada.url}#game/1", viewport=PHONE, has_touch=True)
    wait_for_turn(page, 0)
    assert page.locator(".pile .card").count() == 44
    for size in at_every_size(page):
        assert (page.evaluate(MISFITS), page.evaluate(UNREADABLE)) == ([], 0), size
    place(page, "H1").tap()
    place(page, "C1").tap()
    wait_for_turn(page, 1)

    save_game(tmp_path, position_with(**COSTLY_RUN))
    page.goto(f"{ada.url}#game/2")
    wait_for_turn(page, 0)
    button(page, "Hint").tap()
    expect(page.get_by_role("status")).to_contain_text("The pay-off card could be reached")
    for size in at_every_size(page):
        assert page.evaluate(MISFITS) == [], size
