import json

import pytest

from tagloom.core.errors import TagloomError
from tagloom.formats.containers import files, json_file

RECORDS = [{"id": 1, "text": "配管\u2028a", "spans": []}, {"id": 2, "text": "b"}]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]
AS_SAVED = [
    "\ufeff" + "\r\n\r\n".join(LINES),
    "".join(f"\ufeff{line}\n" for line in LINES),
    json.dumps(RECORDS),
    json.dumps(RECORDS, indent=2),
    "\r".join(json.dumps(record, indent=2) for record in RECORDS).replace("\n", "\r"),
    "\n".join(json.dumps(record, indent=2) for record in RECORDS),
]


@pytest.mark.parametrize("content", AS_SAVED)
def test_json_however_it_is_laid_out(read, content):
    assert read(content).documents == read(RECORDS).documents


@pytest.mark.parametrize("encoding", ["cp932", "utf-16"])
def test_another_encoding_is_named_by_the_user(read, encoding):
    content = "a O\n配管 B-部品\n".encode(encoding)
    with pytest.raises(TagloomError, match=r"line [12]: the text is not UTF-8.*--encoding"):
        read(content)
    assert read(content, encoding=encoding).documents[0].spans[0].label == "部品"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n{"text": "b"\n', "line 2: this is not valid JSON"),
        ('[\n{"text": "a"},\n{"text": b}]', "line 3: this is not valid JSON"),
        ('[{"text": "a"}', "never closes"),
        ('{"text": "a"}\n3\n', "must be a JSON object"),
        ('{"a": "b", "c": "d"}', "--text-key"),
        ('{"text": "a", "n": ' + "9" * 5000 + "}", "thousands of digits"),
        (b"PK\x03\x04", "compressed file"),
        (b"\0\1\2", "binary"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_broken_files_are_refused(read, content, message):
    with pytest.raises(TagloomError, match=message):
        read(content)


def test_the_limit_on_nesting(read):
    def nested(depth):
        return '{"text": "a", "x": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"

    assert len(read(nested(json_file.MAX_JSON_DEPTH)).documents) == 1
    for depth in (json_file.MAX_JSON_DEPTH + 1, 100_000):
        with pytest.raises(TagloomError, match="limit of 100 levels"):
            read(nested(depth))


def test_the_limits_on_lines_and_files(read, monkeypatch):
    assert len(read("a" * (files.MAX_LINE_CHARACTERS - 2) + " O\n").documents) == 1
    with pytest.raises(TagloomError, match="line 2: the line is over the limit"):
        read("a O\n" + "a" * files.MAX_LINE_CHARACTERS + " O\n")
    monkeypatch.setattr(json_file, "MAX_JSON_LINE_CHARACTERS", 20)
    with pytest.raises(TagloomError, match="line 1: the line is over the limit"):
        read(RECORDS)
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 20)
    with pytest.raises(TagloomError, match="the file is over the limit"):
        read(RECORDS)
