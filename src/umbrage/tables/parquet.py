"""Read and write Parquet."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from umbrage.errors import UmbrageError
from umbrage.tables import limits
from umbrage.tables.json_values import as_text
from umbrage.tables.names import unique_names
from umbrage.tables.rows import Contents, Context, Row
from umbrage.tables.shape import LongInteger, Shape

_READ_ROWS = 256
_GROUP_ROWS = 8192
_GROUP_CHARACTERS = 8_000_000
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
        for group in _groups(rows):
            arrays = [_array([row.get(each.name) for row in group], each.type) for each in schema]
            writer.write_batch(pa.record_batch(arrays, schema=schema))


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
    return pa.field(name, _TYPES.get(shape.types.get(name, str), pa.string()))


def _array(values: list[Any], kind: Any) -> Any:
    if kind == pa.string():
        # Half of a surrogate pair, which JSON allows, has no UTF-8 form.
        values = [
            None if value is None else as_text(value).encode(errors="backslashreplace")
            for value in values
        ]
    array = pa.array(values, _carrier(kind))
    return array if array.type == kind else array.cast(kind)


def _groups(rows: Iterable[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    group: list[dict[str, Any]] = []
    characters = 0
    for row in rows:
        group.append(row)
        characters += sum(
            len(cell) if isinstance(cell, str | bytes) else 8 for cell in row.values()
        )
        if len(group) >= _GROUP_ROWS or characters >= _GROUP_CHARACTERS:
            yield group
            group, characters = [], 0
    if group:
        yield group


def _damaged(place: str, error: Exception) -> UmbrageError:
    return UmbrageError(f"{place} cannot be read as Parquet: {error}\nExport it again.")
