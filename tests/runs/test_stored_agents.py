"""What earlier releases stored of an agent still names it, whatever happens to other agents."""

import json
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest

import spite
from spite import InputError
from spite.agents import catalogue
from spite.agents.levels.level import SHIPPED_LEVELS

RELEASE = Path(__file__).parents[1] / "released" / "0.2.0.tar.xz"


def test_a_retuned_level_still_replays_and_strands_only_its_own_runs(play, monkeypatch):
    with tarfile.open(RELEASE) as archive:
        archive.extractall(filter="data")
    play(["greedy", "compact"], games=2, out="others")
    play(["greedy", "medium"], games=2, out="its own")
    before = [spite.replay("dials", 0).moves, spite.replay("its own", 0).moves]
    assert "medium" in spite.replay("dials", 0).agents

    monkeypatch.setitem(SHIPPED_LEVELS, "medium", SHIPPED_LEVELS["beginner"])
    monkeypatch.setitem(catalogue.BUILT_INS, "medium", catalogue.BUILT_INS["beginner"])
    assert [spite.replay("dials", 0).moves, spite.replay("its own", 0).moves] == before
    assert play(["greedy", "compact"], games=4, out="others").played == 4
    with pytest.raises(InputError, match=r"agents\.medium\..* was .* and is now"):
        play(["greedy", "medium"], games=4, out="its own")


def test_a_new_version_of_one_agent_concerns_no_other(play, monkeypatch):
    play(["greedy", "greedy"], games=2, out="others")
    play(["greedy", "random"], games=2, out="its own")
    monkeypatch.setitem(catalogue.BUILT_INS, "random", replace(catalogue.BUILT_INS["random"], play_version=2))
    assert play(["greedy", "greedy"], games=4, out="others").played == 4
    with pytest.raises(InputError, match="play_version was 1 and is now 2"):
        spite.replay("its own", 0)


def test_objects_that_were_stored_by_another_hash_go_on_and_are_told_apart(play):
    def mine(view, legal):
        return legal[0]

    for seed in (0, 1):
        manifest = play([mine, "greedy"], games=2, seed=seed, out=f"run{seed}").manifest
        manifest["agents"]["mine"] = {"agent": "mine", "source": f"hash {seed}", "params": {}}
        Path(f"run{seed}/manifest.json").write_text(json.dumps(manifest | {"format": 1}))
        Path(f"run{seed}/probes.json").unlink()
    assert list(spite.load_run("run0", "run1").manifest["agents"]) == ["mine", "greedy", "mine #2"]
    assert play([mine, "greedy"], games=4, out="run0").played == 4
