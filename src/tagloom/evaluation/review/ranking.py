"""Ranks the places where a label is most likely wrong, and says why."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from tagloom.core.messages import Message
from tagloom.evaluation.review.evidence import Evidence, Opinion, weigh
from tagloom.evaluation.review.findings import Finding, Quote
from tagloom.evaluation.review.phrases import PhraseIndex, folded
from tagloom.evaluation.review.places import Place, PlaceFinder
from tagloom.evaluation.review.pooling import Table
from tagloom.text.document import Document, Sentence, Span
from tagloom.text.parts import SOURCE_START, place_at, source_id
from tagloom.text.words import character_span, in_layer, word_spans_of

CONTEXT_WORDS = 15  # on each side, within the sentence
# Most labels are right, so the evidence must favour a change by this many nats to score a half.
BENEFIT_OF_DOUBT = 3.0
RARITY_WEIGHT = 0.5  # people slip where the text invites it, so the models know part of it

Indices = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class ReviewedSplit:
    """A split, and what models that never trained on it say about its words."""

    documents: Sequence[Document]
    opinions: Sequence[Opinion]
    other: Table | None = None  # marginals of the other corpus's model, in that corpus's tags
    inner: Sequence[Sequence[Opinion]] = ()  # the opinions on each deeper layer of spans


def rank(
    splits: Mapping[str, ReviewedSplit], tags: Sequence[str], known: Sequence[Document]
) -> list[Finding]:
    """Most suspect first. `known` holds the splits' documents, and any others to compare with."""
    findings: list[Finding] = []
    for depth in range(1 + max((len(split.inner) for split in splits.values()), default=0)):
        reviewer = _Reviewer(tags, in_layer(known, depth))
        # Where a span's edges are in doubt, each layer would suggest the shorter one.
        listed = {_suggestion(each) for each in findings if each.suggested}
        for name, split in splits.items():
            found = reviewer.review(name, split, depth)
            findings += [each for each in found if _suggestion(each) not in listed]
    return sorted(findings, key=lambda finding: -finding.score)


def _suggestion(finding: Finding) -> object:
    return finding.split, finding.file, finding.document, finding.suggested


class _Reviewer:
    def __init__(self, tags: Sequence[str], known: Sequence[Document]) -> None:
        self._labels = len(tags) // 2
        self._finder = PlaceFinder(tags)
        self._phrases = PhraseIndex(known, tags)

    def review(self, name: str, split: ReviewedSplit, depth: int) -> Iterator[Finding]:
        documents = in_layer(split.documents, depth)
        sentences = [(d, sentence) for d in documents for sentence in d.sentences or ()]
        if not sentences or not split.opinions:
            return
        rows = list(zip(sentences, word_spans_of(documents), strict=True))
        above = [word_spans_of(in_layer(split.documents, each)) for each in range(depth)]
        given = np.concatenate([self._finder.numbers(spans, len(s)) for (_, s), spans in rows])
        opinions, other = (split.inner[depth - 1], None) if depth else (split.opinions, split.other)
        evidence = weigh(documents, given, opinions, other, self._phrases)
        first = 0
        for number, ((document, sentence), spans) in enumerate(rows):
            scores = evidence.scores[first : first + len(sentence)]
            outer = [span for layer in above for span in layer[number]]
            for place in self._finder.find(spans, scores):
                if not (own := place.within(outer) if depth else place):
                    continue
                if document.judged(own.suggested) != own.suggested:
                    continue
                words, old, new = self._finder.changes(place)
                gains = scores[words, new] - scores[words, old]
                doubt = BENEFIT_OF_DOUBT + RARITY_WEIGHT * own.rarity(self._labels)
                score = float(expit(float(gains.mean()) - doubt))
                reasons = (
                    *_model_reasons(evidence, first + words, old, new),
                    *self._phrase_reasons(sentence, own),
                )
                yield _finding(name, document, sentence, own, score, reasons)
            first += len(sentence)

    def _phrase_reasons(self, sentence: Sentence, place: Place) -> Iterator[Message]:
        words = folded(sentence)
        for span in place.suggested or place.present:
            label = span.label if place.suggested else None
            if count := self._phrases.labels_of(words[span.start : span.end])[label]:
                code = f"{'labelled' if label else 'unlabelled'}_{'often' if count > 1 else 'once'}"
                yield Message(code, {"label": label, "count": count})
                return


def _model_reasons(
    evidence: Evidence, words: Indices, old: Indices, new: Indices
) -> Iterator[Message]:
    def prefers(marginals: Table) -> bool:
        return bool(marginals[words, new].sum() > marginals[words, old].sum())

    agreeing, total = sum(prefers(o.marginals) for o in evidence.opinions), len(evidence.opinions)
    if not agreeing:
        yield Message("no_model_prefers")
    elif total == 1:
        yield Message("the_model_prefers")
    else:
        code = "models_prefer" if agreeing > 1 else "one_model_prefers"
        yield Message(code, {"agreeing": agreeing, "total": total})
    if dissent := max(float(opinion.dissent[words].max()) for opinion in evidence.opinions):
        yield Message("views_disagree", {"share": round(dissent, 4)})
    # The other scheme may simply lack a label, so its O is no reason to remove a span.
    if evidence.other is not None and new.any() and prefers(evidence.other):
        yield Message("other_corpus_prefers")


def _as_given(document: Document, span: Span) -> Span:
    """The gold span behind a word span: in dev and test text it may stop inside a word."""
    spans = document.spans or ()
    for index in reversed(range(bisect_left(spans, span.end, key=attrgetter("start")))):
        if spans[index].label == span.label and spans[index].end > span.start:
            return spans[index]
    return span


def _finding(
    split: str,
    document: Document,
    sentence: Sentence,
    place: Place,
    score: float,
    reasons: tuple[Message, ...],
) -> Finding:
    text, shift = document.text, document.meta.get(SOURCE_START, 0)

    def quotes(spans: Sequence[Span]) -> tuple[Quote, ...]:
        return tuple(
            Quote(span.start + shift, span.end + shift, span.label, text[span.start : span.end])
            for span in spans
        )

    start, end = sentence.offsets[place.start][0], sentence.offsets[place.end - 1][1]
    shown = sentence.offsets[max(0, place.start - CONTEXT_WORDS) : place.end + CONTEXT_WORDS]
    before, after = text[shown[0][0] : start], text[end : shown[-1][1]]
    return Finding(
        score,
        place.kind,
        quotes([_as_given(document, character_span(sentence, span)) for span in place.present]),
        quotes([character_span(sentence, span) for span in place.suggested]),
        " ".join(f"{before}[[{text[start:end]}]]{after}".split()),
        reasons,
        split,
        *place_at(document, start),
        source_id(document),
    )
