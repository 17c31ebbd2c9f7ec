"""Random documents whose spans have ids, attributes and relations."""

import random
from dataclasses import replace

from hypothesis import strategies as st

from tagloom.text.details import details_of
from tagloom.text.document import Document, Relation, Span
from tests.tiny import FAULTS, FILLERS, PARTS, document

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


def details(marked):
    """With what equality ignores."""
    relations = marked.relations and [(each, each.score) for each in marked.relations]
    return [span.row() for span in marked.spans], relations, marked.checked_for


def meaning(marked):
    """What every format must keep, whatever ids it gives."""
    return marked.spans, set(details_of(marked)), marked.relations is None


def linked_reports(count, seed):
    """A fault is in the part before it, unless "from" and another part follow it."""
    chance, documents = random.Random(seed), []
    for number in range(count):
        sentences, spans, links = [], [], []
        for _ in range(2):
            is_gone, is_from = chance.random() < 0.3, chance.random() < 0.5
            words = ["we", "saw", chance.choice(PARTS), "again" if is_gone else "that"]
            words += [chance.choice(FAULTS), "from" if is_from else "at", chance.choice(PARTS)]
            part, fault, other = (f"T{3 * len(spans) + at}" for at in range(3))
            state = {"state": "mended"} if is_gone else {}
            own = [Span(2, 3, "Part", id=part), Span(6, 7, "Part", id=other)]
            spans.append([*own, Span(4, 5, "Fault", id=fault, attributes=state)])
            links.append(Relation(fault, other if is_from else part, "in"))
            sentences.append([*words, chance.choice(FILLERS)])
        links.append(Relation("T1", "T4", "causes"))
        made = document(sentences, spans, f"{seed}-{number}")
        documents.append(replace(made, relations=tuple(links)))
    return documents
