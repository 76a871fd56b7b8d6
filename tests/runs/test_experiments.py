import re
from pathlib import Path

import pandas as pd
import pytest

import spite
from spite import InputError, Rules
from spite.runs.experiments.file import read_experiment

EXPERIMENT = """\
title = "Kings"
agents = ["greedy"]
against = [{ name = "novice", agent = "greedy", params = { spare = 0 } }]
games = 12
seed = 3

[rules]
wild_starts = true

[sweep]
payoff = [5, 8]
greedy.king_reach = { from = 0, to = 2, step = 2 }
"""


@pytest.fixture
def run(in_tmp_path):
    def run(text=EXPERIMENT, *, file="kings.toml", encoding="utf-8", **options):
        Path(file).write_bytes(text.encode(encoding))
        return spite.run_experiment(file, jobs=1, progress=False, **options)

    return run


def untimed(result):
    return result.pairings.filter(regex="^(?!seconds)")


def test_a_sweep_gives_one_tidy_table_of_ordinary_tournaments(run, play):
    table = run().pairings
    assert table.iloc[:, :4].values.tolist() == [[p, k, "greedy", "novice"] for p in (5, 8) for k in (0, 2)]
    rules = Rules(wild_starts=True, payoff=8)
    alone = play(["greedy:king_reach=0", "greedy:spare=0"], rules=rules, games=12, seed=3).pairings
    assert table.loc[2, "score_a":"by_forfeit"].tolist() == alone.loc[0, "score_a":"by_forfeit"].tolist()
    assert pd.read_csv("runs/kings/results.csv")["wins"].tolist() == table["wins"].tolist()
    pd.testing.assert_frame_equal(spite.load_run("runs/kings").pairings, table)


def test_finished_cells_are_not_played_again(run):
    run()
    before = {path: path.stat().st_mtime_ns for path in Path().rglob("*.parquet")}
    assert len(run(EXPERIMENT.replace("[5, 8]", "[3, 8, 5]")).cells) == 6
    assert {path: path.stat().st_mtime_ns for path in before} == before
    assert run(games=20).played == 80


def test_a_partial_experiment_is_shown(run):
    _, cell = run().cells[1]
    (cell.folder / "manifest.json").rename("elsewhere")
    assert "3 of 4 cells" in str(spite.load_run("runs/kings"))


@pytest.mark.parametrize(
    ("old", "new", "difference"),
    [
        ("seed = 3", "seed = 4", "seed was 3"),
        ("true", "false", "wild_starts was True"),
        ("spare = 0", "spare = 1", "novice.params.spare was 0"),
        ("payoff =", "hand =", "swept was"),
    ],
)
def test_a_changed_experiment_is_refused_in_its_old_folder(run, old, new, difference):
    run()
    with pytest.raises(InputError, match=difference):
        run(EXPERIMENT.replace(old, new))
    assert spite.load_run("runs/kings").finished


def test_presets_are_resolved_for_each_number_of_players(in_tmp_path):
    sweep = {"preset": ["Traditional", "Skip-Bo"], "players": [2, 5]}
    design = {"agents": {"a": "greedy", "b": "random"}, "games": 2, "sweep": sweep, "max_turns": 9}
    for settings, cell in spite.run_experiment(design, jobs=1, progress=False).cells:
        assert cell.rules == Rules.load(settings["preset"], players=settings["players"], max_turns=9)


def test_an_agent_can_be_swept_against_its_own_defaults(in_tmp_path):
    design = {"agents": "greedy", "against": "greedy", "games": 2, "sweep": {"spare": [0, 1]}}
    _, cell = spite.run_experiment(design, jobs=1, progress=False).cells[1]
    spares = {name: agent["params"]["spare"] for name, agent in cell.manifest["agents"].items()}
    assert spares == {"greedy": 1, "greedy (fixed)": spite.load_agent("greedy").params["spare"]}


def test_a_field_below_the_agents_does_not_become_one(run):
    text = 'games = 2\n[agents]\nfirst = "greedy"\nsecond = "random"\n'
    assert run(text).agents["agent"].tolist() == ["first", "second"]
    for line in ('against = "random"', 'Against = ["random"]', "seed = 1"):
        with pytest.raises(InputError, match=r"is below the line \[agents\].*move it to the top"):
            run(text + line)


def test_the_seed_can_be_swept(run, play):
    result = run('agents = ["greedy", "random"]\ngames = 4\n[sweep]\nseed = [7, 8]')
    assert result.pairings["seed"].tolist() == [7, 8]
    assert result.cells[1][1].games().equals(play(["greedy", "random"], games=4, seed=8).games())
    assert run('agents = ["greedy", "random"]\ngames = 4\n[sweep]\nseed = [6, 7, 8]').played == 12


def test_the_pairings_of_a_cell_can_share_deals(run):
    result = run('agents = ["greedy", "random", "greedy:spare=0"]\ngames = 4\nsame_deals = true')
    assert set(result.cells[0][1].games()["deal"]) == {0, 1}


def test_a_parameter_named_like_a_column_can_be_swept():
    design = read_experiment({"agents": ["montecarlo", "greedy"], "sweep": {"turns": [1, 2]}})
    assert design.sweep == {"montecarlo.turns": [1, 2]}
    assert [cell.setup.agents[0].params["turns"] for cell in design.cells] == [1, 2]


def test_files_as_people_save_them(run):
    clean = untimed(run(out="clean"))
    shouted = re.sub(
        r"games|sweep|payoff|king_reach|params|\"greedy\"", lambda word: word[0].upper(), EXPERIMENT
    )
    variants = [("utf-8-sig", EXPERIMENT), ("utf-16", EXPERIMENT.replace("\n", "\r\n")), ("utf-8", shouted)]
    for encoding, text in variants:
        pd.testing.assert_frame_equal(untimed(run(text, encoding=encoding, out=encoding)), clean)


def test_paths_are_relative_to_the_file_and_cells_stay_in_the_folder(run):
    Path("mes études/sub").mkdir(parents=True)
    Path("mes études/règles.toml").write_text("payoff = 4")
    Path("mes études/moi.toml").write_text('agent = "greedy"')
    text = 'agents = ["../moi.toml", "random"]\ngames = 2\n[sweep]\nrules = ["../règles.toml", "classic"]'
    result = run(text, file="mes études/sub/x.toml", out="out")
    assert [cell.rules.payoff for _, cell in result.cells] == [4, 20]
    assert {cell.folder.resolve().parent for _, cell in result.cells} == {Path("out/cells").resolve()}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("games", "gmaes", "unknown field 'gmaes'; did you mean 'games'"),
        ("= 12", '= "many"', "games must be a whole number"),
        ('["greedy"]', '["gredy"]', "agents: unknown agent 'gredy'"),
        ('["greedy"]', "[]", "sweep: unknown"),
        ('["greedy"]', "7", "agents: an agent is a name"),
        ("spare", "spar", "against: .*did you mean 'spare'"),
        ("wild_starts", "wild_start", "rules.*did you mean 'wild_starts'"),
        ("king_reach", "king_rech", "sweep: .*did you mean 'greedy.king_reach'"),
        ("[5, 8]", "[]", "sweep: payoff: has no values"),
        ("[5, 8]", "[5, 80]", "payoff = 80.*the largest payoff that fits"),
        ("[5, 8]", "{ from = 1, to = 1_000_000_000 }", "2,000,000,000 cells are over the limit of 1,000"),
        ("[5, 8]", "{ from = 0, to = 1e300, step = 1e-300 }", "payoff: gives far more cells than the limit"),
        ("[5, 8]", "[5, 8]\nrecord = 2", r"'record' is below the line \[sweep\]"),
        ("= true", "= true\ndescription = 'x'", r"'description' is below the line \[rules\]"),
        ("step = 2", "step = 0", "steps of 0"),
        ("to = 2", "to = 60", "sweep: greedy.king_reach: .*too large"),
        ("payoff = [5, 8]", "king_reach = [1]", "swept twice"),
        ("seed = 3", "format = 2\nnovelty = 1", "format 2 is newer"),
        ("seed = 3", "#" * 2_000_000, "limit of 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_refused_with_file_field_and_cause(run, old, new, message):
    with pytest.raises(InputError, match=f"^kings.toml: .*{message}"):
        run(EXPERIMENT.replace(old, new))
    assert not Path("runs").exists()
