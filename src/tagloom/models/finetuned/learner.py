"""Fits the fine-tuned tagger. A finished fit is kept, so that a stopped run does not repeat it."""

import math
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import permutations
from pathlib import Path

from tagloom.core.code import code_hash
from tagloom.core.files import atomic_folder
from tagloom.core.translation import tr
from tagloom.corpus.prepared import Prepared
from tagloom.corpus.resampling import Fit, round_seed
from tagloom.encoders.passage import content_key
from tagloom.encoders.record import EncoderRecord
from tagloom.encoders.weights import save_halved
from tagloom.models.details.schema import Schema
from tagloom.models.encoding import shared_encoder
from tagloom.models.finetuned.batches import (
    Run,
    examples_of,
    stretches_of,
    usual_updates,
    word_count,
)
from tagloom.models.finetuned.blueprint import WEIGHTS_FILE, Blueprint
from tagloom.models.finetuned.details import DetailLessons
from tagloom.models.finetuned.network import Network
from tagloom.models.finetuned.settings import FineTuneSettings
from tagloom.models.finetuned.tagger import FineTunedTagger
from tagloom.models.finetuned.training import fitted_network
from tagloom.models.protocol import Loading
from tagloom.text.denial.marking import Cues
from tagloom.text.document import Document
from tagloom.text.parts import source_id

CONTEXT_WORDS = 64
LEAST_DOCUMENTS = 5  # in the user's files, for `context: auto`
WIDTH_TO_SPARE = 1.5  # times the widest span in training
LEAST_NESTINGS = 2  # of two labels, since one alone is often a slip


@dataclass
class FineTuner:
    corpus: Prepared
    encoder: EncoderRecord
    settings: FineTuneSettings
    seed: int
    checkpoints: Path
    _loading: Loading = field(default_factory=Loading)
    _finished: list[Path] = field(default_factory=list)

    def fit(self, fits: Sequence[Fit]) -> Iterator[FineTunedTagger]:
        """A round makes as many passes as the final fit, so that their scores mean the same."""
        labels = self.corpus.labels
        lessons = [self._detail_lessons(fit.learns) for fit in fits]
        parts = (
            own.stretches if own else fit.learns for fit, own in zip(fits, lessons, strict=True)
        )
        texts = [[examples_of(each, labels) for each in documents] for documents in parts]
        passes = (self.settings.updates or usual_updates(texts[-1])) / word_count(texts[-1])
        for number, (documents, details) in enumerate(zip(texts, lessons, strict=True), 1):
            is_final = number == len(fits)
            title = tr("training (round {number} of {count})", number=number, count=len(fits))
            seed = self.seed if is_final else round_seed(self.seed, number)
            updates = max(1, round(passes * word_count(documents)))
            title = title if fits[1:] else tr("training")
            yield FineTunedTagger(
                self._fitted(documents, details, updates, seed, title), self._loading
            )

    def _detail_lessons(self, documents: Sequence[Document]) -> DetailLessons | None:
        if (schema := Schema.taught_by(documents)) is None:
            return None
        stretches = [part for each in documents for part in stretches_of(each)]
        return DetailLessons(schema, Cues(self.corpus.language), documents, stretches)

    @property
    def _reads_context(self) -> bool:
        """A file that marks no documents often lists unrelated records, and those only mislead."""
        if self.settings.context != "auto":
            return self.settings.context
        return len(set(map(source_id, self.corpus.resampling.train))) >= LEAST_DOCUMENTS

    def forget_fits(self) -> None:
        for folder in self._finished:
            shutil.rmtree(folder)

    def _fitted(
        self,
        documents: Sequence[Run],
        details: DetailLessons | None,
        updates: int,
        seed: int,
        title: str,
    ) -> Path:
        blueprint = self._blueprint(documents, details.schema if details else None)
        rate = self.settings.learning_rate
        learned = [
            [
                (e.words, [s.row()[:3] for s in e.wanted.spans], sorted(e.wanted.unchecked))
                for e in d
            ]
            for d in documents
        ]
        named = [learned, blueprint.model_dump(), updates, rate, seed, code_hash(__name__)]
        named += details.records() if details else ()
        self._finished.append(folder := self.checkpoints / content_key(named))
        if not folder.exists():
            build = partial(Network, blueprint, shared_encoder(self.encoder, self._loading).encoder)
            network = fitted_network(
                build, blueprint, documents, updates, rate, seed, title, details
            )
            with atomic_folder(folder) as draft:
                blueprint.save(draft)
                save_halved(network, draft / WEIGHTS_FILE)
        return folder

    def _blueprint(self, documents: Sequence[Run], details: Schema | None) -> Blueprint:
        by_sentence = [each.wanted.spans for document in documents for each in document]
        widest = max((span.end - span.start for spans in by_sentence for span in spans), default=1)
        nestings = Counter(
            (outer.label, inner.label)
            for spans in (by_sentence if self.corpus.layers > 1 else ())
            for outer, inner in permutations(spans, 2)
            if outer.start <= inner.start and inner.end <= outer.end
        )
        return Blueprint(
            encoder=self.encoder,
            labels=self.corpus.labels,
            widest=2 + math.floor(WIDTH_TO_SPARE * widest),
            context=CONTEXT_WORDS * self._reads_context,
            nestings=sorted(pair for pair, count in nestings.items() if count >= LEAST_NESTINGS),
            glossary=self.corpus.glossary(),
            details=details,
        )
