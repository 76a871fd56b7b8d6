import json
import signal
import subprocess
import sys
import time

import pytest

import spite

GAMES = 2048


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return spite.train(games=GAMES, seed=3, jobs=1, out=tmp_path_factory.mktemp("trained"), progress=False)


def test_training_learns_and_leaves_weights_that_play(trained):
    curve = trained.curve
    assert curve["games"].tolist() == [512, 1024, 1536, 2048]
    assert curve["win_rate"].iloc[-1] > curve["win_rate"].iloc[0]
    assert len(list((trained.folder / "checkpoints").iterdir())) == len(curve)
    assert spite.load_agent("learned", weights=str(trained.weights))._player()
    assert str(spite.load_run(trained.folder)) == str(trained)


def test_an_interrupted_run_ends_with_the_same_weights_on_any_number_of_cores(trained, tmp_path):
    command = [
        sys.executable,
        "-m",
        "spite",
        "train",
        "--games",
        str(GAMES),
        "--seed",
        "3",
        "--out",
        tmp_path,
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (tmp_path / "learner.npz").exists():
            time.sleep(0.02)
        process.send_signal(signal.SIGKILL if hasattr(signal, "SIGKILL") else signal.SIGTERM)
    assert len(spite.load_run(tmp_path).curve) < len(trained.curve)
    finished = subprocess.run([*command, "--jobs", "2", "--json"], capture_output=True, check=True)
    assert len(json.loads(finished.stdout)["curve"]) == len(trained.curve)
    assert (tmp_path / "learned.weights").read_bytes() == trained.weights.read_bytes()


def test_another_run_does_not_overwrite_it(trained):
    with pytest.raises(spite.InputError, match="seed was 3 and is now 4"):
        spite.train(games=GAMES, seed=4, out=trained.folder)


def test_a_damaged_checkpoint_is_named(trained, tmp_path):
    (tmp_path / "manifest.json").write_bytes((trained.folder / "manifest.json").read_bytes())
    (tmp_path / "learner.npz").write_bytes((trained.folder / "learner.npz").read_bytes()[:1000])
    with pytest.raises(spite.InputError, match=r"learner\.npz: damaged"):
        spite.train(games=GAMES, seed=3, out=tmp_path)
