"""Positions and OpenSpiel states that name their rules."""

import json
import pickle
from pathlib import Path

import pytest

from spite import Game, InputError, Rules
from spite.checking.positions import game_at


@pytest.mark.parametrize("named", ["skipbo", {"preset": "skipbo"}, {"preset": "Skip-Bo", "Players": 3}])
@pytest.mark.parametrize("kind", [Game.position, Game.view])
def test_a_preset_fits_itself_to_the_players_of_a_position(write, named, kind):
    game = Game(Rules.load("skipbo", players=3), seed=1)
    found = game_at(write("p.json", json.dumps(kind(game) | {"rules": named})))
    assert (found.rules, found.view()) == (game.rules, game.view())


def test_a_positions_rules_file_is_beside_it_or_else_in_the_working_folder(write):
    position = Game({"payoff": 7}, seed=1).position() | {"rules": "house.toml"}
    file = write("puzzles/p.json", json.dumps(position))
    with pytest.raises(InputError, match=r"puzzles.house\.toml: no such file"):
        game_at(file)
    write("house.toml", "payoff = 7\nmax_turns = 100")
    assert game_at(file).rules.max_turns == 100
    write("puzzles/house.toml", "payoff = 7\nmax_turns = 200")
    assert game_at(file).rules.max_turns == 200
    assert game_at(file, "house.toml").rules.max_turns == 100


@pytest.mark.parametrize("file", ["house,v2.toml", "house (a=1).toml", "house.toml"])
def test_an_openspiel_state_is_unpickled_without_its_rules_file(write, file):
    pyspiel = pytest.importorskip("pyspiel")
    pytest.importorskip("spite.envs.openspiel")
    params = {"rules": write(file, 'preset = "skipbo"\npayoff = 4'), "players": 3}
    game = pyspiel.load_game("python_spite_and_malice", params)
    state = game.new_initial_state()
    for _ in range(8):
        state.apply_action(state.legal_actions()[0])
    pickled = pickle.dumps((game, state))
    Path(file).unlink()
    game_again, again = pickle.loads(pickled)
    assert game_again.rules == again.get_game().rules == Rules.load("skipbo", players=3, payoff=4)
    assert (again.history(), str(again)) == (state.history(), str(state))
