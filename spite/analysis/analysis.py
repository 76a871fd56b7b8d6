"""What ``spite analyse`` finds, and its file in the run's folder."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from spite.analysis.reviews import KINDS
from spite.analysis.turns import turn_from
from spite.analysis.wording import plan_text
from spite.engine.board import board_text
from spite.engine.game import Game
from spite.engine.position import View
from spite.runs.folder import safe_name
from spite.support.display import Block, DataFrame, Displayable, Grid, Quoted, Records, frame
from spite.support.errors import InputError, SpiteError, located
from spite.support.fields import check_format
from spite.support.files import MEGABYTE, read_json, write_atomically, writing_into
from spite.support.progress import notice

ANALYSIS_FORMAT = 1
_FOLDER = "analysis"
_MAX_BYTES = 20 * MEGABYTE


class Analysis(Displayable):
    """The mistakes of an ``agent`` in so many ``games``. Get one from ``analyse``.

    Losses are in pay-off cards of lead at the end of a game. Intervals are 95%, and NaN for a single game.
    """

    def __init__(self, found: Mapping[str, Any]) -> None:
        self._found = found
        self.agent, self.games = str(found["agent"]), int(found["games"])
        self.loss_per_game = float(found["loss_per_game"])
        self.interval = _bounds(found)

    @property
    def kinds(self) -> DataFrame:
        """The loss by kind of mistake, the costliest first."""
        return _frame(self._found["kinds"])

    @property
    def phases(self) -> DataFrame:
        """The loss in each third of the leader's pay-off pile."""
        return _frame(self._found["phases"])

    @property
    def worst(self) -> DataFrame:
        """The worst decisions. A ``view`` draws itself in a notebook, and the toolkit takes it."""
        return frame([each | {"view": self._view(each)} for each in self._found["worst"]])

    @property
    def course(self) -> DataFrame:
        """For the game of the worst decision: the winning ``chance`` at each turn, and what changed it."""
        return frame(self._found["course"]["turns"])

    def to_dict(self) -> dict[str, Any]:
        return json.loads(json.dumps(self._found))

    def _view(self, decision: Mapping[str, Any]) -> View:
        return Game.sample(decision["view"], self._found["rules"], seed=0).view()

    def _summary(self) -> list[Block]:
        found = self._found
        games = f"{self.games:,} games" if self.games > 1 else f"game {found['course']['game']}"
        interval = f" (95% interval: {_interval_text(found)})" if self.games > 1 else ""
        heading = f"{self.agent} loses {self.loss_per_game:z.2f} cards a game{interval}, in {games}."
        method = f"These are pay-off cards of final lead, against the plans of {found['judge']}."
        kinds = [[each["kind"], KINDS[each["kind"]], *_cells(each)] for each in found["kinds"]]
        phases = [[each["phase"], *_cells(each)] for each in found["phases"]]
        figures = ["cards a game", "95% interval", "mistakes a game"]
        return [
            f"{heading}\n{method}",
            Grid(["kind", "meaning", *figures], kinds, 2),
            Grid(["phase", *figures], phases),
        ]

    def _decision(self, each: Mapping[str, Any]) -> list[Block]:
        view = self._view(each)
        place = f"Game {each['game']}, turn {each['turn']}, seat {view['seat']}"
        lines = [_plan_line(label, view, each[label.lower()]) for label in ("Played", "Better")]
        above = f"{place}: {KINDS[each['kind']]}. It cost {_cost_text(each)}."
        return [above, Quoted(board_text(view), view), "\n".join([*lines, each["reason"]])]

    def blocks(self) -> list[Block]:
        return [*self._summary(), *(block for each in self._found["worst"] for block in self._decision(each))]

    def __repr__(self) -> str:
        return f"<Analysis of {self.agent}: {self.loss_per_game:.2f} cards lost a game>"


def _plan_line(label: str, view: View, moves: list[str]) -> str:
    return f"{label}: {plan_text(turn_from(Game.sample(view, seed=0), moves))} ({' '.join(moves)})."


def _cost_text(decision: Mapping[str, Any]) -> str:
    """A win that was missed may well come a turn later, and then costs no card."""
    cards, points = round(decision["loss"], 1), round(100 * decision["chance_lost"])
    costs = [f"{cards:.1f} cards"] if cards > 0 else []
    costs += [f"{points}% of winning chance"] if points > 0 else []
    return " and ".join(costs) or ("a certain win" if decision["kind"] == "missed_win" else "very little")


def _bounds(record: Mapping[str, Any]) -> tuple[float, float]:
    low, high = (float("nan" if bound is None else bound) for bound in record["interval"])
    return low, high


def _interval_text(record: Mapping[str, Any]) -> str:
    return "-" if None in record["interval"] else "{:z.2f} to {:z.2f}".format(*record["interval"])


def _cells(record: Mapping[str, Any]) -> list[str]:
    return [f"{record['loss_per_game']:z.2f}", _interval_text(record), f"{record['mistakes_per_game']:.1f}"]


def _frame(records: Records) -> DataFrame:
    rows = [each | dict(zip(("low", "high"), _bounds(each), strict=True)) for each in records]
    return frame(rows).drop(columns="interval")


def store(analysis: Analysis, folder: Path, game: int | None) -> None:
    """Keep it for the report. It replaces the last one of the same agent and ``game``."""
    name = f"{safe_name(analysis.agent, 40)}-{zlib.crc32(analysis.agent.encode(errors='replace')):08x}"
    path = folder / _FOLDER / f"{name}{'' if game is None else f'-game-{game}'}.json"
    try:
        with writing_into(path.parent):
            write_atomically(path, json.dumps({"format": ANALYSIS_FORMAT, **analysis.to_dict()}))
    except (SpiteError, OSError) as error:
        notice(f"The findings are not kept for the report: {error}")


def stored_analyses(folder: Path) -> dict[str, Analysis]:
    """By the names of their files. A damaged one is left out with a notice."""
    found = {}
    for path in sorted((folder / _FOLDER).glob("*.json"), key=lambda path: path.stem):
        try:
            found[path.stem] = _read(path)
        except InputError as error:
            notice(f"{error}. It is left out; run spite analyse again.")
    return found


def _read(path: Path) -> Analysis:
    data = read_json(path, _MAX_BYTES)
    with located(path):
        try:
            check_format(data.pop("format", None), ANALYSIS_FORMAT)
            analysis = Analysis(data)
            str(analysis), analysis.course[["turn", "chance", "mistake", "others", "luck"]].astype(float)
        except InputError:
            raise
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"a field is missing or damaged: {error}") from None
    return analysis
