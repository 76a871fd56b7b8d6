"""The weights file: a line of JSON, then the numbers, compressed with xz. docs/formats.md describes it."""

import hashlib
import json
import lzma
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from spite.jit.decorators import Record
from spite.network.architecture import Architecture
from spite.network.lanes import UNITS
from spite.network.registry import architecture_of
from spite.search.evaluation import Evaluation
from spite.search.planner import Planner
from spite.support.errors import InputError, located
from spite.support.fields import check_format
from spite.support.files import MEGABYTE, PathLike, read_bytes
from spite.support.parameters import Value
from spite.support.values import whole_number

WEIGHTS_FORMAT = 1
_KIND = "spite weights"
_MAX_BYTES = 4 * MEGABYTE


@dataclass(frozen=True)
class Weights:
    """The contents of a weights file, checked. They are small enough to travel with an agent."""

    data: bytes

    def __post_init__(self) -> None:
        _unpack(self.data)

    @classmethod
    def read_any(cls, path: PathLike) -> "Weights":
        """Those of a file, whichever network they are for."""
        data = read_bytes(Path(path), _MAX_BYTES)
        with located(path):
            return cls(data)

    @classmethod
    def read(cls, architecture: Architecture, path: PathLike | None = None) -> "Weights":
        """Those of a file, or else the shipped ones."""
        weights = cls.read_any(path or architecture.shipped)
        if weights.architecture is not architecture:
            raise InputError(
                f"{path}: these weights are not for the network of {architecture.player}; "
                f"play them as {weights.architecture.player}:weights={path}"
            )
        return weights

    @classmethod
    def of(
        cls, architecture: Architecture, record: Record, training: Mapping[str, Any], units: int = UNITS
    ) -> "Weights":
        """The first ``units`` units of a record of weights, with a note of how it was trained."""
        numbers = np.frombuffer(architecture.resized(record, units).tobytes(), "<i2")
        # With the sign in the lowest bit, nearly all high bytes are zero, and compress well by themselves.
        folded = (numbers << 1 ^ numbers >> 15).view(np.uint8).reshape(-1, 2)
        body = lzma.compress(folded.T.tobytes(), check=lzma.CHECK_NONE)
        header: dict[str, Any] = {
            "kind": _KIND,
            "format": WEIGHTS_FORMAT,
            **architecture.shape,
            "units": units,
        }
        header |= {"sha256": hashlib.sha256(body).hexdigest(), "training": dict(training)}
        return cls(json.dumps(header).encode() + b"\n" + body)

    @property
    def header(self) -> dict[str, Any]:
        return _unpack(self.data)[0]

    @property
    def sha256(self) -> str:
        return self.header["sha256"]

    @property
    def units(self) -> int:
        return self.header["units"]

    @property
    def record(self) -> Record:
        """The record that plays, with zeros for units that it lacks. It is shared: never change it."""
        return _unpack(self.data)[1]

    @property
    def architecture(self) -> Architecture:
        return architecture_of(self.header)

    def evaluation(self) -> Evaluation:
        return self.architecture.evaluation(self.record)

    def planner(self, params: Mapping[str, Value]) -> Planner:
        return self.architecture.planner(self.record, params)

    def __repr__(self) -> str:
        return f"<Weights {self.sha256[:12]}>"


def _header(line: bytes) -> dict[str, Any]:
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("kind") != _KIND:
        raise InputError("not a weights file of `spite train`, or its first line is damaged")
    check_format(header.get("format"), WEIGHTS_FORMAT)
    return header


@lru_cache(maxsize=8)
def _unpack(data: bytes) -> tuple[dict[str, Any], Record]:
    line, _, body = data.partition(b"\n")
    header = _header(line)
    architecture, units = architecture_of(header), whole_number("units", header.get("units"), 1, UNITS)
    size = architecture.layers_with(units).itemsize
    if hashlib.sha256(body).hexdigest() != header.get("sha256"):
        raise InputError("the weights are damaged: they do not match their checksum")
    try:
        planes = lzma.LZMADecompressor(memlimit=100 * MEGABYTE).decompress(body, size + 1)
    except lzma.LZMAError as error:
        raise InputError(f"the weights are damaged: {error}") from None
    if len(planes) != size:
        raise InputError("the weights are damaged: there are too many or too few")
    folded = np.frombuffer(planes, np.uint8).reshape(2, -1).T.copy().view("<u2").ravel()
    numbers = (folded >> 1).astype(np.int16) ^ -(folded & 1).astype(np.int16)
    with located("the weights are damaged"):
        return header, architecture.record(numbers.astype("<i2").tobytes(), units)
