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

from spite._errors import InputError
from spite._files import MEGABYTE, check_format, located, read_bytes
from spite._jit import Record
from spite._native import new_record
from spite.agents.network._evaluation import OUTPUT_MAX, WEIGHTS
from spite.agents.network._inputs import LAYOUT, ROWS
from spite.agents.network._lanes import UNITS

WEIGHTS_FORMAT = 1
SHIPPED_WEIGHTS = Path(__file__).parent / "learned.weights"

_KIND = "spite weights"
_MAX_BYTES = 4 * MEGABYTE
NETWORK_SHAPE = {
    "rows": ROWS,
    "units": UNITS,
    "inputs": hashlib.sha256(repr(LAYOUT).encode()).hexdigest()[:16],
}


@dataclass(frozen=True)
class Weights:
    """The contents of a weights file, checked. They are small enough to travel with an agent."""

    data: bytes

    def __post_init__(self) -> None:
        _unpack(self.data)

    @classmethod
    def read(cls, path: Path = SHIPPED_WEIGHTS) -> "Weights":
        data = read_bytes(path, _MAX_BYTES)
        with located(path):
            return cls(data)

    @classmethod
    def of(cls, record: Record, training: Mapping[str, Any]) -> "Weights":
        """A WEIGHTS record, with a note of how it was trained."""
        numbers = np.frombuffer(record.tobytes(), "<i2")
        # With the sign in the lowest bit, nearly all high bytes are zero, and compress well by themselves.
        folded = (numbers << 1 ^ numbers >> 15).view(np.uint8).reshape(-1, 2)
        body = lzma.compress(folded.T.tobytes(), check=lzma.CHECK_NONE)
        header = {
            "kind": _KIND,
            "format": WEIGHTS_FORMAT,
            **NETWORK_SHAPE,
            "sha256": hashlib.sha256(body).hexdigest(),
        }
        return cls(json.dumps(header | {"training": dict(training)}).encode() + b"\n" + body)

    @property
    def header(self) -> dict[str, Any]:
        return _unpack(self.data)[0]

    @property
    def sha256(self) -> str:
        return self.header["sha256"]

    @property
    def record(self) -> Record:
        """The WEIGHTS record, which is shared and must not be changed."""
        return _unpack(self.data)[1]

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
    for name, expected in NETWORK_SHAPE.items():
        if header.get(name) != expected:
            raise InputError(
                f"the weights are for another network: {name} is {header.get(name)!r}, not {expected!r}"
            )
    return header


@lru_cache(maxsize=8)
def _unpack(data: bytes) -> tuple[dict[str, Any], Record]:
    line, _, body = data.partition(b"\n")
    header = _header(line)
    if hashlib.sha256(body).hexdigest() != header.get("sha256"):
        raise InputError("the weights are damaged: they do not match their checksum")
    try:
        planes = lzma.LZMADecompressor(memlimit=100 * MEGABYTE).decompress(body, WEIGHTS.itemsize + 1)
    except lzma.LZMAError as error:
        raise InputError(f"the weights are damaged: {error}") from None
    if len(planes) != WEIGHTS.itemsize:
        raise InputError("the weights are damaged: there are too many or too few")
    folded = np.frombuffer(planes, np.uint8).reshape(2, -1).T.copy().view("<u2").ravel()
    numbers = (folded >> 1).astype(np.int16) ^ -(folded & 1).astype(np.int16)
    record = new_record(WEIGHTS)
    record["hidden"], record["output"] = numbers[:-UNITS].reshape(ROWS, UNITS), numbers[-UNITS:]
    if np.abs(record["output"].astype(int)).max() > OUTPUT_MAX:
        raise InputError(f"the weights are damaged: an output weight is beyond {OUTPUT_MAX}")
    return header, record
