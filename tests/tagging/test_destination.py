import codecs
import csv
import datetime
import json
import os
import subprocess
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

from tagloom import TagloomError
from tagloom.cli.main import app
from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import read_corpus, write_corpus

TEXT = "The feed pump tripped at night."


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def read_table(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


@pytest.mark.parametrize(
    ("output", "options", "format"),
    [
        ("out.jsonl", [], "tagloom"),
        ("out", [], "tagloom"),
        ("new/out.conll", [], "conll"),
        ("out.json", [], "label-studio"),
        ("out.jsonl", ["--to", "doccano"], "doccano"),
        ("out", ["--to", "brat"], "brat"),
        ("out.csv", [], "table"),
        ("out.xlsx", [], "table"),
    ],
)
def test_every_format_reads_back_as_guesses(tag, output, options, format):
    Path("in.txt").write_text(f"{TEXT}\n-- The valve leaked again.\nand\n")
    tag("in.txt", "-o", output, *options)
    corpus = read_corpus(Path(output))
    assert (corpus.format, [each.spans for each in corpus.documents]) == (format, [None] * 3)
    found = [[d.text[s.start : s.end] for s in d.guesses] for d in corpus.documents]
    assert (found[0], found[1][-2:]) == (["feed pump", "tripped"], ["valve", "leaked"])
    checked = read_corpus(Path(output), ReadOptions(reviewed=True)).documents
    # In Label Studio a person's check makes an annotation, so nothing else counts.
    expected = [None if format == "label-studio" else d.guesses for d in corpus.documents]
    assert [each.spans for each in checked] == expected
    write_corpus(
        Path("gold.jsonl"), [replace(d, spans=d.guesses, guesses=None) for d in corpus.documents]
    )
    assert json.loads(run("score", "gold.jsonl", output, "--json"))["f1"] == 1
    assert "nobody labelled, which are not used: 3" in run("check", output)
    run("convert", output, "again.jsonl")
    assert all(each.is_guessed for each in read_corpus(Path("again.jsonl")).documents)
    assert not list(Path().rglob("*resume*"))


def test_a_csv_keeps_its_columns_and_holds_no_formula(tag):
    Path("in.csv").write_text(f'Part,text,note\n=1+1,"{TEXT}\nThe valve leaked again.",é\n,@x,\n')
    tag("in.csv", "-o", "out.csv")
    assert Path("out.csv").read_bytes().startswith(codecs.BOM_UTF8)
    header, first, second = read_table("out.csv")
    assert header == ["Part", "text", "note", "Part (2)", "Trouble", "spans"]
    assert first[0] == "'=1+1"
    assert first[2:5] == ["é", "feed pump\nvalve", "tripped\nleaked"]
    assert [span["start"] for span in json.loads(first[5])] == [4, 14, 36, 42]
    assert second[1] == "'@x"


def test_lines_give_a_row_each_in_a_file_and_on_standard_output(tag):
    piped = tag("--to", "csv", stdin=f"\n{TEXT}\n").stdout_bytes
    tag("-o", "out.csv", stdin=f"\n{TEXT}\n")
    assert Path("out.csv").read_bytes() == piped
    assert [row[:3] for row in read_table("out.csv")] == [
        ["id", "text", "Part"],
        ["1", "", ""],
        ["2", TEXT, "feed pump"],
    ]


def test_empty_input_gives_empty_output(tag):
    tag("-o", "out.jsonl", stdin="")
    assert Path("out.jsonl").read_bytes() == b""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in/a.txt", "-o", "in/a.txt"], "is an input"),
        (["in/a.txt", "-o", "link.txt"], "is an input"),
        (["in", "-o", "in/a.txt"], "is inside in,"),
        (["in/a.txt", "-o", "model/model.json"], "is inside .*model"),
        (["in/a.txt", "-o", "in"], "is a folder"),
        (["link.txt", "-o", "model/..", "--to", "brat"], "holds one"),
        (["in/a.txt", "--to", "brat"], "Name a new one"),
        (["in/a.txt", "-o", "pipe"], "not a regular file"),
        (["in/a.txt", "-o", "out.xls"], "does not write .xls"),
        (["in/a.txt", "--to", "xml"], "must be one of"),
    ],
)
def test_a_harmful_or_impossible_output_is_refused(tag, model_copy, arguments, message):
    Path("in").mkdir()
    Path("in/a.txt").write_text(TEXT)
    Path("link.txt").symlink_to("in/a.txt")
    os.mkfifo("pipe")
    before = sorted(Path().rglob("*"))
    with pytest.raises(TagloomError, match=message):
        tag(*arguments, model=model_copy)
    assert sorted(Path().rglob("*")) == before
    assert Path("in/a.txt").read_text() == TEXT


def test_files_behind_the_shells_redirections_are_not_replaced(command, tmp_path):
    path = tmp_path / "in.txt"
    path.write_text(f"{TEXT}\n")
    with path.open() as stream:
        refused = subprocess.run([*command, "-o", path], stdin=stream, capture_output=True)
    assert b"is an input" in refused.stderr
    with path.open("a") as stream:
        subprocess.run([*command, "-o", "/dev/stdout"], input=b"x", stdout=stream, check=True)
    assert path.read_text().splitlines() == [
        TEXT,
        '{"id": 1, "text": "x", "spans": [], "tagloom_guessed": true}',
    ]


def test_a_workbook_keeps_its_other_columns_values_and_types(tag):
    values = ["007", -5, 0.25, datetime.datetime(2024, 2, 3), True, None, "=1+1"]
    book = openpyxl.Workbook()
    for row in [["Log"], [], [*"abcdefg", "text"], [*values, TEXT], [], [*values, "x_x000B_y"]]:
        book.active.append(row)
    book.active["C4"].number_format = "0%"
    book.active["G4"].data_type = book.active["G6"].data_type = "s"
    book.save("in.xlsx")
    assert "header is on line 3" in tag("in.xlsx", "-o", "out.xlsx").stderr
    header, first, second = openpyxl.load_workbook("out.xlsx").active.rows
    assert [cell.value for cell in header[7:]] == ["text", "Part", "Trouble", "spans"]
    assert [cell.value for cell in first[:9]] == [*values, TEXT, "feed pump"]
    assert (first[2].number_format, first[6].data_type, second[1].value) == ("0%", "s", -5)
    assert read_corpus(Path("out.xlsx")).documents[1].text == "x\vy"
    assert TEXT in tag("--from", "xlsx", stdin=Path("in.xlsx").read_bytes()).stdout
    tag("in.xlsx", "-o", "out.csv")
    assert read_table("out.csv")[1][:7] == ["007", "-5", "0.25", "2024-02-03", "TRUE", "", "'=1+1"]


def test_a_text_too_long_for_excel_is_not_cut(tag):
    with pytest.raises(TagloomError, match="Row 2 has a cell of 40,000 characters"):
        tag("-o", "out.xlsx", stdin="x" * 40_000)
    assert not Path("out.xlsx").exists()


def test_corrections_to_a_tables_phrases_are_not_passed_over(tag):
    tag("-o", "out.csv", stdin=TEXT)
    Path("out.csv").write_text(Path("out.csv").read_text().replace('"feed pump"', '"pump"'))
    (unchecked,) = read_corpus(Path("out.csv")).documents
    (checked,) = read_corpus(Path("out.csv"), ReadOptions(reviewed=True)).documents
    assert (unchecked.spans, unchecked.guesses) == (None, checked.spans)
    assert [TEXT[span.start : span.end] for span in checked.spans] == ["pump", "tripped"]


def test_a_replaced_output_keeps_its_mode(tag):
    for name in ("out.jsonl", "out.xlsx"):
        Path(name).touch(0o600)
        tag("-o", name, stdin=TEXT)
        assert Path(name).stat().st_mode & 0o777 == 0o600
