"""Random documents whose spans have ids, attributes and relations."""

from hypothesis import strategies as st

from tagloom.text.document import Document, Relation, Span

LABELS = ("Part", "Fault")
_WORDS = ("pump", "seal", "belt", "worn", "bent", "lost")
_ATTRIBUTES = st.dictionaries(st.sampled_from(("denied", "側")), st.booleans() | st.just("left"))


@st.composite
def linked_documents(draw, name="linked"):
    """Each word is four letters and a space, and the first always has a span."""
    words = draw(st.lists(st.sampled_from(_WORDS), min_size=2, max_size=8))
    places = sorted({0} | draw(st.sets(st.integers(0, len(words) - 1))))
    spans = tuple(
        Span(5 * at, 5 * at + 4, draw(st.sampled_from(LABELS)), None, f"T{at}", draw(_ATTRIBUTES))
        for at in places
    )
    ends = st.sampled_from([span.id for span in spans])
    links = st.builds(Relation, ends, ends, st.just("has"), st.none() | st.just(0.5))
    return Document(
        name,
        " ".join([*words, name]),
        spans,
        relations=draw(st.none() | st.lists(links, max_size=4, unique=True).map(tuple)),
        checked_for=draw(st.none() | st.just(frozenset({*LABELS, "Cause"}))),
    )


def details(document):
    """With what equality ignores."""
    relations = document.relations and [(each, each.score) for each in document.relations]
    return [span.row() for span in document.spans], relations, document.checked_for
