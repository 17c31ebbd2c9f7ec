"""One reading of a corpus: its options, and what the reader has to say about it."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from tagloom.core.errors import InputError, Naming, Option, as_flag
from tagloom.core.messages import Message
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, shown
from tagloom.formats.containers.table import Table
from tagloom.formats.options import ReadOptions, listed
from tagloom.text.account import SpanEvent
from tagloom.text.document import Document, Span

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
    # By the id of a row of that sheet: the kinds of detail that it was checked for.
    checked_kinds: dict[str, tuple[str, ...]] = field(default_factory=dict)
    has_check_marks: bool = False  # a column in that sheet for the rows that a person has checked
    marked_rows: int = 0  # of a sheet with a `checked` column
    unmarked_rows: int = 0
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


def several_keys(place: tuple[str | Path, int], option: str, keys: Sequence[str]) -> InputError:
    cause = tr(
        "several keys or layers hold spans. Choose with {offers}, or read them all with {all}."
    )
    offers = [Option(option, key) for key in keys]
    return bad_input(*place, cause, offers=offers, all=Option(option, ",".join(keys)))


@dataclass
class Reading:
    options: ReadOptions = field(default_factory=ReadOptions)
    account: list[SpanEvent] = field(default_factory=list)
    remarks: Remarks = field(default_factory=Remarks)
    # For the guard: texts whose spans no quote or token bears out, and the refusal to raise if the
    # file yields no spans at all.
    unvouched: list[tuple[str, list[Span]]] = field(default_factory=list)
    suspicion: InputError | None = None
    # Where each row is a text to tag, so that the output can keep the columns.
    table: Table | None = None

    def explain(self, *how: Message) -> None:
        self.remarks.how += [each for each in dict.fromkeys(how) if each not in self.remarks.how]

    def notify(self, code: str, /, **values: object) -> None:
        if (message := Message(code, values)) not in self.remarks.notices:
            self.remarks.notices.append(message)

    def took_text(self, key: str) -> None:
        """The user named no key for the text, and is told of one that is not `text`."""
        if key.casefold() != "text":
            self.notify("text_taken", text=key, option="text_key")

    def tell_other_spans(self, keys: Sequence[str], option: str = "spans_key") -> None:
        if keys:
            self.notify("other_spans", others=", ".join(keys), option=option, choice=keys[0])

    def choose(
        self,
        option: str,
        usual: Sequence[str],
        offered: Sequence[str],
        known: Container[str],
        place: tuple[str | Path, int],
        named: Sequence[str] = (),
    ) -> list[str]:
        """The keys that the user named with `option`, or else the usual one. Several need a choice.

        A name must be among the `known` ones, and the refusal of another lists those `offered`.
        """
        named = named or listed(getattr(self.options, option))
        if absent := [key for key in named if key not in known]:
            cause = tr("there is no key or layer {key}. Choose with {offers}.")
            offers = [Option(option, key) for key in offered or ["KEY"]]
            raise bad_input(*place, cause, key=shown(absent[0]), offers=offers)
        if not named and usual[1:] and not self.options.text_only:
            raise several_keys(place, option, usual)
        return list(named or usual)

    def pass_over(self, relations: int = 0, attributes: int = 0) -> None:
        """Adds to the counts of what is annotated in the file, and is no span."""
        if relations or attributes:
            notices = self.remarks.notices
            counts = Counter(relations=int(relations), attributes=int(attributes))
            for earlier in [each for each in notices if each.code == "passed_over"]:
                notices.remove(earlier)
                counts.update(earlier.values)
            notices.append(Message("passed_over", dict(counts)))

    def suspect(self, refusal: InputError) -> None:
        """Something looks like spans, and was not read. The guard refuses if nothing else was."""
        self.suspicion = self.suspicion or refusal

    def units(self, *likeliest_first: str) -> Sequence[str]:
        return likeliest_first if self.options.offsets == "auto" else (self.options.offsets,)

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
