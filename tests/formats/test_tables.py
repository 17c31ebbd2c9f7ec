import csv
import io
import json
import zipfile

import openpyxl
import pytest

from tagloom.core.errors import TagloomError
from tagloom.formats.containers import workbook
from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import read_corpus

FIRST, SECOND = 'A 3" valve , stuck', "Fan 2 ran"
FOUND = [('3" valve', "Part"), ("stuck", "Fault"), ("Fan 2", "Part")]
SENTENCES = [
    [("A", "O"), ('3"', "B-Part"), ("valve", "I-Part"), (",", "O"), ("stuck", "B-Fault")],
    [("Fan", "B-Part"), (2, "I-Part"), ("ran", "O")],
]
NUMBERED = [(n, at, *row) for n, rows in enumerate(SENTENCES, 1) for at, row in enumerate(rows, 1)]
SPANS = [(FIRST, 2, 10, "Part"), (FIRST, 13, 18, "Fault"), (SECOND, 0, 5, "Part")]
CELLS = [(FIRST, [span[1:] for span in SPANS[:2]]), (SECOND, [SPANS[2][1:]])]
TABLES = {
    "words": [("Word", "Tag"), *SENTENCES[0], (), *SENTENCES[1]],
    "words, no header": [*SENTENCES[0], (), *SENTENCES[1]],
    "words, Japanese header": [("単語", "ラベル"), *SENTENCES[0], (), *SENTENCES[1]],
    "words, tag first": [
        ("label", "token"),
        *(row[::-1] for row in [*SENTENCES[0], (), *SENTENCES[1]]),
    ],
    "sentence numbers": [("sent_id", "n", "token", "ner"), *NUMBERED],
    "sentence numbers, no header": [(n, word, tag) for n, _, word, tag in NUMBERED],
    "sentence on its first row": [
        ("Sentence #", "Word", "Tag"),
        *((f"Sentence: {n}" * (at == 1), w, t) for n, at, w, t in NUMBERED),
    ],
    "blank for O": [("文番号", "単語", "タグ"), *((n, w, t[2:]) for n, _, w, t in NUMBERED)],
    "a span a row": [("text", "start", "end", "label"), *SPANS],
    "merged cells": [
        ("本文", "開始", "終了", "ラベル"),
        SPANS[0],
        ("", *SPANS[1][1:]),
        (),
        SPANS[2],
    ],
    "counted from 1": [
        ("id", "text", "from", "to", "type", "phrase"),
        *((n, t, s + 1, e, label, t[s:e]) for n, (t, s, e, label) in enumerate(SPANS)),
    ],
    "Japanese phrases": [
        ("報告", "語句", "ラベル"),
        *((t, t[s:e], label) for t, s, e, label in SPANS),
    ],
    "tags in a cell, no header": [
        (" ".join(str(w) for w, _ in s), " ".join(t for _, t in s)) for s in SENTENCES
    ],
    "a phrase a row": [
        ("sentence", "entity", "label"),
        *((t, t[s:e], label) for t, s, e, label in SPANS),
    ],
    "JSON in a cell": [("text", "entities"), *((text, json.dumps(spans)) for text, spans in CELLS)],
    "Python in a cell": [
        ("text", "annotation"),
        *((text, str({"entities": spans})) for text, spans in CELLS),
    ],
    "lists of words": [
        ("tokens", "ner_tags"),
        *((str([str(w) for w, _ in s]), str([t for _, t in s])) for s in SENTENCES),
    ],
    "tags in a cell": [
        ("text", "labels"),
        *((" ".join(str(w) for w, _ in s), " ".join(t for _, t in s)) for s in SENTENCES),
    ],
    "inline": [
        ("no", "report"),
        (1, 'A <Part>3" valve</Part> , <Fault>stuck</Fault>'),
        (2, "<Part>Fan 2</Part> ran"),
    ],
}


def save(path, rows, separator=None):
    if separator is None:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([None if cell == "" else cell for cell in row])
        book.save(path)
    else:
        with path.open("w", encoding="utf-8-sig", newline="") as stream:
            csv.writer(stream, delimiter=separator).writerows(rows)
    return path


@pytest.mark.parametrize("rows", TABLES.values(), ids=TABLES)
def test_a_table_gives_the_same_result_however_it_was_saved(tmp_path, phrases, rows):
    clean = read_corpus(save(tmp_path / "a.csv", rows, ","))
    assert [span for spans in phrases(clean) for span in spans] == FOUND
    assert "\n".join(each.text for each in clean.documents) == f"{FIRST}\n{SECOND}"
    width = len(rows[0])
    titled = [("Night shift",), (), *rows, ("",) * width, ()]
    for name, separator in [("b.csv", ";"), ("c.tsv", "\t"), ("d.xlsx", None)]:
        for content in (rows, titled):
            corpus = read_corpus(save(tmp_path / name, content, separator))
            assert corpus.documents == clean.documents, (name, content is titled)
    assert "title_rows" in [notice.code for notice in corpus.remarks.notices]


def test_a_column_of_documents_gives_ids(read):
    rows = "doc,sentence,word,tag\nr1,1,fan,B-Part\nr1,2,ran,O\nr2,1,off,O\n"
    assert [(d.id, d.text) for d in read(rows, "a.csv").documents] == [
        ("r1", "fan\nran"),
        ("r2", "off"),
    ]


def test_a_text_with_no_spans_has_a_row_with_none(read, phrases):
    assert phrases(read("text,start,end,label\nfan on,0,3,Part\nquiet,,,\n", "a.csv")) == [
        [("fan", "Part")],
        [],
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,start,end,label\nfan on,0,3,Part\nfan on,4,99,X\n", "line 3: .*does not fit"),
        (
            "text,start,end,label\nfan on,0,3,Part\nfan on,4,6,Part\nfan on,x,6,X\n",
            "line 4: .*whole numbers",
        ),
        ("word,tag\nfan,B-Part\non,O\noff,Oh\n", "line 4: 'Oh' is not a tag"),
        ('word,tag\nfan,B-Part\n",O\non,O\n",O\n', "line 3: .*runs over several lines"),
        ("file,line,start,end,type\na.txt,0,14,23,Part\n", "address"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(read, content, message):
    with pytest.raises(TagloomError, match=message):
        read(content, "a.csv")


def test_label_studios_csv(tmp_path, phrases):
    region = json.dumps([{"start": 0, "end": 5, "text": "Fan 2", "labels": ["Part"]}])
    rows = [
        ("annotation_id", "annotator", "id", "label", "body"),
        (1, 1, 7, "", "ok"),
        (2, 1, 8, region, SECOND),
        ("", "", 9, "", "new"),
    ]
    corpus = read_corpus(save(tmp_path / "a.csv", rows, ","))
    assert (phrases(corpus), [d.id for d in corpus.documents]) == ([[], FOUND[2:], None], [7, 8, 9])


def test_other_sheets_are_named_and_can_be_chosen(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Exported from the log"])
    for name in ("May", "June"):
        sheet = book.create_sheet(name)
        for row in [("word", "tag"), (name, "B-Month")]:
            sheet.append(row)
    book.save(path := tmp_path / "a.xlsx")
    corpus = read_corpus(path)
    assert corpus.documents[0].text == "May"
    assert "not 'June'. Choose with --sheet" in "".join(corpus.remarks.lines("a"))
    assert read_corpus(path, ReadOptions(sheet="june")).documents[0].text == "June"
    with pytest.raises(TagloomError, match="no sheet 'July'"):
        read_corpus(path, ReadOptions(sheet="July"))


def with_sheet(path, change):
    changed = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return changed.getvalue()


def test_workbooks_past_the_limits_or_damaged_are_refused(tmp_path, read, monkeypatch):
    path = save(tmp_path / "a.xlsx", TABLES["words"])
    far = with_sheet(path, lambda xml: xml.replace(b'<row r="9"', b'<row r="999999999"'))
    with pytest.raises(TagloomError, match="limit of 1,048,576 rows"):
        read(far)
    wide = b"".join(b'<row r="%d"><c r="XFD%d"/></row>' % (n, n) for n in range(20, 500))
    with pytest.raises(TagloomError, match="nearly all gaps"):
        read(with_sheet(path, lambda xml: xml.replace(b"</sheetData>", wide + b"</sheetData>")))
    with pytest.raises(TagloomError, match="XML entities"):
        read(with_sheet(path, lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml))
    with pytest.raises(TagloomError, match="damaged"):
        read(path.read_bytes()[:-99], "b.xlsx")
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 100_000)
    with pytest.raises(TagloomError, match="unpacked, it is over the limit"):
        read(with_sheet(path, lambda xml: xml + b" " * 100_000))


def test_a_space_after_each_comma_is_no_part_of_a_cell(read, phrases):
    content = 'id, text, start, end, label\n1, "a fan, off", 2.0, 5, Part\n'
    assert phrases(read(content, "a.csv")) == [[("fan", "Part")]]


def test_columns_with_no_names_are_named_by_number(read, phrases):
    with pytest.raises(TagloomError, match="--span-fields 2,3,LABEL"):
        read("A fan ran,2,5,Part\n", "a.csv")
    assert phrases(read("A fan ran,2,5,Part\n", "a.csv", span_fields="2,3,4")) == [
        [("fan", "Part")]
    ]


def test_a_column_for_each_label(read, phrases):
    content = "報告,部品,故障\n弁と軸が折れた,弁、軸,折れた\n異常なし,,\n"
    found = phrases(read(content, "a.csv", spans_key="部品,故障"))
    assert found == [[("弁", "部品"), ("軸", "部品"), ("折れた", "故障")], []]


def test_a_column_of_predictions_is_no_persons(read, phrases):
    content = "word,tag,pred\nfan,B-Part,O\nbelt,I-Part,B-Part\n"
    assert phrases(read(content, "a.csv")) == [[("fan belt", "Part")]]
    assert phrases(read(content, "a.csv", tag_column="pred")) == [None]
