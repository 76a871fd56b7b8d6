"""``spite rate``: its mathematics on simulated games, and the run on real ones."""

import json
import shutil
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import run_spite

import spite
from spite import InputError
from spite.runs.journal import Journal
from spite.runs.ratings.suites import SUITES
from spite.stats.anchored import estimate, next_round
from spite.stats.rates import WIN, Rate, win_rate_of

LADDER = list(SUITES["classic-1"].ratings.values())


def simulated(rng, elo, *, precision=15, bogey=0):
    """A deal favours one seat, so its two games are not independent. One opponent plays ``bogey`` better."""
    rates = [Rate()] * len(LADDER)
    while any(games := next_round(rates, LADDER, precision, 30_000)):
        for index, theirs in enumerate(LADDER):
            if deals := -(-games[index] // 2):
                chance = win_rate_of(elo - theirs - bogey * (theirs == 0))
                tilt = rng.uniform(-1, 1, deals) * min(chance, 1 - chance)
                wins = (rng.random((2, deals)) < [chance + tilt, chance - tilt]).sum(axis=0)
                rates[index] += Rate.of(wins * WIN, 2)
    return rates


@pytest.mark.parametrize("trials", [60, pytest.param(600, marks=pytest.mark.slow)])
def test_the_interval_covers_the_true_rating_and_warnings_are_rare(trials):
    rng = np.random.default_rng(0)
    truths = rng.uniform(-1000, 750, trials)
    found = [estimate(simulated(rng, elo), LADDER) for elo in truths]
    assert max(each.error for each in found) <= 15
    covered = np.mean([abs(each.elo - elo) <= each.error for each, elo in zip(found, truths, strict=True)])
    assert covered == pytest.approx(0.95, abs=0.55 / trials**0.5)
    assert np.mean([each.fit < 0.01 for each in found]) < 0.04


def test_games_go_to_the_nearest_opponents():
    games = [rate.games for rate in simulated(np.random.default_rng(1), 400)]
    assert sum(games[-2:]) > 0.8 * sum(games) and sum(games) < 2600


def test_results_that_are_not_transitive_are_noticed():
    assert estimate(simulated(np.random.default_rng(2), 50, bogey=120), LADDER).fit < 0.001


def test_an_unbeaten_agent_gets_a_finite_rating_and_stops_at_the_limit():
    rates = simulated(np.random.default_rng(3), 5000)
    found = estimate(rates, LADDER)
    assert 1500 < found.elo < 3000 and found.error > 100 and sum(rate.games for rate in rates) == 30_000


def test_the_released_suites_never_change():
    released = ("classic-1", "traditional-1", "skipbo-1", "four-players-1")
    fields = [(name, SUITES[name].ratings, SUITES[name].setup(None, "greedy").seed) for name in released]
    assert zlib.crc32(json.dumps(fields).encode()) == 4126829077
    assert all(SUITES[name].ratings["greedy"] == 0 for name in released)


@pytest.fixture(scope="module")
def rated(tmp_path_factory):
    return spite.rate("casual", precision=40, out=tmp_path_factory.mktemp("rating"), jobs=1, progress=False)


def results_of(rating):
    return {
        name: value for name, value in rating.to_dict().items() if name not in ("folder", "seconds_per_move")
    }


def test_a_rating_has_its_rows_its_cost_and_a_line_to_cite(rated):
    low, high = rated.interval
    assert 0 < rated.elo < 130 and low < rated.elo < high <= low + 80 and rated.finished and rated.transitive
    rows = rated.opponents
    assert rows["games"].sum() == rated.played == rows[["wins", "draws", "losses"]].to_numpy().sum()
    assert 0 < rated.seconds_per_move < 0.01
    assert f"casual: {rated.elo:+.0f} ± " in rated.citation and rated.citation in str(rated)
    assert spite.load_run(rated.folder).to_dict() == rated.to_dict()
    assert "<img" in spite.write_report(rated).read_text("utf-8")


@pytest.mark.parametrize("lost", [slice(1, None), slice(0, 1)], ids=["cut short", "damaged"])
def test_a_run_that_lacks_games_finishes_as_an_unbroken_one_does(rated, tmp_path, lost):
    folder = shutil.copytree(rated.folder, tmp_path / "rating")
    for part in sorted((folder / "games").iterdir())[lost]:
        part.unlink()
    assert "Unfinished" in str(spite.load_run(folder))
    assert results_of(spite.rate("casual", precision=40, out=folder, jobs=2)) == results_of(rated)
    assert pd.read_parquet(folder / "games").equals(pd.read_parquet(rated.folder / "games"))


@pytest.mark.parametrize("suite", ["classic", "four-players"])
def test_the_games_are_stored_as_a_tournaments_are(tmp_path, suite):
    result = spite.rate("greedy", suite=suite, games=120, out=tmp_path, jobs=1, progress=False)
    games = pd.read_parquet(tmp_path / "games")
    assert games["game"].tolist() == list(range(result.played))
    seats = games.filter(like="agent_").astype(str).to_numpy()
    met = Counter(next(name for name in row if name != "greedy") for row in seats)
    assert met == {row.b.replace("greedy", "greedy #2"): row.games for row in result.opponents.itertuples()}
    for number in range(0, result.played, 7):
        game = spite.replay(result, number)  # It refuses moves that do not lead to the stored result.
        assert game.agents == tuple(seats[number]) and game.result.winner == games["winner"][number]


def test_a_rating_can_be_analysed(rated):
    assert spite.analyse(rated, "casual", games=1, worst=0, jobs=1, progress=False).to_dict()["games"] == 1


def released_rating(folder, lines=None):
    """That of ``casual`` at a precision of 40, as 0.2.0 stored it: sums in a journal, and no games."""
    shutil.copytree(Path(__file__).with_name("stored") / "rating", folder)
    journal = folder / "journal.jsonl"
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:lines]))
    return folder


def figures_of(rating):
    return rating.elo, rating.interval, rating.csv_tables()


@pytest.mark.parametrize("lines", [None, 4])
def test_a_rating_without_games_opens_and_goes_on_to_the_same_elo(rated, tmp_path, lines):
    folder = released_rating(tmp_path / "old", lines)
    before = spite.load_run(folder)
    assert before.finished == (lines is None) and before.played > 0
    assert figures_of(spite.rate("casual", precision=40, out=folder, jobs=1)) == figures_of(rated)
    if added := rated.played - before.played:
        assert len(pd.read_parquet(folder / "games")) == added and spite.replay(folder, added - 1).moves


def test_stored_sums_that_rest_on_forfeits_are_played_again(rated, tmp_path, capsys):
    journal = Journal(folder := released_rating(tmp_path / "old"))
    key, value = next(iter(journal.entries.items()))
    journal.add(key, value | {"sums": value["sums"] | {"forfeits": 1}})
    assert not spite.load_run(folder).finished and "rest on forfeits" in capsys.readouterr().err
    assert figures_of(spite.rate("casual", precision=40, out=folder, jobs=1)) == figures_of(rated)


def test_another_agent_or_suite_is_refused(rated):
    with pytest.raises(InputError, match="holds a different run"):
        spite.rate("easy", out=rated.folder)
    with pytest.raises(InputError, match="suite cannot be 'clasic-1'"):
        spite.rate("easy", suite="clasic-1")


def test_rows_that_one_rating_does_not_explain_get_a_warning(tmp_path):
    spite.rate("casual", precision=30, out=tmp_path, jobs=1)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    manifest["opponents"]["greedy"] = 250
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    result = spite.load_run(tmp_path)
    assert not result.transitive and "One rating does not explain" in str(result)


@pytest.mark.slow
def test_the_command_rates_at_a_table_of_four(tmp_path):
    done = run_spite(
        "rate", "greedy", "--suite", "Four Players", "--precision", 30, "--out", tmp_path, "--json"
    )
    printed = json.loads(done.stdout)
    assert printed["suite"] == "four-players-1" and abs(printed["elo"]) < 50
    assert {"a", "b", "games", "wins", "draws", "losses", "win_rate", "interval"} <= set(
        printed["opponents"][0]
    )


@pytest.mark.parametrize(("limit", "played"), [(2, 2), (7, 6), (50, 50), (101, 100)])
def test_the_limit_on_games_is_kept(tmp_path, limit, played):
    result = spite.rate("greedy", games=limit, out=tmp_path, jobs=1, progress=False)
    assert result.finished and result.played == played


def test_a_limit_below_one_deal_is_refused(tmp_path):
    with pytest.raises(InputError, match="the smallest that works is 4"):
        spite.rate("greedy", suite="four-players", games=2, out=tmp_path / "rating")
    assert not (tmp_path / "rating").exists()
