"""What should make a user think twice about levels that were confirmed."""

import math
from collections.abc import Iterator

from spite.support.display import percent
from spite.tuning.calibration.problems import not_monotone
from spite.tuning.results.tables import TuningTables, log_text
from spite.tuning.task.goals import without_piles

_FEW_PLAYERS = 20
_WIDE_DOUBT = 0.03  # How far the log's uncertainty may reach before it is worth a warning.
_UNEQUAL_QUARTERS = 0.3


def warnings_about(found: TuningTables) -> list[str]:
    return [*_of_observations(found), *_of_log(found), *_of_dial(found), *_of_endings(found)]


def _of_observations(found: TuningTables) -> Iterator[str]:
    if unexplained := [each for each in found.observed if each["unexplained"]]:
        listed = "; ".join(
            f"against {each['opponent']} people win {percent(each['observed'])} where the fit expects "
            f"{percent(each['expected'])}"
            for each in unexplained
        )
        yield (
            f"No one reference explains what was observed: {listed}. Different people may choose each "
            "opponent, or an opponent may not be the agent that it was taken for."
        )
    played = {without_piles(each["rules"]) for each in found.counted.values()}
    if found.log and played.isdisjoint(map(without_piles, found.rules.values())):
        yield "The people played under other rules than these levels have. To keep their rules, give --rules."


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
        yield f"The fit rests on {log_text(found.log)}. So few people may not be like the others."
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


def _of_endings(found: TuningTables) -> Iterator[str]:
    for each in found.levels:
        if each["stock_share"] > found.stock_limit:
            yield (
                f"{percent(each['stock_share'])} of the games against {each['level']} end because the stock "
                f"runs out, which is over {percent(found.stock_limit, 0)}. Shorter piles or more cards leave "
                "a larger stock."
            )
