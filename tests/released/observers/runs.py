"""Stored runs: each opens, is shown, and goes on to the same games."""

import json
import shutil
from pathlib import Path

import needs
import pandas as pd
from released.observing import QUIETLY, always, digest, names, observer, played, signature_of

import spite

SMALL = {"payoff": 4}
_TABLE_METHODS = ("games", "histogram")


def _tournament(out, more):
    agents = ["lookahead", "stingy.toml", "from_file.py:Picky:keep=12"]
    options = {"rules": "house.toml", "games": 4 + more, "record": 4, "seed": 1}
    return spite.run_tournament(agents, out=out, **options, **QUIETLY)


def _three_players(out, more):
    rules = spite.Rules.load("skipbo", players=3, payoff=5)
    agents = ["learned", "easy", "casual"]
    return spite.run_tournament(agents, rules=rules, games=6 + more, out=out, **QUIETLY)


def _with_export(out, more):
    agents = ["levels.json:medium", "optimization/agent.toml"]
    return spite.run_tournament(agents, rules=SMALL, games=2 + more, out=out, **QUIETLY)


def _with_bot(out, more):
    needs.node()
    agents = ["cmd:node bot.mjs", "greedy"]
    return spite.run_tournament(agents, rules=SMALL, games=2 + more, out=out, **QUIETLY)


def _comparison(out, more):
    options = {"elo1": 100, "rules": SMALL, "games": 10 + 50 * more, "record": 2}
    return spite.compare("lookahead", "greedy", out=out, **options, **QUIETLY)


def _experiment(out, more):
    return spite.run_experiment("experiment.toml", games=4 + more, out=out, **QUIETLY)


def _optimization(out, more):
    options = {"params": ["spare", "bury"], "rules": SMALL, "games": 20, "confirm": 40}
    return spite.optimize("greedy", generations=2 + more, out=out, **options, **QUIETLY)


def _tuning(out, more):
    return spite.tune(only=["easy", "medium"], payoffs=5, tolerance=0.1, out=out, **QUIETLY)


# By folder. Each makes its run, or goes on with it for `more` games or generations.
RUNS = {
    "tuning": _tuning,
    "optimization": _optimization,
    "tournament": _tournament,
    "three-players": _three_players,
    "with-export": _with_export,
    "with-bot": _with_bot,
    "comparison": _comparison,
    "experiment": _experiment,
}
STORED = (*RUNS, "unfinished", "training", "stopped-training")


def write():
    for folder, make in RUNS.items():
        make(folder, 0)
        if folder == "tuning":
            spite.export_levels(folder, "levels.json")
            spite.export_levels(folder, "levels.mjs")
    Path("told.jsonl").unlink()
    # An extension writes parts of its own, so the run has a gap once the first part is taken out.
    shutil.copytree("tournament", "unfinished")
    _tournament("unfinished", 4)
    for kind in ("games", "details"):
        min(Path("unfinished", kind).iterdir()).unlink()
    for summary in Path("unfinished").glob("*.csv"):
        summary.unlink()


@observer(STORED)
def run_opens(folder):
    run = spite.load_run(folder)
    members = {name: getattr(run, name) for name in dir(run) if not name.startswith("_")}
    members |= {name: members[name]() for name in _TABLE_METHODS if callable(members.get(name))}
    tables = {name: value for name, value in members.items() if isinstance(value, pd.DataFrame)}
    return {
        "class": type(run).__name__,
        "members": names(members),
        "tables": {name: {"rows": len(table), "columns": names(table)} for name, table in tables.items()},
        "shown": {"as text": bool(str(run).strip()), "as HTML": "</" in run._repr_html_()},
        "as JSON": run.to_dict(),
    }


@observer(["tournament", "comparison", "experiment", "optimization", "tuning", "training"], slow=always)
def run_is_reported(folder):
    return "</html>" in spite.write_report(folder, out="report.html").read_text(encoding="utf-8")


@observer(["tournament", "three-players", "comparison"])
def games_replay(folder):
    games = spite.load_run(folder).games()
    # Only the first games have their moves stored, and the others are played again.
    replays = (spite.replay(folder, int(game)) for game in (games["game"].min(), games["game"].max()))
    return {
        "games": signature_of(games),
        "replays": [
            {"moves": digest(each.moves), "end": each.to_dict()["positions"][-1]} for each in replays
        ],
    }


@observer(["tournament", "three-players", "with-export", "with-bot", "comparison", "experiment"])
def run_is_extended(folder):
    RUNS[folder](folder, 6)
    parts = sorted(Path(folder).glob("**/games"))
    return {
        "games": sorted(signature_of(pd.read_parquet(part)) for part in parts),
        "columns": _csv_columns(folder),
    }


@observer(["unfinished"])
def gap_is_filled(folder):
    return played(_tournament(folder, 4))


@observer(["optimization", "tuning"])
def search_goes_on(folder):
    """From half of its journal."""
    journal = Path(folder, "journal.jsonl")
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(lines[: len(lines) // 2]))
    finished = RUNS[folder](folder, 1).finished
    entries = map(json.loads, journal.read_text().splitlines())
    return {
        "finished": finished,
        "journal": {entry["key"]: _without_counts(entry["value"]) for entry in entries},
        "columns": _csv_columns(folder),
    }


def _without_counts(value):
    """The counts of a match are many, hold timings, and follow from the games that its rate stands for."""
    return {key: value[key] for key in value if key != "counts"} if isinstance(value, dict) else value


def _csv_columns(folder):
    return {path.name: names(pd.read_csv(path)) for path in sorted(Path(folder).glob("*.csv"))}
