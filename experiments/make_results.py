"""Play every experiment in this folder, tune the levels, and write results/ from those games alone.

    python experiments/make_results.py                # Half an hour on two cores. Run it again to resume.
    python experiments/make_results.py --scale 0.01   # A trial, which leaves results/ alone.

Games that were played before are used again. After changing an agent, delete the folder of runs.
"""

import argparse
import math
import sys
import tomllib
from pathlib import Path

from publish import findings, measures, pictures

import spite
from spite.tuning.task.task import DEFAULT_TOLERANCE

HERE = Path(__file__).resolve().parent
WIDEST_TOLERANCE = 0.1
FEWEST_GAMES = 4
COLUMNS = ["a", "b", "games", "wins", "draws", "losses", "win_rate", "low", "high", "turns", "by_stock"]
COLUMNS += ["by_blocked", "first_win_rate", "first_low", "first_high"]


def play(folder, scale, jobs):
    """Each run by the name of its file, and the tuning run as ``levels``."""
    runs = {}
    for file in sorted(HERE.glob("*.toml")):
        games = max(round(tomllib.loads(file.read_text("utf-8"))["games"] * scale), FEWEST_GAMES)
        print(file.name, file=sys.stderr)
        runs[file.stem] = spite.run_experiment(file, games=games, out=folder / file.stem, jobs=jobs)
    print("spite tune", file=sys.stderr)
    tolerance = min(DEFAULT_TOLERANCE / math.sqrt(min(scale, 1)), WIDEST_TOLERANCE)
    return runs | {"levels": spite.tune(tolerance=tolerance, out=folder / "levels", jobs=jobs)}


def write_tables(runs, folder):
    tables = {"ladder-ratings": measures.ladder_ratings(runs)}
    for name, run in runs.items():
        tables[name] = run.levels if name == "levels" else run.pairings[[*run.sweep, *COLUMNS]]
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False, float_format="%.5g", lineterminator="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scale", type=float, default=1.0, help="a factor on every number of games")
    parser.add_argument("--runs", type=Path, help="where the games go (default: under runs/)")
    parser.add_argument(
        "--out", type=Path, help="where the page goes (default: results/, but not for a trial)"
    )
    parser.add_argument("--jobs", type=int, help="cores to use (default: all)")
    options = parser.parse_args()
    if not 0 < options.scale < math.inf:
        parser.error("--scale must be above 0")
    trial = options.scale < 1
    folder = options.runs or HERE.parent / "runs" / (f"results-{options.scale:g}" if trial else "results")
    out = options.out or (folder / "page" if trial else HERE.parent / "results")
    try:
        runs = play(folder, options.scale, options.jobs)
    except spite.SpiteError as error:
        parser.exit(2, f"error: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "Interrupted. The same command goes on from here.\n")
    page = findings.page(runs)
    write_tables(runs, out / "data")
    pictures.draw_all(runs, out)
    (out / "README.md").write_text(page, encoding="utf-8", newline="\n")
    print(out / "README.md")


if __name__ == "__main__":
    main()
