"""The tables of a tuning run as plain records, read from its folder."""

import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from spite.engine.rules import Rules
from spite.engine.state import ENDINGS
from spite.runs.manifest import reading_fields
from spite.stats.tally import Histogram
from spite.support.display import Records
from spite.tuning.blunders import MISTAKES
from spite.tuning.counts import Counts
from spite.tuning.journal import Entry, TuningJournal

_NANOSECONDS = 1e9
_OF_A_MATCH = ("games", "win_rate", "low", "high", "stock_share")


class TuningTables:
    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self.journal = journal = TuningJournal(folder)
        fitted = journal.get(Entry.REFERENCE) or {}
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
        self.problems: list[str] = journal.get(Entry.PROBLEMS) or []
        self.tuned, self._courses, self.mistakes = (
            journal.by_name(entry, self.targets) for entry in (Entry.LEVEL, Entry.COURSE, Entry.MISTAKES)
        )
        self._counts = {name: Counts.summed([each["counts"]]) for name, each in self.tuned.items()}
        on_equal_piles: Sequence[Records] = journal.get(Entry.EQUAL_PILES) or ([], [])
        self.against_reference, self.neighbours = on_equal_piles
        self.equal_piles: Records = [*self.against_reference, *self.neighbours]

    @property
    def finished(self) -> bool:
        has_evidence = None not in map(self.journal.get, (Entry.CROSS_PLAY, Entry.EQUAL_PILES))
        return has_evidence and len(self.tuned) == len(self.mistakes) == len(self.targets)

    @cached_property
    def played(self) -> int:
        return sum(each["rate"]["games"] for each in self.journal.matches())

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
                "forfeits": self._counts[name].forfeits,
                "turns": self.distribution(name, "turns").mean,
                "score": self.distribution(name, "score").mean,
                "reference_score": self._counts[name].agents_score.mean,
                **self._judged(name),
            }
            for name, each in self.tuned.items()
        ]

    def _judged(self, name: str) -> dict[str, float]:
        """Per game of the sample. That also says how many moves a turn and a game have."""
        sample, counts = self.mistakes.get(name, {}), self._counts[name]
        seconds = _ratio(counts.nanoseconds / _NANOSECONDS, counts.timed_moves)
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
                other for other in self.journal.get(Entry.CROSS_PLAY) or [] if other["level"] == each["level"]
            ]
        return records

    @property
    def endings(self) -> Records:
        return [
            {"level": name, "ending": ending, "games": games, "share": games / each["games"]}
            | {key: getattr(self._counts[name], key)[ending] for key in ("wins", "draws", "losses")}
            for name, each in self.tuned.items()
            for ending in ENDINGS
            for games in [self._counts[name].endings[ending]]
        ]

    def distribution(self, level: str, of: str) -> Histogram:
        return getattr(self._counts[level], of)

    def histogram(self, of: str) -> Records:
        return [
            {"level": name, of: value, "games": games, "share": games / each["games"]}
            for name, each in self.tuned.items()
            for value, games in sorted(self.distribution(name, of).items())
        ]


def _ratio(amount: float, count: int | None) -> float:
    return amount / count if count else math.nan
