"""Step 2: join each corpus's spans with those that the other's model found in it."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter

from tagloom.models.sharing.joint import Side, label_from
from tagloom.text.document import Document, Span


def overlapping(spans: Sequence[Span], span: Span) -> Sequence[Span]:
    """Those of `spans`, which are sorted and disjoint, that share a character with `span`."""
    first = bisect_right(spans, span.start, key=attrgetter("end"))
    return spans[first : bisect_left(spans, span.end, key=attrgetter("start"))]


def join_spans(gold: Sequence[Span], predicted: Sequence[Span], side: Side) -> tuple[Span, ...]:
    """Gold boundaries win: a gold span pairs with the prediction that covers most of it.

    A prediction that meets no gold span pairs with O.
    """
    joint = []
    for span in gold:
        partner = max(
            overlapping(predicted, span),
            key=lambda other: min(span.end, other.end) - max(span.start, other.start),
            default=None,
        )
        label = label_from(side, span.label, partner.label if partner else None)
        joint.append(span.renamed(label))
    joint += [
        replace(span, label=label_from(side, None, span.label), score=None)
        for span in predicted
        if not overlapping(gold, span)
    ]
    return tuple(sorted(joint))


def join_documents(
    gold: Iterable[Document], predicted: Iterable[Document], side: Side
) -> list[Document]:
    return [
        replace(document, spans=join_spans(document.spans or (), other.spans or (), side))
        for document, other in zip(gold, predicted, strict=True)
    ]


def label_counts(documents: Iterable[Document]) -> Counter[str]:
    return Counter(span.label for document in documents for span in document.spans or ())
