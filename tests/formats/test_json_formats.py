import datetime
import json

import pyarrow
import pyarrow.parquet
import pytest

from tagloom.core.errors import TagloomError
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.text.document import Document, Sentence, Span
from tagloom.text.store import save_documents

TEXT = "feed pump failed"
PUMP = {"start": 5, "end": 9, "label": "Part"}
FOUND = [("pump", "Part")]


def test_tagloom_keeps_ids_scores_and_metadata(read):
    corpus = read(
        [
            {"id": "a", "text": TEXT, "spans": [PUMP | {"score": 0.5}], "meta": {"x": 1}, "y": 2},
            {"id": 9, "text": TEXT, "spans": [], "label": "urgent", "sentences": 1},
            {"text": TEXT},
        ],
        reviewed=True,
    )
    first, second, third = corpus.documents
    assert (first.id, first.spans[0].score, first.meta) == ("a", 0.5, {"x": 1, "y": 2})
    assert (second.id, second.spans, second.meta) == (9, (), {"label": "urgent", "sentences": 1})
    assert (third.id, third.spans, third.line, corpus.format) == (3, None, 3, "tagloom")


def test_the_pipelines_own_files_are_read(tmp_path):
    sentence = Sentence(("feed", "pump"), ((0, 4), (5, 9)), ("NN", "NN"))
    document = Document("a", "feed pump", (Span(5, 9, "Part"),), (sentence,), {"x": 1}, "in", 4)
    save_documents(tmp_path / "a.jsonl", [document])
    (again,) = read_corpus(tmp_path / "a.jsonl").documents
    assert (again, again.file, again.line) == (document, "in", 4)


def test_trimmed_blank_and_repeated_spans_are_accounted_for(read, phrases):
    spans = [PUMP | {"start": 4, "end": 10}, PUMP | {"start": 4, "end": 5}, PUMP]
    corpus = read([{"text": TEXT, "spans": spans}])
    assert phrases(corpus) == [FOUND]
    events = [(event.text, event.outcome) for event in corpus.account]
    assert events == [(" pump ", "moved"), (" ", "left out"), ("pump", "left out")]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"spans": [PUMP | {"end": 99}]}, "does not fit"),
        ({"spans": [PUMP | {"start": -1}]}, "does not fit"),
        ({"spans": [PUMP | {"end": 2}]}, "ends before it starts"),
        ({"spans": [PUMP | {"start": True}]}, "whole numbers"),
        ({"spans": [PUMP | {"label": " "}]}, "needs a label"),
        ({"spans": [PUMP | {"score": "high"}]}, "must be a number"),
        ({"spans": "none"}, "must be a list"),
        ({"text": None}, "must be text"),
        ({"text": "cut \ud83d"}, "half of a character"),
        ({"id": [1]}, '"id" must be'),
        ({"id": "1"}, "used before, in line 1"),
        ({"version": 2}, "Upgrade"),
        ({"sentences": [{"offsets": [0, 99]}]}, "sentence 1 does not fit"),
        ({"answer": "reject"}, "looks like prodigy"),
    ],
)
def test_a_bad_record_is_refused_with_its_line(read, change, message):
    good = {"id": 1, "text": TEXT, "spans": []}
    with pytest.raises(TagloomError, match=f"line 2: .*{message}"):
        read([good, good | {"id": 2} | change])


@pytest.mark.parametrize(
    "fields",
    [
        {"text": TEXT, "label": [[5, 9, "Part"]], "Comments": []},
        {"text": TEXT, "labels": [[5, 9, "Part"]]},
        {"data": TEXT, "label": [[5, 9, "Part"]]},
        {"text": TEXT, "entities": [{"start_offset": 5, "end_offset": 9, "label": "Part"}]},
        {"text": "😀😀 pump failed", "label": [[5, 9, "Part"]]},
        {"text": "😀😀 pump failed", "label": [[3, 7, "Part"]]},
    ],
)
def test_doccanos_shapes(read, phrases, fields):
    corpus = read([fields])
    assert (corpus.format, phrases(corpus), corpus.documents[0].meta) == ("doccano", [FOUND], {})


def test_doccanos_shape_is_refused_where_nothing_shows_how_it_counts(read, phrases):
    record = {"text": "𠮷田の配管が破損", "label": [[4, 6, "部品"]]}
    with pytest.raises(TagloomError, match=r"'配管' if .* '管が' if .*utf-16.*code-points"):
        read([record])
    assert phrases(read([record], offsets="code-points")) == [[("管が", "部品")]]
    assert phrases(read([record | {"Comments": []}])) == [[("配管", "部品")]]
    to_the_end = {"text": "𠮷田の配管", "label": [[4, 6, "部品"]]}
    assert phrases(read([record, to_the_end])) == [[("配管", "部品")]] * 2


def test_doccanos_two_keys_of_spans_need_a_choice(read, phrases):
    record = {"text": TEXT, "label": [[5, 9, "Part"]], "Comments": []}
    assert phrases(read([record | {"entities": [PUMP]}])) == [FOUND]
    stale = [record | {"entities": [[0, 4, "Old"]]}]
    with pytest.raises(TagloomError, match="--spans-key entities or --spans-key label"):
        read(stale)
    assert phrases(read(stale, spans_key="label")) == [FOUND]


def test_prodigy_uses_only_accepted_manual_answers(read, phrases):
    task = {"text": TEXT, "spans": [PUMP], "_input_hash": 1, "answer": "accept"}
    changes = [{}, {"answer": "reject"}, {"answer": "ignore"}, {"_view_id": "ner"}, {"spans": None}]
    corpus = read([task | change for change in changes])
    assert phrases(corpus) == [FOUND, None, None, None, []]
    assert [event.line for event in corpus.account] == [2, 3, 4]


@pytest.mark.parametrize("start", [2, 3])
def test_prodigys_tokens_place_a_span(read, phrases, start):
    tokens = [{"text": "pump", "start": start, "end": start + 4}]
    span = {"token_start": 0, "token_end": 0, "label": "Part"}
    assert phrases(read([{"text": "😀 pump ok", "tokens": tokens, "spans": [span]}])) == [FOUND]


def region(start=5, end=9, text="pump"):
    return {"start": start, "end": end, "text": text, "labels": ["Part"]}


def annotation(*values, **fields):
    return {"result": [{"type": "labels", "value": value} for value in values], **fields}


def test_label_studio_uses_one_finished_annotation_and_no_prediction(read, phrases):
    feed = region(0, 4, "feed")
    tasks = [
        {"annotations": [annotation(region(), {"choices": ["x"]})]},
        {"annotations": [annotation()]},
        {"annotations": [], "predictions": [annotation(region())]},
        {"annotations": [annotation(region(), was_cancelled=True)]},
        {
            "annotations": [
                annotation(region(), updated_at="2024"),
                annotation(feed, updated_at="2"),
            ]
        },
        {"annotations": [annotation(region(), ground_truth=True), annotation(feed)]},
        {"completions": [annotation(region())]},
    ]
    corpus = read(json.dumps([{"data": {"text": TEXT}} | task for task in tasks], indent=1))
    assert phrases(corpus) == [FOUND, [], None, None, FOUND, FOUND, FOUND]
    assert [(e.document, e.text) for e in corpus.account] == [(4, "pump"), (5, "feed"), (6, "feed")]


def test_label_studios_json_min(read, phrases):
    row = {"body": TEXT, "plant": "North", "annotator": 1, "annotation_id": 1}
    rows = [
        row | {"id": 1, "ner": [region()], "updated_at": "2024"},
        row | {"id": 1, "ner": [region(0, 4, "feed")], "updated_at": "2023", "annotator": 2},
        row | {"id": 2},
        row | {"id": 3, "annotation_id": None},
        row | {"id": 4, "body": "😀 pump ok", "ner": [region(3, 7)]},
    ]
    corpus = read(json.dumps(rows))
    assert phrases(corpus) == [FOUND, [], None, FOUND]
    assert corpus.documents[0].meta == {"plant": "North"}


def test_label_studio_with_a_file_for_each_task_or_annotation(tmp_path, phrases):
    task = {"id": 1, "data": {"text": TEXT}}
    files = [annotation(task=task), task | {"id": 2}, annotation(region(), task=task)]
    for number, content in enumerate(files):
        (tmp_path / f"{number}.json").write_text(json.dumps(content, indent=2))
    assert phrases(read_corpus(tmp_path)) == [FOUND, None]


@pytest.mark.parametrize("format", ["doccano", "label-studio"])
def test_ids_survive_a_tool_that_renumbers(tmp_path, read, format):
    document = Document("rep-7", TEXT, (Span(5, 9, "Part"),), meta={"plant": "N", "label": "x"})
    write_corpus(tmp_path / "out", [document], format)
    written = json.loads((tmp_path / "out").read_text().strip("[]\n"))
    assert read([written | {"id": 5001}]).documents == [document]


def test_token_rows_name_the_flag_that_settles_them(read, phrases):
    row = {"tokens": ["feed", "pump"], "tags_a": ["B", "O"], "tags_b": ["O", "B-Part"], "idx": 1}
    with pytest.raises(TagloomError, match="--tag-column tags_a or --tag-column tags_b"):
        read([row])
    corpus = read([row], tag_column="tags_b")
    assert (phrases(corpus), corpus.documents[0].meta) == ([FOUND], {"idx": 1})
    numbered = [{"tokens": ["feed", "pump"], "chunk_tags": [3, 3], "ner_tags": [0, 1]}]
    with pytest.raises(TagloomError, match="--tag-names"):
        read(numbered)
    assert phrases(read(numbered, tag_names=("O", "B-Part"))) == [FOUND]
    assert phrases(read([{"tokens": ["a"]}])) == [None]
    with pytest.raises(TagloomError, match="2 tokens but 1"):
        read([{"tokens": ["a", "b"], "tags": ["O"]}])


def test_parquet_takes_its_tag_names_from_its_metadata(tmp_path, phrases, read):
    columns = {
        "tokens": [["feed", "pump"], [], ["x"]],
        "pos_tags": [[0, 0], [], [0]],
        "ner_tags": [[0, 1], [], [-1]],
        "day": [datetime.date(2024, 1, 2)] * 3,
    }
    names = {"pos_tags": ["NN"], "ner_tags": ["O", "B-Part"]}
    features = {key: {"feature": {"names": each}} for key, each in names.items()}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pyarrow.parquet.write_table(pyarrow.table(columns, metadata=metadata), tmp_path / "a")
    corpus = read_corpus(tmp_path / "a")
    assert phrases(corpus) == [FOUND, [], None]
    first = corpus.documents[0]
    assert (first.sentences[0].pos, first.meta) == (("NN", "NN"), {"day": "2024-01-02"})
    with pytest.raises(TagloomError, match="damaged"):
        read((tmp_path / "a").read_bytes()[:-20])


@pytest.mark.parametrize(
    ("text", "start"), [("a\r\nb\r\nfeed pump failed", 9), ("👍🏽👍🏽 pump failed", 3)]
)
def test_doccano_in_a_browser_counts_what_it_shows(read, phrases, text, start):
    assert phrases(read([{"text": text, "label": [[start, start + 4, "Part"]]}])) == [FOUND]


def test_doccano_with_a_file_for_each_annotator(tmp_path, phrases):
    pump, feed = [[5, 9, "Part"]], [[0, 4, "Part"]]
    for name, labels in {"a": ([], feed), "b": (pump, pump), "c": ([], pump)}.items():
        records = [{"id": n, "text": TEXT, "label": each} for n, each in enumerate(labels)]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    corpus = read_corpus(tmp_path)
    assert phrases(corpus) == [FOUND, FOUND]
    assert [(event.text, event.code) for event in corpus.account] == [("feed", "other_annotator")]
    assert "disagree on 1 texts" in "".join(corpus.remarks.lines("a"))


def test_doccano_output_has_the_same_keys_in_every_record(tmp_path):
    metas = [
        {"site": "N", "n": 1, "filename": "a"},
        {"site": "S", "n": None, "upload_name": "b"},
        {"site": "S", "x": 1},
    ]
    documents = [Document(number, TEXT, (), meta=meta) for number, meta in enumerate(metas)]
    write_corpus(tmp_path / "out", documents, "doccano")
    keys = [set(json.loads(line)) for line in (tmp_path / "out").read_text().splitlines()]
    assert keys == [{"id", "tagloom_id", "text", "label", "site", "meta"}] * 3
    assert read_corpus(tmp_path / "out").documents == documents


def test_prodigys_passes_over_a_text_are_one_document(read, phrases):
    task = {"text": TEXT, "_input_hash": 1, "_task_hash": 1, "answer": "accept"}
    passes = [PUMP | {"start": 0}, {"start": 10, "end": 16, "label": "Fault"}, PUMP]
    corpus = read([task | {"spans": [span]} for span in passes])
    assert phrases(corpus) == [[*FOUND, ("failed", "Fault")]]
    assert [(e.text, e.code) for e in corpus.account] == [("feed pump", "prodigy_replaced")]
    sentences = read([task | {"id": "r", "text": text} for text in "ab"])
    assert [each.id for each in sentences.documents] == ["r", "r#2"]


def test_prodigys_word_pieces_are_no_quote(read, phrases):
    tokens = [{"text": "pu", "start": 5, "end": 7}, {"text": "##mp", "start": 7, "end": 9}]
    spans = [PUMP | {"token_start": 0, "token_end": 1}]
    assert phrases(read([{"text": TEXT, "tokens": tokens, "spans": spans}])) == [FOUND]


def test_label_studios_taxonomy_can_be_cut_to_a_level(read, phrases):
    value = {"start": 5, "end": 9, "taxonomy": [["Part", "Pump", "Feed"], ["Part", "Spare"]]}
    tasks = [{"data": {"text": TEXT}, "annotations": [annotation(value)]}]
    assert phrases(read(tasks, label_level=2)) == [[("pump", "Part/Pump"), ("pump", "Part/Spare")]]
    corpus = read(tasks, label_level=1)
    assert (phrases(corpus), [event.code for event in corpus.account]) == ([FOUND], ["duplicate"])


def test_a_regions_choices_and_notes_are_no_spans(read, phrases):
    details = [{"start": 5, "end": 9} | each for each in ({"choices": ["x"]}, {"text": ["a note"]})]
    corpus = read([{"data": {"text": TEXT}, "annotations": [annotation(*details, region())]}])
    assert (phrases(corpus), corpus.account) == ([FOUND], [])


def test_a_task_may_have_several_texts(read, phrases):
    results = [{"to_name": "t", "value": region(0, 4, "pump")}, {"to_name": "b", "value": region()}]
    data = {"title": "pump log", "body": TEXT}
    tasks = [{"data": data, "annotations": [{"result": each}]} for each in ([], results)]
    corpus = read(tasks)
    assert [each.id for each in corpus.documents] == ["1:title", "1:body", "2:title", "2:body"]
    assert [each.spans[0].start for each in corpus.documents[2:]] == [0, 5]
    corpus = read(tasks, text_key="body")
    assert (phrases(corpus), [e.code for e in corpus.account]) == ([[], FOUND], ["other_text"])


def test_guesses_that_an_earlier_release_wrote_as_annotations(read):
    result = {"id": "span1", "value": region(), "score": 0.12}
    (document,) = read([{"data": {"text": TEXT}, "annotations": [{"result": [result]}]}]).documents
    assert (document.spans, document.guesses) == (None, (Span(5, 9, "Part"),))
