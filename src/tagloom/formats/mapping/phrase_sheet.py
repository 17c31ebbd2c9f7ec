"""Applies `PhraseColumns` to a sheet in which a person listed each label's phrases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tagloom.core.translation import tr, trn
from tagloom.formats.containers.files import bad_input, name_of, shown
from tagloom.formats.containers.json_file import decoded
from tagloom.formats.containers.table import WHOLE_NUMBER, Table, unguarded
from tagloom.formats.mapping.builder import DocumentBuilder
from tagloom.formats.mapping.detail_cells import DetailCells
from tagloom.formats.mapping.mappings import PhraseColumns
from tagloom.formats.mapping.offsets import Mark, Range
from tagloom.formats.mapping.phrase_cells import read_cell
from tagloom.formats.mapping.phrase_lines import PhraseFinder, folded
from tagloom.formats.reading import Reading
from tagloom.text.details import RELATION, detailed
from tagloom.text.document import Document, Span
from tagloom.text.origin import BATCH

ID, CHECKED, TEXT, SUGGESTION, NOTES = "id", "checked", "text", "suggestion", "notes"
META = "meta: "  # before the name of a column that holds the record's own metadata
DONE, SKIPPED = "x", "skip"
_YES = (
    f"{DONE} ✓ ✔ ☑ ✅ ○ 〇 ◯ ● ◎ o v 1 y yes true ok done checked "
    "レ 済 済み 確認済 確認済み 完了 はい"
)
# In Japan a cross means "no", and elsewhere "done", so × is in neither list.
_NO = f"{SKIPPED} skipped ? ng 0 - n no false todo later 未 未確認 未完了 保留 スキップ いいえ"
_MARKS = {folded(mark): marks is _YES for marks in (_YES, _NO) for mark in marks.split()}
_MOST_MISTAKES = 200  # that are listed


@dataclass
class _SheetReader:
    table: Table
    columns: PhraseColumns
    reading: Reading
    mistakes: list[tuple[int, int, str]] = field(default_factory=list)  # row, column and cause

    def is_checked(self, row: int, cells: Sequence[str]) -> bool:
        if (column := self.columns.own.get(CHECKED)) is None:
            return self.reading.options.reviewed or not self.columns.holds_guesses
        if not (mark := folded(cells[column]).removesuffix("\ufe0f")):
            self.reading.remarks.unmarked_rows += 1
            return self.reading.options.reviewed
        self.reading.remarks.marked_rows += _MARKS.get(mark, False)
        if mark not in _MARKS:
            cause = tr(
                "{mark} does not say whether the row is checked. Write the letter x if it is, and "
                "otherwise skip or nothing.",
                mark=shown(cells[column]),
            )
            self.mistakes.append((row, column, cause))
        return _MARKS.get(mark, False)

    def guesses(self, cells: Sequence[str], label: str, text: str) -> list[Range]:
        given = None if self.columns.guesses is None else decoded(cells[self.columns.guesses])
        places = []
        for span in given if isinstance(given, list) else ():
            match span:
                case {"start": int(start), "end": int(end)} if span.get("label") == label:
                    places += [(start, end)] * (0 <= start < end <= len(text))
        return places

    def document(self, number: int, row: int, line: int, cells: Sequence[str]) -> Document:
        columns, is_checked = self.columns, self.is_checked(row, cells)
        text, spans = cells[columns.text], set[tuple[int, int, str]]()
        finder = PhraseFinder(text)
        for column, label in columns.labels.items():
            read = read_cell(cells[column], finder, self.guesses(cells, label, text))
            if read.places and not label:
                read.mistakes = [tr("the column needs a label's name in its first row.")]
            elif label:
                spans |= {(start, end, label) for start, end in read.places}
            if is_checked:
                self.mistakes += [(row, column, cause) for cause in read.mistakes]
        meta: dict[str, object] = {key: cells[at] for at, key in columns.meta.items() if cells[at]}
        if BATCH in columns.own and (batch := cells[columns.own[BATCH]].strip()):
            meta[BATCH] = batch
        name = cells[columns.own[ID]].strip() if ID in columns.own else ""
        identity = int(name) if WHOLE_NUMBER.fullmatch(name) else name or number
        file = name_of(self.table.path)
        builder = DocumentBuilder(self.reading, identity, text, file, line, meta)
        builder.checked_for = frozenset(columns.labels.values()) - {""} if is_checked else None
        cells_read = DetailCells(finder, [Span(*span) for span in spans])
        for kind, column in columns.details.items():
            mistakes = cells_read.read(cells[column], kind)
            self.mistakes += [(row, column, cause) for cause in mistakes if is_checked]
        kinds = tuple(columns.details.keys() - cells_read.unchecked)
        self.reading.remarks.checked_kinds[str(identity)] = kinds
        has_relations = RELATION in kinds or any(each.tail for each in cells_read.details)
        found = detailed(cells_read.spans, {*cells_read.details}, has_relations)
        builder.relations = found.relations
        builder.add(list(map(Mark.of, found.spans)))
        return builder.build(not is_checked, reviewable=False)


def read(table: Table, columns: PhraseColumns, reading: Reading) -> Iterator[Document]:
    """A row is labelled once it is marked as checked. All mistakes are reported together."""
    reader, number = _SheetReader(table, columns, reading), 0
    reading.remarks.label_columns = [each for each in columns.labels.values() if each]
    reading.remarks.has_check_marks = CHECKED in columns.own
    if columns.notes:
        reading.notify("notes_columns", names=", ".join(map(repr, columns.notes)))
    # A cell of a CSV file may hold several lines, so its lines are not the spreadsheet's rows.
    for row, (line, cells) in enumerate(table.rows(), table.line + 1):
        if any(map(str.strip, cells)):
            number += 1
            row = line if table.sheet else row
            yield reader.document(number, row, line, list(map(unguarded, cells)))
    if reader.mistakes:
        raise bad_input(table.path, 0, _listed(reader.mistakes, columns))


def _listed(mistakes: Sequence[tuple[int, int, str]], columns: PhraseColumns) -> str:
    from openpyxl.utils import get_column_letter

    heading = trn(
        "the sheet has {count:,} mistake. Correct it, save the sheet, and repeat the command.",
        "the sheet has {count:,} mistakes. Correct them, save the sheet, and repeat the command.",
        len(mistakes),
    )
    lines = [
        f"  {get_column_letter(column + 1)}{row}: {cause}"
        for row, column, cause in sorted(mistakes)[:_MOST_MISTAKES]
    ]
    lines += ["  ..."] * (len(mistakes) > _MOST_MISTAKES)
    advice = tr("If the column {name!r} is for remarks and is no label, name it 'notes: {name}'.")
    doubted = {column for _, column, _ in mistakes} & columns.new_labels
    lines += [advice.format(name=columns.labels[at]) for at in sorted(doubted)]
    return "\n".join([heading, *lines])
