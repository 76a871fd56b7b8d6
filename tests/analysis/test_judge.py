"""The judge of turns, in positions with one plainly right idea."""

import pytest
from positions import A, J, K, Q, game_at

from spite import Game, toolkit
from spite.analysis.chances import split_value
from spite.analysis.judge import TurnJudge
from spite.analysis.kinds import Option, passing_up_reason
from spite.analysis.reviews import course
from spite.analysis.turns import Turn, current_turn, rest_of, split_turns, turn_from
from spite.analysis.worlds import Prospects


@pytest.fixture(scope="module")
def judge():
    return TurnJudge()


def review(judge, game, moves):
    return judge.review(turn_from(game, moves.split()))


def hinted_turn(judge, game):
    """A turn that asks for a hint before every move."""
    turn = Turn((game,), ())
    while turn.states[-1].to_move == game.to_move:
        turn = turn_from(game, (*turn.moves, judge.hint(turn).moves[0]))
    return turn


@pytest.mark.parametrize(
    ("kind", "cards", "moves", "words"),
    [
        ("missed_win", {"hand": [3, 4, 9], "payoff": [5], "centre": [2]}, "H9-D1", "could be won"),
        (
            "missed_play",
            {"hand": [3, 9, 9], "payoff": 4, "centre": [2], "rival": 4},
            "H9-D1",
            "a 4, could be",
        ),
        ("king", {"hand": [9, K, K], "payoff": 8, "centre": [1]}, "H13-C1 H13-C1 H9-D1", "been kept"),
        ("gift", {"hand": [6, 9, 9], "payoff": 3, "centre": [5], "rival": 7}, "H6-C1 H9-D1", "player's 7"),
        ("discard", {"hand": [J, Q], "payoff": 8, "discards": [[K], [Q]]}, "H11-D1", "jack on the king"),
    ],
)
def test_a_plain_mistake_is_named_and_costs_cards(judge, kind, cards, moves, words):
    game = game_at(others=[{"payoff": cards.pop("rival", Q)}], **cards)
    found = review(judge, game, moves)
    assert found.kind == kind and words in found.reason
    assert found.loss > 0.05 and found.chance_after <= found.chance_before
    assert found.better == judge.hint(Turn((game,), ())).moves


def test_a_missed_win_is_a_blunder_however_little_it_costs(judge):
    found = review(judge, game_at(hand=[3, 4, 9], payoff=[5], centre=[2], others=[{"payoff": Q}]), "H9-D1")
    assert (found.grade, found.chance_before) == ("blunder", 1) and found.loss < 1


def test_another_order_of_the_same_plays_costs_the_same(judge):
    game = game_at(hand=[3, 6, 9, 9, Q], payoff=[J], centre=[2, 5, 2], others=[{"payoff": [7]}])
    orders = ("H3-C1 H6-C2 H9-D1", "H6-C2 H3-C1 H9-D1")
    first, second = (review(judge, game, moves) for moves in orders)
    assert first.loss == second.loss > 0.1


def test_the_order_does_not_matter_across_a_revealed_card_either(judge):
    # The pay-off card fits, and the 3 must be played, since the opponent would win with theirs.
    game = game_at(hand=[3, 9, 9, J, Q], payoff=[J, J, J, 6], centre=[2, 5, 7], others=[{"payoff": [3]}])
    advised = hinted_turn(judge, game)
    *plays, discard = advised.moves
    assert len(plays) == 2
    assert judge.review(turn_from(game, (*reversed(plays), discard))).grade == "best"


def test_following_the_hints_is_never_a_mistake(judge):
    game = Game(seed=4)
    toolkit.play_out(game, turns=10)
    for _ in range(12):
        turn = hinted_turn(judge, game)
        assert judge.review(turn).grade == "best"
        game = turn.states[-1]


def test_a_plan_that_was_begun_on_another_stack_is_finished_there():
    game = game_at(hand=[A, 2, 6, 9], payoff=J, centre=[0, 0, 5])
    plan = turn_from(game, ["H1-C1", "H2-C1", "H6-C3", "H9-D1"])
    assert rest_of(plan, turn_from(game, ["H6-C3", "H1-C2"])) == ("H2-C2", "H9-D1")
    assert rest_of(turn_from(game, ["H9-D1"]), turn_from(game, ["H1-C2"])) == ()


def test_the_judge_sees_only_the_movers_view(judge):
    view = game_at(hand=[6, 9, 9], payoff=3, centre=[5], others=[{"payoff": 7}]).view()
    reviews = [review(judge, toolkit.sample(view, seed=seed), "H6-C1 H9-D1") for seed in (1, 2)]
    assert reviews[0] == reviews[1]


def test_a_hint_says_why_it_passes_up_the_payoff_card(judge):
    rival = {"payoff": [8], "hand": [2, 2, 2, 2]}
    game = game_at(hand=[6, J, J], payoff=[3, 3, 7], centre=[5], others=[rival])
    hint = judge.hint(Turn((game,), ()))
    assert "P-C1" not in hint.moves and "next player could then win" in hint.reason
    assert judge.hint(Turn((game_at(hand=[9, 9], payoff=5),), ())).reason == ""


def test_the_reason_for_waiting_gives_the_cost_and_admits_a_close_call():
    game = game_at(hand=[6, K, J], payoff=8, centre=[5], others=[{"payoff": 9}])
    way, wait = turn_from(game, ["H6-C1", "H13-C1", "P-C1"]), turn_from(game, ["H11-D1"])
    worse, better = (
        passing_up_reason(Option(way, Prospects(lead, 0.5, 0.9)), Option(wait, Prospects(0, 0.5, 0.2)))
        for lead in (-0.4, 0.4)
    )
    for words in ("by playing 6, king", "a king", "90% of deals instead of 20%", "0.4 cards worse"):
        assert words in worse
    assert "playing it does better" in better


def test_mistakes_and_luck_add_up_to_the_result(judge):
    states, moves = [game_at(hand=[3, 4, 9, 9], payoff=[5], centre=[2], others=[{"payoff": [J, J]}])], []
    for move in ("H9-D1", None, "H3-C1", "H4-C1", "P-C1"):
        moves.append(move or states[-1].legal_moves()[-1])
        states.append(turn_from(states[-1], moves[-1:]).states[-1])
    turns = split_turns(states, moves)
    assert [(turn.seat, turn.at) for turn in turns] == [(0, 0), (1, 1), (0, 2)]
    assert current_turn(states[:4], moves[:3]).moves == ("H3-C1",)
    first, last = course([judge.review(turn) for turn in turns], 0, 1.0)
    assert first.mistake < 0 < first.luck + first.others and last.mistake == last.luck == 0
    assert first.chance + first.mistake + first.others + first.luck == pytest.approx(last.chance)


@pytest.mark.parametrize("value", [-20, -3, 0, 0.5, 6, 25])
def test_a_value_is_the_lead_and_five_cards_for_a_win(value):
    lead, chance = split_value(value, 1.6)
    assert lead + 5 * (2 * chance - 1) == pytest.approx(value) and abs(lead) <= abs(value)
