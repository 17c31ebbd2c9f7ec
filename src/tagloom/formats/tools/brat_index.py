"""`tagloom.json`, which holds what brat's own files cannot, in a folder that Tagloom wrote."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tagloom.core.files import write_json
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input
from tagloom.formats.containers.records import json_records

INDEX_NAME = "tagloom.json"
FIX_TYPE = "TAGLOOM-FIX"  # marks a place to check, and is no label
_VERSION = 1


@dataclass
class BratIndex:
    documents: dict[str, tuple[str | int, dict[str, Any]]] = field(default_factory=dict)  # by name
    labels: dict[str, str] = field(default_factory=dict)  # from brat's spelling to the user's
    checksums: dict[str, str] = field(default_factory=dict)  # of the files as they were written
    guessed: set[str] = field(default_factory=set)  # the names whose spans are a model's


def save_index(folder: Path, index: BratIndex) -> None:
    documents = [
        {"name": name, "id": identity, "meta": meta}
        for name, (identity, meta) in index.documents.items()
    ]
    lists = {"documents": documents, "guessed": sorted(index.guessed)}
    write_json(folder / INDEX_NAME, {"version": _VERSION, **vars(index), **lists})


def load_index(folder: Path) -> BratIndex:
    """An empty index where the folder has none."""
    path = folder / INDEX_NAME
    if not path.is_file():
        return BratIndex()
    record = next(json_records([path], "utf-8"), None)
    match record and record.fields:
        case {"version": int(version)} if version > _VERSION:
            raise bad_input(path, 0, tr("a newer Tagloom wrote this file. Upgrade Tagloom."))
        case {"labels": dict(labels), "checksums": dict(checksums)} if record:
            documents = {
                str(part.fields.get("name")): (part.id(), part.meta({"name"}))
                for part in record.parts("documents")
            }
            labels = {brat: str(label) or brat for brat, label in labels.items()}
            return BratIndex(documents, labels, checksums, set(map(str, record.items("guessed"))))
    raise bad_input(path, 0, tr("this is not the index that Tagloom writes. Move it elsewhere."))
