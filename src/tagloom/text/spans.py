"""Makes a document's spans fit for use, and accounts for each one that it moves or leaves out."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice

from tagloom.text.account import Outcome, SpanEvent, detail_event
from tagloom.text.details import details_of
from tagloom.text.document import Document, Span
from tagloom.text.parts import SOURCE_START, place_at, source_id
from tagloom.text.words import character_span, in_layer, word_spans

# An inner layer is trained only if it has this many spans, and this share of the outer layer's.
LEAST_SPANS, LEAST_SHARE = 10, 0.01


def source_event(document: Document, span: Span, outcome: Outcome, code: str) -> SpanEvent:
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
        code=code,
    )


def joined_by(label_map: Mapping[str, str], documents: Iterable[Document]) -> Iterator[SpanEvent]:
    """An event for each span that the map makes the same as another."""
    for document in documents:
        seen = set()
        for span in document.spans or ():
            mapped = (span.start, span.end, label_map.get(span.label, span.label))
            if mapped in seen:
                yield source_event(document, span, "left out", "repeated")
            seen.add(mapped)


def with_chosen_labels(
    document: Document, labels: Collection[str], account: list[SpanEvent]
) -> Document:
    """If `labels` is empty, every span is kept."""
    kept = []
    for span in document.spans or ():
        if labels and span.label not in labels:
            account.append(source_event(document, span, "left out", "label_not_chosen"))
        else:
            kept.append(span)
    return _with_fewer_spans(document, kept, account)


def _with_fewer_spans(
    document: Document, kept: Iterable[Span], account: list[SpanEvent]
) -> Document:
    fewer = replace(document, spans=tuple(kept))
    if document.relations != fewer.relations:
        ids = {span.id for span in fewer.spans or ()}
        lost = (e for e in details_of(document) if e.tail and not {e.head.id, e.tail.id} <= ids)
        account += [detail_event(document, each, "relation_lost_end") for each in lost]
    return fewer


def fit_for_training(document: Document, account: list[SpanEvent], layers: int = 1) -> Document:
    """Spans that lie on the file's tokens, if it gave any, and fit into so many flat layers."""
    placed = []
    for span, fitted in _on_tokens(document):
        if fitted is None:
            account.append(source_event(document, span, "left out", "no_word"))
        else:
            placed.append((fitted, span))
    unclaimed = set(chain(*islice(_flat_layers(fitted for fitted, _ in placed), layers)))
    kept = []
    for fitted, span in sorted(placed, key=lambda pair: (_longest_first(pair[0]), pair[1])):
        if fitted not in unclaimed:
            account.append(source_event(document, span, "left out", "overlap"))
            continue
        if fitted != span:
            account.append(source_event(document, span, "moved", "inside_token"))
        unclaimed.remove(fitted)
        kept.append(fitted)
    return _with_fewer_spans(document, kept, account)


def _longest_first(span: Span) -> tuple[int, Span]:
    return span.start - span.end, span


def _flat_layers(spans: Iterable[Span]) -> Iterator[list[Span]]:
    """Layers without overlaps. Where spans overlap, the longest and then the first goes on top."""
    rest = sorted(set(spans), key=_longest_first)
    while rest:
        taken = bytearray(max(span.end for span in rest))
        layer, below = [], []
        for span in rest:
            # Every span in the layer is as long as this one, so none lies strictly inside it.
            if taken[span.start] or taken[span.end - 1]:
                below.append(span)
            else:
                taken[span.start : span.end] = b"\1" * (span.end - span.start)
                layer.append(span)
        yield layer
        rest = below


def layers_worth_training(documents: Iterable[Document], most: int) -> int:
    """Each layer costs time, so a few overlaps, which are often slips, get none."""
    sizes = [0] * most
    for document in documents:
        for depth, layer in enumerate(islice(_flat_layers(document.spans or ()), most)):
            sizes[depth] += len(layer)
    return 1 + sum(size >= max(LEAST_SPANS, LEAST_SHARE * sizes[0]) for size in sizes[1:])


def inner_spans(document: Document) -> set[Span]:
    """Those that flat tags would lose to a longer or earlier span."""
    spans = document.spans or ()
    return set(spans).difference(next(_flat_layers(spans), ()))


def _on_tokens(document: Document) -> Iterable[tuple[Span, Span | None]]:
    spans = document.spans or ()
    if document.sentences is None:
        return zip(spans, spans, strict=True)
    starts = [start for sentence in document.sentences for start, _ in sentence.offsets]
    ends = [end for sentence in document.sentences for _, end in sentence.offsets]

    def fitted(span: Span) -> Span | None:
        first, last = bisect_right(ends, span.start), bisect_left(starts, span.end)
        return span.at(starts[first], ends[last - 1]) if first < last else None

    return ((span, fitted(span)) for span in spans)


def unreachable_spans(document: Document, layers: int = 1) -> list[Span]:
    """Gold spans that tags on these words cannot give exactly: cut by a break, or too deep."""
    flat = [document, *(in_layer([document], layer)[0] for layer in range(1, layers))]
    reachable = {
        character_span(sentence, span)
        for each in flat
        for sentence, spans in zip(document.sentences or (), word_spans(each), strict=True)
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
        if same and event.is_about_a_span and event.text != merged[same[0]].text:
            earlier.remove(same[0])
            first = merged[same[0]]
            code = f"{first.code}+{event.code}"
            merged[same[0]] = replace(first, outcome=event.outcome, code=code)
            continue
        if event.outcome == "moved":
            earlier.append(len(merged))
        merged.append(event)
    return merged
