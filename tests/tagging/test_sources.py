import csv
import datetime
import json
import os
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagloom import TagloomError
from tagloom.core.spreadsheet import distinct_names
from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import read_corpus

TEXT = "The feed pump tripped at night."


def phrases(record):
    return [record["text"][span["start"] : span["end"]] for span in record["spans"]]


@given(
    st.lists(st.text("a é\r\x0b\x0c\x1c\x85\u2028\0😀").filter(lambda line: line[-1:] != "\r")),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.booleans(),
)
def test_only_a_line_feed_ends_a_line(tmp_path_factory, lines, end, encoding, last_is_ended):
    text = "".join(line + end for line in lines)
    if lines and lines[-1] and not last_is_ended:
        text = text.removesuffix(end)
    path = tmp_path_factory.getbasetemp() / "lines.txt"
    path.write_bytes(text.encode(encoding))
    corpus = read_corpus(path, ReadOptions(encoding=encoding.removesuffix("-sig"), text_only=True))
    assert [(d.id, d.text) for d in corpus.documents] == list(enumerate(lines, 1))


def test_each_line_gives_a_record_with_its_text_untouched(records):
    text = f"\ufeff{TEXT}\r\n\n 😀\t{TEXT} \n{{}}".encode()
    Path("in.txt").write_bytes(text)
    found = records("in.txt")
    assert [each["text"] for each in found] == [TEXT, "", f" 😀\t{TEXT} ", "{}"]
    assert phrases(found[0]) == phrases(found[2])[-2:] == ["feed pump", "tripped"]
    assert found[1] == {"id": 2, "text": "", "spans": [], "tagloom_guessed": True}
    assert records("-", stdin=text) == records(stdin=text) == found


def test_a_line_past_the_corpus_readers_limit_is_tagged_to_its_end(records):
    Path("in.txt").write_text(f"{'and ' * 2000}{' ' * 1_100_000}so on. {TEXT}")
    [record] = records("in.txt")
    assert phrases(record)[-2:] == ["feed pump", "tripped"]


def test_column_also_names_a_key_of_json(tag, records):
    Path("in.jsonl").write_text(json.dumps({"site": "N", "fault": {"story": TEXT}}))
    assert records("in.jsonl", "--column", "fault.story")[0]["text"] == TEXT
    Path("in.csv").write_text(f"day,story\n2024-01-02,{TEXT}")
    assert "taken from 'story'. To take another, use --column" in tag("in.csv").stderr


def test_undecodable_bytes_name_their_line_and_write_nothing(tag, records):
    Path("in.txt").write_bytes(b"ok\n" * 5000 + "ポンプ\n".encode("cp932"))
    with pytest.raises(TagloomError, match=r"in\.txt, line 5001: .*--encoding"):
        tag("in.txt", "-o", "out.jsonl")
    assert [path.name for path in Path().iterdir()] == ["in.txt"]
    assert (
        records("-", "--encoding", "cp932", stdin="ポンプ".encode("cp932"))[0]["text"] == "ポンプ"
    )


def test_a_folder_gives_a_record_for_each_file_or_line(tag, records):
    Path("in/sub").mkdir(parents=True)
    Path("in/sub/a.txt").write_bytes(f"Title\r\n{TEXT}\r\n".encode())
    Path("in/b.txt").write_text("")
    Path("in/._b.txt").write_bytes(b"\xff")
    Path("in/scan.pdf").write_bytes(b"\xff")
    texts = {each["id"]: each["text"] for each in records("in")}
    assert texts == {"b": "", "sub/a": f"Title\r\n{TEXT}\r\n"}
    assert [each["id"] for each in records("in", "--from", "lines")] == [
        "sub/a.txt:1",
        "sub/a.txt:2",
    ]
    assert "scan.pdf" in tag("in").stderr


def test_a_corpus_keeps_its_ids_and_metadata_and_gets_new_spans(records):
    old = [{"start": 0, "end": 3, "label": "Old"}]
    line = json.dumps({"id": "r1", "text": TEXT, "spans": old, "meta": {"plant": "N"}})
    Path("in.jsonl").write_text(line)
    [record] = records("in.jsonl")
    assert (record["id"], record["meta"]) == ("r1", {"plant": "N"})
    assert phrases(record) == ["feed pump", "tripped"]
    assert records("-", "--from", "tagloom", stdin=line) == [record]
    assert records("--text-key", "body", stdin=line.replace('"text"', '"body"')) == [record]


def test_given_tokens_are_kept(tag):
    Path("in.txt").write_text("The O\nfeed-pump O\ntripped O\n")
    output = tag("in.txt", "--from", "conll", "--to", "conll").stdout
    words = [line.split()[0] for line in output.splitlines() if line and line[0] not in "#-"]
    assert words == ["The", "feed-pump", "tripped"]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_csv_as_spreadsheets_save_it(records, separator, encoding):
    rows = [["no", "Report", "no"], ["007", f'He said "go";\n{TEXT}', "a, b"], ["8", "", "ポンプ"]]
    with Path("in.csv").open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows(rows)
    first, second = records(
        "in.csv", "--column", "report", "--encoding", encoding.removesuffix("-sig")
    )
    assert (first["text"], first["meta"]) == (rows[1][1], {"no": "007", "no (2)": "a, b"})
    assert phrases(first)[-2:] == ["feed pump", "tripped"]
    assert (second["id"], second["text"], second["meta"]["no (2)"]) == (2, "", "ポンプ")


@pytest.mark.parametrize(
    ("content", "column", "texts"),
    [
        ("note\r\nx\r\n\r\ny", None, ["x", "", "y"]),
        ("id,Text\r1,x\r2\r", None, ["x", ""]),
        ("sep=;\na;b\n1,5;x\n", "b", ["x"]),
        ("a,a\n1,x,,\n", "2", ["x"]),
        ("text\n" + "x" * 200_000, None, ["x" * 200_000]),
        ("Night shift\nMade,today\n\nid,site,note\n1,N,x\n", "note", ["x"]),
        ("id,text\n1,x\n,\n2,y\n\n,\n\n", None, ["x", "y"]),
        ("text\nx\n\n\n", None, ["x"]),
        ('"work\norder";text\n1,5;x\n', None, ["x"]),
        ('id\ttext\n1\t"a" or "b"\n', None, ['"a" or "b"']),
    ],
    ids=[
        "one column",
        "short row",
        "sep line",
        "by number",
        "long cell",
        "titles",
        "blank rows",
        "blank end",
        "break in header",
        "bare quotes",
    ],
)
def test_csv_shapes(records, content, column, texts):
    found = records("--from", "csv", *(["--column", column] if column else []), stdin=content)
    assert [each["text"] for each in found] == texts


@given(st.lists(st.sampled_from(["a", "a (2)", "b", ""])), st.sets(st.sampled_from(["a", "c"])))
def test_distinct_names_are_distinct(names, taken):
    distinct = distinct_names(names, taken)
    assert len(set(distinct) - taken) == len(names)
    assert all(new.startswith(old) for old, new in zip(names, distinct, strict=True))


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("in.csv", "a,b\n1,2\n", [], "as in --column a:\n  'a': '1'\n  'b': '2'"),
        ("in.csv", "", [], "first row must name"),
        ("in.csv", 'text\nx\n"open\ny\n', [], "line 3: .*quotation mark"),
        ("in.csv", "id,text\n1,x\n2,a, b\n", [], "line 3: the row has 3 cells"),
        ("in.csv", "a,a\n1,2\n", ["--column", "a"], "2 columns are named"),
        ("in.txt", "x", ["--encoding", "klingon"], "not a text encoding"),
        ("in.txt", "x", ["--from", "xml"], "must be one of"),
        ("in.txt", "x", ["--from", "lines", "--column", "a"], "--column is for CSV"),
        ("in.txt", "x", ["--from", "files"], "reads a folder"),
        ("in.log", "Some plain text.\nAnd more of it here.\n", [], "--from lines"),
    ],
)
def test_bad_input_names_the_cause(tag, name, content, options, message):
    Path(name).write_text(content)
    with pytest.raises(TagloomError, match=message):
        tag(name, *options)


def test_a_missing_input_is_named(tag):
    with pytest.raises(TagloomError, match=r"absent\.txt does not exist"):
        tag("absent.txt")


def test_linked_folders_and_names_that_are_not_utf8_are_read(records):
    Path("in").mkdir()
    Path("more").mkdir()
    Path("more", os.fsdecode("報告.txt".encode("cp932"))).write_text(TEXT)
    Path("in/link").symlink_to("../more")
    Path("more/loop").symlink_to("../in")
    assert [each["id"] for each in records("in")] == ["link/%95%F1%8D%90"]
    Path("in/gone").symlink_to("absent")
    with pytest.raises(TagloomError, match="gone: this link leads nowhere"):
        records("in")


def test_a_corpus_whose_spans_are_in_doubt_is_still_tagged(records):
    spans = {"a": [[0, 2, "X"]], "b": [[1, 2, "Y"]]}
    Path("in.json").write_text(json.dumps({"rows": [{"content": TEXT} | spans]}))
    assert [phrases(each) for each in records("in.json")] == [["feed pump", "tripped"]]


def test_a_tagged_workbook_has_merged_cells_filled_and_long_ids_whole(tag):
    book = openpyxl.Workbook()
    ids = ["20240401123456781", "20240401123456782"]
    for row in [
        ["no", "day", "text"],
        [ids[0], datetime.date(2024, 4, 1), TEXT],
        [ids[1], None, "x"],
    ]:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.active["A2"].data_type = book.active["A3"].data_type = "n"
    book.save("in.xlsx")
    tag("in.xlsx", "-o", "out.xlsx")
    _, *rows = openpyxl.load_workbook("out.xlsx").active.values
    assert [row[:2] for row in rows] == [(each, datetime.datetime(2024, 4, 1)) for each in ids]
    Path("in.jsonl").write_text(json.dumps({"id": int(ids[0]), "text": TEXT}))
    tag("in.jsonl", "-o", "ids.xlsx")
    assert openpyxl.load_workbook("ids.xlsx").active["A2"].value == ids[0]
