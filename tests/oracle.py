"""A slow, obvious twin of the rules, on Python lists. It shares no code with the engine.

The rules leave the order of a shuffle to chance, so the twin is shown the stock that the engine ended a
move with. It takes the order from there, after checking that those are the cards that it had to shuffle.
"""

import copy
from collections import Counter

ACE, QUEEN, KING = 1, 12, 13
SCORINGS = {"classic": (5, 100, 10), "skipbo": (0, 25, 5)}


class Oracle:
    def __init__(self, rules, position):
        self.rules = rules
        position = copy.deepcopy(position)
        self.to_move = position["to_move"]
        self.centre = position["centre"]
        self.stock = position["stock"]
        self.set_aside = position["set_aside"]
        self.players = position["players"]
        self.turn = self.passes = self.played = 0
        self.ending = self.winner = None
        self.events = Counter()  # Which corners of the rules this game has been in.

    @property
    def mover(self):
        return self.players[self.to_move]

    def legal_moves(self):
        if self.ending:
            return []
        hand, piles = self.mover["hand"], self.mover["discards"]
        offered = {"P": self.mover["payoff"][-1]}
        offered |= {f"H{card}": card for card in hand}
        offered |= {f"D{number}": pile[-1] for number, pile in enumerate(piles, 1) if pile}
        moves = [
            f"{source}-C{number}"
            for source, card in offered.items()
            for number, stack in enumerate(self.centre, 1)
            if self._fits(card, stack)
        ]
        if self.rules.must_play == "aces" and ACE in offered.values() and [] in self.centre:
            self.events["forced ace"] += 1
            return moves
        discards = [
            f"H{card}-D{number}"
            for card in set(hand)
            for number, pile in enumerate(piles, 1)
            if self._may_lie_on(card, pile)
        ]
        return moves + (discards or ["pass"])

    def _may_lie_on(self, card, pile):
        if card == KING:
            return self.rules.wild_discards
        return self.rules.discard_on == "any" or not pile or pile[-1] in (card, card + 1, KING)

    def _fits(self, card, stack):
        if card == KING:
            return len(stack) > 0 or self.rules.wild_starts
        return card == len(stack) + 1

    def play(self, move, stock_afterwards):
        self._stock_afterwards = stock_afterwards
        if move == "pass":
            self.events["pass after a play" if self.played else "idle pass"] += 1
            self.events["pass with cards"] += bool(self.mover["hand"])
            self.passes = 0 if self.played else self.passes + 1
            self._end_turn()
            return
        source, target = move.split("-")
        card, index = self._take(source), int(target[1:]) - 1
        if target[0] == "D":
            self.mover["discards"][index].append(card)
            self.passes = 0
            self._end_turn()
        else:
            self._build(card, index)

    def _take(self, source):
        if source == "P":
            return self.mover["payoff"].pop()
        number = int(source[1:])
        if source[0] == "D":
            return self.mover["discards"][number - 1].pop()
        self.mover["hand"].remove(number)
        return number

    def _build(self, card, space):
        self.centre[space].append(card)
        self.played += 1
        if len(self.centre[space]) == QUEEN:
            finished, self.centre[space] = self.centre[space], []
            self._recycle(finished)
        if not self.mover["payoff"]:
            self._finish("payoff", self.to_move)
        elif not self.mover["hand"]:
            self._draw()
            self.events["new hand in a turn"] += not self.ending and bool(self.mover["hand"])

    def _recycle(self, cards):
        self.events[f"recycle {self.rules.recycle}"] += 1
        if self.rules.recycle == "shuffle":
            self.stock = self._shuffled(self.stock + cards)
        elif self.rules.recycle == "bottom":
            self.stock = self._shuffled(cards) + self.stock
        else:
            self.set_aside += cards

    def _shuffled(self, cards):
        """Cards that become the bottom of the stock. Those that the engine no longer has were drawn."""
        undrawn = self._stock_afterwards[: len(cards)]
        assert not Counter(undrawn) - Counter(cards), f"{undrawn} is no shuffle of {cards}"
        return undrawn + list((Counter(cards) - Counter(undrawn)).elements())

    def _draw(self):
        hand = self.mover["hand"]
        if len(hand) < self.rules.hand and not self.stock and not self.set_aside:
            if self.rules.stock_out == "fewest":
                self._finish("stock", self._fewest())
            elif self.rules.stock_out == "draw":
                self._finish("stock", -1)
            return
        before = len(hand)
        while len(hand) < self.rules.hand and (self.stock or self.set_aside):
            if not self.stock:
                self.events["restock in a draw" if len(hand) > before else "restock"] += 1
                self.stock, self.set_aside = self._shuffled(self.set_aside), []
            hand.append(self.stock.pop())
        self.events["short draw"] += len(hand) < self.rules.hand

    def _end_turn(self):
        self.turn += 1
        self.played = 0
        if self.passes == len(self.players):
            holds_cards = any(player["hand"] for player in self.players)
            self._finish("blocked" if holds_cards else "stock", self._fewest())
        elif self.turn == self.rules.max_turns:
            self._finish("limit", self._fewest())
        elif self.rules.refill == "turn_end":
            self._draw()
            self.events["stock out after a turn"] += bool(self.ending)
        if not self.ending:
            self.to_move = (self.to_move + 1) % len(self.players)
            if self.rules.refill == "turn_start" or not self.mover["hand"]:
                self._draw()

    def left(self):
        return [len(player["payoff"]) for player in self.players]

    def _fewest(self):
        left = self.left()
        return left.index(min(left)) if left.count(min(left)) == 1 else -1

    def _finish(self, ending, winner):
        self.ending, self.winner, self.to_move = ending, winner, None
        cause = f"stock under {self.rules.stock_out}" if ending == "stock" else ending
        self.events[f"{cause}: {'drawn' if winner == -1 else 'won'}"] += 1

    def scores(self):
        left = self.left()
        played, win, each_left = SCORINGS.get(self.rules.scoring, self.rules.scoring)
        scores = [played * (self.rules.payoff - cards) for cards in left]
        if self.winner != -1:
            others = sum(left) - left[self.winner]
            scores[self.winner] += win + each_left * others
        return scores

    def position(self):
        return {
            "to_move": self.to_move,
            "centre": self.centre,
            "stock": self.stock,
            "set_aside": self.set_aside,
            "players": [player | {"hand": sorted(player["hand"])} for player in self.players],
            "turn": self.turn,
            "passes": self.passes,
            "played": self.played,
        }

    def view(self, seat):
        can_block = self.rules.discard_on != "any" or not self.rules.wild_discards
        return ({"passes": 0 if self.played else self.passes} if can_block else {}) | {
            "seat": seat,
            "hand": sorted(self.players[seat]["hand"]),
            "centre": self.centre,
            "stock_size": len(self.stock),
            "set_aside": self.set_aside,
            "players": [
                {
                    "hand_size": len(player["hand"]),
                    "payoff_size": len(player["payoff"]),
                    "payoff_top": player["payoff"][-1] if player["payoff"] else None,
                    "discards": player["discards"],
                }
                for player in self.players
            ],
        }
