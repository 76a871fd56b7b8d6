"""A policy in an ONNX file: observations in, a score for each action out."""

import hashlib
import os
from collections.abc import Iterator, Mapping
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

_LOCATION = "location"  # The key under which a tensor names the file of its weights.
_FLOAT32 = "tensor(float)"
_ONLY_FATAL_ERRORS = 4  # The others are raised as well as logged.
_WIDTHS = {observation_size(players): players for players in range(2, MAX_PLAYERS + 1)}
_WANTED = (
    f"a policy has one input, float32 of shape (batch, {TABLE_BYTES} + {PLAYER_BYTES} * players), which is "
    f"(batch, {observation_size(2)}) for two players, and its first output has the shape (batch, {MOVES}). "
    "The size of the batch must be left open"
)


class OnnxAgent(Agent):
    """It holds the model's bytes, so that it can travel to a cluster, and outlast a change to the file."""

    is_watched = is_batched = True

    def __init__(self, name: str, path: Path) -> None:
        super().__init__(name)
        self._file, self._model = path.name, _read(path)
        files: dict[Path, bytes] = {}
        digest = hashlib.sha256(self._model)
        if _LOCATION.encode() in self._model:  # Only then is it worth the wait for importing `onnx`.
            with located(name):
                self._model = _with_weights_inside(self._model, path.parent, files)
        for file in sorted(files):
            digest.update(files[file])
        self._digest, self.read_from = digest.hexdigest(), tuple(map(str, files))
        self.origin = str(path.absolute()), ""
        self.new_player()  # To refuse a model of the wrong shape now.

    def new_player(self) -> Player:
        with located(self.name):
            return OnnxPlayer(self.name, _session(self._model))

    def identity(self) -> dict[str, Any]:
        return {"agent": self._file, "params": {}, "weights": self._digest}


def _read(path: Path) -> bytes:
    if not path.is_file():
        raise no_such_file(path)
    if path.stat().st_size > MAX_MODEL_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_MODEL_BYTES:,} bytes")
    return path.read_bytes()


def _with_weights_inside(data: bytes, folder: Path, files: dict[Path, bytes]) -> bytes:
    """A model with the weights that it keeps in other files, which are added to ``files``.

    Given a model as bytes, onnxruntime would look for them in the working folder.
    """
    try:
        import onnx
    except ImportError:
        raise InputError(missing_extra("an ONNX policy", "onnx")) from None
    try:
        model, size = onnx.load_model_from_string(data), len(data)
    except Exception as error:  # Its errors are those of protobuf.
        raise InputError(f"is not an ONNX model: {error}") from None
    for tensor in _messages_in(model):
        if isinstance(tensor, onnx.TensorProto) and tensor.data_location == tensor.EXTERNAL:
            tensor.raw_data = _weights_at(
                {each.key: each.value for each in tensor.external_data}, folder, files
            )
            tensor.ClearField("external_data")
            tensor.ClearField("data_location")
            size += len(tensor.raw_data)
            if max(size, sum(map(len, files.values()))) > MAX_MODEL_BYTES:
                raise InputError(f"with its weights, it is over the limit of {MAX_MODEL_BYTES:,} bytes")
    return bytes(model.SerializeToString())


def _messages_in(message: Any) -> Iterator[Any]:
    """Tensors may be anywhere in a model: in its graph, in a node, in a branch or in a function."""
    yield message
    for field, value in message.ListFields():
        if field.message_type:
            for part in [value] if hasattr(value, "ListFields") else value:
                yield from _messages_in(part)


def _weights_at(place: dict[str, str], folder: Path, files: dict[Path, bytes]) -> bytes:
    name = Path(place.get(_LOCATION, ""))
    if name.is_absolute() or ".." in name.parts:
        raise InputError(f"its weights are in {name}, but must be in the model's folder or below it")
    if (path := folder / name) not in files:
        files[path] = _read(path)
    size, offset, length = len(files[path]), place.get("offset", "0"), place.get("length", "0")
    if not (offset.isdecimal() and length.isdecimal()) or int(offset) + int(length) > size:
        raise InputError(f"{path} does not hold the weights that the model expects there")
    return files[path][int(offset) : int(offset) + int(length) if int(length) else size]


def _session(model: bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read as onnxruntime starts.
    try:
        import onnxruntime
    except ImportError:
        raise InputError(missing_extra("an ONNX policy", "onnx")) from None
    onnxruntime.disable_telemetry_events()  # For Windows, and if the user's program had started it already.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # The workers fill the cores.
    options.log_severity_level = _ONLY_FATAL_ERRORS
    try:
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
        takes_floats = len(inputs) == 1 and inputs[0].type == _FLOAT32
        gives_scores = all(not each.shape or _fits(each.shape, {MOVES}) for each in outputs)
        if not (takes_floats and _fits(inputs[0].shape, _WIDTHS) and gives_scores):
            raise InputError(f"{self._shapes}, but {_WANTED}")
        self._input, self._output, self._width = inputs[0].name, outputs[0].name, inputs[0].shape[1]

    def check(self, rules: Rules) -> None:
        if isinstance(self._width, int) and self._width != (width := observation_size(rules.players)):
            raise InputError(
                f"{self._name}: {self._shapes}, which is for {_WIDTHS[self._width]} players. "
                f"For {rules.players} it must take (batch, {width}) and give (batch, {MOVES})"
            )

    def answer(self, observations: Array, masks: Array, extras: Mapping[str, Array]) -> Array:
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
