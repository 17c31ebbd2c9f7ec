"""The things that `tagloom check` looks for."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tagloom.core.messages import Message
from tagloom.core.translation import tr
from tagloom.corpus.agreement import Dispute
from tagloom.corpus.duplicates import Duplicate
from tagloom.corpus.prepare import PreparedCorpus
from tagloom.text.document import Document, Span
from tagloom.text.label_names import plain_spelling
from tagloom.text.parts import SOURCE_START, place_at, source_id, text_key
from tagloom.text.spans import unreachable_spans
from tagloom.text.words import character_span, word_spans

RARE_SPANS = 20
_LONG_WORDS, _LONG_FACTOR = 12, 3
_PHRASE_WORDS, _USUAL_TIMES, _USUAL_SHARE = 8, 3, 0.75
_SHOWN_CHARACTERS = 60


@dataclass(frozen=True, slots=True)
class CheckFinding:
    kind: str
    file: str
    line: int
    document: str | int
    start: int | None  # in the source document's text
    cause: Message

    def record(self) -> dict[str, Any]:
        place = {name: getattr(self, name) for name in ("file", "line", "document", "start")}
        return {"kind": self.kind, **place, **self.cause.record()}

    def __str__(self) -> str:
        place = (
            tr("document {document}", document=self.document)
            if self.start is None
            else tr(
                "document {document}, character {start}", document=self.document, start=self.start
            )
        )
        return f"{self.file}:{self.line}: {self.cause} ({place})"


@dataclass(frozen=True, slots=True)
class Mention:
    document: Document
    span: Span
    words: tuple[str, ...]

    @property
    def text(self) -> str:
        return self.document.text[self.span.start : self.span.end]

    def finding(self, kind: str, code: str, **values: object) -> CheckFinding:
        cause = _about(self.text, code, label=self.span.label, **values)
        return _finding(kind, self.document, self.span.start, cause)


def _finding(kind: str, document: Document, start: int | None, cause: Message) -> CheckFinding:
    file, line = place_at(document, start or 0)
    if start is not None:
        start += document.meta.get(SOURCE_START, 0)
    return CheckFinding(kind, file, line, source_id(document), start, cause)


def _where(document: Document, offset: int) -> str:
    file, line = place_at(document, offset)
    return f"{file}:{line}"


def _about(text: str, code: str, /, **values: object) -> Message:
    shown = text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…"
    return Message(code, {"text": shown, **values})


def disputed(dispute: Dispute) -> CheckFinding:
    people = {"marked_by": ", ".join(dispute.marked_by), "not_by": ", ".join(dispute.not_by)}
    return Mention(dispute.document, dispute.span, ()).finding(
        "people differ", "disputed", **people
    )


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
) -> Iterator[CheckFinding]:
    for event in corpus.account:
        cause = _about(event.text, "span_event", label=event.label, reason=event.code)
        place = (event.file, event.line, event.document, event.start)
        kind = f"span {event.outcome}" if event.is_about_a_span else "detail left out"
        yield CheckFinding(kind, *place, cause)
    for document in (*corpus.splits["dev"], *corpus.splits["test"]):
        for span in unreachable_spans(document, corpus.layers):
            yield Mention(document, span, ()).finding("span out of reach", "out_of_reach")
    yield from _label_findings(corpus.splits["train"], mentions)
    yield from _labelled_differently(mentions)
    yield from _usually_labelled(corpus.documents, mentions)
    for mention in mentions:
        usual = usual_words[mention.span.label]
        if len(mention.words) > max(_LONG_WORDS, _LONG_FACTOR * usual):
            yield mention.finding("long span", "long_span", words=len(mention.words), usual=usual)
    for twin in duplicates:
        here, there = twin.place, twin.other
        values = {"split": here.split, "unit": twin.unit, "kind": twin.kind}
        values |= {"where": f"{there.file}:{there.line}", "other_split": there.split}
        cause = _about(here.text, "duplicate_across_splits", **values)
        yield CheckFinding(
            "duplicate across splits", here.file, here.line, here.document, None, cause
        )
    for documents in corpus.splits.values():
        yield from _repeated(documents)
    for document in corpus.unlabelled:
        cause = _about(document.text, "guessed" if document.is_guessed else "unlabelled")
        yield _finding("unlabelled document", document, None, cause)


def _label_findings(
    train: Iterable[Document], mentions: Sequence[Mention]
) -> Iterator[CheckFinding]:
    trained = Counter(span.label for document in train for span in document.spans or ())
    first = {mention.span.label: mention for mention in reversed(mentions)}
    spellings: dict[str, str] = {}
    for label, _ in Counter(mention.span.label for mention in mentions).most_common():
        if (usual := spellings.setdefault(plain_spelling(label), label)) != label:
            yield first[label].finding("look-alike labels", "look_alike", usual=usual)
        if trained[label] < RARE_SPANS:
            yield first[label].finding("rare label", "rare_label", count=trained[label])


def _labelled_differently(mentions: Sequence[Mention]) -> Iterator[CheckFinding]:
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
                values = {"usual": usual, "times": times, "where": where}
                finding = mention.finding("labelled differently", "labelled_differently", **values)
                ranked.append((counts[label] / times, finding))
    return (finding for _, finding in sorted(ranked, key=lambda pair: pair[0]))


def _usually_labelled(
    documents: Iterable[Document], mentions: Sequence[Mention]
) -> Iterator[CheckFinding]:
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
            for mention in bare[words]:
                yield mention.finding("usually labelled", "usually_labelled", times=times[words])


def _repeated(documents: Iterable[Document]) -> Iterator[CheckFinding]:
    seen: dict[bytes, Document] = {}
    for document in documents:
        first = seen.setdefault(text_key(document.text), document)
        if first is not document:
            cause = _about(document.text, "repeated_document", where=_where(first, 0))
            yield _finding("repeated document", document, None, cause)
