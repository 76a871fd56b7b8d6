"""The rules and views in words."""

import hashlib
from dataclasses import replace

import pytest

from spite import Game, InputError, Rules
from spite.engine.rules import FIELDS

OTHER_NUMBERS = {"players": 3, "copies": 9, "wilds": 4, "payoff": 7, "hand": 6, "max_turns": 50}
OTHER_NUMBERS |= {"discard_piles": 1, "centre_stacks": 4, "scoring": (1, 2, 3)}


def variants():
    for name, field in FIELDS.items():
        others = [OTHER_NUMBERS[name]] if name in OTHER_NUMBERS else field.choices or (False, True)
        yield from (replace(Rules(), **{name: value}) for value in others if value != field.default)


def test_every_rule_shows_in_the_text():
    rules = [Rules(), *variants()]
    assert len({each.text() for each in rules}) == len(rules) > len(FIELDS)


def test_a_view_in_words_depends_on_no_hidden_card():
    view = Game(seed=4).view()
    assert {Game.sample(view, seed=seed).view().text() for seed in range(5)} == {view.text()}
    assert f"- Hand: {', '.join(map(str, view['hand']))}\n" in view.text()


def test_only_the_mover_is_told_that_it_is_their_turn():
    game = Game(seed=4)
    assert "your turn" in game.view().text()
    assert "your turn" not in game.view(1 - game.to_move).text()


def test_the_words_of_a_version_never_change():
    texts = [rules.text(1) for rules in (Rules(), *variants())]
    game = Game(Rules.load("skipbo", players=3, discard_on="descending"), seed=1)
    for _ in range(150):
        if not game.over:
            texts.append(game.view().text(1))
            game.play(min(game.legal_moves(), key=lambda move: "-C" not in move))
    assert hashlib.sha256("".join(texts).encode()).hexdigest()[:16] == "b521fb0b06f7afe6"
    with pytest.raises(InputError, match="version"):
        Rules().text(2)
