"""The results of a playtest: from the page's own code to a tuning and to the table's review."""

import csv
from pathlib import Path

import needs
import pytest
from javascript.exports import run_node
from level_files import untuned_document
from table.sitting import sitting
from tuning.test_observed import read, summary

import spite
from spite import InputError
from spite.agents.catalogue import BuiltIn
from spite.engine.moves import NOTATION
from spite.export.module import may_be_replaced
from spite.export.page import write_page
from spite.tuning.task.goals import goals_of
from spite.tuning.task.observed import playtest_rows_in, read_sources
from spite.tuning.task.tuned_agent import tuned_agent

SIMULATE = Path(__file__).parents[2] / "examples" / "simulate_playtest.mjs"
RULES = {"payoff": 8, "scoring": [1, 2, 3], "must_play": "aces"}
LEVELS = {"easy": (RULES, {"skill": 0.1}), "hard": (RULES, {"skill": 0.6, "sharp": True})}
SKILL, PEOPLE, GAMES = 0.3, 10, 12


def simulated(folder, document, people, games):
    needs.node()
    (page,) = write_page(document, folder / "playtest.html")
    done = run_node(SIMULATE, page, folder / "results", *map(str, (SKILL, people, games)))
    assert done.returncode == 0, done.stderr
    return folder / "results"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return simulated(tmp_path_factory.mktemp("playtest"), untuned_document(LEVELS), PEOPLE, GAMES)


@pytest.fixture
def row(results):
    return next(csv.DictReader((results / "person-1.csv").read_text().splitlines()))


def written(path, *rows, **dialect):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def left_after(moves, row):
    cut = " ".join(row["moves"].split()[:moves])
    return row | {"moves": cut, "result": "quit", "answer": "", "revision": moves}


@pytest.mark.slow
def test_the_skill_of_those_who_played_is_recovered(results, tmp_path):
    options = {"only": ["medium"], "tolerance": 0.08, "jobs": 1, "progress": False}
    tuning = spite.tune(observed=[results, results / "person-1.csv"], out=tmp_path, **options)
    players = tuning.to_dict()["players"]
    low, high = players["skill_interval"]
    assert low < SKILL < high < low + 0.4
    assert (players["games"], players["players"]) == (PEOPLE * GAMES, PEOPLE)
    text, easy = str(tuning), tuning.manifest["observed"]["easy"]
    assert f"About {3 * PEOPLE * GAMES} more games, from {3 * PEOPLE} more players, would halve" in text
    assert tuning.found.rules == {"medium": spite.Rules(**RULES)}
    assert sum(easy["answers"].values()) == easy["games"]
    assert list(map(str, easy["answers"].values())) in [line.split()[-3:] for line in text.splitlines()]


@pytest.mark.slow
def test_playtests_under_different_rules_need_the_new_ones_named(row, tmp_path):
    other = row | {"game": "z", "rules": "hand=6", "moves": ""}
    options = {"observed": written(tmp_path / "two.csv", row, other), "only": ["medium"], "tolerance": 0.2}
    with pytest.raises(InputError, match=r"different rules.*--rules"):
        spite.tune(**options, out=tmp_path / "run")
    tuning = spite.tune(
        **options, rules="traditional", payoffs=8, out=tmp_path / "run", jobs=1, progress=False
    )
    assert "played under other rules" in str(tuning)


def test_the_new_levels_keep_the_targets_and_piles_of_the_page(tmp_path):
    document = untuned_document({"easy": ({"payoff": 3}, {}), "-boss, 2": ({"payoff": 5}, {})})
    document["levels"] = dict(reversed(document["levels"].items()))
    document["levels"]["easy"]["target"] = 0.85
    sent = simulated(tmp_path, document, 1, 1)  # So one of the levels was never played.

    def goals(targets=None, payoffs=None, rules=None, only=()):
        played = [goal for row in playtest_rows_in(read_sources(sent, {})) for goal in row.levels]
        found = goals_of(targets or {}, payoffs, only, rules, played)
        return [(goal.name, goal.target, goal.rules.payoff) for goal in found]

    easy, boss = ("easy", 0.85, 3), ("-boss, 2", 0.5, 5)
    assert goals() == goals(rules="classic") == [easy, boss]
    assert goals({"Easy": 0.7, "hard": 0.1}, {"hard": 9}) == [("easy", 0.7, 3), boss, ("hard", 0.1, 9)]
    assert goals(payoffs=7, only=["-boss, 2"]) == [("-boss, 2", 0.5, 7)]
    assert goals(rules="skipbo", only=["easy"]) == [("easy", 0.85, 30)]
    with pytest.raises(InputError, match="could have --payoff 5 or 7"):
        goals(rules={"payoff": 7})
    row = next(csv.DictReader((sent / "person-1.csv").read_text().splitlines()))
    written(sent / "other.csv", row | {"game": "z", "levels": "easy=0.6:3"})
    with pytest.raises(InputError, match=r"easy could have --target 0\.85 or 0\.6"):
        goals()
    assert goals({"easy": 0.85}) == [easy, boss]


def test_no_page_replaces_a_file_of_the_users_or_seats_three(results, tmp_path):
    (tmp_path / "index.html").write_text("<!doctype html>")
    with pytest.raises(InputError, match="would be lost"):
        spite.export_levels("run", tmp_path / "index.html")
    assert may_be_replaced(results.parent / "playtest.html")
    with pytest.raises(InputError, match="2 seats, and these levels are for 3"):
        write_page(untuned_document({"easy": ({"players": 3, "payoff": 2}, {})}), tmp_path / "three.html")


def test_a_row_names_the_agent_that_made_its_moves(results, row):
    (met,) = read(written(results.parent / "one.csv", row)).opponents
    assert met.rules == spite.Rules(**RULES)
    game, planner, planned = spite.Game(met.rules, seed=int(row["seed"])), met.agent.new_planner(), []
    for move in row["moves"].split():
        if game.to_move == 1:
            planned = planned or list(planner.plan(game.record["view"], int(row["seed"])))
            assert NOTATION[planned.pop(0)] == move
        game.play(move)


def test_a_game_counts_once_as_its_latest_row_says(row, tmp_path):
    early = written(tmp_path / "early.TXT", left_after(9, row), delimiter=";")
    whole = written(tmp_path / "whole.csv", row | {"moves": ""}, row)
    expected = [(row["opponent"], 8, float(row["result"] == "win"), 1)]
    for given in ([early, whole], [whole, early, whole], tmp_path):
        observed = read(given)
        assert (summary(observed), observed.quits) == (expected, {})
        assert observed.opponents[0].answers == {row["answer"]: 1}


@pytest.mark.slow
def test_a_game_that_was_left_counts_by_its_winning_chance(row, tmp_path):
    left = left_after(9, row)
    assert 0.05 < read(written(tmp_path / "left.csv", left)).opponents[0].points < 0.95
    assert read(written(tmp_path / "left.csv", left | {"moves": ""})).opponents[0].points == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"playtest_format": 2}, "format 2 is newer"),
        ({"result": "draw"}, "its result is not that of its moves"),
        ({"moves": "P-D1"}, "move 1: P-D1 is illegal"),
        ({"seed": 1}, r"move \d+: .* is illegal"),
        ({"rules": ""}, "it has no rules; was the text cut short"),
        ({"levels": "easy"}, "levels must list"),
        ({"levels": "easy=2:8"}, "levels: a target must be"),
        ({"rules": "players=3"}, "rules: players = 3"),
        ({"agent": "cmd:touch ran"}, "agent 'cmd:touch ran': .*dial"),
        ({"agent": "graded:weights=secret"}, "agent .*unknown parameter 'weights'"),
        ({"opponent": "a\x1b[2J"}, "a level's name is"),
        ({"answer": "=1+1"}, ".*answer"),
    ],
)
def test_a_row_that_cannot_be_true_is_named(row, tmp_path, change, message):
    with pytest.raises(InputError, match=f"sent.csv: line 2: {message}"):
        read(written(tmp_path / "sent.csv", row | change))


def test_either_network_is_named_and_other_weights_are_not_taken_for_them(row, tmp_path):
    large = BuiltIn("graded").with_params(network="large").weights()
    sent = simulated(tmp_path, untuned_document({"easy": LEVELS["easy"]}, large), 1, 1)
    assert read(sent).opponents[0].agent.params["network"] == "large"
    assert tuned_agent(None, None, None, playtest_rows_in(read_sources(sent, {}))).weights == large
    other = written(tmp_path / "other.csv", row | {"fingerprint": "f0", "opponent": "easy"})
    with pytest.raises(InputError, match=r"weights of your own.*--opponent"):
        read(other)
    assert read(other, {"easy": "greedy"}).opponents[0].agent.identity()["agent"] == "greedy"


@pytest.mark.slow
def test_the_table_steps_through_a_rows_game(row, tmp_path):
    sent = written(tmp_path / "sent.csv", row, left_after(9, row) | {"game": "z"})
    with sitting(tmp_path / "data", review=sent) as person:
        labels = person.ask("lobby")["run"]["labels"]
        games = {("quit" in label): person.ask(f"review/run/{number}") for number, label in enumerate(labels)}
    assert [scene["played"]["move"] for scene in games[False]["scenes"][1:]] == row["moves"].split()
    assert games[False]["result"]["scores"][0] == int(row["score"])
    assert (len(games[True]["scenes"]), games[True]["result"]["ending"]) == (10, "forfeit")
