"""How a summary reads, in a terminal or a notebook."""

from collections.abc import Mapping, Sequence
from typing import Any

from spite.engine.rules import PRESETS, Rules
from spite.engine.state import ENDINGS
from spite.stats.summary import Summary
from spite.support.display import Block, Grid, Quoted, Records, duration, interval_text, percent, rate_cells

_LINES_OF_OUTPUT = 12


def rules_text(rules: Rules) -> str:
    """The nearest preset, and what differs from it."""
    fields, presets = rules.to_dict(), {}
    for name in PRESETS:
        preset = Rules.load(name, players=rules.players, payoff=1).to_dict()
        presets[name] = [key for key in fields if key != "payoff" and fields[key] != preset[key]]
    nearest = min(presets, key=lambda name: len(presets[name]))
    changes = [f"{key} = {str(fields[key]).lower()}" for key in presets[nearest]]
    players = [f"{rules.players} players"] * (rules.players > 2)
    return ", ".join([f"{nearest} rules", *players, f"piles of {rules.payoff}", *changes])


def pairings_blocks(pairings: Records, labels: Sequence[str] = ()) -> list[Block]:
    """``labels`` are further columns to show first."""
    endings = [ending for ending in ENDINGS if any(each[f"by_{ending}"] for each in pairings)]
    header = [*labels, "a", "b", "games", "a wins ", "95% interval", "score a", "score b", "turns", *endings]
    rows = [
        [
            *(str(each.get(label, "")) for label in (*labels, "a", "b")),
            f"{each['games']:,}",
            percent(each["win_rate"]) + ("*" if each["significant"] else " "),
            interval_text(each),
            *(f"{each[name]:.1f}" for name in ("score_a", "score_b", "turns")),
            *(percent(each[f"by_{ending}"] / each["games"]) for ending in endings),
        ]
        for each in pairings
    ]
    notes = [f"The last {'columns say' if endings[1:] else 'column says'} how the games ended."]
    if any(each["significant"] for each in pairings):
        compared = sum(each["a"] != each["b"] for each in pairings)
        allowing = f", allowing for {compared} comparisons" if compared > 1 else ""
        notes.append(f"* differs from 50% at the 5% level{allowing}.")
    return [Grid(header, rows, len(labels) + 2), " ".join(notes)]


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
        _agents_grid(summary),
        f"The first player wins {percent(first['win_rate'])} ({interval_text(first)}).",
        *forfeit_blocks(summary),
    ]


def _agents_grid(summary: Summary) -> Grid:
    agents = {each["agent"]: each for each in summary.agents}
    scores = {each["agent"]: each for each in summary.quantiles("score", "agent")}
    rows = [
        [
            rating["agent"],
            f"{rating['elo']:+z.0f}",
            f"{rating['low']:+z.0f} to {rating['high']:+z.0f}",
            *_agent_cells(agents[rating["agent"]], scores[rating["agent"]]),
        ]
        for rating in summary.ratings
    ]
    header = ["agent", "Elo", "95% interval", "wins", "95% interval", "score", "quartiles", "time a move"]
    return Grid(header, rows)


def _agent_cells(agent: Mapping[str, Any], scores: Mapping[str, Any]) -> list[str]:
    return [
        *rate_cells(agent),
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
    output = "\n".join(forfeit["output"].strip().splitlines()[-_LINES_OF_OUTPUT:])
    return [f"{said}\nThe end of its error output:", Quoted(output)] if output else [said]
