"""Playing a few games in an Arena, for the tests of agents."""

import shlex
import sys
from pathlib import Path

import numpy as np

from spite import Rules, load_agent
from spite.arena.arena import Arena
from spite.arena.loop import ROW

EXAMPLES = Path(__file__).parent.parent / "agents"
SHORT = Rules(payoff=4, max_turns=30)


def rows_for(games, players=2):
    """Agent 0 takes each seat in turn, and agent 1 the others."""
    rows = np.zeros(games, ROW)
    rows["game"] = rows["deal"] = np.arange(games)
    rows["agents"] = 1
    rows["agents"][np.arange(games), np.arange(games) % players] = 0
    return rows


def play(agent, opponent="greedy", *, games=2, rules=SHORT, seed=1, **options):
    """The filled rows and the Played, with every game recorded."""
    rows = rows_for(games, rules.players)
    with Arena(rules, [load_agent(agent), load_agent(opponent)], **options) as arena:
        return rows, arena.play(rows, seed, record=range(games))


def python_command(*words):
    return "cmd:" + shlex.join([sys.executable, *map(str, words)])
