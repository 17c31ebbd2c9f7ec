"""Labelling in a spreadsheet."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tagloom.core.errors import TagloomError
from tagloom.formats.mapping.phrase_lines import PhraseFinder
from tagloom.formats.registry import read_corpus
from tagloom.text.document import Span
from tests.labelling.work import (
    command,
    edit,
    labelled,
    marked,
    phrases,
    rows_of,
    save_rows,
    saved,
    stored_files,
)

pytestmark = pytest.mark.usefixtures("project")
X = {"checked": "x"}


def batch_of(*texts, name="b.csv"):
    save_rows("data/archive.csv", [{"text": text, "site": "=Hull"} for text in texts])
    command("next", name)
    return name


def mistakes_of(*arguments):
    with pytest.raises(TagloomError) as refusal:
        command("add", *arguments)
    assert not stored_files()
    return dict(re.findall(r"^  ([A-Z]+\d+): (.*)", str(refusal.value), re.MULTILINE))


def test_deleting_one_of_two_guesses_leaves_the_other():
    batch_of("The drain valve stuck, so they drain valve seats.")
    assert rows_of("b.csv")[0]["Part"] == "The [drain valve] stuck,\nthey [drain valve] seats."
    command("add", edit("b.csv", X | {"Part": "The [drain valve] stuck,"}))
    assert labelled()[-1].spans == (Span(4, 15, "Part"),)


@pytest.mark.parametrize(
    ("text", "typed", "places"),
    [
        ("It swung back and hit her back.", "her [back]", [(26, 30)]),
        ("It swung back and hit her back.", "back\nBack", [(9, 13), (26, 30)]),
        ("A feed pump and a pump.", "pump\nfeed  pump ", [(2, 11), (18, 22)]),
        ("A belt, a hose; a nut", "belt, hose、nut", [(2, 6), (10, 14), (18, 21)]),
        ("The gearbox", "[gear]box", [(4, 8)]),
        ("給水ﾎﾟﾝﾌﾟと排水ﾎﾟﾝﾌﾟ", "排水［ポンプ］", [(10, 15)]),
        ("The fitter's [sic] saw", "fitter’s [sic]", [(4, 18)]),
        ("It fell to -20 C", "'-20 C", [(11, 16)]),
    ],
)
def test_phrases_as_people_type_them(text, typed, places):
    command("add", edit(batch_of(text), X | {"Part": typed}))
    assert [(span.start, span.end) for span in labelled()[-1].spans] == places


def test_every_mistake_is_reported_at_once_by_its_cell():
    batch_of(*(f"Gearbox {n} swung back\nand hit her back." for n in range(5)))
    changes = [
        X | {"Part": "back"},
        X | {"Part": "ear"},
        X | {"Part": "hose"},
        {"checked": "JB"},
        {"Part": "not there, but nobody checked this row"},
    ]
    found = mistakes_of(edit("b.csv", *changes))
    assert list(found) == ["D2", "D3", "D4", "B5"]
    assert '"swung [back] and" or "her [back]."' in found["D2"]
    assert "only part of a word" in found["D3"] and "G[ear]box" in found["D3"]
    assert "not in the row's text" in found["D4"] and "the letter x" in found["B5"]


@pytest.mark.parametrize("flags", [[], ["--reviewed"]])
def test_only_a_mark_that_means_yes_adds_a_row(flags):
    marks = ["Ｘ", "○", "済", "skip", "?", "NG", "未確認", "FALSE"]
    batch_of(*(f"Drain valve {n}" for n in range(len(marks))))
    command("add", edit("b.csv", *({"checked": mark} for mark in marks)), *flags)
    assert [each.id for each in labelled()[30:]] == [row["id"] for row in rows_of("b.csv")[:3]]


def test_a_row_that_was_edited_and_not_marked_is_pointed_out():
    batch_of("Drain valve one", "Drain valve two", "Drain valve six")
    said = command("add", edit("b.csv", X, {"Part": "valve"}))
    assert f"no x under `checked`: 1 document ({rows_of('b.csv')[1]['id']})" in said


def test_a_column_of_remarks_is_no_label_and_a_column_of_phrases_is():
    batch_of("Drain valve one leaked")
    typed = {"Notes": "leaked", "Seen by": "night shift", "Spare": "", "Fault": "leaked"}
    said = command("add", edit("b.csv", X | typed))
    assert "did not have: Fault" in said and "'Notes', 'Seen by'" in said
    assert phrases(labelled()[-1]) == [("Drain valve", "Part"), ("leaked", "Fault")]
    assert labelled()[-1].meta["Seen by"] == "night shift"


def test_columns_may_be_in_any_order_and_parted_by_semicolons():
    batch_of("Drain valve one")
    rows = [dict(reversed((row | X).items())) for row in rows_of("b.csv")]
    command("add", save_rows("b.csv", rows, delimiter=";"))
    assert (phrases(labelled()[-1]), labelled()[-1].meta["site"]) == (
        [("Drain valve", "Part")],
        "=Hull",
    )


def test_other_commands_read_a_batch_too():
    edit(batch_of("Drain valve by a drain valve", "Drain valve two"), X)
    checked, unchecked = read_corpus(Path("b.csv")).documents
    assert checked.spans and unchecked.spans is None and unchecked.guesses


def test_the_workbook_is_laid_out_for_labelling():
    book = load_workbook(batch_of("=Drain valve one", name="b.xlsx"))
    sheet, help = book.worksheets
    assert [cell.value for cell in sheet[1]][:5] == ["id", "checked", "text", "Part", "notes"]
    assert (sheet.freeze_panes, sheet["C2"].data_type) == ("D2", "s")
    assert sheet["C2"].alignment.wrap_text and sheet.column_dimensions["C"].width > 50
    assert sheet.data_validations.dataValidation[0].formula1 == '"x,skip"'
    hint = sheet.data_validations.dataValidation[1]
    assert "D2" in hint.sqref and "The [pump] leaked" in hint.prompt
    assert "The [pump] leaked" in help["A1"].value


@pytest.mark.parametrize("kind", ["xlsx", "csv:Text - txt - csv (StarCalc):44,34,76"])
def test_a_workbook_that_libreoffice_saved_comes_back(kind, tmp_path):
    if not (program := shutil.which("soffice")):
        (pytest.fail if "CI" in os.environ else pytest.skip)("LibreOffice is not on PATH")
    text = "=Drain valve 1-2 leaked,\nso 𠮷田 shut the drain valve _x0041_"
    book = load_workbook(batch_of(text, name="b.xlsx"))
    book.active.insert_cols(5)
    for cell, value in {"B2": "x", "E1": "Tag", "E2": "1-2\n𠮷田"}.items():
        book.active[cell] = value
    book.save("b.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    options = ["--headless", "--convert-to", kind, "--outdir", "saved"]
    subprocess.run([program, profile, *options, "b.xlsx"], check=True, capture_output=True)
    said = command("add", *Path("saved").iterdir())
    assert "Only the sheet" not in said
    assert labelled()[-1].text == text
    assert phrases(labelled()[-1]) == [
        ("Drain valve", "Part"),
        ("1-2", "Tag"),
        ("𠮷田", "Tag"),
        ("drain valve", "Part"),
    ]
    assert "has all of this already" in command("add", "b.xlsx")


def tagged_sheet(**cells):
    spans = '[{"start": 4, "end": 7, "label": "Part", "score": 0.9}]'
    row = {"text": "The fan stuck by a fan", "site": "Hull", "Cause": "", "Part": "fan"}
    return save_rows("t.csv", [row | {"Trouble": "", "spans": spans} | cells])


def test_a_phrase_typed_under_a_label_that_tag_guessed_nowhere_is_a_span():
    with pytest.raises(TagloomError, match="no row is marked"):
        command("add", tagged_sheet(Trouble="stuck"))
    command("add", "t.csv", "--reviewed")
    assert labelled()[-1].spans == (Span(4, 7, "Part"), Span(8, 13, "Trouble"))
    assert labelled()[-1].meta["site"] == "Hull"


def test_a_column_that_may_be_the_inputs_or_a_labels_is_asked_about():
    with pytest.raises(TagloomError, match="--spans-key Cause,Part,Trouble"):
        command("add", tagged_sheet(Cause="by", Trouble="stuck"), "--reviewed")
    command("add", "t.csv", "--reviewed", "--spans-key", "Cause,Part,Trouble")
    assert phrases(labelled()[-1]) == [("fan", "Part"), ("stuck", "Trouble"), ("by", "Cause")]


def renamed(name, old, new):
    return save_rows(name, [{new if k == old else k: row[k] for k in row} for row in rows_of(name)])


def test_a_batch_whose_text_column_was_renamed_keeps_its_marks():
    edit(batch_of("Drain valve one leaked", "Drain valve two leaked"), X | {"Part": "ＶＡＬＶＥ"})
    with pytest.raises(TagloomError, match="--text-key Story"):
        command("add", renamed("b.csv", "text", "Story"))
    command("add", "b.csv", "--text-key", "Story")
    assert [phrases(each) for each in labelled()[30:]] == [[("valve", "Part")]]


@pytest.mark.parametrize("text", ["text", "Story"])
@pytest.mark.parametrize("typed", ["Drain valve", "valve"])
def test_naming_the_columns_does_not_make_labels_of_guesses(text, typed):
    batch_of("Drain valve one leaked", "Drain valve two leaked")
    rows = [{text: row["text"], "Part": typed} for row in rows_of("b.csv")]
    options = ["--spans-key", "Part", "--text-key", text]
    with pytest.raises(TagloomError, match="Nothing was added"):
        command("add", save_rows("bare.csv", rows), *options)
    assert not stored_files()
    command("add", "bare.csv", *options, "--reviewed")
    assert len(labelled()) == 32


def test_typos_under_a_new_label_are_reported_and_not_taken_for_remarks():
    batch_of(*(f"Drain valve {n} cracks and is busted" for n in range(3)))
    edit("b.csv", *(X | {"Cause": typed} for typed in ("bustd", "cracked", "cracks")))
    with pytest.raises(TagloomError, match=r"(?s)2 mistakes.*name it 'notes: Cause'"):
        command("add", "b.csv")
    command("add", renamed("b.csv", "Cause", "notes: Cause"))
    assert {span.label for each in labelled() for span in each.spans} == {"Part"}


def test_an_archives_column_with_no_name_is_no_remark():
    save_rows("data/archive.csv", [{"": "7", "text": "Drain valve one leaked"}])
    command("next", "b.csv")
    assert "kept as notes" not in command("add", edit("b.csv", X))


def test_a_half_done_sheet_is_not_advised_to_be_taken_whole_nor_called_edited():
    batch_of("Drain valve one", "Drain valve two")
    said = command("add", edit("b.csv", X | {"Fault": "valve"}, without=["Part"]))
    assert "--reviewed" not in said and "were edited" not in said


def test_a_row_whose_mark_was_taken_away_is_said_to_stay():
    command("add", edit(batch_of("Drain valve one", "Drain valve two"), X, X))
    said = command("add", edit("b.csv", {"checked": "skip"}))
    assert f"added before, and stay: 1 document ({rows_of('b.csv')[0]['id']})" in said


def test_texts_that_were_sorted_apart_from_their_ids_get_them_back():
    rows = rows_of(batch_of("Drain valve one", "Drain valve two"))
    command("add", edit("b.csv", X | {"id": rows[1]["id"]}, X | {"id": rows[0]["id"]}))
    assert {d.text: d.id for d in labelled()[30:]} == {row["text"]: row["id"] for row in rows}


def test_a_phrase_left_under_two_labels_is_asked_about():
    edit(batch_of("Drain valve one"), X | {"Fault": "drain valve"})
    with pytest.raises(TagloomError, match="Nothing was added"):
        command("add", "b.csv")
    assert "gets two labels" in command("add", "b.csv", "--yes")


def test_another_projects_batch_is_asked_about():
    edit(batch_of("Drain valve one"), X | {"tagloom_batch": "batch-001-0000"})
    with pytest.raises(TagloomError, match="Nothing was added"):
        command("add", "b.csv")
    assert "another project's" in command("add", "b.csv", "--yes")


@pytest.mark.parametrize("keeps_ids", [True, False])
def test_a_mended_typo_is_known_where_a_spreadsheet_spoilt_the_id(keeps_ids):
    texts = {"0043": "The cooling fan stuk at noon.", "1044": "The fan ran."}
    saved("data/train.jsonl", *(marked(name, text, Part="fan") for name, text in texts.items()))
    command("export", "all.csv")
    mended = X | {"id": "43", "text": texts["0043"].replace("stuk", "stuck")}
    command("add", edit("all.csv", mended, without=[] if keeps_ids else ["id"]))
    assert {d.id: d.text for d in labelled()} == texts | {"0043": mended["text"]}


def test_the_corpus_goes_out_as_a_workbook_and_gains_a_label_there():
    before = {each.id: each.spans for each in labelled()}
    command("export", "all.xlsx")
    book = load_workbook("all.xlsx")
    assert "guesses" not in book.worksheets[1]["A1"].value
    book.active.insert_cols(5)
    for cell, value in {"B2": "x", "E1": "Fault", "E2": "stuck"}.items():
        book.active[cell] = value
    book.save("all.xlsx")
    command("add", "all.xlsx")
    assert {d.id: d.spans for d in labelled()} == before | {0: (*before[0], Span(6, 11, "Fault"))}


def test_japanese_context_is_cut_between_scripts():
    finder = PhraseFinder("被災者は自動車で避難し、軽自動車が流された。")
    assert finder.line_for(4, 7) == "は[自動車]で"
