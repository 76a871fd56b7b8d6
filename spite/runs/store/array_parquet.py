"""Parquet from numpy columns, of which some have a list of bytes or flags in every row.

Arrow's writer goes through lists an element at a time, which takes almost half as long as playing the games
of `learned`. But lists of one length lie in a page just as they do in memory, so here they are copied whole.
The numbers of the fields and constants are those of the format's definition, parquet.thrift.
"""

import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from spite.jit.decorators import Array

Struct = dict[int, Any]  # By the number of the field. An int has 32 bits, and an np.int64 has 64.

_MAGIC = b"PAR1"
_GROUP_ROWS = 2**14  # A row group has one page for each column.
_BOOLEAN, _INT32, _INT64, _FLOAT = 0, 1, 2, 4
_REQUIRED, _OPTIONAL, _REPEATED = range(3)
_LIST, _UINT_8, _INT_8, _INT_16 = 3, 11, 15, 16
_PLAIN, _RLE, _RLE_DICTIONARY = 0, 3, 8
_DATA_PAGE, _DICTIONARY_PAGE = 0, 2
_ZSTD = 6
_TYPES = {
    "bool": {1: _BOOLEAN},
    "uint8": {1: _INT32, 6: _UINT_8},
    "int8": {1: _INT32, 6: _INT_8},
    "int16": {1: _INT32, 6: _INT_16},
    "int64": {1: _INT64},
    "float32": {1: _FLOAT},
}
_THRIFT_TYPES = {int: 5, np.int64: 6, str: 8, list: 9, dict: 12}
_EVERY_BYTE = np.arange(256, dtype="<i4")  # The dictionary in which each byte is its own index.


def parquet_of(columns: Mapping[str, Array], metadata: Mapping[str, str]) -> bytes:
    """A file of these columns. One with two axes becomes lists, and NaN becomes null."""
    file, groups, rows = bytearray(_MAGIC), [], len(next(iter(columns.values())))
    for first in range(0, rows, _GROUP_ROWS):
        chunks = [_add_chunk(file, name, each[first : first + _GROUP_ROWS]) for name, each in columns.items()]
        size = sum(chunk[3][6] for chunk in chunks)
        groups.append({1: chunks, 2: size, 3: np.int64(min(rows - first, _GROUP_ROWS))})
    schema = [{4: "schema", 5: len(columns)}, *(node for each in columns.items() for node in _schema(*each))]
    pairs = [{1: key, 2: value} for key, value in metadata.items()]
    footer = _thrift({1: 1, 2: schema, 3: np.int64(rows), 4: groups, 5: pairs, 6: "spite"})
    return b"".join([file, footer, _length_of(footer), _MAGIC])


def _schema(name: str, values: Array) -> Iterator[Struct]:
    if values.ndim == 2:
        yield {3: _REQUIRED, 4: name, 5: 1, 6: _LIST}
        yield {3: _REPEATED, 4: "list", 5: 1}
    repetition = _OPTIONAL if values.dtype.kind == "f" else _REQUIRED
    yield _TYPES[values.dtype.name] | {3: repetition, 4: "element" if values.ndim == 2 else name}


def _add_chunk(file: bytearray, name: str, values: Array) -> Struct:
    """Append the pages of one column of a row group, and return what the footer says of them."""
    start, size, encoding, offsets = len(file), 0, _PLAIN, {}
    if values.dtype == np.uint8:
        encoding, offsets = _RLE_DICTIONARY, {11: np.int64(start)}
        header = {1: _DICTIONARY_PAGE, 7: {1: len(_EVERY_BYTE), 2: _PLAIN}}
        size += _add_page(file, header, _EVERY_BYTE.tobytes())
    offsets[9] = np.int64(len(file))
    header = {1: _DATA_PAGE, 5: {1: values.size, 2: encoding, 3: _RLE, 4: _RLE}}
    size += _add_page(file, header, _levels(values) + _encoded(values.ravel()))
    path = [name, "list", "element"] if values.ndim == 2 else [name]
    about = {1: _TYPES[values.dtype.name][1], 2: sorted({_PLAIN, _RLE, encoding}), 3: path, 4: _ZSTD}
    sizes = {5: np.int64(values.size), 6: np.int64(size), 7: np.int64(len(file) - start)}
    return {2: np.int64(start), 3: about | sizes | offsets}


def _add_page(file: bytearray, header: Struct, content: bytes) -> int:
    """Return the size that it would have without compression."""
    packed = pa.compress(content, "zstd", asbytes=True)
    checksum = int(np.uint32(zlib.crc32(packed)).view(np.int32))
    written = _thrift(header | {2: len(content), 3: len(packed), 4: checksum})
    file += written + packed
    return len(written) + len(content)


def _levels(values: Array) -> bytes:
    """For lists, which values continue a row, and that all are there. For floats, which are not null."""
    runs = []
    if values.ndim == 2:
        continues = np.ones(values.shape, np.bool_)
        continues[:, 0] = False
        runs = [_packed_run(values.size, _bits(continues)), _varint(values.size << 1) + b"\x01"]
    elif values.dtype.kind == "f":
        runs = [_packed_run(values.size, _bits(~np.isnan(values)))]
    return b"".join(_length_of(run) + run for run in runs)


def _encoded(values: Array) -> bytes:
    if values.dtype == np.bool_:
        return _bits(values)
    if values.dtype == np.uint8:  # Indexes of eight bits each.
        return b"\x08" + _packed_run(values.size, values.tobytes() + bytes(-values.size % 8))
    if values.dtype.kind == "f":
        return values[~np.isnan(values)].tobytes()
    return values.astype("<i8" if values.dtype == np.int64 else "<i4").tobytes()


def _packed_run(count: int, content: bytes) -> bytes:
    """It counts its values in groups of eight."""
    return _varint((count + 7) // 8 << 1 | 1) + content


def _bits(flags: Array) -> bytes:
    return np.packbits(flags, bitorder="little").tobytes()


def _length_of(data: bytes) -> bytes:
    return len(data).to_bytes(4, "little")


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)


def _thrift(value: Any) -> bytes:
    """In Thrift's compact protocol."""
    if isinstance(value, dict):
        numbers = sorted(value)
        fields = (
            bytes([number - last << 4 | _THRIFT_TYPES[type(value[number])]]) + _thrift(value[number])
            for last, number in zip([0, *numbers], numbers, strict=False)
        )
        return b"".join(fields) + b"\x00"
    if isinstance(value, list):
        kind, count = _THRIFT_TYPES[type(value[0]) if value else dict], len(value)
        head = bytes([count << 4 | kind]) if count < 15 else bytes([0xF0 | kind]) + _varint(count)
        return head + b"".join(map(_thrift, value))
    if isinstance(value, str):
        return _varint(len(value.encode())) + value.encode()
    return _varint(int(value) << 1 ^ int(value) >> 63)
