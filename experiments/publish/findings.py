"""The page of findings: a function for each section. No figure or verdict is written by hand."""

from itertools import pairwise

from publish.measures import (
    Estimate,
    cell,
    ending_share,
    ladder_ratings,
    only,
    rate,
    self_play_turns,
    shares_of_variance,
    win_rate,
)
from publish.strongest import expert, master
from publish.wording import (
    UNCLEAR,
    grouped,
    listed,
    number,
    percent,
    points,
    rules_name,
    source,
    table,
    verdict,
)

PILES, USUAL_PILE, EVEN = (13, 20, 26), 20, 0.5
WAYS_TO_START = ("seat_0", "high_card")
CASUAL = "`casual` is a model of a casual player, and was not fitted to people."


def page(runs):
    sections = (in_short, ladder, expert, master, luck, going_first, rules, players, house_rules)
    sections += (advice, search, network, dial, levels)
    games = sum(run.played for run in runs.values())
    blocks = [
        "# Results",
        f"This page rests on {games:,} games. `make results` plays them and "
        "writes the page, its pictures and the tables in [data](data), so edit "
        "[experiments](../experiments) and not this file.",
        "Rules are `classic` with piles of 20 unless a section says otherwise. A draw counts half. Brackets "
        "and ± give 95% intervals, each on its own, and every verdict follows from its interval. "
        "The findings are about these agents: people may play differently.",
    ]
    return "\n\n".join([*blocks, *(block for section in sections for block in section(runs))]) + "\n"


def in_short(runs):
    wins = win_rate(runs["luck"].pairings, "learned", "greedy", payoff=USUAL_PILE)
    longer = _gain_from_longer_piles(runs["luck"], "learned", "greedy")
    firsts = runs["first-greedy"].pairings
    alone, by_card = (rate(only(firsts, payoff=USUAL_PILE, first=way), "first_") for way in WAYS_TO_START)
    pieces = {f"*{piece.lower()}*": _following(runs, piece) for piece in _pieces_of_advice(runs)}
    yield "\n".join(
        [
            f"- **Luck.** `learned` beats `greedy` in {percent(wins)} of games. Piles of 26 instead of "
            f"13 make {verdict(longer, 0, 'its edge larger', 'its edge smaller')}.",
            f"- **Going first.** When `greedy` plays itself, the first player wins {percent(alone)}, "
            f"or {percent(by_card)} if the higher pay-off card decides who starts.",
            "- **The usual advice.** "
            + " ".join(f"{kind.capitalize()}: {names}." for kind, names in grouped(pieces).items()),
        ]
    )


def ladder(runs):
    ratings, rows = ladder_ratings(runs), []
    for agent in ratings.query("payoff == @USUAL_PILE")["agent"]:
        found = [only(ratings, agent=agent, payoff=size) for size in PILES]
        elos = [f"{each['elo']:+z.0f} ± {(each['high'] - each['low']) / 2:.0f}" for each in found]
        endings = " / ".join(f"{each['stock_share']:.0%}" for each in found)
        rows.append([f"`{agent}`", *elos, endings, f"{found[0]['games']:,}"])
    yield "## The ladder"
    yield "![Elo ratings of the agents on three sizes of pile](ladder.png)"
    yield table(
        ["agent", *(f"Elo, piles of {size}" for size in PILES), "ends on the stock", "games a size"], rows
    )
    yield (
        "Ratings are shifted to put `greedy` at 0, and intervals are against the average of the field. "
        "`montecarlo` meets only `learned`, and is placed by that match. Games that do not end on the stock "
        f"end on a last pay-off card{_other_endings(runs['ladder'], runs['montecarlo'])}. {CASUAL} "
        + source(runs, "ladder", "montecarlo")
    )
    yield "![Win rates of each agent against each other](win-rates.png)"
    yield (
        "[The rating list](ratings.md) adds `expert` and `master`. It has each agent's Elo on the frozen "
        "suites of `spite rate`, and a plot of strength against cost. "
        "[Searches at equal time](search.md) sets tree search beside sampling."
    )


def _other_endings(*experiments):
    count = sum(run.pairings[["by_limit", "by_forfeit"]].to_numpy().sum() for run in experiments)
    return f", but for {count:,} at the turn limit or by forfeit" if count else ""


def luck(runs):
    run, pairs = runs["luck"], [("learned", "greedy"), ("learned", "lookahead")]
    yield "## How much is luck?"
    rows = []
    for a, b in pairs:
        skill, deal = shares_of_variance(cell(run, payoff=USUAL_PILE), a, b)
        wins, rest = win_rate(run.pairings, a, b, payoff=USUAL_PILE), 1 - skill.value - deal.value
        rows.append([f"`{a}` v `{b}`", percent(wins), percent(skill), percent(deal), f"{rest:.0%}"])
    yield "What explains the variance of one game's result:"
    yield table(["match", "wins", "who the players are", "the deal, at least", "the rest"], rows)
    yield (
        "The deal's share is what stays with a seat when the same shuffle is played again with the seats "
        "swapped. The rest is chance too: who happens to draw which card, once the two games have parted."
    )
    yield "![Win rates by the size of the pay-off pile](luck.png)"
    rows = []
    for a, b in pairs:
        by_pile = [win_rate(run.pairings, a, b, payoff=size) for size in PILES]
        gain = _gain_from_longer_piles(run, a, b)
        answer = verdict(gain, 0, "yes", "no, less")
        rows.append([f"`{a}` v `{b}`", *map(percent, by_pile), f"**{answer}**: {points(gain)}"])
    yield table(
        ["match", *(f"piles of {size}" for size in PILES), "does 26 favour skill more than 13?"], rows
    )
    yield source(runs, "luck")


def _gain_from_longer_piles(run, a, b):
    shortest, *_, longest = (win_rate(run.pairings, a, b, payoff=size) for size in PILES)
    return longest.minus(shortest)


def going_first(runs):
    rows = []
    for agent in ("greedy", "learned"):
        for first in WAYS_TO_START:
            found = runs[f"first-{agent}"].pairings
            rates = {size: rate(only(found, payoff=size, first=first), "first_") for size in PILES}
            verdicts = grouped({size: verdict(each, EVEN, "helps", "hurts") for size, each in rates.items()})
            said = "; ".join(
                f"**{kind}**" + f" on {sizes}" * (len(verdicts) > 1) for kind, sizes in verdicts.items()
            )
            rows.append([f"`{agent}`", f"`{first}`", *map(percent, rates.values()), said])
    yield "## Does going first help?"
    yield (
        "How often the first player wins in self-play. `seat_0` measures the first move alone. Under the "
        "usual `high_card` rule, the starter also has the higher pay-off card, which may be a king."
    )
    yield table(["agent", "who starts", *(f"piles of {size}" for size in PILES), "going first"], rows)
    yield source(runs, "first-greedy", "first-learned")


_CHARACTER = ["turns", "ends on the stock", "first player wins", "beats `greedy`"]


def _character(result):
    own = only(result.pairings, a="learned", b="learned")
    edge = win_rate(result.pairings, "learned", "greedy")
    return self_play_turns(result, "learned"), ending_share(own, "stock"), rate(own, "first_"), edge


def _changes(run, name):
    """A row a cell, with how it differs from the first."""
    usual, rows = _character(run.cells[0][1]), []
    for settings, result in run.cells:
        turns, stock, first, edge = _character(result)
        changes = [
            verdict(turns.minus(usual[0]), 0, "longer", "shorter", ""),
            verdict(stock.minus(usual[1]), 0, "more stock endings", "fewer stock endings", ""),
            verdict(edge.minus(usual[3]), 0, "skill counts more", "skill counts less", ""),
        ]
        said = (", ".join(filter(None, changes)) or UNCLEAR) if rows else ""
        rows.append([name(*settings.values()), number(turns), *map(percent, (stock, first, edge)), said])
    return rows


def rules(runs):
    yield "## What the rules change"
    yield (
        "`learned` plays itself, and in the last column of figures `greedy`. The second and third rows each "
        "change one rule of `classic`; `traditional` changes both. `skipbo` has piles of 30."
    )
    yield table(["rules", *_CHARACTER, "against `classic`"], _changes(runs["rule-changes"], rules_name))
    yield source(runs, "rule-changes")


def players(runs):
    yield (
        "With more players, under `traditional` rules, whose deck grows with the table. The first player's "
        "even share is one in the number of players. To beat a `greedy` is to have fewer pay-off cards left."
    )
    yield table(["players", *_CHARACTER, "against two"], _changes(runs["players"], str))
    yield source(runs, "players")


def house_rules(runs):
    run = runs["house-rules"]
    owns = [only(result.pairings, a="learned", b="learned") for _, result in run.cells]
    rows = _changes(run, rules_name)
    for row, own in zip(rows, owns, strict=True):
        row.insert(3, percent(ending_share(own, "blocked")))
        if own is not owns[0]:
            edge = rate(own, "first_").minus(rate(owns[0], "first_"))
            if said := verdict(edge, 0, "going first is better", "going first is worse", ""):
                row[-1] = said if row[-1] == UNCLEAR else f"{row[-1]}, {said}"
    yield "## What house rules change"
    yield (
        "Each row adds one [house rule](../docs/rules.md#house-rules) to `classic`, and the last adds two. "
        "`learned` plays itself, and in the last column of figures `greedy`. It was trained under none of "
        "these rules. A game is *blocked* when all players in a row have no legal discard and play no card. "
        "`scoring` has no row, since these agents play to win and so make the same moves under any scoring."
    )
    yield table(["rules", *_CHARACTER[:2], "blocked", *_CHARACTER[2:], "against `classic`"], rows)
    yield source(runs, "house-rules")


def _pieces_of_advice(runs):
    return list(dict.fromkeys(label.partition(":")[0] for label in runs["advice"].pairings["a"]))


def _with_advice(runs, piece, way):
    return win_rate(runs["advice"].pairings, f"{piece}: {way}", "lookahead")


def _following(runs, piece):
    return verdict(_with_advice(runs, piece, "ignored"), EVEN, "hurts", "helps")


def advice(runs):
    rows = []
    for piece in _pieces_of_advice(runs):
        ignored, overdone = (_with_advice(runs, piece, way) for way in ("ignored", "overdone"))
        worth = Estimate.around(EVEN - ignored.value, ignored.half)
        following = f"**{_following(runs, piece)}**: {points(worth)}"
        rows.append(
            [piece, percent(ignored), following, percent(overdone), verdict(overdone, EVEN, "helps", "hurts")]
        )
    yield "## Does the usual advice hold?"
    yield (
        "`lookahead` has weights for each piece of advice. Here it ignores one piece, or overdoes it, and "
        "plays its usual self. The one that ignores the advice on hoarding puts a value on keeping cards. "
        "The other weights are not tuned again, and the exact checks on a last card stay on."
    )
    yield "![Win rates with each piece of advice ignored or overdone](advice.png)"
    yield table(["advice", "wins if ignored", "following it", "wins if overdone", "overdoing it"], rows)
    yield source(runs, "advice")


def search(runs):
    matches = {
        "a learned evaluation": (runs["ladder"], "learned", "lookahead"),
        "sampling, with the network": (runs["montecarlo"], "montecarlo", "learned"),
        "sampling, without it": (runs["sampling"], "montecarlo:evaluation=handwritten", "lookahead"),
        "seeing the hidden cards (cheating)": (runs["hidden-cards"], "cheater", "learned"),
    }
    rows = []
    for idea, (run, a, b) in matches.items():
        found = (cell(run, payoff=USUAL_PILE) if run.sweep else cell(run)).pairings
        wins, games = win_rate(found, a, b), found["games"].iloc[0]
        rows.append(
            [
                idea,
                f"`{a}` v `{b}`",
                percent(wins),
                f"{games:,}",
                f"**{verdict(wins, EVEN, 'helps', 'hurts')}**",
            ]
        )
    yield "## What learning, sampling and the hidden cards are worth"
    yield table(["idea", "match", "wins", "games", "verdict"], rows)
    yield "![montecarlo's win rate by its budget](budget.png)"
    budgets = runs["budget"].pairings.set_index("montecarlo.worlds").to_dict("index")
    rates = {worlds: rate(row) for worlds, row in budgets.items()}
    gain = rates[max(rates)].minus(rates[min(rates)])
    yield table(["worlds", *rates], [["`montecarlo` beats `learned`", *map(percent, rates.values())]])
    yield (
        f"Raising the budget from {min(rates)} to {max(rates)} worlds "
        f"**{verdict(gain, 0, 'helps', 'hurts', 'makes no clear difference')}**: {points(gain)}. "
        + source(runs, "budget", "sampling", "hidden-cards")
    )


def network(runs):
    cells = {f"`classic`, piles of {size}": cell(runs["ladder"], payoff=size) for size in PILES}
    for settings, result in runs["network-rules"].cells:
        cells[rules_name(settings["rules"]) + " †" * settings["rules"].endswith(".toml")] = result
    for settings, result in runs["network-players"].cells:
        cells[f"`traditional`, {settings['players']} players"] = result
    rows = []
    for name, result in cells.items():
        wins, seats = win_rate(result.pairings, "learned", "lookahead"), result.rules.players
        outright = percent(rate(only(result.agents, agent="learned"))) + f", against {1 / seats:.1%}"
        games = f"{result.pairings['games'].iloc[0]:,}"
        rows.append(
            [
                name,
                percent(wins),
                verdict(wins, EVEN, "stronger", "**weaker**"),
                outright * (seats > 2),
                games,
            ]
        )
    yield "## Does the network carry over to other rules?"
    yield table(["rules", "`learned` beats `lookahead`", "verdict", "wins the table", "games"], rows)
    yield (
        "† It never trained on these changes to `classic`. At a larger table `lookahead` has all the other "
        "seats, to beat one is to have fewer pay-off cards left, and winning the table is set against an "
        "even share. " + source(runs, "network-rules", "network-players")
    )


def dial(runs):
    rates = [rate(row) for row in runs["skill"].pairings.to_dict("records")]
    steps = [after.minus(before).side_of(0) for before, after in pairwise(rates)]
    yield "## The skill dial"
    yield "![graded's win rate against greedy, by skill](skill.png)"
    yield (
        f"Against `greedy`, `graded` wins {percent(rates[0])} at skill 0 and {percent(rates[-1])} at "
        f"skill 1. Of the {len(steps)} steps between, {steps.count(1)} clearly rise and "
        f"{steps.count(-1)} clearly fall. " + source(runs, "skill")
    )


def levels(runs):
    run = runs["levels"]
    rows = [
        [
            *(f"`{each['level']}`", each["payoff"], f"{each['skill']:.3f}", f"{each['target']:.0%}"),
            *(
                percent(rate(each)),
                f"{each['games']:,}",
                f"{each['stock_share']:.1%}",
                f"{each['turns']:.0f}",
            ),
        ]
        for each in run.levels.to_dict("records")
    ]
    steps = run.equal_piles[run.equal_piles["opponent"].isin(list(run.targets))]
    closest = steps.loc[steps["low"].idxmin()]
    sizes, clear = listed(sorted(set(steps["payoff"]))), (steps["low"] > EVEN).sum()
    header = ["level", "piles", "skill", "target", "`casual` wins", "games", "ends on the stock", "turns"]
    yield "## The levels"
    yield f"What `spite tune` finds with its default targets, in {run.played:,} games. {CASUAL}"
    yield "![The calibration curves with their targets](calibration.png)"
    yield table(header, rows)
    yield (
        f"On equal piles of {sizes}, a level clearly beats the next easier one in {clear} of {len(steps)} "
        f"matches of {closest['games']:,} games. The closest is `{closest['level']}` against "
        f"`{closest['opponent']}` on {closest['payoff']}: {percent(rate(closest))}."
    )
