"""How much sooner a waiting agent gets through its games at a concurrency of 64 than one game at a time.

python benchmarks/concurrency.py [SECONDS_A_CALL]
"""

import asyncio
import sys
import tempfile
import time

import spite

WAIT = float(sys.argv[1]) if sys.argv[1:] else 0.05
CONCURRENCY, GAMES = 64, 256


def blocking(view, legal):
    time.sleep(WAIT)
    return min(legal, key=lambda move: "-C" not in move)


async def awaiting(view, legal):
    await asyncio.sleep(WAIT)
    return min(legal, key=lambda move: "-C" not in move)


if __name__ == "__main__":
    for agent in (blocking, awaiting):
        with tempfile.TemporaryDirectory() as out:
            began = time.perf_counter()
            options = {"games": GAMES, "concurrency": CONCURRENCY, "jobs": 1, "progress": False}
            calls = spite.run_tournament([agent, "greedy"], out=out, **options).calls["calls"].sum()
            taken = time.perf_counter() - began
        # One game at a time cannot take less than its waits.
        print(f"{agent.__name__}: {taken:.0f} s with the start-up, {calls * WAIT / taken:.0f} times as fast")
