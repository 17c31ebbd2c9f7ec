"""The things that `tagloom check` looks for."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from tagloom.corpus.duplicates import Duplicate
from tagloom.corpus.model import Document, Span
from tagloom.corpus.parts import SOURCE_START, place_at, source_id, text_key
from tagloom.corpus.prepare import PreparedCorpus
from tagloom.corpus.spans import unreachable_spans
from tagloom.corpus.words import character_span, word_spans

RARE_SPANS = 20
_LONG_WORDS, _LONG_FACTOR = 12, 3
_PHRASE_WORDS, _USUAL_TIMES, _USUAL_SHARE = 8, 3, 0.75
_SHOWN_CHARACTERS = 60

ADVICE = {
    "span left out": "It is not used. If it matters, relabel it as one stretch that overlaps none.",
    "span moved": "It is used with its edges moved. Correct them if that changes its meaning.",
    "span out of reach": "It is scored, but no tagger can find it exactly. Remove the overlap, "
    "put its edges at word breaks within one sentence, or score with head or overlap match.",
    "look-alike labels": "Spell them one way, or merge them with corpus.label_map.",
    "rare label": "Label more of it, merge it into another with corpus.label_map, "
    "or leave it out of corpus.labels.",
    "labelled differently": "Give each the usual label, unless its context makes it different.",
    "usually labelled": "Add the span if it was missed.",
    "long span": "Check that it ends where it should.",
    "duplicate across splits": "Remove one copy, or keep both in one split with corpus.split.by: "
    "text that was seen before makes scores too high.",
    "repeated document": "Remove one copy, or it counts twice.",
    "unlabelled document": "It is not used. Label it, or mark it as done with no spans.",
}


@dataclass(frozen=True, slots=True)
class Finding:
    kind: str
    file: str
    line: int
    document: str | int
    start: int | None  # in the source document's text
    message: str

    def __str__(self) -> str:
        offset = "" if self.start is None else f", character {self.start}"
        return f"{self.file}:{self.line}: {self.message} (document {self.document}{offset})"


@dataclass(frozen=True, slots=True)
class Mention:
    document: Document
    span: Span
    words: tuple[str, ...]

    @property
    def text(self) -> str:
        return self.document.text[self.span.start : self.span.end]

    def finding(self, kind: str, message: str) -> Finding:
        return _finding(kind, self.document, self.span.start, f"{_shown(self.text)} {message}")


def _finding(kind: str, document: Document, start: int | None, message: str) -> Finding:
    file, line = place_at(document, start or 0)
    if start is not None:
        start += document.meta.get(SOURCE_START, 0)
    return Finding(kind, file, line, source_id(document), start, message)


def _where(document: Document, offset: int) -> str:
    file, line = place_at(document, offset)
    return f"{file}:{line}"


def _shown(text: str) -> str:
    return repr(text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…")


def mentions_of(documents: Iterable[Document]) -> list[Mention]:
    mentions = []
    for document in documents:
        sentences = document.sentences or ()
        words = [word for sentence in sentences for word in sentence.words]
        starts = [start for sentence in sentences for start, _ in sentence.offsets]
        ends = [end for sentence in sentences for _, end in sentence.offsets]
        for span in document.spans or ():
            touched = words[bisect_right(ends, span.start) : bisect_left(starts, span.end)]
            mentions.append(Mention(document, span, tuple(touched)))
    return mentions


def findings_of(
    corpus: PreparedCorpus,
    mentions: Sequence[Mention],
    duplicates: Iterable[Duplicate],
    usual_words: Mapping[str, int],
) -> Iterator[Finding]:
    for event in corpus.account:
        message = f"{_shown(event.text)} ({event.label}): {event.reason}"
        place = (event.file, event.line, event.document, event.start)
        yield Finding(f"span {event.outcome}", *place, message)
    for document in (*corpus.splits["dev"], *corpus.splits["test"]):
        for span in unreachable_spans(document):
            message = f"({span.label}) overlaps another span, or is cut by a word or sentence break"
            yield Mention(document, span, ()).finding("span out of reach", message)
    yield from _label_findings(corpus.splits["train"], mentions)
    yield from _labelled_differently(mentions)
    yield from _usually_labelled(corpus.documents, mentions)
    for mention in mentions:
        usual = usual_words[mention.span.label]
        if len(mention.words) > max(_LONG_WORDS, _LONG_FACTOR * usual):
            message = (
                f"has {len(mention.words)} words; most {mention.span.label} have up to {usual}"
            )
            yield mention.finding("long span", message)
    for twin in duplicates:
        here, there = twin.place, twin.other
        message = (
            f"the {here.split} {twin.unit} {_shown(here.text)} is a {twin.kind} of "
            f"{there.file}:{there.line} in {there.split}"
        )
        yield Finding("duplicate across splits", here.file, here.line, here.document, None, message)
    for documents in corpus.splits.values():
        yield from _repeated(documents)
    for document in corpus.unlabelled:
        message = f"{_shown(document.text)} is unlabelled, skipped or rejected"
        yield _finding("unlabelled document", document, None, message)


def _label_findings(train: Iterable[Document], mentions: Sequence[Mention]) -> Iterator[Finding]:
    trained = Counter(span.label for document in train for span in document.spans or ())
    first = {mention.span.label: mention for mention in reversed(mentions)}
    spellings: dict[str, str] = {}
    for label, _ in Counter(mention.span.label for mention in mentions).most_common():
        plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", label).casefold()))
        if (usual := spellings.setdefault(plain or label, label)) != label:
            yield first[label].finding("look-alike labels", f"is {label!r}, much like {usual!r}")
        if trained[label] < RARE_SPANS:
            message = f"is {label}, which has only {trained[label]} training span(s)"
            yield first[label].finding("rare label", message)


def _labelled_differently(mentions: Sequence[Mention]) -> Iterator[Finding]:
    """Each use of a phrase that departs from its commonest label, the surest first."""
    by_phrase = defaultdict(list)
    for mention in mentions:
        by_phrase[text_key(mention.text)].append(mention)
    ranked = []
    for uses in by_phrase.values():
        counts = Counter(mention.span.label for mention in uses)
        usual, times = counts.most_common(1)[0]
        example = next(mention for mention in uses if mention.span.label == usual)
        for mention in uses:
            if (label := mention.span.label) != usual:
                where = _where(example.document, example.span.start)
                message = f"is {label} here, but {usual} {times} time(s), as at {where}"
                finding = mention.finding("labelled differently", message)
                ranked.append((counts[label] / times, finding))
    return (finding for _, finding in sorted(ranked, key=lambda pair: pair[0]))


def _usually_labelled(
    documents: Iterable[Document], mentions: Sequence[Mention]
) -> Iterator[Finding]:
    """Words that are outside every span here, and nearly everywhere else are a span."""
    times = Counter(
        mention.words for mention in mentions if 0 < len(mention.words) <= _PHRASE_WORDS
    )
    labels = {
        words: label
        for (words, label), _ in reversed(
            Counter((mention.words, mention.span.label) for mention in mentions).most_common()
        )
        if times[words] >= _USUAL_TIMES
    }
    sizes = defaultdict(set)
    for words in labels:
        sizes[words[0]].add(len(words))
    bare = defaultdict(list)
    for document in documents:
        for sentence, spans in zip(document.sentences or (), word_spans(document), strict=True):
            free: list[str] = list(sentence.words)
            for span in spans:
                free[span.start : span.end] = [""] * (span.end - span.start)
            for start, word in enumerate(free):
                for size in sorted(sizes.get(word, ())):
                    words = tuple(free[start : start + size])
                    if len(words) == size and words in labels:
                        span = character_span(sentence, Span(start, start + size, labels[words]))
                        bare[words].append(Mention(document, span, words))
    for words in sorted(bare, key=lambda words: len(bare[words]) / times[words]):
        if times[words] >= _USUAL_SHARE * (times[words] + len(bare[words])):
            message = f"has no span here, but is one {times[words]} times, mostly {labels[words]}"
            yield from (mention.finding("usually labelled", message) for mention in bare[words])


def _repeated(documents: Iterable[Document]) -> Iterator[Finding]:
    seen: dict[bytes, Document] = {}
    for document in documents:
        first = seen.setdefault(text_key(document.text), document)
        if first is not document:
            message = f"{_shown(document.text)} repeats {_where(first, 0)}"
            yield _finding("repeated document", document, None, message)
