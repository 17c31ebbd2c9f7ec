"""`tagloom review export`: hands out the documents at the top of the review list."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.evaluation.review.findings import Finding, Quote, load_findings
from tagloom.labelling.handout import checked_format, hand_out, wrote
from tagloom.labelling.state import CorpusState
from tagloom.text.document import Document, Fix, Span
from tagloom.text.origin import NOTE
from tagloom.text.parts import place_at


def _suspects(
    documents: Sequence[Document], findings: Sequence[Finding], name_of: Callable[[str], str]
) -> tuple[list[Document], int]:
    """Those of the documents that have findings, the worst first, and the findings elsewhere."""
    originals = {(place_at(each, 0)[0], str(each.id)): each for each in documents}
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
    fixed = [_with_fixes(originals[key], own, name_of) for key, own in suspects.items()]
    return [each for each in fixed if each.fixes], elsewhere


def _with_fixes(
    document: Document, findings: Sequence[Finding], name_of: Callable[[str], str]
) -> Document:
    def spans(quotes: Sequence[Quote]) -> tuple[Span, ...]:
        return tuple(Span(each.start, each.end, name_of(each.label)) for each in quotes)

    def named(spans: Sequence[Span]) -> str:
        phrases = (f"{document.text[span.start : span.end]} ({span.label})" for span in spans)
        return " ".join(", ".join(phrases).split()) or tr("no span")

    changes = dict.fromkeys((spans(each.present), spans(each.suggested)) for each in findings)
    now = set(document.spans or ())
    fixes = [
        Fix(present, suggested, f"{named(present)} → {named(suggested)}")
        for present, suggested in changes
        if (now - set(present)) | set(suggested) != now  # Else a person has made it since.
    ]
    note = tr("A model suggests: {fixes}", fixes="; ".join(each.note for each in fixes))
    return replace(document, meta={**document.meta, NOTE: note}, fixes=tuple(fixes))


def export_suspects(
    state: CorpusState, target: Path, top: int, split: str, format: str | None
) -> Iterator[str]:
    """Write the `top` documents of one of the corpus's files, and say what was done."""
    findings = load_findings(state.project.review)
    format = checked_format(state, target, format)
    suspects, elsewhere = _suspects(state.file_of(split), findings, state.label_of_last_run())
    hint = tr(
        "{elsewhere:,} findings are in the corpus's other files; --split chooses the file.",
        elsewhere=elsewhere,
    )
    if not suspects:
        if split == "test":
            hint = tr("Test documents are listed only with `review.include_test: true`.")
        nothing = tr(
            "The review list has nothing left to correct in the {split} file.", split=split
        )
        raise TagloomError(f"{nothing} {hint}" if elsewhere else nothing)
    chosen = suspects[:top]
    suggested = {span.label for each in chosen for fix in each.fixes for span in fix.suggested}
    labels = sorted({*state.overlay.labels, *suggested})
    how_to_go_on = hand_out(state, chosen, labels, target, format)
    yield wrote(chosen, target)
    if len(chosen) < len(suspects):
        yield tr("{count:,} more have weaker findings; see --top.", count=len(suspects) - top)
    if elsewhere:
        yield hint
    yield from how_to_go_on
