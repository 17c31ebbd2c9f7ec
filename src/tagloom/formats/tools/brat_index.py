"""`tagloom.json`, which holds what brat's own files cannot, in a folder that Tagloom wrote."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tagloom.core.stored import StoredFormat
from tagloom.core.translation import marked, tr
from tagloom.formats.containers.files import bad_input
from tagloom.formats.containers.records import json_records

INDEX_NAME = "tagloom.json"
FIX_TYPE = "TAGLOOM-FIX"  # marks a place to check, and is no label
_INDEX_FILE = StoredFormat(1, marked("Restore it, or delete it."))


@dataclass
class BratIndex:
    documents: dict[str, tuple[str | int, dict[str, Any]]] = field(default_factory=dict)  # by name
    labels: dict[str, str] = field(default_factory=dict)  # from brat's spelling to the user's
    checksums: dict[str, str] = field(default_factory=dict)  # of the files as they were written
    guessed: set[str] = field(default_factory=set)  # the names whose spans are a model's
    values: dict[str, Any] = field(default_factory=dict)  # of attributes, by brat's spelling


def save_index(folder: Path, index: BratIndex) -> None:
    documents = [
        {"name": name, "id": identity, "meta": meta}
        for name, (identity, meta) in index.documents.items()
    ]
    lists = {"documents": documents, "guessed": sorted(index.guessed)}
    _INDEX_FILE.write(folder / INDEX_NAME, vars(index) | lists)


def load_index(folder: Path) -> BratIndex:
    """An empty index where the folder has none."""
    path = folder / INDEX_NAME
    if not path.is_file():
        return BratIndex()
    record = next(json_records([path], "utf-8"), None)
    if record and "version" in record.fields:
        with _INDEX_FILE.reporting_damage(path):
            record = replace(record, fields=_INDEX_FILE.upgraded(record.fields, path))
    match record and record.fields:
        case {"labels": dict(labels), "checksums": dict(checksums)} if record:
            documents = {
                str(part.fields.get("name")): (part.id(), part.meta({"name"}))
                for part in record.parts("documents")
            }
            labels = {brat: str(label) or brat for brat, label in labels.items()}
            values = record.part(record.fields.get("values", {}), '"values"').fields
            guessed = set(map(str, record.items("guessed")))
            return BratIndex(documents, labels, checksums, guessed, values)
    raise bad_input(path, 0, tr("this is not the index that Tagloom writes. Move it elsewhere."))
