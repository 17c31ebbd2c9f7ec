"""Writes a batch as a spreadsheet to label in: a row for each text, a column for each label."""

import json
from collections.abc import Container, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from tagloom.core.spreadsheet import new_workbook, text_cell, write_csv
from tagloom.core.translation import tr
from tagloom.core.widths import width_of
from tagloom.formats.containers.records import GUESSED
from tagloom.formats.mapping.detail_cells import COLUMNS, UNCHECKED, detail_cell
from tagloom.formats.mapping.phrase_lines import PhraseFinder
from tagloom.formats.mapping.phrase_sheet import (
    CHECKED,
    DONE,
    ID,
    META,
    NOTES,
    SKIPPED,
    SUGGESTION,
    TEXT,
)
from tagloom.text.details import ATTRIBUTE, RELATION, details_of
from tagloom.text.document import Document, Span
from tagloom.text.origin import BATCH, NOTE, ORIGIN

SHEET_FORMATS = ("csv", "xlsx")
_WIDTHS = {ID: 14, CHECKED: 11, TEXT: 60}  # in characters. Other columns fit their lines.
_NARROWEST, _WIDEST = 22, 44
_LINE_HEIGHT = 18  # in points, enough for a Japanese font
_TALLEST_ROW = 409  # Excel's limit
_HIDDEN = (GUESSED, BATCH, META + ORIGIN)
_HEADER_COLOUR, _DONE_COLOUR, _RULE_COLOUR = "DDE6F0", "E2F0D9", "C8C8C8"


def write_sheet(
    path: Path,
    format: str,
    documents: Sequence[Document],
    labels: Sequence[str],
    unchecked: Mapping[str, Container[str | int]],
) -> None:
    """`unchecked` has each kind of detail that gets a column, and the rows never checked for it."""
    keys = list(dict.fromkeys(k for d in documents for k in d.meta if k not in (BATCH, NOTE)))
    suggests = any(each.fixes for each in documents)
    marks = [GUESSED] * any(each.is_guessed for each in documents)
    header = [
        ID,
        CHECKED,
        TEXT,
        *[SUGGESTION] * suggests,
        *labels,
        *(COLUMNS[kind] for kind in unchecked),
        NOTES,
    ]
    header += [*(META + key for key in keys), *marks, BATCH]

    def row(document: Document) -> list[object]:
        finder, spans = PhraseFinder(document.text), sorted(document.spans_or_guesses or ())
        phrases = [
            "\n".join(finder.line_for(s.start, s.end) for s in spans if s.label == label)
            for label in labels
        ]
        for kind, ids in unchecked.items():
            cell = detail_cell(details_of(document), kind, finder)
            phrases.append(f"{cell}\n{UNCHECKED}".lstrip() if document.id in ids else cell)
        suggestion = ["\n".join(_suggested_edits(document, finder))] * suggests
        meta = [_as_cell(document.meta.get(key, "")) for key in keys]
        first = [document.id, "", document.text, *suggestion, *phrases, ""]
        return [*first, *meta, *["true"] * len(marks), document.meta[BATCH]]

    if format == "csv":
        write_csv(path, header, map(row, documents))
    else:
        with new_workbook(path) as book:
            _fill(book.create_sheet(tr("Texts")), header, labels, list(map(row, documents)))
            _explain(book.create_sheet(tr("How to label")), documents, unchecked)


def _as_cell(value: object) -> object:
    return value if isinstance(value, str | int | float) else json.dumps(value, ensure_ascii=False)


def _suggested_edits(document: Document, finder: PhraseFinder) -> Iterator[str]:
    def values(span: Span) -> dict[str, str]:
        return {"label": span.label, "line": finder.line_for(span.start, span.end)}

    for fix in document.fixes:
        yield from (tr("Under {label}, delete: {line}", **values(span)) for span in fix.present)
        yield from (tr("Under {label}, add: {line}", **values(span)) for span in fix.suggested)


def _width_for(column: Sequence[object]) -> int:
    """So that a phrase seldom wraps, which would make it look like two."""
    longest = max(width_of(line) for cell in column for line in str(cell).split("\n"))
    return _WIDTHS.get(str(column[0])) or min(_WIDEST, max(_NARROWEST, longest + 4))


def _height_for(row: Sequence[object], widths: Sequence[int]) -> int:
    lines = (
        sum(1 + width_of(line) // (width - 3) for line in str(cell).split("\n"))
        for cell, width in zip(row, widths, strict=True)
    )
    return min(_TALLEST_ROW, _LINE_HEIGHT * max(lines) + 4)


def _hint() -> str:
    """It is shown beside a label's cell, once that is selected. Excel allows 255 characters."""
    return tr(
        "One phrase a line (Alt+Enter). If it is in the text twice, show which: The [pump] leaked"
    )


def _fill(
    sheet: Any, header: Sequence[str], labels: Sequence[str], rows: Sequence[Sequence[object]]
) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.formatting.rule import FormulaRule
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation
    from openpyxl.worksheet.dimensions import RowDimension

    class GrowingRow(RowDimension):
        """Not every program fits the rows on opening, and a fixed one would hide typed lines."""

        customHeight = False  # noqa: N815

    widths = list(map(_width_for, zip(header, *rows, strict=True)))
    for number, (name, width) in enumerate(zip(header, widths, strict=True), 1):
        column = sheet.column_dimensions[get_column_letter(number)]
        column.width, column.hidden = width, name in _HIDDEN
    last, right = len(rows) + 1, get_column_letter(len(header))
    sheet.freeze_panes = "D2"  # so that the text stays beside whichever label is in view
    sheet.auto_filter.ref = f"A1:{right}{last}"
    marks = DataValidation(type="list", formula1=f'"{DONE},{SKIPPED}"', allow_blank=True)
    marks.add(f"B2:B{last}")
    sheet.data_validations.append(marks)
    hint = DataValidation(prompt=_hint(), showInputMessage=True)
    for letter in (get_column_letter(at) for at, name in enumerate(header, 1) if name in labels):
        hint.add(f"{letter}1:{letter}{last}")
    if labels:
        sheet.data_validations.append(hint)
    green = PatternFill("solid", bgColor=_DONE_COLOUR)
    done = FormulaRule(formula=[f'$B2="{DONE}"'], fill=green)  # type: ignore[no-untyped-call]
    sheet.conditional_formatting.add(f"A2:{right}{last}", done)
    wrapped = Alignment(wrap_text=True, vertical="top")
    rule = Side("thin", _RULE_COLOUR)
    ruled = Border(left=rule, right=rule, top=rule, bottom=rule)

    def cell_of(value: object, row: int) -> Any:
        cell: Any = text_cell(sheet, value, row)
        cell = cell if hasattr(cell, "alignment") else WriteOnlyCell(sheet, cell)
        cell.alignment, cell.border = wrapped, ruled
        if value == "" or (isinstance(value, str) and len(value) < 255):
            # Or Excel would turn a phrase such as 1-2 into a date. Older ones show a longer cell
            # in this format as ###.
            cell.number_format = "@"
        if row == 1:
            cell.font, cell.fill = (
                Font("Calibri", 11, bold=True),
                PatternFill("solid", fgColor=_HEADER_COLOUR),
            )
        return cell

    for number, row in enumerate([header, *rows], 1):
        sheet.row_dimensions[number] = GrowingRow(sheet, number, _height_for(row, widths))
        sheet.append([cell_of(value, number) for value in row])


def _about_the_phrases(documents: Sequence[Document]) -> Iterator[str]:
    if any(each.fixes for each in documents):
        yield tr("A model suggested the edits under `suggestion`. Make those that are right.")
    if any(each.guesses for each in documents):
        yield tr("The phrases that are there already are guesses. Delete those that are wrong.")


def _about_details(kinds: Mapping[str, Container[str | int]]) -> Iterator[str]:
    if RELATION in kinds:
        yield tr(
            "Under `relations`, link two of the row's phrases on each line, with the type between "
            "them: crack > causes > leak"
        )
    if ATTRIBUTE in kinds:
        yield tr(
            "Under `attributes`, give a phrase and what is said of it on each line: leak: denied, "
            "or leak: severity=high"
        )
    if any(kinds.values()):
        yield tr("A ? there means that nobody has looked yet. Delete it once you have.")
    if RELATION not in kinds:
        yield tr(
            "To link phrases, insert a column named `relations`, with lines such as: "
            "crack > causes > leak"
        )


def _explain(
    sheet: Any, documents: Sequence[Document], kinds: Mapping[str, Container[str | int]]
) -> None:
    """All in one cell, so that no reader takes this sheet for a table."""
    from openpyxl.styles import Alignment

    steps = [
        tr(
            "Read a row's text, and list under each label the phrases that it has. Put each "
            "phrase on a line of its own: Alt+Enter starts a line in Excel, and Ctrl+Enter in "
            "LibreOffice."
        ),
        *_about_the_phrases(documents),
        tr(
            "Where a phrase is in the text more than once, put it in square brackets, with a word "
            'or two around it. In "The pump leaked, so we had to pump out the pit", the first one '
            "is: The [pump] leaked"
        ),
        *_about_details(kinds),
        tr("When a row is done, put an x under `checked`. Only those rows are taken in."),
        tr("For a new label, insert a column and name it. Remarks go under `notes`."),
        tr("Save the workbook, and run `tagloom add` with its name."),
    ]
    cell: Any = text_cell(sheet, "\n\n".join(f"{n}. {s}" for n, s in enumerate(steps, 1)), 1)
    cell.alignment = Alignment(wrap_text=True, vertical="top")
    sheet.column_dimensions["A"].width, sheet.row_dimensions[1].height = 100, 400
    sheet.append([cell])
