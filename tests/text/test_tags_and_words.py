import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagloom.core.files import atomic_folder, atomic_text
from tagloom.text.document import Document, Span
from tagloom.text.spans import fit_for_training
from tagloom.text.store import load_documents, save_documents
from tagloom.text.tags import spans_to_tags, tag_set, tags_to_spans
from tagloom.text.words import word_spans
from tests.tiny import document, reports


@pytest.mark.parametrize(
    "tags",
    [
        "I-PER B-PER I-PER O I-creative-work I-LOC",
        "B-PER B-PER I-PER O B-creative-work B-LOC",
        "S-PER B-PER E-PER O S-creative-work S-LOC",
        "U-PER B-PER L-PER O U-creative-work U-LOC",
    ],
    ids=["IOB1", "BIO", "BIOES", "BILOU"],
)
def test_one_sentence_in_every_scheme(tags):
    expected = (
        Span(0, 1, "PER"),
        Span(1, 3, "PER"),
        Span(4, 5, "creative-work"),
        Span(5, 6, "LOC"),
    )
    assert tags_to_spans(tags.split()) == expected


@given(st.lists(st.lists(st.sampled_from(tag_set(["a", "b-c"])), min_size=1), max_size=4))
def test_spans_survive_tags_and_characters(rows):
    spans = [tags_to_spans(row) for row in rows]
    for row, found in zip(rows, spans, strict=True):
        assert tags_to_spans(spans_to_tags(found, len(row))) == found
    assert word_spans(document([["語"] * len(row) for row in rows], spans)) == spans


def test_a_span_that_cuts_words_takes_those_that_it_touches():
    sentences = document([["feed", "pump"], ["fan", "belt"]])
    spans = (Span(2, 11, "a"), Span(15, 16, "b"))
    cut = Document("d", sentences.text, spans, sentences.sentences)
    assert word_spans(cut) == [(Span(0, 2, "a"),), (Span(0, 1, "a"), Span(1, 2, "b"))]


@pytest.mark.parametrize(
    ("spans", "kept"),
    [
        ([(0, 9), (0, 14)], [(0, 3)]),  # "drive fan" in "drive fan belt" leaves no "belt"
        ([(0, 9), (6, 19)], [(1, 4)]),
        ([(0, 9), (6, 14), (10, 14)], [(0, 2), (2, 3)]),
        ([(10, 14), (15, 19), (10, 19), (6, 9)], [(1, 2), (2, 4)]),
    ],
)
def test_of_overlapping_spans_the_longest_stays_whole_and_no_part_of_another(spans, kept):
    words = document([["drive", "fan", "belt", "worn"]])
    nested = Document("d", words.text, tuple(Span(*each, "x") for each in spans), words.sentences)
    assert word_spans(nested) == [tuple(Span(*each, "x") for each in kept)]


@given(st.lists(st.tuples(st.integers(0, 19), st.integers(1, 9), st.sampled_from("ab"))))
def test_dev_keeps_the_spans_that_training_would(placed):
    words = document([["oil", "seal", "of"], ["the", "fan", "x"], ["was", "worn"]])
    spans = tuple(Span(start, start + size, label) for start, size, label in placed)
    dev = Document("d", words.text, spans, words.sentences)
    assert word_spans(dev) == word_spans(fit_for_training(dev, []))


def test_the_store_keeps_everything(tmp_path):
    documents = [*reports(2, 1), Document(7, "a\u2028b\r\n", None, None, {"plant": "北"})]
    save_documents(tmp_path / "all.jsonl", documents)
    assert load_documents(tmp_path / "all.jsonl") == documents


def test_a_failed_write_leaves_the_old_output(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/kept").write_text("old")
    with pytest.raises(ZeroDivisionError), atomic_text(tmp_path / "out/kept") as stream:
        stream.write(f"new{1 / 0}")
    with pytest.raises(ZeroDivisionError), atomic_folder(tmp_path / "out") as draft:
        (draft / "kept").write_text(f"new{1 / 0}")
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["old"]
