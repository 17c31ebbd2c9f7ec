import os
from pathlib import Path

import pytest

from tagloom.core.errors import TagloomError
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import read_sources
from tagloom.project.intake import edited_originals, take_in
from tagloom.project.request import Request, checked_corpora


@pytest.fixture
def taken(tmp_path, monkeypatch):
    """Takes files into a project, and gives what it said and the texts that it then reads."""
    monkeypatch.chdir(tmp_path)

    def take(files, *train):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        root = Path("project")
        paths, lines = take_in(root, checked_corpora(Request([*map(Path, train)]), root))
        settings = CorpusSettings(files={k: str(root / v) for k, v in paths["corpus"].items()})
        sources = [each for key in settings.files for each in read_sources(settings, key).items()]
        return "\n".join(lines), {split: [d.text for d in s.documents] for split, s in sources}

    return take


def test_several_files_of_any_formats_are_all_read(taken):
    files = {
        "a.conll": "fan B-Part\n",
        "b.jsonl": '{"text": "belt", "label": [[0, 4, "Part"]]}',
        "c.txt": "seal",
        "c.ann": "T1\tPart 0 4\tseal",
    }
    said, texts = taken(files, "a.conll", "b.jsonl", "c.ann")
    assert texts == {"train": ["fan", "belt", "seal"]}
    assert "First spans: 'belt' (Part)" in said
    Path("a.conll").write_text("fan B-Unit\n")
    edited = edited_originals(Path("project"), ["data/train.parts"])
    assert edited == {"data/train.parts/1.conll": Path("a.conll").resolve()}


def test_shards_are_one_split(taken):
    names = ["train-00000-of-00002", "train-00001-of-00002", "test-00000-of-00001"]
    files = {f"in/{name}.conll": f"w{n} B-Part\n" for n, name in enumerate(names)}
    assert taken(files, "in")[1] == {"train": ["w0", "w1"], "test": ["w2"]}


def test_a_name_that_is_not_utf8_is_copied_under_one_that_is(taken):
    name = os.fsdecode("in/報告".encode("cp932"))
    files = {f"{name}.txt": "fan", f"{name}.ann": "T1\tPart 0 3\tfan"}
    assert taken(files, "in")[1] == {"train": ["fan"]}
    assert Path("project/data/train/%95%F1%8D%90.txt").exists()


def test_guesses_are_no_corpus_until_a_person_has_checked_them(taken):
    with pytest.raises(TagloomError, match=r"only a model's guesses.*--reviewed"):
        taken({"a.conll": "# tagloom_guessed = true\nfan B-Part\n"}, "a.conll")
