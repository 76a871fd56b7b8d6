"""The tables of a tuning run as plain records, read from its folder."""

import math
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from spite._errors import InputError
from spite._rules import Rules
from spite.engine._state import ENDINGS
from spite.stats._summary import Records
from spite.stats._tally import Histogram
from spite.tournament._folder import read_manifest, reading_fields
from spite.tuning._blunders import MISTAKES
from spite.tuning._journal import Journal
from spite.tuning._ledger import MATCH_PREFIX

KIND = "tuning"

_NANOSECONDS = 1e9
_OF_A_MATCH = ("games", "win_rate", "low", "high", "stock_share")


class Findings:
    def __init__(self, folder: Path) -> None:
        self.manifest = manifest = read_manifest(folder)
        if manifest["kind"] != KIND:
            raise InputError(f"{folder}: holds a run of the kind {manifest['kind']}, not one of spite tune")
        self._entries = entries = Journal(folder).entries
        fitted = entries.get("reference", {})
        with reading_fields(folder):
            self.seed, self.tolerance = int(manifest["seed"]), float(manifest["tolerance"])
            self.stock_limit = float(manifest["stock_limit"])
            self.targets = {name: float(each["target"]) for name, each in manifest["levels"].items()}
            self.rules = {name: Rules(**each["rules"]) for name, each in manifest["levels"].items()}
            self.is_fitted = bool(manifest["observed"])
            self.reference: str = fitted.get("name", manifest["reference"]["name"])
            self.reference_identity = manifest["reference"] | {"name": self.reference}
            if fitted:
                self.reference_identity["params"] = manifest["reference"]["params"] | {
                    "skill": fitted["skill"]
                }
        self.observed: Records = fitted.get("fits", [])
        self.problems: list[str] = entries.get("problems", [])
        self.tuned, self._courses, self.mistakes = map(self._by_level, ("level", "course", "mistakes"))
        against_reference, self.neighbours = entries.get("equal piles", ([], []))
        self.against_reference: Records = against_reference
        self.equal_piles: Records = [*against_reference, *self.neighbours]

    def _by_level(self, kind: str) -> dict[str, Any]:
        keys = {name: f"{kind}: {name}" for name in self.targets}
        return {name: self._entries[key] for name, key in keys.items() if key in self._entries}

    @property
    def finished(self) -> bool:
        has_evidence = {"cross-play", "equal piles"} <= self._entries.keys()
        return has_evidence and len(self.tuned) == len(self.mistakes) == len(self.targets)

    @cached_property
    def played(self) -> int:
        return sum(
            each["rate"]["games"] for key, each in self._entries.items() if key.startswith(MATCH_PREFIX)
        )

    @property
    def out_of_order(self) -> Records:
        """The matches on equal piles in which a harder level did not clearly beat an easier one."""
        return [
            each
            for each in self.neighbours
            if each["low"] <= 0.5 and self.targets[each["level"]] < self.targets[each["opponent"]]
        ]

    @property
    def in_order(self) -> bool | None:
        return not self.out_of_order if self.equal_piles else None

    @cached_property
    def levels(self) -> Records:
        return [
            {
                "level": name,
                "payoff": self.rules[name].payoff,
                **each["params"],
                "target": self.targets[name],
                **{key: each[key] for key in (*_OF_A_MATCH, "seed", "attempts")},
                "forfeits": each["counts"].get("forfeits", 0),
                "turns": self.distribution(name, "turns").mean,
                "score": self.distribution(name, "score").mean,
                "reference_score": _histogram(each["counts"], "score ").mean,
                **self._judged(name),
            }
            for name, each in self.tuned.items()
        ]

    def _judged(self, name: str) -> dict[str, float]:
        """Per game of the sample. That also says how many moves a turn and a game have."""
        sample, counts = self.mistakes.get(name, {}), self.tuned[name]["counts"]
        seconds = _ratio(
            counts.get("opponent nanoseconds", 0) / _NANOSECONDS, counts.get("opponent timed moves")
        )
        return {
            "judged_games": sample.get("games", 0),
            **{kind: _ratio(sample.get(kind, 0), sample.get("games")) for kind in MISTAKES},
            "seconds_per_turn": seconds * _ratio(sample.get("moves", 0), sample.get("turns")),
            "seconds_per_game": seconds * _ratio(sample.get("moves", 0), sample.get("games")),
        }

    @property
    def points(self) -> Records:
        return [
            {"level": name, "pace": course["pace"], **point}
            for name, course in self._courses.items()
            for point in course["points"]
        ]

    @property
    def curve(self) -> Records:
        return [
            {"level": name, "skill": skill, "win_rate": rate}
            for name, course in self._courses.items()
            for skill, rate in course["curve"]
        ]

    @property
    def paces(self) -> Records:
        return [{"level": name, **each} for name, course in self._courses.items() for each in course["paces"]]

    @property
    def cross_play(self) -> Records:
        """Of each level, first the confirming games from its own side."""
        records = []
        for each in self.levels:
            turned = {"win_rate": 1 - each["win_rate"], "low": 1 - each["high"], "high": 1 - each["low"]}
            who = {"payoff": each["payoff"], "level": each["level"], "opponent": self.reference}
            records.append(who | {key: each[key] for key in _OF_A_MATCH} | turned)
            records += [
                other for other in self._entries.get("cross-play", []) if other["level"] == each["level"]
            ]
        return records

    @property
    def endings(self) -> Records:
        return [
            {"level": name, "ending": ending, "games": games, "share": games / each["games"]}
            | {key: each["counts"].get(f"opponent {key} {ending}", 0) for key in ("wins", "draws", "losses")}
            for name, each in self.tuned.items()
            for ending in ENDINGS
            for games in [each["counts"].get(f"ending {ending}", 0)]
        ]

    def distribution(self, level: str, of: str) -> Histogram:
        return _histogram(self.tuned[level]["counts"], f"opponent {of} ")

    def histogram(self, of: str) -> Records:
        return [
            {"level": name, of: value, "games": games, "share": games / each["games"]}
            for name, each in self.tuned.items()
            for value, games in sorted(self.distribution(name, of).items())
        ]


def _histogram(counts: Mapping[str, int], prefix: str) -> Histogram:
    return Histogram(
        {int(key.removeprefix(prefix)): n for key, n in counts.items() if key.startswith(prefix)}
    )


def _ratio(amount: float, count: int | None) -> float:
    return amount / count if count else math.nan
