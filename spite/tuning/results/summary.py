"""A tuning run on one screen: the levels, any warnings, and what to type next."""

import shlex

from spite.analysis.odd_turns import ODD_TURNS
from spite.runs.summary_text import rules_text
from spite.support.display import Block, Grid, percent, rate_cells
from spite.tuning.results.players import answers_blocks, players_lines
from spite.tuning.results.tables import TuningTables
from spite.tuning.results.warnings import warnings_about

_ENDINGS = {"stock": "end on the stock", "blocked": "end blocked", "limit": "end at the turn limit"}


def summary_blocks(found: TuningTables) -> list[Block]:
    blocks: list[Block] = ["\n".join([_outcome(found), *_setting(found), found.note, *players_lines(found)])]
    blocks += answers_blocks(found)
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
