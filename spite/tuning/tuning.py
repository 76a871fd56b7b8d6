"""The result of tuning levels."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from types import NoneType
from typing import Any, ClassVar

from spite.agents.base import Agent
from spite.runs.journal import JOURNAL
from spite.runs.manifest import refuse_reordering
from spite.runs.run import Fields, Run
from spite.stats.summary import MEASURES
from spite.support.display import Block, DataFrame, Records, for_json, frame
from spite.support.errors import InputError
from spite.support.files import PathLike
from spite.support.values import choice
from spite.tuning.results.confirmed import ConfirmedLevels
from spite.tuning.results.details import detail_sections
from spite.tuning.results.summary import summary_blocks
from spite.tuning.results.tables import TuningTables
from spite.tuning.results.warnings import warnings_about
from spite.tuning.task.task import METHOD
from spite.tuning.task.tuned_agent import AGENT_FILE, WEIGHTS_FILE

_TABLES = ("levels", "points", "curve", "paces", "cross_play", "equal_piles", "endings", "odd_turns")


class Tuning(Run):
    """A finished or partial run of ``tune``. Get one from there or from ``load_run``.

    ``win_rate``, between ``low`` and ``high``, is the reference's in ``levels``, ``points``, ``curve`` and
    ``paces``, as the targets are. The other tables are from the level's side. With a dial of your own, the
    column ``value`` stands in the place of ``skill``.
    """

    title = "Tuning the levels"
    outputs = (JOURNAL, WEIGHTS_FILE, AGENT_FILE, *(f"{name}.csv" for name in (*_TABLES, "scores")))
    field_types: ClassVar[Fields] = {
        **dict.fromkeys(("reference", "observed", "levels", "player"), dict),
        **dict.fromkeys(("own_dial", "log"), (dict, NoneType)),
        "method": int,
        "tolerance": float,
    }

    def __init__(self, folder: PathLike, agent: Agent | None = None) -> None:
        super().__init__(folder)
        self.found = TuningTables(self.folder, self.manifest)
        self.confirmed = ConfirmedLevels(self.found, agent)

    @classmethod
    def check_same(cls, folder: Path, stored: Fields, fixed: Fields) -> None:
        if cls(folder).found.manifest["method"] != METHOD:
            raise InputError(
                f"{folder}: was begun with another release's method of tuning, so it cannot go on. "
                "It can still be shown, and exported if its levels are confirmed. To tune them again, "
                "give the same command another --out"
            )
        super().check_same(folder, stored, fixed)
        if not fixed["log"]:
            refuse_reordering(folder, stored, fixed, "observed")

    @property
    def finished(self) -> bool:
        return self.found.finished

    @property
    def played(self) -> int:
        """The number of games, over all stages."""
        return self.found.played

    @property
    def reference(self) -> str:
        """The reference's name, with its skill if that was fitted."""
        return self.found.reference

    @property
    def targets(self) -> dict[str, float]:
        return dict(self.found.targets)

    @property
    def levels(self) -> DataFrame:
        """A row for each confirmed level, easiest first, with the ``seed`` of the games that confirmed it.

        After a fit to counted games, ``low`` and ``high`` include the fit's uncertainty, and
        ``reference_low`` and ``reference_high`` do not. Player ids add the win rates of the
        ``weakest_quarter``, ``all_players`` and the ``strongest_quarter``.
        """
        return frame(self.found.levels)

    @property
    def points(self) -> DataFrame:
        """The games of each level's search, in the order played, with their ``stage``."""
        return frame(self.found.points)

    @property
    def curve(self) -> DataFrame:
        """Each level's fitted win rate along the dial."""
        return frame(self.found.curve, ["level", self.found.value_column, "win_rate"])

    @property
    def paces(self) -> DataFrame:
        """For each ``pace`` that was tried, the ``stock_share`` near the target."""
        return frame(self.found.paces)

    @property
    def cross_play(self) -> DataFrame:
        """Each level on its own piles, against the reference and against weaker and stronger players."""
        return frame(self.found.cross_play)

    @property
    def equal_piles(self) -> DataFrame:
        """On each size of pile, each level against the reference and against the next easier level."""
        return frame(self.found.equal_piles)

    @property
    def endings(self) -> DataFrame:
        """How each level's confirming games ended, and who won them."""
        return frame(self.found.endings)

    @property
    def odd_turns(self) -> DataFrame:
        """Each level's odd turns a game against the reference: ``king``, ``ace``, ``short`` and ``stall``."""
        return frame(self.found.odd_turns)

    def histogram(self, of: str = "score") -> DataFrame:
        """How many confirming games had each ``"score"``, ``"margin"`` or ``"turns"``."""
        return frame(self.found.histogram(choice("of", of, MEASURES)))

    def agent(self, level: str) -> Agent:
        """A level as an agent, which plays as it did in the run."""
        return self.confirmed.agent(level)

    def to_dict(self) -> dict[str, Any]:
        found = self.found
        return {
            "kind": self.manifest["kind"],
            "folder": str(self.folder),
            "reference": self.reference,
            "note": found.note,
            "agent": found.agent,
            "dial": asdict(found.dial),
            "worries": warnings_about(found),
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

    def conclusion(self) -> list[Block]:
        return self.blocks()

    def report_sections(self) -> Mapping[str, list[Block]]:
        return detail_sections(self.found)

    def csv_tables(self) -> dict[str, Records]:
        tables = {f"{name}.csv": getattr(self.found, name) for name in _TABLES}
        return tables | {"scores.csv": self.found.histogram("score")}

    def blocks(self) -> list[Block]:
        return summary_blocks(self.found)
