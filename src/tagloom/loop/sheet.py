"""A batch as a spreadsheet that a person can edit: a column of phrases for each label."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from tagloom.corpus.formats.options import ReadOptions
from tagloom.corpus.formats.phrases import places_of
from tagloom.corpus.formats.records import GUESSED
from tagloom.corpus.formats.rows import Table
from tagloom.corpus.formats.source import bad_input, name_of, shown
from tagloom.corpus.formats.tagged_table import unguarded
from tagloom.corpus.model import Document, Span
from tagloom.errors import InputError
from tagloom.loop.offers import Offers
from tagloom.spreadsheet import write_csv, write_workbook
from tagloom.translation import tr

WRITERS = {"csv": write_csv, "xlsx": write_workbook}
CHECKED = "checked"
# Any column but these, and those of metadata, is a label's. So they may be in any order.
_FIRST = ("id", CHECKED, "text")
_META = "meta: "
_NO = ("", "0", "false", "no", "n", "いいえ", "未")


def write_sheet(
    path: Path, format: str, documents: Sequence[Document], labels: Sequence[str]
) -> None:
    keys = list(dict.fromkeys(key for document in documents for key in document.meta))
    header = [*_FIRST, *labels, GUESSED]

    def row(document: Document) -> list[object]:
        phrases = (
            "\n".join(_phrase(document.text, s) for s in document.guesses or () if s.label == label)
            for label in labels
        )
        meta = (document.meta.get(key, "") for key in keys)
        cells = (v if isinstance(v, str | int | float) else json.dumps(v) for v in meta)
        return [document.id, "", document.text, *phrases, "true", *cells]

    WRITERS[format](path, [*header, *(_META + key for key in keys)], map(row, documents))


def _phrase(text: str, span: Span) -> str:
    return " ".join(text[span.start : span.end].split())


def open_sheet(path: Path, options: ReadOptions) -> Table | None:
    """None for a file of any other kind."""
    if not path.is_file() or path.suffix.lower() not in (".csv", ".tsv", ".txt", ".xlsx"):
        return None
    try:
        table = Table(
            path, ReadOptions(encoding=options.encoding, sheet=options.sheet, text_only=True)
        )
    except InputError:
        return None  # and the usual readers say what is wrong
    names = {key.casefold() for key in table.keys}
    return table if {CHECKED, "text", GUESSED} <= names else None


def read_sheet(table: Table, offers: Offers, reviewed: bool) -> Iterator[Document]:
    """A row is labelled once it is marked as checked."""
    names = [unguarded(name).strip() for name in table.header]
    own: dict[str, int] = {}  # a label may be called Text or ID, so lower case comes first
    for name in (*_FIRST, GUESSED):
        found = [at for at, each in enumerate(names) if each.casefold() == name]
        own |= {name: min(found, key=lambda at: names[at] != name)} if found else {}
    metas = {at: n[len(_META) :] for at, n in enumerate(names) if n.casefold().startswith(_META)}
    labels = {at: n for at, n in enumerate(names) if at not in (*own.values(), *metas)}
    for number, (line, given) in enumerate(table.filled_rows(), 1):
        cells = list(map(unguarded, given))
        text, spans = cells[own["text"]], None
        if reviewed or cells[own[CHECKED]].strip().lower() not in _NO:
            spans, offer = [], offers.of(text)
            for at, label in labels.items():
                if cells[at].strip() and not label:
                    cause = tr("a column of phrases has no label as its name.")
                    raise bad_input(table.path, line, cause)
                guesses = [s for s in (offer.spans if offer else ()) if s.label == label]
                spans += _placed(text, label, cells[at], guesses, (table.path, line))
        yield Document(
            ("id" in own and cells[own["id"]].strip()) or number,
            text,
            None if spans is None else tuple(set(spans)),
            meta={key: cells[at] for at, key in metas.items() if cells[at]},
            file=name_of(table.path),
            line=line,
            guesses=() if spans is None else None,
        )


def _placed(
    text: str, label: str, cell: str, guesses: Sequence[Span], place: tuple[Path, int]
) -> list[Span]:
    """A guess that was left alone keeps its place. Any other phrase is labelled wherever it is."""
    listed = Counter(" ".join(line.split()) for line in cell.splitlines() if line.strip())
    spans: list[Span] = []
    for phrase in sorted(listed, key=len, reverse=True):
        same = [s for s in guesses if s.end <= len(text) and _phrase(text, s) == phrase]
        if len(same) == listed[phrase]:
            spans += same
            continue
        if not (places := list(places_of(text, phrase))):
            cause = tr(
                "{phrase} under {label} is not in the text. Copy it as it is written there, with "
                "each phrase on a line of its own.",
                phrase=shown(phrase),
                label=label,
            )
            raise bad_input(*place, cause)
        # "pump" is not meant inside "feed pump" where it also stands alone.
        free = [(a, b) for a, b in places if not any(s.start <= a and b <= s.end for s in spans)]
        spans += [Span(start, end, label) for start, end in free or places]
    return spans
