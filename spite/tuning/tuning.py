"""The result of tuning levels."""

from typing import TYPE_CHECKING, Any

from spite.agents.base import Agent
from spite.agents.levels.dials import SKILLED
from spite.agents.levels.exported import ALGORITHM, ExportedLevel, LevelData
from spite.agents.levels.file import level_data_in
from spite.agents.levels.level import Level
from spite.network.weights import Weights
from spite.runs.journal import JOURNAL
from spite.runs.manifest import reading_fields
from spite.runs.run import Run
from spite.stats.summary import MEASURES
from spite.support.display import Block, Records, for_json, frame
from spite.support.errors import InputError, unknown
from spite.support.files import PathLike
from spite.support.values import choice
from spite.tuning.tables import TuningTables
from spite.tuning.tuning_text import reference_note, tuning_blocks

if TYPE_CHECKING:
    import pandas as pd

WEIGHTS_FILE = "levels.weights"

_TABLES = ("levels", "points", "curve", "paces", "cross_play", "equal_piles", "endings")


class Tuning(Run):
    """A finished or partial run of ``tune``. Get one from there or from ``load_run``.

    ``win_rate``, between ``low`` and ``high``, is the reference's in ``levels``, ``points``, ``curve`` and
    ``paces``, as the targets are. Everything else is from the level's side.
    """

    _title = "Tuning the levels"
    _outputs = (JOURNAL, WEIGHTS_FILE, *(f"{name}.csv" for name in (*_TABLES, "scores")))

    def __init__(self, folder: PathLike) -> None:
        super().__init__(folder)
        self._found = TuningTables(self.folder, self.manifest)
        self._note = reference_note(self._found)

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
        """A row for each confirmed level, easiest first. Mistakes are per game."""
        return frame(self._found.levels)

    @property
    def points(self) -> "pd.DataFrame":
        """The games that each level's curve was fitted to, in the order played, with their ``stage``."""
        return frame(self._found.points)

    @property
    def curve(self) -> "pd.DataFrame":
        """Each level's fitted win rate by ``skill``."""
        return frame(self._found.curve, ["level", "skill", "win_rate"])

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
        return ExportedLevel(level, levels[level][0], self._numbers())

    def to_dict(self) -> dict[str, Any]:
        found = self._found
        return {
            "kind": self.manifest["kind"],
            "folder": str(self.folder),
            "reference": self.reference,
            "note": self._note,
            "seed": found.seed,
            "tolerance": found.tolerance,
            "games": self.played,
            "finished": self.finished,
            "problems": found.problems,
            "in_order": found.in_order,
            "levels": {each["level"]: for_json(each) for each in found.levels},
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
        if len(found.tuned) < len(found.targets):
            missing = ", ".join(name for name in found.targets if name not in found.tuned)
            raise InputError(
                f"{self.folder}: the run is unfinished, with {missing} not confirmed; "
                "the same spite tune command with this folder as --out goes on with it"
            )
        return {
            name: (
                Level(found.rules[name], found.targets[name], each["params"]),
                {
                    "win_rate": each["win_rate"],
                    "interval": [each["low"], each["high"]],
                    "games": each["games"],
                },
            )
            for name, each in found.tuned.items()
        }

    def _numbers(self) -> LevelData:
        weights, manifest = Weights.read(SKILLED.network, self.folder / WEIGHTS_FILE), self.manifest
        with reading_fields(self.folder):
            if manifest["algorithm"] != ALGORITHM:
                raise InputError(
                    "the levels were tuned with a later version of the search; upgrade the package"
                )
            if manifest["player"]["weights"] != weights.sha256:
                raise InputError(f"the levels were tuned with other weights than those in {WEIGHTS_FILE}")
            return level_data_in(manifest, weights.record.tobytes())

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
            }

    def _tables(self) -> dict[str, Records]:
        tables = {f"{name}.csv": getattr(self._found, name) for name in _TABLES}
        return tables | {"scores.csv": self._found.histogram("score")}

    def _blocks(self) -> list[Block]:
        return tuning_blocks(self._found)
