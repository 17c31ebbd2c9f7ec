"""A file that might be misread is refused, and the refusal's own advice reads it right."""

import json

import pytest

from tagloom.core.errors import InputError, Option, as_key, options_named

TEXT = "A drain valve stuck."
FOUND = [[("drain valve", "Part")]]
SPAN = {"start": 2, "end": 13, "label": "Part"}
PHRASE = {"entity": "drain valve", "type": "Part"}
FAR = {"category": "Part", "offset": 30, "length": 9}
REGION = {"start": 2, "end": 13, "labels": ["Part"]}


def advice(error):
    """The first reading that an error offers, as options."""
    for value in error.values.values():
        options = (
            value[:1] if isinstance(value, list) else value if isinstance(value, tuple) else [value]
        )
        if options and all(isinstance(each, Option) and each.value for each in options):
            return {each.key: each.value for each in options}
    return {}


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ([{"text": TEXT, "spans": [], "meta": {"gold": [SPAN]}}], "a", "'gold' seems to hold"),
        ([{"data": {"text": TEXT, "old": [SPAN]}, "annotations": []}], "a", "'old' seems to hold"),
        ([{"text": "A <Part>drain valve</Part> stuck."}], "a", "tags such as <Part>"),
        ([{"text": TEXT, "label": [[2, 12, "Part"]]}], "a", "cut a word, as 'drain valv'"),
        ([{"text": TEXT, "label": [[1, 3, "Part"]]}], "a", "cut a word"),
        (
            [{"tokens": ["drain", "valve"], "ner_tags": ["O", "O"], "x": ["B-Part", "I-Part"]}],
            "a",
            "another key",
        ),
        ("A O O\ndrain B-Part O\nvalve I-Part O\n", "a", "column 3 has no spans, but column 2"),
        ("A 0\ndrain Part\nvalve Part\nstuck 0\n. 0\n", "a", "column 2 seems to hold tags"),
        ([{"text": TEXT, "label": '[[2, 13, "Part"]]'}], "a", "'label' seems to hold"),
        ([{"text": TEXT, "out": {"Part": ["drain valve"]}}], "a", "seem to list some"),
        ([{"text": TEXT, "Part": [[2, 13]]}], "a", "seem to list some"),
        ([{"input": TEXT, "output": [PHRASE]}], "a", "seem to list some"),
        ([{"text": TEXT, "output": json.dumps([PHRASE])}], "a", "seem to list some"),
        ([{"text": TEXT, "out": [["drain valve", "Part"]]}], "a", "seem to list some"),
        (f"text,Part\n{TEXT},drain valve\n", "a.csv", "Part are phrases of the text"),
    ],
)
def test_the_advice_of_a_refusal_reads_the_spans(read, phrases, content, name, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(content, name)
    assert phrases(read(content, name, **advice(refusal.value))) == FOUND


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([{"text": TEXT, "entities": "2,13 Part"}], "'entities' seems to hold some"),
        ([{"text": TEXT, "entities": ["Part: drain valve"]}], "'entities' seems to hold some"),
        ([{"text": TEXT, "labels": ["O", "B-Part"]}], "not one for each word|seems to hold"),
        ([{"text": TEXT, "label": [[3, 5, "X"], [9, 11, "X"], [15, 17, "X"]]}], "Correct them"),
        ([{"text": "A [drain valve](Part) stuck."}], "seems to mark some"),
        ([{"data": [{"text": "A "}, {"text": "fan", "entity": "Part"}]}], "in pieces"),
        ("drain\t(Part*\nvalve\t*)\n", "with brackets"),
        (
            f"text,start1,end1,label1,start2,end2,label2\n{TEXT},2,13,A,14,19,B\n",
            "a row of its own",
        ),
        ("file\tstart\tend\ttype\nreport.txt\t0\t6\tPart\n", "address"),
        (
            [{"unit": "Utf16CodeUnit", "file": "a.txt", "labels": [FAR, FAR | {"offset": 60}]}],
            "address, 'a.txt'",
        ),
        ("text,start,end,label\n,2,13,Part\n,14,19,Trouble\n", "but no text"),
        ("O\tO\ta\nB-X\tB-X\tb\nO\tO\tc\n", "all numbers, tags or blanks"),
        ("7 O\n31 B-Part\n5 I-Part\n", "words are all numbers"),
        ("a 0\nb 1\nc 0\n", "numbered tags.*--tag-names"),
        ([{"text": "https://example.com/reports/night.txt", "label": [[9, 14, "X"]]}], "address"),
        (
            [{"data": {"text": "s3://a/b"}, "annotations": [{"result": [{"value": REGION}]}]}],
            "address",
        ),
        (
            [
                {
                    "data": {"h": "x"},
                    "annotations": [
                        {"result": [{"value": {"start": "/p", "hypertextlabels": ["X"]}}]}
                    ],
                }
            ],
            "HyperText",
        ),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_spans_inside_words_are_read_once_they_are_vouched_for(read):
    spans = [{"start": at, "end": at + 2, "label": "X"} for at in (3, 9, 15)]
    quoted = [span | {"text": TEXT[span["start"] : span["end"]]} for span in spans]
    assert len(read([{"text": TEXT, "spans": quoted}]).documents[0].spans) == 3
    assert (
        len(read([{"text": TEXT, "spans": spans}], offsets="code-points").documents[0].spans) == 3
    )


def test_a_second_key_with_spans_is_told(read, phrases):
    stale = [{"start": 0, "end": 1, "label": "Old"}]
    for own in (
        {"label": [[2, 13, "Part"]], "Comments": []},
        {"label": [REGION], "annotator": 1, "annotation_id": 1},
    ):
        corpus = read([{"text": TEXT, "spans": stale} | own])
        assert phrases(corpus) == FOUND
        assert "also spans under spans" in "".join(corpus.remarks.lines("a"))


def test_an_error_names_its_option_as_its_caller_does(read):
    with (
        pytest.raises(InputError) as refusal,
        options_named(lambda option: as_key(option, "other")),
    ):
        read(json.dumps({"--text-key {x}": "a"}))
    assert str(refusal.value).endswith(
        "as in `other.text_key: --text-key {x}`:\n  '--text-key {x}': 'a'"
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", '<GateDocument version="3"><TextWithNodes/></GateDocument>', "GATE.*Inline XML"),
        ("a.xmi", '<?xml version="1.0"?><xmi:XMI></xmi:XMI>', "UIMA.*WebAnno TSV 3"),
        ("a.json", '{"%TYPES": {}}', "UIMA.*WebAnno TSV 3"),
        (
            "a.xml",
            '<T><TEXT>A fan</TEXT><TAGS><Part spans="2~5" text="fan"/></TAGS></T>',
            r"MedTator XML.*\(2~5\).*BioC",
        ),
        ("a", "nlu:\n- examples: |\n    - a [fan](Part) ran\n", "YAML with.*rasa data convert"),
        ("a.yaml", "- text: A fan ran\n", "YAML, which is not read"),
        (
            "a.jsonl",
            [{"text": "fan, fan", "entities": [{"text": "fan", "type": "Part", "span": "5~8"}]}],
            r"offsets under 'span' \('5~8'\) cannot be read",
        ),
        (
            "a.csv",
            "no,term,sentence,sure\n1,fan belt,The FAN BELT tore.,yes\n",
            "--span-fields term,LABEL",
        ),
    ],
)
def test_a_shape_that_is_not_read_is_refused_by_name(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


def test_token_offsets_with_a_list_of_labels_are_not_label_studios(read, phrases):
    spans = [{"start": 1, "end": 3, "labels": ["Part"]}]
    assert phrases(read([{"tokens": TEXT.split(), "mentions": spans}])) == FOUND
