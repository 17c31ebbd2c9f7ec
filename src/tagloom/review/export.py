"""Takes the documents at the top of the review list back out of the user's own files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tagloom.corpus.added import ADDED
from tagloom.corpus.formats.label_studio_writer import write_setup
from tagloom.corpus.formats.registry import output_format
from tagloom.corpus.model import Document, Fix, Span, labels_of
from tagloom.corpus.origin import NOTE
from tagloom.corpus.parts import place_at
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import Source, added_source, read_sources, with_added
from tagloom.errors import TagloomError
from tagloom.outputs import check_new
from tagloom.review.findings import Finding, Quote
from tagloom.review.output import write_documents
from tagloom.translation import tr


def _source(settings: CorpusSettings, split: str) -> Source:
    """With what `add` corrected and, for train, what it brought."""
    named = split if split in settings.files else "train"
    sources = read_sources(settings, named) if named in settings.files else {}
    sources, _ = with_added(sources, added_source(settings))
    if added := sources.get(ADDED):
        own = sources.get("train", replace(added, documents=[]))
        sources["train"] = replace(own, documents=[*own.documents, *added.documents])
    if split not in sources:
        raise TagloomError(
            tr(
                "The corpus has no {split} file of its own. Leave out --split: the training file "
                "holds the splits that were taken from it.",
                split=split,
            )
        )
    return sources[split]


def _suspects(source: Source, findings: Sequence[Finding]) -> tuple[list[Document], int]:
    """The source's documents that have findings, the worst first, and the findings elsewhere."""
    originals = {(place_at(each, 0)[0], str(each.id)): each for each in source.documents}
    files = {file for file, _ in originals}
    suspects: dict[tuple[str, str], list[Finding]] = {}
    elsewhere = 0
    for finding in findings:
        key = (finding.file, str(finding.document))
        if finding.file not in files:
            elsewhere += 1
            continue
        quotes = finding.present + finding.suggested
        if key not in originals or any(
            originals[key].text[quote.start : quote.end] != quote.text for quote in quotes
        ):
            raise TagloomError(
                tr(
                    "{file} has changed since the review list was made: document {document} is "
                    "gone or has other text. Run `tagloom run` again.",
                    file=finding.file,
                    document=finding.document,
                )
            )
        suspects.setdefault(key, []).append(finding)
    return [_with_fixes(originals[key], own) for key, own in suspects.items()], elsewhere


def _with_fixes(document: Document, findings: Sequence[Finding]) -> Document:
    def spans(quotes: Sequence[Quote]) -> tuple[Span, ...]:
        return tuple(Span(each.start, each.end, each.label) for each in quotes)

    def named(quotes: Sequence[Quote]) -> str:
        return ", ".join(f"{each.text} ({each.label})" for each in quotes) or tr("no span")

    fixes = [
        Fix(
            spans(f.present),
            spans(f.suggested),
            " ".join(f"{named(f.present)} → {named(f.suggested)}".split()),
        )
        for f in findings
    ]
    fixes = list(dict.fromkeys(fixes))
    note = tr("A model suggests: {fixes}", fixes="; ".join(each.note for each in fixes))
    return replace(document, meta={**document.meta, NOTE: note}, fixes=tuple(fixes))


def export_suspects(
    findings: Sequence[Finding],
    settings: CorpusSettings,
    target: Path,
    *,
    top: int,
    split: str = "train",
    format: str | None = None,
) -> str:
    """Write the `top` documents of one of the corpus's files, and say what was done.

    One file at a time, because files may use the same ids, and a merge is into one file.
    """
    format = output_format(target, format)
    if format == "conll":
        raise TagloomError(
            tr(
                "CoNLL columns hold no ids, so the corrections could not be merged back. Add --to "
                "with tagloom, brat, doccano or label-studio."
            )
        )
    check_new(target, map(Path, settings.files.values()))
    source = _source(settings, split)
    suspects, elsewhere = _suspects(source, findings)
    hint = tr(
        "{elsewhere:,} findings are in the corpus's other files; --split chooses the file.",
        elsewhere=elsewhere,
    )
    if not suspects:
        if split == "test":
            hint = tr("Test documents are listed only with `review.include_test: true`.")
        reason = hint if elsewhere else ""
        raise TagloomError(
            tr(
                "The review list has nothing in {path}. {reason}", path=source.path, reason=reason
            ).strip()
        )
    chosen = suspects[:top]
    ids = {str(document.id) for document in chosen}
    lost = [event for event in source.account if str(event.document) in ids]
    lines = [write_documents(target, chosen, (source.format, format), lost, settings.language)]
    if len(chosen) < len(suspects):
        lines.append(
            tr("{count:,} more have weaker findings; see --top.", count=len(suspects) - len(chosen))
        )
    if elsewhere:
        lines.append(hint)
    if format == "label-studio":
        setup = write_setup(target, labels_of(source.documents), with_note=True)
        lines.append(tr("{setup} is a labelling setup that shows each suggestion.", setup=setup))
    command = "tagloom add CORRECTED"
    return "\n".join(
        [*lines, tr("Correct them in your labelling tool, then run: {command}", command=command)]
    )
