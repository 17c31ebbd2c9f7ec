"""Whatever the models predict, every step leaves both corpora restorable."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagloom.core.errors import TagloomError
from tagloom.models.predictions import SentencePrediction
from tagloom.models.sharing.agreement import adopt, replace_rejected
from tagloom.models.sharing.candidates import join_documents, label_counts
from tagloom.models.sharing.correction import correct_spans
from tagloom.models.sharing.joint import SIDES, check_reversible, label_name, parse_label, project
from tagloom.text.document import Document, Sentence, Span
from tagloom.text.tags import spans_to_tags, tag_set, tags_to_spans
from tagloom.text.words import word_spans
from tests.linked import linked_reports

# Both schemes draw on these, so their labels share names.
LABELS = ["PER", "O", "|", "PER|O", "a\\", "\\|", "部 品"]
WORDS = 9
SENTENCE = Sentence(("w",) * WORDS, tuple((n, n + 1) for n in range(WORDS)))
halves = st.none() | st.sampled_from(LABELS) | st.text("O|\\a\n", min_size=1)


def documents(labels):
    """Spans of any length, which often touch, and whose boundaries differ between draws."""
    tags = st.lists(st.sampled_from(["O", "O", *tag_set(labels)]), min_size=WORDS, max_size=WORDS)
    return tags.map(lambda drawn: Document(1, "w" * WORDS, tags_to_spans(drawn), (SENTENCE,)))


def assert_restorable(joint, gold, side):
    assert project([joint], side) == [gold]
    # It also survives as tags, which is how a learner gets it.
    [spans] = word_spans(joint)
    assert tags_to_spans(spans_to_tags(spans, WORDS)) == joint.spans


@given(halves, halves)
def test_a_name_gives_back_its_pair(a, b):
    assert parse_label(label_name(a, b)) == (a, b)


def test_plain_labels_have_plain_names():
    assert [label_name("PER", "MISC"), label_name(None, "DATE")] == ["PER|MISC", "O|DATE"]


@given(st.data(), st.sampled_from(SIDES), st.floats(0, 1))
def test_every_step_is_reversible(data, side, threshold):
    labels = st.lists(st.sampled_from(LABELS), min_size=1, max_size=3, unique=True)
    own, other = data.draw(labels), data.draw(labels)
    gold = data.draw(documents(own))
    [joint] = join_documents([gold], [data.draw(documents(other))], side)
    assert_restorable(joint, gold, side)

    counts = label_counts([joint])
    adopted = adopt({label: data.draw(st.floats(0, 1)) for label in counts}, counts, threshold)
    tags = tag_set(other)
    marginals = np.random.default_rng(data.draw(st.integers(0, 99))).random((WORDS, len(tags)))
    [joint], _ = replace_rejected([joint], side, adopted, tags, [SentencePrediction((), marginals)])
    assert_restorable(joint, gold, side)
    assert set(label_counts([joint])) <= adopted

    predicted = data.draw(documents(sorted(counts)))
    joint = replace(joint, spans=correct_spans(joint.spans, predicted.spans, side))
    assert_restorable(joint, gold, side)


@pytest.mark.parametrize(
    "spans",
    [[], [Span(0, 1, "X|Y")], [Span(0, 2, "Y|X")], [Span(0, 2, "X|Y"), Span(2, 3, "X|O")]],
)
def test_the_check_catches_a_lost_moved_renamed_or_added_span(spans):
    gold = Document("d7", "www", (Span(0, 2, "X"),))
    check_reversible([replace(gold, spans=(Span(0, 2, "X|Y"), Span(2, 3, "O|Y")))], [gold], "a")
    with pytest.raises(TagloomError, match=r"Corpus A cannot be restored.*'d7'"):
        check_reversible([replace(gold, spans=tuple(spans))], [gold], "a")


def test_the_check_catches_a_lost_document():
    with pytest.raises(TagloomError, match="0 documents, not 1"):
        check_reversible([], [Document(1, "w", ())], "b")


def test_a_corpus_with_relations_can_be_shared():
    gold = linked_reports(2, 1)
    joint = join_documents(gold, [replace(each, spans=()) for each in gold], "a")
    check_reversible(joint, gold, "a")
    with pytest.raises(TagloomError, match="differs"):
        check_reversible([replace(each, spans=each.spans[1:]) for each in joint], gold, "a")
