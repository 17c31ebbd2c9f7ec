from pathlib import Path

import pytest

from tagloom.core.errors import TagloomError
from tagloom.formats.registry import write_corpus
from tests.answers.records import record


def test_a_tagged_word_counts_for_more_than_the_words_around_it(command):
    records = [
        record("Tuesday morning, bay four: ladder", {"site": "A"}, Part="ladder"),
        record("Friday evening, yard nine: gearbox", {"site": "A"}, Part="gearbox"),
        record("Sunday, pit six: gearboxes again", {"site": "B"}, Part="gearboxes"),
    ]
    write_corpus(Path("t.jsonl"), records)
    said = command("similar", "t.jsonl", "Tuesday morning: gearbox", "--top", "2")
    assert "ladder" not in said
    assert "gearbox: in 2 reports" in said
    assert "Friday" not in command("similar", "t.jsonl", "gearbox", "--where", "site=B")
    assert "No record shares a word" in command("similar", "t.jsonl", "'; --")
    with pytest.raises(TagloomError, match="Describe the new trouble"):
        command("similar", "t.jsonl", " ")


def test_japanese_is_matched_in_any_width(command):
    texts = {"フォークリフトが転倒した。": "フォークリフト", "足場から墜落した。": "足場"}
    write_corpus(Path("t.jsonl"), [record(text, 物=thing) for text, thing in texts.items()])
    assert "1. フォークリフトが転倒" in command("similar", "t.jsonl", "ﾌｫｰｸﾘﾌﾄの事故")
