from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from benchmarks.pseudo import make_pseudo_corpora
from tagloom.evaluation.mcnemar import McNemar, compare_predictions
from tagloom.models.predictions import SentencePrediction
from tagloom.models.sharing.agreement import adopt, dice_by_label, replace_rejected
from tagloom.models.sharing.candidates import join_spans
from tagloom.models.sharing.conditions import true_joint
from tagloom.models.sharing.correction import correct_spans
from tagloom.models.sharing.joint import project
from tagloom.models.sharing.leakage import find_leaks, without_leaks
from tagloom.text.document import Document, Sentence, labels_of, sentences_of
from tagloom.text.tags import tag_set, tags_to_spans


def spans(tags):
    """A dash is O."""
    return tags_to_spans(["O" if tag == "-" else tag for tag in tags.split()])


def document(text, tags="", name=1):
    """Each character is a word, and a slash ends a sentence."""
    sentences, start = [], 0
    for part in text.split("/"):
        offsets = tuple((n, n + 1) for n in range(start, start + len(part)))
        sentences.append(Sentence(tuple(part), offsets))
        start += len(part) + 1
    return Document(name, text.replace("/", " "), spans(tags), tuple(sentences))


@pytest.mark.parametrize(
    ("gold", "predicted", "joint"),
    [
        ("B-P I-P -", "B-M I-M -", "B-P|M I-P|M -"),
        ("B-P - -", "- - B-M", "B-P|O - B-O|M"),
        ("- B-P -", "B-M I-M I-M", "- B-P|M -"),
        ("B-P I-P I-P", "B-L B-M I-M", "B-P|M I-P|M I-P|M"),
        ("B-P B-P", "B-M I-M", "B-P|M B-P|M"),
    ],
)
def test_gold_boundaries_win_a_join(gold, predicted, joint):
    assert join_spans(spans(gold), spans(predicted), "a") == spans(joint)


def test_a_is_on_the_left_in_both_corpora():
    assert join_spans(spans("B-M"), spans("B-P"), "b") == spans("B-P|M")


def test_agreement_is_the_dice_coefficient():
    first, second = document("abcd", "B-x B-x B-x B-y"), document("abcd", "B-x B-x I-x -")
    assert dice_by_label([(first, second)]) == {"x": 2 / 5, "y": 0}


def test_adoption_is_above_the_threshold_and_every_original_label_keeps_its_best():
    agreement = {"P|M": 0.8, "P|O": 0.4, "L|M": 0.3, "L|O": 0.1, "O|M": 0.2, "O|D": 0, "P|D": 0}
    assert adopt(agreement, Counter({"O|D": 5, "P|D": 1}), 0.4) == {"P|M", "L|M", "O|D"}


def test_a_rejected_label_becomes_the_likeliest_that_restores():
    joint = document("a/bc", "B-P|O - B-P|O B-O|M")
    marginals = np.array([[5, 1, 0, 3, 0], [5, 0, 3, 1, 1], [1, 0, 0, 9, 0]]) / 10  # O, L, M
    predictions = [SentencePrediction((), marginals[:1]), SentencePrediction((), marginals[1:])]
    [found], became = replace_rejected([joint], "a", {"P|L", "P|M"}, tag_set("LM"), predictions)
    assert found.spans == spans("B-P|M - B-P|L -")
    assert became == {"P|O": {"P|M": 1, "P|L": 1}, "O|M": {"O|O": 1}}


@pytest.mark.parametrize(
    ("current", "predicted", "corrected"),
    [
        ("B-P|L -", "B-P|M -", "B-P|M -"),
        ("B-P|L -", "B-Q|M -", "B-P|L -"),
        ("B-P|L -", "B-P|M I-P|M", "B-P|L -"),
        ("B-P|L -", "- B-O|M", "B-P|L B-O|M"),
        ("B-P|L -", "B-O|M I-O|M", "B-P|L -"),
        ("B-O|L -", "B-O|M I-O|M", "B-O|M I-O|M"),
        ("B-O|L -", "- -", "- -"),
        ("B-O|L -", "B-P|L -", "B-O|L -"),
    ],
)
def test_a_correction_is_taken_only_where_it_restores(current, predicted, corrected):
    assert correct_spans(spans(current), spans(predicted), "a") == spans(corrected)


def test_leaked_sentences_are_found_and_kept_out_with_their_spans():
    train = [document("ab/cd", "B-x - - B-y", "one"), document("e/f", "B-x", "two"), document("g")]
    scored = {"dev": [document("xy/ＡB", name="d")], "test": [document("ef", name="t")]}
    leaks = find_leaks(train, scored)
    found = [(leak.text, leak.other_split, leak.other_document) for leak in leaks]
    assert found == [("ab", "dev", "d"), ("e", "test", "t"), ("f", "test", "t")]
    kept = without_leaks(train, leaks)
    assert [sentence.words for sentence in sentences_of(kept)] == [("c", "d"), ("g",)]
    assert labels_of(kept) == ["y"]


@pytest.mark.parametrize(
    ("recipe", "in_a", "in_b"),
    [
        ("biased", "PER MISC ORG MISC", "MISC LOC ORG MISC"),
        ("detailed", "PER LOC ORG MISC", "MISC MISC MISC MISC"),
    ],
)
def test_pseudo_corpora_are_contiguous_halves_with_labels_hidden(recipe, in_a, in_b):
    tags = "B-PER B-LOC B-ORG B-MISC"
    whole = [document("abcd/efgh", f"{tags} - {tags}")]
    corpora = make_pseudo_corpora({"train": whole, "dev": whole, "test": []}, recipe)
    for side, text, labels in (("a", "a b c d", in_a), ("b", "e f g h", in_b)):
        [half] = corpora[side]["train"]
        assert (half.text, [span.label for span in half.spans]) == (text, labels.split())
        assert len(corpora[side]["dev"]) == 2
        assert project(true_joint([half]), side) == [half]
    assert true_joint(whole) is None


@given(st.integers(0, 3000), st.integers(1, 3000))
def test_mcnemar_is_the_exact_binomial_test(better, worse):
    assert McNemar(better, worse).p == pytest.approx(binomtest(better, better + worse).pvalue)


def test_mcnemar_counts_the_spans_on_which_two_taggers_differ():
    gold, old = document("abcde", "B-x B-x B-x - -"), document("abcde", "B-x - B-x B-x B-x")
    new = document("abcde", "B-x B-x - - B-x")
    assert compare_predictions([gold], [old], [new], "exact") == McNemar(better=2, worse=1)
    assert compare_predictions([gold], [old], [old], "exact").p == 1
