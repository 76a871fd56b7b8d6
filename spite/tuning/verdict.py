"""What a tuning run's summary opens with: the levels, what to worry about, and what to type next."""

import math
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from spite.agents.levels.level import SHIPPED_LEVELS
from spite.support.display import Block, Grid, percent, rate_cells
from spite.tuning.problems import not_monotone
from spite.tuning.tables import TuningTables

_FEW_PLAYERS = 20
_WIDE_DOUBT = 0.03  # How far the log's uncertainty may reach before it is worth a warning.
_UNEQUAL_QUARTERS = 0.3


def reference_note(found: TuningTables) -> str:
    if found.log:
        return f"The reference, {found.reference}, is a model, fitted to {_log_text(found.log)}."
    if found.is_fitted:
        return (
            f"The reference, {found.reference}, is a model. Only its win rate is fitted to what was observed."
        )
    if found.reference_identity.get("agent") == "casual":
        return (
            f"The reference, {found.reference}, is a model of a casual player. It was not fitted to people."
        )
    return f"The reference is {found.reference}. People may find the levels easier or harder than it does."


def verdict_blocks(found: TuningTables) -> list[Block]:
    blocks: list[Block] = [f"{_outcome(found)}\n{reference_note(found)}"]
    if found.levels:
        blocks.append(_levels(found))
    if listed := worries(found):
        blocks.append("\n".join(["To worry about:", *(f"- {each}" for each in listed)]))
    return [*blocks, _next_step(found)]


def _outcome(found: TuningTables) -> str:
    done, wanted = len(found.tuned), len(found.targets)
    points = f"{100 * found.tolerance:g} {'points' if found.tolerance > 0.01 else 'point'}"
    within = f"on fresh deals, the reference wins within {points} of"
    if found.problems:
        stops = [f"Stopped: {problem}." for problem in found.problems]
        return "\n".join([f"Not confirmed: {', '.join(found.missing)}.", *stops])
    if not found.finished:
        return f"Unfinished: {done} of {wanted} {'levels' if wanted > 1 else 'level'} confirmed so far."
    if wanted == 1:
        return f"The level is confirmed: {within} its target."
    return f"{'Both' if wanted == 2 else f'All {wanted}'} levels are confirmed: {within} each target."


def _levels(found: TuningTables) -> Grid:
    has_pace = any(each.get("pace") for each in found.levels)
    settings = [found.dial.name] if found.is_own_dial else ["skill", "sharp", *["pace"] * has_pace]

    def cells(each: Mapping[str, Any]) -> list[str]:
        value = f"{each[found.value_column]:.10g}"
        others = [] if found.is_own_dial else ["yes" if each["sharp"] else "no", str(each["pace"])]
        return [value, *others][: len(settings)]

    wins = "the typical player wins" if found.log else "the reference wins"
    rows = [
        [
            each["level"],
            str(each["payoff"]),
            *cells(each),
            percent(each["target"]),
            *rate_cells(each),
            f"{each['games']:,}",
        ]
        for each in found.levels
    ]
    return Grid(["level", "piles", *settings, "target", wins, "95% interval", "games"], rows)


def _next_step(found: TuningTables) -> str:
    folder = shlex.quote(str(found.folder))
    if found.problems:
        return "Next: change the targets or the options as it says above, and tune into a new folder."
    if not found.finished:
        return f"Next: run the same spite tune command again with --out {folder}, which goes on from here."
    export = f"Next: spite export {folder} --out levels.json"
    return export if found.is_own_dial else f"{export}  (or --out levels.mjs, for JavaScript)"


def worries(found: TuningTables) -> list[str]:
    return [*_of_observations(found), *_of_log(found), *_of_dial(found), *_of_games(found)]


def _of_observations(found: TuningTables) -> Iterator[str]:
    if unexplained := [each for each in found.observed if each["unexplained"]]:
        listed = "; ".join(
            f"against {each['opponent']} people win {percent(each['observed'])} and the reference "
            f"{percent(each['win_rate'])}"
            for each in unexplained
        )
        yield (
            f"No one reference explains what was observed: {listed}. Different people may choose each "
            "opponent, or an opponent may not be the agent that it was taken for."
        )
    if found.is_own_dial and (taken := [name for name in found.built_in_opponents if name in SHIPPED_LEVELS]):
        yield (
            f"What was observed against {', '.join(taken)} was taken to be against this project's own "
            f"levels. If those are your levels, say so, as in --opponent {taken[0]}=VALUE."
        )


def _of_log(found: TuningTables) -> Iterator[str]:
    if not found.log or not found.levels:
        return
    reach = max(max(each["high"] - each["win_rate"], each["win_rate"] - each["low"]) for each in found.levels)
    if reach > max(_WIDE_DOUBT, 1.5 * found.tolerance):
        yield (
            f"The observed games fix the players' win rates only to within {math.ceil(100 * reach)} points. "
            "The intervals above include that, and more games of more people narrow them."
        )
    if 0 < found.log["players"] < _FEW_PLAYERS:
        yield f"The fit rests on {_log_text(found.log)}. So few people may not be like the others."
    if found.fitted["skill"] <= 0.001 or found.fitted["skill"] >= 0.999:
        yield "The players are at an end of the reference's range, and may be beyond it."
    by_gap = [each for each in found.levels if "weakest_quarter" in each]
    widest = max(by_gap, key=lambda each: each["strongest_quarter"] - each["weakest_quarter"], default=None)
    if widest and widest["strongest_quarter"] - widest["weakest_quarter"] > _UNEQUAL_QUARTERS:
        yield (
            f"The players differ a lot: against {widest['level']}, the weakest quarter will win about "
            f"{widest['weakest_quarter']:.0%} and the strongest {widest['strongest_quarter']:.0%}."
        )


def _of_dial(found: TuningTables) -> Iterator[str]:
    for name, reversal in found.reversals.items():
        if name in found.tuned:
            yield f"For {name}, {not_monotone(found.dial, reversal)}. Narrow its range to one side."
    for each in found.levels:
        if each[found.value_column] in (found.dial.low, found.dial.high):
            yield f"{each['level']} is at the end of the dial, so it cannot be moved any further that way."
    doubted: dict[tuple[str, str], list[str]] = {}
    for each in found.out_of_order:
        doubted.setdefault((each["level"], each["opponent"]), []).append(str(each["payoff"]))
    for (harder, easier), piles in doubted.items():
        yield f"On equal piles of {', '.join(piles)}, {easier} is not clearly weaker than {harder}."


def _of_games(found: TuningTables) -> Iterator[str]:
    for each in found.levels:
        name, games = each["level"], each["games"]
        if each["forfeits"]:
            yield f"The reference forfeited {each['forfeits']:,} of {games:,} games to {name}, as losses."
        if forfeits := found.forfeits_of(name):
            yield f"{name} forfeited {forfeits:,} of {games:,} games, which count as the reference's wins."
        if each["stock_share"] > found.stock_limit:
            yield (
                f"{percent(each['stock_share'])} of the games against {name} end because the stock runs out, "
                f"over the limit of {percent(found.stock_limit, 0)}. Shorter piles or more cards leave a "
                "larger stock."
            )


def _log_text(log: Mapping[str, int]) -> str:
    games, players = log["games"], log["players"]
    of_whom = f" of {players:,} {'players' if players > 1 else 'player'}" if players else ""
    return f"{games:,} observed {'games' if games > 1 else 'game'}{of_whom}"
