"""What the harness adds to each move of a protocol bot."""

import shlex
import sys
import time
from pathlib import Path

import numpy as np

from spite._rules import Rules
from spite.agents._command import CommandAgent
from spite.tournament._arena import Arena
from spite.tournament._loop import ROW

_FIRST_LEGAL_MOVE = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "move":
        print(json.dumps({"move": message["legal"][0]}), flush=True)
"""


def seconds_added_per_bot_move(games: int = 40) -> float:
    """This process's CPU time per move, system calls included, in classic games between two bots."""
    command = shlex.join([sys.executable, "-I", "-c", _FIRST_LEGAL_MOVE])
    rows = np.zeros(games, ROW)
    rows["game"] = rows["deal"] = np.arange(games)
    with Arena(Rules(), [CommandAgent("bot", command, Path())]) as arena:
        arena.play(rows[:1], seed=0)  # This compiles, and starts the second bot.
        began = time.process_time()
        arena.play(rows, seed=0)
        return (time.process_time() - began) / int(rows["moves"].sum())
