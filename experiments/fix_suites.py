"""Play the matches that fixed the suites' ratings, and print them: python experiments/fix_suites.py

Each opponent meets the two above it and the two below it, which are the matches that `spite rate` plays.
It takes three minutes of one core, and always gives the ratings in spite/runs/ratings/suites.py.
"""

from spite import load_agent
from spite.arena.schedule import Schedule
from spite.arena.setup import Setup
from spite.runs.ratings.suites import SUITES
from spite.stats.summary import Summary
from spite.stats.tally import Tally
from spite.workers.workers import Order, Workers

SEED, NEIGHBOURS = 1, 2
GAMES = {"classic-1": 6000, "traditional-1": 4000, "skipbo-1": 4000, "four-players-1": 4000}  # For each pair.


def ratings(suite):
    names = list(suite.ratings)
    pairs = [(a, b) for a in range(len(names)) for b in range(a + 1, min(a + NEIGHBOURS + 1, len(names)))]
    schedule = Schedule(tuple(pair * (suite.rules.players // 2) for pair in pairs))
    setup, tally = Setup(suite.rules, tuple(map(load_agent, names)), schedule, SEED), Tally(schedule)
    with Workers() as workers:
        for _, batch in workers.play([Order(setup, [range(GAMES[suite.name] * len(pairs))])]):
            tally.add(batch)
    elos = {each["agent"]: each["elo"] for each in Summary(tally, names).ratings}
    return {name: round(elos[name] - elos["greedy"]) for name in names}


if __name__ == "__main__":
    for name in GAMES:
        print(name, ratings(SUITES[name]))
