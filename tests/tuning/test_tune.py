import json
import re
import signal
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from commands import SPITE, run_spite, started, wait_until

import spite
from spite import InputError, Rules
from spite.support.display import percent
from spite.tuning.task.goals import goals_of

TIMINGS = ["seconds_per_move"]


def win_rate(agent, opponent, rules, games, seed):
    options = {"rules": rules, "games": games, "seed": seed, "jobs": 1, "progress": False}
    return spite.run_tournament([agent], against=[opponent], **options).pairings["win_rate"][0]


def assert_same(one, other):
    pd.testing.assert_frame_equal(one.levels.drop(columns=TIMINGS), other.levels.drop(columns=TIMINGS))
    pd.testing.assert_frame_equal(one.points, other.points)
    pd.testing.assert_frame_equal(one.cross_play, other.cross_play)
    assert one.played == other.played


def test_the_default_levels_meet_their_targets_on_other_deals(tuned, in_tmp_path):
    levels = tuned.levels
    assert levels[["level", "payoff", "target", "sharp"]].to_numpy().tolist() == [
        ["easy", 13, 0.75, False],
        ["medium", 20, 0.5, False],
        ["hard", 26, 0.2, True],
    ]
    for level in levels.itertuples():
        assert level.pace == 0 or level.level == "hard"  # Only where the stock runs out.
        assert level.target - 0.1 <= level.low < level.win_rate < level.high <= level.target + 0.1
        agent, rules = tuned.agent(level.level), Rules(payoff=level.payoff)
        assert win_rate("casual", agent, rules, 600, seed=1) == pytest.approx(level.target, abs=0.1)
        assert win_rate("casual", agent, rules, level.games, level.seed) == level.win_rate


def test_the_report_describes_each_level(tuned):
    levels = tuned.levels.set_index("level")
    assert (levels["seconds_per_move"] > 0).all()
    for table in (tuned.endings, tuned.histogram("score"), tuned.histogram("turns")):
        assert table.groupby("level")["games"].sum().to_dict() == levels["games"].to_dict()
    against = tuned.cross_play.pivot(index="level", columns="opponent", values="win_rate")
    assert against["casual"].to_dict() == pytest.approx((1 - levels["win_rate"]).to_dict())
    assert (against["random"] > 0.8).all() and (against["learned"] < against["greedy"]).all()
    equal = tuned.equal_piles.query("opponent == 'casual'").pivot(index="payoff", columns="level")["win_rate"]
    assert list(equal.index) == [13, 20, 26]
    assert ((equal["easy"] < equal["medium"]) & (equal["medium"] < equal["hard"])).all()
    assert tuned.to_dict()["in_order"]
    assert "not fitted to people" in str(tuned)
    assert str(spite.load_run(tuned.folder)) == str(tuned)
    assert len(pd.read_csv(tuned.folder / "points.csv")) == len(tuned.points)


def test_users_set_targets_piles_rules_and_further_levels(in_tmp_path):
    def chosen(targets=None, payoffs=None, only=(), rules="classic"):
        goals = goals_of(targets or {}, payoffs, only, rules)
        return [(goal.name, goal.target, goal.rules.payoff, goal.sharp) for goal in goals]

    assert chosen({"EASY": "80%", "expert": 0.1}, {"Hard": 26}, rules="skipbo") == [
        ("easy", 0.8, 30, False),
        ("medium", 0.5, 30, False),
        ("hard", 0.2, 26, True),
        ("expert", 0.1, 30, True),
    ]
    assert chosen(payoffs=9, only=["hard"]) == [("hard", 0.2, 9, True)]
    Path("short.toml").write_text("Payoff = 7")
    for rules in ("short.toml", {"payoff": 7}, Rules(payoff=7)):
        assert [payoff for _, _, payoff, _ in chosen(payoffs={"hard": 9}, rules=rules)] == [7, 7, 9]


def test_a_target_out_of_reach_gives_the_range_and_no_levels(tune):
    message = r"hard on piles of 8, 10\.0%, is out of reach: the possible range for learned is"
    with pytest.raises(InputError, match=message):
        tune(agent="compact", reference="learned", targets={"hard": "10%"}, only=["hard"], out="run")
    assert set(spite.load_run("run").points["stage"]) == {"survey", "range"}
    with pytest.raises(InputError, match="out of reach"):
        spite.export_levels("run", "levels.json")
    assert not Path("levels.json").exists()


def test_one_level_out_of_reach_has_remedies_and_leaves_the_others(tune, capsys):
    options = {"agent": "compact", "reference": "lookahead", "payoffs": 20, "tolerance": 0.06}
    with pytest.raises(InputError, match=r"Use --target hard=0\.\d+, or --agent graded\S*, where") as refusal:
        tune(**options, only=["medium", "hard"], targets={"medium": 0.8, "hard": 0.43}, out="run")
    assert str(refusal.value.result).startswith("Not confirmed: hard.")
    spite.export_levels("run", "levels.json")
    assert list(json.loads(Path("levels.json").read_text())["levels"]) == ["medium"]
    assert "not confirmed: hard" in capsys.readouterr().err
    offered = re.search(r"hard=([\d.]+\d)", str(refusal.value))[1]
    assert tune(**options, only=["hard"], targets={"hard": offered}).finished


def test_odd_turns_are_counted_and_shown_for_any_agent(tuned, tune):
    assert tuned.odd_turns.to_numpy().tolist() == [[name, 100, 0, 0, 0, 0] for name in tuned.targets]
    assert "in 100 games of each level: none." in str(tuned)
    odd = tune(agent="skilled", dial="skill", out="run")
    kings = odd.odd_turns["king"][0]
    assert kings > 0 and re.search(rf"discards a king while holding another card +{kings:.2f}", str(odd))
    page = spite.write_report(odd).read_text()
    assert "A typical turn" in page and "An odd turn: it discards a king" in page and "What seat" in page


def test_the_summary_fits_a_screen_and_the_report_keeps_to_the_references_side(tuned, tmp_path):
    text, easy = str(tuned), tuned.levels.iloc[0]
    assert text.startswith("All 3 levels are confirmed") and "Next: spite export" in text
    assert len(text.splitlines()) <= 24
    assert re.search(
        rf"easy .* {percent(easy.win_rate)} .* {easy.turns:.0f} +{percent(easy.stock_share)}", text
    )
    page = spite.write_report(tuned, out=tmp_path / "report.html").read_text()
    against_easy = tuned.cross_play.query("level == 'easy'").set_index("opponent")["win_rate"]
    for name in ("casual", "random"):
        assert f">{percent(1 - against_easy[name])} (" in page


@pytest.mark.slow
def test_a_stock_limit_is_met_by_pace_or_the_level_fails(tune):
    hoarder = {"reference": "casual:haste=0", "payoffs": 26, "targets": {"medium": 0.55}, "tolerance": 0.08}
    result = tune(stock_limit="22%", **hoarder)
    paces = result.paces.set_index("pace")["stock_share"]
    assert result.levels["pace"][0] > 0 and result.levels["stock_share"][0] <= 0.22 < paces[0]
    with pytest.raises(InputError, match=r"at least .* over --stock-limit 0\.01"):
        tune(stock_limit=0.01, **hoarder | {"tolerance": 0.2}, out="run")
    assert spite.load_run("run").levels.empty


@pytest.mark.slow
def test_the_reference_is_fitted_to_what_was_observed(tune):
    tune = partial(tune, agent="compact", reference="compact")
    weak, strong = (tune(observed={"greedy": rate}, payoffs=20, tolerance=0.1) for rate in (0.35, "70%"))
    assert weak.levels["skill"][0] < strong.levels["skill"][0]
    assert win_rate(strong.reference, "greedy", "classic", 1000, seed=1) == pytest.approx(0.7, abs=0.1)
    assert strong.reference.startswith("compact:") and not strong.to_dict()["observed"][0]["unexplained"]
    with pytest.raises(InputError, match=r"observed against learned, 95\.0%, is out of reach"):
        tune(observed={"learned": 0.95})


@pytest.mark.slow
def test_beginners_get_levels_on_a_wider_dial_and_what_does_not_fit_is_flagged(tune):
    observed = {"easy": 0.75, "skilled:skill=0": 0.2}
    result = tune(
        observed=observed, only=["easy"], targets={"easy": 0.85}, payoffs=13, tolerance=0.15, out="run"
    )
    assert "No one reference explains what was observed" in str(result)
    assert "against easy people win 75.0%" in str(result)
    spite.export_levels("run", "levels.json")
    assert json.loads(Path("levels.json").read_text())["levels"]["easy"]["agent"] == "graded"
    (level,) = result.levels.itertuples()
    assert (
        win_rate(result.reference, "levels.json:easy", {"payoff": 13}, level.games, level.seed)
        == level.win_rate
    )


def test_a_users_own_agent_is_a_reference_and_names_stay_text(tune):
    def keen(view, legal):
        return min(legal, key=lambda move: ("-C" not in move, move[0] != "P"))

    result = tune(reference=keen, targets={"+<b>$x": 0.4}, only=["+<b>$x"], payoffs=2)
    assert result.finished and result.reference == "keen"
    assert "<b>" not in result._repr_html_()
    assert pd.read_csv(result.folder / "levels.csv")["level"][0] == "'+<b>$x"


def test_three_players_can_be_tuned_for(tune):
    result = tune(rules={"preset": "traditional", "players": 3})
    assert result.levels["win_rate"][0] == pytest.approx(0.5, abs=0.2)


def test_a_cut_run_ends_as_an_unbroken_one_and_another_is_refused(tune):
    whole = tune(out="run")
    journal = Path("run/journal.jsonl")
    journal.write_bytes(journal.read_bytes()[: journal.stat().st_size // 3])
    cut = spite.load_run("run")
    assert "Unfinished" in str(cut) and 0 < cut.played < whole.played
    json.dumps(cut.to_dict(), allow_nan=False)
    with pytest.raises(InputError, match="unfinished, with medium not confirmed"):
        spite.export_levels("run", "levels.json")
    assert_same(tune(out="run", jobs=2), whole)
    with pytest.raises(InputError, match=r"levels\.medium\.target was 0\.5 and is now 0\.4"):
        tune(out="run", targets={"medium": 0.4})


def test_a_run_is_refused_when_its_games_would_differ_and_nothing_changes(tune):
    tune(out="run", agent="compact")
    before = {path: path.read_bytes() for path in Path("run").iterdir()}
    with pytest.raises(InputError, match=r"levels\.medium\.sharp was False and is now True"):
        tune(out="run", agent="compact", targets={"hard": 0.6})
    assert {path: path.read_bytes() for path in Path("run").iterdir()} == before


@pytest.mark.slow
def test_the_command_resumes_after_ctrl_c_and_exports(tune):
    words = ("tune", "--only", "medium", "--payoff", 8, "--tolerance", 0.04, "--out", "run", "--json")
    with started(*SPITE, *words) as process:
        wait_until(Path("run/journal.jsonl").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert not spite.load_run("run").finished
    printed = json.loads(run_spite(*words).stdout)
    assert_same(spite.load_run("run"), tune(tolerance=0.04))
    assert run_spite("export", "run", "--out", "levels.json").returncode == 0
    assert spite.load_agent("levels.json:medium").params["skill"] == printed["levels"]["medium"]["skill"]


@pytest.mark.slow
def test_a_cluster_finds_the_same(tune, optimize):
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster:
        assert_same(tune(cluster=cluster.scheduler_address), tune())
        assert optimize("greedy", cluster=cluster.scheduler_address).params == optimize("greedy").params


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"targets": {"easy": 75}}, "target of easy must be above 0 and below 1, as in 0.75 or 75%"),
        ({"targets": {"easy": "nan"}}, "target of easy"),
        ({"targets": {"a:b": 0.5}}, "level's name"),
        ({"targets": {"very hard": 0.2, "Very-Hard": 0.1}}, "given twice"),
        ({"targets": {str(number): 0.5 for number in range(30)}}, "limit of 20"),
        ({"payoffs": {"hrad": 20}}, "did you mean 'hard'"),
        ({"payoffs": 60}, "level medium: payoff = 60 does not fit"),
        ({"only": ["expert"]}, "unknown level 'expert'"),
        ({"tolerance": 0.0001}, "tolerance = 0.0001 is too small"),
        ({"reference": "causal"}, "did you mean 'casual'"),
        ({"reference": "greedy", "observed": {"easy": 0.5}}, "no parameter skill"),
        ({"weights": "none.weights"}, "no such file"),
        ({"agent": "compact", "weights": "none.weights"}, "compact has no network"),
        ({"agent": "greedy"}, "greedy: say which parameter sets its strength"),
        ({"dial": "bury"}, "name that too, with --agent"),
        ({"agent": "greedy", "dial": "bery"}, "did you mean 'bury'"),
        ({"agent": "greedy", "dial": "bury=5"}, "a dial is NAME or NAME=LOW:HIGH"),
        ({"agent": "greedy", "dial": "bury=5:5"}, "more than one value"),
        ({"agent": "greedy", "dial": "bury=0:1e9"}, "too large"),
        ({"agent": "skilled", "dial": "sharp"}, "sharp is not a number"),
        ({"agent": "cmd:node bot.mjs", "dial": "depth"}, "declares no range for depth"),
        (
            {"observed": {"easy": 0.5}, "opponents": {"old": "greedy"}},
            "'old' is in nothing that was observed",
        ),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tune, options, message):
    with pytest.raises(InputError, match=message):
        tune(**options)
    assert not list(Path().iterdir())
