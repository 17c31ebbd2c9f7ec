"""The teacher tags unlabelled text and, while time remains, altered copies."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain

import numpy as np

from tagloom.corpus.model import Document, Sentence, Span, sentences_of
from tagloom.corpus.parts import text_key
from tagloom.corpus.prepared import Prepared
from tagloom.corpus.segment import segment
from tagloom.corpus.words import in_layer, word_spans_of
from tagloom.fast.altered import Alterer, Words
from tagloom.fast.lessons import Lesson
from tagloom.fast.pieces import Pieces
from tagloom.fast.settings import Teaching
from tagloom.predictions import Predictor
from tagloom.progress import progress_bar
from tagloom.translation import tr

CHUNK_WORDS = 3_000  # between looks at the clock
ENOUGH_WORDS = 60_000  # copies fill up to this
MOST_COPIES = 5  # of a sentence
MOST_TERMS = 2_000  # of a label, for swapping in


def _key(words: Iterable[str]) -> bytes:
    return text_key("".join(words))


def unseen_text(sample: Iterable[Document], corpus: Prepared) -> Iterator[Document]:
    """Without a sentence of any split, and without repeats."""
    labelled = [each for split in corpus.splits().values() for each in split]
    # A file's own sentences may be cut elsewhere than the same text is in the archive.
    raw = (segment(Document(0, each.text), corpus.language) for each in labelled)
    seen = {_key(sentence.words) for sentence in sentences_of(chain(labelled, raw))}
    known = [text_key(each.text) for each in labelled]
    seen.update(known)
    for document in sample:
        if text_key(document.text) in seen:
            continue
        kept = []
        for sentence in segment(document, corpus.language, corpus.affixes).sentences or ():
            if (key := _key(sentence.words)) not in seen:
                seen.add(key)
                kept.append(sentence)
        if kept:
            yield replace(document, sentences=tuple(kept))


@dataclass
class Course:
    teacher: Predictor
    layers: int
    limits: Teaching
    words: int = 0
    out_of_time: bool = False
    tagged: list[tuple[Words, Sequence[Span]]] = field(default_factory=list)
    _started: float = field(default_factory=time.monotonic)

    def teach(self, documents: Iterable[Document], up_to: int) -> list[Lesson]:
        """Until the course has that many words, or its time is up."""
        lessons, seconds = [], 60 * self.limits.minutes
        with progress_bar(tr("Tagging"), 1000, "‰") as bar:
            for chunk in _chunks(documents, min(up_to, self.limits.max_words) - self.words):
                if self.out_of_time:
                    break
                found = self.teacher.predict(chunk)
                for sentence, each in zip(sentences_of(chunk), found, strict=True):
                    tables = [each.layer(depth).marginals for depth in range(self.layers)]
                    lessons.append(Lesson(sentence.words, np.stack(tables, 1).astype(np.float16)))
                    self.tagged.append((sentence.words, _outermost(each.spans)))
                    self.words += len(sentence)
                used = (time.monotonic() - self._started) / seconds
                self.out_of_time = used >= 1
                done = max(used, self.words / min(up_to, self.limits.max_words))
                bar.update(min(1000, round(1000 * done)) - bar.n)
        return lessons

    def altered(self, train: Sequence[Document], corpus: Prepared, pieces: Pieces) -> list[Lesson]:
        """Copies of `train`, and of all that was taught so far."""
        gold = zip(sentences_of(train), word_spans_of(in_layer(train, 0)), strict=True)
        sentences = [*((sentence.words, spans) for sentence, spans in gold), *self.tagged]
        terms = {
            label: [_words_of(term, corpus) for term in own[:: 1 + len(own) // MOST_TERMS]]
            for label, own in corpus.glossary().items()
        }
        copies = Alterer(sentences, pieces, terms).copies(MOST_COPIES)
        return self.teach(map(_document, filter(None, copies)), ENOUGH_WORDS)


def _words_of(term: str, corpus: Prepared) -> Words:
    sentences = segment(Document(0, term), corpus.language, corpus.affixes).sentences or ()
    return tuple(word for sentence in sentences for word in sentence.words)


def _outermost(spans: Sequence[Span]) -> list[Span]:
    flat: list[Span] = []
    for span in sorted(spans, key=lambda each: (each.start, -each.end)):
        if not flat or span.start >= flat[-1].end:
            flat.append(span)
    return flat


def _document(words: Words) -> Document:
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    offsets = tuple((start, start + len(word)) for start, word in zip(starts, words, strict=False))
    return Document(0, " ".join(words), None, (Sentence(words, offsets),))


def _chunks(documents: Iterable[Document], wanted: int) -> Iterator[list[Document]]:
    chunk, words = [], 0
    for document in documents if wanted > 0 else ():
        chunk.append(document)
        words += sum(map(len, document.sentences or ()))
        if words >= min(wanted, CHUNK_WORDS):
            yield chunk
            chunk, words, wanted = [], 0, wanted - words
            if wanted <= 0:
                return
    if chunk:
        yield chunk
