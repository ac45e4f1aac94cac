"""Rows as CSV, JSONL or Parquet, a piece at a time."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from pydantic import BaseModel

from xval.core.errors import InputError
from xval.core.text.cells import csv_lines

SUFFIXES = (".csv", ".jsonl", ".parquet")

_ROWS_A_GROUP = 1_000
_CHARACTERS_A_GROUP = 5_000_000

Row = TypeVar("Row", bound=BaseModel)


def written(
    kind: type[Row], rows: Iterable[Row], suffix: str, cells_of: Callable[[Row], Iterable[object]]
) -> Iterator[str | bytes]:
    match suffix.lower():
        case ".csv":
            return csv_lines(list(kind.model_fields), map(cells_of, rows))
        case ".jsonl":
            return (row.model_dump_json() + "\n" for row in rows)
        case ".parquet":
            return _parquet(kind, rows)
    raise InputError("The file's name must end in .csv, .jsonl or .parquet.")


def groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """As many rows at a time as may be held in memory."""
    group, characters = [], 0
    for row in rows:
        group.append(row)
        characters += len(getattr(row, "source", ""))
        if len(group) == _ROWS_A_GROUP or characters > _CHARACTERS_A_GROUP:
            yield group
            group, characters = [], 0
    if group:
        yield group


def parquet_rows(file: Any) -> Iterator[dict[str, Any]]:
    """Of a path or an open file. Raises `InputError` if it is no Parquet file."""
    import pyarrow
    from pyarrow import parquet

    try:
        for batch in parquet.ParquetFile(file).iter_batches(batch_size=50):
            yield from batch.to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError):
        raise InputError("The file is damaged, or is no Parquet file. Export it again.") from None


class _Sink(io.RawIOBase):
    """Hands on what has been written, so that no more than one group of rows is held."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, piece: Any) -> int:
        self._pieces.append(bytes(piece))
        return len(piece)

    def take(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


def _parquet(kind: type[Row], rows: Iterable[Row]) -> Iterator[bytes]:
    """Flags, numbers and lists of words have their own types. Other lists are JSON, as in the CSV."""
    import pyarrow
    from pyarrow import parquet

    types: dict[Any, Any] = {
        bool: pyarrow.bool_(),
        int | None: pyarrow.int64(),
        list[int]: pyarrow.list_(pyarrow.int64()),
        list[str]: pyarrow.list_(pyarrow.string()),
    }
    typed = {name: types.get(field.annotation) for name, field in kind.model_fields.items()}
    schema = pyarrow.schema(
        (name, pyarrow.string() if type_ is None else type_) for name, type_ in typed.items()
    )
    sink = _Sink()

    def cells(row: Row) -> dict[str, Any]:
        return {
            name: json.dumps(value, ensure_ascii=False)
            if isinstance(value, list) and typed[name] is None
            else value
            for name, value in row.model_dump(mode="json").items()
        }

    with parquet.ParquetWriter(sink, schema, compression="zstd", write_statistics=False) as writer:
        for group in groups(rows):
            writer.write_table(pyarrow.Table.from_pylist(list(map(cells, group)), schema))
            yield sink.take()
    yield sink.take()
