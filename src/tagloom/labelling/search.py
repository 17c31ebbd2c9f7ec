"""One pass through the archive, in flat memory, for a batch to label."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import chain, islice

from tagloom.core.machine import core_count
from tagloom.core.progress import progress_bar
from tagloom.core.translation import tr
from tagloom.corpus.archive import LONGEST, Sample
from tagloom.labelling.picking import Doubts, doubts_of, in_order_of_worth, word_counts
from tagloom.tagging.model import Model, chunks_of
from tagloom.tagging.workers import run_locally
from tagloom.text.document import Document, sentences_of
from tagloom.text.origin import ORIGIN, PICKED, RANDOM
from tagloom.text.parts import text_key
from tagloom.text.reading import as_read

RANDOM_SHARE = 0.2
SAMPLE_CHARACTERS = 1_500_000
SHORTLIST, SHORTLIST_FACTOR = 3_000, 10
# So many documents with the same least sure word come first, so that one template cannot fill
# the shortlist.
MOST_WITH_ONE_WORD = 3


def is_kept_for_drawing(key: bytes) -> bool:
    """A fifth of the archive is never picked, so that what is drawn from it is no easier than
    the rest."""
    return key[-1] < 256 * RANDOM_SHARE


@dataclass
class Search:
    model: Model | None
    language: str
    labelled: Counter[str]  # the corpus's words
    known: Container[bytes]  # the `text_key` of each text that was labelled or handed out
    searched: int = 0
    too_long: int = 0

    def batch(self, documents: Iterable[Document], count: int) -> list[Document]:
        """Picked and random ones mixed, so that a batch that is half done has both."""
        room = max(SAMPLE_CHARACTERS, 500 * count)
        drawn, others = Sample(room), Sample(room)

        def pickable() -> Iterator[Document]:
            with progress_bar(tr("Searching"), None, tr("texts")) as bar:
                for document in documents:
                    bar.update()
                    self.too_long += len(document.text) > LONGEST
                    key = text_key(document.text)
                    if len(document.text) <= LONGEST and key not in self.known:
                        self.searched += 1
                        (drawn if is_kept_for_drawing(key) else others).offer(document, key)
                        yield from () if is_kept_for_drawing(key) else (document,)

        unsure = self._least_sure(pickable(), max(SHORTLIST, SHORTLIST_FACTOR * count))
        usual = [as_read(each, self.language) for each in others.documents()]
        candidates = unsure or others.documents()
        doubts = (
            self._doubts(candidates)
            if unsure
            else [doubts_of(d.sentences or (), None) for d in usual]
        )
        order = in_order_of_worth(doubts, self.labelled, word_counts(sentences_of(usual)))
        at_random = drawn.documents()
        wanted = count - min(len(at_random), round(RANDOM_SHARE * count))
        picked = [candidates[at] for at in islice(order, wanted)]
        places = [
            ((at + 0.5) / len(group), replace(each, meta={**each.meta, ORIGIN: origin}))
            for origin, group in ((PICKED, picked), (RANDOM, at_random[: count - len(picked)]))
            for at, each in enumerate(group)
        ]
        return [document for _, document in sorted(places, key=lambda each: each[0])]

    def _least_sure(self, documents: Iterator[Document], size: int) -> list[Document]:
        """With no model this finds nothing, but reads the archive through to fill the samples."""
        if self.model is None:
            for _ in documents:
                pass
            return []
        kept: list[tuple[float, str, Document]] = []
        for chunk, rated in run_locally(self.model, chunks_of(documents), core_count(), _rated):
            kept += [(*each, document) for each, document in zip(rated, chunk, strict=True)]
            if len(kept) > 4 * size:
                kept = _best(kept, size)
        return [document for *_, document in _best(kept, size)]

    def _doubts(self, documents: Sequence[Document]) -> list[Doubts]:
        assert self.model is not None
        return list(chain.from_iterable(_chunk_doubts(self.model, c) for c in chunks_of(documents)))


def _chunk_doubts(model: Model, documents: Sequence[Document]) -> list[Doubts]:
    return [doubts_of(sentences, found) for sentences, found in model.predict_chunk(documents)]


def _rated(model: Model, documents: Sequence[Document]) -> list[tuple[float, str]]:
    """For each document, its mean doubt per word, and its least sure word."""
    return [
        (each.rate, max(each.by_word, key=each.by_word.__getitem__, default=""))
        for each in _chunk_doubts(model, documents)
    ]


def _best(rated: list[tuple[float, str, Document]], size: int) -> list[tuple[float, str, Document]]:
    uses, seen, ranked = Counter[str](), set[bytes](), []
    for entry in sorted(rated, key=lambda each: -each[0]):
        if (key := text_key(entry[2].text)) not in seen:
            seen.add(key)
            uses[entry[1]] += 1
            ranked.append((uses[entry[1]] <= MOST_WITH_ONE_WORD, entry))
    return [entry for _, entry in nlargest(size, ranked, key=lambda each: each[0])]
