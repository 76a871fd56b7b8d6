"""How a tuning run reads, in a terminal or a notebook. Every win rate is that of a level's opponent."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from spite.agents.levels.dials import COMPACT, GRADED, SKILLED
from spite.runs.summary_text import rules_text
from spite.support.display import Block, Grid, Records, duration, interval_text, percent, rate_cells
from spite.tuning.blunders import BLUNDER
from spite.tuning.curve import KNOTS
from spite.tuning.tables import TuningTables
from spite.tuning.verdict import verdict_blocks

_QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
_FAULTS = {
    "blunders": "blunders",
    "missed_wins": "missed wins",
    "unsafe_turns": "unsafe turns",
    "passed_payoffs": "pay-off cards passed over",
    "absurd_discards": "absurd discards",
}
_GROUPS = ("weakest_quarter", "all_players", "strongest_quarter")


def tuning_blocks(found: TuningTables) -> list[Block]:
    blocks = [*verdict_blocks(found), _heading(found), *_observed(found), *_groups(found), *_curves(found)]
    if found.levels:
        blocks += [
            *_cross_play(found),
            *_equal_piles(found),
            *_games(found),
            *_paces(found),
            *_mistakes(found),
        ]
    return blocks


def _heading(found: TuningTables) -> str:
    count = f"{len(found.tuned)} of " * (not found.finished) + str(len(found.targets))
    rules = next(iter(found.rules.values()))
    under = rules_text(rules).replace(f", piles of {rules.payoff}", "")
    levels = "levels" if len(found.targets) > 1 else "level"
    lines = [
        f"{count} {levels} tuned in {found.played:,} games, on {found.agent}, {under}, seed {found.seed}"
    ]
    if found.substitute:
        lines.append(
            f"These players are beyond the range of the default dial, so {found.agent} took its place."
        )
    if rules.players > 2:
        lines.append(
            "The reference has one seat and the level the others; they are compared by pay-off cards left."
        )
    return "\n".join(lines)


def _observed(found: TuningTables) -> list[Block]:
    header = ["against", "people win", "in games", "the reference wins", "95% interval"]
    rows = [
        [each["opponent"], percent(each["observed"]), f"{games:,}" if games else "-", *rate_cells(each)]
        for each in found.observed
        for games in [each.get("observed_games")]
    ]
    return (
        ["What was observed, and how well the fitted reference matches it.", Grid(header, rows)]
        if rows
        else []
    )


def _groups(found: TuningTables) -> list[Block]:
    rows = [
        [each["level"], *(percent(each[group], 0) for group in _GROUPS)]
        for each in found.levels
        if _GROUPS[0] in each
    ]
    if not rows or not found.players:
        return []
    return [
        f"How often the players will win. Their skill is {found.players['skill']:.2f} on average, with a "
        f"standard deviation of {found.players['spread']:.2f}.",
        Grid(["against", *(group.replace("_", " ") for group in _GROUPS)], rows),
    ]


def _curves(found: TuningTables) -> list[Block]:
    values, curves = found.dial.spaced(len(KNOTS)), dict[str, list[tuple[float, float]]]()
    for each in found.curve:
        curves.setdefault(each["level"], []).append((each[found.value_column], each["win_rate"]))
    rows = [
        [name, *(percent(rate, 0) for rate in np.interp(values, *np.transpose(curve)))]
        for name, curve in curves.items()
    ]
    grid = Grid([found.dial.name, *(f"{value:.10g}" for value in values)], rows)
    return ["How often the reference wins along the dial, on each level's piles.", grid] if rows else []


def _opponents_rate(record: Mapping[str, Any]) -> str:
    """The records of matches are from the level's side."""
    interval = interval_text({"low": 1 - record["high"], "high": 1 - record["low"]})
    return f"{percent(1 - record['win_rate'])} ({interval})"


def _cross_play(found: TuningTables) -> list[Block]:
    by_level = [[each for each in found.cross_play if each["level"] == name] for name in found.tuned]
    rows = [[column[0]["opponent"], *map(_opponents_rate, column)] for column in zip(*by_level, strict=True)]
    rows[0][0] = "the reference"
    return [
        "How often each player wins against each level, on that level's piles, with 95% intervals.",
        Grid(["player", *found.tuned], rows),
    ]


def _equal_piles(found: TuningTables) -> list[Block]:
    if not found.neighbours:
        return []
    sizes, games = sorted({each["payoff"] for each in found.neighbours}), found.neighbours[0]["games"]
    rows = [*_rows_by_level(found.against_reference, "the reference"), *_rows_by_level(found.neighbours)]
    in_order = ["On each size of pile, every level clearly loses to the next harder one."]
    return [
        f"How often the player wins when all levels have the same piles, in {games:,} games each.",
        Grid(["player", "against", *(f"piles of {size}" for size in sizes)], rows, labels=2),
        *in_order * bool(found.in_order),
    ]


def _rows_by_level(records: Records, player: str = "") -> list[list[str]]:
    rows: dict[str, list[str]] = {}
    for each in records:
        rows.setdefault(each["level"], [player or each["opponent"], each["level"]]).append(
            _opponents_rate(each)
        )
    return list(rows.values())


def _games(found: TuningTables) -> list[Block]:
    shares = {(each["level"], each["ending"]): each["share"] for each in found.endings}
    endings = list(
        dict.fromkeys(ending for (_, ending), share in shares.items() if share or ending == "stock")
    )
    rows = [
        [
            each["level"],
            f"{each['reference_score']:.1f}",
            f"{each['score']:.1f}",
            " / ".join(map(str, found.distribution(each["level"], "score").quantiles(_QUANTILES))),
            f"{each['turns']:.1f}",
            *(percent(shares[each["level"], ending]) for ending in endings),
        ]
        for each in found.levels
    ]
    header = [
        "against",
        "reference's score",
        "level's score",
        "its 5 / 25 / 50 / 75 / 95%",
        "turns",
        *endings,
    ]
    return ["The reference's games: mean scores and lengths, and how they ended.", Grid(header, rows)]


def _paces(found: TuningTables) -> list[Block]:
    notes = []
    for level in found.levels:
        tried = [each for each in found.paces if each["level"] == level["level"]]
        if tried[1:]:
            listed = ", ".join(f"{percent(each['stock_share'])} at pace {each['pace']}" for each in tried)
            notes.append(f"In trial games against {level['level']} the stock ran out in {listed}.")
    meaning = "Pace makes a level play cards that it would hoard, so that the stock lasts. It is not a speed."
    return ["\n".join([meaning, *notes])] if notes else []


def _mistakes(found: TuningTables) -> list[Block]:
    judged = [each for each in found.levels if each["judged_games"]]
    rows = [
        ["games judged", *(f"{each['judged_games']:,}" for each in judged)],
        *(
            [f"{words} a game", *("-" if math.isnan(each[kind]) else f"{each[kind]:.2f}" for each in judged)]
            for kind, words in _FAULTS.items()
        ),
        ["turns with no play", *(percent(each["idle_share"], 0) for each in judged)],
        *(
            [f"thinking a {unit}", *(duration(each[f"seconds_per_{unit}"]) for each in judged)]
            for unit in ("turn", "game")
        ),
    ]
    title = (
        f"What a player sees of each level. A blunder gives away {BLUNDER:g} pay-off card or more, as "
        "learned judges it.\nAn unsafe turn needlessly lets the next player finish with open cards."
    )
    if found.agent == SKILLED.agent and any(each["absurd_discards"] > 0 for each in judged):
        title += f"\nFor levels without absurd discards, tune with --agent {GRADED.agent} or {COMPACT.agent}."
    return [title, Grid(["level", *(each["level"] for each in judged)], rows)] if judged else []
