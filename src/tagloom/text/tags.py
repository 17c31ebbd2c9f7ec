"""Word spans to BIO tags, and tags of any common scheme back to word spans."""

import re
from collections.abc import Iterable, Sequence

from tagloom.text.document import Span

OUTSIDE = "O"
TAG = re.compile(r"O|[BIES]|[BIESLUM][-_]\S.*|[LU]")
UNTYPED_LABEL = "ENTITY"  # for bare B and I tags
_OPENERS = frozenset("BSU")
_CLOSERS = frozenset("ELSU")


def tag_set(labels: Iterable[str]) -> list[str]:
    """O, then B and I of each label: label `n` has tags `2n + 1` and `2n + 2`."""
    return [OUTSIDE, *(f"{prefix}-{label}" for label in labels for prefix in "BI")]


def spans_to_tags(spans: Iterable[Span], length: int) -> list[str]:
    """BIO tags for word spans that do not overlap."""
    tags = [OUTSIDE] * length
    for span in spans:
        tags[span.start : span.end] = [f"I-{span.label}"] * (span.end - span.start)
        tags[span.start] = f"B-{span.label}"
    return tags


def tags_to_spans(tags: Sequence[str]) -> tuple[Span, ...]:
    """Read IOB1, BIO, BIOES or BILOU as conlleval does: a stray I or E opens a span."""
    spans = []
    start, open_label = 0, None
    for index, tag in enumerate(tags):
        prefix = tag[0]
        label = None if tag == OUTSIDE else tag[2:] or UNTYPED_LABEL
        if open_label is not None and (label != open_label or prefix in _OPENERS):
            spans.append(Span(start, index, open_label))
            open_label = None
        if label is not None:
            if open_label is None:
                start, open_label = index, label
            if prefix in _CLOSERS:
                spans.append(Span(start, index + 1, label))
                open_label = None
    if open_label is not None:
        spans.append(Span(start, len(tags), open_label))
    return tuple(spans)


def may_follow(previous: str, tag: str) -> bool:
    """Whether BIO allows `tag` straight after `previous`."""
    return not tag.startswith("I-") or (previous != OUTSIDE and previous[2:] == tag[2:])
