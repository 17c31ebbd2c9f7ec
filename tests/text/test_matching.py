import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval import metrics

from tagloom.evaluation.counts import score_system
from tagloom.text.document import Document, Span
from tagloom.text.matching import match_spans
from tagloom.text.scores import score_documents
from tagloom.text.tags import tags_to_spans

TEXT = "ab " * 16  # word n is characters 3n and 3n + 1
INK = [offset for offset, character in enumerate(TEXT) if character != " "]
SPAN = st.builds(
    lambda a, b, label: Span(min(a, b), max(a, b) + 1, label),
    st.sampled_from(INK),
    st.sampled_from(INK),
    st.sampled_from("XXY"),
)
SPANS = st.lists(SPAN, max_size=6).map(tuple)
TAGS = st.sampled_from(["O", "B-X", "I-X", "E-X", "S-X", "B-Y", "I-Y"])


def agree(gold, predicted, match):
    if match == "exact":
        return gold == predicted
    words = [list(range(span.start // 3, (span.end - 1) // 3 + 1)) for span in (gold, predicted)]
    left, right = (set(each[-5:] if match == "head" else each) for each in words)
    return gold.label == predicted.label and bool(left & right)


def most_pairs(gold, predicted, match):
    if not gold:
        return 0
    choices = [
        1 + most_pairs(gold[1:], predicted[:at] + predicted[at + 1 :], match)
        for at, span in enumerate(predicted)
        if agree(gold[0], span, match)
    ]
    return max([most_pairs(gold[1:], predicted, match), *choices])


@pytest.mark.parametrize("match", ["exact", "head", "overlap"])
@settings(max_examples=200)
@given(gold=SPANS, predicted=SPANS, copies=st.integers(0, 2))
def test_matching_is_one_to_one_and_as_large_as_brute_force(match, gold, predicted, copies):
    document, predicted = Document(1, TEXT, gold), predicted + gold[:copies]
    pairs = match_spans(document, predicted, match)
    assert all(agree(document.spans[g], predicted[p], match) for g, p in pairs)
    assert len(dict(pairs)) == len({p for _, p in pairs}) == most_pairs(gold, predicted, match)


@pytest.mark.parametrize("phrase", ["建屋の配管に亀裂", "亀裂が発生"])
def test_the_papers_example_of_head_match(phrase):
    text = "建屋の配管に亀裂が発生"
    gold = Document(1, text, (Span(3, 8, "T"),))
    predicted = [Span(text.index(phrase), text.index(phrase) + len(phrase), "T")]
    assert match_spans(gold, predicted, "head") == [(0, 0)]
    assert match_spans(gold, predicted, "exact") == []


def test_one_huge_document_in_which_every_span_meets_every_other():
    count = 10_000
    spans = tuple(Span(2 * n, 2 * count - 1, "X") for n in range(count))
    assert len(match_spans(Document(1, "a " * count, spans), spans, "overlap")) == count


@given(st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=8), min_size=1, max_size=5))
def test_exact_match_equals_seqeval(sentences):
    sides = [[[pair[side] for pair in sentence] for sentence in sentences] for side in (0, 1)]
    documents = [[Document(1, "x" * 8, tags_to_spans(tags)) for tags in side] for side in sides]
    scores = score_documents(*documents, "exact")
    assert scores.f1 == pytest.approx(metrics.f1_score(*sides, zero_division=0))
    assert scores.precision == pytest.approx(metrics.precision_score(*sides, zero_division=0))
    assert scores.recall == pytest.approx(metrics.recall_score(*sides, zero_division=0))


@settings(max_examples=20)
@given(pairs=st.lists(st.tuples(SPANS, SPANS), min_size=1, max_size=22))
def test_counts_by_unit_add_up_to_the_scores(pairs):
    text = "ab ab\n" * 8
    gold, predicted = ([Document(1, text, pair[side]) for pair in pairs] for side in (0, 1))
    system = score_system({"test": gold, "dev": []}, {"7": {"test": predicted}}, "overlap")
    assert system.scores("test", "7") == score_documents(gold, predicted, "overlap")
    assert system.splits["test"].unit == ("document" if len(pairs) >= 20 else "block")
    assert list(system.splits) == ["test"]
