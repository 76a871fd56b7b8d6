"""How a tuning run reads, in a terminal or a notebook."""

from collections.abc import Mapping
from typing import Any

from spite.runs.summary_text import rules_text
from spite.support.display import Block, Grid, Records, duration, interval_text, percent, rate_cells
from spite.tuning.blunders import BLUNDER, MISTAKES
from spite.tuning.tables import TuningTables

_QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
_CURVE_SKILLS = [tenth / 10 for tenth in range(11)]


def out_of_reach_text(what: str, target: float, player: str, ends: Mapping[int, Mapping[str, float]]) -> str:
    low, high = (
        f"{percent(end['win_rate'])} ({interval_text(end)}) at skill {skill}"
        for skill, end in sorted(ends.items(), key=lambda item: item[1]["win_rate"])
    )
    return f"{what}, {percent(target)}, is out of reach: the possible range for {player} is {low} to {high}"


def reference_note(found: TuningTables) -> str:
    if found.is_fitted:
        return (
            f"The reference, {found.reference}, is a model. Only its win rate is fitted to what was observed."
        )
    if found.reference_identity.get("agent") == "casual":
        return (
            f"The reference, {found.reference}, is a model of a casual player. It was not fitted to people."
        )
    return f"The reference is {found.reference}. People may find the levels easier or harder than it does."


def tuning_blocks(found: TuningTables) -> list[Block]:
    blocks = [_heading(found), *(f"Stopped: {problem}." for problem in found.problems), *_observed(found)]
    if found.levels:
        blocks += [*_levels(found), *_curves(found), *_cross_play(found), *_equal_piles(found)]
        return [*blocks, *_games(found), *_stock(found), *_mistakes(found)]
    return [*blocks, *_curves(found)]


def _heading(found: TuningTables) -> str:
    count = f"{len(found.tuned)} of " * (not found.finished) + str(len(found.targets))
    rules = next(iter(found.rules.values()))
    under = rules_text(rules).replace(f", piles of {rules.payoff}", "")
    levels = "levels" if len(found.targets) > 1 else "level"
    many = "\nThe reference has one seat and the level the others; they are compared by pay-off cards left."
    return (
        f"{'' if found.finished else 'Unfinished: '}{count} {levels} "
        f"tuned in {found.played:,} games, {under}, seed {found.seed}\n{reference_note(found)}"
    ) + many * (rules.players > 2)


def _rate_cells(record: Mapping[str, Any]) -> list[str]:
    return [*rate_cells(record), f"{record['games']:,}"]


def _observed(found: TuningTables) -> list[Block]:
    header = ["observed against", "people win", "reference wins", "95% interval", "games"]
    rows = [[each["opponent"], percent(each["observed"]), *_rate_cells(each)] for each in found.observed]
    return [Grid(header, rows)] if rows else []


def _levels(found: TuningTables) -> list[Block]:
    header = ["level", "piles", "skill", "sharp", "pace", "target", "reference wins", "95% interval", "games"]
    rows = [
        [
            *(each["level"], str(each["payoff"]), f"{each['skill']:.3f}", "yes" if each["sharp"] else "no"),
            *(str(each["pace"]), percent(each["target"]), *_rate_cells(each)),
        ]
        for each in found.levels
    ]
    points = f"{100 * found.tolerance:g} {'point' if found.tolerance == 0.01 else 'points'}"
    notes = [f"These games were on unseen deals. Each whole interval is within {points} of its target."]
    for each in found.levels:
        if missed := each["attempts"] - 1:
            times = "once" if missed == 1 else f"{missed} times"
            notes.append(f"{each['level']} missed {times}, was refined, and was confirmed on further deals.")
        if each["skill"] in (0, 1):
            notes.append(f"{each['level']} is at the end of the dial, and may fall just short of its target.")
        if each["forfeits"]:
            notes.append(f"The reference forfeited {each['forfeits']:,} games to {each['level']}, as losses.")
    return [Grid(header, rows), "\n".join(notes)]


def _curves(found: TuningTables) -> list[Block]:
    rows: dict[str, list[str]] = {}
    for each in found.curve:
        if each["skill"] in _CURVE_SKILLS:
            rows.setdefault(each["level"], [each["level"]]).append(percent(each["win_rate"], 0))
    grid = Grid(["level", *(f"{skill:.1f}" for skill in _CURVE_SKILLS)], list(rows.values()))
    return ["The calibration curves: how often the reference wins, by skill.", grid] if rows else []


def _with_interval(record: Mapping[str, Any]) -> str:
    return f"{percent(record['win_rate'])} ({interval_text(record)})"


def _cross_play(found: TuningTables) -> list[Block]:
    by_level = [[each for each in found.cross_play if each["level"] == name] for name in found.tuned]
    rows = [[column[0]["opponent"], *map(_with_interval, column)] for column in zip(*by_level, strict=True)]
    rows[0][0] += " (reference)"
    return [
        "How often each level wins on its own piles, with 95% intervals.",
        Grid(["against", *found.tuned], rows),
    ]


def _equal_piles(found: TuningTables) -> list[Block]:
    if not found.neighbours:
        return []
    sizes = sorted({each["payoff"] for each in found.neighbours})
    rows = [*_rows_by_pairing(found.against_reference), *_rows_by_pairing(found.neighbours)]
    doubts = [
        f"On piles of {each['payoff']}, {each['level']} is not clearly stronger than {each['opponent']}."
        for each in found.out_of_order
    ]
    return [
        f"How often each level wins on equal piles, in {found.neighbours[0]['games']:,} games each.",
        Grid(["level", "against", *(f"piles of {size}" for size in sizes)], rows, labels=2),
        "\n".join(doubts) or "On each size of pile, every level clearly beats the next easier one.",
    ]


def _rows_by_pairing(records: Records) -> list[list[str]]:
    rows: dict[str, list[str]] = {}
    for each in records:
        rows.setdefault(each["level"], [each["level"], each["opponent"]]).append(_with_interval(each))
    return list(rows.values())


def _games(found: TuningTables) -> list[Block]:
    shares = {(each["level"], each["ending"]): each["share"] for each in found.endings}
    endings = list(
        dict.fromkeys(ending for (_, ending), share in shares.items() if share or ending == "stock")
    )
    rows = [
        [
            each["level"],
            f"{each['score']:.1f}",
            " / ".join(map(str, found.distribution(each["level"], "score").quantiles(_QUANTILES))),
            f"{each['reference_score']:.1f}",
            f"{each['turns']:.1f}",
            *(percent(shares[each["level"], ending]) for ending in endings),
        ]
        for each in found.levels
    ]
    header = ["level", "score", "5 / 25 / 50 / 75 / 95%", "reference's", "turns", *endings]
    return ["Scores, lengths and endings of the games against the reference.", Grid(header, rows)]


def _stock(found: TuningTables) -> list[Block]:
    limit = percent(found.stock_limit, 0)
    won = {each["level"]: each["wins"] for each in found.endings if each["ending"] == "stock"}
    shares = ", ".join(
        f"{each['level']} {percent(won[each['level']] / each['games'])}" for each in found.levels
    )
    notes = [f"Games that a level wins on the stock: {shares}."]
    for each in found.levels:
        tried = [pace for pace in found.paces if pace["level"] == each["level"]]
        if tried[1:]:
            listed = ", ".join(f"{percent(pace['stock_share'])} at pace {pace['pace']}" for pace in tried)
            notes.append(f"Near its target, {each['level']} ends on the stock in {listed}.")
        if each["stock_share"] > found.stock_limit:
            notes.append(
                f"{each['level']} is over the limit of {limit} for endings on the stock, and no pace "
                "that was tried did better. Shorter piles or more cards leave a larger stock."
            )
    if all(each["stock_share"] <= found.stock_limit for each in found.levels):
        notes.append(f"No level ends more than {limit} of its games on the stock.")
    return ["\n".join(notes)]


def _mistakes(found: TuningTables) -> list[Block]:
    header = [
        "level",
        "games",
        "blunders",
        "missed wins",
        "unsafe turns",
        "pay-offs passed",
        "a turn",
        "a game",
    ]
    rows = [
        [
            each["level"],
            f"{each['judged_games']:,}",
            *(f"{each[kind]:.2f}" for kind in MISTAKES),
            *(duration(each[f"seconds_per_{unit}"]) for unit in ("turn", "game")),
        ]
        for each in found.levels
        if each["judged_games"]
    ]
    title = (
        f"Mistakes per game, and thinking time. A blunder gives away {BLUNDER:g} pay-off card or more, as "
        "`learned` sees it.\nAn unsafe turn needlessly lets the next player finish with open cards."
    )
    return [title, Grid(header, rows)] if rows else []
