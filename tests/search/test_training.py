import json
import shutil
import signal
import subprocess
import sys
import time

import pytest

import spite
from spite.network.expert.architecture import EXPERT
from spite.network.learned.architecture import LEARNED
from spite.network.weights import Weights
from spite.training.learner import Learner

GAMES = 512
SHORT = {"payoff": 4, "wilds": 2}
QUIETLY = {"jobs": 1, "progress": False}


@pytest.fixture(scope="module")
def rules_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "short.toml"
    path.write_text("".join(f"{name} = {value}\n" for name, value in SHORT.items()))
    return path


def train(folder, **changes):
    return spite.train(**{"games": GAMES, "rules": SHORT, "seed": 3, "out": folder, **QUIETLY, **changes})


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return train(tmp_path_factory.mktemp("trained"))


@pytest.fixture
def copied(trained, tmp_path):
    return shutil.copytree(trained.folder, tmp_path / "copy")


def test_training_on_own_rules_moves_on_from_the_shipped_weights_and_leaves_ones_that_play(trained):
    assert trained.curve["games"].tolist() == [128, 256, 384, 512]
    assert len(list((trained.folder / "checkpoints").iterdir())) == 4
    weights, shipped = Weights.read_any(max((trained.folder / "checkpoints").iterdir())), Weights.read(EXPERT)
    kept = shipped if trained.comparison["keeps_start"] else weights
    assert spite.load_agent(trained.agent).weights().sha256 == kept.sha256
    assert weights.header["training"]["start_from"] == shipped.sha256 != weights.sha256
    assert weights.header["training"]["rules"] == spite.Rules(**SHORT).to_dict()
    assert str(spite.load_run(trained.folder)) == str(trained)
    assert "against learned" in str(trained)


def test_self_play_that_does_harm_hands_back_its_start(tmp_path, monkeypatch):
    monkeypatch.setattr("spite.training.rounds._REFINING_RATE", 1.0)
    run = train(tmp_path, games=128, rules={"payoff": 8})
    assert Weights.read_any(run.weights).sha256 == Weights.read(EXPERT).sha256
    assert "keeps the weights that it started from" in str(spite.load_run(tmp_path))


@pytest.mark.slow
@pytest.mark.parametrize("network", ["learned", "expert"])
def test_a_small_network_of_either_kind_learns_from_random_weights(tmp_path, network):
    run = train(tmp_path / "run", network=network, start_from="random", units=8, games=1024)
    assert run.agent == f"{network}:weights={run.folder / f'{network}.weights'}"
    assert Weights.read_any(run.weights).units == 8
    first = min((run.folder / "checkpoints").iterdir())
    agents = [run.agent, f"{network}:weights={first}"]
    result = spite.run_tournament(agents, rules=SHORT, games=400, out=tmp_path / "match", **QUIETLY)
    assert result.pairings.low[0] > 0.5


@pytest.mark.parametrize("network", [LEARNED, EXPERT])
def test_a_network_loses_units_and_gains_idle_ones(network):
    shipped = Weights.read(network)
    small = Weights.of(network, Learner(network, 8, shipped).quantised(rounding=4), {}, units=8)
    assert len(small.data) < len(shipped.data) / 8
    assert not (small.record["hidden"] % 4).any() and not small.record["output"][8:].any()
    assert small.record["output"].max() == shipped.record["output"].max()
    grown = Learner(network, 12, small).quantised()
    assert (grown["output"] == small.record["output"]).all()
    assert (grown["hidden"][:, :8] == small.record["hidden"][:, :8]).all() and grown["hidden"][:, 8:12].any()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"units": 129}, "units = 129 is too large"),
        ({"rounding": 0}, "rounding = 0 is too small"),
        ({"against": "cheater"}, "hidden cards"),
    ],
)
def test_bad_settings_are_refused_before_a_folder_is_made(tmp_path, change, cause):
    with pytest.raises(spite.InputError, match=cause):
        train(tmp_path / "run", **change)
    assert not (tmp_path / "run").exists()


def store_as_format_1(folder, **fields):
    manifest = json.loads((folder / "manifest.json").read_text())
    kept = {name: manifest[name] for name in ("kind", "games", "seed", "created", "versions", "hardware")}
    (folder / "manifest.json").write_text(json.dumps(kept | {"format": 1} | fields))


def test_a_training_by_the_deleted_method_opens_and_is_told_how_to_go_on(copied):
    store_as_format_1(copied, games=2 * GAMES)
    shutil.copy(LEARNED.shipped, copied / "learned.weights")
    before = (copied / "manifest.json").read_bytes()
    assert "Trained on 512 of 1,024 games" in str(spite.load_run(copied))
    with pytest.raises(spite.InputError, match=r"--network learned --start-from .*learned\.weights"):
        spite.train(games=2 * GAMES, seed=3, out=copied, **QUIETLY)
    assert (copied / "manifest.json").read_bytes() == before


def test_a_stored_training_of_expert_goes_on(trained, copied):
    same = {name: trained.manifest[name] for name in ("network", "rules", "start_from")}
    store_as_format_1(copied, games=GAMES + 128, **same)
    assert train(copied, games=GAMES + 128).curve["games"].tolist() == [128, 256, 384, 512, 640]


@pytest.mark.slow
def test_an_interrupted_run_ends_with_the_same_weights_on_any_number_of_cores(trained, rules_file, tmp_path):
    command = [sys.executable, "-m", "spite", "train", f"--games={GAMES}", "--seed=3"]
    command += [f"--rules={rules_file}", f"--out={tmp_path}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (tmp_path / "learner.npz").exists():
            time.sleep(0.02)
        process.send_signal(signal.SIGKILL if hasattr(signal, "SIGKILL") else signal.SIGTERM)
    assert len(spite.load_run(tmp_path).curve) < len(trained.curve)
    finished = subprocess.run([*command, "--jobs", "2", "--json"], capture_output=True, check=True)
    assert len(json.loads(finished.stdout)["curve"]) == len(trained.curve)
    assert (tmp_path / "expert.weights").read_bytes() == trained.weights.read_bytes()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 4}, "seed was 3 and is now 4"),
        ({"rules": {**SHORT, "hand": 6}}, "rules.hand was 5 and is now 6"),
        ({"start_from": LEARNED.shipped}, "start_from was"),
    ],
)
def test_another_run_does_not_overwrite_it(trained, change, cause):
    with pytest.raises(spite.InputError, match=cause):
        train(trained.folder, **change)


def test_a_finished_run_writes_its_lost_and_cut_outputs_again(trained, copied):
    (copied / "expert.weights").unlink()
    (copied / "curve.csv").write_text("games,sec")
    assert "expert.weights is missing" in str(spite.load_run(copied))
    train(copied)
    for name in ("expert.weights", "curve.csv"):
        assert (copied / name).read_bytes() == (trained.folder / name).read_bytes()


def test_a_changed_byte_in_a_checkpoint_is_named_or_harmless(trained, copied):
    """A zip file has bytes that nothing reads, such as its dates."""
    state, refused = (copied / "learner.npz").read_bytes(), 0
    directory = state.rindex(b"PK\x01\x02")
    for place in (0, 40, 90, len(state) // 2, *range(directory, len(state), 3)):
        with (copied / "learner.npz").open("r+b") as file:
            file.seek(place)
            file.write(bytes([state[place] ^ 0x55]))
            file.flush()
            try:
                assert spite.load_run(copied).curve.equals(trained.curve)
            except spite.InputError as error:
                assert "learner.npz: damaged; delete it" in str(error)
                refused += 1
            file.seek(place)
            file.write(state[place : place + 1])
    assert refused >= 10


@pytest.mark.parametrize("field", [{"games": None}, {"games": "many"}, {"network": "other"}])
def test_a_damaged_manifest_is_named(copied, field):
    path = copied / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | field))
    with pytest.raises(spite.InputError, match=rf"manifest\.json: .*{next(iter(field))}"):
        spite.load_run(copied)
