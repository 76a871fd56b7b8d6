"""Between numpy and Arrow. Arrow's own conversions import pandas, which takes longer than a small run."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from spite.jit.decorators import Array


def arrow_array(values: Array) -> Any:
    """With two axes, a list for each row. NaN becomes null."""
    if values.ndim == 2:
        elements = arrow_array(values.ravel())
        lists = pa.list_(pa.field("element", elements.type, nullable=False), values.shape[1])
        return pa.FixedSizeListArray.from_arrays(elements, type=lists)
    present = _bits(~np.isnan(values)) if values.dtype.kind == "f" else None
    data = _bits(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [present, data])


def _bits(flags: Array) -> Any:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def arrow_labels(indices: Array, labels: Sequence[str]) -> Any:
    encoded = [label.encode(errors="replace") for label in labels]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    words = pa.StringArray.from_buffers(len(labels), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))
    return pa.DictionaryArray.from_arrays(arrow_array(indices.astype("i4")), words)


def int32_values(array: Any) -> Array:
    return np.frombuffer(array.buffers()[1], "i4")[array.offset : array.offset + len(array)]


def parquet_of(columns: Mapping[str, Any], footer: Mapping[str, str], **options: Any) -> bytes:
    """The ``options`` are those of Arrow's writer."""
    table, sink = pa.Table.from_arrays(list(columns.values()), list(columns)), pa.BufferOutputStream()
    # Without Arrow's own schema, readers get plain strings and lists, not categories and fixed sizes.
    with pq.ParquetWriter(
        sink, table.schema, store_schema=False, write_page_checksum=True, **options
    ) as writer:
        writer.write_table(table)
        if footer:
            writer.add_key_value_metadata(footer)
    return sink.getvalue().to_pybytes()
