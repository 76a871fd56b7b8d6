"""Exports of levels that are settings of `compact`, or of any agent at all."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import jsonschema
import pytest
from level_files import PROVENANCE, UNMEASURED, untuned_document

import spite
from spite import InputError, Rules
from spite.agents.levels.level import Level, level_of
from spite.export.document import document_of
from spite.export.module import write_module
from spite.export.named import agent_fields
from spite.export.schema import schema_of

PYTHON_AGENT = """
def stubborn(view, legal, place=0):
    return legal[place % len(legal)]
"""
PROGRAM = """
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "start":
        place = message["params"]["place"]
    elif message["type"] == "move":
        print(json.dumps({"move": message["legal"][place % len(message["legal"])]}), flush=True)
"""


@pytest.fixture
def project(in_tmp_path):
    Path("project/web").mkdir(parents=True)
    Path("project/mine.py").write_text(PYTHON_AGENT)
    Path("project/bot.py").write_text(PROGRAM)
    return Path("project").resolve()


def export(agent, path):
    level = Level(Rules(payoff=7), 0.6, agent.params, agent.name)
    document = document_of({"easy": (level, UNMEASURED)}, None, "casual", PROVENANCE)
    document["levels"]["easy"] |= agent_fields(agent, path)
    jsonschema.validate(document, schema_of(document))
    path.write_text(json.dumps(document))
    return document


def moves_of(agent):
    game, player, moves = spite.Game(seed=3), spite.load_agent(agent).new_player(), []
    player.start(game.rules, 0, 5)
    while len(moves) < 60 and not game.over:
        moves.append(player.move_in(game, []))
        game.play(moves[-1])
    player.close()
    return moves


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("greedy", {"bury": 0}),
        ("project/mine.py", {"place": 2}),
        ("cmd:{python} project/bot.py", {"place": 2}),
        ("cmd:{python} {project}/bot.py", {"place": 2}),
    ],
)
def test_a_level_plays_as_its_agent_after_the_project_has_moved(project, name, params, monkeypatch, capsys):
    name = name.format(python=shlex.quote(sys.executable), project=shlex.quote(str(project)))
    if "cmd:" in name and str(project) not in name:
        monkeypatch.chdir(project)
        name = name.replace("project/", "")
    agent = spite.load_agent(name, **params)
    expected = moves_of(agent)
    assert expected != moves_of(agent.with_params(**dict.fromkeys(params, 399)))
    export(agent, project / "web" / "levels.json")
    monkeypatch.chdir(project.parent)
    shutil.move(project, "moved")
    level = spite.load_agent("moved/web/levels.json:easy")
    assert (level.name, moves_of(level)) == ("moved/web/levels.json:easy", expected)
    assert (level_of(level).rules.payoff, level_of(level).target) == (7, 0.6)
    assert level_of(level.with_params(**dict.fromkeys(params, 1))) is None
    assert "changed" not in capsys.readouterr().err


def test_changed_code_plays_with_a_notice_and_missing_code_is_named(project, capsys):
    export(spite.load_agent("project/mine.py", place=1), Path("levels.json"))
    Path("project/mine.py").write_text(PYTHON_AGENT.replace("place %", "-place %"))
    spite.load_agent("levels.json:easy")
    assert "project/mine.py:stubborn have changed since it was tuned" in capsys.readouterr().err
    Path("project/mine.py").unlink()
    with pytest.raises(InputError, match=r"levels\.json: .*mine\.py"):
        spite.load_agent("levels.json:easy")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"agent": "levels.json:easy"}, "names itself"),
        ({"agent": 3}, "levels.easy.agent must be text"),
        ({"params": []}, "levels.easy.params must be an object"),
        ({"params": {"burry": 1}}, "did you mean 'bury'"),
        ({"target": 60}, "levels.easy.target = 60 is too large"),
    ],
)
def test_a_wrong_edit_is_named(in_tmp_path, change, message):
    document = export(spite.load_agent("greedy"), Path("levels.json"))
    document["levels"]["easy"] |= change
    Path("levels.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=message):
        spite.load_agent("levels.json:easy")


def test_from_tuning_any_agent_to_its_level(in_tmp_path):
    options = {"targets": {"easy": 0.6}, "only": ["easy"], "tolerance": 0.2, "jobs": 1, "progress": False}
    run = spite.tune(agent="casual", dial="overlook", out="run", **options)
    path, schema = spite.export_levels("run", "web/levels.json")
    jsonschema.validate(json.loads(path.read_text()), json.loads(schema.read_text()))
    assert spite.load_agent(f"{path}:easy").params == run.agent("easy").params
    for name in ("levels.mjs", "levels.js"):
        with pytest.raises(InputError, match=r"JavaScript can be written only .* Export levels\.json"):
            spite.export_levels("run", name)


@pytest.mark.parametrize("dial", ["compact", "compact_1", "graded_1", "skilled"])
def test_levels_of_any_dial_play_from_the_file(in_tmp_path, dial):
    document = untuned_document({"easy": ("classic", {"skill": 0.15})}, dial=dial)
    jsonschema.validate(document, schema_of(document))
    Path("levels.json").write_text(json.dumps(document))
    assert moves_of("levels.json:easy") == moves_of(f"{dial}:skill=0.15")


def test_an_earlier_export_that_names_a_dial_plays_the_dial_of_its_time(in_tmp_path):
    level = untuned_document({"easy": ("classic", {"skill": 0.15})}, dial="compact")["levels"]["easy"]
    del level["settings"]
    for version, dial in ((2, "compact_1"), (3, "compact")):
        Path("levels.json").write_text(
            json.dumps({"format": version, "reference": "", "levels": {"easy": level}})
        )
        assert moves_of("levels.json:easy") == moves_of(f"{dial}:skill=0.15")


def test_the_network_of_expert_is_refused_as_javascript(in_tmp_path):
    with pytest.raises(InputError, match=r"no JavaScript any more.*tune again"):
        write_module(untuned_document({"easy": ("classic", {})}, dial="graded_1"), Path("levels.mjs"))


def test_compact_plays_from_the_files_own_weights(in_tmp_path):
    document = untuned_document({"hard": ("classic", {"skill": 1.0})}, dial="compact")
    document["evaluation"]["hand_card"] = -100
    Path("levels.json").write_text(json.dumps(document))
    assert moves_of("levels.json:hard") != moves_of("compact:skill=1")
    document["evaluation"]["king"] = "much"
    Path("levels.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match="evaluation: king must be"):
        spite.load_agent("levels.json:hard")
