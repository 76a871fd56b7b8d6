"""Write games.csv. No person played these games: each "player" is `compact` at a skill of its own."""

import csv
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import spite

HERE = Path(__file__).parent
OLD_LEVELS = {"easy": 70, "hard": 100}  # The values of `care` that the game has shipped with.
PLAYERS, GAMES, PILES = 40, 10, 10
SKILL, SPREAD = 0.14, 0.04


def main() -> None:
    skills = np.random.default_rng(0).normal(SKILL, SPREAD, PLAYERS).clip(0, 1).round(3)
    players = {f"simulated-{n}": f"compact:skill={skill}" for n, skill in enumerate(skills, 1)}
    bot = spite.load_agent(f"cmd:node '{HERE / 'bot.mjs'}'")
    levels = {name: bot.with_params(care=care) for name, care in OLD_LEVELS.items()}
    with TemporaryDirectory() as out:
        run = spite.run_tournament(players, against=levels, rules={"payoff": PILES}, games=GAMES, out=out)
        pairings = run.pairings
    with (HERE / "games.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["player", "opponent", "payoff", "result"])
        for each in pairings.itertuples():
            results = ["win"] * each.wins + ["draw"] * each.draws + ["loss"] * each.losses
            writer.writerows([each.a, each.b, PILES, result] for result in results)


if __name__ == "__main__":
    main()
