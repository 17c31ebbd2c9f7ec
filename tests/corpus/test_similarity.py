import random
from itertools import combinations
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagloom.corpus.similarity import NEAR, first_copies, near_copies, similarity

# A pair that is this alike shares no band about twice in a million.
SURE = 0.83
few_words = st.lists(st.sampled_from(["a", "A", "b", "c", "配管", "\ud800"]), max_size=8)
few_texts = st.lists(few_words, min_size=1, max_size=10)


def jaccard(one, other):
    def pairs(words):
        padded = [None, *(word.lower() for word in words), None]
        return {(padded[at], padded[at + 1]) for at in range(len(words) + 1)}

    return len(pairs(one) & pairs(other)) / len(pairs(one) | pairs(other))


def made_up_words(chance, count):
    return ["".join(chance.choices(ascii_lowercase, k=6)) for _ in range(count)]


@st.composite
def edited_texts(draw):
    """Unrelated long texts, and versions of a few of them with some words replaced or dropped."""
    chance = random.Random(draw(st.integers(0, 10_000)))
    texts = [made_up_words(chance, chance.randint(15, 60)) for _ in range(12)]
    for changes in draw(st.lists(st.integers(0, 4), max_size=10)):
        words = list(chance.choice(texts[:3] + texts[12:]))
        for _ in range(changes):
            at = chance.randrange(len(words))
            words[at : at + 1] = made_up_words(chance, chance.randint(len(words) < 15, 1))
        texts.append(words)
    return chance.sample(texts, len(texts))


def firsts_by_every_pair(texts, least):
    firsts = list(range(len(texts)))
    for one, other in combinations(range(len(texts)), 2):
        if jaccard(texts[one], texts[other]) >= least:
            low, high = sorted((firsts[one], firsts[other]))
            firsts = [low if each == high else each for each in firsts]
    return firsts


@given(few_words, few_words)
def test_similarity_is_the_jaccard_index_of_word_pairs(one, other):
    assert similarity(one, other) == similarity(other, one) == jaccard(one, other)


@given(few_texts, few_texts)
def test_whatever_is_found_is_near_and_measured_exactly(texts, among):
    for words, found in zip(texts, near_copies(texts, among), strict=True):
        assert all(NEAR <= each == jaccard(words, among[at]) for at, each in found.items())


@given(edited_texts())
def test_a_text_with_a_near_copy_is_never_missed(texts):
    asked, among = texts[::2], texts[1::2]
    for words, found in zip(asked, near_copies(asked, among), strict=True):
        best = max(jaccard(words, other) for other in among)
        assert best >= NEAR if found else best < SURE


@given(edited_texts())
def test_copies_are_joined_as_by_comparing_every_pair(texts):
    found = first_copies(texts)
    at_least, at_most = (firsts_by_every_pair(texts, least) for least in (SURE, NEAR))
    for place, first in enumerate(found):
        assert first == found.index(first)
        assert first == found[at_least[place]]
        assert at_most[place] == at_most[first]


def test_nearly_every_pair_at_the_threshold_is_found():
    chance = random.Random(0)
    texts = [made_up_words(chance, 11) for _ in range(1000)]
    edited = [[*words[:5], "changed", *words[6:]] for words in texts]
    assert NEAR < jaccard(texts[0], edited[0]) < NEAR + 0.02
    assert sum(at in found for at, found in enumerate(near_copies(edited, texts))) >= 995


@pytest.mark.parametrize("copy", ["PUMP 12 leaks", "ｐｕｍｐ １２ leaks", "pump 7 , leaks !"])
def test_case_width_punctuation_and_numbers_make_no_difference(copy):
    texts = ["fan stuck", "pump 12 leaks", "pump 12 trips", copy]
    assert first_copies([each.split() for each in texts]) == [0, 1, 2, 1]


def test_texts_of_one_template_are_joined_only_if_equal_and_the_others_as_ever():
    forms = [f"pump {number} leaks" for number in (1, 2, 3, 4, 1)]
    texts = [*forms, "fan 1 stuck", "fan 2 stuck"]
    assert first_copies([each.split() for each in texts]) == [0, 1, 2, 3, 0, 5, 5]


def test_no_text_and_texts_with_no_words():
    assert first_copies([]) == []
    assert first_copies([[], ["pump"], [], ["fan"]]) == [0, 1, 0, 3]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("replace the drive belt", "replace the drvie belt"),
        ("bucket tooth missing", "bucket tooth missing again"),
        ("cab door stuck open", "unit 12 cab door stuck open"),
        ("給水 ポンプ の 軸受 から 異音 あり", "給水 ポンプ の 軸受 から 異音 有"),
    ],
)
def test_a_short_text_with_a_slip_or_one_more_word_is_a_near_copy(one, other):
    texts = ["check oil level", "replace the mirror", "bucket pin worn", one, other]
    assert first_copies([each.split() for each in texts]) == [0, 1, 2, 3, 3]
