"""Whether two stored runs had the same agent. Nothing of the agent is run to find out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from spite.arena.probe import Probe
from spite.engine.state import BY_FORFEIT
from spite.jit.decorators import Array
from spite.runs.manifest import differences
from spite.runs.probes import stored_probes
from spite.runs.store.parts import ignore
from spite.runs.store.stored import StoredGames

_GAMES_COMPARED = 1000


@dataclass(frozen=True)
class Entrant:
    """One agent of a stored run."""

    run: StoredGames
    name: str
    probe: Probe | None

    @property
    def identity(self) -> dict[str, Any]:
        return self.run.manifest["agents"][self.name]

    def is_same_agent(self, other: "Entrant") -> bool:
        if any(differences(other.identity, self.identity, "")):
            return False
        # The contents are all that is known of an object, so they must be equal even if they are unchecked.
        if "source" not in self.identity and self.identity.get("contents") != other.identity.get("contents"):
            return False
        if self.probe and other.probe and self.probe.change_since(other.probe):
            return False
        is_program = not self.identity.keys().isdisjoint(("source", "contents", "files"))
        is_random = any(probe and not probe.repeats_itself for probe in (self.probe, other.probe))
        return not is_program or is_random or not self._games_differ(other)

    def _games_differ(self, other: "Entrant") -> bool:
        """Whether the two runs played the same games, and some of this agent's came out otherwise."""
        ours, theirs = self.run, other.run
        if any(ours.manifest[field] != theirs.manifest[field] for field in ("seed", "same_deals", "tables")):
            return False
        if any(differences(ours.manifest["agents"], theirs.manifest["agents"], "")):
            return False  # Another agent may be the cause.
        both = self.first_games.keys() & other.first_games.keys()
        return any(self.first_games[game] != other.first_games[game] for game in both)

    @cached_property
    def first_games(self) -> dict[int, tuple[int, ...]]:
        """The length of each, and the winner. A forfeit may have been caused by a busy machine."""
        batch = next(self.run.batches(ignore), None)
        rows: Array = batch.rows[:_GAMES_COMPARED] if batch else self.run.schedule.rows(range(0))
        seated = rows["agents"][:, : self.run.rules.players]
        is_seated = (seated == self.run.names.index(self.name)).any(axis=1)
        rows = rows[is_seated & (rows["ending"] != BY_FORFEIT)]
        return {game: tuple(rest) for game, *rest in rows[["game", "turns", "moves", "winner"]].tolist()}


def entrants_of(run: StoredGames) -> list[Entrant]:
    probes = stored_probes(run.folder, len(run.names)) or [None] * len(run.names)
    return [Entrant(run, name, probe) for name, probe in zip(run.names, probes, strict=True)]
