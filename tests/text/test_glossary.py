from hypothesis import given
from hypothesis import strategies as st

from tagloom.models.augment.view import NO_ORIGIN, Excerpt, View
from tagloom.models.neural.flags import glossary_flags
from tagloom.text.glossary import Glossary

WORD = st.text("ab", min_size=1, max_size=2)
TERMS = st.lists(st.text("ab", min_size=1, max_size=4), max_size=4)


@given(st.lists(WORD, max_size=8), TERMS, TERMS)
def test_marks_are_those_of_trying_every_stretch(words, first, second):
    expected, start = [], 0
    while start < len(words):
        ends = range(start + 1, len(words) + 1)
        end = max((e for e in ends if "".join(words[start:e]) in first + second), default=start + 1)
        labels = [n for n, own in enumerate((first, second)) if "".join(words[start:end]) in own]
        expected += [[2 * n + (at > start) for n in labels] for at in range(start, end)]
        start = end
    assert Glossary({"A": first, "B": second}).marks(words) == expected


def test_case_width_and_word_breaks_do_not_matter():
    glossary = Glossary({"Part": ["Feed Pump", "給水ポンプ"]})
    assert glossary.marks(["FEEDPUMP", "給水", "ﾎﾟﾝﾌﾟ", "feed"]) == [[0], [0], [1], []]


def test_a_view_that_starts_inside_a_term_keeps_its_marks():
    excerpts = (Excerpt((), 0, 1), Excerpt(("a", "feed", "pump", 7), 2, 4))
    flags = glossary_flags(Glossary({"Part": ["feed pump"]}), [View(excerpts, (NO_ORIGIN, 0, 1))])
    assert flags.tolist() == [[0, 0], [0, 1], [0, 0]]
