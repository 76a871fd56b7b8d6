"""Tuning a user's own agent, and the worked example."""

import json
import re
import shlex
import shutil
from pathlib import Path

import needs
import pytest
from commands import run_spite

import spite
from spite import InputError
from spite.tuning.estimate import estimate_text, expected_games
from spite.tuning.task.goals import goals_of
from spite.tuning.task.observed import Observed
from spite.tuning.task.task import Task
from spite.tuning.task.tuned_agent import tuned_agent

EXAMPLES = Path(__file__).parents[2] / "examples"
QUIET = {"jobs": 1, "progress": False}


def test_levels_on_a_parameter_are_exported_and_play_as_confirmed(tune):
    Path("mine.toml").write_text('agent = "casual"\n[params]\nlapse = 0\n')
    result = tune(agent="mine.toml", dial="noise=0:4000", targets={"medium": 0.7}, tolerance=0.1, out="run")
    (level,) = result.levels.itertuples()
    assert level.dial == "noise" and isinstance(level.value, int) and "noise" in str(result)
    assert 0.6 <= level.low < level.high <= 0.8
    assert result.curve["win_rate"].is_monotonic_increasing  # The dial runs the other way from `skill`.
    spite.export_levels("run", "game/levels.json")
    exported = json.loads(Path("game/levels.json").read_text())["levels"]["medium"]
    assert (exported["params"]["noise"], exported["params"]["lapse"]) == (level.value, 0)
    options = {"rules": {"payoff": 8}, "games": level.games, "seed": level.seed, **QUIET}
    again = spite.run_tournament(["casual"], against=["game/levels.json:medium"], **options)
    assert again.pairings["win_rate"][0] == level.win_rate
    saved = Path("run/agent.toml")
    saved.write_text(saved.read_text().replace("lapse = 0", "lapse = 5"))
    with pytest.raises(InputError, match="has changed since it was tuned"):
        spite.export_levels("run", "levels.json")


def test_levels_are_not_exported_after_a_file_that_their_agent_reads_has_changed(tune):
    Path("weights.txt").write_text("1")
    Path("mine.py").write_text(
        "from pathlib import Path\nfrom spite import Parameter\n"
        "class Mine:\n"
        "    parameters = [Parameter('care', 1, 0, 1)]\n"
        "    def __init__(self, care):\n"
        "        self.plays = Path(__file__).with_name('weights.txt').read_text() == '1'\n"
        "    def move(self, view, legal):\n"
        "        return min(legal, key=lambda move: (('-C' in move) != self.plays, move[0] != 'P'))\n"
    )
    tune(agent="mine.py", dial="care", reference="greedy", targets={"medium": 0.62}, payoffs=1, out="run")
    spite.export_levels("run", "levels.json")
    Path("weights.txt").write_text("0")
    with pytest.raises(InputError, match="has changed since it was tuned"):
        spite.export_levels("run", "levels.json")


def test_a_dial_without_a_fitting_value_names_the_nearest_ones(tune):
    with pytest.raises(InputError) as refusal:
        tune(agent="compact", dial="skill=0:1", tolerance=0.1, out="run")
    assert re.search(
        r"no value of skill meets .* wins 9.*% .* at skill 0 and .* at skill 1\.", str(refusal.value)
    )
    assert str(spite.load_run("run")).startswith("Not confirmed: medium.")


@pytest.mark.parametrize("role", ["agent", "reference", "opponent"])
def test_no_level_rests_on_forfeits(tune, role):
    class Crashing:
        parameters = (spite.Parameter("skill", 0.5, 0.0, 1.0),)

        def __init__(self, skill):
            pass

        def move(self, view, legal):
            assert view["hand"].count(13) < 2, "two kings"
            return min(legal, key=lambda move: ("-C" not in move, move[0] != "P"))

    options = {
        "agent": {"agent": Crashing, "dial": "skill"},
        "reference": {"agent": "compact", "reference": Crashing},
        "opponent": {"observed": {"mine": "5/10"}, "opponents": {"mine": Crashing}, "reference": "compact"},
    }
    with pytest.raises(spite.SpiteError, match=r"forfeited game .*two kings"):
        tune(**options[role], out="run")
    with pytest.raises(InputError, match="medium not confirmed"):
        spite.export_levels("run", "levels.json")


def test_a_slow_agent_is_told_the_tolerance_that_takes_ten_minutes():
    def task(tolerance):
        agents = {"tuned": tuned_agent("greedy", "bury", None), "reference": None, "observed": Observed()}
        goals = goals_of({}, None, (), "classic")
        return Task(
            goals=goals, **agents, tolerance=tolerance, stock_limit=1, requires_stock_limit=False, seed=0
        )

    text = estimate_text(task(0.005), 0.02)
    quick = float(re.search(r"use --tolerance ([\d.]+)", text)[1])
    assert "about 2 hours" in text and 300 < 0.02 * expected_games(task(quick)) <= 600
    assert estimate_text(task(0.05), 0.001) is None
    assert "No tolerance takes ten minutes" in estimate_text(task(0.05), 5)


@pytest.fixture
def in_examples(in_tmp_path):
    needs.node()
    shutil.copytree(EXAMPLES, ".", dirs_exist_ok=True)


@pytest.mark.slow
def test_the_worked_example_tunes_a_bot_from_a_log_and_ships_it(in_examples):
    script = "".join(re.findall(r"```sh\n(.*?)```", Path("README.md").read_text(), re.DOTALL))
    tune, export, play = (shlex.split(line)[1:] for line in script.replace("\\\n", "").splitlines()[1:])
    log = Path("games.csv")  # Less of everything, to be quick.
    log.write_text(
        "".join(line for line in log.read_text().splitlines(keepends=True) if ",hard," not in line)
    )
    unused = tune.index("hard=100")
    del tune[unused - 1 : unused + 1]
    tuned = run_spite(*tune, "--only", "medium", "--tolerance", 0.2, "--jobs", 1, "--json")
    assert tuned.returncode == 0, tuned.stderr
    found = json.loads(tuned.stdout)
    level = found["levels"]["medium"]
    assert found["players"]["players"] == 40 and not any(each["unexplained"] for each in found["observed"])
    assert level["weakest_quarter"] < level["win_rate"] < level["strongest_quarter"]
    assert level["interval"][0] < level["reference_interval"][0]
    assert run_spite(*export).returncode == 0
    assert json.loads(Path("levels.json").read_text())["levels"]["medium"]["params"] == {
        "care": level["value"]
    }
    shipped = {"rules": {"payoff": 10}, "games": level["games"], "seed": level["seed"], **QUIET}
    for name in play[1:3]:  # The export, and the bot as it reads the export itself.
        again = spite.run_tournament([found["reference"]], against=[name], **shipped)
        assert again.pairings["win_rate"][0] == level["win_rate"]


@pytest.mark.slow
def test_a_program_is_optimized(in_examples, optimize):
    Path("careless.toml").write_text('agent = "cmd:node bot.mjs"\n[params]\ncare = 10\n')
    options = {
        "against": "greedy",
        "rules": {"payoff": 3},
        "step": 0.4,
        "generations": 1,
        "games": 10,
        "confirm": 20,
    }
    result = optimize("careless.toml", params={"care": (0, 100), "unused": (0.0, 1.0)}, **options)
    assert isinstance(result.params["care"], int) and isinstance(result.params["unused"], float)
    first = json.loads((result.folder / "journal.jsonl").read_text().splitlines()[0])["value"]
    assert len(set(first["scores"])) > 1  # They share their deals, so the values reached the program.
    assert spite.load_run(result.folder).agent.params == result.params
