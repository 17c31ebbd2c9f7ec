"""Files that hold the same texts, one for each annotator, as doccano exports them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tagloom.formats.mapping.builder import DocumentBuilder
from tagloom.formats.mapping.offsets import Mark
from tagloom.formats.reading import Reading
from tagloom.text.document import Document


@dataclass(frozen=True, slots=True)
class Exported:
    document: Document
    is_as_written: bool  # Its spans are still those that Tagloom wrote.
    was_guessed: bool


def _peoples_work(exported: Sequence[Exported]) -> Iterator[Document]:
    """Unlabels the versions that nobody worked on. Only their importer sees imported spans."""
    written = {e.document.text: e for e in exported if e.is_as_written and e.document.spans}
    changed = [e.document for e in exported if not e.is_as_written and e.document.spans]
    importers = {each.document.file for each in written.values()}
    at_work, corrected = {each.file for each in changed}, {each.text for each in changed}
    for each in exported:
        document, imported = each.document, written.get(each.document.text)
        if each.is_as_written:
            is_idle = document.text in corrected or bool(at_work and document.file not in at_work)
        else:
            is_idle = not document.spans and bool(importers) and document.file not in importers
        if is_idle:
            yield replace(document, spans=None)
        elif document.spans and imported and not (each.is_as_written or imported.was_guessed):
            # This person never saw the labels that were imported, and so did not delete them.
            unseen = [
                old
                for old in imported.document.spans or ()
                if not any(old.start < new.end and new.start < old.end for new in document.spans)
            ]
            yield replace(document, spans=(*document.spans, *unseen))
        else:
            yield document


def one_version_each(exported: Iterable[Exported], reading: Reading) -> Iterator[Document]:
    """A file lists every text, so a version without spans may only mean "not mine"."""
    versions: dict[tuple[str, str], list[Document]] = defaultdict(list)
    for document in _peoples_work(list(exported)):
        versions[str(document.id), document.text].append(document)
    is_by_annotator, disputed = False, 0
    for group in versions.values():
        if len({each.file for each in group}) < len(group) or len(group) == 1:
            yield from group
            continue
        reading.remarks.versions += [(each.file, each) for each in group if each.spans]
        votes = Counter(each.spans for each in group if each.spans)
        chosen = max(group, key=lambda each: (votes[each.spans or ()], each.spans is not None))
        is_by_annotator, disputed = True, disputed + (len(votes) > 1)
        for other in group:
            lost = sorted(set(other.spans or ()) - set(chosen.spans or ()))
            marks = [replace(Mark.of(span), refusal="other_annotator") for span in lost]
            DocumentBuilder.like(other, reading).add(marks)
        yield chosen
    if is_by_annotator:
        reading.notify("annotators", count=disputed)
