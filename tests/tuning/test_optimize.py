import json
from pathlib import Path

import pytest
from commands import run_spite

import spite
from spite import InputError, Parameter
from spite.optimizing.space import axes_of
from spite.runs.matches import try_matches

CARELESS = "greedy:bury=0,step_down=200"
MINE = """
from spite import Parameter

class Mine:
    parameters = [
        Parameter("plays", False),
        Parameter("whim", 0.5, 0.0, 1.0),
        Parameter("style", "plain", choices=("plain", "fancy")),
        Parameter("note", ""),
    ]

    def __init__(self, plays, whim, style, note):
        self.plays = plays

    def move(self, view, legal):
        wanted = [move for move in legal if ("-C" in move) == self.plays]
        return min(wanted or legal, key=lambda move: move[0] != "P")
"""


def test_it_mends_a_spoilt_agent_and_the_file_plays_as_confirmed(optimize):
    result = optimize(
        CARELESS,
        params=["bury", "step_down"],
        generations=8,
        population=8,
        games=200,
        confirm=2000,
        step=0.25,
    )
    assert result.verdict == "better"
    assert result.params["bury"] > result.params["step_down"] - 200
    saved = spite.load_agent(result.folder / "agent.toml")
    assert saved.params == spite.load_agent(CARELESS).params | result.params == result.agent.params
    again = spite.run_tournament([saved, CARELESS], games=4000, seed=99, jobs=1, progress=False)
    assert again.pairings["win_rate"][0] == pytest.approx(result.confirmation["win_rate"], abs=0.04)
    assert again.pairings["low"][0] > 0.5


def test_it_says_plainly_when_nothing_was_gained(optimize):
    Path("mine.py").write_text(MINE)
    result = optimize("mine.py", rules={"payoff": 3}, against="random", games=6, confirm=20, save="best.toml")
    assert list(result.params) == ["whim"]  # Only numbers vary unasked, and this one does nothing.
    assert result.confirmation["gain"] == 0
    assert result.confirmation["gain_interval"][0] < 0 < result.confirmation["gain_interval"][1]
    assert "no better" in str(result)
    assert spite.load_agent("best.toml").params["whim"] == result.params["whim"]
    assert len(set(spite.load_run(result.folder).history["score"])) > 1  # Each generation has new deals.
    for line in (result.folder / "journal.jsonl").read_text().splitlines()[:3]:
        assert len(set(json.loads(line)["value"]["scores"])) == 1  # Its candidates share them.


def test_values_that_prove_worse_do_not_replace_the_start(optimize, monkeypatch):
    monkeypatch.setattr("spite.optimizing.optimize._margins", lambda results: -results[0].margins)  # Misled.
    start = spite.load_agent("greedy").params
    result = optimize("greedy", games=200, step=0.5, confirm=2000, save="best.toml")
    assert result.verdict == "worse" and result.confirmation["rejected"] != result.params
    assert "the agent file keeps the starting values" in str(result)
    for agent in (result.agent, spite.load_run(result.folder).agent, spite.load_agent("best.toml")):
        assert agent.params == start
    bound = optimize("greedy", params={"bury": (0, 1)}, confirm=1000)  # The start is outside this range.
    assert bound.verdict == "worse" and bound.agent.params["bury"] <= 1


def test_it_finds_a_switch_of_a_python_agent(optimize):
    Path("mine.py").write_text(MINE)
    result = optimize(
        "mine.py",
        params=["plays", "style"],
        rules={"payoff": 3},
        generations=6,
        population=8,
        games=4,
        confirm=20,
    )
    assert result.params["plays"] is True
    assert result.verdict == "better"


def test_a_cut_or_damaged_run_ends_as_an_unbroken_one(optimize, capsys):
    whole = optimize("greedy", generations=5, out="whole")
    optimize("greedy", generations=4, out="cut")
    journal = Path("cut/journal.jsonl")
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text(lines[0] + lines[1].replace("0.", "1.", 1) + lines[2] + lines[3][:50])
    assert "Unfinished: 2 of 4" in str(spite.load_run("cut"))
    assert "line 2 is damaged" in capsys.readouterr().err
    resumed = optimize("greedy", generations=5, out="cut", jobs=2)
    assert resumed.history.equals(whole.history)
    assert resumed.confirmation == whole.confirmation
    assert Path("cut/agent.toml").read_text() == Path("whole/agent.toml").read_text()


def test_a_finished_run_plays_nothing_more_and_a_different_one_is_refused(optimize, monkeypatch):
    first = optimize("greedy", out="run")
    monkeypatch.setattr("spite.optimizing.optimize.try_matches", None)
    assert optimize("greedy", out="run").params == first.params
    with pytest.raises(InputError, match="games was 20 and is now 30"):
        optimize("greedy", games=30, out="run")


def test_the_order_of_parameters_and_opponents_is_part_of_a_run(optimize):
    options = {"params": ["bury", "spare"], "against": ["random", "greedy"], "generations": 1, "out": "run"}
    optimize("greedy", **options)
    for name, message in (("params", "order of parameters was bury, spare"), ("against", "different run")):
        with pytest.raises(InputError, match=message):
            optimize("greedy", **options | {name: options[name][::-1]}, save="new/best.toml")
    assert not Path("new").exists()


def test_the_agent_file_stays_until_a_new_one_replaces_it(optimize, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    first = optimize("greedy", out="run", save="new/folder/best.toml")
    file, text = Path("run/agent.toml"), Path("run/agent.toml").read_text()
    assert spite.load_agent("new/folder/best.toml").params == first.agent.params
    monkeypatch.setattr("spite.optimizing.optimize.try_matches", interrupted)
    with pytest.raises(KeyboardInterrupt):
        optimize("greedy", generations=5, out="run")
    assert file.read_text() == text and "holds an earlier result" in str(spite.load_run("run"))
    optimize("greedy", out="run")
    file.write_text(text.partition("[params]")[0])
    with pytest.raises(InputError, match="writes the agent file again"):
        _ = spite.load_run("run").agent
    optimize("greedy", out="run")
    assert file.read_text() == text


@pytest.mark.parametrize(("starts", "moves", "games"), [(0.55, 1, 4), (1, 0.55, 4), (1, 0.55, 24)])
def test_a_value_for_which_the_agent_raises_gets_the_worst_score(optimize, starts, moves, games):
    class Fragile:
        parameters = (Parameter("whim", 0.5, 0.0, 1.0),)

        def __init__(self, whim):
            self.whim = whim
            assert whim <= starts, "too whimsical"

        def move(self, view, legal):
            assert self.whim <= moves, "too whimsical"
            return min(legal, key=lambda move: ("-C" not in move, move[0] != "P"))

    result = optimize(Fragile, rules={"payoff": 1}, against="greedy", games=games, step=0.2, confirm=20)
    failures = result.to_dict()["failures"]
    assert result.finished and result.params["whim"] <= 0.55
    assert failures and all(each["params"]["whim"] > 0.55 for each in failures)
    assert "candidates failed" in str(result) and "too whimsical" in str(result)


def test_an_agent_that_never_works_ends_the_search_at_once(optimize):
    Path("mine.py").write_text(MINE.replace("wanted = ", "wanted = 1 / 0 and "))
    with pytest.raises(spite.SpiteError, match=r"mine\.py forfeited game 0: .*ZeroDivisionError"):
        optimize("mine.py", against="greedy", out="run")
    assert spite.load_run("run").history.empty


def test_no_optimum_rests_on_forfeits(optimize):
    Path("mine.py").write_text(
        MINE.replace("wanted = ", 'assert view["hand"].count(13) < 3\n        wanted = ')
    )
    small = {"rules": {"payoff": 3}, "generations": 1, "games": 2, "confirm": 400}
    for number, (agent, opponent) in enumerate([("mine.py", "greedy"), ("greedy", "mine.py")]):
        with pytest.raises(spite.SpiteError, match=r"mine\.py forfeited"):
            optimize(agent, against=opponent, out=f"run{number}", **small)
        assert not Path(f"run{number}/agent.toml").exists() and not spite.load_run(f"run{number}").finished


def test_the_search_plays_no_deal_of_a_tournament(optimize, monkeypatch):
    def noting(workers, matches, on_games):
        seeds.extend(match.seed for match in matches)
        return try_matches(workers, matches, on_games)

    seeds = []
    monkeypatch.setattr("spite.optimizing.optimize.try_matches", noting)
    optimize("greedy", generations=1)
    with pytest.raises(InputError, match="seed"):
        spite.run_tournament(["greedy", "random"], seed=max(seeds))


@pytest.mark.parametrize(
    ("parameter", "limits", "ends"),
    [
        (Parameter("x", 3, 1, 4), None, (1, 4)),
        (Parameter("x", 0.5, 0.0, 1.0), (0.6, None), (0.6, 1.0)),
        (Parameter("x", False), None, (False, True)),
        (Parameter("x", "b", choices=("a", "b", "c")), None, ("a", "c")),
        (Parameter("x", 5), (-2, 9), (-2, 9)),
    ],
)
def test_an_axis_spans_exactly_the_allowed_values(parameter, limits, ends):
    agent = spite.load_agent("random").named("test")
    agent.parameters, agent.params = (parameter,), {"x": parameter.default}
    (axis,) = axes_of(agent, {"x": limits}, 0.1)
    found = tuple(map(axis.value_at, axis.bounds))
    assert found == ends
    assert {type(value) for value in found} == {parameter.type}


@pytest.mark.parametrize(
    ("agent", "options", "message"),
    [
        ("random", {}, "declares no parameters"),
        ("greedy", {"params": ["bery"]}, "did you mean 'bury'"),
        ("greedy", {"params": {"bury": (50, 10)}}, "must rise"),
        ("greedy", {"params": {"bury": (0, 10**6)}}, "too large"),
        ("learned", {}, "choose from nodes"),
        ("learned", {"params": ["weights"]}, "free text"),
        ("greedy", {"population": 2}, "population = 2 is too small"),
        ("greedy", {"games": 10**9}, "too large"),
        ("cmd:node bot.mjs", {}, "name each with its range"),
        ("cmd:node bot.mjs", {"params": ["depth"]}, "no value for depth"),
        ("greedy", {"save": "tuned.txt"}, "ends in .toml"),
        ("greedy", {"out": "tuned.toml"}, "with save"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(optimize, agent, options, message):
    with pytest.raises(InputError, match=message):
        optimize(agent, **options)
    assert not list(Path().iterdir())


def test_the_command_prints_only_json(in_tmp_path):
    small = ("--generations", 2, "--games", 20, "--confirm", 100, "--jobs", 1)
    done = run_spite("optimize", "greedy", "--param", "bury=100:150", *small, "--json")
    printed = json.loads(done.stdout)
    assert 100 <= printed["params"]["bury"] <= 150
    assert spite.load_agent(printed["agent_file"]).params["bury"] == printed["params"]["bury"]
    assert " games" in done.stderr
