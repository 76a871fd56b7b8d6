"""Figures as Markdown, and verdicts that follow from their intervals."""

from pathlib import Path

UNCLEAR = "no clear difference"


def percent(estimate):
    value, low, high = (100 * each for each in estimate)
    digits = 2 if high - low < 0.5 else 1
    return f"{value:z.{digits}f}% ({low:z.{digits}f} to {high:z.{digits}f})"


def points(difference):
    return f"{100 * difference.value:+z.1f} ± {100 * difference.half:.1f} points"


def number(estimate):
    return f"{estimate.value:.1f} ± {estimate.half:.1f}"


def verdict(estimate, level, above, below, unclear=UNCLEAR):
    return {1: above, -1: below, 0: unclear}[estimate.side_of(level)]


def listed(items):
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def grouped(verdicts):
    """``{13: "helps", 20: "helps"}`` as ``{"helps": "13 and 20"}``."""
    kinds = dict.fromkeys(verdicts.values())
    return {kind: listed(key for key, found in verdicts.items() if found == kind) for kind in kinds}


def rules_name(rules):
    return Path(rules).stem.replace("-", " ") if rules.endswith(".toml") else f"`{rules}`"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def source(runs, *names):
    """Where a section's figures come from, and how many games they rest on."""
    links = (f"[{name}](../experiments/{name}.toml) ({runs[name].played:,} games)" for name in names)
    return f"From {listed(links)}."
