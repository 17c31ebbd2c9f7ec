"""How far people agree, where several labelled the same text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from tagloom.text.document import Document, Span

Version = tuple[str, Document]  # who labelled it, and their spans


@dataclass(frozen=True, slots=True)
class Dispute:
    document: Document
    span: Span
    marked_by: list[str]
    not_by: list[str]


class Agreement:
    """F between each pair of people, on the texts that both labelled."""

    def __init__(self, versions: Iterable[Version]) -> None:
        by_text: dict[str, dict[str, Document]] = defaultdict(dict)
        for who, document in versions:
            if document.spans is not None:
                by_text[document.text][who] = document
        self._texts = [each for each in by_text.values() if len(each) > 1]

    def __bool__(self) -> bool:
        return bool(self._texts)

    def record(self) -> dict[str, object]:
        shared, marked = Counter[str](), Counter[str]()
        for versions in self._texts:
            for one, other in combinations((set(d.spans or ()) for d in versions.values()), 2):
                shared.update(span.label for span in one & other)
                marked.update(span.label for span in (*one, *other))
        return {
            "people": sorted({who for versions in self._texts for who in versions}),
            "documents": len(self._texts),
            "f1": round(2 * shared.total() / marked.total(), 4) if marked else 1.0,
            "by_label": {k: round(2 * shared[k] / marked[k], 4) for k in sorted(marked)},
        }

    def disputes(self) -> Iterator[Dispute]:
        for versions in self._texts:
            for span in sorted({span for each in versions.values() for span in each.spans or ()}):
                have = [who for who, each in versions.items() if span in (each.spans or ())]
                if lack := [who for who in versions if who not in have]:
                    yield Dispute(versions[have[0]], span, have, lack)


def versions_by_file(documents: Sequence[Document]) -> Iterator[Version]:
    """A file stands for a person, and so does a folder of brat files."""
    for document in documents:
        is_brat = document.file.endswith(".ann")
        yield (
            document.file.replace("\\", "/").rpartition("/")[0] if is_brat else document.file,
            document,
        )
