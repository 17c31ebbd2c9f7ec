"""Mention replacement: spans swapped for others of their label."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tagloom.models.augment.plan import ViewPlan
from tagloom.models.augment.view import NO_ORIGIN, View, seeded_by, whole
from tagloom.text.document import Span

Words = tuple[str, ...]


class Swap(NamedTuple):
    sentence: int
    view: View
    spans: list[Span]
    donors: tuple[int, ...]  # the sentences whose mentions it took


def swap_mentions(
    sentences: Sequence[Words], spans: Sequence[Sequence[Span]], plan: ViewPlan
) -> Iterator[Swap]:
    """`n_aug - 1` views of each sentence with spans. They need labels, so are never tagged."""
    found: dict[str, dict[Words, int]] = defaultdict(dict)
    for number, (words, gold) in enumerate(zip(sentences, spans, strict=True)):
        for span in gold:
            found[span.label].setdefault(words[span.start : span.end], number)
    mentions = {label: sorted(each.items()) for label, each in found.items()}

    for number, (words, gold) in enumerate(zip(sentences, spans, strict=True)):
        chance = seeded_by(words, plan.seed)
        for _ in range(plan.n_aug - 1 if gold else 0):
            drawn = [chance.choice(mentions[span.label]) for span in gold]
            view, moved = _replaced(words, gold, [mention for mention, _ in drawn])
            yield Swap(number, view, moved, tuple(donor for _, donor in drawn))


def _replaced(words: Words, gold: Sequence[Span], mentions: list[Words]) -> tuple[View, list[Span]]:
    passage: list[str] = []
    origin: list[int] = []
    moved = []
    done = 0
    for span, mention in zip(gold, mentions, strict=True):
        passage += [*words[done : span.start], *mention]
        origin += [*range(done, span.start), *[NO_ORIGIN] * len(mention)]
        moved.append(Span(len(passage) - len(mention), len(passage), span.label))
        done = span.end
    return whole((*passage, *words[done:]), [*origin, *range(done, len(words))]), moved
