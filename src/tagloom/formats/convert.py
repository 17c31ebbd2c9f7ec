"""Converts a corpus from one format to another, a document at a time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tagloom.core.outputs import check_outside, writing
from tagloom.core.translation import counted, tr
from tagloom.formats.containers.files import bad_input, name_of
from tagloom.formats.containers.folders import brat_pair
from tagloom.formats.options import ReadOptions
from tagloom.formats.reading import Reading
from tagloom.formats.registry import iter_documents, output_format, write_corpus
from tagloom.text.account import SpanEvent, count_events, spans_left_out, write_account
from tagloom.text.details import ATTRIBUTE, RELATION, details_of
from tagloom.text.document import Document


@dataclass
class Conversion:
    source_format: str
    target_format: str
    target: Path
    documents: int = 0
    unlabelled: int = 0
    empty: int = 0
    spans: int = 0
    details: Counter[str] = field(default_factory=Counter)  # by kind
    account: list[SpanEvent] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # on how the source was read

    @property
    def account_path(self) -> Path:
        return self.target.with_name(f"{self.target.name}.spans.csv")

    def describe(self) -> str:
        lines = [
            *self.remarks,
            tr(
                "Wrote {documents} and {spans} to {target} ({source_format} to {target_format}).",
                documents=counted(self.documents, "document"),
                spans=counted(self.spans, "span"),
                target=name_of(self.target),
                source_format=self.source_format,
                target_format=self.target_format,
            ),
        ]
        held = self.details - Counter(
            kind for e in self.account for kind in self.details if e.code == f"{kind}_not_held"
        )
        if held:
            counts = {"relations": held[RELATION], "attributes": held[ATTRIBUTE]}
            lines.append(tr("Relations: {relations:,}. Attributes: {attributes:,}.", **counts))
        if self.unlabelled:
            lines.append(
                tr(
                    "Not labelled, or rejected or skipped in the tool: {documents}. Training does "
                    "not use these.",
                    documents=counted(self.unlabelled, "document"),
                )
            )
        if self.empty and self.target_format == "conll":
            lines.append(
                tr(
                    "CoNLL has no lines for {documents} with no text.",
                    documents=counted(self.empty, "document"),
                )
            )
        if self.account:
            lines.append(
                tr(
                    "Moved or left out, and listed in {account_path}:",
                    account_path=self.account_path,
                )
            )
            lines += [f"  {line}" for line in count_events(self.account)]
        return "\n".join(lines)


def _files_read(source: Path) -> list[Path]:
    is_half_of_pair = source.suffix.lower() in (".txt", ".ann") and source.is_file()
    return pair if is_half_of_pair and (pair := brat_pair(source))[1:] else [source]


def convert_corpus(
    source: Path, target: Path, options: ReadOptions, format: str | None = None
) -> Conversion:
    reading = Reading(options)
    done = Conversion("", output_format(target, format), target, account=reading.account)
    check_outside(target, [source])

    def counted() -> Iterator[Document]:
        for document in iter_documents(source, reading):
            done.documents += 1
            done.unlabelled += document.spans is None
            done.empty += not document.sentences and not document.text.strip()
            done.spans += len(document.spans_or_guesses or ())
            done.details.update(each.kind for each in details_of(document))
            yield document
        if not done.documents:
            raise bad_input(source, 0, tr("there are no documents in it. Check the export."))

    with writing("convert", _files_read(source)) as outputs:
        draft = outputs.draft(target, is_folder=done.target_format == "brat")
        account_draft = outputs.draft(done.account_path)
        not_held = write_corpus(draft, counted(), done.target_format, language=options.language)
        done.account += not_held
        if done.account:
            write_account(account_draft, done.account)
        outputs.publish()
    done.spans -= spans_left_out(not_held)
    done.source_format = reading.remarks.format
    done.remarks = list(reading.remarks.lines(name_of(source)))
    return done
