"""The teacher tags unlabelled text and, where that is little, altered copies."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain

import numpy as np

from tagloom.core.progress import progress_bar
from tagloom.core.translation import tr
from tagloom.corpus.prepared import Prepared
from tagloom.models.fast.altered import Alterer, Words
from tagloom.models.fast.lessons import Lesson
from tagloom.models.fast.pieces import Pieces
from tagloom.models.fast.settings import Teaching
from tagloom.models.protocol import Loading, Predictor, predictions_of
from tagloom.text.document import Document, Sentence, Span, sentences_of
from tagloom.text.parts import text_key
from tagloom.text.reading import as_read
from tagloom.text.words import in_layer, word_spans_of

CHUNK_WORDS = 3_000  # tagged at a time
# With `max_words: auto`, the teacher stops between these many words, once its encoders have done
# as much work as a base-sized one, of 85 million weights, does on 350,000 pieces.
AUTO_WORDS = 20_000, 300_000
# Work is counted and not timed, so that a slow or busy machine teaches the same lessons.
AUTO_WORK = 350_000 * 85_000_000
ENOUGH_WORDS = 60_000  # copies fill up to this
MOST_COPIES = 5  # of a sentence
MOST_TERMS = 2_000  # of a label, for swapping in


def _key(words: Iterable[str]) -> bytes:
    return text_key("".join(words))


def unseen_text(sample: Iterable[Document], corpus: Prepared) -> Iterator[Document]:
    """Without a sentence of any split, and without repeats."""
    plan = corpus.resampling
    labelled = [*plan.train, *plan.held_out, *plan.test]
    # A file's own sentences may be cut elsewhere than the same text is in the archive.
    raw = (as_read(Document(0, each.text), corpus.language) for each in labelled)
    seen = {_key(sentence.words) for sentence in sentences_of(chain(labelled, raw))}
    known = [text_key(each.text) for each in labelled]
    seen.update(known)
    for document in sample:
        if text_key(document.text) in seen:
            continue
        kept = []
        for sentence in as_read(document, corpus.language, corpus.affixes).sentences or ():
            if (key := _key(sentence.words)) not in seen:
                seen.add(key)
                kept.append(sentence)
        if kept:
            yield replace(document, sentences=tuple(kept))


@dataclass
class Course:
    teacher: Predictor
    loading: Loading  # the teacher's, which holds its encoders
    layers: int
    limits: Teaching
    words: int = 0
    tagged: list[tuple[Words, Sequence[Span]]] = field(default_factory=list)

    @property
    def most_words(self) -> int:
        """It depends on sizes alone, so it is the same on any machine."""
        if self.limits.max_words != "auto":
            return self.limits.max_words
        least, most = AUTO_WORDS
        work: int = sum(each.encoder.work for each in self.loading.opened.values())
        return min(most, max(least, self.words * AUTO_WORK // work)) if work else most

    def teach(self, documents: Iterable[Document], up_to: int = sys.maxsize) -> list[Lesson]:
        """Until the course has that many words, or its most."""
        lessons, unread = [], iter(documents)
        with progress_bar(tr("Tagging"), 1000, "‰") as bar:
            while chunk := first_words(
                unread, min(CHUNK_WORDS, min(up_to, self.most_words) - self.words)
            ):
                found = predictions_of(self.teacher, chunk)
                for sentence, each in zip(sentences_of(chunk), found, strict=True):
                    tables = [each.layer(depth).marginals for depth in range(self.layers)]
                    lessons.append(Lesson(sentence.words, np.stack(tables, 1).astype(np.float16)))
                    self.tagged.append((sentence.words, _outermost(each.spans)))
                    self.words += len(sentence)
                done = self.words / min(up_to, self.most_words)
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
    sentences = as_read(Document(0, term), corpus.language, corpus.affixes).sentences or ()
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


def first_words(documents: Iterator[Document], wanted: int) -> list[Document]:
    """Takes whole documents until they have that many words."""
    taken = []
    while wanted > 0 and (document := next(documents, None)) is not None:
        taken.append(document)
        wanted -= sum(map(len, document.sentences or ()))
    return taken
