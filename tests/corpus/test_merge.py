"""The three-way merge, carrying spans to an edited text, and naming a place in a sheet."""

from hypothesis import given
from hypothesis import strategies as st

from tagloom.corpus.alignment import moves, similarity
from tagloom.corpus.merge import three_way
from tagloom.formats.mapping.phrase_cells import read_cell
from tagloom.formats.mapping.phrase_lines import PhraseFinder
from tagloom.text.document import Span

SPANS = st.frozensets(
    st.builds(
        lambda start, size, label: Span(start, start + size, label),
        st.integers(0, 12),
        st.integers(1, 3),
        st.sampled_from("AB"),
    ),
    max_size=4,
)
WORDS = ["pump", "Pump", "pumps", "a", "[a]", "【", "]", "ポンプ", "ﾎﾟﾝﾌﾟ", "ホ", "℃", ",", " ", "\n"]


@given(SPANS, SPANS, SPANS)
def test_each_span_follows_the_side_that_changed_it_unless_it_is_contested(base, ours, theirs):
    ours, theirs = base ^ ours, base ^ theirs
    merged = three_way(base, ours, theirs)
    assert merged == three_way(base, theirs, ours)
    for span in (base | ours | theirs) - merged.contested:
        side = theirs if (span in ours) == (span in base) else ours
        assert (span in merged.agreed) == (span in side)
    assert merged.contested <= ours ^ theirs
    for one in (ours ^ base) - (theirs ^ base):
        for other in (theirs ^ base) - (ours ^ base):
            if one.start < other.end and other.start < one.end:
                assert {one, other} <= merged.contested
    assert three_way(base, base, theirs).settled_by(base) == theirs


def test_deleting_a_span_that_the_other_side_reshaped_is_contested():
    old, new = Span(0, 4, "A"), Span(0, 9, "A")
    assert three_way(frozenset([old]), frozenset(), frozenset([new])).contested == {new}


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12), st.data())
def test_the_line_for_a_place_names_that_place_alone(words, data):
    text = "".join(words)
    edges = [len("".join(words[:count])) for count in range(len(words) + 1)]
    places = [(a, b) for a in edges for b in edges if a < b and text[a:b] == text[a:b].strip()]
    if places:
        chosen = data.draw(st.sets(st.sampled_from(places), max_size=3))
        finder = PhraseFinder(text)
        read = read_cell("\n".join(finder.line_for(*place) for place in chosen), finder)
        assert (read.places, read.mistakes) == (chosen, [])


@given(st.permutations(["belt", "duct", "fan", "gland", "hose", "joint", "key"]), st.data())
def test_a_span_stays_on_its_word_when_others_change(words, data):
    kept = data.draw(st.sampled_from(words))
    edits = st.sampled_from(["{}", "{}  ", "\r\n{}", "{}s", "9 {}"])
    edited = [w if w == kept else data.draw(edits).format(w) for w in words]
    old, new = " ".join(words), " ".join(edited)
    span = Span(old.index(kept), old.index(kept) + len(kept), "A")
    assert [new[each.start : each.end] for each in moves([span], old, new).values()] == [kept]


def test_a_span_covers_its_mended_word_and_goes_with_a_deleted_one():
    spans = [Span(2, 5, "A"), Span(6, 9, "B")]
    assert {*moves(spans, "A pum 123 fell", "The pump fell").values()} == {Span(4, 8, "A")}


def test_a_long_text_is_aligned_between_edits_at_both_ends():
    old = " ".join(f"word{n}" for n in range(20_000))
    new, at = f"First {old} last", old.index("word777 ")
    assert {*moves([Span(at, at + 7, "A")], old, new).values()} == {Span(at + 6, at + 13, "A")}
    assert similarity(old, new) > 0.99 > 0.5 > similarity("Fan stuck", "Oil leak")
