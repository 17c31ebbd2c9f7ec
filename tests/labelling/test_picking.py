from collections import Counter
from math import log2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagloom.labelling import picking, search
from tagloom.labelling.picking import Doubts, in_order_of_worth
from tagloom.labelling.search import Search
from tagloom.tagging.model import Model
from tagloom.text.document import Document
from tagloom.text.origin import only_trains
from tests.tagging.conftest import STORED_MODEL

counts = st.dictionaries(st.sampled_from("abcde"), st.integers(0, 50)).map(Counter)
doubts = st.builds(
    Doubts, st.dictionaries(st.sampled_from("abcde"), st.floats(0, 1)), st.integers(1, 9)
)


@given(st.lists(doubts, max_size=7), counts, counts)
def test_each_pick_is_the_best_of_those_that_are_left(candidates, labelled, archive):
    picked, left = Counter(), set(range(len(candidates)))

    def gain(at):
        return sum(
            doubt
            * log2(2 + min(archive[word], picking.COMMON))
            * picking.REPEAT ** picked[word]
            / (1 + labelled[word]) ** picking.FAMILIAR
            for word, doubt in candidates[at].by_word.items()
        ) / (candidates[at].words + picking.OPENING_COST)

    for at in in_order_of_worth(candidates, labelled, archive):
        assert gain(at) == pytest.approx(max(map(gain, left)))
        left.remove(at)
        picked.update(candidates[at].by_word.keys())
    assert not left


def batch(texts, count, model=None):
    documents = (Document(number, text) for number, text in enumerate(texts))
    return Search(model, "en", Counter(), set()).batch(documents, count)


def test_a_first_batch_is_varied_and_a_fifth_of_it_is_random():
    rare = [f"{word} hose {word}ed" for word in ("burst", "kink", "crack", "chafe", "melt", "foul")]
    found = batch([*(f"pump {n} is ok" for n in range(300)), *rare * 2], 20)
    assert len({each.text for each in found}) == 20
    assert [sum(map(only_trains, half)) for half in (found[:10], found[10:])] == [8, 8]
    picked = {each.text for each in found if only_trains(each)}
    assert {
        text for text in rare if not search.is_kept_for_drawing(search.text_key(text))
    } <= picked


def test_a_shortlist_that_is_pruned_on_the_way_picks_the_same(monkeypatch):
    texts = [f"The {part} {n} tripped." for n in range(700) for part in ("feed pump", f"gizmo{n}")]
    whole = batch(texts, 5, Model(STORED_MODEL))
    monkeypatch.setattr(search, "SHORTLIST", 200)
    assert batch(texts, 5, Model(STORED_MODEL)) == whole
