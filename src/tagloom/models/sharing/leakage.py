"""Text of one corpus's training split that the other corpus is scored on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tagloom.text.document import Document
from tagloom.text.parts import text_key


@dataclass(frozen=True, slots=True)
class Leak:
    """A training sentence, by its number in the split, and where else it occurs."""

    sentence: int
    document: str | int
    file: str
    line: int
    other_split: str
    other_document: str | int
    text: str


def find_leaks(train: Sequence[Document], scored: Mapping[str, Sequence[Document]]) -> list[Leak]:
    """Whole documents are compared too, since the two sides may break sentences differently."""
    places: dict[bytes, tuple[str, str | int]] = {}
    for split, documents in scored.items():
        for document in documents:
            texts = [document.text[each.start : each.end] for each in document.sentences or ()]
            for text in (document.text, *texts):
                places.setdefault(text_key(text), (split, document.id))
    leaks, number = [], 0
    for document in train if places else ():
        whole = places.get(text_key(document.text))
        for sentence in document.sentences or ():
            text = document.text[sentence.start : sentence.end]
            if place := whole or places.get(text_key(text)):
                line = sentence.line or document.line
                leaks.append(Leak(number, document.id, document.file, line, *place, text))
            number += 1
    return leaks


def without_leaks(documents: Sequence[Document], leaks: Sequence[Leak]) -> list[Document]:
    """The documents less the leaked sentences and their spans. Texts and offsets stay."""
    leaked = {leak.sentence for leak in leaks}
    kept, first = [], 0
    for document in documents:
        numbered = list(enumerate(document.sentences or (), first))
        first += len(numbered)
        gone = [sentence for number, sentence in numbered if number in leaked]
        if not gone:
            kept.append(document)
        elif len(gone) < len(numbered):
            sentences = tuple(sentence for number, sentence in numbered if number not in leaked)
            covered = bytearray(len(document.text))
            for sentence in sentences:
                covered[sentence.start : sentence.end] = b"\1" * (sentence.end - sentence.start)
            spans = tuple(s for s in document.spans or () if 1 in covered[s.start : s.end])
            kept.append(replace(document, sentences=sentences, spans=spans))
    return kept
