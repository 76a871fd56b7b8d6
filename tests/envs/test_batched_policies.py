"""Policies that are handed many games at once, in Python and as ONNX files."""

import sys
from pathlib import Path

import numpy as np
import onnx
import pandas as pd
import pytest
from arenas import arena_of
from onnx import TensorProto, helper, numpy_helper

import spite
from spite import InputError, Rules
from spite.envs import BatchEnv, Policy, unpack

pytestmark = pytest.mark.usefixtures("in_tmp_path")

SHORT = Rules(payoff=5, max_turns=24)
# Whole numbers, so that the sums are exact however they are added up.
WEIGHTS = np.random.default_rng(0).integers(-9, 10, (110, 145)).astype(np.float32)


def play(agent, opponent="casual", **options):
    options = {"rules": SHORT, "games": 70, "jobs": 1, "progress": False} | options
    return spite.run_tournament({"policy": agent, "other": opponent}, **options)


class OneByOne(Policy):
    def act(self, observation, mask):
        return observation @ WEIGHTS


class Batched(Policy):
    def act_batch(self, observations, masks):
        return observations @ WEIGHTS


def save_model(path, weights=WEIGHTS, batch="batch", kind=TensorProto.FLOAT, **options):
    width, actions = weights.shape
    graph = helper.make_graph(
        [
            helper.make_node("Cast", ["seen"], ["x"], to=TensorProto.FLOAT),
            helper.make_node("MatMul", ["x", "w"], ["y"]),
        ],
        "policy",
        [helper.make_tensor_value_info("seen", kind, [batch, width])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, [batch, actions])],
        [numpy_helper.from_array(weights, "w")],
    )
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path, **options
    )
    return path


@pytest.mark.parametrize(
    ("opponent", "games"), [("casual", 70), ("cheater", 2), (Batched, 6), (lambda view, legal: legal[-1], 2)]
)
def test_batches_give_the_games_that_single_moves_give(opponent, games):
    one, many = (play(each, opponent, games=games, record=games) for each in (OneByOne, Batched))
    pd.testing.assert_frame_equal(one.games(), many.games())
    assert spite.replay(one, games - 1).moves == spite.replay(many, games - 1).moves
    assert one.forfeits.empty


def test_a_policy_is_made_once_and_asked_far_less_often_than_it_moves():
    log = []

    class Logged(Batched):
        def __init__(self):
            log.append("made")

        def act_batch(self, observations, masks):
            log.append(observations.shape)
            return super().act_batch(observations, masks)

    moves = play(Logged, games=600).games()["moves"].sum()
    assert log[0] == "made" and set(log[1:]) == {(64, 110)}
    assert len(log) < moves / 20


def test_the_games_depend_on_neither_chunks_nor_the_other_rows(monkeypatch):
    class Fickle(Policy):
        def act_batch(self, observations, masks, chances):
            picks = (chances * masks.sum(axis=1) + np.arange(len(masks))).astype(int) % masks.sum(axis=1)
            return (masks.cumsum(axis=1) > picks[:, None]).argmax(axis=1)

    whole = play(Fickle, games=20)
    monkeypatch.setattr("spite.workers.workers._MOST_CHUNK_GAMES", 2)
    monkeypatch.setattr("spite.arena.batches.Batches._play_tasks", lambda *_: None)  # The referee plays them.
    pd.testing.assert_frame_equal(whole.games(), play(Fickle, games=20).games())
    assert whole.forfeits.empty


@pytest.mark.parametrize("failure", ["raise", "NaN", "illegal"])
def test_a_policy_that_fails_on_one_game_forfeits_only_that_one(failure):
    class Touchy(Policy):
        def act_batch(self, observations, masks):
            hated, scores = unpack(observations)["hand"][:, 4] > 1, observations @ WEIGHTS
            if failure == "raise" and hated.any():
                raise ValueError("two fives")
            if failure == "illegal":
                return np.where(hated, 144, np.where(masks, scores, -np.inf).argmax(axis=1))
            return np.where(hated[:, None], np.nan, scores)

    class TouchyAlone(Policy):
        def act(self, observation, mask):
            assert unpack(observation)["hand"][4] <= 1
            return observation @ WEIGHTS

    rules = Rules(max_turns=6)
    many, one = play(Touchy, rules=rules), play(TouchyAlone, rules=rules)
    assert 0 < len(many.forfeits) < 35
    assert {"raise": "two fives"}.get(failure, failure) in many.forfeits["cause"][0]
    pd.testing.assert_frame_equal(one.games(), many.games())


def test_a_policy_that_hangs_on_one_game_forfeits_only_that_one(monkeypatch):
    monkeypatch.setattr("spite.workers.jobs.FIRST_MOVE_SECONDS", 0.0)
    hated = spite.envs.encode(spite.Game(Rules(max_turns=4), seed=0, deal=2).view())[0]

    class Stuck(Batched):
        def act_batch(self, observations, masks):
            while (observations == hated).all(axis=1).any():
                pass
            return super().act_batch(observations, masks)

    result = play(Stuck, rules=Rules(max_turns=4), games=12, move_timeout=0.2)
    assert result.played == 12
    assert (result.forfeits["game"] // 2).tolist() == [2]


@pytest.mark.parametrize(("habit", "times_made"), [("none", 1), ("remembers", 6), ("draws", 6)])
def test_a_policy_with_act_is_made_again_only_if_that_could_matter(habit, times_made):
    made = []

    class Loading(OneByOne):
        def __init__(self):
            made.append(np.random.random() if habit == "draws" else 0)
            self.weights, self.seen = WEIGHTS.copy(), []

        def act(self, observation, mask):
            self.seen += [0] * (habit == "remembers")
            return super().act(observation, mask)

    play(Loading, games=6)
    assert len(made) == times_made + (times_made > 1) * 400  # Each turn of its probe counts as a game.


def test_a_released_policys_own_act_batch_is_left_alone():
    class Both(OneByOne):
        def act_batch(self, something, quite, different):
            raise AssertionError

    assert play(Both, games=2).forfeits.empty


def test_an_onnx_file_plays_as_its_weights_do_with_any_jobs():
    save_model("policy.onnx", save_as_external_data=True, location="policy.onnx.data")
    agent = spite.load_agent("policy.onnx")
    Path("policy.onnx.data").unlink()
    pd.testing.assert_frame_equal(play(agent, jobs=2).games(), play(Batched).games())
    assert (
        spite.advise(spite.Game(seed=1), agent).plans[0].moves
        == spite.advise(spite.Game(seed=1), Batched).plans[0].moves
    )
    assert agent.identity() != spite.load_agent(save_model("policy.onnx", -WEIGHTS)).identity()


def test_an_onnx_file_is_an_environments_opponent():
    envs = [BatchEnv(SHORT, size=5, opponent=each, seed=1) for each in (save_model("policy.onnx"), Batched)]
    (first, second), ended = (env.reset() for env in envs), 0
    for _ in range(30):
        first, second = (env.step(first.masks.argmax(axis=1)) for env in envs)
        assert np.array_equal(first.observations, second.observations)
        ended += first.done.sum()
    assert ended


@pytest.mark.parametrize(
    ("options", "found"),
    [
        ({"weights": WEIGHTS[:100]}, r"takes float32 \(batch, 100\)"),
        ({"weights": WEIGHTS[:, :10]}, r"gives float32 \(batch, 10\)"),
        ({"batch": 1}, r"takes float32 \(1, 110\)"),
        ({"kind": TensorProto.UINT8}, r"takes uint8"),
    ],
)
def test_a_model_of_the_wrong_shape_is_told_the_shapes_wanted(options, found):
    with pytest.raises(InputError, match=rf"wrong\.onnx: .*{found}.*\(batch, 110\).*\(batch, 145\)"):
        spite.load_agent(save_model("wrong.onnx", **options))


def test_a_model_for_other_players_is_refused_before_any_game():

    with pytest.raises(InputError, match=r"for 2 players\. For 3 it must take \(batch, 149\)"):
        arena_of([spite.load_agent(save_model("two.onnx"))], Rules(players=3))


def test_a_file_that_is_no_model_or_a_missing_extra_is_one_line(monkeypatch):
    Path("text.onnx").write_text("hello")
    with pytest.raises(InputError, match=r"text\.onnx: onnxruntime cannot load it"):
        spite.load_agent("text.onnx")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(InputError, match="needs the 'onnx' extra"):
        spite.load_agent("text.onnx")


@pytest.mark.parametrize("location", ["policy.onnx.data", "model.onnx_data"])
def test_a_model_plays_the_weights_that_it_names_in_its_own_folder(location):
    Path("old").mkdir()
    save_model("old/policy.onnx", save_as_external_data=True, location=location)
    save_model("policy.onnx", -WEIGHTS, save_as_external_data=True, location=location)
    Path("old/policy.onnx").rename("old/best.onnx")
    agent = spite.load_agent("old/best.onnx")
    ours, inside = (
        play(each, games=4).games() for each in (agent, spite.load_agent(save_model("inside.onnx")))
    )
    assert ours.equals(inside)
    Path(location).replace(Path("old", location))
    assert spite.load_agent("old/best.onnx").identity() != agent.identity()
    Path("old", location).write_bytes(b"cut short")
    with pytest.raises(InputError, match="does not hold the weights"):
        spite.load_agent("old/best.onnx")
    Path("old", location).unlink()
    with pytest.raises(InputError, match=location):
        spite.load_agent("old/best.onnx")
