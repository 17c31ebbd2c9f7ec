import csv
import json

import pytest
from typer.testing import CliRunner

from tagloom.cli.main import app
from tagloom.core.errors import TagloomError


def convert(*arguments):
    words = ["convert", *map(str, arguments)]
    return CliRunner().invoke(app, words, catch_exceptions=False).output


@pytest.fixture
def export(tmp_path):
    record = {"text": "=feed pump failed", "label": [[0, 11, "Part"], [6, 10, "Part"]]}
    path = tmp_path / "export.jsonl"
    path.write_text(json.dumps(record) + '\n{"text": "new"}\n')
    return path


def test_spans_that_were_moved_or_left_out_are_counted_and_listed(tmp_path, export):
    output = convert(export, tmp_path / "a.conll")
    assert "2 documents and 1 span" in output
    assert "1 moved: white space" in output
    assert "1 left out: overlaps" in output
    assert "Not labelled" in output
    with (tmp_path / "a.conll.spans.csv").open(encoding="utf-8-sig") as stream:
        rows = [(row["line"], row["text"], row["outcome"]) for row in csv.DictReader(stream)]
    assert rows == [("1", "'=feed pump ", "moved"), ("1", "pump", "left out")]


def test_a_clean_conversion_leaves_no_list(tmp_path, export):
    convert(export, tmp_path / "a.jsonl")
    (tmp_path / "b.txt").write_bytes("配管 B-部品\n".encode("cp932"))
    convert(tmp_path / "b.txt", tmp_path / "a.jsonl", "--encoding", "cp932")
    record = json.loads((tmp_path / "a.jsonl").read_bytes())
    assert record["spans"] == [{"start": 0, "end": 2, "label": "部品"}]
    assert not (tmp_path / "a.jsonl.spans.csv").exists()


def test_the_input_is_never_written_over(tmp_path, export):
    convert(export, tmp_path / "brat")
    (tmp_path / "link.jsonl").symlink_to(export)
    for source, target in [
        (export, export),
        (export, tmp_path / "link.jsonl"),
        (export, tmp_path),
        (tmp_path / "brat", tmp_path / "brat/1.txt"),
        (tmp_path / "brat/1.ann", tmp_path / "brat/1.txt"),
    ]:
        with pytest.raises(TagloomError, match="is an input"):
            convert(source, target)


@pytest.mark.parametrize("content", ["", '{"text": "a"}\n{"text": '])
def test_a_failure_leaves_the_old_output(tmp_path, export, content):
    (tmp_path / "in.jsonl").write_text(content)
    convert(export, tmp_path / "out.jsonl")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(TagloomError, match=r"in\.jsonl"):
        convert(tmp_path / "in.jsonl", tmp_path / "out.jsonl")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("name", "flags", "message"),
    [
        ("a.xyz", [], "Add --to"),
        ("a.jsonl", ["--from", "tagloom"], "has spans as doccano"),
        ("a.jsonl", ["--to", "xml"], "must be one of"),
        ("a.jsonl", ["--encoding", "sjs"], "not a text encoding"),
        ("a.jsonl", ["--language", "Japanese!"], "language"),
    ],
)
def test_bad_flags_are_refused(tmp_path, export, name, flags, message):
    with pytest.raises(TagloomError, match=message):
        convert(export, tmp_path / name, *flags)


def test_a_folder_of_files_in_several_formats_is_one_corpus(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.conll").write_text("fan B-Part/Fan\n")
    (folder / "b.txt").write_text("A <Part>belt</Part>\n")
    (folder / "scan.pdf").write_bytes(b"\xff")
    output = convert(folder, tmp_path / "a.jsonl", "--label-level", "1")
    assert "read as conll, inline" in output
    assert "First spans: 'fan' (Part), 'belt' (Part)" in output
    assert "scan.pdf" in output
