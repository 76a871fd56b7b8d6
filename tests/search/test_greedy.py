"""greedy's bit maps and vectors, against the same order of preference on plain lists."""

import random
from collections import Counter
from itertools import islice

from random_games import mixed_rules, walk

from spite import Game, Rules, load_agent
from spite.agents.greedy import GREEDY
from spite.engine.moves import NOTATION
from spite.search.tidiness import discard_costs

KING = 13


class Twin:
    def __init__(self, game, params):
        view = game.view()
        mover = view["players"][view["seat"]]
        self.params, self.legal, self.hand = params, game.legal_moves(), list(view["hand"])
        self.payoff = mover["payoff_top"]
        self.tops = [pile[-1] if pile else 0 for pile in mover["discards"]]
        self.wanted = [len(stack) + 1 for stack in view["centre"]]

    def plays(self, source):
        return [move for move in self.legal if move.startswith(f"{source}-C")]

    def plays_of(self, card):
        return self.plays(f"D{self.tops.index(card) + 1}" if card in self.tops else f"H{card}")

    def closes_the_way(self, king_play):
        wanted = self.wanted[int(king_play[-1]) - 1]
        lacking = set(range(wanted, self.payoff)) - {*self.hand, *self.tops}
        kings = min(max(self.hand.count(KING), 1), self.params["king_reach"])
        return wanted in lacking and len(lacking) <= kings

    def discard(self, card, pile):
        params = self.params
        cost = discard_costs(params)[card, self.tops[pile]] + params["low_card"] * (KING - card) // 12
        cost += params["near_payoff"] // (self.payoff - card) if card < self.payoff < KING else 0
        return cost - params["spare"] * (self.hand.count(card) > 1), card, f"H{card}-D{pile + 1}"

    def preferences(self):
        yield "pay-off", self.plays("P")
        yield "king on the way", [move for move in self.plays_of(KING) if self.closes_the_way(move)]
        yield "plain card", [move for card in range(1, KING) for move in self.plays_of(card)]
        yield "only kings", self.plays_of(KING) if set(self.hand) <= {KING} else []
        discards = sorted(self.discard(card, pile) for card in self.hand for pile in range(len(self.tops)))
        yield "discard", [move for *_, move in discards if move in self.legal]
        yield "king rather than pass", self.plays_of(KING)
        yield "pass", ["pass"]


def test_greedy_follows_its_order_of_preference():
    reasons = Counter()
    for seed in range(80):
        chance = random.Random(seed)
        params = {each.name: chance.choice([each.low, each.default, each.high]) for each in GREEDY}
        planner = load_agent("greedy", **params).new_planner()
        game = Game(mixed_rules(seed) if seed % 4 else Rules(), seed=seed)
        for _ in islice(walk(game, seed), 100):
            reason, moves = next(each for each in Twin(game, params).preferences() if each[1])
            assert [NOTATION[move] for move in planner.plan(game.record["view"], 0)] == moves[:1], (
                seed,
                reason,
            )
            reasons[reason] += 1
    assert len(reasons) == 7, reasons
