"""``spite analyse`` on stored runs."""

import json
import re
import runpy
from pathlib import Path

import pytest
from commands import run_spite

import spite
from spite import Game, InputError, Rules, plots

SHORT = Rules.load("classic", payoff=4)
NAME = "<b>weak</b>"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    agents = {NAME: "easy", "greedy": "greedy", "random": "random"}
    return spite.run_tournament(
        agents, rules=SHORT, games=4, out=tmp_path_factory.mktemp("run"), progress=False
    )


@pytest.fixture(scope="module")
def found(run):
    return spite.analyse(run, NAME, games=6, worst=3, jobs=2, progress=False)


def test_kinds_and_phases_each_add_up_to_the_loss(found):
    low, high = found.interval
    assert found.games == 6 and low < found.loss_per_game < high and found.loss_per_game > 0.5
    for table in (found.kinds, found.phases):
        assert table["loss_per_game"].sum() == pytest.approx(found.loss_per_game)
    assert found.kinds["loss_per_game"].is_monotonic_decreasing


def test_the_worst_decisions_are_the_agents_own_and_can_be_played(run, found):
    assert len(found.worst) == 3 and found.worst["loss"].is_monotonic_decreasing
    for row in found.worst.itertuples():
        game = spite.replay(run, row.game)
        state = list(game.states())[row.move]
        assert state.view() == row.view and game.agents[state.to_move] == NAME
        assert list(game.moves[row.move : row.move + len(row.played)]) == row.played != row.better
        for move in row.better:
            state.play(move)


def test_the_course_ends_in_the_result(run, found):
    game = spite.replay(run, found.worst["game"][0])
    won = float(game.result.winner == game.agents.index(NAME))
    change = found.course[["mistake", "others", "luck"]].to_numpy().sum()
    assert found.course["chance"][0] + change == pytest.approx(
        0.5 if game.result.winner < 0 else won, abs=1e-9
    )


def test_one_game_comes_out_the_same_on_any_cores_and_has_no_interval(run):
    one, two = (spite.analyse(run, "greedy", game=1, worst=0, jobs=jobs, progress=False) for jobs in (1, 2))
    assert one.to_dict() == two.to_dict() and one.to_dict()["interval"] == [None, None]
    assert "in game 1" in str(one)


def test_the_report_and_the_plots_show_it_and_survive_a_damaged_file(run, found, capsys):
    (run.folder / "analysis" / "broken.json").write_text('{"format": 1}')
    page = spite.write_report(run).read_text("utf-8")
    assert "broken.json: a field is missing" in capsys.readouterr().err
    assert "Where &lt;b&gt;weak&lt;/b&gt; loses cards" in page and NAME not in page
    assert re.search(rf"Better: [a-z]+ .* \({' '.join(found.worst['better'][0])}\)", page)
    legend = [text.get_text() for text in plots.winning_chance(found).get_legend().get_texts()]
    assert [text.split(":")[0] for text in legend] == ["its mistakes", "others' mistakes", "luck"]


def test_what_cannot_be_judged_is_refused(run):
    with pytest.raises(InputError, match=r"no agent 'gredy'.*greedy"):
        spite.analyse(run, "gredy")
    with pytest.raises(InputError, match="random did not play in game 0"):
        spite.analyse(run, "random", game=0, progress=False)
    with pytest.raises(InputError, match="games = 0 is too small"):
        spite.analyse(run, "greedy", games=0)


@pytest.mark.slow
def test_the_command_prints_json_under_both_spellings(run):
    done = run_spite("analyze", run.folder, "--agent", "greedy", "--games", 2, "--worst", 1, "--json")
    printed = json.loads(done.stdout)
    assert (printed["agent"], printed["games"]) == ("greedy", 2)
    assert Game.sample(printed["worst"][0]["view"], SHORT, seed=0).view() == printed["worst"][0]["view"]
    assert run_spite("analyse", run.folder, "--agent", "nobody").returncode == 2


@pytest.mark.slow
@pytest.mark.parametrize("flaw", ["missed_play", "discard"])
def test_a_planted_flaw_is_named_first(flaw, tmp_path):
    agent = runpy.run_path(str(Path(__file__).parents[2] / "experiments" / "flawed.py"))[flaw]
    rules = Rules.load("classic", payoff=10)
    run = spite.run_tournament([agent, "learned"], rules=rules, games=4, record=4, out=tmp_path, jobs=1)
    assert spite.analyse(run, flaw, worst=0).kinds["kind"][0] == flaw
