import codecs
import csv
import json
import os
import subprocess
from pathlib import Path

import pytest

from tagloom import TagloomError
from tagloom.corpus.formats.registry import read_corpus

TEXT = "The feed pump tripped at night."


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
    ],
)
def test_every_corpus_format_reads_back_with_the_spans(tag, output, options, format):
    Path("in.txt").write_text(f"{TEXT}\nThe valve leaked again.\n")
    tag("in.txt", "-o", output, *options)
    corpus = read_corpus(Path(output))
    assert corpus.format == format
    found = [each.text[span.start : span.end] for each in corpus.documents for span in each.spans]
    assert found == ["feed pump", "tripped", "valve", "leaked"]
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
        (["in/a.txt", "-o", "in/a.txt"], "is the input"),
        (["in/a.txt", "-o", "link.txt"], "is the input"),
        (["in", "-o", "in/a.txt"], "part of the input"),
        (["in/a.txt", "-o", "model/model.json"], "model's folder"),
        (["in/a.txt", "-o", "in"], "is a folder"),
        (["link.txt", "-o", "model/..", "--to", "brat"], "new or empty folder"),
        (["in/a.txt", "--to", "brat"], "Name a new one"),
        (["in/a.txt", "-o", "pipe"], "not a regular file"),
        (["in/a.txt", "-o", "out.xlsx"], "does not write .xlsx"),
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
    assert b"is the input" in refused.stderr
    with path.open("a") as stream:
        subprocess.run([*command, "-o", "/dev/stdout"], input=b"x", stdout=stream, check=True)
    assert path.read_text().splitlines() == [TEXT, '{"id": 1, "text": "x", "spans": []}']
