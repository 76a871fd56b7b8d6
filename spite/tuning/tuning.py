"""The result of tuning levels."""

import json
from dataclasses import asdict
from pathlib import Path
from types import NoneType
from typing import TYPE_CHECKING, Any, ClassVar

from spite.agents.base import Agent
from spite.agents.levels.dials import DIALS, GRADED
from spite.agents.levels.exported import ALGORITHM, ExportedLevel, LevelData
from spite.agents.levels.file import level_data_in
from spite.agents.levels.level import Level
from spite.agents.naming import load_agent
from spite.network.weights import Weights
from spite.runs.journal import JOURNAL
from spite.runs.manifest import differences, reading_fields
from spite.runs.resuming import refuse_reordering
from spite.runs.run import Fields, Run
from spite.stats.summary import MEASURES
from spite.support.display import Block, Records, for_json, frame
from spite.support.errors import InputError, unknown
from spite.support.files import PathLike
from spite.support.values import choice
from spite.tuning.tables import TuningTables
from spite.tuning.tuned_agent import AGENT_FILE, WEIGHTS_FILE, weights_file
from spite.tuning.tuning_text import tuning_blocks
from spite.tuning.verdict import reference_note, verdict_blocks, worries

if TYPE_CHECKING:
    import pandas as pd

_TABLES = ("levels", "points", "curve", "paces", "cross_play", "equal_piles", "endings")
_WRITE_AGAIN = "the same spite tune command, with this folder as --out, writes it again"


class Tuning(Run):
    """A finished or partial run of ``tune``. Get one from there or from ``load_run``.

    ``win_rate``, between ``low`` and ``high``, is the reference's in ``levels``, ``points``, ``curve`` and
    ``paces``, as the targets are. The other tables are from the level's side. With a dial of your own, the
    column ``value`` stands in the place of ``skill``.
    """

    _title = "Tuning the levels"
    _outputs = (
        JOURNAL,
        WEIGHTS_FILE,
        weights_file(GRADED, is_substitute=True),
        AGENT_FILE,
        *(f"{name}.csv" for name in (*_TABLES, "scores")),
    )
    _types: ClassVar[Fields] = {
        **dict.fromkeys(("reference", "observed", "levels", "player"), dict),
        **dict.fromkeys(("own_dial", "log"), (dict, NoneType)),
        "method": int,
        "tolerance": float,
    }

    def __init__(self, folder: PathLike) -> None:
        super().__init__(folder)
        self._found = TuningTables(self.folder, self.manifest)
        self._note = reference_note(self._found)
        self._tuned_agent: Agent | None = None  # The call that made the run has it, even if no file does.

    @classmethod
    def _check_same(cls, folder: Path, stored: Fields, fixed: Fields) -> None:
        super()._check_same(folder, stored, fixed)
        if not fixed["log"]:
            refuse_reordering(folder, stored, fixed, ["observed"])

    @property
    def finished(self) -> bool:
        return self._found.finished

    @property
    def played(self) -> int:
        """The number of games, over all stages."""
        return self._found.played

    @property
    def reference(self) -> str:
        """The reference's name, with its skill if that was fitted."""
        return self._found.reference

    @property
    def targets(self) -> dict[str, float]:
        return dict(self._found.targets)

    @property
    def levels(self) -> "pd.DataFrame":
        """A row for each confirmed level, easiest first, with the ``seed`` of the games that confirmed it.

        Mistakes are per game, and ``idle_share`` is the share of its turns in which it plays no card. After a
        fit to counted games, ``low`` and ``high`` include the fit's uncertainty, and ``reference_low`` and
        ``reference_high`` do not. Player ids add the win rates of the ``weakest_quarter``, ``all_players``
        and the ``strongest_quarter``.
        """
        return frame(self._found.levels)

    @property
    def points(self) -> "pd.DataFrame":
        """The games of each level's search, in the order played, with their ``stage``."""
        return frame(self._found.points)

    @property
    def curve(self) -> "pd.DataFrame":
        """Each level's fitted win rate along the dial."""
        return frame(self._found.curve, ["level", self._found.value_column, "win_rate"])

    @property
    def paces(self) -> "pd.DataFrame":
        """For each ``pace`` that was tried, the ``stock_share`` near the target."""
        return frame(self._found.paces)

    @property
    def cross_play(self) -> "pd.DataFrame":
        """Each level on its own piles, against the reference and against weaker and stronger players."""
        return frame(self._found.cross_play)

    @property
    def equal_piles(self) -> "pd.DataFrame":
        """On each size of pile, each level against the reference and against the next easier level."""
        return frame(self._found.equal_piles)

    @property
    def endings(self) -> "pd.DataFrame":
        """How each level's confirming games ended, and who won them."""
        return frame(self._found.endings)

    def histogram(self, of: str = "score") -> "pd.DataFrame":
        """How many confirming games had each ``"score"``, ``"margin"`` or ``"turns"``."""
        return frame(self._found.histogram(choice("of", of, MEASURES)))

    def agent(self, level: str) -> Agent:
        """A level as an agent, which plays as it did in the run."""
        levels = self._confirmed()
        if level not in levels:
            raise unknown("level", level, levels)
        if (numbers := self._numbers()) is not None:
            return ExportedLevel(level, levels[level][0], numbers)
        return self._own_agent().with_params(**self._found.tuned[level]["params"]).named(level)

    def to_dict(self) -> dict[str, Any]:
        found = self._found
        return {
            "kind": self.manifest["kind"],
            "folder": str(self.folder),
            "reference": self.reference,
            "note": self._note,
            "agent": found.agent,
            "dial": asdict(found.dial),
            "worries": worries(found),
            "players": found.players,
            "seed": found.seed,
            "tolerance": found.tolerance,
            "games": self.played,
            "finished": self.finished,
            "problems": found.problems,
            "in_order": found.in_order,
            "levels": {
                each["level"]: for_json(each) | {"params": found.tuned[each["level"]]["params"]}
                for each in found.levels
            },
            **{
                name: list(map(for_json, getattr(found, name)))
                for name in ("observed", *_TABLES)
                if name != "levels"
            },
        }

    def _confirmed(self) -> dict[str, tuple[Level, dict[str, Any]]]:
        """Every level with what was measured of it, as an export holds that."""
        found = self._found
        if found.problems:
            raise InputError(f"{self.folder}: has no levels, since {'; '.join(found.problems)}")
        if found.missing:
            raise InputError(
                f"{self.folder}: the run is unfinished, with {', '.join(found.missing)} not confirmed; "
                "the same spite tune command with this folder as --out goes on with it"
            )
        others = self._own_agent().params if found.is_own_dial else {}
        return {
            name: (
                Level(found.rules[name], each["target"], others | found.tuned[name]["params"], found.agent),
                {
                    "win_rate": each["win_rate"],
                    "interval": [each["low"], each["high"]],
                    "games": each["games"],
                },
            )
            for name, each in zip(found.tuned, found.levels, strict=True)
        }

    def _numbers(self) -> LevelData | None:
        """None for a dial of the user's own."""
        found, manifest = self._found, self.manifest | self._found.substitute
        if found.is_own_dial:
            return None
        with reading_fields(self.folder):
            dial, algorithm = DIALS.get(found.agent), manifest["algorithm"]
        if dial is None or algorithm != ALGORITHM:
            raise InputError(f"{self.folder}: the levels were tuned by a later release; upgrade the package")
        record = b""
        if dial.network:
            path = self.folder / weights_file(dial, bool(found.substitute))
            try:
                weights = Weights.read(dial.network, path)
            except InputError as error:
                raise InputError(f"{error}; {_WRITE_AGAIN}") from None
            if found.player.get("weights") != weights.sha256:
                raise InputError(
                    f"the levels were tuned with other weights than those in {path}; {_WRITE_AGAIN}"
                )
            record = weights.record.tobytes()
        with reading_fields(self.folder):
            return level_data_in(manifest, record)

    def _own_agent(self) -> Agent:
        """The agent that was tuned, if it is still the same."""
        if self._tuned_agent is None:
            path = self.folder / AGENT_FILE
            try:
                agent = load_agent(path)
            except InputError as error:
                raise InputError(f"{error}; if {self._found.agent} is in a file, {_WRITE_AGAIN}") from None
            # A path is spelt from the run's folder now.
            stored = self._found.player
            paths = {
                each.name: stored.get("params", {}).get(each.name) for each in agent.parameters if each.path
            }
            identity = json.loads(json.dumps(agent.identity() | {"params": agent.params | paths}))
            if change := next(differences(stored, identity, "agent"), None):
                raise InputError(
                    f"{self._found.agent} has changed since it was tuned in {self.folder}: {change}. "
                    "Undo the change, or tune it again into another folder"
                )
            self._tuned_agent = agent
        return self._tuned_agent

    def _provenance(self) -> dict[str, Any]:
        with reading_fields(self.folder):
            return {
                "version": self.manifest["versions"]["spite"],
                "seed": self._found.seed,
                "games": self.played,
                "tolerance": self._found.tolerance,
                "created": self.manifest["created"],
                "reference": self._found.reference_identity,
                "note": self._note,
                **({"dial": asdict(self._found.dial)} if self._found.is_own_dial else {}),
                **({"players": self._found.players} if self._found.players else {}),
            }

    def _verdict(self) -> list[Block]:
        return verdict_blocks(self._found)

    def _tables(self) -> dict[str, Records]:
        tables = {f"{name}.csv": getattr(self._found, name) for name in _TABLES}
        return tables | {"scores.csv": self._found.histogram("score")}

    def blocks(self) -> list[Block]:
        return tuning_blocks(self._found)
