"""Recognises a table that `tagloom tag` wrote, and whether a person has worked in it since."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tagloom.formats.containers.records import Record, Records
from tagloom.formats.containers.table import unguarded

_SPANS_COLUMN = re.compile(r"spans( \(\d+\))?")


def spans_column(keys: Sequence[str], records: Records) -> str | None:
    """The column in which every span has a score."""
    for key in filter(_SPANS_COLUMN.fullmatch, reversed(keys)):
        cells = [record.fields[key] for record in records.peek() if key in record.fields]
        if cells and all(
            isinstance(cell, list) and all(isinstance(s, dict) and "score" in s for s in cell)
            for cell in cells
        ):
            return key
    return None


def _phrases(record: Record, text: str, spans: str) -> dict[str, list[str]]:
    whole, found = unguarded(record.fields.get(text, "")), dict[str, list[str]]()
    for span in record.items(spans):
        match span:
            case {"start": int(start), "end": int(end), "label": str(label)}:
                found.setdefault(label, []).append(whole[start:end])
    return found


def _label_cells(record: Record, label: str) -> list[list[str]]:
    keys = [key for key in record.fields if key == label or key.startswith(f"{label} (")]
    return [unguarded(record.fields[key]).split() for key in keys]


def tagged_text_key(records: Records, spans: str) -> str:
    """The column from which the offsets cut the phrases of the labels' columns."""
    sample = list(records.peek(100))

    def rank(key: str) -> tuple[int, bool, int]:
        agreed = sum(
            " ".join(phrases).split() in _label_cells(record, label)
            for record in sample
            for label, phrases in _phrases(record, key, spans).items()
        )
        return agreed, key.casefold() == "text", sum(len(str(r.fields.get(key))) for r in sample)

    return max(
        (key for key, cell in sample[0].fields.items() if isinstance(cell, str)),
        key=rank,
        default="text",
    )


def guessed_labels(records: Records, spans: str) -> Iterator[str]:
    for record in records.search():
        yield from _phrases(record, "", spans)


def is_edited(records: Records, text: str, spans: str, labels: Mapping[str, str]) -> bool:
    """Whether a cell differs from what `tag` wrote in it. `labels` names each column's label."""
    for record in records.search():
        phrases = _phrases(record, text, spans)
        for key, label in labels.items():
            cell = unguarded(record.fields.get(key, ""))
            if cell.split() != " ".join(phrases.get(label, ())).split():
                return True
    return False


def unguarded_records(records: Records) -> Records:
    def plain(record: Record) -> Record:
        fields = {k: unguarded(v) if isinstance(v, str) else v for k, v in record.fields.items()}
        return replace(record, fields=fields)

    return Records(lambda: map(plain, records.search()))
