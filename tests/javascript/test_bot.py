"""`node levels.mjs bot LEVEL`."""

import json
import random
import shlex

import needs
import pytest
from javascript.exports import run_node
from random_games import eager_move, mixed_rules

import spite
from spite import Game, Rules
from spite.agents.bots.serving import answers


@pytest.mark.parametrize(
    ("level", "rules"),
    [("hard", Rules()), ("easy", Rules.load("skipbo", players=3, payoff=10))],
    ids=["hard", "easy under other rules"],
)
def test_a_tournament_gives_the_games_of_the_json(export, in_tmp_path, level, rules):
    export.module.with_suffix(".json").write_text(json.dumps(export.document))
    names = (
        "cmd:" + shlex.join([needs.node(), str(export.module), "bot", level]),
        f"{export.module.with_suffix('.json')}:{level}",
    )
    options = {"rules": rules, "games": 6, "record": 6, "seed": 4, "jobs": 1, "progress": False}
    runs = [spite.run_tournament({"level": name, "greedy": "greedy"}, **options) for name in names]
    in_node, in_python = ([spite.replay(run, game).to_dict() for game in range(6)] for run in runs)
    assert in_node == in_python
    assert "forfeit" not in {game["ending"] for game in in_node}


def test_it_answers_as_the_python_bot_when_games_leave_its_plans(export):
    agent, chance, lines = export.agents["medium"], random.Random(0), []
    player = agent.new_player()
    for seed in range(25):
        game = Game(mixed_rules(seed), seed=seed)
        rules = game.rules.to_dict() | {"later": 1}
        lines += [{"type": "start", "rules": rules, "seed": 2**53 - 1 - seed}, {"type": "chat"}]
        player.start(game.rules, 0, 2**53 - 1 - seed)
        while not game.over:
            lines.append({"type": "move", "view": game.view() | {"later": 1}})
            planned = player.move(game.view(), game.legal_moves(), [])
            game.play(planned if chance.random() < 0.8 else eager_move(game.legal_moves(), chance))
    lines = list(map(json.dumps, lines))
    done = run_node(export.module, "bot", "medium", input="\n\n".join(lines))
    assert (done.returncode, done.stderr) == (0, "")
    assert list(map(json.loads, done.stdout.splitlines())) == list(map(json.loads, answers(agent, lines)))


@pytest.mark.parametrize(
    ("words", "lines", "message"),
    [
        ([], "", 'expected "bot LEVEL"'),
        (["bot", "harder"], "", 'unknown level "harder"'),
        (["bot", "hard"], "\nhello\n", "line 2: not valid JSON"),
        (["bot", "hard"], "[]\n", "line 1: a message must be an object"),
        (["bot", "hard"], '{"type": "start", "protocol": 2}\n', "line 1: protocol 2 is newer"),
        (["bot", "hard"], '{"type": "move", "view": {}}\n', "line 1: view.seat is missing"),
    ],
)
def test_bad_input_gets_one_line(export, words, lines, message):
    done = run_node(export.module, *words, input=lines)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
