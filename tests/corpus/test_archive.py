from hypothesis import given
from hypothesis import strategies as st

from tagloom.corpus.archive import LONGEST, draw
from tagloom.text.document import Document
from tagloom.text.parts import text_key


@given(st.lists(st.text("abAB ", min_size=1, max_size=30), min_size=1), st.integers(50, 400))
def test_a_sample_is_the_lowest_hashes_that_fit_in_any_order(texts, room):
    drawn = draw((Document(n, text) for n, text in enumerate(texts)), room)
    firsts = {text_key(text): text for text in reversed(texts)}
    expected = []
    for key in sorted(firsts):
        if (room := room - len(firsts[key]) - 20) < 0:
            break
        expected.append(firsts[key])
    assert [each.text for each in drawn] == expected


def test_a_huge_document_is_drawn_in_parts_that_end_with_a_sentence():
    text = "".join(f"Pump {number} tripped. " for number in range(4000))
    parts = [each.text for each in draw([Document(1, text)])]
    assert "".join(sorted(parts, key=text.index)) == text
    assert all(
        len(part) <= LONGEST and part.rstrip().endswith(".") for part in parts if part.strip()
    )
