"""Converts a corpus from one format to another, a document at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from tagloom.corpus.account import SpanEvent, count_events, write_account
from tagloom.corpus.formats.detect import detect_format
from tagloom.corpus.formats.options import ReadOptions
from tagloom.corpus.formats.registry import iter_documents, output_format, write_corpus
from tagloom.corpus.formats.source import bad_input, brat_pair
from tagloom.corpus.model import Document
from tagloom.errors import TagloomError

_ACCOUNT_START = "\ufefffile,line,document,".encode()


@dataclass
class Conversion:
    source_format: str
    target_format: str
    target: Path
    documents: int = 0
    unlabelled: int = 0
    empty: int = 0
    spans: int = 0
    account: list[SpanEvent] = field(default_factory=list)

    @property
    def account_path(self) -> Path:
        return self.target.with_name(f"{self.target.name}.spans.csv")

    def describe(self) -> str:
        lines = [
            f"Wrote {_counted(self.documents, 'document')} and {_counted(self.spans, 'span')} "
            f"to {self.target} ({self.source_format} to {self.target_format})."
        ]
        if self.unlabelled:
            lines.append(
                f"Not labelled, or rejected or skipped in the tool: "
                f"{_counted(self.unlabelled, 'document')}. Training does not use these."
            )
        if self.empty and self.target_format == "conll":
            lines.append(f"CoNLL has no lines for {_counted(self.empty, 'document')} with no text.")
        if self.account:
            lines.append(f"Spans that were moved or left out, each listed in {self.account_path}:")
            lines += [f"  {line}" for line in count_events(self.account)]
        return "\n".join(lines)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _check_apart(source: Path, target: Path, source_format: str) -> None:
    for path in brat_pair(source) if source_format == "brat" and source.is_file() else [source]:
        if (
            path.resolve().is_relative_to(target.resolve())
            or (target.exists() and target.samefile(path))
            or target.resolve().is_relative_to(path.resolve())
        ):
            raise bad_input(target, 0, f"writing here would change {path}. Name another output.")


def _check_named_format(source: Path, options: ReadOptions) -> None:
    """Nothing was labelled: refuse if that is because `--from` names the wrong format."""
    by_content = replace(options, format=None)
    try:
        labelled = any(document.spans for document in iter_documents(source, by_content))
    except TagloomError:
        return
    if labelled:
        found = detect_format(source, by_content)
        message = f"it has no labels as {options.format}, but has spans as {found}."
        raise bad_input(source, 0, f"{message} Leave out --from.")


def _update_account(path: Path, account: list[SpanEvent]) -> None:
    if account:
        write_account(path, account)
    elif path.is_file() and path.read_bytes().startswith(_ACCOUNT_START):
        path.unlink()  # it describes the output that was just replaced


def convert_corpus(
    source: Path, target: Path, options: ReadOptions, format: str | None = None
) -> Conversion:
    done = Conversion(detect_format(source, options), output_format(target, format), target)
    _check_apart(source, target, done.source_format)

    def counted() -> Iterator[Document]:
        for document in iter_documents(source, options, done.account):
            done.documents += 1
            done.unlabelled += document.spans is None
            done.empty += not document.sentences and not document.text.strip()
            done.spans += len(document.spans or ())
            yield document
        if not done.documents:
            raise bad_input(source, 0, "there are no documents in it. Check the export.")
        if options.format and done.unlabelled == done.documents:
            _check_named_format(source, options)

    not_held = write_corpus(target, counted(), done.target_format, language=options.language)
    done.spans -= sum(event.outcome == "left out" for event in not_held)
    done.account += not_held
    _update_account(done.account_path, done.account)
    return done
