"""A workbook reads as Excel shows it."""

import datetime
import tracemalloc
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagloom.core.errors import TagloomError
from tagloom.formats.containers import workbook_cells
from tagloom.formats.containers.table import Table
from tagloom.formats.options import ReadOptions

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
STRINGS_PART = (
    '<Override PartName="/xl/sharedStrings.xml" ContentType="application/vnd.openxmlformats-'
    'officedocument.spreadsheetml.sharedStrings+xml"/></Types>'
)
JAPANESE_DATES = [*range(27, 37), *range(50, 59)]


def table_of(path, **options):
    return Table(path, ReadOptions(text_only=True, **options))


def merged_book(path, rows, *ranges):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for each in ranges:
        book.active.merge_cells(each)
    book.save(path)
    return path


def raw_book(path, cells, texts=(), formats=(), row="<row>"):
    """A column headed `text`, with each cell's XML as a spreadsheet itself would write it."""
    merged_book(path, [])
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    cells = ['<c t="inlineStr"><is><t>text</t></is></c>', *cells]
    rows = "".join(f"{row}{cell}</row>" for cell in cells)
    styles = "".join(f'<xf numFmtId="{each}"/>' for each in (0, *formats))
    own = '<numFmts><numFmt numFmtId="176" formatCode="00000"/></numFmts>'
    parts |= {
        "xl/worksheets/sheet1.xml": f"<worksheet {MAIN}><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst {MAIN}>{''.join(f'<si>{t}</si>' for t in texts)}</sst>",
        "xl/styles.xml": f"<styleSheet {MAIN}>{own}<cellXfs>{styles}</cellXfs></styleSheet>",
        "[Content_Types].xml": parts["[Content_Types].xml"].replace("</Types>", STRINGS_PART),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def column(path):
    return [cells[0] for _, cells in table_of(path).rows()]


def test_a_merged_cell_fills_its_rows_and_a_merged_title_is_a_title(tmp_path):
    rows = [["Log"], [], ["line", "text"], ["L1", "a"], [None, "b"], ["L2", "c"], [], [None, "d"]]
    table = table_of(merged_book(tmp_path / "a", rows, "A1:B2", "A6:A7", "B6:B7", "A4:A5"))
    assert (table.header, table.line, table.has_titles) == (["line", "text"], 3, True)
    filled = [(4, ["L1", "a"]), (5, ["L1", "b"]), (6, ["L2", "c"]), (8, ["", "d"])]
    assert list(table.filled_rows()) == filled


def test_a_header_of_two_rows_is_one_header(tmp_path):
    rows = [["番号", "発生", None, "状況"], [None, "年", "月"], [1, 2024, 4, "弁が固着"]]
    table = table_of(merged_book(tmp_path / "a", rows, "A1:A2", "B1:C1", "D1:D2"))
    assert table.keys == ["番号", "発生 年", "発生 月", "状況"]
    assert list(table.filled_rows()) == [(3, ["1", "2024", "4", "弁が固着"])]


def test_a_first_row_of_data_that_is_merged_down_hides_no_row(tmp_path):
    table = table_of(merged_book(tmp_path / "a", [["fan", "Part"], ["belt"]], "B1:B2"))
    assert list(table.filled_rows()) == [(2, ["belt", "Part"])]


@settings(max_examples=15)
@given(st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=4), min_size=1, max_size=3))
def test_merged_cells_read_as_if_each_row_had_been_typed(tmp_path_factory, heights):
    columns = [[f"{n}" for n, height in enumerate(each) for _ in range(height)] for each in heights]
    depth = max(map(len, columns))
    typed = [["x", *(c[at] if at < len(c) else "" for c in columns)] for at in range(depth)]
    ranges = [
        f"{letter}{2 + sum(each[:at])}:{letter}{1 + sum(each[: at + 1])}"
        for letter, each in zip("BCD", heights, strict=False)
        for at in reversed(range(len(each)))
    ]
    header = ["text", *"bcd"[: len(heights)]]
    path = merged_book(tmp_path_factory.getbasetemp() / "merged", [header, *typed], *ranges)
    assert [cells for _, cells in table_of(path).rows()] == typed


def test_japanese_built_in_formats_are_dates(tmp_path):
    cells = [f'<c s="{style}"><v>45000</v></c>' for style in range(1, len(JAPANESE_DATES) + 1)]
    path = raw_book(tmp_path / "a", cells, formats=JAPANESE_DATES)
    assert column(path) == ["2023-03-15"] * len(JAPANESE_DATES)
    _, (cell,) = list(table_of(path).sheet.cells())[5]
    assert cell[:2] == (datetime.datetime(2023, 3, 15), 'yyyy"年"m"月"d"日"')


def test_numbers_keep_the_digits_that_excel_has(tmp_path):
    shown = {
        "20240401123456781": "20240401123456781",
        "2.0240401123456783E+16": "20240401123456783",
        "0.30000000000000004": "0.3",
        "12.0": "12",
    }
    cells = [*(f"<c><v>{each}</v></c>" for each in shown), '<c s="1"><v>42</v></c>']
    assert column(raw_book(tmp_path / "a", cells, formats=[176])) == [*shown.values(), "00042"]


def test_text_is_unescaped_once_and_has_no_readings(tmp_path):
    shown = {
        "<t>lot_x005F_x0041_</t>": "lot_x0041_",
        "<t>lot_x0041_</t>": "lot_x0041_",
        "<t>_x005F_x000D_ x005F_</t>": "_x000D_ x005F_",
        "<t>a_x000D_\nb_xD83D__xDE00_</t>": "a\r\nb😀",
        "<r><t>配</t></r><r><t>管</t></r><rPh><t>ハイカン</t></rPh>": "配管",
    }
    cells = [f'<c t="s"><v>{at}</v></c>' for at in range(len(shown))]
    cells += [f'<c t="inlineStr"><is>{each}</is></c>' for each in shown]
    assert column(raw_book(tmp_path / "a", cells, shown)) == [*shown.values()] * 2


def test_a_formula_gives_its_saved_value_and_is_refused_without_one(tmp_path):
    saved = ["<c><f>1+1</f><v>2</v></c>", '<c t="str"><f>""</f><v/></c>']
    assert column(raw_book(tmp_path / "a", saved)) == ["2", ""]
    with pytest.raises(TagloomError, match="cell B2 has a formula with no saved value"):
        column(merged_book(tmp_path / "b", [["id", "text"], [1, "=A2"]]))


def test_a_row_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_cells, "MAX_ROW_BYTES", 200_000)
    short = f'<c t="str"><v>{"x" * 1000}</v></c>'
    assert len(column(raw_book(tmp_path / "a", [short] * 500))) == 500
    with pytest.raises(TagloomError, match="a row is over the limit of 200,000 bytes"):
        column(raw_book(tmp_path / "a", [short.replace("x", "x" * 500)]))


def test_memory_does_not_grow_with_the_rows(tmp_path):
    def peak(count):
        path = raw_book(tmp_path / "a", ["<c><v>1</v></c>"] * count, row='<row ht="20">')
        tracemalloc.start()
        assert sum(1 for _ in table_of(path).rows()) == count
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(6_000) * 1.5 > peak(24_000)
