"""Makes a document's spans fit for use, and accounts for each one that it moves or leaves out."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from tagloom.corpus.account import Outcome, SpanEvent
from tagloom.corpus.model import Document, Span
from tagloom.corpus.parts import SOURCE_START, place_at, source_id
from tagloom.corpus.words import character_span, word_spans

LABEL_NOT_CHOSEN = "label not chosen"
REPEATED = "repeats another span"
OVERLAP = "overlaps a longer or earlier span"
NO_WORD = "covers no word"
INSIDE_TOKEN = "an edge is not at an edge of the file's tokens"
PAST_SLICE = "past max_sentences"


def source_event(document: Document, span: Span, outcome: Outcome, reason: str) -> SpanEvent:
    shift = document.meta.get(SOURCE_START, 0)
    file, line = place_at(document, span.start)
    return SpanEvent(
        file=file,
        line=line,
        document=source_id(document),
        start=span.start + shift,
        end=span.end + shift,
        label=span.label,
        text=document.text[span.start : span.end],
        outcome=outcome,
        reason=reason,
    )


def with_chosen_labels(
    document: Document,
    label_map: Mapping[str, str],
    labels: Collection[str],
    account: list[SpanEvent],
) -> Document:
    """Map the labels, and keep one of each span whose label is chosen. No `labels` means all."""
    kept = set()
    for span in document.spans or ():
        label = label_map.get(span.label, span.label)
        mapped = Span(span.start, span.end, label)
        if labels and label not in labels:
            account.append(source_event(document, span, "left out", LABEL_NOT_CHOSEN))
        elif mapped in kept:
            account.append(source_event(document, span, "left out", REPEATED))
        else:
            kept.add(mapped)
    return replace(document, spans=tuple(kept))


def fit_for_training(document: Document, account: list[SpanEvent]) -> Document:
    """Spans that lie on the file's tokens, if it gave any, and do not overlap.

    Of spans that overlap, the longest stays, and then the earliest.
    """
    placed = []
    for span, fitted in _on_tokens(document):
        if fitted is None:
            account.append(source_event(document, span, "left out", NO_WORD))
        else:
            placed.append((fitted, span))
    placed.sort(key=lambda pair: (pair[0].start - pair[0].end, pair))
    taken = bytearray(len(document.text))
    kept = []
    for fitted, span in placed:
        # Every kept span is as long as this one, so it cannot lie strictly inside it.
        if taken[fitted.start] or taken[fitted.end - 1]:
            account.append(source_event(document, span, "left out", OVERLAP))
            continue
        taken[fitted.start : fitted.end] = b"\1" * (fitted.end - fitted.start)
        kept.append(fitted)
        if fitted != span:
            account.append(source_event(document, span, "moved", INSIDE_TOKEN))
    return replace(document, spans=tuple(kept))


def _on_tokens(document: Document) -> Iterable[tuple[Span, Span | None]]:
    spans = document.spans or ()
    if document.sentences is None:
        return zip(spans, spans, strict=True)
    starts = [start for sentence in document.sentences for start, _ in sentence.offsets]
    ends = [end for sentence in document.sentences for _, end in sentence.offsets]

    def fitted(span: Span) -> Span | None:
        first, last = bisect_right(ends, span.start), bisect_left(starts, span.end)
        return Span(starts[first], ends[last - 1], span.label) if first < last else None

    return ((span, fitted(span)) for span in spans)


def unreachable_spans(document: Document) -> list[Span]:
    """Gold spans that tags on these words cannot give exactly: cut by a break, or overlapping."""
    reachable = {
        character_span(sentence, span)
        for sentence, spans in zip(document.sentences or (), word_spans(document), strict=True)
        for span in spans
    }
    return [span for span in document.spans or () if span not in reachable]


def one_event_a_span(events: Iterable[SpanEvent]) -> list[SpanEvent]:
    """Fold a span's trimming by its reader into what befell it later, so that counts add up."""
    merged: list[SpanEvent] = []
    moved: dict[tuple[str | int, int], list[int]] = defaultdict(list)
    for event in events:
        start = event.start + len(event.text) - len(event.text.lstrip())
        earlier = moved[event.document, start]
        same = [at for at in earlier if merged[at].text.strip() == event.text]
        if same and event.text != merged[same[0]].text:
            earlier.remove(same[0])
            first = merged[same[0]]
            reason = f"{first.reason}; {event.reason}"
            merged[same[0]] = replace(first, outcome=event.outcome, reason=reason)
            continue
        if event.outcome == "moved":
            earlier.append(len(merged))
        merged.append(event)
    return merged
