import json
import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from tagloom.core.errors import TagloomError
from tagloom.corpus.describe import corpus_counts
from tagloom.corpus.prepare import prepare_corpus
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import Source, load_sources, read_sources, save_sources
from tagloom.text.document import Document, Sentence, Span, sentences_of
from tagloom.text.parts import SOURCE_START, source_id
from tagloom.text.spans import fit_for_training


def report(number, sentences=1, **meta):
    lines = [f"Pump {number:04}x{line:03} tripped." for line in range(sentences)]
    spans = tuple(Span(23 * line, 23 * line + 4, "Part") for line in range(sentences))
    return Document(f"r{number}", " ".join(lines), spans, meta=meta, file="in.jsonl", line=number)


def prepared(train, *, fill_splits=True, others=None, **settings):
    given_splits = {"train": train, **(others or {})}
    sources = {split: Source(split, "tagloom", list(each)) for split, each in given_splits.items()}
    return prepare_corpus(sources, CorpusSettings(**settings), fill_splits=fill_splits)


def places(corpus):
    return {each.id: split for split, documents in corpus.splits.items() for each in documents}


def test_shares_hold_and_adding_or_shuffling_documents_moves_none():
    documents = [report(number) for number in range(1000)]
    before = places(prepared(documents[:60]))
    random.Random(0).shuffle(documents)
    after = places(prepared(documents))
    assert before.items() <= after.items()
    assert 120 < list(after.values()).count("dev") < 180
    assert 120 < list(after.values()).count("test") < 180


def test_identical_texts_land_together():
    first = [report(number) for number in range(50)]
    copies = [Document(f"{each.id}copy", each.text.upper() + " ", each.spans) for each in first]
    where = places(prepared(first + copies))
    assert all(where[each.id] == where[f"{each.id}copy"] for each in first)


def test_few_documents_are_split_in_blocks_that_lead_back_to_their_source():
    whole = report(1, sentences=205)
    corpus = prepared([whole])
    assert all(corpus.splits.values())
    assert sorted(len(each.sentences) for each in corpus.documents) == [5] + [10] * 20
    assert {source_id(each) for each in corpus.documents} == {"r1"}
    restored = [
        Span(span.start + each.meta[SOURCE_START], span.end + each.meta[SOURCE_START], span.label)
        for each in corpus.documents
        for span in each.spans
    ]
    assert sorted(restored) == list(whole.spans)
    assert places(corpus).items() <= places(prepared([whole, report(2, sentences=50)])).items()


@pytest.mark.parametrize(("documents", "sentences"), [(1, 3), (1, 12), (3, 1), (4, 2), (20, 1)])
def test_no_split_is_left_empty(documents, sentences):
    for first in range(0, 400, 20):
        corpus = prepared([report(first + n, sentences) for n in range(documents)])
        assert all(corpus.splits.values())
        assert len(sentences_of(corpus.documents)) == documents * sentences


def test_only_the_missing_split_is_drawn_and_ids_become_unique():
    train, test = [report(n) for n in range(40)], [report(1), report(99)]
    corpus = prepared(train, others={"test": test})
    assert [each.id for each in corpus.splits["test"]] == ["test:r1", "r99"]
    assert source_id(corpus.splits["test"][0]) == "r1"
    assert len(corpus.splits["train"]) + len(corpus.splits["dev"]) == 40


def test_a_second_corpus_is_never_split():
    corpus = prepared([report(n) for n in range(40)], fill_splits=False)
    assert [len(each) for each in corpus.splits.values()] == [40, 0, 0]


def test_split_by_metadata():
    documents = [report(n, year=2019 + n % 4) for n in range(40)]

    def years(**split):
        corpus = prepared(documents, split={"by": "year", **split})
        return [{each.meta["year"] for each in held} for held in corpus.splits.values()]

    assert all(years())
    assert sum(map(len, years())) == 4
    assert years(dev_values=[2021], test_values=[2022]) == [{2019, 2020}, {2021}, {2022}]
    assert years(test_values=[2019])[2] == {2019}


@pytest.mark.parametrize(
    ("documents", "settings", "message"),
    [
        ([report(1, 2)], {}, "too few different sentences"),
        ([report(1), Document(2, "No. Span. Here.", ())], {}, "sentences with spans"),
        ([Document(1, "Raw text.")], {}, "no labelled text"),
        ([Document(1, "No spans.", ())], {}, "no spans to train on"),
        ([report(1, 9)], {"labels": ["part"]}, "`labels` names 'part'.*Part"),
        ([report(1, 9)], {"label_map": {"X": "Y"}}, "`label_map` names 'X'"),
        ([report(7, plant="a")], {"split": {"by": "year"}}, "in.jsonl:7.*'year'.*plant"),
        ([report(n, y=n % 2) for n in range(9)], {"split": {"by": "y"}}, "too few values of 'y'"),
        ([report(1, y=1)], {"split": {"by": "y", "dev_values": [2]}}, "y = '2'"),
    ],
)
def test_unusable_corpora_are_explained(documents, settings, message):
    with pytest.raises(TagloomError, match=message):
        prepared(documents, **settings)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"files": {"dev": "a"}}, "add `train`"),
        ({"split": {"dev": 0.5, "test": 0.5}}, "nothing to train on"),
        ({"split": {"dev_values": ["a"]}}, "need `by`"),
        ({"encoding": "utf-9"}, "not a text encoding"),
        ({"format": "pdf"}, "format must be one of"),
        ({"language": "jp"}, "not a language code"),
        ({"max_sentences": {"train": 0}}, "greater than 0"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(ValidationError, match=message):
        CorpusSettings(**settings)


def test_every_span_is_accounted_for(tmp_path):
    marks = [(0, 9, "Part"), (0, 9, "Unit"), (4, 9, "Part"), (10, 17, "Note"), (17, 23, "Part")]
    spans = [dict(zip(("start", "end", "label"), mark, strict=True)) for mark in marks]
    records = [{"text": "feed pump tripped again", "spans": spans}, {"text": "Not labelled"}]
    path = tmp_path / "in.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    settings = CorpusSettings(
        files={"train": str(path)}, label_map={"Unit": "Part"}, labels=["Part"]
    )
    save_sources(tmp_path / "read", read_sources(settings, "train"))
    corpus = prepare_corpus(load_sources(tmp_path / "read"), settings, fill_splits=False)
    assert corpus.splits["train"][0].spans == (Span(0, 9, "Part"), Span(18, 23, "Part"))
    fates = {(each.start, each.label): (each.outcome, each.reason) for each in corpus.account}
    assert fates[0, "Unit"] == ("left out", "repeats another span")
    assert fates[10, "Note"] == ("left out", "label not chosen")
    assert fates[4, "Part"][0] == "left out"  # trimmed, and then found to overlap
    assert "overlaps" in fates[4, "Part"][1]
    counts = corpus_counts(corpus, [])
    assert [counts["spans"][key] for key in ("read", "kept", "moved", "left_out")] == [5, 1, 1, 3]
    assert counts["unlabelled_documents"] == 1


def test_a_span_inside_a_given_token_is_widened_in_train_and_kept_in_test():
    sentence = Sentence(("feedpump", "fell"), ((0, 8), (9, 13)))
    document = Document(1, "feedpump fell", (Span(4, 8, "X"),), (sentence,))
    corpus = prepared([document], others={"dev": [document], "test": [document]})
    assert corpus.splits["train"][0].spans == (Span(0, 8, "X"),)
    assert corpus.splits["test"][0].spans == document.spans
    assert [(each.outcome, each.text) for each in corpus.account] == [("moved", "pump")]
    assert corpus_counts(corpus, [])["spans"]["unreachable"] == {"dev": 1, "test": 1}


def test_test_text_is_segmented_without_its_spans():
    document = Document(1, "feedpump fell", (Span(4, 8, "X"),))
    corpus = prepared([document], others={"dev": [document], "test": [document]})
    assert corpus.splits["train"][0].sentences[0].words == ("feed", "pump", "fell")
    assert corpus.splits["test"][0].sentences[0].words == ("feedpump", "fell")


@given(st.sets(st.tuples(st.integers(0, 20), st.integers(1, 8), st.sampled_from("XY"))))
def test_overlaps_give_way_to_the_longest(marks):
    spans = tuple(Span(start, start + size, label) for start, size, label in marks)
    account = []
    kept = fit_for_training(Document(1, "x" * 30, spans), account).spans
    assert all(left.end <= right.start for left, right in pairwise(kept))
    assert len(kept) + len(account) == len(spans)
    for lost in account:
        rivals = [span for span in kept if span.start < lost.end and lost.start < span.end]
        assert max(span.end - span.start for span in rivals) >= lost.end - lost.start


@pytest.mark.parametrize("limit", [1, 4, 6, 12, 99])
def test_a_slice_is_the_first_sentences(limit):
    documents = [report(n, sentences=4) for n in range(3)]
    corpus = prepared(documents, fill_splits=False, max_sentences={"train": limit})
    whole = sentences_of(prepared(documents, fill_splits=False).documents)
    assert sentences_of(corpus.documents) == whole[:limit]
    spans = corpus_counts(corpus, [])["spans"]
    assert (spans["read"], spans["kept"]) == (12, min(limit, 12))


def test_a_folder_of_split_folders_gives_those_splits(tmp_path):
    for name in ("train", "valid", "test"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "1.txt").write_text(name)
        (tmp_path / name / "1.ann").write_text(f"T1\tX 0 {len(name)}\t{name}\n")

    def texts(**files):
        sources = read_sources(CorpusSettings(files={"train": str(tmp_path), **files}), "train")
        return {split: source.documents[0].text for split, source in sources.items()}

    assert texts() == {"train": "train", "dev": "valid", "test": "test"}
    assert texts(test="elsewhere") == {"train": "train", "dev": "valid"}
    (tmp_path / "extra").mkdir()
    with pytest.raises(TagloomError, match="extra is named for no split"):
        texts()


def folds_of(corpus):
    return corpus.resampling.folds


def test_with_folds_every_document_trains_and_tests_and_more_move_none():
    documents = [report(number) for number in range(500)]
    before = folds_of(prepared(documents[:80], split={"folds": 5}))
    corpus = prepared(documents[::-1], split={"folds": 5})
    after = folds_of(corpus)
    assert len(after) == 500
    assert before.items() <= after.items()
    assert all(70 < list(after.values()).count(fold) < 130 for fold in range(5))
    assert list(corpus.resampling.scored) == ["cv"]
    assert [each.id for each in corpus.resampling.final.learns] == [e.id for e in documents[::-1]]


def test_copies_and_groups_share_a_fold():
    first = [report(number, plant=f"p{number % 9}") for number in range(60)]
    copies = [Document(f"{each.id}copy", each.text.upper(), each.spans) for each in first]
    folds = folds_of(prepared(first + copies, split={"folds": 5}))
    assert all(folds[each.id] == folds[f"{each.id}copy"] for each in first)
    folds = folds_of(prepared(first, split={"folds": 3, "by": "plant"}))
    assert len({(each.meta["plant"], folds[each.id]) for each in first}) == 9
    assert set(folds.values()) == {0, 1, 2}


def test_a_test_file_stays_out_of_the_folds_and_a_dev_file_replaces_them():
    train, own = [report(number) for number in range(40)], [report(n) for n in range(40, 50)]
    corpus = prepared(train, others={"test": own}, split={"folds": 5})
    scored = corpus.resampling.scored
    assert [each.id for each in scored["cv"]] == [each.id for each in train]
    assert folds_of(corpus).keys() == {each.id for each in train}
    assert [(each.id, each.meta) for each in scored["test"]] == [(e.id, {}) for e in own]
    with_dev = prepared(train, others={"dev": own}, split={"folds": 5})
    assert (list(with_dev.resampling.scored), folds_of(with_dev)) == (["dev", "test"], {})


def test_a_tiny_corpus_gets_fewer_folds_and_one_sentence_is_refused():
    assert sorted(folds_of(prepared(map(report, range(3)), split={"folds": 5})).values()) == [
        0,
        1,
        2,
    ]
    with pytest.raises(TagloomError, match="sentences"):
        prepared([report(1)], split={"folds": 5})


def test_dev_is_cut_around_its_spans_to_train_and_without_them_to_be_scored():
    dev = [Document("d", "The feedpump tripped.", (Span(8, 12, "Part"),))]
    corpus = prepared([report(n) for n in range(30)], others={"dev": dev}, split={"refit": True})
    learned, scored = corpus.resampling.final.learns, corpus.resampling.scored["dev"]
    assert sentences_of(learned)[-1].words == ("The", "feed", "pump", "tripped", ".")
    assert sentences_of(scored)[0].words == ("The", "feedpump", "tripped", ".")
