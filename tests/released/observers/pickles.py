"""Objects that users pickle, as checkpoints of their own training do. Each goes on from where it was."""

import hashlib
import pickle
from pathlib import Path

import numpy as np
import pyspiel
from released.observers.agents import game_under_way, need_same_python, notebook
from released.observing import digest, match, observer

import spite
from spite.envs import BatchEnv, openspiel, pettingzoo

_SMALL = {"payoff": 4}


def _game_ending(game):
    moves = []
    while not game.over:
        moves.append(game.legal_moves()[0])
        game.play(moves[-1])
    return {"moves": digest(moves), "scores": game.result.scores, "end": game.position()}


def _rules_in_use(rules):
    return {"fields": rules.to_dict(), "game": _game_ending(spite.Game(rules, seed=1))}


def _view_in_use(view):
    return {"view": view, "rules": view.rules.to_dict(), "world": spite.Game.sample(view, seed=1).position()}


def _agent_in_use(agent):
    return {"name": agent.name, "params": agent.params, "games": match(agent)}


def _steps(env, step, count):
    """A hash of what the next steps show, and the last of them."""
    seen = hashlib.sha256()
    for _ in range(count):
        step = env.step(step.masks.argmax(axis=1))
        for array in (step.observations, step.masks, step.seats, step.rewards, step.done, step.left):
            seen.update(np.ascontiguousarray(array).tobytes())
    return seen.hexdigest()[:16], step


def _batch(opponent, rules=_SMALL):
    env = BatchEnv(rules, size=3, opponent=opponent, seed=2)
    return env, _steps(env, env.reset(), 10)[1]


def _batch_in_use(pair):
    env, step = pair
    return {"going on": _steps(env, step, 150)[0], "after a reset": _steps(env, env.reset(), 20)[0]}


def _pettingzoo_turns(env, count):
    seen = []
    for _ in env.agent_iter(count):
        observation, reward, ended, *_ = env.last()
        seen.append([observation["observation"].tolist(), reward])
        env.step(None if ended else int(observation["action_mask"].argmax()))
    return digest(seen)


def _pettingzoo():
    env = pettingzoo.env(_SMALL)
    env.reset(seed=3)
    _pettingzoo_turns(env, 10)
    return env


def _openspiel():
    state = pyspiel.load_game("python_spite_and_malice", _SMALL).new_initial_state()
    for _ in range(15):
        state.apply_action(state.legal_actions()[0])
    return state


def _openspiel_in_use(state):
    known = digest([state.information_state_string(0), state.observation_tensor(0)])
    while not state.is_terminal():
        state.apply_action(state.legal_actions()[0])
    return {"known": known, "history": digest(state.history()), "returns": state.returns()}


def _agent(name):
    return lambda: spite.load_agent(name), _agent_in_use


def _batch_against(opponent):
    return lambda: _batch(opponent), _batch_in_use


# By name: how to make it, and what to observe of it.
PICKLES = {
    "Game": (game_under_way, _game_ending),
    "Game of three": (lambda: game_under_way(spite.Rules.load("skipbo", players=3), 60), _game_ending),
    "Rules": (lambda: spite.Rules.load("house.toml"), _rules_in_use),
    "View": (lambda: game_under_way().view(), _view_in_use),
    "Parameter": (lambda: spite.Parameter("depth", 2, 1, 5), lambda it: [it.name, it.check("3"), it.high]),
    "Agent built in": _agent("lookahead:nodes=50"),
    "Agent that samples": _agent("montecarlo:worlds=4"),
    "Agent with weights": _agent("learned:weights=training/learned.weights"),
    "Agent of a shipped level": _agent("hard"),
    "Agent of an export": _agent("levels.json:easy"),
    "Agent of a Python file": _agent("chained.toml"),
    "Agent of a notebook": (lambda: spite.load_agent(notebook()["the toolkit"]()), _agent_in_use),
    "BatchEnv alone": (lambda: _batch(None, spite.Rules.load("skipbo", players=3)), _batch_in_use),
    "BatchEnv against a built-in": _batch_against("greedy"),
    "BatchEnv against the network": _batch_against("learned"),
    "BatchEnv against weights": _batch_against("learned:weights=training/learned.weights"),
    "BatchEnv against an export": _batch_against("levels.json:medium"),
    "BatchEnv against a compiled file": _batch_against("compiled_file.py:hasty"),
    "PettingZoo": (_pettingzoo, lambda env: _pettingzoo_turns(env, 1000)),
    "OpenSpiel": (_openspiel, _openspiel_in_use),
    "OpenSpiel from a view": (
        lambda: openspiel.state_from_view(game_under_way(_SMALL, 10).view()),
        _openspiel_in_use,
    ),
}


def write():
    Path("pickles").mkdir()
    for name, (make, _) in PICKLES.items():
        Path("pickles", name).write_bytes(pickle.dumps(make()))


@observer(PICKLES, slow=lambda name: "compiled" in name, writes=False)
def pickle_goes_on(name):
    if "notebook" in name:
        need_same_python()
    return PICKLES[name][1](pickle.loads(Path("pickles", name).read_bytes()))
