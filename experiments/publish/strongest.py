"""The page's sections on expert and master."""

from publish.measures import cell, rate, win_rate
from publish.wording import percent, points, rules_name, source, table, verdict

EVEN = 0.5


def expert(runs):
    rows = []
    for settings, result in runs["expert"].cells:
        wins, games = win_rate(result.pairings, "expert", "learned"), result.pairings["games"].iloc[0]
        said = verdict(wins, EVEN, "stronger", "**weaker**")
        rows.append([rules_name(settings["rules"]), percent(wins), said, f"{games:,}"])
    yield "## `expert`: a second network"
    yield table(["rules", "`expert` beats `learned`", "verdict", "games"], rows)
    yield (
        "Four players sit in turn, two of each agent, under `traditional` rules. There, to beat a player is "
        "to have fewer pay-off cards left. Below, `expert` has one setting changed."
    )
    usual = win_rate(cell(runs["expert"], rules="classic").pairings, "expert", "learned")
    rows = []
    for row in runs["expert-ideas"].pairings.to_dict("records"):
        gain = rate(row).minus(usual)
        rows.append(
            [row["a"], percent(rate(row)), f"**{verdict(gain, 0, 'helps', 'hurts')}**: {points(gain)}"]
        )
    yield table(["change", "beats `learned`", "against the usual `expert`"], rows)
    yield source(runs, "expert", "expert-ideas")


def master(runs):
    wins = win_rate(runs["master"].pairings, "master", "montecarlo")
    budgets = runs["master-budget"].pairings.set_index("master.worlds").to_dict("index")
    rates = {worlds: rate(row) for worlds, row in budgets.items()}
    gain = rates[max(rates)].minus(rates[min(rates)])
    yield "## `master`: sampled worlds on top"
    said = verdict(wins, EVEN, "stronger", "weaker")
    yield f"`master` wins {percent(wins)} against `montecarlo`: **{said}**."
    yield table(["worlds", *rates], [["`master` beats `expert`", *map(percent, rates.values())]])
    yield (
        f"Raising the budget from {min(rates)} to {max(rates)} worlds "
        f"**{verdict(gain, 0, 'helps', 'hurts', 'makes no clear difference')}**: {points(gain)}. "
        + source(runs, "master", "master-budget")
    )
