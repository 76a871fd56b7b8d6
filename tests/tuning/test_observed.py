"""Reading what was observed of real players, and fitting their skill."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from released.releases import archive_of, unpack
from scipy.special import expit
from table.sitting import OWN_GREEDY, save_game
from tuning.coins import Coins

import spite
from spite import InputError
from spite.saved_games.store import Store, store_path
from spite.tuning.calibration.sampling import DialSample
from spite.tuning.fitting.reference import reference_of, what_players_meet
from spite.tuning.matches.journal import Entry
from spite.tuning.task.game_log import table_games
from spite.tuning.task.goals import goals_of
from spite.tuning.task.observed import Opponents, observed_in, read_sources
from spite.tuning.task.tuned_agent import tuned_agent

CLEAN = "player,opponent,result,payoff\nZoë,easy,win,13\nZoë,easy,loss,13\nbo,hard,draw,20\n,easy,win,\n"
OWN_DIAL = ("greedy", "bury")
STRENGTHS = {"easy": 0.3, "medium": 0.45, "hard": 0.7}


def read(given, opponents=None, columns=None, dial=("compact", None)):
    tuned, goals = tuned_agent(*dial, None), goals_of({}, None, (), "classic")
    sources = read_sources(given, columns or {})
    return observed_in(sources, Opponents(opponents or {}, tuned, goals, "classic", None))


def read_log(text, encoding="utf-8", **options):
    Path("log.csv").write_bytes(text.encode(encoding))
    return read("log.csv", **options)


def summary(observed):
    return [(each.name, each.rules.payoff, each.points, each.games) for each in observed.opponents]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        ("sep=;\r\n" + CLEAN.replace(",", ";").replace("13", "13,00").replace("\n", ";;\r\n"), "utf-8-sig"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("Games, March\n\n" + CLEAN.upper().replace(",", ", ").replace("\nBO", "\n,,,\nBO"), "utf-8"),
        (
            'Note,Result,Player ID,Opponent,Pay-off\n"a,\nb",Won,Zoë,easy\n,lost,zoë ,easy\n'
            ",tie,bo,hard,20\n,win,,easy",
            "utf-8",
        ),
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(in_tmp_path, text, encoding):
    observed = read_log(text, encoding)
    assert summary(observed) == [("easy", 13, 2, 3), ("hard", 20, 0.5, 1)]
    assert observed.tallies == {("zoë", 0): (1, 2), ("bo", 1): (0.5, 1), ("", 0): (1, 1)}


def test_a_log_from_excel_on_windows_keeps_its_players_apart(in_tmp_path):
    text = "player;opponent;result\r\nMüller;easy;win\r\nMöller;easy;loss\r\nMüller;easy;win\r\n"
    assert list(read_log(text, "cp1252").tallies.values()) == [(2, 2), (0, 1)]


def test_a_placeholder_is_no_id(in_tmp_path):
    ids = [
        "NULL",
        "None",
        "n/a",
        "#N/A",
        "\\N",
        "undefined",
        "Guest",
        "(not set)",
        "-",
        "0",
        "-1",
        "Nana",
        "10",
    ]
    observed = read_log(
        "player,opponent,result,payoff\n" + "".join(f"{each},easy,win,NULL\n" for each in ids)
    )
    assert observed.tallies == {("", 0): (11, 11), ("nana", 0): (1, 1), ("10", 0): (1, 1)}


def test_other_headings_can_be_named(in_tmp_path):
    text = "Opponent,Difficulty,Game outcome,User\nCPU,easy,Won,al\n"
    columns = {"opponent": "difficulty", "Result": "Game outcome", "player": "User"}
    assert read_log(text, columns=columns).tallies == {("al", 0): (1, 1)}
    with pytest.raises(InputError, match="no column is headed 'Users'; did you mean 'User'"):
        read_log(text, columns=columns | {"player": "Users"})
    with pytest.raises(InputError, match="unknown column 'level'"):
        read_log(text, columns={"level": "Difficulty"})
    with pytest.raises(InputError, match="give one with --observed"):
        read("easy=0.4", columns=columns)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("al,easy,wn,13", "line 6: result must be win, loss, draw or quit, not 'wn'"),
        ("al,easy,,13", "line 6: it has no result. If the player left .* write quit.* delete the row"),
        ("al,,win,13", "line 6: the opponent is missing"),
        ("al,meduim,win,20", "line 6: unknown opponent 'meduim'.* did you mean 'medium'"),
        ("al,cmd:touch ran,win,20", "line 6: unknown opponent 'cmd:touch ran'"),
        ("al,easy,win,99", "line 6: .*payoff = 99"),
        ("al,easy,win,13,5", "line 6: it has more cells than the header"),
        ('"al,easy,win,13\nbo,easy,win,13', "line 6: .* check its quotes"),
    ],
)
def test_a_bad_row_is_named(in_tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        read_log(CLEAN + row)


def test_counts_rates_and_logs_add_up_and_names_can_stand_for_own_levels(in_tmp_path):
    Path("log.csv").write_text(CLEAN, "utf-8")
    given = ["easy=4.5/10", Path("log.csv"), "hard=2/8", {"old": "30%"}]
    observed = read(given, {"old": 17, "easy": "random", "hard": "hard"}, dial=OWN_DIAL)
    assert summary(observed) == [
        ("easy", 13, 6.5, 13),
        ("hard on piles of 20", 20, 0.5, 1),
        ("hard on piles of 26", 26, 2, 8),
        ("old", spite.Rules().payoff, 0, 0),
    ]
    assert observed.opponents[0].agent.identity()["agent"] == "random"
    assert observed.opponents[-1].agent.params["bury"] == 17
    records = observed.records()
    assert records.players @ records.points == pytest.approx([6.5, 0.5, 2, 0.3 * 22 / 3])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("easy=11/10", "wins observed against easy = 11 is too large"),
        ("easy=0/0", "games observed against easy = 0 is too small"),
        (["easy=0.4", "Easy=0.5"], "names 'easy' twice"),
        ("games.cvs", "no such file"),
        ("empty.csv", "holds no game"),
        ("other.csv", "no header names the columns opponent and result.*--column"),
        (0.4, "observed takes"),
    ],
)
def test_what_cannot_be_an_observation_is_refused(in_tmp_path, given, message):
    Path("empty.csv").write_text("opponent,result\n")
    Path("other.csv").write_text("level,outcome\neasy,win\n")
    with pytest.raises(InputError, match=message):
        read(given)


def test_the_tables_folder_is_a_log_in_which_games_that_were_left_count(tmp_path):
    (store,) = unpack(archive_of("0.1.0"), tmp_path).glob("**/*.sqlite*")
    games = list(table_games(store.parent))
    observed = read(store.parent)
    assert observed.games == len(games)
    assert sum(each.points for each in observed.opponents) == pytest.approx(
        sum(game.points for game in games)
    )
    assert {each.rules for each in observed.opponents} == {game.rules for game in games}
    points, left = map(sum, zip(*observed.quits.values(), strict=True))
    assert 0 < points < left == sum(game.was_quit for game in games)


def test_a_game_at_the_table_is_against_who_played_it_whatever_the_name(tmp_path, capsys):
    store = Store(store_path(tmp_path))
    result = {"winner": 0, "ending": "payoff", "scores": [0, 0], "left": [0, 1], "turns": 9}
    for agent in ("easy", "easy=compact:skill=0.9", OWN_GREEDY.named("hard")):
        store.advance(store.game(save_game(tmp_path, against=agent)), None, result)
    observed = read(tmp_path, dial=OWN_DIAL)
    skills = [each.agent.params["skill"] for each in observed.opponents]
    assert skills == [spite.load_agent("easy").params["skill"], 0.9]
    assert "Left out 1 of the table's games, against 'hard'" in capsys.readouterr().err
    assert read(tmp_path, {"hard": 17}, dial=OWN_DIAL).opponents[2].agent.params["bury"] == 17


@pytest.mark.parametrize("given", ["Easy=0.4", "log.csv"])
def test_beside_a_dial_of_ones_own_a_levels_name_must_be_explained(in_tmp_path, given):
    Path("log.csv").write_text("opponent,result\neasy,win\n")
    with pytest.raises(InputError, match=r"its bury with --opponent easy=VALUE.* --opponent easy=easy"):
        read(given, dial=OWN_DIAL)
    (ours,) = read(given, {"easy": "easy"}, dial=OWN_DIAL).opponents
    assert (ours.agent.identity(), ours.rules.payoff) == (spite.load_agent("easy").identity(), 13)


def chance(skill, opponent):
    return expit(6 * (skill - STRENGTHS[opponent]))


def fitted(observed, seed):
    """The fit, and what it says of `medium`, if the reference's true win rates are `chance`."""
    coins = Coins(seed, lambda request: chance(request.agent.params["skill"], request.opponent.name))
    task = SimpleNamespace(observed=observed, reference=spite.load_agent("compact"), tolerance=0.01)
    reference = reference_of(task, coins)
    match = (reference.agent, spite.load_agent("medium"), spite.Rules())
    level = DialSample(coins, "medium", lambda _: [match])
    level.play("confirmation", [0.5], 20_000)
    return coins.journal[Entry.REFERENCE], what_players_meet(task, reference, level)


def test_the_spread_of_players_is_found_though_the_strong_choose_the_hard_level(in_tmp_path):
    random, rows = np.random.default_rng(0), ["player,opponent,result"]
    skills = random.normal(0.4, 0.12, 400)
    for player, skill in enumerate(skills):
        for opponent in random.choice(["easy", "hard" if skill > 0.45 else "medium"], random.integers(2, 20)):
            rows.append(
                f"{player},{opponent},{'win' if random.random() < chance(skill, opponent) else 'loss'}"
            )
    fit, met = fitted(read_log("\n".join(rows)), 0)
    assert (fit["skill"], fit["spread"]) == pytest.approx((0.4, 0.12), abs=0.02)
    weakest, *_, strongest = np.split(chance(np.sort(skills), "medium"), 4)
    assert met["weakest_quarter"] == pytest.approx(weakest.mean(), abs=0.04)
    assert met["strongest_quarter"] == pytest.approx(strongest.mean(), abs=0.04)
    assert met["low"] < chance(0.4, "medium") < met["high"]
    (hard,) = (each for each in fit["fits"] if each["opponent"] == "hard")
    assert hard["win_rate"] == pytest.approx(chance(fit["skill"], "hard"), abs=0.03)  # The reference's own.
    assert hard["expected"] > hard["high"]


def test_quits_count_as_losses_and_the_fit_without_them_is_given(in_tmp_path):
    words = ["Quit", "abandoned", "RESIGNED", "gave up", "timed-out"]
    results = ["win"] * 1000 + ["loss"] * 300 + words * 140
    fit, _ = fitted(read_log("opponent,result\n" + "".join(f"easy,{each}\n" for each in results)), 0)
    assert (fit["quits"]["games"], fit["quits"]["points"]) == (700, 0)
    assert chance(fit["skill"], "easy") == pytest.approx(0.5, abs=0.02)
    assert chance(fit["quits"]["skill_without"], "easy") == pytest.approx(1000 / 1300, abs=0.04)
    assert fitted(read_log("opponent,result\neasy,quit"), 0)[0]["quits"]["skill_without"] is None


def test_the_intervals_cover_the_truth_and_narrow_with_more_games():
    random, truth, widths = np.random.default_rng(0), chance(0.35, "medium"), {}
    for games in (100, 4000):
        counts = random.binomial(games, chance(0.35, "easy"), 10)
        found = [fitted(read(f"easy={wins}/{games}"), seed)[1] for seed, wins in enumerate(counts)]
        assert sum(each["low"] < truth < each["high"] for each in found) >= 8
        widths[games] = np.mean([each["high"] - each["low"] for each in found])
    assert widths[100] > 0.16 and widths[4000] < 0.05
