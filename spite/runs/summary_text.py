"""How a summary reads, in a terminal or a notebook."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from spite.engine.rules import PRESETS, Rules
from spite.engine.state import ENDINGS
from spite.runs.forfeits import last_lines
from spite.stats.summary import Summary
from spite.support.display import Block, Grid, Quoted, Records, duration, interval_text, percent, rate_cells

_MOST_CHANGES_TO_A_PRESET = 2  # Rules that are further from all of them are described from the classic ones.
_MOST_NOTES_SHOWN = 8


def rules_text(rules: Rules) -> str:
    """The nearest preset, and what differs from it."""
    fields, presets = rules.to_dict(), {}
    for name in PRESETS:
        preset = Rules.load(name, players=rules.players, payoff=1).to_dict()
        presets[name] = [key for key in fields if key != "payoff" and fields[key] != preset[key]]
    nearest = min(presets, key=lambda name: len(presets[name]))
    if len(presets[nearest]) > _MOST_CHANGES_TO_A_PRESET:
        nearest = PRESETS[0]
    changes = [f"{key} = {str(fields[key]).lower()}" for key in presets[nearest]]
    name = f"custom rules ({nearest} with {', '.join(changes)})" if changes else f"{nearest} rules"
    players = [f"{rules.players} players"] * (rules.players > 2)
    return ", ".join([name, *players, f"piles of {rules.payoff}"])


def deals_text(positions: Mapping[str, Any] | None, shared: bool) -> list[str]:
    """What a heading says of deals that are not the usual ones."""
    if positions:
        count = int(positions["count"])
        return [f"from {count:,} given {'positions' if count > 1 else 'position'}"]
    return ["the same deals at every table"] * shared


def pairings_blocks(pairings: Records, labels: Sequence[str] = ()) -> list[Block]:
    """``labels`` are further columns to show first."""
    endings = [ending for ending in ENDINGS if any(each[f"by_{ending}"] for each in pairings)]
    header = [*labels, "a", "b", "games", "a wins ", "95% interval", "lead", "score a", "score b", "turns"]
    rows = [
        [
            *(str(each.get(label, "")) for label in (*labels, "a", "b")),
            f"{each['games']:,}",
            percent(each["win_rate"]) + ("*" if each["significant"] else " "),
            interval_text(each),
            _margin_text(each),
            *(f"{each[name]:.1f}" for name in ("score_a", "score_b", "turns")),
            *(percent(each[f"by_{ending}"] / each["games"]) for ending in endings),
        ]
        for each in pairings
    ]
    notes = [
        "The lead is a's at the end, in pay-off cards, with its 95% interval. "
        'The "by" columns say how the games ended.'
    ]
    if draws := sum(each["draws"] for each in pairings):
        notes.append(f"A draw counts as half a win for each side. Draws: {draws:,}.")
    if any(each["significant"] for each in pairings):
        compared = sum(each["a"] != each["b"] for each in pairings)
        allowing = f", allowing for {compared} comparisons" if compared > 1 else ""
        notes.append(f"* differs from 50% at the 5% level{allowing}.")
    grid = Grid([*header, *(f"by {ending}" for ending in endings)], rows, len(labels) + 2)
    return [grid, "\n".join(notes)]


def match_blocks(pairings: Records, labels: Sequence[str] = ()) -> list[Block]:
    """None, unless a match to a total was asked for."""
    if "match_to" not in pairings[0]:
        return []
    rows = [
        [
            *(str(each.get(label, "")) for label in (*labels, "a", "b")),
            percent(each["match_win_rate"]),
            interval_text(each, "match_"),
        ]
        for each in pairings
    ]
    note = (
        f"A match goes to the first with {pairings[0]['match_to']:,} points. If both get there in one game, "
        "the higher total wins, and equal totals count as half a win."
    )
    if any(math.isnan(each["match_win_rate"]) for each in pairings):
        note += "\nA pairing has no figure if one of its games was forfeited, or if nobody scored."
    return [Grid([*labels, "a", "b", "a wins a match", "95% interval"], rows, len(labels) + 2), note]


def _margin_text(record: Mapping[str, Any]) -> str:
    margin, half = record["margin"], record["margin_high"] - record["margin"]
    digits = 2 if half < 0.1 else 1
    return f"{margin:+z.1f}" if math.isnan(half) else f"{margin:+z.{digits}f} ± {half:.{digits}f}"


def summary_blocks(summary: Summary) -> list[Block]:
    if not summary.pairings:
        return []
    first = summary.first_player
    blocks = pairings_blocks(summary.pairings)
    if (players := summary.tally.schedule.players) > 2:
        blocks[-1] = (
            f"{blocks[-1]}\nEach two agents are compared by pay-off cards left. "
            f"Below, wins are outright, so an even share is {percent(1 / players)}."
        )
    return [
        *blocks,
        *match_blocks(summary.pairings),
        _agents_grid(summary),
        f"{_ratings_note(summary)} "
        f"The first player wins {percent(first['win_rate'])} ({interval_text(first)}).",
        *calls_blocks(summary.calls),
        *forfeit_blocks(summary),
    ]


def retries_text(manifest: Mapping[str, Any]) -> list[str]:
    retries = manifest.get("retries")
    return [f"up to {retries} {'retry' if retries == 1 else 'retries'} a move"] if retries else []


def calls_blocks(calls: Records, labels: Sequence[str] = ()) -> list[Block]:
    """None, unless some agent is slow or gives notes, or the run has retries or a budget."""
    if not calls:
        return []
    notes = list(dict.fromkeys(name for each in calls for name in each["notes"]))[:_MOST_NOTES_SHOWN]
    rows = [
        [
            *(str(each[label]) for label in (*labels, "agent")),
            *(f"{each[count]:,}" for count in ("games", "calls", "retries")),
            duration(each["seconds"] / each["calls"]),
            duration(each["seconds"]),
            *(_sum_text(each["notes"][name]) if name in each["notes"] else "-" for name in notes),
        ]
        for each in calls
    ]
    header = [*labels, "agent", "games", "calls", "retries", "wall time a call", "wall time", *notes]
    return [Grid(header, rows, len(labels) + 1)]


def _sum_text(total: float) -> str:
    return f"{total:,.0f}" if isinstance(total, int) or abs(total) >= 1000 else f"{total:.4g}"


def _ratings_note(summary: Summary) -> str:
    note = "The ratings average 0." if summary.anchor is None else f"{summary.anchor} is rated 0."
    if unrated := [each["agent"] for each in summary.ratings if math.isnan(each["elo"])]:
        note += f" No games link the rated agents to {', '.join(unrated)}, so those have no rating here."
    return note


def _agents_grid(summary: Summary) -> Grid:
    agents = {each["agent"]: each for each in summary.agents}
    scores = {each["agent"]: each for each in summary.quantiles("score", "agent")}
    rows = [
        [
            rating["agent"],
            *(["0", "anchor"] if rating["agent"] == summary.anchor else _elo_cells(rating)),
            *_agent_cells(agents[rating["agent"]], scores[rating["agent"]]),
        ]
        for rating in summary.ratings
    ]
    header = [
        "agent",
        "Elo",
        "95% interval",
        "wins",
        "95% interval",
        "lead",
        "score",
        "quartiles",
        "CPU a move",
    ]
    return Grid(header, rows)


def _elo_cells(rating: Mapping[str, Any]) -> list[str]:
    if math.isnan(rating["elo"]):
        return ["-", "not linked"]
    return [f"{rating['elo']:+z.0f}", f"{rating['low']:+z.0f} to {rating['high']:+z.0f}"]


def _agent_cells(agent: Mapping[str, Any], scores: Mapping[str, Any]) -> list[str]:
    return [
        *rate_cells(agent),
        _margin_text(agent),
        f"{agent['score']:.1f}",
        f"{scores['q25']} / {scores['median']} / {scores['q75']}",
        duration(agent["seconds_per_move"]),
    ]


def forfeit_blocks(summary: Summary) -> list[Block]:
    if not (count := summary.tally.forfeit_count):
        return []
    culprits = ", ".join(
        f"{each['forfeits']:,} by {each['agent']}" for each in summary.agents if each["forfeits"]
    )
    header = ["a", "b", "forfeits", "a wins, with them", "without them", "95% interval"]
    rows = [
        [
            each["a"],
            each["b"],
            f"{each['by_forfeit']:,}",
            percent(each["win_rate"]),
            percent(each["clean_win_rate"]),
            interval_text(each, "clean_"),
        ]
        for each in summary.pairings
        if each["by_forfeit"]
    ]
    return [
        f"{count:,} {'games' if count > 1 else 'game'} ended in a forfeit: {culprits}.",
        Grid(header, rows, labels=2),
        *first_forfeit_blocks(summary.forfeits[0]),
    ]


def first_forfeit_blocks(forfeit: Mapping[str, Any]) -> list[Block]:
    said = f"The first forfeit was in game {forfeit['game']}, by {forfeit['agent']}: {forfeit['cause']}"
    output = last_lines(forfeit["output"])
    return [f"{said}\nThe end of its error output:", Quoted(output)] if output else [said]
