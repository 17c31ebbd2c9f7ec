"""Makes every document that is read, and accounts for each span that is not kept as it came."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from tagloom.core.errors import InputError, Option
from tagloom.core.translation import tr
from tagloom.formats.clues import ADDRESS, whole_number
from tagloom.formats.containers.files import BYTE_ORDER_MARK, bad_input, check_length, shown
from tagloom.formats.containers.key_paths import paths_in, without
from tagloom.formats.containers.records import LINKED, Record
from tagloom.formats.mapping.counting import MarkedText, for_one_text
from tagloom.formats.mapping.offsets import CHARACTERS, Counting, Mark, Range, matches_quote
from tagloom.formats.mapping.text_choice import candidates_in, question
from tagloom.formats.reading import SAMPLED_DOCUMENTS, Reading
from tagloom.text.account import Outcome, SpanEvent
from tagloom.text.document import Document, Relation, Sentence, Span


@dataclass(slots=True)
class DocumentBuilder:
    """A reader gives it what its file says about one text, and then calls `build`.

    The text counts as labelled once `add` or `label` has been called, even with no marks.
    A span's id and attributes come in on its `Mark`, and `relations` refer to those ids.
    """

    reading: Reading
    id: str | int
    text: str
    file: str
    line: int = 0
    meta: Mapping[str, Any] = field(default_factory=dict)
    sentences: tuple[Sentence, ...] | None = None
    relations: tuple[Relation, ...] | None = None
    checked_for: frozenset[str] | None = None
    spans: tuple[Span, ...] | None = None
    keeps_ids: bool = False  # even where there are no relations to need them
    _names: dict[str, Span] = field(default_factory=dict)  # by the id that its mark had

    @classmethod
    def like(cls, document: Document, reading: Reading) -> Self:
        """To build a document again, with other spans."""
        own = (document.id, document.text, document.file, document.line, document.meta)
        kept = (document.sentences, document.relations, document.checked_for)
        return cls(reading, *own, *kept, keeps_ids=True)

    def link(self, relations: Sequence[Relation], *, is_usual: bool = True) -> Self:
        """Call it before the spans are added.

        `is_usual` says that, in this file, a text with no relations was checked for them.
        """
        is_marked = self.meta.get(LINKED)
        if LINKED in self.meta:
            self.meta = {key: value for key, value in self.meta.items() if key != LINKED}
        if relations or is_marked or is_usual:
            self.relations = tuple(relations)
        return self

    def leave_out_detail(self, label: str, quote: str, reason: str, at: Span | None = None) -> None:
        place = (self.file, self.line, self.id, *((at.start, at.end) if at else (0, 0)))
        self.reading.account.append(SpanEvent(*place, label, quote, "left out", reason))

    def _kept_relations(self) -> tuple[Relation, ...] | None:
        """A link to a span that was given twice leads to the copy that was kept."""
        if self.relations is None or self.spans is None:
            return None
        ids, kept = {span: span.id for span in self.spans}, dict[Relation, None]()
        for each in self.relations:
            head, tail = ends = [self._names.get(name) for name in (each.head, each.tail)]
            link = head and tail and replace(each, head=str(ids[head]), tail=str(ids[tail]))
            if link and link not in kept:
                kept[link] = None
                continue
            phrases = (self.text[span.start : span.end] if span else "?" for span in ends)
            reason = "relation_repeated" if link else "relation_lost_end"
            self.leave_out_detail(each.label, " > ".join(phrases), reason, head or tail)
        return tuple(kept)

    def build(self, is_guessed: bool = False, *, reviewable: bool = True) -> Document:
        """A model's spans become guesses, unless `--reviewed` may and does vouch for them."""
        if self.sentences is None:  # a CoNLL file that marks no documents is one, of any length
            check_length(self.text, self.file, self.line)
        spans, guesses = self.spans, None
        if is_guessed and spans is not None and not (reviewable and self.reading.options.reviewed):
            guesses, spans = tuple(sorted(spans)), None
        return Document(
            self.id,
            self.text,
            spans,
            self.sentences,
            self.meta,
            self.file,
            self.line,
            guesses,
            relations=self._kept_relations(),
            checked_for=self.checked_for,
        )

    def tokens(self) -> list[Range]:
        return [place for sentence in self.sentences or () for place in sentence.offsets]

    def add(
        self, marks: Sequence[Mark], counting: Counting = CHARACTERS, *, vouched: bool = True
    ) -> Self:
        """Adds spans whose counting is settled."""
        return self._keep(marks, [counting.unit], counting.ends_included, vouched)

    def label(self, marks: Sequence[Mark], *units: str, vouched: bool = False) -> Self:
        """Adds spans that count as the user says, or else in the one of `units` that fits."""
        is_included = self.reading.options.ends == "included"
        return self._keep(marks, self.reading.units(*units), is_included, vouched)

    def leave_out(self, marks: Sequence[Mark], reason: str, *units: str) -> None:
        """Lists the spans in the account, and leaves the text as it is."""
        refused = [replace(mark, refusal=reason) for mark in marks]
        self._placed(refused, self.reading.units(*units), False)

    def aside(self) -> Self:
        """A builder for another version of the text's spans, of which the user is told nothing."""
        return replace(self, reading=Reading(self.reading.options), spans=None, _names={})

    def note_version(self, who: str, marks: Sequence[Mark], *units: str) -> None:
        """Keeps one person's spans, where several labelled the text, to measure their agreement."""
        self.reading.remarks.versions.append((who, self.aside().label(marks, *units).build()))

    def _keep(
        self, marks: Sequence[Mark], units: Sequence[str], ends_included: bool, vouched: bool
    ) -> Self:
        spans, unvouched = self._placed(marks, units, ends_included), self.reading.unvouched
        has_evidence = vouched or self.sentences or any(mark.quote is not None for mark in marks)
        if spans and not has_evidence and len(unvouched) < SAMPLED_DOCUMENTS:
            unvouched.append((self.text, sorted(set(spans))))
        kept = {span: span for span in self.spans or ()}
        for span in spans:
            if span.id is not None and self._names.setdefault(span.id, span) is not span:
                span = replace(span, id=None)  # one region of a tool may have several labels
            if (first := kept.setdefault(span, span)) is not span:
                attributes = {**span.attributes, **first.attributes}
                kept[span] = replace(first, id=first.id or span.id, attributes=attributes)
        self.spans = tuple(kept.values())
        return self

    def _placed(
        self, marks: Sequence[Mark], units: Sequence[str], ends_included: bool
    ) -> list[Span]:
        """The spans that can be kept, copies too. Offsets that miss their text are an error."""
        text, tokens = self.text, self.tokens() if "tokens" in units else None
        given = [replace(mark, end=mark.end + 1) for mark in marks] if ends_included else marks
        locate = for_one_text(MarkedText(text, given, tokens), units)
        spans, seen = list[Span](), set[Span]()
        needs_ids = self.keeps_ids or self.relations is not None
        for mark in marks:
            found = locate(mark.start, mark.end + ends_included)
            if mark.refusal:
                self._account(mark, found or (mark.start, mark.end), "left out", mark.refusal)
                continue
            if found is None or not (mark.quote is None or matches_quote(text, found, mark.quote)):
                raise self._misfit(mark, found, tokens)
            start, end = _trimmed(text, *found)
            if start == end:
                self._account(mark, found, "left out", "empty")
                continue
            name = mark.id if needs_ids else None
            span = Span(start, end, mark.label, mark.score, name, mark.attributes)
            if span in seen:
                self._account(mark, found, "left out", "duplicate")
            elif mark.is_widened or (start, end) != found:
                self._account(mark, found, "moved", "widened" if mark.is_widened else "trimmed")
            spans.append(span)
            seen.add(span)
        return spans

    def _account(self, mark: Mark, found: Range, outcome: Outcome, reason: str) -> None:
        place = (self.file, mark.line or self.line, self.id, *found)
        phrase = self.text[found[0] : found[1]] or mark.quote or ""
        self.reading.account.append(SpanEvent(*place, mark.label, phrase, outcome, reason))

    def _misfit(self, mark: Mark, found: Range | None, tokens: list[Range] | None) -> InputError:
        if ADDRESS.fullmatch(self.text):
            return address_error(self.build())
        if found is not None:
            cause = tr(
                "in document {id}, the {label} span at {start}-{end} should be {quote}, but the "
                "text there is {found}. If the text was edited after it was labelled, restore it; "
                "otherwise correct the offsets."
            )
        elif tokens:
            cause = tr(
                "the {label} span at tokens {start}-{end} does not fit the {count} tokens. "
                "Correct it, or say how the offsets count with {offsets} and {ends}."
            )
        elif mark.start > mark.end:
            cause = tr(
                "in document {id}, the {label} span at {start}-{end} ends before it starts. "
                "Correct its offsets."
            )
        else:
            cause = tr(
                "in document {id}, the {label} span at {start}-{end} does not fit the text's "
                "{length:,} characters. Correct its offsets, or say how they count with {option}: "
                "code-points, utf-16, graphemes, bytes or tokens."
            )
        return bad_input(
            self.file,
            mark.line or self.line,
            cause,
            id=shown(self.id),
            label=shown(mark.label),
            start=mark.start,
            end=mark.end,
            length=len(self.text),
            count=len(tokens or ()),
            quote=shown(mark.quote),
            found=found and shown(self.text[found[0] : found[1]]),
            option=Option("offsets"),
            offsets=Option("offsets"),
            ends=Option("ends"),
        )


def _trimmed(text: str, start: int, end: int) -> Range:
    while start < end and (text[start].isspace() or text[start] == BYTE_ORDER_MARK):
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end


def address_error(document: Document) -> InputError:
    cause = tr(
        "the task holds the text's address, {text}, and not the text that its spans are in. "
        "Put the text in its place."
    )
    return bad_input(document.file, document.line, cause, text=shown(document.text))


def record_builder(
    record: Record, text_key: str, own_keys: Collection[str], reading: Reading
) -> DocumentBuilder:
    """Dots in `text_key` lead into nested objects. Keys but the format's own become metadata."""
    if text_key in record.fields:
        text = record.fields[text_key]
    elif nested := [each for each in paths_in(record.fields) if ".".join(each[0]) == text_key]:
        path, text = nested[0]
        record = replace(record, fields=without(record.fields, [path]))
    else:
        raise question(record.file, record.line, candidates_in([record.fields]), text_key)
    if text is None and reading.options.text_only:
        text = ""  # as a table's blank cell is
    if not isinstance(text, str):
        cause = tr('"{text_key}" must be text, not {text}.')
        raise record.error(cause, text_key=text_key, text=shown(text))
    meta = record.meta({text_key, *own_keys})
    return DocumentBuilder(reading, record.id(), text, record.file, record.line, meta)


def json_mark(
    record: Record, span: dict[str, Any], refusal: str | None = None, line: int = 0
) -> Mark:
    """Check a span's `start`, `end` and `label`, and its optional `text` and `score`."""
    start, end = whole_number(span.get("start")), whole_number(span.get("end"))
    label, quote, score = span.get("label"), span.get("text"), span.get("score")
    if start is None or end is None:
        cause = tr("a span needs whole numbers as its start and end: {span}.")
        raise record.error(cause, span=shown(span))
    if type(label) not in (str, int) or not str(label).strip():
        cause = tr("the span at {start}-{end} needs a label, not {label}.")
        raise record.error(cause, start=start, end=end, label=shown(label))
    if score is not None and (type(score) not in (int, float) or not abs(score) < math.inf):
        raise record.error(tr("a span's score must be a number, not {score}.", score=shown(score)))
    quote = quote if isinstance(quote, str) else None
    return Mark(start, end, str(label).strip(), quote, score, line, refusal)
