"""The rules that a network trains on, unless it is given some."""

from collections.abc import Sequence
from dataclasses import dataclass

from spite.engine.rules import Rules, RulesLike

SHARDS = 16  # The parts of a round, which threads play side by side.
_MAX_TURNS = 600


def training_rules(rules: RulesLike, **changes: object) -> Rules:
    """With an early end to games that stall."""
    loaded = Rules.load(rules, **changes)
    return Rules.load(loaded, max_turns=min(loaded.max_turns, _MAX_TURNS))


@dataclass(frozen=True)
class Mix:
    """The first shards of every round are on the ``main`` rules. The rest take turns among the ``others``."""

    main: Sequence[Rules]
    others: Sequence[Rules]

    def rules(self, number: int, shard: int) -> Rules:
        if shard < len(self.main):
            return self.main[shard]
        turn = number * (SHARDS - len(self.main)) + shard - len(self.main)
        return self.others[turn % len(self.others)]


# By network. That of `learned` has one output for all rules, so it keeps close to the presets.
MIXES = {
    "expert": Mix(
        main=(
            *[training_rules("classic")] * 5,
            *[training_rules("classic", wilds=0)] * 6,  # These games are short, and unlike all the others.
            training_rules("traditional"),
            training_rules("skipbo"),
            training_rules("traditional", players=4),
        ),
        others=(
            *[training_rules("classic", payoff=payoff) for payoff in (13, 26)] * 3,
            *[training_rules("traditional", players=players) for players in (3, 3, 5, 6)],
            training_rules("skipbo", players=4, payoff=15),
            training_rules("classic", stock_out="draw"),
            training_rules("classic", hand=3),
            training_rules("classic", hand=7),
            training_rules("classic", discard_piles=2),
            training_rules("classic", centre_stacks=2),
        ),
    ),
    "learned": Mix(
        main=(
            *[training_rules("classic", payoff=payoff) for payoff in (13, 20, 26)] * 3,
            *[training_rules("traditional")] * 3,
            *[training_rules("skipbo")] * 2,
        ),
        others=(
            training_rules("traditional", players=3, payoff=13),
            training_rules("classic", wild_starts=True),
            training_rules("skipbo", payoff=15),
            training_rules("classic", recycle="bottom"),
            training_rules("skipbo", players=4, payoff=10),
            training_rules("classic", stock_out="draw"),
            training_rules("traditional", players=5, payoff=10),
        ),
    ),
}
