"""The module's dealing and rules against the Python engine."""

from dataclasses import asdict

import pytest
from random_games import mixed_rules, walk

from spite import Game, Rules

# Each game goes through JSON before every move, as one that a page saves does.
REPLAY = """given.map(({ rules, seed, moves, forfeiter }) => {
    let game = newGame("easy", seed, rules);
    const seen = () => ({
        position: (({ rules, chance, end, ...position }) => position)(game),
        views: game.players.map((_, seat) => viewOf(game, seat)),
        legal: legalMoves(game),
        result: resultOf(game),
    });
    const steps = [seen()];
    for (const move of moves) {
        const [before, text] = [game, JSON.stringify(game)];
        game = move === "forfeit" ? forfeit(before, forfeiter) : makeMove(before, move);
        if (JSON.stringify(before) !== text) throw new Error("a move changed its argument");
        game = JSON.parse(JSON.stringify(game));
        steps.push(seen());
    }
    return steps;
})"""


def seen(game):
    position, result = game.position(), game.result
    position.pop("forfeit", None)
    return {
        "position": position,
        "views": [game.view(seat) for seat in range(game.rules.players)],
        "legal": game.legal_moves(),
        "result": result and asdict(result) | {"scores": list(result.scores), "left": list(result.left)},
    }


def played(rules, number):
    """A random game, of which every tenth is given up: what JavaScript is told, and what it must see."""
    seed, forfeiter = (2**53 - 1) // (number + 1), number // 10 % rules.players
    game, moves, steps = Game(rules, seed=seed), [], []
    for move in walk(game, number):
        steps.append(seen(game))
        if number % 10 == 9 and len(moves) == 8:
            moves.append("forfeit")
            game.forfeit(forfeiter)
            break
        moves.append(move)
    return {"rules": rules.to_dict(), "seed": seed, "moves": moves, "forfeiter": forfeiter}, [
        *steps,
        seen(game),
    ]


def test_every_move_of_any_rules_is_as_in_python(compact):
    presets = [Rules.load(name, payoff=26, payoff_pack=True) for name in ("classic", "traditional", "skipbo")]
    games = [played(rules, number) for number, rules in enumerate([*presets, *map(mixed_rules, range(200))])]
    replayed = compact.evaluate(REPLAY, [given for given, _ in games])
    for (given, steps), found in zip(games, replayed, strict=True):
        for number, (step, expected) in enumerate(zip(found, steps, strict=True)):
            assert step == expected, (number, given)
    endings = {steps[-1]["result"]["ending"] for _, steps in games}
    assert endings == {"payoff", "stock", "blocked", "limit", "forfeit"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('newGame("easy")', "seed is missing"),
        ('newGame("easy", 1, { payoff: 48 })', "from 1 to 47, not 48"),
        ('newGame("easy", 1, { payoff: 27, payoff_pack: true })', "from 1 to 26, not 27"),
        ('newGame("easy", 1, { wilds: 3, payoff_pack: true })', "must be at least 4"),
        ('newGame("easy", 1, { scoring: [1, 2] })', "unless it is three numbers"),
        ('makeMove(newGame("easy", 1), "P-D1")', '"P-D1" is illegal; the legal moves are '),
        ('viewOf(forfeit(newGame("easy", 1), 0))', "the game is over"),
    ],
)
def test_a_bad_call_names_its_fault(compact, call, message):
    caught = f"(() => {{ try {{ {call}; }} catch (error) {{ return [error.name, error.message]; }} }})()"
    name, text = compact.evaluate(caught)
    assert name == "InputError"
    assert message in text
