"""What every agent must do. A new built-in or example inherits all of it."""

import json
import random
from contextlib import closing

import cloudpickle
import needs
import pytest
from arenas import EXAMPLES, SHORT, arena_of, play, python_command, rows_for
from random_games import eager_move, mixed_rules

from spite import Game, Rules, check_agent, load_agent
from spite.agents.bots.serving import answers
from spite.agents.catalogue import BUILT_INS
from spite.agents.history import play_turn
from spite.engine.chance import agent_seed
from spite.engine.moves import NOTATION

JAVASCRIPT = f"cmd:node '{EXAMPLES / 'bot.mjs'}'"
EXAMPLE_NAMES = [
    *(str(path) for path in sorted(EXAMPLES.glob("*.toml"))),
    *(f"{EXAMPLES}/my_agent.py:{name}" for name in ("eager", "MyAgent")),
    *(f"{EXAMPLES}/compiled_agent.py:{name}" for name in ("tidy", "hoarder")),
    JAVASCRIPT,
]
EVERY = [*BUILT_INS, *EXAMPLE_NAMES]
FAIR = [name for name in EVERY if not (name in BUILT_INS and BUILT_INS[name].cheats)]
PLANNERS = ["lookahead", "learned", "montecarlo", "expert", "master"]


def each_of(names):
    return pytest.mark.parametrize("name", names, ids=[name.rpartition("/")[2].strip("'") for name in names])


def on_a_small_budget(name):
    if name == JAVASCRIPT:
        needs.node()
    agent = load_agent(name)
    return agent.with_params(worlds=4) if "worlds" in agent.params else agent


@each_of(EVERY)
def test_plays_legally_under_every_preset_and_player_count(name):
    agent = on_a_small_budget(name)
    counts = (2, 3, 6) if name == JAVASCRIPT else range(2, 7)  # Each costs a start of Node.
    for preset in ("classic", "traditional", "skipbo"):
        for players in counts:
            rules = Rules.load(preset, players=players, payoff=6, max_turns=20 * players)
            rows, played = play(agent, rules=rules, games=2)
            assert played.forfeits == [], rules
            assert rows["moves"].min() > 0


@each_of([name for name in EVERY if name != JAVASCRIPT])
def test_plays_legally_under_odd_rules(name):
    agent = on_a_small_budget(name)
    for seed in range(25):
        _, played = play(agent, agent, rules=mixed_rules(seed), games=1, seed=seed)
        assert played.forfeits == [], mixed_rules(seed)


@each_of(FAIR)
def test_same_view_over_other_hidden_cards_gives_the_same_move(name):
    agent, chance = on_a_small_budget(name), random.Random(0)
    game = Game(seed=5)
    with arena_of([agent], game.rules) as arena:
        for _ in range(12):
            for _ in range(4):
                game.play(eager_move(game.legal_moves(), chance))
            worlds = [Game.sample(game.view(), seed=seed) for seed in (1, 2, 3)]
            assert worlds[0].position() != worlds[1].position()
            assert len({plan_in(arena, world) for world in worlds}) == 1


def plan_in(arena, world):
    """A compiled agent is asked as the fast loop asks it, with the hidden cards lying beside the view."""
    if not arena.lineup.planners:
        with (player := arena.lineup.player(0)).seated():
            return tuple(play_turn(player, world, seed=9, one_plan=True))
    for field in world.record.dtype.names:
        arena.record[field] = world.record[field]
    return tuple(arena.lineup.planners[0].plan(arena.record["view"], 9))


def test_that_comparison_catches_the_cheater():
    game, chance, differences = Game(seed=5), random.Random(0), 0
    with arena_of([load_agent("cheater")], game.rules) as arena:
        for _ in range(40):
            game.play(eager_move(game.legal_moves(), chance))
            differences += len({plan_in(arena, Game.sample(game.view(), seed=seed)) for seed in (1, 2)}) - 1
    assert differences > 0


@each_of(EVERY)
def test_a_game_depends_on_neither_earlier_games_nor_travel_nor_recording(name):
    agent = on_a_small_budget(name)
    in_order, _ = play(agent, games=4)
    last_alone = rows_for(4)[3:]
    with arena_of([cloudpickle.loads(cloudpickle.dumps(agent)), "greedy"]) as arena:
        arena.play(last_alone)
    assert last_alone[0] == in_order[3]


@each_of(FAIR)
@pytest.mark.parametrize("rules", [Rules(payoff=8), Rules.load("skipbo", players=3, payoff=6, copies=3)])
def test_answers_the_protocol_with_the_moves_of_the_arena(name, rules):
    agent = on_a_small_budget(name)
    _, played = play(agent, rules=rules, games=2)
    messages, expected = [], []
    for number, moves in played.moves.items():
        game, seat = Game(rules, seed=1, deal=number), number % rules.players
        messages.append(
            {"type": "start", "rules": rules.to_dict(), "seat": seat, "seed": agent_seed(1, number, seat)}
        )
        for move in moves:
            if game.to_move == seat:
                messages.append({"type": "move", "view": game.view(), "legal": game.legal_moves()})
                expected.append(NOTATION[move])
            game.play(NOTATION[move])
    with closing(answers(agent, map(json.dumps, messages))) as lines:
        assert [json.loads(line)["move"] for line in lines] == expected


def test_spite_bot_in_another_process_plays_the_games_of_the_fast_loop():
    rules = Rules(payoff=8)
    _, direct = play("lookahead", rules=rules, games=4)
    _, piped = play(python_command("-m", "spite", "bot", "lookahead"), rules=rules, games=4, move_timeout=300)
    assert piped.moves == direct.moves


@each_of(PLANNERS)
def test_planning_agents_solve_every_tactic(name):
    found = check_agent(on_a_small_budget(name), games=1, rules=SHORT)
    assert found.passed and found.tactics >= 10
    assert [miss.title for miss in found.misses] == []
