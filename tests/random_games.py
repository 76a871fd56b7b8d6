"""Seeded rules and play that get into the corners of the game."""

import random

from spite import InputError, Rules


def mixed_rules(seed):
    """Any rules, most of them with a small deck, so that the stock runs out and games are short."""
    chance = random.Random(seed)
    while True:
        try:
            return Rules(
                players=chance.randint(2, 6),
                copies=chance.choice([1, 2, 3, 4, 6]),
                wilds=chance.choice([0, 3, 8, 20, 30]),
                payoff=chance.choice([1, 2, 4, 7, 12]),
                hand=chance.choice([1, 2, 3, 5, 5, 7, 15]),
                discard_piles=chance.randint(1, 4),
                centre_stacks=chance.randint(1, 4),
                wild_starts=chance.random() < 0.6,
                recycle=chance.choice(["shuffle", "bottom", "when_empty"]),
                stock_out=chance.choice(["fewest", "draw", "play_on"]),
                first=chance.choice(["high_card", "seat_0"]),
                scoring=chance.choice(["classic", "skipbo", (1, 0, 0), (7, 1000, 999)]),
                max_turns=chance.choice([1, 12, 60, 60, 60, 60]),
                refill=chance.choice(["turn_start", "turn_end", "when_empty"]),
                discard_on=chance.choice(["any", "descending"]),
                wild_discards=chance.random() < 0.6,
                must_play=chance.choice(["none", "aces"]),
                payoff_pack=chance.random() < 0.5,  # Few of these decks have the packs.
            )
        except InputError:
            continue


def eager_move(legal, chance):
    """Mostly a play to the centre. Uniformly random moves would hardly ever finish a stack or a pile."""
    plays = [move for move in legal if "-C" in move]
    from_payoff = [move for move in plays if move.startswith("P")]
    return chance.choice((from_payoff or plays or legal) if chance.random() < 0.95 else legal)


def walk(game, seed=0):
    """Yield a move at each position of a game, and make it."""
    chance = random.Random(seed)
    while not game.over:
        move = eager_move(game.legal_moves(), chance)
        yield move
        game.play(move)
