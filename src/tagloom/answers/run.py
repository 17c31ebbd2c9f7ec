"""`tagloom tally`, from the tagged file to its outputs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice
from pathlib import Path

from tagloom.answers.answer import Answer
from tagloom.answers.columns import Column, columns_in
from tagloom.answers.counting import Labels, Tally, without_denied
from tagloom.answers.forms import Forms
from tagloom.answers.show import tally_lines, write_book, write_page
from tagloom.answers.words import by_word
from tagloom.core.errors import TagloomError
from tagloom.core.files import typed
from tagloom.core.outputs import writing
from tagloom.core.progress import progress_bar
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, name_of
from tagloom.formats.options import ReadOptions
from tagloom.formats.reading import Reading
from tagloom.formats.registry import iter_documents
from tagloom.tagging.receipt import Receipt
from tagloom.text.document import Document
from tagloom.text.language import settled_language
from tagloom.text.likeness import Likeness

FIRST_RECORDS = 5_000  # which show the columns, the language and the labels that meet most


@dataclass(frozen=True)
class Question:
    by: Sequence[str] = ()
    pairs: Sequence[str] = ()
    top: int = 10
    date_format: str | None = None
    synonyms: Sequence[tuple[str, str, str]] = ()
    words: bool = False


def _documents(source: Path, options: ReadOptions) -> Iterator[Document]:
    yield from iter_documents(source, Reading(replace(options, any_ids=True)))


def count(
    source: Path, options: ReadOptions, question: Question, receipt: Receipt | None
) -> Answer:
    first = list(islice(_documents(source, options), FIRST_RECORDS))
    if all(document.spans_or_guesses is None for document in first):
        cause = tr("it has no tagged records. Run `tagloom tag` on it first, and tally the output.")
        raise bad_input(source, 0, cause)
    language = receipt.language if receipt and options.language == "auto" else options.language
    language = settled_language(language, (document.text for document in first))
    names = columns_in(first)
    columns = [
        Column.named(each, names, question.date_format) for each in dict.fromkeys(question.by)
    ]
    labels = {span.label for document in first for span in document.spans_or_guesses or ()}
    labels |= set(receipt.by_label if receipt else ())
    pairs = [_pair(each, sorted(labels)) for each in question.pairs] or _commonest_pair(first)
    tally = Tally(language, Forms(language, question.synonyms), columns, pairs)
    tally.likeness = Likeness(receipt.profile if receipt else None)

    def as_counted(document: Document) -> Document:
        return by_word(document, language) if question.words else document

    with progress_bar(tr("Counting"), None, tr("texts")) as bar:
        for document in _documents(source, options):
            if (kept := without_denied(document)) is not document:
                tally.count_denied(document)
            tally.add(as_counted(kept))
            bar.update()
    tally.check_dates()
    answer = Answer(tally, question.top)
    answer.find_examples(as_counted(without_denied(e)) for e in _documents(source, options))
    return answer


def _pair(given: str, labels: Sequence[str]) -> Labels:
    for at in (at for at, mark in enumerate(given) if mark in ",，、"):
        pair = given[:at].strip(), given[at + 1 :].strip()
        if pair[0] != pair[1] and set(pair) <= set(labels):
            return pair
    raise TagloomError(
        tr(
            "--pair {given}: name two different labels, with a comma between. The labels are: "
            "{labels}.",
            given=given,
            labels=", ".join(labels[:50]),
        )
    )


def _commonest_pair(documents: Sequence[Document]) -> list[Labels]:
    labels = (sorted({span.label for span in each.spans_or_guesses or ()}) for each in documents)
    met = Counter(pair for own in labels for pair in combinations(own, 2))
    return [pair for pair, _ in met.most_common(1)]


def outputs_for(source: Path, named: Path | None) -> tuple[Path, Path]:
    """The page and the workbook."""
    stem = named or source.resolve().with_name(f"{source.resolve().stem}-tally")
    if stem.suffix.lower() in (".html", ".xlsx"):
        stem = stem.with_suffix("")
    if stem.is_dir():
        stem /= "tally"
    page, book = (stem.with_name(stem.name + suffix) for suffix in (".html", ".xlsx"))
    return page, book


def tally_file(
    source: Path, options: ReadOptions, question: Question, receipt: Receipt | None, to: Path | None
) -> Iterator[str]:
    page, book = outputs_for(source, to)
    with writing("tally", [source]) as outputs:
        page_draft, book_draft = outputs.draft(page), outputs.draft(book)
        answer, name = count(source, options, question, receipt), name_of(source.resolve().name)
        write_book(book_draft, answer, receipt, name)
        write_page(page_draft, answer, receipt, name)
        outputs.publish()
    yield from tally_lines(answer, receipt)
    yield "\n" + tr("Wrote {page} and {book}.", page=typed(page), book=typed(book))
