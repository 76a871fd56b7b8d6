"""The tables of a tuning run as plain records, read from its folder."""

import math
from functools import cached_property
from pathlib import Path
from typing import Any

from spite.agents.levels.dial_range import SKILL, DialRange
from spite.engine.rules import Rules
from spite.engine.state import ENDINGS
from spite.runs.manifest import reading_fields
from spite.stats.tally import Histogram
from spite.support import migrations
from spite.support.display import Records, for_opponent
from spite.support.errors import InputError
from spite.tuning.calibration.profile import CLEAR
from spite.tuning.matches.journal import RESULTS, Counts, Entry, tuning_journal

_NANOSECONDS = 1e9
_OF_A_MATCH = ("games", "win_rate", "low", "high", "stock_share")
_EXPLAINED = 0.03  # An observed rate so near the expected one is never flagged, however many games it has.


class TuningTables:
    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self.folder, self._entries = folder, (entries := tuning_journal(folder).entries)
        self.fitted: dict[str, Any] = entries.get(Entry.REFERENCE) or {}
        self.manifest = migrations.tuning_dial(manifest, entries)
        with reading_fields(folder):
            self._read(self.manifest)
        self.problems: list[str] = entries.get(Entry.PROBLEMS) or []
        self._courses = self._by_level(Entry.COURSE)
        # A level means nothing while the line that names its reference is damaged.
        self.tuned = self._by_level(Entry.LEVEL) if bool(self.fitted) == self.is_fitted else {}
        self.missing = [name for name in self.targets if name not in self.tuned]
        self._counts = {name: Counts(each["counts"]) for name, each in self.tuned.items()}
        self.turns: dict[str, Any] = entries.get(Entry.TURNS) or {}
        on_equal_piles: list[Records] = entries.get(Entry.EQUAL_PILES) or [[], []]
        self.against_reference, self.neighbours = on_equal_piles
        self.equal_piles: Records = [*self.against_reference, *self.neighbours]

    def _by_level(self, entry: Entry) -> dict[str, Any]:
        return {name: found for name in self.targets if (found := self._entries.get(entry.of(name)))}

    def _read(self, manifest: dict[str, Any]) -> None:
        self.seed, self.tolerance = int(manifest["seed"]), float(manifest["tolerance"])
        self.stock_limit = float(manifest["stock_limit"])
        self.targets = {name: float(each["target"]) for name, each in manifest["levels"].items()}
        self.rules = {name: Rules(**each["rules"]) for name, each in manifest["levels"].items()}
        if not self.targets:
            raise InputError("it has no levels")
        self.is_fitted = bool(manifest["observed"])
        self.counted = {name: each for name, each in manifest["observed"].items() if "games" in each}
        self.log = manifest["log"] and {name: int(manifest["log"][name]) for name in ("games", "players")}
        self.reference: str = self.fitted.get("name", str(manifest["reference"]["name"]))
        identity = self.fitted.get("identity", manifest["reference"])
        fitted = {"params": identity["params"] | {"skill": self.fitted["skill"]}} if self.fitted else {}
        self.reference_identity = identity | {"name": self.reference} | fitted
        own, self.player = manifest["own_dial"], manifest["player"]
        self.is_own_dial = own is not None
        self.agent = str((own if self.is_own_dial else self.player)["agent"])
        self.dial = (
            DialRange(str(own["name"]), float(own["low"]), float(own["high"]), own["whole"])
            if self.is_own_dial
            else SKILL
        )
        self.value_column = "value" if self.is_own_dial else "skill"

    @property
    def finished(self) -> bool:
        has_evidence = Entry.CROSS_PLAY in self._entries and Entry.EQUAL_PILES in self._entries
        return has_evidence and not (self.problems or self.missing) and len(self._courses) == len(self.tuned)

    @property
    def note(self) -> str:
        """What the reference is, for whoever reads a win rate."""
        model = f"The reference, {self.reference}, is a model"
        if self.log:
            return f"{model}, fitted to {log_text(self.log)}."
        if self.is_fitted:
            return f"{model}. Only its win rate is fitted to what was observed."
        if self.reference_identity.get("agent") == "casual":
            return f"{model} of a casual player. It was not fitted to people."
        return f"The reference is {self.reference}. People may find the levels easier or harder than it does."

    @property
    def observed(self) -> Records:
        return [each | {"unexplained": _is_unexplained(each)} for each in self.fitted.get("fits", [])]

    @property
    def players(self) -> dict[str, Any] | None:
        """The fit to counted games, on the reference's dial."""
        if not (self.log and self.fitted):
            return None
        return self.log | {name: self.fitted[name] for name in ("skill", "skill_interval", "spread", "quits")}

    @property
    def reversals(self) -> dict[str, Records]:
        return {name: each["reversal"] for name, each in self._courses.items() if each.get("reversal")}

    @cached_property
    def played(self) -> int:
        matches = (each for key, each in self._entries.items() if key.startswith(Entry.MATCH))
        return sum(each["rate"]["games"] for each in matches)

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
                **self._settings(each["params"]),
                "target": self.targets[name],
                **{key: each[key] for key in (*_OF_A_MATCH, "seed", "attempts")},
                **_for_players(each),
                "turns": self.distribution(name, "turns").mean,
                "score": self.distribution(name, "score").mean,
                "reference_score": self._counts[name].histogram("score").mean,
                "seconds_per_move": _seconds_per_move(self._counts[name]),
            }
            for name, each in self.tuned.items()
        ]

    def _settings(self, params: dict[str, Any]) -> dict[str, Any]:
        """A user's parameter may have the name of another column."""
        return {"dial": self.dial.name, "value": params[self.dial.name]} if self.is_own_dial else params

    @property
    def points(self) -> Records:
        return [
            {"level": name, "pace": course["pace"]}
            | {self.value_column if key == "skill" else key: value for key, value in point.items()}
            for name, course in self._courses.items()
            for point in course["points"]
        ]

    @property
    def curve(self) -> Records:
        return [
            {"level": name, self.value_column: value, "win_rate": rate}
            for name, course in self._courses.items()
            for value, rate in course["curve"]
        ]

    @property
    def paces(self) -> Records:
        return [{"level": name, **each} for name, course in self._courses.items() for each in course["paces"]]

    @property
    def odd_turns(self) -> Records:
        return [
            {"level": name, "games": each["games"], **each["odd_turns"]} for name, each in self.turns.items()
        ]

    @property
    def cross_play(self) -> Records:
        """Of each level, first the confirming games from its own side."""
        records = []
        others = self._entries.get(Entry.CROSS_PLAY) or []
        for name, each in self.tuned.items():
            who = {"payoff": self.rules[name].payoff, "level": name, "opponent": self.reference}
            records.append(who | for_opponent({key: each[key] for key in _OF_A_MATCH}))
            records += [other for other in others if other["level"] == name]
        return records

    @property
    def endings(self) -> Records:
        return [
            {"level": name, "ending": ending, "games": games, "share": games / each["games"]}
            | {key: self._counts[name][f"opponent {key} {ending}"] for key in RESULTS}
            for name, each in self.tuned.items()
            for ending in ENDINGS
            for games in [self._counts[name][f"ending {ending}"]]
        ]

    def distribution(self, level: str, of: str) -> Histogram:
        return self._counts[level].histogram(f"opponent {of}")

    def histogram(self, of: str) -> Records:
        return [
            {"level": name, of: value, "games": games, "share": games / each["games"]}
            for name, each in self.tuned.items()
            for value, games in sorted(self.distribution(name, of).items())
        ]


def log_text(log: dict[str, int]) -> str:
    games, players = log["games"], log["players"]
    of_whom = f" of {players:,} {'players' if players > 1 else 'player'}" if players else ""
    return f"{games:,} observed {'games' if games > 1 else 'game'}{of_whom}"


def _for_players(level: dict[str, Any]) -> dict[str, float]:
    """After a fit to counted games, ``low`` and ``high`` include the uncertainty of that fit."""
    if "players" not in level:
        return {}
    return {"reference_low": level["low"], "reference_high": level["high"], **level["players"]}


def _is_unexplained(fit: dict[str, Any]) -> bool:
    rate, games = fit["expected"], fit.get("observed_games")
    variance = rate * (1 - rate) * (1 / fit["games"] + (1 / games if games else 0))
    return bool(abs(fit["observed"] - rate) > max(CLEAR * math.sqrt(variance), _EXPLAINED))


def _seconds_per_move(counts: Counts) -> float:
    moves = counts["opponent timed moves"]
    return counts["opponent nanoseconds"] / _NANOSECONDS / moves if moves else math.nan
