"""A Parquet file's rows as records. pyarrow is slow to import, so only these functions do."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tagloom.core.translation import tr
from tagloom.formats.containers import files
from tagloom.formats.containers.records import Record

MAX_PARQUET_VALUES = 500_000_000  # repeated values take no room in the file, so size cannot tell


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import pyarrow
    import pyarrow.parquet

    files.check_size(path)
    try:
        with pyarrow.parquet.ParquetFile(path) as table:
            _check_unpacked_size(path, table.metadata)
            yield table
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        message = tr(
            "the Parquet file is damaged ({error}). Download or export it again.", error=error
        )
        raise files.bad_input(path, 0, message) from None


def _check_unpacked_size(path: Path, metadata: Any) -> None:
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    values = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
    if values > MAX_PARQUET_VALUES or sum(g.total_byte_size for g in groups) > files.MAX_FILE_BYTES:
        raise files.bad_input(
            path,
            0,
            tr(
                "unpacked, it is over the limit of {bytes:,} bytes or {values:,} values. Split it.",
                bytes=files.MAX_FILE_BYTES,
                values=MAX_PARQUET_VALUES,
            ),
        )


def is_parquet(path: Path) -> bool:
    return files.first_bytes(path) == b"PAR1"


def read_parquet(path: Path) -> Iterator[Record]:
    """A record's line is its row, from 1."""
    with _opened(path) as table:
        rows = (row for batch in table.iter_batches(batch_size=256) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            yield Record(_as_json(row), files.name_of(path), number, number)


def _as_json(row: dict[str, Any]) -> dict[str, Any]:
    """Dates, decimals and bytes become text, as every writer needs JSON."""
    for key, value in row.items():
        first = value[0] if isinstance(value, list) and value else value
        if not isinstance(first, str | int):
            row[key] = json.loads(json.dumps(value, default=str), parse_constant=lambda _: None)
    return row


def tag_names_of(path: Path) -> dict[str, list[str]]:
    """The class names that the `datasets` library stores for each column of lists."""
    with _opened(path) as table:
        metadata = table.schema_arrow.metadata or {}
    try:
        features = dict(json.loads(metadata[b"huggingface"])["info"]["features"])
    except (KeyError, TypeError, ValueError, RecursionError):
        return {}  # numbered tags then ask for --tag-names
    names = {}
    for key, feature in features.items():
        match feature:
            case {"feature": {"names": list(classes)}} | [{"names": list(classes)}]:
                names[key] = [str(name) for name in classes]
    return names
