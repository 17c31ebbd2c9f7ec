"""Carries another tool's predictions onto the gold documents.

Two files hold the same text when they have the same characters apart from white space. So
tokens, sentences and documents may be cut and joined differently on each side.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.text.details import Detail, carried, detailed, details_of
from tagloom.text.document import Document, Span
from tagloom.text.parts import place_at

_INK = re.compile(r"[^\s\ufeff]+")
_SHOWN = 40


def _ink(document: Document) -> str:
    return "".join(_INK.findall(document.text))


class _Ruler:
    """Between an offset in a text and its *rank*: the count of non-space characters before it."""

    def __init__(self, text: str) -> None:
        runs = [run.span() for run in _INK.finditer(text)]
        self._starts = [start for start, _ in runs]
        self._ranks = [0, *accumulate(end - start for start, end in runs)]
        self.size = self._ranks[-1]

    def rank(self, offset: int) -> int:
        run = bisect_right(self._starts, offset) - 1
        if run < 0:
            return 0
        return min(self._ranks[run] + offset - self._starts[run], self._ranks[run + 1])

    def offset(self, rank: int) -> int:
        run = bisect_right(self._ranks, rank) - 1
        return self._starts[run] + rank - self._ranks[run]


def align(gold: Sequence[Document], predicted: Sequence[Document]) -> list[Document]:
    """Each gold document with the predicted spans in place of its own.

    Gold documents that nobody labelled may be absent from the predictions; they get no spans.
    """
    gold_ink, predicted_ink = list(map(_ink, gold)), list(map(_ink, predicted))
    partners = _partners(gold, gold_ink, predicted, predicted_ink)
    absent = [index for index, partner in enumerate(partners) if partner is None]
    if len(gold) - len(absent) == len(predicted) and all(gold[i].spans is None for i in absent):
        return [
            _carried([document], [] if at is None else [predicted[at]])[0]
            for document, at in zip(gold, partners, strict=True)
        ]
    if "".join(gold_ink) == "".join(predicted_ink):
        return _carried(gold, predicted)
    by_id = {str(document.id): document for document in predicted}
    if by_id.keys() == {str(document.id) for document in gold}:
        predicted = [by_id[str(document.id)] for document in gold]
    raise TagloomError(_difference(gold, predicted))


def _partners(
    gold: Sequence[Document],
    gold_ink: Sequence[str],
    predicted: Sequence[Document],
    predicted_ink: Sequence[str],
) -> list[int | None]:
    """For each gold document, a predicted one with its text: of its id, or else the next."""
    by_id = {(str(each.id), predicted_ink[index]): index for index, each in enumerate(predicted)}
    partners = [by_id.get((str(each.id), ink)) for each, ink in zip(gold, gold_ink, strict=True)]
    if sum(partner is not None for partner in partners) == len(predicted):
        return partners
    # Some ids differ, so those that agree may do so by chance: go by text and order alone.
    waiting: dict[str, deque[int]] = defaultdict(deque)
    for index, ink in enumerate(predicted_ink):
        waiting[ink].append(index)
    return [waiting[ink].popleft() if waiting[ink] else None for ink in gold_ink]


def _carried(gold: Sequence[Document], predicted: Sequence[Document]) -> list[Document]:
    if len(gold) == len(predicted) == 1 and gold[0].text == predicted[0].text:
        return [replace(gold[0], spans=predicted[0].spans or (), relations=predicted[0].relations)]
    rulers = [_Ruler(document.text) for document in gold]
    firsts = [0, *accumulate(ruler.size for ruler in rulers)]
    found: list[list[Span]] = [[] for _ in gold]
    details: list[list[Detail]] = [[] for _ in gold]
    passed = 0
    for document in predicted:
        ruler, owners, places = _Ruler(document.text), dict[Span, int](), dict[Span, Span]()
        for span in document.spans or ():
            first = min(passed + ruler.rank(span.start), firsts[-1] - 1)
            last = max(passed + ruler.rank(span.end) - 1, first)
            at = bisect_right(firsts, first) - 1
            start = rulers[at].offset(first - firsts[at])
            # A span that runs into the next document ends past this one, where no gold span does.
            end = len(gold[at].text) + 1
            if last < firsts[at + 1]:
                end = rulers[at].offset(last - firsts[at]) + 1
            found[at].append(span.at(start, end))
            owners[span], places[span] = at, found[at][-1]
        for each in details_of(document):
            # A relation to a span of another document is wrong, as one to its own head is.
            is_parted = each.tail and owners[each.tail] != owners[each.head]
            each = replace(each, tail=each.head) if is_parted else each
            details[owners[each.head]] += carried([each], places.get)
        passed += ruler.size
    has_relations = any(each.relations is not None for each in predicted)
    guesses = (detailed(*each, has_relations) for each in zip(found, details, strict=True))
    return [
        replace(document, text=document.text + "\n", spans=tuple(spans), relations=relations)
        for document, (spans, relations) in zip(gold, guesses, strict=True)
    ]


def _difference(gold: Sequence[Document], predicted: Sequence[Document]) -> str:
    left, right = ("".join(map(_ink, side)) for side in (gold, predicted))
    unequal = (
        rank for rank, pair in enumerate(zip(left, right, strict=False)) if pair[0] != pair[1]
    )
    same = next(unequal, min(len(left), len(right)))
    return tr(
        "The gold file and the predictions do not hold the same text, even ignoring spacing. They "
        "first differ here:\n  gold: {gold}\n  predicted: {predicted}\nPredict on the gold file's "
        "own text, all of it and no more.",
        gold=_quote(gold, same),
        predicted=_quote(predicted, same),
    )


def _quote(documents: Sequence[Document], rank: int) -> str:
    ends = list(accumulate(len(_ink(document)) for document in documents))
    at = bisect_left(ends, rank + 1)
    if at == len(documents):
        return tr("the file has ended, after {count:,} documents", count=len(documents))
    document = documents[at]
    offset = _Ruler(document.text).offset(rank - (ends[at - 1] if at else 0))
    text = document.text[max(0, offset - _SHOWN // 2) : offset + _SHOWN]
    file, line = place_at(document, offset)
    return tr(
        "{file}:{line}: document {id!r}: {text!r}", file=file, line=line, id=document.id, text=text
    )
