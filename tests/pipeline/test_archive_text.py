"""A saved model on text that is not stored as its labelled text was, or is not like it at all."""

import csv
import json
import random

import pytest

from tagloom import Span, Tagger
from tagloom.formats.registry import write_corpus
from tests.projects import make, run_here, tagloom
from tests.tiny import document

SITES = ["Alder", "Birchwood", "Cedar", "Dunmore", "Elmfield"]
PARTS = ["v-belt", "o-ring", "gland", "t-piece", "bearing"]
CYRILLIC = "Насос остановился ночью"


def report(number):
    chance = random.Random(number)
    words = ["Crew", "at", chance.choice(SITES), "changed", chance.choice(PARTS), "mid-shift"]
    spans = [Span(2, 3, "Site"), Span(4, 5, "Part")]
    return document([[*words, f"job{number}"]], [spans], f"r{number}")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    home = tmp_path_factory.mktemp("archive")
    write_corpus(home / "own.conll", map(report, range(80)), "conll")
    project = make(home / "project", home / "own.conll", run=[])
    run_here(project)
    return project.model("model")


@pytest.mark.parametrize(
    "text",
    [
        "Crew at Cedar changed o-ring mid-shift",
        "CREW AT CEDAR CHANGED O-RING MID-SHIFT",
        "crew at cedar changed o-ring mid-shift",
        "Crew&nbsp;at Ce\xaddar changed o-ring<br>mid-shift",
    ],
)
def test_a_model_that_learned_from_tokens_finds_the_same_in_raw_text(model, text):
    found = [text[span.start : span.end] for span in Tagger.load(model).tag(text)]
    assert [each.lower().replace("\xad", "") for each in found] == ["cedar", "o-ring"]


@pytest.mark.parametrize("output", [(), ("-o", "out.jsonl")])
def test_an_archive_in_another_script_is_refused_unless_told(model, tmp_path, output):
    (tmp_path / "in.txt").write_text(f"{report(1).text}\n" + f"{CYRILLIC}\n" * 3)
    said = tagloom("tag", model, "in.txt", *output, cwd=tmp_path, fails=True)
    assert "Of 4 records, 3 are in Cyrillic script" in said and "spans" not in said
    assert [each.name for each in tmp_path.iterdir()] == ["in.txt"]
    said = tagloom("tag", model, "in.txt", *output, "--any-script", cwd=tmp_path)
    assert "never saw: 3." in said


@pytest.mark.parametrize("text", ["Crew changed gland\nCrew left\n", "ポンプ停止\n", "弁を交換"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_no_mark_is_never_tagged_as_junk(model, tmp_path, text, encoding):
    (tmp_path / "in.txt").write_text(text, encoding)
    assert "encoding" in tagloom("tag", model, "in.txt", cwd=tmp_path, fails=True)


def test_stray_records_are_marked_and_counted(model, tmp_path):
    (tmp_path / "in.txt").write_text(f"{report(1).text}\n{CYRILLIC}\n12.5\n{report(2).text}\n")
    for name in ("out.jsonl", "out.csv"):
        assert "never saw: 1." in tagloom("tag", model, "in.txt", "-o", name, cwd=tmp_path)
    records = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as table:
        rows = list(csv.DictReader(table))
    for marked in ([each.get("meta", {}) for each in records], rows):
        assert [each.get("tagloom_other_script", "") for each in marked] == ["", "Cyrillic", "", ""]


@pytest.mark.parametrize("is_alike", [True, False])
def test_the_tally_quotes_error_rates_only_for_text_like_the_labelled(model, tmp_path, is_alike):
    other = "Patient at Cedar reports mild nausea and headache since Tuesday"
    lines = (report(n).text if is_alike else f"{other} {n}" for n in range(100, 200))
    (tmp_path / "in.txt").write_text("\n".join(lines))
    tagged = tagloom("tag", model, "in.txt", "-o", "out.jsonl", cwd=tmp_path)
    tallied = tagloom("tally", "out.jsonl", cwd=tmp_path)
    for said in (tagged, tallied):
        assert ("unlike the labelled text" in said) != is_alike
    assert ("the model missed" in tallied) == is_alike


def test_a_wrapped_phrase_has_one_line_of_its_cell(model, tmp_path):
    text = "Later that night the crew at Cedar changed o-\nring mid-shift."
    (tmp_path / "in.csv").write_text(f'n,note\n1,"{text}"\n')
    tagloom("tag", model, "in.csv", "--column", "note", "-o", "out.csv", cwd=tmp_path)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as table:
        assert "o- ring" in next(csv.DictReader(table))["Part"].splitlines()


def test_an_archive_can_have_another_encoding_than_the_corpus(tmp_path):
    write_corpus(tmp_path / "own.jsonl", map(report, range(30)), "tagloom")
    (tmp_path / "old.txt").write_text("Gland at 90 °C\n", "cp1252")
    given = ("init", "p", "--train", "own.jsonl", "--archive", "old.txt")
    assert "--archive-encoding" in tagloom(*given, cwd=tmp_path, fails=True)
    assert "90 °C" in tagloom(*given, "--archive-encoding", "cp1252", cwd=tmp_path)
