"""One text has a limit, however it is given."""

import json
import tracemalloc
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

from tagloom import Tagger, TagloomError
from tagloom.formats.containers.files import MAX_TEXT_CHARACTERS
from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import read_corpus

LONGEST = "fan " * (MAX_TEXT_CHARACTERS // 4)
REFUSAL = "over the limit of 5,000,000 characters"
SAVED = {
    "a.txt": lambda text: f"{text}\r\n",
    "folder/a.txt": lambda text: text,
    "a.csv": lambda text: 'id,text\n1,"' + text.replace("fan ", "fan\n", 1) + '"\n',
    "a.jsonl": lambda text: json.dumps({"text": text}),
    "a.xml": lambda text: f"<r><text>{text}</text></r>",
}


def texts_in(path):
    return [each.text for each in read_corpus(path, ReadOptions(text_only=True)).documents]


@pytest.mark.parametrize("name", SAVED)
def test_a_text_is_read_up_to_the_limit_and_refused_past_it(tmp_path, name):
    path, given = tmp_path / name, tmp_path / Path(name).parts[0]
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(SAVED[name](LONGEST).encode())
    assert list(map(len, texts_in(given))) == [MAX_TEXT_CHARACTERS]
    path.write_bytes(SAVED[name](f"{LONGEST}x").encode())
    with pytest.raises(TagloomError, match=REFUSAL):
        texts_in(given)


def test_parquet_lists_of_words_and_the_python_api_have_the_limit(tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"text": [f"{LONGEST}x"]}), tmp_path / "a")
    (tmp_path / "b").write_text(json.dumps({"tokens": ["x" * 99] * 50_001}))
    for name in "ab":
        with pytest.raises(TagloomError, match=REFUSAL):
            texts_in(tmp_path / name)
    tagger = Tagger.load(Path(__file__).parents[1] / "tagging/stored/crf-v1")
    with pytest.raises(TagloomError, match=rf"texts\[1\]: .*{REFUSAL}"):
        tagger.tag_many(["fan", f"{LONGEST}x"])


def test_a_huge_line_is_refused_without_being_held(tmp_path):
    (path := tmp_path / "a.txt").write_text(LONGEST * 6)
    tracemalloc.start()
    with pytest.raises(TagloomError, match=f"line 1: .*{REFUSAL}"):
        texts_in(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 3 * MAX_TEXT_CHARACTERS
