"""The entries of a tuning run's journal. Their keys are part of the stored format, and only made here."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Any

from spite.runs.journal import Journal
from spite.support import migrations


class Entry(StrEnum):
    MATCH = "match"  # One for each piece of a match.
    LEVEL = "level"  # These two are by level.
    COURSE = "course"
    REFERENCE = "reference"
    PROBLEMS = "problems"
    TURNS = "turns"
    CROSS_PLAY = "cross-play"
    EQUAL_PILES = "equal piles"


class TuningJournal:
    def __init__(self, folder: Path) -> None:
        self.folder, self._journal = folder, Journal(folder)
        self.entries = self._journal.entries = migrations.tuning_journal(self._journal.entries)

    def get(self, entry: Entry, name: str = "") -> Any:
        """None if it is not there yet."""
        return self.entries.get(_key(entry, name))

    def add(self, entry: Entry, value: Any, name: str = "") -> None:
        self._journal.add(_key(entry, name), value)

    def by_name(self, entry: Entry, names: Iterable[str]) -> dict[str, Any]:
        return {name: found for name in names if (found := self.get(entry, name)) is not None}

    def matches(self) -> list[dict[str, Any]]:
        return [each for key, each in self.entries.items() if key.startswith(Entry.MATCH)]


def _key(entry: Entry, name: str) -> str:
    return f"{entry}: {name}" if name else str(entry)
