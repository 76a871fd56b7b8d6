"""The games of a tournament, comparison or rating on disk, for reading."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from spite.arena.batch import Batch
from spite.arena.positions import Positions
from spite.arena.schedule import Schedule, Stretches
from spite.arena.setup import Setup
from spite.engine.rules import Rules
from spite.engine.seeds import seed_for
from spite.runs.manifest import read_manifest, reading_fields
from spite.runs.store import game_rows
from spite.runs.store.parts import GAMES, MAX_GAMES, DamagedPart, OnDamage, Part, whole_parts
from spite.runs.store.positions import positions_field, stored_positions
from spite.support.errors import InputError
from spite.support.fields import Json
from spite.support.files import PathLike
from spite.support.progress import notice
from spite.support.values import seed_number, truth, whole_number


def describe(setup: Setup) -> dict[str, Any]:
    """The fields of a manifest that decide the games."""
    return {
        "rules": setup.rules.to_dict(),
        "seed": setup.seed,
        "agents": {agent.name: agent.identity() for agent in setup.agents},
        "tables": [[setup.names[agent] for agent in table] for table in setup.schedule.tables],
        "same_deals": setup.schedule.same_deals,
        "positions": positions_field(setup.positions),
    }


def leave_out(part: Part, damage: DamagedPart) -> None:
    notice(f"{damage}. Its games are left out; running the same command into its folder plays them again.")


@dataclass(frozen=True)
class StoredGames:
    folder: Path
    manifest: dict[str, Any]
    rules: Rules
    names: list[str]
    schedule: Schedule
    seed: int
    planned: int  # Games in all.

    @classmethod
    def open(cls, folder: PathLike, manifest: dict[str, Any] | None = None) -> "StoredGames":
        folder, manifest = Path(folder), manifest or read_manifest(folder)
        if manifest["kind"] == "rating":
            return RatedGames.of(folder, manifest)
        if "tables" not in manifest and manifest["kind"] not in ("tournament", "comparison"):
            raise InputError(f"{folder}: this {manifest['kind']} has no games folder of its own")
        with reading_fields(folder):
            rules, names = Rules.load(dict(manifest["rules"])), list(manifest["agents"].keys())
            tables = tuple(tuple(map(names.index, table)) for table in manifest["tables"])
            schedule = Schedule(tables, same_deals=truth("same_deals", manifest["same_deals"]))
            if not all(isinstance(identity, dict) for identity in manifest["agents"].values()):
                raise InputError("each of the agents must be an object")
            if manifest["positions"] is not None:
                whole_number("positions.count", manifest["positions"]["count"], 1)
            if {len(table) for table in schedule.tables} != {rules.players}:
                raise InputError(f"each of the tables must seat {rules.players}")
            planned = whole_number("games", manifest["games"], 1, MAX_GAMES) * len(schedule.tables)
            return cls(folder, manifest, rules, names, schedule, seed_number(manifest["seed"]), planned)

    @cached_property
    def positions(self) -> Positions:
        return stored_positions(self.folder, self.manifest["positions"])

    def seed_of(self, game: int) -> int:
        return self.seed

    def batches(self, on_damage: OnDamage = leave_out) -> Iterator[Batch]:
        """The stored games in order, a part at a time."""
        return (batch for _, batch in whole_parts(self.folder / GAMES, self.decode, on_damage))

    def decode(self, games: range, file: Any, details: Json) -> Batch:
        return game_rows.decode(self.schedule, games, file, details)


def suite_seed(suite: str, opponent: str) -> int:
    """In a rating, every opponent is met on deals of its own."""
    return seed_for(0, f"{suite} {opponent}")


class RatedGames(StoredGames):
    """The games of a rating, with a table for each opponent. All their moves are recorded."""

    schedule: Stretches
    positions = ()

    @classmethod
    def of(cls, folder: Path, manifest: dict[str, Any]) -> "RatedGames":
        with reading_fields(folder):
            rules, agent = Rules.load(dict(manifest["rules"])), str(next(iter(manifest["agents"].keys())))
            opponents = list(manifest["opponents"].keys())
            tables = tuple((0, 1 + table) * (rules.players // 2) for table in range(len(opponents)))
            stretches = tuple(
                (opponents.index(name), range(*(whole_number("a game", end, 0, MAX_GAMES) for end in ends)))
                for name, *ends in manifest.get("stretches", ())
            )
            schedule = Stretches(tables, stretches=stretches)
            names = [agent, *(f"{name} #2" if name == agent else name for name in opponents)]
            return cls(folder, manifest, rules, names, schedule, 0, schedule.games)

    def seed_of(self, game: int) -> int:
        table = int(self.schedule.table_of(game))
        return suite_seed(self.manifest["suite"], list(self.manifest["opponents"])[table])
