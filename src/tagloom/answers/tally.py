"""`tagloom tally`, from the tagged file to its outputs."""

from collections.abc import Iterator
from pathlib import Path

from tagloom.answers.opening import Source
from tagloom.answers.query.answer import Answer
from tagloom.answers.query.question import Question
from tagloom.answers.shown.page import tally_page
from tagloom.answers.shown.terminal import tally_lines
from tagloom.answers.shown.workbook import tally_sheets
from tagloom.core.files import atomic_text, typed
from tagloom.core.outputs import writing
from tagloom.core.spreadsheet import write_sheets
from tagloom.core.translation import tr


def outputs_for(source: Path, named: Path | None) -> tuple[Path, Path]:
    """The page and the workbook."""
    stem = named or source.resolve().with_name(f"{source.resolve().stem}-tally")
    if stem.suffix.lower() in (".html", ".xlsx"):
        stem = stem.with_suffix("")
    if stem.is_dir():
        stem /= "tally"
    page, book = (stem.with_name(stem.name + suffix) for suffix in (".html", ".xlsx"))
    return page, book


def tally_file(source: Source, question: Question, to: Path | None) -> Iterator[str]:
    """Its lines come as they are ready, since the workbook takes longest."""
    page, book = outputs_for(source.tagged, to)
    with writing("tally", [source.tagged]) as outputs:
        page_draft, book_draft = outputs.draft(page), outputs.draft(book)
        with source.opened() as archive:
            answer = Answer(archive, question)
            yield "\n".join(tally_lines(answer))
            write_sheets(book_draft, tally_sheets(answer))
            with atomic_text(page_draft) as stream:
                stream.write(tally_page(answer))
        outputs.publish()
    yield "\n" + tr("Wrote {page} and {book}.", page=typed(page), book=typed(book))
    if archive.index.folder:
        yield tr(
            "{folder} holds a copy of the records, so that the next question is quick. You may "
            "delete it.",
            folder=typed(archive.index.folder),
        )
