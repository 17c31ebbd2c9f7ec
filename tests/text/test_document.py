"""A span's identity, and the relations that depend on it."""

import pickle
from dataclasses import fields, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagloom.corpus.added import as_version
from tagloom.corpus.merge import Version
from tagloom.corpus.prepare import prepare_corpus
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import Source
from tagloom.corpus.splitting import units_of
from tagloom.formats.convert import convert_corpus
from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.text.document import Document, Fix, Guesses, Relation, Span
from tagloom.text.parts import SOURCE_START, blocks, excerpt
from tagloom.text.segment import segment
from tagloom.text.spans import fit_for_training, with_chosen_labels
from tagloom.text.store import load_documents, save_documents
from tagloom.text.words import in_layer, with_word_spans, word_spans
from tests.linked import details, linked_documents, meaning

PUMP, WORN = Span(0, 4, "Part", id="a"), Span(5, 9, "Fault", id="b", attributes={"denied": True})
HAS = Relation("a", "b", "has")
LINKED = Document(1, "pump worn", (PUMP, WORN), relations=(HAS,))


def test_id_and_attributes_change_neither_equality_nor_repr():
    plain = Span(5, 9, "Fault")
    assert (plain, hash(plain)) == (WORN, hash(WORN))
    assert not plain < WORN and not plain > WORN
    assert repr(WORN) == "Span(start=5, end=9, label='Fault', score=None)"
    assert pickle.loads(pickle.dumps(WORN)).row() == WORN.row()


def test_the_quick_copies_forget_no_field():
    sentences = segment(LINKED, "en").sentences
    given = (1, "pump worn", (PUMP, WORN), (), {"a": 1}, "f", 2, (WORN,), (Fix((), (), ""),))
    full = Document(*given, (HAS,), frozenset({"Part"}))

    def values(document):
        return [getattr(document, each.name) for each in fields(document)]

    assert all(each is not None for each in values(full))
    assert values(full.with_sentences(sentences)) == values(replace(full, sentences=sentences))
    guessed = replace(full, spans=None, guesses=(PUMP,), fixes=(), relations=None, checked_for=None)
    assert values(full.with_guesses(Guesses([PUMP]))) == values(guessed)


def test_predicted_spans_keep_no_relation_even_where_they_are_right():
    assert replace(LINKED, spans=(Span(0, 4, "Part"), Span(5, 9, "Fault"))).relations == ()
    assert replace(LINKED, spans=None).relations is None
    assert replace(LINKED, spans=None, guesses=LINKED.spans).relations == (HAS,)


def test_an_id_that_names_two_spans_is_refused():
    with pytest.raises(ValueError, match="same id"):
        replace(LINKED, spans=(PUMP, WORN, PUMP.renamed("Other")))


def test_a_span_that_is_left_out_of_a_layer_takes_its_relations_along():
    nested = segment(replace(LINKED, spans=(PUMP, WORN, Span(0, 9, "Event", id="c"))), "en")
    assert fit_for_training(nested, []).relations == ()
    assert fit_for_training(nested, [], layers=2).relations == (HAS,)
    assert [in_layer([nested], layer)[0].relations for layer in (0, 1)] == [(), (HAS,)]


def test_of_two_spans_that_a_map_joins_the_first_stays():
    twice = replace(LINKED, spans=(PUMP, WORN, Span(5, 9, "Wear", id="c")))
    version = Version.of(twice, ()).renamed(lambda label: label.replace("Wear", "Fault"))
    assert details(as_version(twice, version)) == details(LINKED)


@given(linked_documents(), st.integers(0, 4), st.integers(1, 4))
def test_a_relation_lasts_exactly_as_long_as_both_its_ends(document, first, count):
    start, end = 5 * first, 5 * (first + count)
    edited = Version.of(document, ()).on("So, " + document.text.replace("pump ", ""))
    by_id = {span.id: span for span in document.spans}
    for changed in (
        excerpt(document, start, end),
        with_chosen_labels(document, ["Part"], []),
        as_version(document, edited),
    ):
        ids = {span.id for span in changed.spans}
        assert all(span.attributes == by_id[span.id].attributes for span in changed.spans)
        assert (changed.relations is None) == (document.relations is None)
        kept = [each for each in document.relations or () if {each.head, each.tail} <= ids]
        assert sorted(changed.relations or ()) == sorted(kept)


@given(linked_documents(), st.integers(1, 3))
def test_a_long_document_is_cut_only_where_no_relation_crosses(document, size):
    document = replace(document, text=document.text.replace(" ", "\n"))  # a sentence for each word
    starts = {span.id: span.start for span in document.spans}
    links = [sorted((starts[r.head], starts[r.tail])) for r in document.relations or ()]
    free = [
        at for at in range(0, len(document.text) - 5, 5) if not any(a < at <= b for a, b in links)
    ]
    parts = list(blocks(document, size, "en"))
    assert [part.meta.get(SOURCE_START, 0) for part in parts] == free[::size]
    for pieces in (parts, [unit.document for unit in units_of([document], [], 9, "en")]):
        assert {r for each in pieces for r in each.relations or ()} == {*(document.relations or ())}


def test_the_attributes_of_guesses_survive_a_file(tmp_path):
    write_corpus(tmp_path / "a.jsonl", [Document(1, "pump worn", guesses=(WORN,))])
    assert read_corpus(tmp_path / "a.jsonl").documents[0].guesses[0].row() == WORN.row()


@given(linked_documents())
def test_details_survive_files_converting_preparing_and_word_spans(tmp_path_factory, document):
    path = tmp_path_factory.getbasetemp() / "linked.jsonl"
    write_corpus(path, [document])
    convert_corpus(path, converted := path.with_name("converted.jsonl"), ReadOptions())
    (read,) = read_corpus(converted).documents
    sources = {split: Source(split, "tagloom", [read]) for split in ("train", "test")}
    splits = prepare_corpus(sources, CorpusSettings(language="en"), fill_splits=False).splits
    save_documents(path, [*splits["train"], *splits["test"]])
    train, test = load_documents(path)
    assert details(read) == details(document)
    for each in (read, train, test, *with_word_spans([train], word_spans(train))):
        assert (meaning(each), each.checked_for) == (meaning(document), document.checked_for)
        assert "tagloom_checked_for" not in each.meta
