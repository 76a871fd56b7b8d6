"""Files that the first release wrote, which every later one must open."""

import json
import lzma
import shutil
from pathlib import Path

import pytest

import spite
from spite import Game, InputError
from spite.agents.levels.file import levels_in
from spite.engine.moves import NOTATION

STORED = Path(__file__).parent / "stored"


def test_a_stored_export_still_plays_its_conformance_cases():
    document = json.loads(lzma.decompress((STORED / "levels.json.xz").read_bytes()))
    planners = {name: agent._planner() for name, agent in levels_in(document).items()}
    assert len(document["conformance"]) > 100
    for case in document["conformance"]:
        game = Game.sample(case["view"], document["levels"][case["level"]]["rules"], seed=0)
        moves = [NOTATION[move] for move in planners[case["level"]].plan(game._record["view"], case["seed"])]
        assert moves == case["moves"], "the search has changed, so users' exports would play differently"


def test_a_stored_tuning_run_opens():
    run = spite.load_run(STORED / "tuning")
    assert run.finished and "1 level tuned" in str(run)
    assert run.levels[["level", "payoff", "target"]].to_numpy().tolist() == [["medium", 5, 0.5]]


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
