"""A policy in an ONNX file: observations in, a score for each action out."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np

from spite.agents.base import Agent, Fault, Player
from spite.agents.batched import BATCH_GAMES, BatchPlayer
from spite.agents.compiled import raised
from spite.engine.encoding import PLAYER_BYTES, TABLE_BYTES, observation_size
from spite.engine.moves import MOVES
from spite.engine.rules import MAX_PLAYERS, Rules
from spite.jit.decorators import Array
from spite.support.errors import InputError, located, missing_extra
from spite.support.files import no_such_file

MAX_MODEL_BYTES = 2**30

_FLOAT32 = "tensor(float)"
_ONLY_FATAL_ERRORS = 4  # The others are raised as well as logged.
_WIDTHS = {observation_size(players): players for players in range(2, MAX_PLAYERS + 1)}
_WANTED = (
    f"a policy has one input, float32 of shape (batch, {TABLE_BYTES} + {PLAYER_BYTES} * players), which is "
    f"(batch, {observation_size(2)}) for two players, and its first output has the shape (batch, {MOVES}). "
    "The size of the batch must be left open"
)


def onnx_agent(name: str, path: Path) -> Agent:
    agent = OnnxAgent(name, path)
    agent.new_player()  # To refuse a model of the wrong shape now.
    return agent


class OnnxAgent(Agent):
    """It holds the model's bytes, so that it can travel to a cluster, and outlast a change to the file."""

    _batched = True

    def __init__(self, name: str, path: Path) -> None:
        super().__init__(name)
        self._file, self._model = path.name, _read(path)
        weights = path.with_name(f"{path.name}.data")  # Where PyTorch's exporter puts them.
        self._weights = {weights.name: _read(weights)} if weights.exists() else {}
        self._digest = hashlib.sha256(b"".join([self._model, *self._weights.values()])).hexdigest()

    def new_player(self) -> Player:
        with located(self.name):
            return OnnxPlayer(self.name, _session(self._model, self._weights))

    def identity(self) -> dict[str, Any]:
        return {"agent": self._file, "params": {}, "weights": self._digest}


def _read(path: Path) -> bytes:
    if not path.is_file():
        raise no_such_file(path)
    if path.stat().st_size > MAX_MODEL_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_MODEL_BYTES:,} bytes")
    return path.read_bytes()


def _session(model: bytes, weights: dict[str, bytes]) -> Any:
    try:
        import onnxruntime
    except ImportError:
        raise InputError(missing_extra("an ONNX policy", "onnx")) from None
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # The workers fill the cores.
    options.log_severity_level = _ONLY_FATAL_ERRORS
    try:
        if weights:
            contents = list(weights.values())
            options.add_external_initializers_from_files_in_memory(
                list(weights), contents, list(map(len, contents))
            )
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # Its errors have no base class of their own.
        raise InputError(f"onnxruntime cannot load it: {' '.join(str(error).split()):.300}") from None


def _described(tensors: list[Any]) -> str:
    def one(tensor: Any) -> str:
        kind = "float32" if tensor.type == _FLOAT32 else tensor.type.removeprefix("tensor(").rstrip(")")
        return f"{kind} ({', '.join(str(size or '?') for size in tensor.shape)})"

    return " and ".join(map(one, tensors)) or "nothing"


class OnnxPlayer(BatchPlayer):
    def __init__(self, name: str, session: Any) -> None:
        self._name, self._session = name, session
        inputs, outputs = session.get_inputs(), session.get_outputs()[:1]
        self._shapes = f"it takes {_described(inputs)} and gives {_described(outputs)}"
        if len(inputs) != 1 or inputs[0].type != _FLOAT32 or not _fits(inputs[0].shape, _WIDTHS):
            raise InputError(f"{self._shapes}, but {_WANTED}")
        self._input, self._output, self._width = inputs[0].name, outputs[0].name, inputs[0].shape[1]
        if outputs[0].shape and not _fits(outputs[0].shape, {MOVES}):
            raise InputError(f"{self._shapes}, but {_WANTED}")

    def check(self, rules: Rules) -> None:
        if isinstance(self._width, int) and self._width != (width := observation_size(rules.players)):
            raise InputError(
                f"{self._name}: {self._shapes}, which is for {_WIDTHS[self._width]} players. "
                f"For {rules.players} it must take (batch, {width}) and give (batch, {MOVES})"
            )

    def _answer(self, observations: Array, masks: Array, chances: Array) -> Array:
        try:
            (scores,) = self._session.run([self._output], {self._input: observations.astype(np.float32)})
        except Exception as error:
            raise Fault(raised(error)) from error
        if np.shape(scores) != (BATCH_GAMES, MOVES):
            raise Fault(f"gave the shape {np.shape(scores)} for a batch of {BATCH_GAMES}, but {_WANTED}")
        return np.asarray(scores)


def _fits(shape: list[Any], widths: dict[int, int] | set[int]) -> bool:
    """A size that the model leaves open is a name or None."""
    if len(shape) != 2 or isinstance(shape[0], int):
        return False
    return not isinstance(shape[1], int) or shape[1] in widths
