"""Bringing what earlier releases stored to today's form, as it is read. Nothing else knows the old forms.

There is a function for each thing that is stored. It takes plain data, leaves its argument as it is, and
returns today's form unchanged. What is damaged passes through, for its reader to name.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any

from spite.support.fields import Json

# Rules

# Every file that spells out its rules has these. Any other was added later, and has its default if absent.
ALWAYS_STORED_RULES = (
    *("players", "copies", "wilds", "payoff", "hand", "discard_piles", "centre_stacks"),
    *("wild_starts", "recycle", "stock_out", "first", "scoring", "max_turns"),
)

# Agents

# Which of today's dials plays as each of these did at play_version 1.
_FIRST_DIALS = {"beginner": "compact_1", "compact": "compact_1", "graded": "graded_1"}
_FIRST_DIALS |= dict.fromkeys(("easy", "medium", "hard"), "skilled")
_UNCHECKED = "unchecked "


def identity(stored: Json) -> Json:
    """An agent's identity, from a manifest or from a game at the table."""
    agent = str(stored.get("agent"))
    if agent in _FIRST_DIALS and stored.get("play_version") == 1:
        return stored | {"dial": _FIRST_DIALS[agent]}
    if "source" not in stored:
        return stored
    today = {"contents": f"{_UNCHECKED}{stored['source']}"} | stored
    if ":" not in agent:  # An object. Its source was a second hash of it, which nothing computes any more.
        del today["source"]
    return today


def is_unchecked(value: object) -> bool:
    """Whether this stands for hashes that were not stored, and so cannot be compared with today's."""
    return isinstance(value, str) and value.startswith(_UNCHECKED)


def _with_identities(stored: Any) -> Any:
    if isinstance(stored, list):
        return list(map(_with_identities, stored))
    if not isinstance(stored, dict):
        return stored
    if "agent" in stored and "params" in stored:
        return identity(stored)
    return {key: _with_identities(each) for key, each in stored.items()}


# Exports


def named_levels(stored: Json) -> Json:
    """An export whose levels only name their agent. One that holds its dial plays from that alone."""

    def level(old: Any) -> Any:
        is_retired = isinstance(old, dict) and str(old.get("agent")) in _FIRST_DIALS
        return old | {"agent": _FIRST_DIALS[old["agent"]]} if is_retired else old

    if stored["format"] not in (1, 2):
        return stored
    return stored | {"levels": {name: level(each) for name, each in stored["levels"].items()}}


# Manifests

MANIFEST_FORMAT = 3


def manifest(stored: Json) -> Json:
    """A run's manifest, whose ``format`` and ``kind`` have been checked."""
    if stored["format"] == MANIFEST_FORMAT:
        return stored
    return _MANIFESTS.get(stored["kind"], dict)(_with_identities(stored)) | {"format": MANIFEST_FORMAT}


def _tournament(old: Json) -> Json:
    return {"same_deals": False, "positions": None} | old


def _dataset(old: Json) -> Json:
    return {"deal_seed": old.get("seed")} | old


def _training(old: Json) -> Json:
    """The network of ``learned`` had a trainer of its own."""
    method = "siblings" if old.get("network") == "expert" else "td_lambda"
    added = {"method": method, "units": 128, "rounding": 1, "against": None, "against_name": None}
    return {"network": "learned", "rules": None, "start_from": None} | added | old


def _tuning(old: Json) -> Json:
    limit_was_given = old.get("stock_limit") != 0.25  # Any other was not the default.
    return {"method": 1, "own_dial": None, "log": None, "requires_stock_limit": limit_was_given} | old


def _optimization(old: Json) -> Json:
    against = old.get("against")
    opponents = list(against.values()) if isinstance(against, dict) else None
    return {"opponents": opponents, "practice_deals": False} | old  # It ends as it would have unbroken.


# By kind, from formats 1 and 2.
_MANIFESTS: dict[str, Callable[[Json], Json]] = {
    "tournament": _tournament,
    "comparison": _tournament,
    "dataset": _dataset,
    "training": _training,
    "tuning": _tuning,
    "optimization": _optimization,
}


# Parts

DATASET_PART_FORMAT = 2


def part_details(footer: Mapping[bytes, bytes], crc32: int) -> Json | None:
    """For a part that has no file of details. In a dataset's format 1, only each page has a checksum."""
    return {"crc32": crc32} if json.loads(footer.get(b"spite", "{}")).get("format") == 1 else None


# Journals


def rests_on_forfeits(entry: Json) -> bool:
    """Of an entry in the journal of a rating, deals or an optimization, which once counted forfeits."""
    return bool(entry.get("sums", entry).get("forfeits"))


def tuning_journal(stored: Json) -> Json:
    """The entries of a tuning, without the matches and levels that counted forfeits as play."""
    forfeited = {
        key
        for key, entry in stored.items()
        if isinstance(entry, dict) and entry.get("counts", {}).get("ending forfeit")
    }
    levels = {key for key in stored if key.startswith("level: ")}
    today = dict(stored)
    if (reference := stored.get("reference")) and "expected" not in reference["fits"][0]:
        today["reference"] = (
            {"quits": None} | reference | {"fits": [_fit(each) for each in reference["fits"]]}
        )
        if any(key.startswith("match: fitting") for key in forfeited):
            forfeited |= levels
    # A level that was tuned before another dial stood in, or whose line about that is damaged.
    on_other_dial = {
        key for key in levels if stored[key] and ("substitute" in stored[key]) != ("substitute" in stored)
    }
    if names := sorted(key.removeprefix("level: ") for key in forfeited & levels):
        problem = f"the games behind {', '.join(names)} include forfeits. Mend the agent that forfeits"
        today["problems"] = [*(stored.get("problems") or ()), problem]
    return {key: entry for key, entry in today.items() if key not in forfeited and key not in on_other_dial}


def _fit(old: Json) -> Json:
    """A fit to counted games gave what it expected of the players as the reference's own win rate."""
    not_played = ("win_rate", "low", "high") if "observed_games" in old else ()
    return {"expected": old["win_rate"]} | {key: each for key, each in old.items() if key not in not_played}


def tuning_dial(manifest: Json, journal: Json) -> Json:
    """A tuning's manifest with the dial that it ended on. `graded` could stand in for the one it began on."""
    if substitute := journal.get("substitute"):
        # Its journal has the games of both dials under keys that do not tell them apart, so it cannot go on.
        return manifest | substitute | {"weights_file": "graded.weights", "method": 1}
    return manifest
