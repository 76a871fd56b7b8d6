"""A tuning run on one screen: the levels, any warnings, and what to type next."""

import shlex

from spite.analysis.odd_turns import ODD_TURNS
from spite.runs.summary_text import rules_text
from spite.support.display import Block, Grid, percent, rate_cells
from spite.tuning.results.tables import TuningTables
from spite.tuning.results.warnings import warnings_about
from spite.tuning.task.playtest_rows import ANSWERS

_ENDINGS = {"stock": "end on the stock", "blocked": "end blocked", "limit": "end at the turn limit"}
# An interval narrows with the square root of the games, so it takes four times as many to halve it.
_MORE_TO_HALVE = 3


def summary_blocks(found: TuningTables) -> list[Block]:
    blocks: list[Block] = ["\n".join([_outcome(found), *_setting(found), found.note, *_players_lines(found)])]
    blocks += _answers_blocks(found)
    if found.levels:
        blocks += [_levels(found), *_odd_turns(found)]
    if warnings := warnings_about(found):
        blocks.append("\n".join(["Warnings:", *(f"- {each}" for each in warnings)]))
    return [*blocks, _next_step(found)]


def _outcome(found: TuningTables) -> str:
    done, wanted = len(found.tuned), len(found.targets)
    points = f"{100 * found.tolerance:g} {'points' if found.tolerance > 0.01 else 'point'}"
    within = f"on fresh deals, the reference wins within {points} of"
    if found.problems:
        causes = [f"- {problem[0].upper()}{problem[1:]}." for problem in found.problems]
        return "\n".join([f"Not confirmed: {', '.join(found.missing)}.", *causes])
    if not found.finished:
        return f"Unfinished: {done} of {wanted} {'levels' if wanted > 1 else 'level'} confirmed so far."
    if wanted == 1:
        return f"The level is confirmed: {within} its target."
    return f"{'Both' if wanted == 2 else f'All {wanted}'} levels are confirmed: {within} each target."


def _setting(found: TuningTables) -> list[str]:
    rules = next(iter(found.rules.values()))
    under = rules_text(rules).replace(f", piles of {rules.payoff}", "")
    seats = "The reference has one seat and the level the others; they are compared by pay-off cards left."
    tuned = f"Tuned on {found.agent} in {found.played:,} games, {under}, seed {found.seed}."
    return [tuned, seats] if rules.players > 2 else [tuned]


def _players_lines(found: TuningTables) -> list[str]:
    if not (players := found.players):
        return []
    (low, high), others = players["skill_interval"], _MORE_TO_HALVE * players["players"]
    # More games of the same people say little more about how people differ.
    of_whom = f", from {others:,} more players," if players["spread"] is not None else ""
    lines = [
        f"The typical player's skill is {players['skill']:.3f} (95% interval {low:.3f} to {high:.3f}). "
        f"About {_MORE_TO_HALVE * players['games']:,} more games{of_whom} would halve that uncertainty."
    ]
    if quits := players["quits"]:
        counted = "by the winning chance at that point, if it is known" if quits["points"] else "as losses"
        text = f"The players quit {quits['games']:,} of their games. These count {counted}."
        if (without := quits["skill_without"]) is not None:
            text += (
                f" Without them, the fitted skill would be {without:.3f} instead of {players['skill']:.3f}."
            )
        lines.append(text)
    return lines


def _answers_blocks(found: TuningTables) -> list[Block]:
    if not any("answers" in each for each in found.counted.values()):
        return []
    rows = [
        [name, str(each["rules"]["payoff"]), f"{each['games']:,}", percent(each["rate"], 0)]
        + [f"{each.get('answers', {}).get(answer, 0):,}" for answer in ANSWERS]
        for name, each in sorted(found.counted.items(), key=lambda pair: -pair[1]["rate"])
    ]
    header = ["against", "piles", "games", "people win", *(answer.replace("_", " ") for answer in ANSWERS)]
    return [Grid(header, rows, title="What people said of the levels that they played.")]


def _levels(found: TuningTables) -> Grid:
    shares = {(each["level"], each["ending"]): each["share"] for each in found.endings}
    # The remaining games end with the last pay-off card.
    seen = {ending for (_, ending), share in shares.items() if share}
    endings = [each for each in _ENDINGS if each in seen or each == "stock"]
    rows = [
        [
            each["level"],
            str(each["payoff"]),
            f"{each[found.value_column]:.10g}",
            percent(each["target"]),
            *rate_cells(each),
            f"{each['games']:,}",
            f"{each['turns']:.0f}",
            *(percent(shares[each["level"], ending]) for ending in endings),
        ]
        for each in found.levels
    ]
    wins = "the typical player wins" if found.log else "the reference wins"
    header = ["level", "piles", found.dial.name, "target", wins, "95% interval", "games", "turns"]
    return Grid([*header, *(_ENDINGS[each] for each in endings)], rows)


def _odd_turns(found: TuningTables) -> list[Block]:
    if not found.odd_turns:
        return []
    games = found.odd_turns[0]["games"]
    title = f"Odd turns, which a player would take for a bug, in {games} games of each level"
    if not any(each[kind] for each in found.odd_turns for kind in ODD_TURNS):
        return [f"{title}: none."]
    rows = [[text, *(f"{each[kind]:.2f}" for each in found.odd_turns)] for kind, text in ODD_TURNS.items()]
    return [Grid(["times a game that it", *found.turns], rows, title=f"{title}:")]


def _next_step(found: TuningTables) -> str:
    folder = shlex.quote(str(found.folder))
    export = f"spite export {folder} --out levels.json"
    if found.problems:
        others = f"\nTo ship only {' and '.join(found.tuned)}: {export}" if found.tuned else ""
        return f"Next: make one of the changes above, and tune into a new folder.{others}"
    if not found.finished:
        return f"Next: run the same spite tune command again with --out {folder}, which goes on from here."
    javascript = "" if found.is_own_dial else "  (or levels.mjs for JavaScript, playtest.html for people)"
    return f"Next: {export}{javascript}\nFor sample turns, curves and scores: spite report {folder}"
