"""Print the tables of docs/performance.md, measured on this machine. It needs Linux and `cc`.

Name some sections to get only those. `strength` takes an hour, and the others a quarter of that together.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

SPITE = [sys.executable, "-m", "spite"]
BASELINE = [sys.executable, str(Path(__file__).resolve().parent / "baseline" / "baseline.py")]
# By agent: its games, and the baseline's command for the same kind of player.
SELF_PLAY = {
    "greedy": (3_000_000, ["speed"]),
    "lookahead": (30_000, ["match", "lookahead", "lookahead", "6000"]),
    "learned": (8_000, ["match", "net", "net", "1500"]),
}
MATCHES = [
    ("greedy", "greedy", 2400),
    ("lookahead", "lookahead", 2400),
    ("learned", "net", 2400),
    ("montecarlo", "net", 1100),
    ("montecarlo", "strongest", 1100),
    ("master", "strongest", 1000),
]
FIRST_TOURNAMENTS = ["random greedy", "random greedy lookahead learned montecarlo:worlds=2"]
LONG_RUNS = {"greedy": 10_000_000, "learned": 50_000}  # Start-up, which one core does, is small in these.
BYTES_IN_MAXRSS = 1024


@dataclass(frozen=True)
class Timed:
    output: dict
    seconds: float
    cpu_seconds: float
    megabytes: float


def timed(command: list[str], **variables: str) -> Timed:
    """A whole command that prints JSON, run in an empty folder."""
    with TemporaryDirectory() as folder:
        began = time.perf_counter()
        environment = os.environ | variables
        child = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        with child.stdout:
            output = child.stdout.read()
        _, child.returncode, used = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
    if child.returncode:
        sys.exit(f"failed: {shlex.join(command)}")
    return Timed(
        json.loads(output), seconds, used.ru_utime + used.ru_stime, used.ru_maxrss * BYTES_IN_MAXRSS / 1e6
    )


def tournament(agents: list[str], games: int, jobs: int = 1, **variables: str) -> Timed:
    return timed([*SPITE, "tournament", *agents, f"--games={games}", f"--jobs={jobs}", "--json"], **variables)


def on_cores(count: int, agent: str, games: int) -> Timed:
    """Self-play that is held to so many cores. With --jobs alone, games are written on a further one."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        return tournament([agent, agent], games, count)
    finally:
        os.sched_setaffinity(0, allowed)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def speed(runs: int) -> None:
    heading("agent", "games", "a CPU second", "ratio to C", "lowest and highest ratio")
    for agent, (games, command) in SELF_PLAY.items():
        tournament([agent, agent], 2)  # This compiles.
        unit = "moves" if command == ["speed"] else "games"
        rates, ratios = [], []
        for _ in range(runs):
            # The machine's speed drifts, so the baseline runs both before and after.
            before, ours, after = (
                timed(BASELINE + command),
                tournament([agent, agent], games),
                timed(BASELINE + command),
            )
            each = ours.output["pairings"][0]["moves"] if unit == "moves" else 1
            rates.append(games * each / ours.cpu_seconds)
            ratios.append(2 * rates[-1] / (before.output[f"{unit}_per_s"] + after.output[f"{unit}_per_s"]))
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        row(f"`{agent}`", f"{games:,}", f"{median(rates):,.0f} {unit}", f"{median(ratios):.2f}", spread)


def strength(_: int) -> None:
    heading("agent", "baseline's agent", "games", "wins", "95% interval")
    for agent, opponent, games in MATCHES:
        bot = "cmd:" + shlex.join([*BASELINE, "bot", opponent])
        (pairing,) = tournament([agent, bot], games, jobs=-1).output["pairings"]
        interval = " to ".join(f"{100 * end:.1f}" for end in pairing["interval"])
        row(f"`{agent}`", opponent, f"{games:,}", f"{pairing['win_rate']:.1%}", interval)


def cores(runs: int) -> None:
    heading("agent", "games", "two cores against one", "lowest and highest ratio")
    for agent, games in LONG_RUNS.items():
        tournament([agent, agent], 2)
        ratios = [on_cores(1, agent, games).seconds / on_cores(2, agent, games).seconds for _ in range(runs)]
        row(f"`{agent}`", f"{games:,}", f"{median(ratios):.2f}", f"{min(ratios):.2f} to {max(ratios):.2f}")


def scale(_: int) -> None:
    heading("what", "figure")
    tournament(["greedy", "greedy"], 2)
    short, long = (on_cores(2, "greedy", games) for games in (1_000_000, 10_000_000))
    row("One million games of `greedy`, on two cores", f"{short.seconds:.1f} s, {short.megabytes:.0f} MB")
    row("Ten million", f"{long.seconds:.0f} s, {long.megabytes:.0f} MB")
    bench = timed([*SPITE, "bench", "--section=protocol", "--section=environment", "--json"]).output
    added, steps = bench["protocol"]["seconds_added_per_move"], bench["environment"]["steps_per_cpu_second"]
    row("The harness's share of a bot's move", f"{1e6 * added:.0f} microseconds")
    row("The batched environment", f"{steps / 1e6:.1f} million steps a CPU second")


def start_up(_: int) -> None:
    heading("a tournament of two games a pairing", "the first time", "after that")
    for agents in FIRST_TOURNAMENTS:
        with TemporaryDirectory() as cache:
            cold, warm = (tournament(agents.split(), 2, NUMBA_CACHE_DIR=cache) for _ in range(2))
        row(f"`{agents}`", f"{cold.cpu_seconds:.0f} CPU s", f"{warm.cpu_seconds:.1f} CPU s")


SECTIONS = {each.__name__.replace("_", "-"): each for each in (speed, cores, scale, start_up, strength)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--runs", type=int, default=3, help="for each ratio")
    options = parser.parse_args()
    if unknown := set(options.sections) - SECTIONS.keys():
        parser.error(f"no section {unknown.pop()!r}; choose from {', '.join(SECTIONS)}")
    for name in options.sections or SECTIONS:
        SECTIONS[name](options.runs)
