"""Vectors in Parquet, found again by the passage that gave them.

A file has one column of float16 rows, and a row group for each passage, so that training can
read passages in any order and hold only a batch. Its metadata lists the passages' keys.
"""

import json
import shutil
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from tagloom.core.errors import TagloomError
from tagloom.core.files import atomic_path, read_json
from tagloom.core.translation import tr
from tagloom.encoders.passage import Passage, content_key
from tagloom.encoders.record import EncoderRecord

FORMAT_VERSION = 1
REMEMBERED_FILES = 128
RECORD_FILE = "encoder.json"


class VectorStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._metadata = lru_cache(REMEMBERED_FILES)(_metadata_of)
        self._places: dict[str, tuple[Path, int]] = {}
        for path in sorted(folder.glob("*.parquet")):
            self._index(path)

    def __contains__(self, passage: Passage) -> bool:
        return content_key(passage) in self._places

    def record(self) -> EncoderRecord:
        return EncoderRecord.of(read_json(self.folder / RECORD_FILE))

    def read(self, passage: Passage) -> NDArray[np.float16]:
        path, group = self._places[content_key(passage)]
        # No file stays open, since Windows would then let nobody remove it or its folder.
        with pq.ParquetFile(path, metadata=self._metadata(path), pre_buffer=False) as shard:
            table = shard.read_row_group(group, use_threads=False)
        rows = table.column(0).chunk(0)
        width = rows.type.byte_width // 2
        return np.frombuffer(rows.buffers()[1], np.float16, len(rows) * width).reshape(-1, width)

    def add(self, passages: Sequence[Passage], vectors: Sequence[NDArray[np.float16]]) -> None:
        keys = [content_key(passage) for passage in passages]
        row_type = pa.binary(2 * vectors[0].shape[1])
        about = json.dumps({"version": FORMAT_VERSION, "keys": keys})
        schema = pa.schema([pa.field("float16", row_type, nullable=False)], {"tagloom": about})
        path = self.folder / f"{content_key(keys)}.parquet"
        # Vectors hardly compress, and trying would slow every read.
        plain = {"compression": "none", "use_dictionary": False, "write_statistics": False}
        with atomic_path(path) as draft, pq.ParquetWriter(draft, schema, **plain) as writer:
            for rows in vectors:
                column = pa.Array.from_buffers(row_type, len(rows), [None, pa.py_buffer(rows)])
                writer.write_table(pa.table([column], schema=schema), row_group_size=len(rows))
        self._index(path)

    def link_into(self, destination: Path, passages: Iterable[Passage]) -> None:
        """Make `destination` a store that holds these passages, on no more disk if possible."""
        for path in {self._places[content_key(passage)][0] for passage in passages}:
            try:
                (destination / path.name).hardlink_to(path)
            except OSError:
                shutil.copyfile(path, destination / path.name)

    def _index(self, path: Path) -> None:
        about = json.loads(self._metadata(path).metadata[b"tagloom"])
        for group, key in enumerate(about["keys"]):
            self._places.setdefault(key, (path, group))


def _metadata_of(path: Path) -> Any:
    try:
        return pq.read_metadata(path)
    except pa.ArrowInvalid as error:
        raise TagloomError(tr("{path} is damaged. Delete it, and run again.", path=path)) from error
