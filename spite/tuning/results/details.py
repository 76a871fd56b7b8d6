"""The tables of a tuning run's report, below its summary. Every win rate is that of a level's opponent."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from spite.analysis.odd_turns import ODD_TURNS
from spite.engine.board import board_text
from spite.engine.position import View
from spite.support.display import Block, Grid, Quoted, Records, duration, for_opponent, interval_text, percent
from spite.tuning.calibration.curve import KNOTS
from spite.tuning.matches.evidence import TYPICAL
from spite.tuning.results.tables import TuningTables

_QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
_GROUPS = ("weakest_quarter", "all_players", "strongest_quarter")


def detail_sections(found: TuningTables) -> dict[str, list[Block]]:
    sections = {f"How {name} plays": list(_turns(each["examples"])) for name, each in found.turns.items()}
    sections |= {"The players": [*_observed(found), *_groups(found)], "The dial": _curves(found)}
    if found.levels:
        sections["The dial"] += _paces(found)
        sections |= {"Other opponents": [*_cross_play(found), *_equal_piles(found)], "Scores": _scores(found)}
    return sections


def _turns(examples: Mapping[str, Any]) -> Iterator[Block]:
    if typical := examples.get(TYPICAL):
        yield f"A typical turn, in seat {typical['before']['seat']}, starts here."
        yield _board(typical["before"])
        yield f"It plays {typical['moves']}."
        yield _board(typical["after"])
    for kind, text in ODD_TURNS.items():
        if odd := examples.get(kind):
            yield f"An odd turn: it {text}. Its last move from here is to {odd['moves']}."
            yield _board(odd["before"])


def _board(view: Mapping[str, Any]) -> Quoted:
    return Quoted(board_text(view), View(view))


def _observed(found: TuningTables) -> list[Block]:
    rows = [
        [
            each["opponent"],
            f"{each['observed_games']:,}" if each.get("observed_games") else "-",
            percent(each["observed"]),
            percent(each["expected"]),
            _rate_text(each) if "win_rate" in each else "-",
        ]
        for each in found.observed
    ]
    caption = (
        "What was observed, and what the fit expects of the people who played each opponent. "
        "They may be stronger or weaker than the reference, which is the typical player."
    )
    header = ["against", "games", "people win", "the fit expects", "the reference wins"]
    return [Grid(header, rows, title=caption)] if rows else []


def _groups(found: TuningTables) -> list[Block]:
    rows = [
        [each["level"], *(percent(each[group], 0) for group in _GROUPS)]
        for each in found.levels
        if _GROUPS[0] in each
    ]
    if not rows or not found.players:
        return []
    title = (
        f"How often the players will win. Their skill is {found.players['skill']:.2f} on average, with a "
        f"standard deviation of {found.players['spread']:.2f}."
    )
    return [Grid(["against", *(group.replace("_", " ") for group in _GROUPS)], rows, title=title)]


def _curves(found: TuningTables) -> list[Block]:
    values, curves = found.dial.spaced(len(KNOTS)), dict[str, list[tuple[float, float]]]()
    for each in found.curve:
        curves.setdefault(each["level"], []).append((each[found.value_column], each["win_rate"]))
    rows = [
        [name, *(percent(rate, 0) for rate in np.interp(values, *np.transpose(curve)))]
        for name, curve in curves.items()
    ]
    title = "How often the reference wins along the dial, on each level's piles."
    return (
        [Grid([found.dial.name, *(f"{value:.10g}" for value in values)], rows, title=title)] if rows else []
    )


def _rate_text(record: Mapping[str, Any]) -> str:
    return f"{percent(record['win_rate'])} ({interval_text(record)})"


def _opponents_rate(record: Mapping[str, Any]) -> str:
    """The records of matches are from the level's side."""
    return _rate_text(for_opponent(record))


def _cross_play(found: TuningTables) -> list[Block]:
    by_level = [[each for each in found.cross_play if each["level"] == name] for name in found.tuned]
    rows = [[column[0]["opponent"], *map(_opponents_rate, column)] for column in zip(*by_level, strict=True)]
    rows[0][0] = "the reference"
    title = "How often each player wins against each level, on that level's piles, with 95% intervals."
    return [Grid(["player", *found.tuned], rows, title=title)]


def _equal_piles(found: TuningTables) -> list[Block]:
    if not found.neighbours:
        return []
    sizes, games = sorted({each["payoff"] for each in found.neighbours}), found.neighbours[0]["games"]
    rows = [*_rows_by_level(found.against_reference, "the reference"), *_rows_by_level(found.neighbours)]
    title = f"How often the player wins when all levels have the same piles, in {games:,} games each."
    if found.in_order:
        title += " On each size of pile, every level clearly loses to the next harder one."
    return [Grid(["player", "against", *(f"piles of {size}" for size in sizes)], rows, labels=2, title=title)]


def _rows_by_level(records: Records, player: str = "") -> list[list[str]]:
    rows: dict[str, list[str]] = {}
    for each in records:
        rows.setdefault(each["level"], [player or each["opponent"], each["level"]]).append(
            _opponents_rate(each)
        )
    return list(rows.values())


def _scores(found: TuningTables) -> list[Block]:
    rows = [
        [
            each["level"],
            f"{each['reference_score']:.1f}",
            f"{each['score']:.1f}",
            " / ".join(map(str, found.distribution(each["level"], "score").quantiles(_QUANTILES))),
            duration(each["seconds_per_move"]),
        ]
        for each in found.levels
    ]
    header = ["against", "reference's score", "level's score", "its 5 / 25 / 50 / 75 / 95%", "time a move"]
    return [Grid(header, rows, title="The mean scores of the games that confirmed each level.")]


def _paces(found: TuningTables) -> list[Block]:
    notes = []
    for level in found.levels:
        tried = [each for each in found.paces if each["level"] == level["level"]]
        if tried[1:]:
            listed = ", ".join(f"{percent(each['stock_share'])} at pace {each['pace']}" for each in tried)
            notes.append(f"{level['level']} has pace {level['pace']}. The stock ran out in {listed}.")
    meaning = "Pace makes a level play cards that it would hoard, so that the stock lasts. It is not a speed."
    return ["\n".join([meaning, *notes])] if notes else []
