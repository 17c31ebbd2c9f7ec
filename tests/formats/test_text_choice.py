"""The text's key or column is certain, or the refusal lists the choices."""

import json

import pyarrow
import pyarrow.parquet
import pytest

from tagloom.core.errors import InputError, TagloomError
from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import read_corpus
from tagloom.project.request import Request, checked_corpora

TEXTS = ["A drain valve stuck open.", "A drive chain snapped at noon."]
OTHER = "Sent from the night desk"


def rows(key="story", **more):
    return [{"id": n, "year": 2020, "week": 7, key: t, **more} for n, t in enumerate(TEXTS)]


def lines(records):
    return "".join(json.dumps(each) + "\n" for each in records)


def xml(inside):
    return f"<log>{''.join(f'<item>{inside.format(each)}</item>' for each in TEXTS)}</log>"


def texts(corpus):
    return [each.text for each in corpus.documents]


CERTAIN = {
    "named text": ("a.jsonl", lines(rows("text", note=OTHER, replies=[{"text": OTHER}]))),
    "the only text": ("a.jsonl", lines(rows(day="2024-01-02T03:04:05Z", order="WO-17"))),
    "a plain name": ("a.jsonl", lines(rows("body", site={"name": "Kobe"}, context=["night"]))),
    "wrapped": ("a.json", json.dumps({"made": "2024-01-02 03:04", "items": rows()})),
    "wrapped twice": ("a.json", json.dumps({"ok": "yes", "data": {"hits": rows("text")}})),
    "bare texts": ("a.json", json.dumps({"count": 2, "reports": TEXTS})),
    "keyed by id": ("a.json", json.dumps({f"r{n}": each for n, each in enumerate(rows())})),
    "tasks": ("a.json", json.dumps([{"data": each} for each in rows()])),
    "table": ("a.csv", "day,story\n" + "".join(f"2024/1/2,{each}\n" for each in TEXTS)),
    "xml": ("a.xml", xml("<day>2024-01-02</day><story>{}</story>")),
}
# Each with the name that settles it, and a rival that the refusal must list.
UNCERTAIN = {
    "a source": ("a.jsonl", lines(rows(source="fax", site={"no": 1})), "story", "'source': 'fax'"),
    "two texts": ("a.jsonl", lines(rows("body", title=OTHER)), "body", f"'title': '{OTHER}'"),
    "a code like a tag": ("a.jsonl", lines(rows(source="fax", blood="O")), "story", "'blood': 'O'"),
    "data that is no task": ("a.jsonl", lines(rows(data={"unit": "Kobe"})), "story", "'data.unit'"),
    "records called entities": (
        "a.json",
        json.dumps({"ok": "yes", "entities": rows()}),
        "story",
        "'ok'",
    ),
    "a blank rival": ("a.jsonl", lines(rows(cause=None)), "story", "'cause': (blank)"),
    "nested": (
        "a.jsonl",
        lines({"site": {"name": "Kobe"}, "fault": {"name": each}} for each in TEXTS),
        "fault.name",
        "'site.name': 'Kobe'",
    ),
    "replies": ("a.jsonl", lines(rows(replies=[{"text": OTHER}])), "story", "'replies.text'"),
    "keywords": ("a.jsonl", lines(rows(words=["valve"])), "story", "'words': 'valve'"),
    "a wrapper's own": (
        "a.json",
        json.dumps({"story": OTHER, "text": OTHER, "items": rows()}),
        "story",
        "'items.story'",
    ),
    "two collections": (
        "a.json",
        json.dumps({"items": rows("text"), "errors": [{"text": OTHER}]}),
        "items.text",
        "'errors.text'",
    ),
    "rows without keys": (
        "a.json",
        json.dumps({"data": [["Kobe", each] for each in TEXTS]}),
        "2",
        "'data.text': 'Kobe'",
    ),
    "tasks": (
        "a.json",
        json.dumps([{"data": {"site": "Kobe", "fault": {"story": each}}} for each in TEXTS]),
        "data.fault.story",
        "'site': 'Kobe'",
    ),
    "codes that look like tags": (
        "a.csv",
        "site,unit,story\n" + "".join(f"Kobe,B-Line,{each}\n" for each in TEXTS),
        "story",
        "'site': 'Kobe'",
    ),
    "xml": ("a.xml", xml('<source>fax</source><story a="1">{}</story>'), "story", "source': 'fax'"),
}


@pytest.mark.parametrize("text_only", [True, False])
@pytest.mark.parametrize(("name", "content"), CERTAIN.values(), ids=CERTAIN)
def test_a_certain_text_is_read(read, name, content, text_only):
    assert texts(read(content, name, text_only=text_only)) == TEXTS


@pytest.mark.parametrize(("name", "content", "key", "rival"), UNCERTAIN.values(), ids=UNCERTAIN)
def test_an_uncertain_text_is_asked_for_and_can_be_named(read, name, content, key, rival):
    with pytest.raises(InputError, match="not certain which key") as refusal:
        read(content, name, text_only=True)
    assert rival in str(refusal.value)
    assert TEXTS[0] in str(refusal.value)
    assert texts(read(content, name, text_only=True, text_key=key)) == TEXTS
    advised = refusal.value.values["option"].value
    assert texts(read(content, name, text_only=True, text_key=advised)) == TEXTS
    with pytest.raises(InputError, match="no text under 'absent'"):
        read(content, name, text_only=True, text_key="absent")


def test_a_key_that_was_not_named_is_told(read):
    corpus = read(rows())
    assert "The text was taken from 'story'" in "".join(corpus.remarks.lines("a"))
    assert corpus.documents[0].meta == {"year": 2020, "week": 7}


@pytest.mark.parametrize("row", ["{}\n", "7,{}\n"])
def test_a_tables_first_text_is_not_lost_as_its_header(read, row):
    content = "".join(map(row.format, TEXTS))
    with pytest.raises(InputError, match="line 1: the first row seems to be a text"):
        read(content, "a.csv", text_only=True)


def test_a_numbered_table_of_labels_needs_no_header(read, phrases):
    content = f"1,drain valve,{TEXTS[0]},Part\n2,chain,{TEXTS[1]},Part\n"
    found = phrases(read(content, "a.csv", span_fields="2,4"))
    assert found == [[("drain valve", "Part")], [("chain", "Part")]]


def test_a_short_name_reads_every_list_that_has_the_key(read):
    content = json.dumps({"open": rows()[:1], "closed": rows()[1:]})
    corpus = read(content, "a.json", text_key="story", text_only=True)
    assert texts(corpus) == TEXTS
    assert [each.meta["collection"] for each in corpus.documents] == ["open", "closed"]


def test_a_name_that_fits_two_keys_is_refused(read):
    with pytest.raises(InputError, match=r"(?s)'fault\.name'.*'site\.name'"):
        read(UNCERTAIN["nested"][1], text_key="name")


def test_markup_in_another_element_does_not_make_it_the_text(read):
    content = xml("<note>See the <b>old</b> log</note><story>{}</story>")
    with pytest.raises(InputError, match="'note': 'See the old log'"):
        read(content, "a.xml", text_only=True)
    assert texts(read(content, "a.xml", text_only=True, text_key="story")) == TEXTS


def test_parquet_with_nested_and_null_texts(tmp_path):
    records = [{"source": "fax", "fault": {"story": each}} for each in (None, *TEXTS)]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), path := tmp_path / "a")
    with pytest.raises(InputError, match=r"as in --text-key fault\.story"):
        read_corpus(path, ReadOptions(text_only=True))
    corpus = read_corpus(path, ReadOptions(text_only=True, text_key="fault.story"))
    assert (texts(corpus), corpus.documents[1].meta) == (["", *TEXTS], {"source": "fax"})


def test_a_null_text_is_empty_and_a_missing_one_is_refused(read):
    for key in ("text", "body"):
        assert texts(read([*rows(key), {"id": 5, key: None}], "a", text_only=True)) == [*TEXTS, ""]
        with pytest.raises(InputError, match=f"line 3: there is no text under '{key}'"):
            read([*rows(key), {"id": 5, "other": "x"}], "a", text_only=True, text_key=key)


SPAN = {"begin": 2, "end": 13, "type": "Part"}
REGION = {"value": {"start": 2, "end": 13, "labels": ["Part"]}, "to_name": "t"}
BOTH = {"source": OTHER, "story": TEXTS[0]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", [BOTH | {"ents": [SPAN]}]),
        ("a.jsonl", [BOTH | SPAN]),
        ("a.csv", f"source,story,start,end,label\n{OTHER},{TEXTS[0]},2,13,Part\n"),
        ("a.json", [{"data": BOTH, "annotations": [{"result": [REGION]}]}]),
    ],
)
def test_offsets_that_fit_two_texts_need_a_choice(read, phrases, name, content):
    with pytest.raises(InputError, match=f"'source': '{OTHER}'"):
        read(content, name)
    assert phrases(read(content, name, text_key="story")) == [[("drain valve", "Part")]]


def test_a_quote_or_a_length_settles_which_text_has_the_spans(read, phrases):
    for record in (
        BOTH | {"ents": [SPAN | {"text": "drain valve"}]},
        BOTH | {"source": "fax", "ents": [SPAN]},
        BOTH | {"ents": [["drain valve", "Part"]]},
    ):
        assert phrases(read([record])) == [[("drain valve", "Part")]]


def test_init_asks_for_the_archives_key_by_its_own_flag(tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps({"items": rows(source="fax")}))
    with pytest.raises(TagloomError, match=r"as in --archive-column items\.story"):
        checked_corpora(Request(archive=path), tmp_path / "project")
    (file,) = checked_corpora(Request(archive=path, archive_column="story"), tmp_path / "project")
    assert TEXTS[0] in file.description


def test_conll_columns_named_txt_are_sentences_and_lines_that_end_in_codes_are_lines(read):
    columns = "belt B-Part\ntore O\n\nfan B-Part\nfell O\n"
    assert texts(read(columns, "a.txt", text_only=True)) == ["belt tore\nfan fell"]
    for lines in (["bay B-12", "bay B-14"], ["blood O", "blood AB"], ["tank O", "hose in bay B-2"]):
        assert texts(read("\n".join(lines), "b.txt", text_only=True)) == lines
