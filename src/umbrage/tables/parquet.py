"""Read and write Parquet."""

import os
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import IO, Any

# Arrow's own allocator holds on to some 50 MB that it has finished with.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

import pyarrow as pa
import pyarrow.parquet as pq

from umbrage.errors import UmbrageError
from umbrage.tables import limits
from umbrage.tables.json_values import as_text, to_utf8
from umbrage.tables.names import unique_names
from umbrage.tables.rows import Contents, Context, Row
from umbrage.tables.shape import LongInteger, Shape

_READ_ROWS = 256
_BATCH_ROWS = 1024
_BATCH_CHARACTERS = 1_000_000
_GROUP_BYTES = 12_000_000
_TYPES = {
    bool: pa.bool_(),
    int: pa.int64(),
    LongInteger: pa.int64(),
    float: pa.float64(),
    datetime: pa.timestamp("us"),
}


def read_parquet(file: IO[bytes], context: Context) -> Contents:
    try:
        # Without a buffer size, whole row groups are read into memory.
        parquet = pq.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        raise _damaged(context.name, error) from error
    groups = [parquet.metadata.row_group(at) for at in range(parquet.num_row_groups)]
    allowed = max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * file.seek(0, 2))
    if sum(group.total_byte_size for group in groups) > allowed:
        raise UmbrageError(
            f"{context.name} unpacks to over {limits.UNPACKED_RATIO} times its size, which is the "
            "limit.\nIf you trust it, save it without compression."
        )
    header = unique_names(parquet.schema_arrow.names)
    rows = _read_rows(parquet, list(header), _batch_rows(groups), context.name)
    schema = dict(zip(header, parquet.schema_arrow, strict=True))
    return Contents("parquet", rows, header, schema=schema, length=parquet.metadata.num_rows)


def write_parquet(file: IO[bytes], shape: Shape, rows: Iterable[dict[str, Any]]) -> None:
    schema = pa.schema([_field(name, shape) for name in shape.header])
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        # Arrow's batches are far smaller than Python's rows, so a row group is gathered in them.
        group: list[Any] = []
        for batch in _batches(rows):
            columns = ([row.get(name) for row in batch] for name in shape.header)
            arrays = list(map(_array, columns, schema.types))
            group.append(pa.record_batch(arrays, schema=schema))
            if sum(part.get_total_buffer_size() for part in group) >= _GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group.clear()
        if group:
            writer.write_table(pa.Table.from_batches(group))


def _batch_rows(groups: list[Any]) -> int:
    """A chunk that shrank this much may hold a huge cell, which each row could repeat."""
    chunks = (group.column(at) for group in groups for at in range(group.num_columns))
    suspect = any(
        chunk.total_uncompressed_size
        > max(limits.LINE_CHARACTERS, limits.UNPACKED_RATIO * chunk.total_compressed_size)
        for chunk in chunks
    )
    return 1 if suspect else _READ_ROWS


def _read_rows(parquet: Any, names: list[str], batch_rows: int, name: str) -> Iterator[Row]:
    number = 0
    try:
        for batch in parquet.iter_batches(batch_rows, use_threads=False):
            for cells in zip(*map(_values, batch.columns), strict=True):
                number += 1
                yield Row(number, dict(zip(names, cells, strict=True)))
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise _damaged(f"{name}, from row {number + 1},", error) from error


def _values(column: Any) -> list[Any]:
    carrier = _carrier(column.type)
    values: list[Any] = (column if carrier == column.type else column.cast(carrier)).to_pylist()
    return values


def _carrier(kind: Any) -> Any:
    """Python's times stop at microseconds, so finer ones travel as text or as counts."""
    if getattr(kind, "unit", None) != "ns":
        return kind
    return pa.string() if pa.types.is_timestamp(kind) else pa.int64()


def _field(name: str, shape: Shape) -> Any:
    if name in shape.schema:
        return shape.schema[name].with_name(name)
    return pa.field(to_utf8(name), _TYPES.get(shape.types.get(name, str), pa.string()))


def _array(values: list[Any], kind: Any) -> Any:
    if kind == pa.string():
        values = [None if value is None else to_utf8(as_text(value)) for value in values]
    array = pa.array(values, _carrier(kind))
    return array if array.type == kind else array.cast(kind)


def _batches(rows: Iterable[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    batch: list[dict[str, Any]] = []
    characters = 0
    for row in rows:
        batch.append(row)
        characters += sum(len(cell) for cell in row.values() if isinstance(cell, str | bytes))
        if len(batch) >= _BATCH_ROWS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _damaged(place: str, error: Exception) -> UmbrageError:
    return UmbrageError(f"{place} cannot be read as Parquet: {error}\nExport it again.")
