"""Each agent is as strong as it claims, and plays as it did when it was released."""

import zlib

import pytest

import spite
from spite.agents.catalogue import BUILT_INS

# A player whose games change needs a new play_version, and its old games need a name that still plays them.
SIGNATURES = {
    "random": 1398323988,
    "greedy": 3766447648,
    "casual": 3183477355,
    "lookahead": 1540000623,
    "learned": 670158643,
    "montecarlo": 373709023,
    "skilled": 3947553633,
    "easy": 579372370,
    "medium": 1126957807,
    "hard": 4078622804,
    "cheater": 546476412,
    "expert": 1369002283,
    "master": 3685765602,
    "compact_1": 2156703283,
    "graded_1": 2405412733,
    "compact": 1507451878,
    "graded": 749201213,
    "beginner": 1943054215,
}


def tournament(folder, agents, games, rules="classic"):
    return spite.run_tournament(agents, games=games, rules=rules, seed=7, out=folder, jobs=1, progress=False)


@pytest.mark.parametrize(
    ("stronger", "weaker", "games", "floor"),
    [
        ("greedy", "random", 400, 0.9),
        ("lookahead", "greedy", 400, 0.75),
        ("learned", "lookahead", 400, 0.58),
        ("expert", "lookahead", 400, 0.65),
        ("cheater", "learned", 30, 0.5),
        pytest.param("master:worlds=16", "learned", 300, 0.5, marks=pytest.mark.slow),
        pytest.param(
            "montecarlo:worlds=32,evaluation=handwritten", "lookahead", 400, 0.5, marks=pytest.mark.slow
        ),
    ],
)
def test_the_ladder_is_in_order(tmp_path, stronger, weaker, games, floor):
    assert tournament(tmp_path, [stronger, weaker], games).pairings["low"][0] > floor


def signature(folder, name):
    agent = spite.load_agent(name)
    agent = agent.with_params(worlds=4) if "worlds" in agent.params else agent
    tables = [
        tournament(folder / preset, [agent, agent], 4, preset).games(["winner", "moves", "left_0", "left_1"])
        for preset in ("classic", "traditional", "skipbo")
    ]
    return zlib.crc32(repr([table.to_numpy().tolist() for table in tables]).encode())


def test_every_built_in_plays_as_it_did(tmp_path):
    assert {name: signature(tmp_path / name, name) for name in BUILT_INS} == SIGNATURES
