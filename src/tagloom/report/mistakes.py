"""Sorts a model's errors into kinds, and counts which labels it confuses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tagloom.text.document import Document, Span
from tagloom.text.match_rule import Match
from tagloom.text.matching import match_spans

RIGHT = "right"
KINDS = ("missed", "spurious", "boundary", "label")


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of a gold span, or of a predicted one with no gold partner."""

    kind: str
    document: Document
    gold: Span | None
    predicted: Span | None
    around: Span | None = None  # on the side that has no partner: another span over these words

    @property
    def spans(self) -> list[Span]:
        return [span for span in (self.gold, self.predicted) if span]


def outcomes_of(document: Document, predicted: Sequence[Span], match: Match) -> Iterator[Outcome]:
    """Each span of either side is in exactly one outcome. Right ones are those that score."""
    gold, answer = list(document.spans or ()), predicted
    rounds: list[tuple[str, Match]] = [
        (RIGHT, match),
        ("label", "exact"),
        ("boundary", "overlap"),
        ("label", "overlap"),
    ]
    for kind, rule in rounds:
        left, right = gold, predicted
        if kind == "label":
            left, right = ([replace(s, label="any") for s in side] for side in (gold, predicted))
        pairs = dict(match_spans(replace(document, spans=tuple(left)), right, rule))
        yield from (Outcome(kind, document, gold[g], predicted[p]) for g, p in pairs.items())
        taken = set(pairs.values())
        gold = [span for index, span in enumerate(gold) if index not in pairs]
        predicted = [span for index, span in enumerate(predicted) if index not in taken]
    yield from (Outcome("missed", document, span, None, _around(span, answer)) for span in gold)
    for span in predicted:
        yield Outcome("spurious", document, None, span, _around(span, document.spans or ()))


def _around(span: Span, others: Sequence[Span]) -> Span | None:
    return next((each for each in others if each.start < span.end and span.start < each.end), None)


def find_outcomes(
    gold: Sequence[Document], predicted: Sequence[Document], match: Match
) -> list[Outcome]:
    return [
        outcome
        for document, answer in zip(gold, predicted, strict=True)
        for outcome in outcomes_of(document, answer.spans or (), match)
    ]


@dataclass(frozen=True)
class Confusions:
    labels: list[str]  # the most frequent first
    pairs: Counter[tuple[str | None, str | None]]  # (gold, predicted); None is no span
    boundary: Counter[str]  # right label, wrong extent: these are not in `pairs`


def count_confusions(outcomes: Sequence[Outcome]) -> Confusions:
    pairs: Counter[tuple[str | None, str | None]] = Counter()
    boundary: Counter[str] = Counter()
    for each in outcomes:
        if each.kind == "boundary":
            boundary[each.spans[0].label] += 1
        else:
            gold, predicted = (s.label if s else None for s in (each.gold, each.predicted))
            pairs[gold, predicted] += 1
    uses = Counter(span.label for each in outcomes for span in each.spans)
    return Confusions(sorted(uses, key=lambda label: (-uses[label], label)), pairs, boundary)
