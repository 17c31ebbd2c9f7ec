"""Gives a document its sentences and words, in time linear in its text."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, pairwise

from tagloom.text.affixes import Affixes
from tagloom.text.breaks import (
    Offsets,
    icu_words,
    japanese_words,
    masked,
    sentence_ends,
    sentence_ends_in_any_case,
)
from tagloom.text.cleaning import Cleaned, cleaned
from tagloom.text.document import Document, Sentence, Span
from tagloom.text.language import checked_language, settled_language

MAX_SENTENCE_WORDS = 250


def segment(
    document: Document,
    language: str,
    affixes: Affixes | None = None,
    *,
    respect_spans: bool = False,
    cleans: bool = True,
) -> Document:
    """The document with sentences, whose words are slices of its text. A file's own are kept.

    With `cleans`, the breaks are those of the text's cleaned view.
    `respect_spans` is for training text: a word of raw text is split at a span's edge, and
    no sentence ends inside a span.
    """
    spans = document.spans if respect_spans and document.spans else ()
    if document.sentences is not None:
        if not spans:
            return document
        return document.with_sentences(joined_across(document.sentences, spans))
    language = settled_language(checked_language(language), [document.text])
    text = document.text
    view = cleaned(text) if cleans else Cleaned.untouched(text)
    ends = None if cleans else sentence_ends(masked(text), language)
    found = sentences_in(view, language, affixes, spans, ends)
    if view.text != text:
        found = [Sentence(tuple(text[a:b] for a, b in e.offsets), e.offsets) for e in found]
    return document.with_sentences(tuple(found))


def sentences_in(
    view: Cleaned,
    language: str,
    affixes: Affixes | None,
    spans: Sequence[Span],
    ends: Sequence[int] | None = None,
) -> list[Sentence]:
    """Its words are the view's. `spans`, `ends` and the offsets are in the untouched text."""
    text, safe = view.text, masked(view.text)
    if ends is None:
        ends = sentence_ends_in_any_case(safe, language)
    else:
        ends = [*(bisect_left(view.starts, end) for end in ends[:-1]), len(text)]
    offsets = japanese_words(safe, ends) if language == "ja" else icu_words(safe, language)
    if affixes:
        offsets = list(affixes.cut(text, offsets))
    is_moved = not isinstance(view.starts, range)
    if spans and is_moved:
        edges = ((bisect_right(view.ends, s.start), bisect_left(view.starts, s.end)) for s in spans)
        spans = [s.at(a, b) for s, (a, b) in zip(spans, edges, strict=True) if a < b]
    if spans:
        offsets = _split_at_edges(text, offsets, spans)
    words = [text[start:end] for start, end in offsets]
    placed = [(view.starts[a], view.ends[b - 1]) for a, b in offsets] if is_moved else offsets
    runs = _runs_of_words(offsets, ends, spans)
    return [Sentence(tuple(words[run]), tuple(placed[run])) for run in runs]


def _runs_of_words(offsets: Offsets, ends: Sequence[int], spans: Sequence[Span]) -> Iterator[slice]:
    starts = [start for start, _ in offsets]
    bridged = _bridge_test(spans) if spans else None
    first = 0
    for end in ends:
        stop = bisect_left(starts, end)
        while first < stop:
            last = min(stop, first + MAX_SENTENCE_WORDS)
            while bridged and last < len(starts) and bridged(offsets[last - 1][1], starts[last]):
                # Go on to the end of the sentence that the span runs into.
                following = ends[bisect_right(ends, starts[last])]
                last = max(
                    last + 1, min(bisect_left(starts, following), first + MAX_SENTENCE_WORDS)
                )
            yield slice(first, last)
            first = last


def _bridge_test(spans: Sequence[Span]) -> Callable[[int, int], bool]:
    """A test of whether one of the sorted spans holds text on both sides of a gap."""
    starts = [span.start for span in spans]
    reach = [0, *accumulate((span.end for span in spans), max)]
    return lambda gap_start, gap_end: reach[bisect_left(starts, gap_start)] > gap_end


def _split_at_edges(text: str, offsets: Offsets, spans: Sequence[Span]) -> Offsets:
    edges = sorted({edge for span in spans for edge in (span.start, span.end)})
    split = []
    for start, end in offsets:
        inside = edges[bisect_right(edges, start) : bisect_left(edges, end)]
        if inside:
            parts = pairwise([start, *inside, end])
            split += [(left, right) for left, right in parts if not text[left:right].isspace()]
        else:
            split.append((start, end))
    return split


def joined_across(sentences: Sequence[Sentence], spans: Sequence[Span]) -> tuple[Sentence, ...]:
    """The sentences, with neighbours joined wherever one of the sorted spans reaches into both."""
    bridged = _bridge_test(spans)
    groups: list[list[Sentence]] = []
    for sentence in sentences:
        if groups and bridged(groups[-1][-1].end, sentence.start):
            groups[-1].append(sentence)
        else:
            groups.append([sentence])
    return tuple(group[0] if len(group) == 1 else _as_one(group) for group in groups)


def _as_one(group: Sequence[Sentence]) -> Sentence:
    has_pos = all(sentence.pos for sentence in group)
    return Sentence(
        tuple(chain.from_iterable(sentence.words for sentence in group)),
        tuple(chain.from_iterable(sentence.offsets for sentence in group)),
        tuple(chain.from_iterable(sentence.pos or () for sentence in group)) if has_pos else None,
        group[0].line,
    )
