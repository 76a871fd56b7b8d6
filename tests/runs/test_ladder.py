"""Pooling runs, anchoring, shared deals and given positions."""

import json
from pathlib import Path

import pandas as pd
import pytest
from commands import run_spite

import spite
from spite import Game, InputError, Rules

AGENTS = ["greedy", "greedy:king_reach=0", "greedy:spare=0"]
RESULTS = ["deal", "winner", "turns", "moves", "agent_0", "agent_1", "score_0"]


def untimed(table):
    return table.filter(regex="^(?!seconds)")


def test_a_ladder_that_grew_is_the_one_that_was_played_at_once(play, small_parts):
    play(AGENTS, same_deals=True, out="three")
    play(AGENTS, against="random", same_deals=True, out="fourth")
    pooled, whole = spite.load_run("three", "fourth"), play([*AGENTS, "random"], same_deals=True)
    assert pooled.played == 120
    for table in ("ratings", "agents", "pairings"):
        ours, theirs = (untimed(getattr(run, table)) for run in (pooled, whole))
        ours, theirs = (each.sort_values(list(each)[:2], ignore_index=True) for each in (ours, theirs))
        pd.testing.assert_frame_equal(ours, theirs)
    assert pooled.first_player == whole.first_player
    assert pooled.agents["seconds_per_move"].gt(0).all()


def test_a_game_that_two_runs_share_counts_once(play, small_parts):
    longer = play(AGENTS[:2], games=60, out="longer")
    play(AGENTS[1::-1], games=20, out="reversed")
    pooled = spite.load_run(["longer", "reversed", "./longer"])
    pd.testing.assert_frame_equal(untimed(pooled.pairings), untimed(longer.pairings))
    assert "20 more repeat a game" in str(pooled)
    play(AGENTS, games=30, out="three")  # Its first table has every third deal.
    play(AGENTS[:2], games=10, seed=1, out="reseeded")
    pooled = spite.load_run("longer", "three", "reseeded")
    assert pooled.pairings["games"].tolist() == [60 + 10 + 10, 30, 30]
    assert pooled.games()["run"].value_counts().to_dict() == {"longer": 60, "three": 70, "reseeded": 10}


def test_two_versions_under_one_name_stay_apart(play):
    runs = [play({"mine": agent, "random": "random"}, out=agent[-1]) for agent in AGENTS[:2]]
    pooled = spite.load_run(*runs, play({"mine": AGENTS[1], "random": "random"}, seed=1))
    assert pooled.pairings[["a", "games"]].values.tolist() == [["mine", 20], ["mine #2", 40]]
    assert "mine #2 is the mine of 0" in str(pooled)
    assert set(pooled.games()["agent_0"]) == {"mine", "mine #2", "random"}


def test_forfeits_are_pooled_under_the_right_agent(play):
    def faulty(view, legal):
        return "nonsense"

    play(AGENTS[:2], out="first")
    play([faulty, "greedy"], games=6, out="second")
    play([faulty, "greedy"], games=4, out="third")
    pooled = spite.load_run("first", "second", "third")
    assert pooled.forfeits["agent"].tolist() == ["faulty"] * 6
    assert pooled.agents["forfeits"].tolist() == [0, 0, 6]


def test_runs_that_do_not_compare_are_refused_or_flagged(play):
    play(AGENTS[:2], out="usual")
    play(AGENTS[:2], rules={"payoff": 5}, out="short")
    with pytest.raises(InputError, match="usual and short have different rules: payoff is 20 and 5"):
        spite.load_run("usual", "short")
    play(AGENTS[:2], positions=Game(seed=1), out="given")
    with pytest.raises(InputError, match="same positions"):
        spite.load_run("usual", "given")
    play([AGENTS[2], "random"], out="others")
    for anchor, rated in ((None, AGENTS[:2]), ("random", [AGENTS[2], "random"])):
        pooled = spite.load_run("usual", "others", anchor=anchor)
        ratings = pooled.to_dict()["ratings"]
        assert {each["agent"] for each in ratings[:2]} == set(rated) and ratings[0]["elo"] is not None
        assert [(each["elo"], each["interval"]) for each in ratings[2:]] == [(None, [None, None])] * 2
        assert "No games link" in str(pooled) and "nan" not in str(pooled)


def test_an_anchor_is_rated_0_and_the_others_against_it(play):
    free = play(AGENTS[:2], games=400, out="run").ratings.set_index("agent")
    anchored = spite.load_run("run", anchor=AGENTS[1]).ratings.set_index("agent")
    assert anchored.loc[AGENTS[1]].tolist() == [0, 0, 0]
    assert anchored.loc["greedy"].tolist() == pytest.approx(2 * free.loc["greedy"])
    with pytest.raises(InputError, match="unknown anchor 'gredy'; did you mean 'greedy'"):
        play(AGENTS, anchor="gredy", out="never")
    assert not Path("never").exists()


def test_on_the_same_deals_a_pairing_does_not_depend_on_the_others(play, small_parts):
    alone = play(["greedy", "random"], same_deals=True).games()
    play([AGENTS[1], "greedy", "greedy", "random"], games=8, same_deals=True, out="run")
    among = play([AGENTS[1], "greedy", "greedy", "random"], same_deals=True, out="run")
    games = among.games()
    games = games[
        games["agent_0"].ne(games["agent_1"]) & games[["agent_0", "agent_1"]].ne(AGENTS[1]).all(axis=1)
    ]
    assert games[RESULTS].values.tolist() == alone[RESULTS].values.tolist()
    assert among.played == 80
    assert len(spite.replay(among, games["game"].iloc[-1]).moves) == games["moves"].iloc[-1]
    with pytest.raises(InputError, match="same_deals was True and is now False"):
        play([AGENTS[1], "greedy", "greedy", "random"], out="run")


def test_twins_on_the_same_deals_say_no_more_than_one_of_them(play, small_parts):
    play({"a": AGENTS[1], "b": AGENTS[1]}, against="greedy", games=60, same_deals=True, out="run")
    result = spite.load_run("run")
    pairing, opponent = result.pairings.iloc[0], result.agents.iloc[2]
    assert (opponent["games"], 1 - opponent["high"]) == (120, pytest.approx(pairing["low"]))
    assert -opponent["margin_high"] == pytest.approx(pairing["margin_low"])


def test_two_candidates_are_compared_against_a_third(in_tmp_path, small_parts):
    def compare(a, b, **options):
        return spite.compare(a, b, against=AGENTS[2], elo1=60, progress=False, **options)

    whole = compare(*AGENTS[:2], jobs=1)
    assert whole.verdict == "stronger"
    assert whole.pairings["b"].tolist() == [AGENTS[2]] * 2
    assert whole.pairings["games"].tolist() == [whole.played // 2] * 2
    assert whole.to_dict()["elo_interval"][0] > 0
    assert compare(*AGENTS[:2], games=6, out="run", jobs=1).verdict == "undecided"
    pd.testing.assert_frame_equal(compare(*AGENTS[:2], out="run", jobs=2).trace, whole.trace)
    assert compare("greedy", "greedy", jobs=1).verdict == "not stronger"


def test_games_start_from_given_positions(play):
    rules = Rules(payoff=5)
    starts = [Game(rules, seed=seed).position() for seed in range(3)]
    files = {
        "list": starts,
        "deals": {
            "deals": [{"deal": number, "par": 1, "position": each} for number, each in enumerate(starts)]
        },
    }
    for name, data in files.items():
        Path(f"{name}.json").write_text(json.dumps(data))
    play(["greedy", "random", AGENTS[1]], rules=rules, positions="list.json", games=2, record=2, out="run")
    result = play(["greedy", "random", AGENTS[1]], rules=rules, positions="deals.json", games=8, out="run")
    assert "from 3 given positions" in str(result)
    for row in result.games().itertuples():
        game = spite.replay("run", row.game)
        assert (game.positions[0], len(game.moves)) == (starts[row.game // 6 % 3], row.moves)
    with pytest.raises(InputError, match=r"positions\.count was 3 and is now 1"):
        play(["greedy", "random", AGENTS[1]], rules=rules, positions=starts[0], out="run")
    Path("run/positions.json").write_text(json.dumps(starts[::-1]))
    with pytest.raises(InputError, match="again into its folder restores it"):
        spite.replay("run", 0)
    play(["greedy", "random", AGENTS[1]], rules=rules, positions=starts, games=8, out="run")
    assert spite.replay("run", 0).positions[0] == starts[0]


def test_positions_bring_their_rules_and_bad_ones_are_named(play):
    start = Game("skipbo", seed=1).position()
    named = {"rules": "skipbo", "deals": [{"position": start}]}
    assert play(AGENTS[:2], positions=named, games=2).rules == Rules.load("skipbo")
    refusals = [
        ("made for other rules: rules.copies was 12", named, {"payoff": 5}),
        (
            "^position 1: .*stock is missing",
            [start, {key: start[key] for key in start if key != "stock"}],
            "skipbo",
        ),
        ("no positions", [], "classic"),
        ("expected the JSON", [1], "classic"),
    ]
    for message, positions, rules in refusals:
        with pytest.raises(InputError, match=message):
            play(AGENTS[:2], positions=positions, rules=rules, out="never")
    assert not Path("never").exists()


def test_an_outside_agents_first_games_can_be_replayed(play, monkeypatch):
    def first(view, legal):
        return legal[0]

    monkeypatch.setattr("spite.runs.store.storing._RECORDS_A_RUN", 12)
    result = play([first, "greedy", "random"], rules={"max_turns": 4}, games=6)
    assert all(spite.replay(result, game).moves for game in range(12))
    with pytest.raises(InputError, match="not recorded"):
        spite.replay(result, 12)
    assert play(AGENTS).manifest["record"] == 0


def test_tables_as_markdown_and_latex_keep_names_as_text(play):
    result = play({"a|b_<i>": "greedy", "[50%]\\x": "random"})
    header, rule, row = (line for line in result.to_markdown().split("\n\n")[1].splitlines())
    assert row.startswith(r"| a\|b\_\<i\> | \[50%\]\\x |")
    assert header.count("|") == rule.count("|") == row.count("|") - 1
    latex = result.to_latex()
    assert r"a\textbar{}b\_\textless{}i\textgreater{} & {[}50\%]\textbackslash{}x &" in latex
    assert latex.count(r"\begin{tabular}") == latex.count(r"\end{tabular}") == 2


def test_a_replay_shows_the_board_before_every_turn(play):
    game = spite.replay(play(AGENTS[:2], rules={"max_turns": 3}), 0)
    states = list(game.states())
    second = next(state for state in states if state.to_move != states[0].to_move)
    assert str(second) in game.text(board=True)
    assert str(second) not in str(game)


@pytest.mark.slow
def test_the_commands_pool_and_anchor(play):
    Path("start.json").write_text(json.dumps(Game(seed=1).position()))
    play(AGENTS[:2], positions="start.json", out="first")
    run_spite(
        "tournament", "new=random", "greedy", "--games", 4, "--positions", "start.json", "--out", "second"
    )
    shown = json.loads(run_spite("show", "first", "second", "--anchor", "greedy", "--json").stdout)
    assert [(each["a"], each["games"]) for each in shown["pairings"]] == [("greedy", 20), ("new", 4)]
    assert {"agent": "greedy", "elo": 0, "interval": [0, 0]} in shown["ratings"]
    assert r"\begin{tabular}" in run_spite("show", "first", "--format", "LaTeX").stdout
