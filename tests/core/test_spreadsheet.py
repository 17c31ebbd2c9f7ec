import csv
import re
from itertools import product
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import pytest

from tagloom.core.spreadsheet import safe_cell, write_csv, write_workbook


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "-5+1", "@SUM(A1)", " =1", "\t1", "＝1"])
def test_text_that_would_be_a_formula_gets_an_apostrophe(text):
    assert safe_cell(text) == f"'{text}"


def test_numbers_and_plain_text_are_left_alone():
    assert [safe_cell(value) for value in (-1, 0.5, "a=b", "")] == [-1, 0.5, "a=b", ""]


def test_csv_has_a_byte_order_mark_and_keeps_cells_apart(tmp_path):
    path = tmp_path / "a.csv"
    write_csv(path, ["text", "n"], iter([('配管,\n"x"', -2), ("=A1", None), ("a;=A1", 1)]))
    assert path.read_bytes().startswith(b"\xef\xbb\xbftext,n\r\n")
    assert b'"a;=A1"' in path.read_bytes()
    with path.open(encoding="utf-8-sig", newline="") as stream:
        assert list(csv.reader(stream))[1:3] == [['配管,\n"x"', "-2"], ["'=A1", ""]]


@pytest.mark.parametrize("text", ["-5", "-1,234.5", "-2e-3", "-5%", "-"])
def test_a_negative_number_in_text_is_no_formula(text):
    assert safe_cell(text) == text


def test_a_header_cannot_start_a_formula_after_a_semicolon(tmp_path):
    write_csv(tmp_path / "a.csv", ["x;=1+1", "y"], [])
    assert (tmp_path / "a.csv").read_text("utf-8-sig") == '"x;=1+1","y"\n'


def test_text_that_looks_like_a_workbooks_escape_is_shown_as_it_is(tmp_path):
    texts = ["".join(each) for each in product(["_", "x0041", "x005F", "\v", "a"], repeat=5)]
    write_workbook(tmp_path / "a.xlsx", ["_x0041_"], ([text] for text in texts))
    with ZipFile(tmp_path / "a.xlsx") as book:
        sheet = fromstring(book.read("xl/worksheets/sheet1.xml"))
    header, *stored = (cell.text for cell in sheet.findall(".//{*}t"))
    assert header == "_x005F_x0041_"
    shown = [re.sub("_x([0-9A-F]{4})_", lambda code: chr(int(code[1], 16)), s) for s in stored]
    assert shown == texts
