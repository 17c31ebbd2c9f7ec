"""Whatever the corpus and the settings, a score comes from text that its tagger never saw."""

import random
import re
from collections import Counter
from itertools import chain
from string import ascii_lowercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagloom.core.errors import TagloomError
from tagloom.corpus.added import ADDED
from tagloom.corpus.describe import save_corpus
from tagloom.corpus.prepared import Prepared
from tagloom.corpus.resampling import tuning_rounds
from tagloom.corpus.splitting import in_folds
from tagloom.text.document import Document, Span
from tagloom.text.origin import ORIGIN, PICKED, RANDOM, only_trains
from tests.corpus.test_prepare import prepared

# Every version of a sentence starts with one name, by which the tests know its copies.
NAME = re.compile("zz[a-z]{6}", re.IGNORECASE)
SPLIT_SETTINGS = [
    {},
    {"dev": 0.3, "test": 0.3},
    {"refit": True},
    {"folds": 2},
    {"folds": 5},
    {"by": "plant"},
    {"by": "plant", "refit": True, "dev_values": ["p0"], "test_values": ["p1"]},
    {"by": "plant", "folds": 3},
    {"by": "plant", "folds": 3, "test_values": ["p1"]},
]
# Each is a file's number of documents. None gives each record a document of its own.
LAYOUTS = [None, 1, 6, 15]


def word(chance):
    return "".join(chance.choices(ascii_lowercase, k=6))


def new_sentence(chance):
    rest = [word(chance) for _ in range(chance.choice([2, 30]))]
    return " ".join([f"Zz{word(chance)}", "12", *rest]) + "."


def version_of(sentence, chance):
    words = sentence.split()
    versions = [sentence, sentence.upper(), sentence.replace("12", str(chance.randrange(99)))]
    if len(words) > 30:
        versions.append(" ".join([*words[:9], word(chance), *words[10:]]))
    return chance.choice(versions)


def labelled(name, sentences, **meta):
    text = "\n".join(sentences)
    spans = tuple(Span(*found.span(), "Name") for found in NAME.finditer(text))
    return Document(name, text, spans, meta=meta)


def corpus_with_copies(seed, layout, sentences_a_record, added):
    """The user's own documents and the added ones. Both repeat records, exactly or nearly."""
    chance = random.Random(seed)

    def new_record():
        return [new_sentence(chance) for _ in range(sentences_a_record)]

    def copy_of(record):
        return [version_of(sentence, chance) for sentence in record]

    records = [new_record() for _ in range(20)]
    records += [copy_of(chance.choice(records)) for _ in range(10)]
    chance.shuffle(records)
    size = len(records) // (layout or len(records))
    own = [
        labelled(f"own{at}", chain(*records[at : at + size]), plant=f"p{at % 6}")
        for at in range(0, len(records), size)
    ]
    more = []
    for at, (origin, is_copy) in enumerate(added):
        records.append(copy_of(chance.choice(records)) if is_copy else new_record())
        plant = {} if origin == PICKED else {"plant": f"p{at % 6}"}
        more.append(labelled(f"added{at}", records[-1], **{ORIGIN: origin}, **plant))
    return own, more


def names_in(documents):
    return Counter(name.lower() for each in documents for name in NAME.findall(each.text))


def ids_of(documents):
    return [each.id for each in documents]


@pytest.mark.parametrize("split", SPLIT_SETTINGS, ids=str)
@settings(max_examples=25)
@given(
    seed=st.integers(0, 10_000),
    layout=st.sampled_from(LAYOUTS),
    sentences_a_record=st.integers(1, 3),
    added=st.lists(st.tuples(st.sampled_from([PICKED, RANDOM]), st.booleans()), max_size=8),
)
def test_no_fit_learns_a_copy_of_what_it_predicts_and_each_text_is_predicted_once(
    split, seed, layout, sentences_a_record, added
):
    # A value of `by` holds whole documents, so there it is the records that are copied.
    own, more = corpus_with_copies(
        seed, None if "by" in split else layout, sentences_a_record, added
    )
    corpus = prepared(own, others={ADDED: more} if more else {}, split=split)
    plan = corpus.resampling
    for fit in plan.fits:
        assert fit.learns
        assert set(ids_of(fit.learns)) <= set(ids_of(plan.train))
        assert names_in(fit.learns).keys().isdisjoint(names_in([*fit.predicts, *plan.test]))
    predicted = [*(each for fit in plan.rounds for each in fit.predicts), *plan.test]
    assert Counter(ids_of(predicted)) == dict.fromkeys(ids_of([*plan.held_out, *plan.test]), 1)
    assert not any(map(only_trains, predicted))
    assert names_in(own) <= names_in(corpus.documents)
    if "folds" in split:
        assert names_in(predicted) == names_in(e for e in corpus.documents if not only_trains(e))
    # Nothing is kept from a fit but what it predicts, and the copies of that.
    for fit in plan.fits:
        seen = names_in([*fit.learns, *fit.predicts, *plan.test])
        lost = names_in(corpus.documents).keys() - seen.keys()
        assert not lost


@given(st.integers(0, 10_000), st.sampled_from(LAYOUTS), st.booleans())
def test_the_folds_of_the_review_and_the_curve_keep_copies_together(seed, layout, test_picked):
    own, more = corpus_with_copies(seed, layout, 1, [(PICKED, True), (PICKED, False)])
    train = prepared([*own, *more], fill_splits=False).splits["train"]
    plan = in_folds(train, 3, test_picked=test_picked)
    for fit in plan.rounds:
        assert names_in(fit.learns).keys().isdisjoint(names_in(fit.predicts))
    predicted = names_in(each for fit in plan.rounds for each in fit.predicts)
    assert predicted == names_in([*own, *more] if test_picked else own)


def test_a_heading_that_every_document_has_keeps_no_added_one_from_training():
    chance = random.Random(0)

    def headed(name):
        return labelled(name, ["Shift report.", *(new_sentence(chance) for _ in range(3))])

    own, more = ([headed(f"{name}{at}") for at in range(8)] for name in ("own", "added"))
    for fit in prepared(own, others={ADDED: more}, split={"folds": 3}).resampling.rounds:
        assert set(ids_of(more)) <= set(ids_of([*fit.learns, *fit.predicts]))


@pytest.mark.parametrize("folds", [0, 3])
def test_groups_that_all_hold_the_same_texts_are_refused(folds):
    sentences = [new_sentence(random.Random(seed)) for seed in range(5)]
    own = [labelled(f"{by}{s}", [s], person=by) for by in "abc" for s in sentences]
    with pytest.raises(TagloomError, match="too few different sentences"):
        prepared(own, split={"by": "person", "folds": folds})


@pytest.mark.parametrize("split", [{}, {"refit": True}, {"folds": 3}], ids=str)
def test_the_rounds_come_back_from_their_folder(split, tmp_path):
    corpus = prepared(corpus_with_copies(1, 6, 2, [])[0], split=split)
    save_corpus(tmp_path / "corpus", corpus)

    def described(plan):
        fits = [(fit.name, fit is plan.final, [*fit.learns], [*fit.predicts]) for fit in plan.fits]
        return fits, plan.scored, plan.folds

    assert described(Prepared(tmp_path / "corpus").resampling) == described(corpus.resampling)


def test_no_fold_tunes_on_itself_and_the_final_fit_tunes_on_all():
    assert [tuning_rounds(fit, 3) for fit in range(4)] == [[1, 2], [0, 2], [0, 1], [0, 1, 2]]
    assert tuning_rounds(0, 1) == tuning_rounds(1, 1) == [0]
