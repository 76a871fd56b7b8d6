"""Playing a few games in an Arena, for the tests of agents."""

import shlex
import sys
from pathlib import Path

import numpy as np

from spite import Rules, load_agent
from spite.arena.arena import Arena
from spite.arena.loop import ROW
from spite.arena.schedule import Schedule
from spite.arena.setup import Setup
from spite.arena.supervisor import ArenaSupervisor
from spite.arena.watch import Watch

EXAMPLES = Path(__file__).parent.parent / "agents"
SHORT = Rules(payoff=4, max_turns=30)


def rows_for(games, players=2):
    """Agent 0 takes each seat in turn, and agent 1 the others."""
    rows = np.zeros(games, ROW)
    rows["game"] = rows["deal"] = np.arange(games)
    rows["agents"] = 1
    rows["agents"][np.arange(games), np.arange(games) % players] = 0
    return rows


def arena_of(agents, rules=SHORT, *, seed=1, record=0, move_timeout=10.0, retries=0):
    """Its agents are started."""
    setup = Setup(
        rules,
        tuple(map(load_agent, agents)),
        Schedule.round_robin(range(len(agents)), rules.players),
        seed,
        record,
    )
    arena = Arena(setup, ArenaSupervisor(Watch(), move_timeout, retries))
    arena.start()
    return arena


def play(agent, opponent="greedy", *, games=2, rules=SHORT, **options):
    """The filled rows and their Batch, with every game recorded."""
    rows = rows_for(games, rules.players)
    with arena_of([agent, opponent], rules, record=games, **options) as arena:
        return rows, arena.play(rows)


def python_command(*words):
    return "cmd:" + shlex.join([sys.executable, *map(str, words)])
