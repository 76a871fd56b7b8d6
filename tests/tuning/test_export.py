import base64
import copy
import hashlib
import json
import pickle
from functools import reduce
from pathlib import Path

import jsonschema
import pytest
from level_files import untuned_document

import spite
from spite import Game, InputError, Rules
from spite.agents.agent_file import write_agent_file
from spite.agents.levels.dials import GRADED
from spite.agents.levels.file import levels_in
from spite.agents.levels.level import level_of
from spite.export.schema import schema_of
from spite.search.evaluation import FIRST_DISCARD_COSTS

MISSING = object()


@pytest.fixture(scope="module")
def exported(tuned, tmp_path_factory):
    path, schema = spite.export_levels(tuned.folder, tmp_path_factory.mktemp("export") / "my lévels.json")
    assert json.loads(schema.read_text()) == schema_of(json.loads(path.read_text()))
    return path


@pytest.fixture(scope="module")
def document(exported):
    return json.loads(exported.read_text())


def games_of(agent, rules="classic"):
    options = {"rules": rules, "games": 12, "jobs": 1, "progress": False}
    games = spite.run_tournament([agent], against=["greedy"], **options).games()
    return games[["winner", "turns", "moves", "score_0", "score_1"]].to_numpy().tolist()


def edited(document, field, value):
    document, (*parents, last) = copy.deepcopy(document), field.split(".")
    parent = reduce(dict.__getitem__, parents, document)
    if value is MISSING:
        del parent[last]
    else:
        parent[last] = value
    return document


def test_it_holds_what_was_tuned_and_follows_its_schema(document, tuned):
    schema = schema_of(document)
    jsonschema.validate(document, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(edited(document, "levels.easy.params.skill", 2), schema)
    assert (document["format"], document["reference"]) == (3, "casual")
    provenance = document["provenance"]
    assert (provenance["version"], provenance["seed"], provenance["games"]) == (
        spite.__version__,
        0,
        tuned.played,
    )
    assert "not fitted to people" in provenance["note"]
    for level in tuned.levels.itertuples():
        fields = document["levels"][level.level]
        assert (fields["rules"], fields["target"]) == (Rules(payoff=level.payoff).to_dict(), level.target)
        assert list(fields["measured"].values()) == [level.win_rate, [level.low, level.high], level.games]


@pytest.mark.parametrize("rules", ["classic", "skipbo", {"preset": "traditional", "players": 3}])
def test_a_level_plays_as_the_tuned_agent_under_any_rules(exported, document, rules, in_tmp_path):
    for name, fields in document["levels"].items():
        tuned = spite.load_agent(fields["agent"], **fields["params"])
        assert games_of(f"{exported}:{name}", rules) == games_of(tuned, rules)


def test_a_level_plays_from_the_files_own_numbers(exported, document, in_tmp_path, monkeypatch):
    before, built_in = games_of(f"{exported}:hard"), games_of("hard")
    monkeypatch.setitem(GRADED.points, "noise", [900] * 7)
    monkeypatch.setattr("spite.search.evaluation.FIRST_DISCARD_COSTS", -FIRST_DISCARD_COSTS)
    assert games_of("hard") != built_in
    monkeypatch.setattr("spite.agents.catalogue.SMALL_WEIGHTS", Path("gone"))
    assert games_of(f"{exported}:hard") == before

    zeros = bytes(len(base64.b64decode(document["network"]["weights"])))
    blank = {"weights": base64.b64encode(zeros).decode(), "sha256": hashlib.sha256(zeros).hexdigest()}
    assert games_of(levels_in(document | {"network": document["network"] | blank})["hard"]) != before


def test_the_conformance_cases_hold_for_a_bot(exported, document):
    assert {case["level"] for case in document["conformance"]} == {"easy", "medium", "hard"}
    players = {name: agent.new_player() for name, agent in levels_in(document).items()}
    for case in document["conformance"]:
        rules, player = Rules(**document["levels"][case["level"]]["rules"]), players[case["level"]]
        game = Game.sample(case["view"], rules, seed=5)
        player.start(rules, game.to_move, case["seed"])
        for move in case["moves"]:
            assert player.move_in(game, []) == move
            game.play(move)


def test_a_level_is_an_agent_like_any_other(exported, in_tmp_path):
    agent = spite.load_agent(f"{exported}:Easy")
    assert agent.name == f"{exported}:easy"
    assert (level_of(agent).rules.payoff, level_of(agent).target) == (13, 0.75)
    assert level_of(spite.load_agent(f"{exported}:easy:skill=1")) is None
    write_agent_file(agent, Path("mine.toml"))
    Path("saved.json").write_text(exported.read_text(), encoding="utf-16", newline="\r\n")
    for same in ("mine.toml", "saved.json:easy", pickle.loads(pickle.dumps(agent))):
        assert games_of(same) == games_of(agent)


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("format", 4, "format 4 is newer"),
        ("algorithm", 2, "algorithm is 2"),
        ("levels", [], "levels must be an object"),
        ("levels.hard.agent", "cmd:./bot", "levels.hard.agent cannot be"),
        ("levels.easy.rules.payoff", 90, "levels.easy.rules: payoff = 90 does not fit"),
        ("levels.easy.rules.hand", MISSING, "levels.easy.rules.hand is missing"),
        ("levels.easy.params.skill", "high", "levels.easy.params: skill must be a number"),
        ("levels.easy.params.skill", 0.99, r"levels.easy.params \(skill = 0.99.* but levels.easy.settings"),
        ("levels.easy.params.skil", 0.5, "levels.easy.params.*'skil'; did you mean 'skill'"),
        ("levels.easy.params", None, "levels.easy.params must be an object"),
        ("levels.easy.settings.noise", 3, "levels.easy.settings.noise is 3"),
        ("levels.easy.settings.nodes", 10**9, "levels.easy.settings.nodes = 1000000000 is too large"),
        ("levels.easy.target", 75, "levels.easy.target = 75 is too large"),
        ("levels.easy.measured.interval", 0.5, "levels.easy.measured.interval must be a list of 2"),
        ("dial.skill", [], "dial.skill must be a list that rises"),
        ("dial.beam", [1], "dial.beam must be a list of"),
        ("discard_costs", [[0] * 14] * 13 + [[0.5] * 14], r"discard_costs\[13\]\[0\] must be a whole"),
        ("network", MISSING, "network is missing"),
        ("network.units", 8, "network.weights is damaged: it has 110,048 bytes, not 55,024"),
        ("network.units", 129, "network.units = 129 is too large"),
        ("network.weights", "é", "network.weights is damaged: it is not base64"),
        ("network.weights", "AAAA", "network.weights is damaged: it has 3 bytes"),
        ("network.sha256", "0", "network.weights does not match network.sha256"),
    ],
)
def test_a_wrong_edit_is_named(document, field, value, message, in_tmp_path):
    Path("levels.json").write_text(json.dumps(edited(document, field, value)))
    with pytest.raises(InputError, match=f"^levels.json: .*{message}"):
        spite.load_agent("levels.json:easy")


def test_a_wrong_name_or_file_is_explained(exported, tuned, in_tmp_path):
    Path("other.json").write_text("[1]")
    for name, message in [
        (f"{exported}", "say which level is meant.*easy, medium, hard"),
        (f"{exported}:hrd", "did you mean 'hard'"),
        ("other.json:easy", "not a file of `spite export`"),
    ]:
        with pytest.raises(InputError, match=message):
            spite.load_agent(name)
    with pytest.raises(InputError, match=r"must end in \.json"):
        spite.export_levels(tuned, "levels.txt")
    Path("levels.js").write_text("// The game's own.")
    with pytest.raises(InputError, match="was not written by `spite export`"):
        spite.export_levels(tuned, "levels.js")
    with pytest.raises(InputError, match="manifest of a run"):
        spite.export_levels(tuned, tuned.folder / "manifest.json")
    spite.run_tournament(["greedy", "random"], games=2, out="games", jobs=1, progress=False)
    with pytest.raises(InputError, match="tournament, not tuning"):
        spite.export_levels("games", "levels.json")


def test_the_schema_allows_every_preset():
    document = untuned_document({name: (name, {}) for name in ("traditional", "skipbo")})
    jsonschema.validate(document, schema_of(document))


@pytest.mark.parametrize("name", ["levels.json", "levels.mjs", "levels.js"])
def test_the_folder_of_an_export_is_made_if_it_can_be(tuned, tmp_path, name):
    written = spite.export_levels(tuned, tmp_path / "web" / "js" / name)
    assert all(path.is_file() for path in written)
    with pytest.raises(InputError, match="cannot be written"):
        spite.export_levels(tuned, written[0] / name)
