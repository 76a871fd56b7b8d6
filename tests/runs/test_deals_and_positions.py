"""Schedules with the same deals, deals from given positions, and the cards in ``history``."""

from dataclasses import replace

import numpy as np
import pytest

from spite import Game, InputError, Rules
from spite.arena.batch import Batch
from spite.arena.positions import starting_game
from spite.arena.schedule import Schedule
from spite.arena.setup import make_setup
from spite.engine.moves import NOTATION
from spite.workers.workers import Order, Workers

RULES = Rules(payoff=6)
RESULTS = ["deal", "winner", "turns", "moves"]


def played(agents, games, rules=RULES, **options):
    setup = make_setup(agents, (), rules, 5, **options)
    with Workers(jobs=1) as workers:
        return Batch.join([batch for _, batch in workers.play([Order(setup, [range(games)])])])


def test_with_the_same_deals_a_pairings_games_do_not_depend_on_who_else_plays():
    alone = played(["random", "casual"], 40, same_deals=True).rows
    among = played(["greedy", "casual", "random"], 120, same_deals=True).rows
    theirs = among[among["game"] // 2 % 3 == 2]
    assert alone["deal"].tolist() == [game // 2 for game in range(40)]
    assert sorted(alone[RESULTS].tolist()) == sorted(theirs[RESULTS].tolist())


@pytest.mark.parametrize("same_deals", [False, True])
def test_a_long_stretch_of_rows_is_its_short_ones_joined(same_deals):
    schedule = replace(Schedule.gauntlet([0, 1], [1, 2], 2), same_deals=same_deals)
    pieces = [schedule.rows(range(start, start + 100)) for start in range(6, 2006, 100)]
    assert (schedule.rows(range(6, 2006)) == np.concatenate(pieces)).all()


def test_deals_start_from_the_positions_in_turn_on_either_loop():
    positions = [Game(RULES, seed=seed).position() for seed in range(3)]
    fast, recorded = (played(["greedy", "casual"], 24, record=n, positions=positions) for n in (0, 24))
    assert (fast.rows == recorded.rows).all()
    for row in recorded.rows:
        game = starting_game(RULES, 5, int(row["deal"]), positions)
        assert game.position() == positions[row["deal"] % 3]
        for move in recorded.moves[row["game"]]:
            game.play(NOTATION[move])
        assert game.result.scores == tuple(row["scores"][:2])
    assert len({recorded.moves[game] for game in (0, 6, 12, 18)}) > 1


def test_a_finished_position_is_refused():
    game = Game(RULES, seed=0)
    game.forfeit(0)
    with pytest.raises(InputError, match="position 0: its game is over"):
        make_setup(["greedy", "random"], (), RULES, 0, positions=[game.position()])


def test_history_names_the_card_of_every_move():
    heard = []

    class Listener:
        def start(self, rules, seat, seed):
            heard.append([])

        def move(self, view, legal, history):
            heard[-1] += history
            return legal[0]

    batch = played([Listener, "lookahead"], 6, Rules())
    for row, history in zip(batch.rows, heard, strict=True):
        game = Game(seed=5, deal=row["deal"])
        for entry in history:
            own, source = game.position()["players"][game.to_move], entry["move"].partition("-")[0]
            piles = {"P": own["payoff"]} | {f"D{n + 1}": pile for n, pile in enumerate(own["discards"])}
            assert entry["card"] == (piles[source][-1] if source in piles else int(source[1:]))
            game.play(entry["move"])
    assert {entry["move"][0] for history in heard for entry in history} == set("PHD")
