"""Files that hold the same texts, one for each annotator, as doccano exports them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from tagloom.corpus.formats.offsets import Mark
from tagloom.corpus.formats.reading import Reading
from tagloom.corpus.model import Document


def one_version_each(documents: Iterable[Document], reading: Reading) -> Iterator[Document]:
    """A file lists every text, so a version without spans may only mean "not mine"."""
    versions: dict[tuple[str, str], list[Document]] = defaultdict(list)
    for document in documents:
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
            marks = [Mark(span.start, span.end, span.label) for span in lost]
            reading.leave_out(other, marks, "other_annotator", "code-points")
        yield chosen
    if is_by_annotator:
        reading.notify("annotators", count=disputed)
