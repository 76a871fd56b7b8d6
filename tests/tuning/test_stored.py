"""Files that earlier releases wrote."""

import json
import lzma
import shutil
from itertools import product
from pathlib import Path

import pytest

import spite
from spite import Game, InputError
from spite.agents.levels.file import levels_in
from spite.engine.moves import NOTATION
from spite.runs.journal import Journal

STORED = Path(__file__).parent / "stored"


def test_a_stored_export_still_plays_its_conformance_cases():
    document = json.loads(lzma.decompress((STORED / "levels.json.xz").read_bytes()))
    planners = {name: agent.new_planner() for name, agent in levels_in(document).items()}
    assert len(document["conformance"]) > 100
    for case in document["conformance"]:
        game = Game.sample(case["view"], document["levels"][case["level"]]["rules"], seed=0)
        moves = [NOTATION[move] for move in planners[case["level"]].plan(game.record["view"], case["seed"])]
        assert moves == case["moves"], "the search has changed, so users' exports would play differently"


def test_a_stored_tuning_run_opens():
    run = spite.load_run(STORED / "tuning")
    assert run.finished and "The level is confirmed" in str(run)
    assert run.levels[["level", "payoff", "target"]].to_numpy().tolist() == [["medium", 5, 0.5]]


def test_a_run_of_the_first_method_opens_and_is_refused_when_asked_to_go_on(tune):
    journal = shutil.copytree(STORED / "tuning", Path("run")) / "journal.jsonl"
    journal.write_text(before := "".join(journal.read_text().splitlines(keepends=True)[:8]))
    assert spite.load_run("run").played > 0
    with pytest.raises(InputError, match=r"cannot go on.*another --out"):
        tune(out="run", payoffs=5)
    assert journal.read_text() == before


@pytest.mark.parametrize("key", ["level: medium", "match: fitting: easy, point 0.0"])
def test_a_stored_level_that_rests_on_forfeits_is_not_exported(tmp_path, key):
    journal = Journal(folder := shutil.copytree(STORED / "tuning", tmp_path / "run"))
    level = journal.entries["level: medium"]
    journal.add(key, level | {"counts": level["counts"] | {"ending forfeit": 3}})
    if "fitting" in key:
        journal.add("reference", {"skill": 0.5, "fits": [{"observed": 0.5, "win_rate": 0.5, "games": 40}]})
    assert str(spite.load_run(folder)).startswith("Not confirmed: medium.")
    with pytest.raises(InputError, match="behind medium include forfeits"):
        spite.export_levels(folder, tmp_path / "levels.json")


def test_a_stored_optimum_that_rests_on_forfeits_is_not_confirmed(tmp_path):
    journal = Journal(folder := shutil.copytree(STORED / "optimization", tmp_path / "run"))
    (key,) = (key for key in journal.entries if key.startswith("confirmation"))
    journal.add(key, journal.entries[key] | {"forfeits": 3})
    assert spite.load_run(folder).verdict is None


@pytest.mark.parametrize("kind", ["tuning", "optimization"])
def test_any_damaged_field_or_lost_line_is_shown_or_named(kind, tmp_path):
    folder = shutil.copytree(STORED / kind, tmp_path / kind)
    manifest = json.loads((folder / "manifest.json").read_text())
    lines = (folder / "journal.jsonl").read_text().splitlines(keepends=True)
    for lost in lines:
        (folder / "journal.jsonl").write_text("".join(line for line in lines if line != lost))
        run = spite.load_run(folder)
        assert run.finished != ("Unfinished" in str(run))
    (folder / "journal.jsonl").write_text("".join(lines))
    for name, value in product(manifest, (None, "text", [], {"a": None})):
        (folder / "manifest.json").write_text(json.dumps(manifest | {name: value}))
        try:
            run = spite.load_run(folder)
            assert str(run) and run.to_dict()
        except InputError as error:
            assert str(folder) in str(error) and "\n" not in str(error)


def test_a_stored_optimization_opens():
    run = spite.load_run(STORED / "optimization")
    assert run.finished and list(run.history["generation"]) == [1, 2]
    assert run.agent.params["bury"] == run.params["bury"]


@pytest.mark.parametrize("kind", ["tuning", "optimization"])
def test_a_newer_or_damaged_manifest_is_refused(kind, tmp_path):
    folder = shutil.copytree(STORED / kind, tmp_path / kind)
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"format": 99}))
    with pytest.raises(InputError, match="format 99 is newer"):
        spite.load_run(folder)
    del manifest["seed"]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="the field 'seed' is missing"):
        spite.load_run(folder)
