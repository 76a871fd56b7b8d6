"""Files that the first release wrote, which every later one must open."""

import json
import lzma
import shutil
from itertools import product
from pathlib import Path

import pytest
from released.releases import archive_of, unpack

import spite
from spite import Game, InputError
from spite.agents.levels.file import levels_in
from spite.engine.moves import NOTATION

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
    assert run.finished and "1 level tuned" in str(run)
    assert run.levels[["level", "payoff", "target"]].to_numpy().tolist() == [["medium", 5, 0.5]]


@pytest.fixture
def released_tuning(tmp_path):
    folder = unpack(archive_of("0.1.0"), tmp_path) / "tuning"
    return folder, {"only": ["easy", "medium"], "payoffs": 5, "out": folder, "jobs": 1, "progress": False}


def test_a_stored_tuning_goes_on_with_its_own_settings_and_rewrites_its_outputs(released_tuning):
    folder, options = released_tuning
    before = spite.load_run(folder)
    (folder / "levels.csv").unlink()
    (folder / "levels.weights").write_bytes(b"cut")
    with pytest.raises(InputError, match="writes it again"):
        before.agent("medium")
    after = spite.tune(**options)
    assert after.played == before.played and after.points.equals(before.points)
    assert after.agent("medium").params["skill"] == before.levels["skill"][1]
    assert (folder / "levels.csv").exists()


@pytest.mark.parametrize(
    ("lines", "message"), [(None, "whether medium is sharp"), (22, "now go another way")]
)
def test_a_stored_tuning_is_refused_after_sharp_changes(released_tuning, lines, message):
    folder, options = released_tuning
    journal = folder / "journal.jsonl"
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:lines]))
    before = [path.read_bytes() for path in (journal, folder / "manifest.json")]
    with pytest.raises(InputError, match=message):
        spite.tune(targets={"hard": 0.6}, **options)
    assert [path.read_bytes() for path in (journal, folder / "manifest.json")] == before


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
