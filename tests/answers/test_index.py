import os
from pathlib import Path

import pytest

from tagloom.answers.opening import Source
from tagloom.core.errors import TagloomError
from tagloom.formats.registry import write_corpus
from tests.answers.records import plant_records, record

TAGGED = Path("2024 [all]'s.jsonl")
KEPT = Path(f"{TAGGED}.tagloom-index")


@pytest.fixture
def large(command, monkeypatch):
    monkeypatch.setattr("tagloom.answers.index.store.KEPT_FROM", 500)
    monkeypatch.setattr("tagloom.answers.index.build._BATCH_RECORDS", 100)
    write_corpus(TAGGED, plant_records())


def test_a_small_archive_leaves_no_copy_of_its_text(command):
    write_corpus(TAGGED, plant_records())
    command("similar", TAGGED, "belt")
    assert list(Path().iterdir()) == [TAGGED]


def test_an_index_is_used_again_until_its_file_changes(command, large):
    first = command("tally", TAGGED)
    written = (KEPT / "index.json").stat().st_mtime_ns
    assert "63 of 300" in first
    assert (command("tally", TAGGED), (KEPT / "index.json").stat().st_mtime_ns) == (first, written)
    (KEPT / "mentions.parquet").unlink()
    assert command("tally", TAGGED) == first
    write_corpus(TAGGED, [record("A valve.", Part="valve")])
    assert "Records: 1." in command("tally", TAGGED)
    assert not any(b"pump seal" in each.read_bytes() for each in KEPT.iterdir())


def test_a_folder_of_that_name_which_is_no_index_is_left_alone(command, large):
    KEPT.mkdir()
    (KEPT / "mine.txt").write_text("mine")
    assert "Records: 900." in command("tally", TAGGED)
    assert [each.name for each in KEPT.iterdir()] == ["mine.txt"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_all_that_is_made_from_a_private_file_is_private(command, large):
    write_corpus(TAGGED, [*plant_records(), record("is noisy", Fault="is noisy")])
    TAGGED.chmod(0o600)
    command("group", TAGGED, "--encoder", "none")
    command("tally", TAGGED)
    assert {each.suffix for each in Path().iterdir()} >= {".xlsx", ".html", ".tagloom-index"}
    assert not [each for each in Path().rglob("*") if each.stat().st_mode & 0o077]


def test_an_open_index_notices_that_it_was_replaced(command, large):
    with Source.plain(TAGGED).opened() as archive:
        archive.index.check_unchanged()
        write_corpus(TAGGED, plant_records()[:600])
        command("similar", TAGGED, "belt")
        with pytest.raises(TagloomError, match="has changed"):
            archive.index.check_unchanged()
