"""Reads a glossary: a table with a term, a label and perhaps a preferred form on each row."""

from itertools import islice
from pathlib import Path

from tagloom.core.translation import marked, tr
from tagloom.formats.clues import role_of, words_of
from tagloom.formats.containers.files import bad_input, check_size, shown
from tagloom.formats.containers.table import Table
from tagloom.formats.options import ReadOptions
from tagloom.text.glossary import Terms

MOST_LABELS = 500
MOST_TERMS = 2_000_000
_TERM = frozenset({"term", "phrase", "word", "用語", "語句", "単語"})
_PREFERRED = frozenset({"preferred", "canonical", "standard", "標準形", "代表表記", "正式名称"})
_SHAPE = marked("Give each row a term, its label and, if you like, its preferred form.")


def glossary_columns(header: list[str]) -> tuple[int, int, int | None] | None:
    """Those of the term, the label and the preferred form. None if the row names no label."""
    label = next((at for at, name in enumerate(header) if role_of(name) == "label"), None)
    if label is None:
        return None
    preferred = next((at for at, name in enumerate(header) if words_of(name) & _PREFERRED), None)
    others = [at for at in range(len(header)) if at not in (label, preferred)] or [label]
    return min(others, key=lambda at: not words_of(header[at]) & _TERM), label, preferred


def read_entries(path: Path, encoding: str) -> list[tuple[str, str, str]]:
    """Each row's term, label and preferred form, which may be blank."""
    check_size(path)
    table = Table(path, ReadOptions(encoding=encoding, text_only=True))
    if len(table.header) < 2:
        raise bad_input(
            path,
            table.line,
            tr("a glossary needs two columns or more. {advice}", advice=tr(_SHAPE)),
        )
    rows = list(islice(table.filled_rows(), MOST_TERMS + 1))
    # A first row such as "ball type valve,Part" is an entry, though it has a word for "label".
    is_entry = any(cells[1].strip() == table.header[1].strip() for _, cells in rows)
    if is_entry or not (columns := glossary_columns(table.header)):
        rows.insert(0, (table.line, table.header))
        columns = 0, 1, 2 if len(table.header) > 2 else None
    entries = []
    for line, cells in rows:
        term, label, preferred = ("" if at is None else cells[at].strip() for at in columns)
        if not term or not label:
            lacks = (
                tr("{term} has no label.", term=shown(term)) if term else tr("the row has no term.")
            )
            raise bad_input(path, line, f"{lacks} {tr(_SHAPE)}")
        entries.append((term, label, preferred))
    if len(rows) > MOST_TERMS or len({label for _, label, _ in entries}) > MOST_LABELS:
        raise bad_input(
            path,
            0,
            tr(
                "it is over the limit of {rows:,} rows or {labels} labels. Check that the column "
                "of labels is the second, or is named `label`.",
                rows=MOST_TERMS,
                labels=MOST_LABELS,
            ),
        )
    return entries


def read_glossary(path: Path, encoding: str) -> Terms:
    """A preferred form counts as one more term of its label."""
    terms: dict[str, set[str]] = {}
    if not (entries := read_entries(path, encoding)):
        raise bad_input(path, 0, tr("the glossary has no terms. {advice}", advice=tr(_SHAPE)))
    for term, label, preferred in entries:
        terms.setdefault(label, set()).update(filter(None, (term, preferred)))
    return {label: sorted(terms[label]) for label in sorted(terms)}


def described(terms: Terms) -> str:
    first = ", ".join(f"{shown(each[0])} ({label})" for label, each in islice(terms.items(), 3))
    return tr(
        "glossary: {count:,} terms, such as {first}",
        count=sum(map(len, terms.values())),
        first=first,
    )
