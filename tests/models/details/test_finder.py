"""Candidates and scorers for details, against brute force where there is one."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagloom.evaluation.counts import score_system
from tagloom.models.details.features import features_of
from tagloom.models.details.finder import DetailFinder, guesses_of
from tagloom.models.details.nearest import nearest_links
from tagloom.models.details.pairs import Pairs
from tagloom.models.details.schema import Choice, Schema
from tagloom.text.denial.marking import Cues
from tagloom.text.details import ATTRIBUTE, CHECKED_TOPICS, RELATION, details_of, with_attributes
from tagloom.text.document import Document, Guesses, Span
from tagloom.text.reading import as_read
from tests.linked import linked_documents, linked_reports
from tests.tiny import document

CUES = Cues("en")
TRAIN, TEST = linked_reports(40, 1), linked_reports(20, 2)
SCHEMA = Schema.taught_by(TRAIN)
several = st.lists(linked_documents().map(lambda d: as_read(d, "en")), min_size=1, max_size=3)


def f1_of(guesses, kind, gold=TEST):
    found = list(map(Document.with_guesses, gold, guesses))
    return score_system({"": gold}, {"": {"": found}}, "exact", kind=kind).scores("", "").f1


@given(several, st.integers(0, 3))
def test_the_candidates_are_all_pairs_within_reach_whose_labels_were_linked(documents, reach):
    pairs = Pairs(documents, SCHEMA.model_copy(update={"span_reach": reach}), CUES)
    spans = [(number, span) for number, each in enumerate(documents) for span in each.spans]
    expected = [
        (h, t)
        for (h, (one, head)), (t, (other, _)) in product(enumerate(spans), repeat=2)
        if one == other and abs(h - t) <= reach and head.label == "Fault"
    ]
    assert list(zip(pairs.head, pairs.tail, strict=True)) == expected
    between = [
        sum(span.label == spans[t][1].label for _, span in spans[min(h, t) + 1 : max(h, t)])
        for h, t in expected
    ]
    assert pairs.between(pairs.tail).tolist() == between


@given(several)
def test_a_documents_features_do_not_depend_on_its_neighbours(documents):
    alone = [features_of(Pairs([each], SCHEMA, CUES)) for each in documents]
    assert np.array_equal(features_of(Pairs(documents, SCHEMA, CUES)), np.concatenate(alone))


def test_the_candidates_grow_with_a_documents_length():
    def count(sentences):
        spans = [[Span(0, 1, "Part"), Span(1, 2, "Fault")]] * sentences
        return len(Pairs([document([["fan", "stuck"]] * sentences, spans)], SCHEMA, CUES))

    assert count(2000) - count(1000) == count(3000) - count(2000) > 0


def test_it_learns_what_nearness_cannot_tell_and_across_sentences(tmp_path):
    DetailFinder.fitted(TRAIN, "en").save(tmp_path)
    found = list(DetailFinder.load(tmp_path).find(TEST, CUES))
    assert f1_of(found, RELATION) == f1_of(found, ATTRIBUTE) == 1
    pairs = Pairs(TEST, SCHEMA, CUES)
    nearest = guesses_of(pairs, nearest_links(Pairs(TRAIN, SCHEMA, CUES), pairs))
    assert 0.5 < f1_of(nearest, RELATION) < 0.85


def test_documents_that_nobody_checked_teach_nothing():
    unchecked = [
        replace(
            with_attributes(each, lambda name: False), relations=None, meta={CHECKED_TOPICS: []}
        )
        for each in linked_reports(200, 3)
    ]
    alone, among = (DetailFinder.fitted([*TRAIN, *more], "en").linear for more in ([], unchecked))
    assert np.array_equal(alone.weights, among.weights)


def test_a_relation_is_wrong_with_a_wrong_span_or_turned_round():
    (gold,) = one = TEST[:1]
    turned = tuple(replace(each, head=each.tail, tail=each.head) for each in gold.relations)
    relabelled = [span.renamed("Part") if span.id == "T1" else span for span in gold.spans]
    assert f1_of([Guesses(gold.spans, turned)], RELATION, one) == 0
    assert f1_of([Guesses(relabelled, gold.relations)], RELATION, one) == pytest.approx(1 / 3)


def test_a_few_labelled_denials_keep_what_the_cues_know():
    def finding(text, denied):
        span = Span(text.index("leak"), text.index("leak") + 4, "Fault", attributes={"Neg": denied})
        return as_read(Document(text, text, (span,)), "en")

    train = [finding(f"{word} leak at {n}", word == "No") for word in ("No", "A") for n in range(3)]
    test = [finding("It ran without a leak", True), finding("It had a leak", False)]
    found = DetailFinder.fitted(train, "en").find(test, CUES)
    assert [each.spans[0].attributes for each in found] == [{"Neg": True}, {}]


def test_codes_and_rare_values_are_not_learned():
    def coded(each):
        spans = (replace(s, attributes={"code": f"{each.id}-{s.label}"}) for s in each.spans)
        return replace(each, spans=tuple(spans), relations=None)

    documents = list(map(coded, TRAIN))
    assert details_of(documents[0]) and Schema.taught_by(documents) is None


@given(several, st.randoms(use_true_random=False), st.booleans())
def test_two_spans_are_linked_both_ways_only_if_the_corpus_does_so(documents, chance, one_way):
    ends = list(product(("Part", "Fault"), repeat=2))
    choice = Choice(kind=RELATION, label="in", name="in", value=None, ends=ends)
    schema = Schema(choices=[choice], span_reach=2, sentence_reach=9, one_way=one_way)
    pairs = Pairs(documents, schema, CUES)
    rows = zip(pairs.head.tolist(), pairs.tail.tolist(), strict=True)
    chances = {pair: chance.choice([0.1, 0.5, 0.75]) for pair in rows}
    expected = [
        (pairs.spans[h], pairs.spans[t])
        for (h, t), own in chances.items()
        if own > 0.25 and not (one_way and (chances[t, h], h) > (own, t))
    ]
    table = np.array([*chances.values()], np.float32).reshape(-1, 1)
    assert [(e.head, e.tail) for _, e in pairs.details(table, {RELATION: 0.25})] == expected


def test_whether_links_lead_both_ways_is_learned():
    def mutual(each):
        back = (replace(e, head=e.tail, tail=e.head) for e in each.relations)
        return replace(each, relations=(*each.relations, *back))

    assert SCHEMA.one_way and not Schema.taught_by(list(map(mutual, TRAIN))).one_way
