"""Hands a batch to a person, in their tool's format, and keeps what it held."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.files import typed
from tagloom.core.outputs import check_new
from tagloom.core.translation import counted, tr
from tagloom.formats.options import known_format
from tagloom.formats.reading import Reading
from tagloom.formats.registry import FORMATS, output_format, write_corpus
from tagloom.formats.tools.label_studio_writer import write_setup
from tagloom.labelling.offers import offered
from tagloom.labelling.state import CorpusState
from tagloom.labelling.workbook import SHEET_FORMATS, write_sheet
from tagloom.project.data import track
from tagloom.text.details import (
    ATTRIBUTE,
    CHECKED_TOPICS,
    RELATION,
    Detail,
    detailed,
    details_of,
    names_of,
    speaks_of,
)
from tagloom.text.document import Document
from tagloom.text.origin import BATCH
from tagloom.text.store import CHECKED_FOR

_FORMATS = ("label-studio", "doccano", "brat", "tagloom", *SHEET_FORMATS)


def sheet_format(target: Path, named: str | None) -> str | None:
    format = (named or target.suffix[1:]).lower()
    return format if format in SHEET_FORMATS else None


def checked_format(state: CorpusState, target: Path, named: str | None) -> str:
    """Refuses a place or a format that will not do, before any work."""
    format = sheet_format(target, named) or named or output_format(target)
    if format == "conll":
        raise TagloomError(
            tr(
                "CoNLL columns hold no ids, so the work could not be taken back in. Name an .xlsx "
                "or .json file, or choose the format with --to."
            )
        )
    check_new(target, [*state.inputs, state.project.offered])
    return known_format(format, _FORMATS)


def hand_out(
    state: CorpusState,
    documents: Sequence[Document],
    labels: Sequence[str],
    target: Path,
    format: str,
    with_details: bool = True,
) -> list[str]:
    """Write the batch, and return the lines that tell the user what to do with it."""
    project = state.project
    documents = list(Reading().with_distinct_ids(documents))
    holds = (RELATION, ATTRIBUTE) if format in SHEET_FORMATS else FORMATS[format].holds
    details = [each for each in state.overlay.details if with_details and each.kind in holds]
    topics = {each.topic for each in details}
    # By kind: the ids of the labelled documents in which nobody has looked for that.
    unchecked = {
        kind: {d.id for d in documents if not (d.is_guessed or all(speaks_of(d, e) for e in own))}
        for kind in holds
        if (own := [each for each in topics if each.startswith(kind)])
    }
    documents = [_with_only(topics, _for_a_new_round(each)) for each in documents]
    with offered(project, documents, labels, state.settings.label_map, topics) as name:
        marked = [replace(each, meta={**each.meta, BATCH: name}) for each in documents]
        if format in SHEET_FORMATS:
            write_sheet(target, format, marked, labels, unchecked)
        else:
            write_corpus(target, marked, format)
    track(project.root, [project.offered.relative_to(project.root).as_posix()])
    return list(
        _how_to_go_on(format, target, labels, details, any(each.fixes for each in documents))
    )


def wrote(documents: Sequence[Document], target: Path) -> str:
    count = counted(len(documents), "document")
    return tr("Wrote {documents} to {target}.", documents=count, target=target)


def _for_a_new_round(document: Document) -> Document:
    """The person is to look for the batch's labels, whatever was looked for before."""
    meta = {
        key: value
        for key, value in document.meta.items()
        if key not in (BATCH, CHECKED_FOR, CHECKED_TOPICS)
    }
    return replace(document, meta=meta, checked_for=None)


def _with_only(topics: Collection[str], document: Document) -> Document:
    """Only what the project has labels for, so that no mark from a cue is taken for a label."""
    details = (each for each in details_of(document) if each.topic in topics)
    has_relations = bool(names_of(RELATION, topics))
    found = detailed(document.spans_or_guesses or (), details, has_relations)
    if document.is_guessed:
        return document.with_guesses(found)
    return replace(document, spans=tuple(found.spans), relations=found.relations)


def _how_to_go_on(
    format: str, target: Path, labels: Sequence[str], details: Sequence[Detail], suggests: bool
) -> Iterator[str]:
    choices = [sorted({e.label for e in details if e.kind == k}) for k in (RELATION, ATTRIBUTE)]
    if format == "label-studio" and suggests:
        yield tr(
            "In Label Studio, paste {setup} as the labelling setup, and import the file. Open "
            "each task from the list. Correct it and choose Update or, to accept the suggestions, "
            "duplicate the tab `tagloom suggestion` and submit that. Then export as JSON, and "
            "run: tagloom add EXPORT",
            setup=write_setup(target, labels, *choices, with_note=True),
        )
    elif format == "label-studio":
        yield tr(
            "In Label Studio, paste {setup} as the labelling setup, and import the file. Submit "
            "each task, export as JSON, and run: tagloom add EXPORT",
            setup=write_setup(target, labels, *choices),
        )
    elif format in SHEET_FORMATS:
        if not labels:
            yield tr("First insert a column for each of your labels, with its name at the top.")
        yield tr(
            "List the right phrases under each label, one a line. Where a phrase is in its text "
            "twice, brackets show which is meant: The [pump] leaked. Put an x under `checked` in "
            "each row that is done, and run: tagloom add {target}",
            target=typed(target),
        )
    elif suggests:
        yield tr("Correct them in your labelling tool, then run: tagloom add FILE")
    else:
        yield tr(
            "{format} cannot show which documents a person checked. When all are checked, run: "
            "tagloom add FILE --reviewed",
            format=format,
        )
