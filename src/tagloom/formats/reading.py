"""One reading of a corpus: its options, and what the reader has to say about it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from tagloom.core.errors import InputError, Naming, as_flag
from tagloom.core.messages import Message
from tagloom.core.translation import tr
from tagloom.formats.containers.files import shown
from tagloom.formats.containers.table import Table
from tagloom.formats.mapping.builder import with_marks
from tagloom.formats.mapping.inference import Sample
from tagloom.formats.mapping.offsets import Mark
from tagloom.formats.mapping.text_choice import Candidate
from tagloom.formats.options import ReadOptions
from tagloom.text.account import SpanEvent
from tagloom.text.document import Document

SAMPLED_DOCUMENTS = 200
_SHOWN_SPANS = 5


@dataclass
class Remarks:
    """How a file was read, and what its owner should know."""

    format: str = ""
    how: list[Message] = field(default_factory=list)
    notices: list[Message] = field(default_factory=list)
    # Who labelled a text and how, where the file has it from several people.
    versions: list[tuple[str, Document]] = field(default_factory=list)
    first_spans: list[tuple[str, str]] = field(default_factory=list)  # phrase and label
    label_columns: list[str] | None = None  # of a sheet with a column of phrases for each label
    has_check_marks: bool = False  # a column in that sheet for the rows that a person has checked
    # By a document's id: when its Label Studio task was made, and when a person last saved it.
    tasks: dict[str, tuple[str, str]] = field(default_factory=dict)

    def show(self, document: Document) -> None:
        if (room := _SHOWN_SPANS - len(self.first_spans)) > 0:
            spans = islice(document.spans_or_guesses or (), room)
            self.first_spans += [(document.text[s.start : s.end], s.label) for s in spans]

    def lines(self, name: str, naming: Naming = as_flag) -> Iterator[str]:
        how = "; ".join(map(str, self.how))
        yield tr("{name}: read as {format}", name=name, format=self.format) + (
            f" ({how})" if how else ""
        )
        if self.first_spans:
            phrases = (f"{shown(phrase)} ({label})" for phrase, label in self.first_spans)
            yield "  " + tr("First spans: {phrases}", phrases=", ".join(phrases))
        yield from (f"  {notice.worded(naming)}" for notice in self.notices)

    def record(self) -> dict[str, Any]:
        how, notices = ([each.record() for each in said] for said in (self.how, self.notices))
        spans = [{"text": phrase, "label": label} for phrase, label in self.first_spans]
        return {"how": how, "notices": notices, "first_spans": spans}


@dataclass
class Reading:
    options: ReadOptions = field(default_factory=ReadOptions)
    account: list[SpanEvent] = field(default_factory=list)
    remarks: Remarks = field(default_factory=Remarks)
    # For the guard: spans that nothing vouches for, and the refusal if no span is found.
    unvouched: list[Sample] = field(default_factory=list)
    suspicion: InputError | None = None
    # Where each row is a text to tag, so that the output can keep the columns.
    table: Table | None = None

    def explain(self, code: str, /, **values: object) -> None:
        if (message := Message(code, values)) not in self.remarks.how:
            self.remarks.how.append(message)

    def notify(self, code: str, /, **values: object) -> None:
        if (message := Message(code, values)) not in self.remarks.notices:
            self.remarks.notices.append(message)

    def took_text(self, chosen: Candidate) -> None:
        """The user named no key for the text, and is told of one that is not `text`."""
        if chosen.name.casefold() != "text":
            self.notify("text_taken", text=chosen.name, option="text_key")

    def pass_over(self, relations: int = 0, attributes: int = 0) -> None:
        """Adds to the counts of what is annotated in the file, and is no span."""
        if relations or attributes:
            notices, counts = (
                self.remarks.notices,
                Counter(relations=+relations, attributes=+attributes),
            )
            for earlier in [each for each in notices if each.code == "passed_over"]:
                notices.remove(earlier)
                counts.update(earlier.values)
            notices.append(Message("passed_over", dict(counts)))

    def suspect(self, refusal: InputError) -> None:
        """Something looks like spans, and was not read."""
        self.suspicion = self.suspicion or refusal

    def units(self, *likeliest_first: str) -> Sequence[str]:
        return likeliest_first if self.options.offsets == "auto" else (self.options.offsets,)

    def label(
        self, document: Document, marks: Sequence[Mark], *units: str, vouched: bool = False
    ) -> Document:
        """The document with spans whose offsets its file gives, in `units` or the user's."""
        if self.options.ends == "included":
            marks = [replace(mark, end=mark.end + 1) for mark in marks]
        document = with_marks(document, marks, self.account, self.units(*units))
        if not vouched and all(mark.quote is None for mark in marks):
            self.doubt(document)
        return document

    def doubt(self, document: Document) -> None:
        """No quote bears out the document's spans, so the guard is to look at their edges."""
        if document.spans and not document.sentences and len(self.unvouched) < SAMPLED_DOCUMENTS:
            placed = [Mark(span.start, span.end, span.label) for span in document.spans]
            self.unvouched.append(Sample(document.text, placed))

    def leave_out(
        self, document: Document, marks: Sequence[Mark], reason: str, *units: str
    ) -> None:
        refused = [replace(mark, refusal=reason) for mark in marks]
        with_marks(document, refused, self.account, self.units(*units))

    def note_version(
        self, who: str, document: Document, marks: Sequence[Mark], *units: str
    ) -> None:
        self.remarks.versions.append((who, with_marks(document, marks, [], self.units(*units))))

    def guessed(self, document: Document) -> Document:
        """The document's spans as a model's guesses, unless a person has checked them."""
        if self.options.reviewed or document.spans is None:
            return document
        return replace(document, spans=None, guesses=document.spans)

    def with_distinct_ids(self, documents: Iterable[Document]) -> Iterator[Document]:
        """For formats whose ids need not be unique: the second `r1` becomes `r1#2`."""
        uses: dict[str, int] = {}
        count, example = 0, ""
        for document in documents:
            first = name = str(document.id)
            while name in uses:
                uses[first] += 1
                name = f"{first}#{uses[first]}"
            uses[name] = 1
            if name != first:
                document, count, example = replace(document, id=name), count + 1, example or name
            yield document
        if count:
            self.notify("ids_repeated", count=count, example=example)
