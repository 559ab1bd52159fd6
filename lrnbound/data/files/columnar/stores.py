"""Where batches of columns come from: Parquet, a folder of its parts, Feather or a stream."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from lrnbound.data.files import limits
from lrnbound.data.files.source import ARROW_FILE, PARQUET, damaged
from lrnbound.errors import InputError, quoted

_END_OF_STREAM = b"\xff\xff\xff\xff\0\0\0\0"
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


class Store(NamedTuple):
    schema: Any
    rows: int
    cells: int
    size: int  # in bytes, once unpacked
    batches: Callable[[Sequence[str], int], Iterator[Any]]  # of these columns, and so many rows


@contextmanager
def guarded(name: str) -> Iterator[None]:
    """Turns pyarrow's errors into one about a damaged file."""
    try:
        yield
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise damaged(name, error) from None


def _opened(stored: str | bytes) -> Any:
    """A path as text could be taken for the address of a remote store."""
    return pa.OSFile(stored) if isinstance(stored, str) else pa.BufferReader(stored)


def parquet(name: str, stored: str | bytes) -> Store:
    """Its size is the footer's: asking for that of a damaged column aborts the process."""

    def opened() -> Any:
        return pq.ParquetFile(
            _opened(stored), buffer_size=2**20, pre_buffer=False, page_checksum_verification=True
        )

    def batches(columns: Sequence[str], size: int) -> Iterator[Any]:
        yield from opened().iter_batches(size, columns=columns, use_threads=False)

    with guarded(name):
        file = opened()
        metadata = file.metadata
        groups = [metadata.row_group(i) for i in range(metadata.num_row_groups)]
        cells = sum(group.num_rows for group in groups) * metadata.num_columns
        size = sum(group.total_byte_size for group in groups)
        if size > limits.MOST_BYTES:
            raise limits.too_large(name)
        return Store(file.schema_arrow, metadata.num_rows, cells, size, batches)


def arrow(name: str, stored: str | bytes) -> Store:
    """Feather, or a stream. Neither states its size, so its batches are counted first."""

    def reader() -> tuple[Any, Iterator[Any]]:
        data = _opened(stored)
        if data.read_at(len(ARROW_FILE), 0) == ARROW_FILE:
            data.seek(0)
            file = pa.ipc.open_file(data)
            return file.schema, map(file.get_batch, range(file.num_record_batches))
        data.seek(0)
        stream = pa.ipc.open_stream(data)
        return stream.schema, _to_the_end(stream, data)

    def batches(columns: Sequence[str], size: int) -> Iterator[Any]:
        for batch in reader()[1]:
            chosen = batch.select(columns)
            yield from (chosen.slice(start, size) for start in range(0, len(batch), size))

    with guarded(name):
        (schema, every), rows, size = reader(), 0, 0
        for batch in every:
            batch.validate(full=True)
            rows, size = rows + len(batch), size + batch.nbytes
            if size > limits.MOST_BYTES or rows > limits.MOST_NUMBERS:
                raise limits.too_large(name)
        return Store(schema, rows, rows * len(schema), size, batches)


def _to_the_end(stream: Any, data: Any) -> Iterator[Any]:
    """pyarrow reads a stream that was cut between batches, or the first of two, without a word."""
    yield from stream
    if data.tell() < data.size():
        raise ValueError("more follows the end of its stream")
    if data.read_at(len(_END_OF_STREAM), data.size() - len(_END_OF_STREAM)) != _END_OF_STREAM:
        raise ValueError("its stream has no end")


def folder(name: str, paths: Sequence[str], root: str) -> Store:
    """The parts, one after another. A folder such as `model=a` on the way gives a column."""
    if os.path.exists(os.path.join(root, "_delta_log")):
        raise InputError(f"{name} is a Delta table, whose parts may be stale. Save it as Parquet.")
    parts = [_part(path, root) for path in paths]
    if not parts:
        raise InputError(f"{name} is a folder with no Parquet parts. Name a file.")
    schema = parts[0].schema
    for path, part in zip(paths, parts, strict=True):
        if part.schema.names != schema.names or part.schema.types != schema.types:
            raise InputError(
                f"{quoted(path)} and {quoted(paths[0])} differ in their columns or their types, so "
                "they are no parts of one table. Name one file, or save them alike."
            )
        if _stem(path) != _stem(paths[0]):
            raise InputError(
                f"the names of {quoted(paths[0])} and {quoted(path)} differ in more than a number, "
                "so they may be different tables. Name one file, or give the parts one name."
            )
    size = sum(part.size for part in parts)
    if size > limits.MOST_BYTES:
        raise limits.too_large(name)

    def batches(columns: Sequence[str], count: int) -> Iterator[Any]:
        for part in parts:
            yield from part.batches(columns, count)

    rows, cells = sum(part.rows for part in parts), sum(part.cells for part in parts)
    return Store(schema, rows, cells, size, batches)


def _stem(path: str) -> str:
    """A part's name, without the numbers and random ids that its writer adds."""
    return re.sub(r"[0-9a-f]{8}[-0-9a-f]*|\d+", "", os.path.basename(path))


def _part(path: str, root: str) -> Store:
    with guarded(quoted(path)):
        if not os.path.isfile(path) or _opened(path).read(4) != PARQUET[:4]:
            raise InputError(
                f"a folder is read as the parts of one Parquet table, and {quoted(path)} is none. "
                "Name one file."
            )
    folders = os.path.relpath(path, root).split(os.sep)[:-1]
    pairs = [list(map(unquote, name.split("=", 1))) for name in folders]
    if any(len(pair) < 2 for pair in pairs):
        raise InputError(
            f"{quoted(path)} is in a folder that is not named COLUMN=VALUE, so it may belong to "
            "another table. Name the folder of one table."
        )
    return _with_constants(parquet(quoted(path), path), dict(pairs))


def _with_constants(store: Store, constants: Mapping[str, str]) -> Store:
    """The store with further columns, each of one value."""
    added = {name: text for name, text in constants.items() if name not in store.schema.names}
    schema = store.schema
    for name in added:
        schema = schema.append(pa.field(name, pa.string()))

    def batches(columns: Sequence[str], size: int) -> Iterator[Any]:
        for batch in store.batches([name for name in columns if name not in added], size):
            for name in filter(added.__contains__, columns):
                cell = None if added[name] == _NULL_PARTITION else added[name]
                batch = batch.append_column(name, pa.array([cell] * len(batch), pa.string()))
            yield batch

    return store._replace(schema=schema, batches=batches)
