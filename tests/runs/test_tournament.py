import csv
import json
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import spite
from spite import InputError, Rules
from spite.arena.schedule import Schedule
from spite.workers.options import all_cores

THREE = ["greedy", "random", "greedy:king_reach=0"]


def test_two_agents_play_each_deal_from_both_seats(play):
    play(THREE, games=9, out="run")
    games = pd.read_parquet("run/games")
    assert games["game"].tolist() == list(range(30))
    for _, (one, other) in ((deal, rows.to_dict("records")) for deal, rows in games.groupby("deal")):
        assert (one["agent_0"], one["agent_1"]) == (other["agent_1"], other["agent_0"])
        assert one["first"] == other["first"]


def test_self_play_gets_a_fresh_deal_for_every_game(play):
    assert play(["greedy", "greedy"], games=7).games()["deal"].tolist() == list(range(7))
    mixed = play(["greedy", "random", "greedy"], games=6).games()
    alone = mixed["agent_0"] == mixed["agent_1"]
    assert mixed[alone]["deal"].nunique() == alone.sum() == 6
    assert not set(mixed[alone]["deal"]) & set(mixed[~alone]["deal"])


@pytest.mark.parametrize(("entrants", "players"), [([0, 0], 2), ([0, 1, 2, 0], 2), ([0, 1, 2, 3, 4], 4)])
def test_a_game_is_seated_and_dealt_alike_in_any_chunk(entrants, players):
    schedule, games = Schedule.round_robin(entrants, players), range(44, 2444)
    pieces = [schedule.rows(games[start : start + 100]) for start in range(0, len(games), 100)]
    assert np.array_equal(schedule.rows(games), np.concatenate(pieces))


def test_a_gauntlet_leaves_out_the_other_pairings(play):
    result = play(THREE[1:], against="greedy")
    assert result.pairings[["a", "b"]].values.tolist() == [[name, "greedy"] for name in THREE[1:]]


def test_more_players_take_every_seat_and_order(play, capsys):
    games = play(THREE, rules={"players": 3}, games=5).games()
    assert "up to 6" in capsys.readouterr().err
    assert set(map(tuple, games[["agent_0", "agent_1", "agent_2"]].values)) == set(permutations(THREE))
    assert games["deal"].tolist() == [0, 0, 0, 1, 1, 1]


def test_too_few_names_are_repeated_to_fill_a_table(play):
    result = play(["greedy", "random"], rules=Rules.load("skipbo", players=5), games=10)
    assert result.agents["games"].tolist() == [30, 20]
    assert result.pairings["games"].tolist() == [10]


def seat_by_seat(games, players):
    """The games with a row for each seat."""
    columns = lambda seat: {f"{name}_{seat}": name for name in ("agent", "left", "score")}  # noqa: E731
    return pd.concat([games.rename(columns=columns(seat)).assign(seat=seat) for seat in range(players)])


@pytest.mark.parametrize("players", [2, 3])
def test_summaries_agree_with_the_games(play, small_parts, players):
    result = play([*THREE, "greedy:spare=0"], rules={"players": players, "payoff": 12}, games=30)
    games = result.games()
    seats = seat_by_seat(games, players)
    met = seats.merge(seats[["game", "agent", "left", "score"]], on="game", suffixes=("", "_b"))
    assert len(result.pairings) == 6
    for pairing in result.pairings.itertuples():
        own = met[(met["agent"] == pairing.a) & (met["agent_b"] == pairing.b)]
        lead = own["left_b"] - own["left"]
        assert (pairing.wins, pairing.draws, pairing.losses) == (sum(lead > 0), sum(lead == 0), sum(lead < 0))
        assert pairing.win_rate == pytest.approx((np.sign(lead).mean() + 1) / 2)
        assert pairing.low <= pairing.win_rate <= pairing.high
        means = (own["score"], own["score_b"], lead, own["turns"], own["moves"])
        found = (pairing.score_a, pairing.score_b, pairing.margin, pairing.turns, pairing.moves)
        assert found == pytest.approx([each.mean() for each in means])
        assert pairing.by_stock == sum(own["ending"] == "stock")
        assert pairing.seconds_per_move_a >= 0
    quantiles, histogram = result.quantiles().set_index("agent"), result.histogram()
    for agent in result.agents.itertuples():
        own = seats[seats["agent"] == agent.agent]
        assert agent.wins == sum(own["winner"] == own["seat"])
        counts = histogram[histogram["agent"] == agent.agent].set_index("score")["games"]
        assert counts.to_dict() == own["score"].value_counts().to_dict()
        expected = np.quantile(own["score"], [0, 0.05, 0.25, 0.5, 0.75, 0.95, 1], method="inverted_cdf")
        assert quantiles.loc[agent.agent, "min":].tolist() == expected.tolist()
    starters = (games["winner"] == games["first"]) + (games["winner"] == -1) / players
    assert result.first_player["win_rate"] == pytest.approx(starters.mean())
    assert result.endings(by="pairing").groupby(["agent", "opponent"])["share"].sum().round(9).eq(1).all()
    assert result.ratings["elo"].sum() == pytest.approx(0, abs=1e-6)
    assert spite.load_run(result.folder).to_dict() == result.to_dict()


def test_a_game_that_the_rules_call_a_draw_is_one_whatever_is_left(play):
    result = play(["greedy", "random"], rules={"stock_out": "draw"}, games=40)
    assert result.pairings["draws"][0] == sum(result.games()["ending"] == "stock") > 0


def test_the_seed_alone_decides_the_games(play):
    one = play(THREE, games=300, seed=5)
    three = play(THREE, games=300, seed=5, jobs=3, record=2)
    pd.testing.assert_frame_equal(one.games(), three.games())
    assert not one.games().equals(play(THREE, games=300, seed=6).games())


def test_agents_from_a_notebook_cell_run_in_other_processes(play, in_tmp_path):
    cell = {"__name__": "__main__"}
    source = f"""
import os, pathlib
def dabbler(view, legal, rng):
    pathlib.Path({str(in_tmp_path)!r}, f"{{os.getpid()}}.pid").touch()
    return rng.choice(legal)
"""
    exec(source, cell)
    alone = play([cell["dabbler"], "greedy"], games=12)
    assert len(list(in_tmp_path.glob("*.pid"))) == 1
    spread = play([cell["dabbler"], "greedy"], games=12, jobs=2)
    assert len(list(in_tmp_path.glob("*.pid"))) > 1
    pd.testing.assert_frame_equal(alone.games(), spread.games())


def test_different_agents_with_one_name_are_told_apart(play):
    twins = [spite.load_agent(name).named("twin") for name in ("greedy", "random")]
    assert play(twins).agents["agent"].tolist() == ["twin", "twin #2"]


def test_names_stay_text(play):
    names = ["=SUM(A1)", "<script>é</script>", "../../up"]
    result = play(dict(zip(names, THREE, strict=True)))
    assert result.folder.resolve().parent == Path("runs").resolve()
    assert "<script>" not in result._repr_html_()
    assert "&lt;script&gt;é" in result._repr_html_()
    for path in result.folder.glob("*.csv"):
        cells = {cell for row in csv.reader(path.read_text("utf-8-sig").splitlines()) for cell in row}
        assert {"'=SUM(A1)", names[1]} <= cells
        assert names[0] not in cells
    assert set(result.games()["agent_0"]) == set(names)


def test_each_run_without_a_folder_gets_its_own(play):
    assert play(THREE[:2]).folder != play(THREE[:2]).folder


def test_the_manifest_says_what_was_played_and_on_what(play):
    manifest = json.loads((play(THREE, seed=3).folder / "manifest.json").read_text())
    assert (manifest["format"], manifest["seed"], manifest["rules"]) == (3, 3, Rules().to_dict())
    assert manifest["agents"][THREE[2]]["params"] == spite.load_agent(THREE[2]).params
    assert manifest["versions"]["numpy"] == np.__version__
    assert manifest["hardware"]["cores"] >= 1


@pytest.mark.parametrize(
    ("agents", "options", "message"),
    [
        (["greedy"], {}, "at least two"),
        (["gredy", "random"], {}, "did you mean 'greedy'"),
        (["greedy", "cmd:no-such-program-here"], {}, "no-such-program-here"),
        (THREE, {"games": 0}, "games = 0 is too small"),
        (THREE, {"games": 10**15}, "too large"),
        (THREE, {"jobs": 0}, "jobs = 0 is too small"),
        (THREE, {"seed": -1}, "seed = -1 is too small"),
        (THREE, {"move_timeout": 0}, "move_timeout"),
        ([f"greedy:spare={n}" for n in range(120)], {}, "limit of 5,000 tables"),
    ],
)
def test_bad_input_is_refused_before_a_folder_is_made(play, agents, options, message):
    with pytest.raises(InputError, match=message):
        play(agents, out="run", **options)
    assert not Path("run").exists()


def test_only_the_columns_asked_for_are_loaded(play):
    result = play(THREE)
    assert list(result.games(["turns", "winner"])) == ["turns", "winner"]
    with pytest.raises(InputError, match="did you mean 'turns'"):
        result.games(["turn"])


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, files, cores):
    monkeypatch.setattr("spite.workers.options._CGROUP", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text + "\n")
    assert all_cores() == cores
