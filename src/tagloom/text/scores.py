"""Counts that add up, and the precision, recall and F that follow from them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from tagloom.text.document import Document
from tagloom.text.match_rule import Match
from tagloom.text.matching import match_spans
from tagloom.text.spans import inner_spans
from tagloom.text.tags import tags_to_spans


@dataclass(frozen=True, slots=True)
class Counts:
    correct: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.predicted + self.gold, 1)

    def record(self) -> dict[str, float]:
        names = ("f1", "precision", "recall", "correct", "predicted", "gold")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True, slots=True)
class Scores(Counts):
    """Micro-averaged over labels."""

    by_label: Mapping[str, Counts] = field(default_factory=dict)


def count_tagged(sentences: Iterable[tuple[Sequence[str], Sequence[str]]]) -> Counts:
    """By exact match. A sentence is its gold tags and its predicted ones."""
    correct = predicted = wanted = 0
    for tags in sentences:
        gold, found = (set(tags_to_spans(each)) for each in tags)
        correct += len(gold & found)
        predicted += len(found)
        wanted += len(gold)
    return Counts(correct, predicted, wanted)


def score_documents(
    gold: Iterable[Document], predicted: Iterable[Document], match: Match = "exact"
) -> Scores:
    """Score two versions of the same documents, given in the same order."""
    correct: Counter[str] = Counter()
    found: Counter[str] = Counter()
    wanted: Counter[str] = Counter()
    for gold_document, predicted_document in zip(gold, predicted, strict=True):
        spans = gold_document.judged(predicted_document.spans or ())
        wanted.update(span.label for span in gold_document.spans or ())
        found.update(span.label for span in spans)
        correct.update(spans[index].label for _, index in match_spans(gold_document, spans, match))
    by_label = {
        label: Counts(correct[label], found[label], wanted[label])
        for label in sorted(found | wanted)
    }
    return Scores(correct.total(), found.total(), wanted.total(), by_label)


def inner_recall(
    gold: Sequence[Document], runs: Sequence[Sequence[Document]], match: Match
) -> float | None:
    """The share that the runs find of the spans that flat tags would lose. None if none would."""
    found = wanted = 0
    for document, *answers in zip(gold, *runs, strict=True):
        if inner := inner_spans(document):
            spans = document.spans or ()
            for answer in answers:
                pairs = match_spans(document, answer.spans or (), match)
                found += sum(spans[at] in inner for at, _ in pairs)
                wanted += len(inner)
    return round(found / wanted, 4) if wanted else None
