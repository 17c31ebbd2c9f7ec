"""A loaded model folder, which tags documents as the pipeline tagged its held-out text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.models.details.evidence import vectors_of
from tagloom.models.kinds import kind_of
from tagloom.models.predictions import SentencePrediction
from tagloom.models.protocol import Loading, Predictor, predictions_of
from tagloom.tagging.manifest import (
    DETAILS_FOLDER,
    ENCODERS_FOLDER,
    MANIFEST,
    TAGGER_FOLDER,
    read_manifest,
)
from tagloom.text.denial.marking import Cues
from tagloom.text.document import Document, Guesses, Sentence
from tagloom.text.reading import as_read
from tagloom.text.segment import segment
from tagloom.text.words import character_span

if TYPE_CHECKING:
    from tagloom.models.details.finder import DetailFinder

# Stored journals count in chunks, so a change to these needs a new journal version.
_CHUNK_CHARACTERS = 40_000
_CHUNK_DOCUMENTS = 1_000


def chunks_of(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Cut at places that the texts alone decide, so that workers and resumes change nothing."""
    chunk: list[Document] = []
    characters = 0
    for document in documents:
        chunk.append(document)
        characters += len(document.text)
        if characters >= _CHUNK_CHARACTERS or len(chunk) == _CHUNK_DOCUMENTS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


class Model:
    """Checked at once. The weights load on first use, as a cluster's client needs none."""

    def __init__(self, folder: Path, encoder: str | None = None, bulk: bool = False) -> None:
        """For `bulk` work, an encoder runs in int8 if that is faster and the model's F held."""
        self.folder = folder
        self.encoder = encoder
        self.manifest = read_manifest(folder)
        self.integers = self.manifest.integers if bulk else []
        self.kind = kind_of(self.manifest.kind, folder)
        self._calibrated = cache(self.manifest.calibration.__call__)  # scores have four decimals
        self._cues = Cues(self.manifest.language, self.manifest.cues)
        self._lock = Lock()  # CRFsuite and the word splitters keep state between calls

    @property
    def encoder_source(self) -> str | None:
        """The one given, or else those packed with the model. With neither, its own name serves."""
        packed = self.folder / ENCODERS_FOLDER
        return self.encoder or (str(packed) if packed.is_dir() else None)

    @cached_property
    def _predictor(self) -> Predictor:
        predictor = self.kind.load(
            self.folder / TAGGER_FOLDER, Loading(self.encoder_source, self.integers)
        )
        if lost := [label for label in predictor.labels if label not in self.manifest.labels]:
            raise TagloomError(
                tr(
                    "{path} is damaged: its `labels` lack {label!r}, which the tagger gives. Put "
                    "it back. To rename a label, train with `corpus.label_map`.",
                    path=self.folder / MANIFEST,
                    label=lost[0],
                )
            )
        return predictor

    @cached_property
    def _finder(self) -> "DetailFinder | None":
        if not (self.manifest.relations or self.manifest.attributes):
            return None
        from tagloom.models.details.finder import DetailFinder

        return DetailFinder.load(self.folder / DETAILS_FOLDER)

    def load_weights(self) -> None:
        _ = self._predictor, self._finder

    def predict_chunk(
        self, documents: Sequence[Document]
    ) -> list[tuple[Sequence[Sentence], list[SentencePrediction]]]:
        """Each document's sentences, and the tagger's own prediction for each."""
        language, affixes = self.manifest.language, self.manifest.affixes
        read = as_read if self.manifest.cleaning else partial(segment, cleans=False)
        with self._lock:
            segmented = [read(document, language, affixes) for document in documents]
            with_words = [each for each in segmented if each.sentences]
            found = predictions_of(self._predictor, with_words, self.manifest.twins)
            return [
                (sentences, list(islice(found, len(sentences))))
                for sentences in (each.sentences or () for each in segmented)
            ]

    def tag_chunk(self, documents: Sequence[Document]) -> list[Guesses]:
        """Each document's spans in characters and their details, with calibrated scores."""
        predicted = self.predict_chunk(documents)
        score = float if self._finder else self._calibrated  # The finder needs them raw.
        found = [
            Guesses(
                [
                    character_span(sentence, span, score(span.score or 0.0))
                    for sentence, prediction in zip(*each, strict=True)
                    for span in prediction.spans
                ]
            )
            for each in predicted
        ]
        if finder := self._finder:
            with_spans = [
                Document(0, document.text, tuple(own.spans), tuple(sentences))
                for document, own, (sentences, _) in zip(documents, found, predicted, strict=True)
            ]
            vectors = [vectors_of(each) for _, each in predicted if each and finder.head]
            found = list(map(self._with_calibrated, finder.find(with_spans, self._cues, vectors)))
        if not (cued := self.manifest.cued):
            return found
        return [
            Guesses(self._cues.marked(document.text, own.spans, cued), own.relations)
            for document, own in zip(documents, found, strict=True)
        ]

    def _with_calibrated(self, found: Guesses) -> Guesses:
        spans = [s.at(s.start, s.end, self._calibrated(s.score or 0.0)) for s in found.spans]
        if not (found.relations and (curve := self.manifest.relation_calibration)):
            return Guesses(spans, found.relations)
        return Guesses(spans, tuple(replace(e, score=curve(e.score or 0)) for e in found.relations))
