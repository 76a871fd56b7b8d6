"""The judge of turns, in positions with one plainly right idea."""

import math

import pytest
from positions import A, J, K, Q, game_at

import spite
from spite import Game, InputError, Rules, toolkit
from spite.analysis.chances import split_value
from spite.analysis.hints import hint
from spite.analysis.judge import TurnJudge
from spite.analysis.kinds import Option, waiting_reason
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
        turn = turn_from(game, (*turn.moves, hint(judge, turn).moves[0]))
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
    (decision,) = found.decisions
    assert decision.kind == kind and words in decision.reason
    assert judge.measured_again(decision).loss > 0.05 and found.chance_after <= found.chance_before
    assert decision.better == hint(judge, Turn((game,), ())).moves


def test_a_missed_win_is_a_blunder_however_little_it_costs(judge):
    found = review(judge, game_at(hand=[3, 4, 9], payoff=[5], centre=[2], others=[{"payoff": Q}]), "H9-D1")
    assert (found.mistakes[0].grade, found.chance_before) == ("blunder", 1) and found.mistakes[0].loss < 1


FOUR_EACH = {
    "hand": [9, 9, J],
    "payoff": [Q, Q, Q, 5],
    "centre": [4],
    "others": [{"payoff": [7, 7, 7, J], "hand": [2]}],
}
CERTAIN_WINS = {
    "no stock": FOUR_EACH | {"stock_size": 0},
    "a new hand takes the last cards": FOUR_EACH | {"hand": [4, 6], "centre": [3], "stock_size": 3},
    "the last turn": FOUR_EACH | {"rules": Rules(max_turns=30), "turn": 29},
}


@pytest.mark.parametrize("cards", CERTAIN_WINS.values(), ids=CERTAIN_WINS)
def test_ending_the_game_while_ahead_is_a_certain_win_whatever_is_revealed(judge, cards):
    for filler in range(3):
        game = game_at(**cards, filler=filler)
        assert hinted_turn(judge, game).is_won and judge.chance(game) == 1
    (missed,) = review(judge, game, game.legal_moves()[-1]).decisions
    assert missed.kind == "missed_win" and missed.chance_lost > 0.1


def test_a_win_is_missed_by_the_plan_that_gives_it_up(judge):
    game = game_at(**FOUR_EACH | {"hand": [6, 9, J], "centre": [4, 11], "discards": [[Q]], "stock_size": 0})
    assert review(judge, game, "P-C1 H9-D2").decisions == ()
    # Finishing a stack refills the stock, so the game goes on.
    assert [(each.at, each.kind) for each in review(judge, game, "P-C1 D1-C2 H9-D2").decisions] == [
        (1, "missed_win")
    ]


@pytest.mark.parametrize(
    ("own", "rules", "chance"), [(4, {}, 0.5), (5, {}, 0), (3, {"stock_out": "draw"}, 0.5)]
)
def test_a_certain_draw_or_loss_has_its_own_chance(judge, own, rules, chance):
    assert judge.chance(game_at(rules, **FOUR_EACH | {"payoff": [8] * own, "stock_size": 0})) == chance


def test_a_shuffle_does_not_make_one_plan_look_like_two(judge):
    position = game_at(hand=[Q], payoff=7, centre=[11]).position()
    first, second = (turn_from(Game.from_position(position, seed=seed), ["H12-C1"]) for seed in (1, 2))
    assert (
        first.states[-1].view()["hand"] != second.states[-1].view()["hand"] and first.effect == second.effect
    )


@pytest.mark.parametrize(
    "use",
    [
        lambda view: toolkit.sample(view, seed=0),
        toolkit.plans,
        toolkit.rollouts,
        toolkit.unseen,
        spite.advise,
    ],
)
def test_the_view_of_a_seat_that_is_waiting_is_refused(use):
    game = Game(seed=1)
    with pytest.raises(InputError, match="is not to move"):
        use(game.view(1 - game.to_move))


def test_another_order_of_the_same_plays_costs_the_same(judge):
    game = game_at(hand=[3, 6, 9, 9, Q], payoff=[J], centre=[2, 5, 2], others=[{"payoff": [7]}])
    orders = ("H3-C1 H6-C2 H9-D1", "H6-C2 H3-C1 H9-D1")
    first, second = (review(judge, game, moves) for moves in orders)
    assert first.decisions[0].loss == second.decisions[0].loss > 0.1


def test_the_order_does_not_matter_across_a_revealed_card_either(judge):
    # The pay-off card fits, and the 3 must be played, since the opponent would win with theirs.
    game = game_at(hand=[3, 9, 9, J, Q], payoff=[J, J, J, 6], centre=[2, 5, 7], others=[{"payoff": [3]}])
    advised = hinted_turn(judge, game)
    *plays, discard = advised.moves
    assert len(plays) == 2
    assert judge.review(turn_from(game, (*reversed(plays), discard))).decisions == ()


def test_following_the_hints_is_never_a_mistake(judge):
    game = Game(seed=4)
    toolkit.play_out(game, turns=10)
    for _ in range(12):
        turn = hinted_turn(judge, game)
        assert judge.review(turn).decisions == ()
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
    advice = hint(judge, Turn((game,), ()))
    assert "P-C1" not in advice.moves and "next player could then win" in advice.reason


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        ({"hand": [9, 9], "payoff": [5], "centre": [4]}, "wins the game for certain"),
        ({"hand": [4, 9, 9], "payoff": 5, "centre": [3]}, "reaches your pay-off card, the 5"),
        (
            {"hand": [7, 9, 9, J], "payoff": 3, "centre": [6], "others": [{"payoff": 7}]},
            "blocks the next player's 7",
        ),
        ({"hand": [6, 9, 9], "payoff": 3, "centre": [5], "others": [{"payoff": 7}]}, "Not playing your 6"),
        (
            {"hand": [4, Q, Q], "payoff": 6, "centre": [2], "others": [{"payoff": Q}]},
            "keeps your 4, which leads",
        ),
    ],
)
def test_a_hint_says_what_it_reaches_blocks_or_keeps(judge, cards, words):
    assert words in hint(judge, Turn((game_at(**cards),), ())).reason


def test_the_reason_for_waiting_gives_the_cost():
    game = game_at(hand=[6, K, J], payoff=8, centre=[5], others=[{"payoff": 9}])
    way, wait = turn_from(game, ["H6-C1", "H13-C1", "P-C1"]), turn_from(game, ["H11-D1"])
    reason = waiting_reason(
        Option(way, Prospects(-0.4, 0.5, 0.9)), Option(wait, Prospects(0, 0.5, 0.2)), is_unsafe=False
    )
    for words in ("by playing a 6, a king", "a king", "90% of deals instead of 20%"):
        assert words in reason


def test_mistakes_and_luck_add_up_to_the_result(judge):
    states, moves = [game_at(hand=[3, 4, 9, 9], payoff=[5], centre=[2], others=[{"payoff": [J, J]}])], []
    for move in ("H9-D1", None, "H3-C1", "H4-C1", "P-C1"):
        moves.append(move or states[-1].legal_moves()[-1])
        states.append(turn_from(states[-1], moves[-1:]).states[-1])
    whole = Turn(tuple(states), tuple(moves))
    turns = split_turns(states, moves)
    assert [(turn.seat, turn.at) for turn in turns] == [(0, 0), (1, 1), (0, 2)]
    assert current_turn(whole.part(0, 3)).moves == ("H3-C1",)
    first, last = course([judge.review(turn) for turn in turns], 0, 1.0)
    assert first.mistake < 0 < first.luck + first.others and last.mistake == last.luck == 0
    assert first.chance + first.mistake + first.others + first.luck == pytest.approx(last.chance)


@pytest.mark.parametrize("value", [-20, -3, 0, 0.5, 6, 25])
def test_a_value_is_the_lead_and_five_cards_for_a_win(value):
    lead, chance = split_value(value, 1.6)
    edge = math.tanh(lead / (2 * 1.6))
    assert lead + 5 * edge == pytest.approx(value) and 0 <= (2 * chance - 1) * edge <= edge * edge


def test_a_side_that_is_far_behind_keeps_the_chance_that_it_has_in_real_games():
    """A lead of -3.8 spreads gives logistic odds of 2.2%, where the side behind scores about 5.5%."""
    assert split_value(-3.8 * 2 - 5 * math.tanh(1.9), 2)[1] == pytest.approx(0.055, abs=0.005)
