"""What a tuning's summary says of observed people: how well they are known, and what they said."""

from spite.support.display import Block, Grid, percent
from spite.tuning.results.tables import TuningTables
from spite.tuning.task.playtest_rows import ANSWERS

# An interval narrows with the square root of the games, so it takes four times as many to halve it.
_MORE_TO_HALVE = 3


def players_lines(found: TuningTables) -> list[str]:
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


def answers_blocks(found: TuningTables) -> list[Block]:
    played = {name: each for name, each in found.manifest["observed"].items() if "games" in each}
    if not any("answers" in each for each in played.values()):
        return []
    rows = [
        [name, str(each["rules"]["payoff"]), f"{each['games']:,}", percent(each["rate"], 0)]
        + [f"{each.get('answers', {}).get(answer, 0):,}" for answer in ANSWERS]
        for name, each in sorted(played.items(), key=lambda pair: -pair[1]["rate"])
    ]
    header = ["against", "piles", "games", "people win", *(answer.replace("_", " ") for answer in ANSWERS)]
    return [Grid(header, rows, title="What people said of the levels that they played.")]
