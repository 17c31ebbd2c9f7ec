"""What each column of a labelling sheet is: a label's phrases, the mark, or something else."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input
from tagloom.formats.containers.records import GUESSED, SAMPLED_RECORDS, Records
from tagloom.formats.containers.table import Table
from tagloom.formats.detect.tagged_table import guessed_labels, is_edited, unguarded
from tagloom.formats.mapping.phrase_cells import lines_of
from tagloom.formats.mapping.phrase_lines import PhraseFinder, folded
from tagloom.formats.options import ReadOptions, listed
from tagloom.text.label_names import plain_spelling
from tagloom.text.origin import BATCH

ID, CHECKED, TEXT, SUGGESTION, NOTES = "id", "checked", "text", "suggestion", "notes"
META = "meta: "  # before the name of a column that holds the record's own metadata
_FOR_NOTES = re.compile(r"(?i)((note|comment|remark|memo)s?|備考|メモ|コメント|注記)(\W.*|\d+)?")
_NEARLY = 0.6  # of a phrase with a typo is still found in the text, in one piece


@dataclass
class Columns:
    text: int
    own: dict[str, int] = field(default_factory=dict)  # Tagloom's other columns, by name
    labels: dict[int, str] = field(default_factory=dict)
    new_labels: set[int] = field(default_factory=set)  # known for labels only by their cells
    meta: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # that a person added and wrote in
    guesses: int | None = None  # the column in which `tag` gave its spans' places
    holds_guesses: bool = True  # so that a row counts only once a person has checked it


def _names(table: Table) -> list[str]:
    return [unguarded(name).strip() for name in table.header]


def _own_columns(names: Sequence[str], wanted: Collection[str]) -> dict[str, int]:
    """A label may be called Text or ID, so a name in lower case comes first."""
    found = {key: [at for at, name in enumerate(names) if name.casefold() == key] for key in wanted}
    return {key: min(each, key=lambda at: names[at] != key) for key, each in found.items() if each}


def _cells(table: Table, column: int, text: int) -> list[tuple[str, str]]:
    """The column's filled cells, each with its row's text."""
    rows = (cells for _, cells in table.peek(10 * SAMPLED_RECORDS) if cells[column].strip())
    return [(unguarded(cells[column]), unguarded(cells[text])) for cells in rows]


def _holds_phrases(cells: Sequence[tuple[str, str]]) -> bool:
    """Whether at least half of the lines are found in their texts."""
    finders = ((cell, PhraseFinder(text)) for cell, text in cells[:100])
    found = [bool(each.places(line)) for cell, each in finders for line in lines_of(cell, each)]
    return bool(found) and 2 * sum(found) >= len(found)


def _may_hold_phrases(cells: Sequence[tuple[str, str]]) -> bool:
    """Even with typos. To report those is better than to take a person's labels for remarks."""

    def is_nearly_found(line: str, finder: PhraseFinder) -> bool:
        typed, text = folded(line), folded(finder.text)
        longest = SequenceMatcher(None, text, typed, autojunk=False).find_longest_match().size
        return bool(finder.places(line)) or longest >= max(3, _NEARLY * len(typed))

    finders = ((cell, PhraseFinder(text)) for cell, text in cells[:100])
    found = [is_nearly_found(line, each) for cell, each in finders for line in lines_of(cell, each)]
    return bool(found) and 4 * sum(found) >= len(found)


def _sort_added(
    table: Table, columns: Columns, others: Sequence[int], known: Collection[str]
) -> None:
    """A column with a name that is no label yet is a new label only if it quotes the texts."""
    names, spellings = _names(table), set(map(plain_spelling, known))
    for at in others:
        name, cells = names[at], _cells(table, at, columns.text)
        if plain_spelling(name) in spellings:
            columns.labels[at] = name
        elif not _FOR_NOTES.fullmatch(name) and _may_hold_phrases(cells):
            columns.labels[at] = name
            columns.new_labels |= {at} if name else set()
        elif cells:
            columns.meta[at] = name or table.keys[at]
            columns.notes.append(name)


def batch_columns(
    table: Table, options: ReadOptions, has_lists: bool, text_column: Callable[[], int]
) -> Columns | None:
    """Of a sheet that `next` or `review export` wrote, or one like it. None for another table.

    `has_lists` says that some cells hold JSON, as those of a column of spans do.
    """
    names = _names(table)
    own = _own_columns(names, (TEXT, ID, CHECKED, SUGGESTION, NOTES, GUESSED, BATCH))
    own = {k: at for k, at in own.items() if k == TEXT or names[at] not in options.known_labels}
    if options.span_fields or options.tag_column is not None:
        return None
    has_span_rows = {"phrase", "start", "end"} <= set(names)
    is_ours = BATCH in own or (own.keys() >= {GUESSED, CHECKED} and not has_span_rows)
    if not is_ours and (has_lists or has_span_rows or set(options.known_labels).isdisjoint(names)):
        return None
    named_text = own.pop(TEXT, None)
    if named_text is None and not (is_ours or CHECKED in own or options.spans_key):
        return None
    text = text_column() if named_text is None or options.text_key else named_text
    columns = Columns(text, own, holds_guesses=is_ours or not options.spans_key)
    rest = [at for at in range(len(names)) if at not in (columns.text, *own.values())]
    with_meta = (at for at in rest if f"{names[at].lower()} ".startswith(META))
    columns.meta = {at: names[at][len(META) :] for at in with_meta}
    columns.meta |= {own[NOTES]: NOTES} if NOTES in own else {}
    rest = [at for at in rest if at not in columns.meta]
    if options.spans_key:
        _take_named(table, columns, rest, options.spans_key)
    else:
        _sort_added(table, columns, rest, options.known_labels)
    return columns


def _take_named(table: Table, columns: Columns, others: Sequence[int], named: str) -> None:
    names = _names(table)
    chosen = [table.column(name, "spans_key") for name in listed(named)]
    columns.labels = {at: re.sub(r" \(\d+\)$", "", names[at]) for at in chosen}
    columns.meta |= {at: table.keys[at] for at in others if at not in chosen}


def tagged_columns(
    table: Table, options: ReadOptions, records: Records, text: int, spans: int
) -> Columns | None:
    """Of a sheet that `tag` wrote: the input's columns, one for each label, and then `spans`.

    None where `spans` is to be read, as nobody has worked in the labels' columns.
    """
    names = _names(table)
    columns = Columns(text, _own_columns(names, (ID, CHECKED)), guesses=spans)
    if options.spans_key == table.keys[spans]:
        return None
    rest = [at for at in range(len(names)) if at not in (text, spans, *columns.own.values())]
    if options.spans_key:
        _take_named(table, columns, rest, options.spans_key)
        return columns
    for label in sorted({*guessed_labels(records, table.keys[spans]), *options.known_labels}):
        # Where the input has a column of that name, the label's is "Part (2)".
        pattern = re.compile(rf"{re.escape(label)}( \(\d+\))?")
        if same := [at for at in rest if pattern.fullmatch(names[at])]:
            columns.labels[same[-1]] = label
    first = min([*columns.labels, spans])
    _sort_added(table, columns, [a for a in rest if a > first and a not in columns.labels], ())
    columns.meta |= {at: table.keys[at] for at in rest if at < first}
    labels = {table.keys[at]: label for at, label in columns.labels.items()}
    is_checked = options.reviewed or CHECKED in columns.own
    if not is_checked and not is_edited(records, table.keys[text], table.keys[spans], labels):
        return None
    _refuse_if_unsure(table, columns, [at for at in reversed(rest) if text < at < first])
    return columns if columns.labels else None


def _refuse_if_unsure(table: Table, columns: Columns, leftwards: Sequence[int]) -> None:
    """Just left of the labels that were guessed, a column may be the input's or another label's."""
    unsure: list[str] = []
    for at in leftwards:
        if cells := _cells(table, at, columns.text):
            if not _holds_phrases(cells):
                break
            unsure.insert(0, table.keys[at])
    if unsure:
        sure = [table.keys[at] for at in sorted(columns.labels)]
        cause = tr(
            "the cells under {names} are phrases of the text, so they may be a label's. Name "
            "every label's column, as in {option}, and leave out those that are no labels."
        )
        option = Option("spans_key", ",".join([*unsure, *sure]))
        raise bad_input(table.path, 0, cause, names=", ".join(unsure), option=option)
