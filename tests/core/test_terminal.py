"""What the real command prints is plain text, in any encoding."""

import json

import pytest

from tests.projects import tagloom

ESCAPE = "\x1b[2J\x9b1m\u202e"


def corpus(path, label):
    record = {"text": "給水ポンプが停止した。", "spans": [{"start": 0, "end": 5, "label": label}]}
    path.write_text(json.dumps(record) + "\n")
    return path


@pytest.mark.parametrize("command", ["check", "score"])
def test_japanese_is_printed_where_the_encoding_lacks_it(tmp_path, command):
    files = [corpus(tmp_path / "報告.jsonl", "部品")] * (2 if command == "score" else 1)
    assert r"\u90e8\u54c1" in tagloom(command, *files, cwd=tmp_path, PYTHONIOENCODING="cp1252")


def test_escape_codes_in_labels_and_names_are_shown_as_text(tmp_path):
    path = corpus(tmp_path / f"a{ESCAPE}.jsonl", f"Part{ESCAPE}x")
    for said in (
        tagloom("check", path, cwd=tmp_path),
        tagloom("score", path, path, cwd=tmp_path),
        tagloom("check", f"absent{ESCAPE}\r", cwd=tmp_path, fails=True),
    ):
        assert r"\u001b[2J\u009b1m\u202e" in said
        assert not set(said) & set("\x1b\x9b\u202e\r")
