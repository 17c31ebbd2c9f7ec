"""`next` and `add` in a real project, before any model."""

import csv
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tagloom.core.errors import TagloomError
from tagloom.core.layout import Layout
from tagloom.corpus.added import CORRECTS, digest_of_own
from tagloom.corpus.prepared import Prepared
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.text.document import Document, Span
from tagloom.text.origin import ORIGIN, PICKED
from tagloom.text.parts import text_key
from tests.labelling.conftest import OWN
from tests.labelling.work import (
    by_id,
    command,
    edit,
    labelled,
    marked,
    phrases,
    records_of,
    rows_of,
    save_records,
    save_rows,
    saved,
    stored_files,
)
from tests.projects import run_here

pytestmark = pytest.mark.usefixtures("project")
X = {"checked": "x"}
VALVE = ("Drain valve", "Part")


def test_a_batch_has_guesses_ids_and_metadata_and_nothing_labelled_or_offered_before():
    assert "worth labelling: 40." in command("next", "one.json", "--count", 50)
    command("next", "two", "--count", 50)
    first, second = (read_corpus(Path(name)).documents for name in ("one.json", "two"))
    assert len({each.text for each in (*first, *second)}) == len(first) + len(second) == 60
    for each in (*first, *second):
        assert (each.spans, each.guesses) == (None, (Span(1, 12, "Part"),))
        assert (each.id.partition(":")[0], each.meta["site"]) == ("archive", "North")
    assert '<Label value="Part"/>' in Path("one-setup.xml").read_text()
    with pytest.raises(TagloomError, match="in an earlier batch"):
        command("next", "three.json")
    with pytest.raises(TagloomError, match="may hold your work"):
        command("next", "one.json")


@pytest.mark.parametrize(
    "batch", [["b.json"], ["b"], ["b.jsonl", "--to", "doccano"], ["b.jsonl"], ["b.xlsx"]]
)
def test_guesses_that_nobody_checked_are_never_added(batch):
    command("next", *batch, "--count", 5)
    with pytest.raises(TagloomError, match="a person"):
        command("add", batch[0])
    assert len(labelled()) == len(OWN)
    if batch != ["b.json"]:
        assert "just as they were guessed: 5" in command("add", batch[0], "--reviewed")
        assert [phrases(each) for each in labelled()[30:]] == [[("Drain valve", "Part")]] * 5


def test_predictions_that_label_studio_copied_in_bulk_are_guesses():
    command("next", "b.json", "--count", 2)
    tasks = json.loads(Path("b.json").read_text())
    for task, seconds in zip(tasks, (None, 4.2), strict=True):
        copied = {"result": task["predictions"][0]["result"], "parent_prediction": 7}
        task["annotations"] = [copied | {"lead_time": seconds}]
    Path("export.json").write_text(json.dumps(tasks))
    assert "nobody opened them" in command("add", "export.json")
    assert [each.text for each in labelled()[30:]] == [tasks[1]["data"]["text"]]


def test_guesses_that_lost_their_marks_are_asked_about():
    command("next", "b.jsonl", "--count", 3)
    guessed = read_corpus(Path("b.jsonl")).documents
    saved("bare.jsonl", *(Document(each.id, each.text, each.guesses) for each in guessed))
    with pytest.raises(TagloomError, match="Nothing was added"):
        command("add", "bare.jsonl")
    command("next", "b.csv", "--count", 3)
    save_rows("bare.csv", [{key: row[key] for key in ("text", "Part")} for row in rows_of("b.csv")])
    with pytest.raises(TagloomError, match="no row is marked"):
        command("add", "bare.csv")
    assert not stored_files()


def test_a_second_label_set_is_added_and_the_first_stays():
    said = command("add", saved("f.jsonl", *(marked(0, d.text, Fault="stuck") for d in OWN[:9])))
    assert "Spans: 9 added." in said and "says nothing of Part" in said
    assert phrases(by_id(8)) == [("Fan", "Part"), ("stuck", "Fault")]
    assert by_id(8).checked_for == {"Fault", "Part"}
    assert by_id(9).checked_for == {"Part"}


def test_a_sheet_with_one_labels_column_says_nothing_of_the_others():
    rows = [{"text": each.text, "Fault": "stuck"} for each in OWN[:9]]
    command("add", saved("one.jsonl", marked("n", "It leaked.", Fault="leaked")))
    command("add", save_rows("faults.csv", rows), "--reviewed")
    assert phrases(by_id(8)) == [("Fan", "Part"), ("stuck", "Fault")]
    command("next", "b.csv", "--count", 1)
    command("add", edit("b.csv", X | {"Fault": "leaked"}, without=["Part"]))
    assert phrases(labelled()[-1]) == [("leaked", "Fault")]
    assert labelled()[-1].checked_for == {"Fault"}


def test_what_a_document_was_checked_for_reaches_the_prepared_corpus():
    command("add", saved("one.jsonl", marked("n", "It leaked.", Fault="leaked")))
    run_here(Layout(Path.cwd()), "fingerprint", "settings", "read", "prepare")
    recorded = [
        d.checked_for and sorted(d.checked_for) for d in Prepared(Layout().corpus).split("train")
    ]
    assert recorded == [*[["Part"]] * 30, ["Fault"]]


def test_labels_names_what_was_checked_so_that_a_last_span_can_go():
    name = saved("fix.jsonl", marked(1, OWN[1].text))
    assert "has all of this already" in command("add", name)
    with pytest.raises(TagloomError, match="--labels names 'Prat'"):
        command("add", name, "--labels", "Prat")
    assert "Every span was removed from 1 document (1)" in command("add", name, "--labels", "Part")
    assert by_id(1).spans == ()


def test_a_phrase_given_another_label_does_not_end_with_both():
    command("add", saved("one.jsonl", marked(1, OWN[1].text, Part="Fan", Fault="stuck")))
    name = saved("fix.jsonl", marked(1, OWN[1].text, Part="Fan|stuck"))
    with pytest.raises(TagloomError, match=r'the project has: "stuck" \(Fault\)'):
        command("add", name)
    command("add", name, "--prefer", "file")
    assert phrases(by_id(1)) == [("Fan", "Part"), ("stuck", "Part")]


@pytest.mark.parametrize("again", ["b.csv", "old copy.csv"])
def test_untouched_rows_do_not_undo_a_later_correction(again):
    command("next", "b.csv", "--count", 2)
    command("add", edit("b.csv", X))
    first = labelled()[-1]
    command("add", saved("fix.jsonl", marked(1, first.text, Part="valve", Fault="leaked")))
    said = command("add", edit("b.csv", X, X, to=again))
    assert f"later correction: 1 document ({first.id})" in said
    assert [phrases(each) for each in labelled()[30:]] == [
        [("valve", "Part"), ("leaked", "Fault")],
        [VALVE],
    ]
    command("add", again, "--take", first.id)
    assert phrases(by_id(first.id)) == [VALVE, ("leaked", "Fault")]


def test_a_row_edited_again_keeps_what_others_changed_meanwhile():
    command("next", "b.csv", "--count", 1)
    command("add", edit("b.csv", X))
    text = labelled()[-1].text
    command("add", saved("fix.jsonl", marked(1, text, Part="Drain valve", Fault="leaked")))
    command("add", edit("b.csv", {"Part": "the [valve]"}))
    assert phrases(labelled()[-1]) == [("leaked", "Fault"), ("valve", "Part")]


@pytest.mark.parametrize(("side", "kept"), [("file", "Drain"), ("project", "Drain valve")])
def test_two_peoples_copies_conflict_only_where_they_differ(side, kept):
    command("next", "b.csv", "--count", 2)
    edit("b.csv", X | {"Part": "Drain"}, X, to="second.csv")
    command("add", edit("b.csv", X))
    with pytest.raises(TagloomError, match=r'(?s)on 1 document.*file has: +"Drain" \(Part\)'):
        command("add", "second.csv")
    assert stored_files() == ["001.jsonl"]
    command("add", "second.csv", "--prefer", side)
    assert [phrases(each) for each in labelled()[30:]] == [[(kept, "Part")], [VALVE]]
    assert "has all of this already" in command("add", "second.csv")


def test_a_mended_typo_is_a_correction_and_the_old_copy_does_not_bring_it_back():
    command("next", "b.csv", "--count", 2)
    command("add", edit("b.csv", X, X))
    shutil.copy("b.csv", "old.csv")
    first = labelled()[30]
    command("add", saved("fix.jsonl", marked(1, first.text, Fault="leaked")))
    mended = first.text.replace("=Drain", "A Drain").replace("leaked", "leaked oil")
    assert "text was corrected in 1 document" in command("add", edit("b.csv", {"text": mended}))
    command("add", "old.csv")
    assert len(labelled()) == 32
    assert (by_id(first.id).text, phrases(by_id(first.id))) == (
        mended,
        [VALVE, ("leaked", "Fault")],
    )


def test_a_text_that_was_replaced_outright_is_refused_and_a_copied_row_is_new():
    command("next", "b.csv", "--count", 1)
    other = X | {"text": "Nothing of this kind", "Part": ""}
    with pytest.raises(TagloomError, match="has quite another text"):
        command("add", edit("b.csv", other, to="replaced.csv"))
    (row,) = rows_of("b.csv")
    assert "New documents: 2," in command("add", save_rows("b.csv", [row | X, row | other]))


def test_outside_a_batch_an_id_with_nearly_its_text_is_asked_about():
    name = saved("fix.jsonl", marked(17, "Fans 17 stuck.", Part="Fans"))
    with pytest.raises(TagloomError, match="Nothing was added"):
        command("add", name)
    assert "'Fan 17 stuck.' becomes 'Fans 17 stuck.'" in command("add", name, "--yes")
    assert (len(labelled()), phrases(by_id(17))) == (30, [("Fans", "Part")])


def test_documents_that_are_merely_numbered_alike_are_new():
    alike = (marked(n, f"Fan {n}0 stuck!", Part="Fan") for n in (1, 2, 3))
    assert "New documents: 3," in command("add", saved("more.jsonl", *alike))


def test_a_large_removal_is_asked_about_at_a_terminal_and_needs_yes_elsewhere():
    name = saved("fix.jsonl", OWN[0], *(marked(each.id, each.text) for each in OWN[1:7]))
    with pytest.raises(TagloomError, match="repeat the command with --yes"):
        command("add", name)
    assert "6 of 7 Part" in at_a_terminal("add", name, answer="n")
    assert not stored_files()
    at_a_terminal("add", name, answer="y")
    assert [len(each.spans) for each in labelled()[:8]] == [1, 0, 0, 0, 0, 0, 0, 1]


def at_a_terminal(*arguments, answer):
    keyboard, terminal = pytest.importorskip("pty").openpty()
    os.write(keyboard, f"{answer}\n".encode())
    program = [sys.executable, "-m", "tagloom", *arguments]
    said = subprocess.run(program, stdin=terminal, capture_output=True, text=True).stdout
    os.close(keyboard)
    os.close(terminal)
    return said


def test_corrections_lie_over_the_users_file_and_outlast_edits_of_it():
    before, stuck = Path("data/train.jsonl").read_bytes(), Span(6, 11, "Fault")
    for name, spans in (("one.jsonl", (stuck,)), ("two.jsonl", (Span(0, 5, "Part"), stuck))):
        saved(name, replace(OWN[1], id="other", spans=spans), OWN[2])
        assert "Changed: 1 document (other). Came back the same: 1." in command("add", name)
        assert by_id(1).spans == spans
    assert (len(labelled()), Path("data/train.jsonl").read_bytes()) == (30, before)
    assert "has all of this already" in command("add", "data/train.jsonl")
    saved("data/train.jsonl", OWN[0], marked(1, OWN[1].text, Part="Fan", Mark="."), *OWN[2:])
    assert phrases(by_id(1)) == [("Fan 1", "Part"), ("stuck", "Fault"), (".", "Mark")]
    Path("data/added/002.jsonl").unlink()
    assert phrases(by_id(1)) == [("stuck", "Fault"), (".", "Mark")]


def test_where_the_users_file_contradicts_a_correction_the_run_says_so(caplog):
    command("add", saved("fix.jsonl", marked(1, OWN[1].text, Part="Fan 1", Fault="stuck")))
    saved("data/train.jsonl", OWN[0], marked(1, OWN[1].text, Part="1"), *OWN[2:])
    assert phrases(by_id(1)) == [("1", "Part"), ("stuck", "Fault")]
    run_here(Layout(Path.cwd()), "fingerprint", "settings", "read", "prepare")
    assert "such as 'Fan 1 stuck.'. There your files count" in caplog.text


def test_an_add_that_was_killed_before_it_named_its_folder_is_not_stored_twice():
    params = Layout().params.read_text()
    name = saved("one.jsonl", marked("n", "A new fan", Part="fan"))
    command("add", name)
    Layout().params.write_text(params)
    assert "has all of this already" in command("add", name)
    assert stored_files() == ["001.jsonl"] and "added: data/added" in Layout().params.read_text()


def test_a_batch_offers_a_label_that_was_added_since():
    command("add", saved("one.jsonl", marked("n", "At York", Site="York")))
    command("next", "b.csv", "--count", 1)
    assert {"Part", "Site"} <= rows_of("b.csv")[0].keys()


def test_what_version_1_stored_is_still_in_force():
    texts = [f"=Drain valve {n} leaked by the valve" for n in range(59)]
    offers = {text_key(t).hex(): {"origin": "random", "guesses": [[1, 12, "Part"]]} for t in texts}
    Layout().first_offers.write_text(json.dumps({"version": 1, "by_key": offers}))
    fault = {"start": 6, "end": 11, "label": "Fault"}
    corrects = {"tagloom_corrects": "327048cbf0717977"}
    save_records(
        "data/added/001.jsonl",
        [
            {"id": "1 (correction 1)", "text": OWN[1].text, "spans": [fault], "meta": corrects},
            {"id": "n", "text": "A fan broke", "spans": [fault | {"score": 0.4}]},
        ],
    )
    assert "Wrote 1 document " in command("next", "b.jsonl")
    assert not Layout().first_offers.exists()
    row = X | {"text": texts[0], "Part": "Drain valve", "tagloom_guessed": "true"}
    assert "as they were guessed: 1" in command("add", save_rows("old.csv", [row]))
    assert [phrases(each) for each in (by_id(1), by_id("n"), labelled()[-1])] == [
        [("stuck", "Fault")],
        [("broke", "Fault")],
        [VALVE],
    ]
    assert labelled()[-1].meta[ORIGIN] == "random"


def test_a_version_1_correction_reaches_the_documents_that_newdoc_lines_part():
    columns = "# newdoc\nFan\tB-Part\nstuck\tO\n\n# newdoc\nBelt\tO\ntore\tB-Fault\n"
    Path("data/train.jsonl").write_text(columns)
    as_read_then = marked(1, "Fan stuck\nBelt tore", Part="Fan", Fault="tore")
    fixed = marked(1, as_read_then.text, Part="Fan|Belt")
    saved("data/added/001.jsonl", replace(fixed, meta={CORRECTS: digest_of_own(as_read_then)}))
    assert list(map(phrases, labelled())) == [[("Fan", "Part")], [("Belt", "Part")]]


def test_what_a_newer_release_added_is_refused():
    command("add", saved("one.jsonl", marked("n", "A new fan", Part="fan")))
    (record,) = records_of("data/added/001.jsonl")
    record["meta"]["tagloom_added"]["version"] += 1
    save_records("data/added/001.jsonl", [record])
    with pytest.raises(TagloomError, match="line 1: a newer Tagloom"):
        labelled()


def test_two_versions_of_one_new_text_are_refused():
    write_corpus(Path("w.jsonl"), [Document(n, "New belt", (Span(n, 8, "Part"),)) for n in (0, 4)])
    with pytest.raises(TagloomError, match="line 2: document 4 has the text of 0"):
        command("add", "w.jsonl")


@pytest.mark.parametrize("folds", [5, 0])
def test_picked_documents_only_train_and_the_others_stay_where_they_were(folds):
    def places():
        run_here(Layout(Path.cwd()), "fingerprint", "settings", "read", "prepare")
        plan = Prepared(Layout().corpus).resampling
        splits, fold_of = {"train": plan.train, **plan.scored}, plan.folds
        return {
            (s, d.text, fold_of.get(d.id), d.meta.get(ORIGIN)) for s in splits for d in splits[s]
        }

    Layout().params.write_text(Layout().params.read_text().replace("folds: 5", f"folds: {folds}"))
    before = places()
    command("next", "b.jsonl", "--count", 60)
    bare = [
        replace(d, spans=d.guesses, guesses=None, meta={})
        for d in read_corpus(Path("b.jsonl")).documents
    ]
    write_corpus(Path("done.jsonl"), bare)  # a tool that lost the metadata
    command("add", "done.jsonl", "--yes")
    after = places()
    assert before < after
    assert {split for split, *_, origin in after if origin == PICKED} == {"train"}
    assert {split for split, *_, origin in after if origin == "random"} > {"train"}


def test_guesses_that_were_put_among_the_added_files_are_refused():
    saved("data/added/009.jsonl", Document(0, OWN[0].text, guesses=(Span(4, 5, "Part"),)))
    with pytest.raises(TagloomError, match=r"009.jsonl.*a model's guess"):
        labelled()


def test_an_export_says_which_documents_were_never_checked_for_a_later_label():
    command("add", saved("one.jsonl", marked("n", "It leaked.", Fault="leaked")))
    command("export", "all.jsonl")
    exported = read_corpus(Path("all.jsonl")).documents
    assert [each.speaks_of("Fault") for each in exported] == [*[False] * 30, True]
    assert "never checked for Fault, Part" in command("export", "all.conll")


def test_a_batch_for_a_new_label_is_still_asked_about_if_that_looks_like_an_old_one():
    said = command("next", "again.csv", "--label", "Parts,Cause", "--count", 4)
    assert "did not have: Cause, Parts" in said
    with Path("again.csv").open(encoding="utf-8-sig", newline="") as sheet:
        rows = list(csv.DictReader(sheet))
    rows[0] |= {"checked": "x", "Parts": "Fan"}
    with Path("again.csv").open("w", encoding="utf-8", newline="") as sheet:
        writer = csv.DictWriter(sheet, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    said = command("add", "again.csv", "--reviewed", "--yes")
    assert "'Parts' looks like 'Part'" in said
    assert "also takes the 3 that have none" in said
    assert "says nothing of" not in said
