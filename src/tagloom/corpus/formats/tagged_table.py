"""Reads back a table that `tagloom tag` wrote. Its spans are guesses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tagloom.corpus.formats import any_json
from tagloom.corpus.formats.reading import Reading
from tagloom.corpus.formats.records import Record, Records
from tagloom.corpus.formats.source import shown
from tagloom.corpus.model import Document
from tagloom.errors import Option
from tagloom.spreadsheet import safe_cell
from tagloom.translation import tr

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


def unguarded(cell: object) -> str:
    """Offsets do not count the apostrophe that keeps a cell from being a formula."""
    text = str(cell)
    return text[1:] if text[:1] == "'" and safe_cell(text[1:]) == text else text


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


def _text_key(records: Records, spans: str) -> str:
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


def _check_unedited(record: Record, text: str, spans: str, labels: Sequence[str]) -> None:
    found = _phrases(record, text, spans)
    for label in labels:
        cells = _label_cells(record, label)
        if cells and " ".join(found.get(label, ())).split() not in cells:
            raise record.error(
                tr(
                    "the column {label} was edited, and no longer agrees with {spans}. To read the "
                    "phrases in the labels' columns instead, add {option}."
                ),
                label=shown(label),
                spans=shown(spans),
                option=Option("spans_key", ",".join(labels)),
            )


def read(records: Records, spans: str, reading: Reading) -> Iterator[Document]:
    options = reading.options
    text = options.text_key or _text_key(records, spans)
    by_offsets = options.spans_key in (None, spans)
    if by_offsets and options.reviewed:
        labels = sorted(
            {label for each in records.search() for label in _phrases(each, text, spans)}
        )
        for record in records.search():
            _check_unedited(record, text, spans, labels)

    def plain(record: Record) -> Record:
        fields = {k: unguarded(v) if isinstance(v, str) else v for k, v in record.fields.items()}
        if not by_offsets:
            fields.pop(spans, None)
        return replace(record, fields=fields)

    reading.options = replace(options, text_key=text, spans_key=options.spans_key or spans)
    return map(
        reading.guessed, any_json.read(Records(lambda: map(plain, records.search())), reading)
    )
