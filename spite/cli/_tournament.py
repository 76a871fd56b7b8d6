"""``spite tournament``, ``spite show`` and ``spite replay``."""

import json
import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import spite
from spite._errors import InputError
from spite.cli import _options as options
from spite.cli._printing import print_result, run_and_print

Folder = Annotated[Path, Argument(metavar="DIR", help="The folder of a run.")]


def tournament(
    agents: Annotated[
        list[str],
        Argument(
            metavar="AGENT...", help='Such as greedy, montecarlo:worlds=64, mine.py:Mine or "cmd:./bot".'
        ),
    ],
    against: Annotated[
        list[str] | None,
        Option(metavar="AGENT", help="Play a gauntlet: each agent meets only this one. May be repeated."),
    ] = None,
    rules: options.RulesName = "classic",
    payoff: options.Payoff = None,
    players: options.Players = None,
    games: Annotated[int, Option(metavar="N", help="Games for each pairing or table.")] = 1000,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    record: options.Record = 0,
    move_timeout: options.MoveTimeout = options.DEFAULT_MOVE_TIMEOUT,
    cluster: options.Cluster = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Play a round robin or a gauntlet, and print win rates and ratings.

    The same command with the same --out finishes an interrupted run, and more --games extend it.
    """
    run_and_print(
        lambda: spite.run_tournament(
            agents,
            against=against or (),
            rules=spite.Rules.load(rules, payoff=payoff, players=players),
            games=games,
            seed=seed,
            record=record,
            out=out,
            jobs=jobs,
            cluster=cluster,
            move_timeout=move_timeout,
        ),
        as_json,
    )


def show(folder: Folder, as_json: options.Json = False) -> None:
    """Print a finished or partial run again."""
    print_result(spite.load_run(folder), as_json)


def replay(
    folder: Folder,
    games: Annotated[str, Argument(metavar="GAME|FIRST-LAST", help="Games are numbered from 0.")],
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON a game instead.")] = False,
) -> None:
    """Show games of a run, move by move."""
    from spite._jit import on_compiling
    from spite.tournament._progress import say_compiling
    from spite.tournament._replay import replays

    with on_compiling(say_compiling):
        for game in replays(folder, _game_range(games)):
            print(json.dumps(game.to_dict()) if as_json else f"{game}\n")


def _game_range(text: str) -> range:
    found = re.fullmatch(r"(\d{1,18})(?:-(\d{1,18}))?", text.strip())
    if not found or not (games := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise InputError(f"expected a game number or a rising range such as 0-9, not {text!r}")
    return games


def register(app: Typer) -> None:
    for command in (tournament, show, replay):
        app.command()(command)
