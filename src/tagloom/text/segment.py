"""Gives a document its sentences and words, in time linear in its text."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, pairwise

from tagloom.text.affixes import Affixes
from tagloom.text.breaks import Offsets, icu_words, japanese_words, masked, sentence_ends
from tagloom.text.document import Document, Sentence, Span
from tagloom.text.language import checked_language, settled_language

MAX_SENTENCE_WORDS = 250


def segment(
    document: Document,
    language: str,
    affixes: Affixes | None = None,
    *,
    respect_spans: bool = False,
) -> Document:
    """The document with sentences. Those that its file gave are kept.

    `respect_spans` is for training text: a word of raw text is split at a span's edge, and
    no sentence ends inside a span.
    """
    spans = document.spans if respect_spans and document.spans else ()
    if document.sentences is not None:
        if not spans:
            return document
        return document.with_sentences(joined_across(document.sentences, spans))
    language = settled_language(checked_language(language), [document.text])
    return document.with_sentences(tuple(_sentences(document.text, language, affixes, spans)))


def _sentences(
    text: str, language: str, affixes: Affixes | None, spans: Sequence[Span]
) -> Iterator[Sentence]:
    safe = masked(text)
    ends = sentence_ends(safe, language)
    offsets = japanese_words(safe, ends) if language == "ja" else icu_words(safe, language)
    if affixes:
        offsets = list(affixes.cut(text, offsets))
    if spans:
        offsets = _split_at_edges(text, offsets, spans)
    words = [text[start:end] for start, end in offsets]
    starts = [start for start, _ in offsets]
    bridged = _bridge_test(spans) if spans else None
    first = 0
    for end in ends:
        stop = bisect_left(starts, end)
        while first < stop:
            last = min(stop, first + MAX_SENTENCE_WORDS)
            while bridged and last < len(words) and bridged(offsets[last - 1][1], starts[last]):
                # Go on to the end of the sentence that the span runs into.
                following = ends[bisect_right(ends, starts[last])]
                last = max(
                    last + 1, min(bisect_left(starts, following), first + MAX_SENTENCE_WORDS)
                )
            yield Sentence(tuple(words[first:last]), tuple(offsets[first:last]))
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
