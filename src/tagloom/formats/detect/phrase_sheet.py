"""Proposes a mapping for a sheet that `next`, `review export` or `tag` wrote, or one like it."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input
from tagloom.formats.containers.records import GUESSED, RELATIONS, SAMPLED_RECORDS, Record, Records
from tagloom.formats.containers.table import Table, unguarded
from tagloom.formats.mapping.detail_cells import COLUMNS, EXACT_RELATIONS
from tagloom.formats.mapping.mappings import PhraseColumns
from tagloom.formats.mapping.phrase_cells import lines_of
from tagloom.formats.mapping.phrase_lines import PhraseFinder, folded
from tagloom.formats.mapping.phrase_sheet import CHECKED, ID, META, NOTES, SUGGESTION, TEXT
from tagloom.formats.options import ReadOptions, listed
from tagloom.text.label_names import plain_spelling
from tagloom.text.origin import BATCH

_FOR_NOTES = re.compile(r"(?i)((note|comment|remark|memo)s?|備考|メモ|コメント|注記)(\W.*|\d+)?")
_SPANS_COLUMN = re.compile(r"spans( \(\d+\))?")
_NEARLY = 0.6  # of a phrase with a typo is still found in the text, in one piece


def _names(table: Table) -> list[str]:
    return [unguarded(name).strip() for name in table.header]


def _own_columns(names: Sequence[str], wanted: Collection[str]) -> dict[str, int]:
    """A label may be called Text or ID, so a name in lower case comes first."""
    found = {key: [at for at, name in enumerate(names) if name.casefold() == key] for key in wanted}
    return {key: min(each, key=lambda at: names[at] != key) for key, each in found.items() if each}


def _detail_columns(names: Sequence[str], among: Sequence[int]) -> dict[str, int]:
    patterns = {kind: re.compile(rf"(?i){kind}s?( \(\d+\))?") for kind in COLUMNS}
    return {k: at for k, each in patterns.items() for at in among if each.fullmatch(names[at])}


def _cells(table: Table, column: int, text: int) -> list[tuple[str, str]]:
    """The column's filled cells, each with its row's text."""
    rows = (cells for _, cells in table.peek(10 * SAMPLED_RECORDS) if cells[column].strip())
    return [(unguarded(cells[column]), unguarded(cells[text])) for cells in rows]


def _is_nearly_found(finder: PhraseFinder, line: str) -> bool:
    typed, text = folded(line), folded(finder.text)
    longest = SequenceMatcher(None, text, typed, autojunk=False).find_longest_match().size
    return bool(finder.places(line)) or longest >= max(3, _NEARLY * len(typed))


def _share_found(
    cells: Sequence[tuple[str, str]], find: Callable[[PhraseFinder, str], object]
) -> float:
    """The share of the cells' lines that are found in their texts."""
    finders = ((cell, PhraseFinder(text)) for cell, text in cells[:100])
    found = [bool(find(each, line)) for cell, each in finders for line in lines_of(cell, each)]
    return sum(found) / max(1, len(found))


def _with_added(
    table: Table, columns: PhraseColumns, others: Sequence[int], known: Collection[str]
) -> PhraseColumns:
    """A column with a name that is no label yet is a new label only if it quotes the texts.

    Typos are allowed for, as to report those is better than to take a person's labels for remarks.
    """
    names, spellings = _names(table), set(map(plain_spelling, known))
    labels, meta, new, notes = dict(columns.labels), dict(columns.meta), set[int](), []
    for at in others:
        name, cells = names[at], _cells(table, at, columns.text)
        if plain_spelling(name) in spellings:
            labels[at] = name
        elif not _FOR_NOTES.fullmatch(name) and _share_found(cells, _is_nearly_found) >= 0.25:
            labels[at] = name
            new |= {at} if name else set()
        elif cells:
            meta[at] = name or table.keys[at]
            notes.append(name)
    return replace(columns, labels=labels, meta=meta, new_labels=frozenset(new), notes=tuple(notes))


def batch_columns(
    table: Table, options: ReadOptions, has_lists: bool, text_column: Callable[[], int]
) -> PhraseColumns | None:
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
    rest = [at for at in range(len(names)) if at not in (text, *own.values())]
    unnamed = [at for at in rest if names[at] not in options.known_labels]
    details = _detail_columns(names, unnamed if is_ours or CHECKED in own else ())
    rest = [at for at in rest if at not in details.values()]
    meta = {at: names[at][len(META) :] for at in rest if f"{names[at].lower()} ".startswith(META)}
    meta |= {own[NOTES]: NOTES} if NOTES in own else {}
    columns = PhraseColumns(
        text, own, {}, meta, details=details, holds_guesses=is_ours or not options.spans_key
    )
    rest = [at for at in rest if at not in meta]
    if options.spans_key:
        return _with_named(table, columns, rest, options.spans_key)
    return _with_added(table, columns, rest, options.known_labels)


def _with_named(
    table: Table, columns: PhraseColumns, others: Sequence[int], named: str
) -> PhraseColumns:
    names = _names(table)
    chosen = [table.column(name, "spans_key") for name in listed(named)]
    labels = {at: re.sub(r" \(\d+\)$", "", names[at]) for at in chosen}
    meta = {at: table.keys[at] for at in others if at not in chosen}
    return replace(columns, labels=labels, meta=columns.meta | meta)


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


def _is_edited(records: Records, text: str, spans: str, labels: Mapping[str, str]) -> bool:
    """Whether a cell differs from what `tag` wrote in it. `labels` names each column's label."""
    for record in records.search():
        phrases = _phrases(record, text, spans)
        for key, label in labels.items():
            cell = unguarded(record.fields.get(key, ""))
            if cell.split() != " ".join(phrases.get(label, ())).split():
                return True
    return False


def as_tagged(table: Table, records: Records, spans_key: str) -> Records:
    """The rows as `tag` wrote them. Details are read from their JSON, and not from their lines."""
    after = range(table.keys.index(spans_key) + 1, len(table.keys))
    lines = {table.keys[at] for at in _detail_columns(_names(table), after).values()}

    def plain(record: Record) -> Record:
        fields = {
            k: unguarded(v) if isinstance(v, str) else v
            for k, v in record.fields.items()
            if k not in lines
        }
        if isinstance(fields.get(EXACT_RELATIONS), list):
            fields[RELATIONS] = fields.pop(EXACT_RELATIONS)
        return replace(record, fields=fields)

    return Records(lambda: map(plain, records.search()))


def tagged_columns(
    table: Table, options: ReadOptions, records: Records, text_key: str, spans_key: str
) -> PhraseColumns | None:
    """Of a sheet that `tag` wrote: the input's columns, one for each label, and then `spans`.

    None where `spans` is to be read, as nobody has worked in the labels' columns.
    """
    if options.spans_key == spans_key:
        return None
    names, text, spans = _names(table), table.keys.index(text_key), table.keys.index(spans_key)
    own, details = (
        _own_columns(names, (ID, CHECKED, EXACT_RELATIONS)),
        _detail_columns(names, range(spans + 1, len(names))),
    )
    columns = PhraseColumns(text, own, {}, {}, guesses=spans, details=details)
    rest = [
        at for at in range(len(names)) if at not in (text, spans, *own.values(), *details.values())
    ]
    if options.spans_key:
        return _with_named(table, columns, rest, options.spans_key)
    guessed = {label for each in records.search() for label in _phrases(each, "", spans_key)}
    labels = {}
    for label in sorted({*guessed, *options.known_labels}):
        # Where the input has a column of that name, the label's is "Part (2)".
        pattern = re.compile(rf"{re.escape(label)}( \(\d+\))?")
        if same := [at for at in rest if pattern.fullmatch(names[at])]:
            labels[same[-1]] = label
    first = min([*labels, spans])
    added = [at for at in rest if at > first and at not in labels]
    meta = {at: table.keys[at] for at in rest if at < first}
    columns = _with_added(table, replace(columns, labels=labels, meta=meta), added, ())
    by_key = {table.keys[at]: label for at, label in columns.labels.items()}
    is_checked = options.reviewed or CHECKED in columns.own
    if not is_checked and not _is_edited(records, text_key, spans_key, by_key):
        return None
    _refuse_if_unsure(table, columns, [at for at in reversed(rest) if text < at < first])
    return columns if columns.labels else None


def _refuse_if_unsure(table: Table, columns: PhraseColumns, leftwards: Sequence[int]) -> None:
    """Just left of the labels that were guessed, a column may be the input's or another label's."""
    unsure: list[str] = []
    for at in leftwards:
        if cells := _cells(table, at, columns.text):
            if _share_found(cells, PhraseFinder.places) < 0.5:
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
