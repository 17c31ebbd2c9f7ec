"""How the fine-tuned network learns relations and attributes beside its spans."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import torch
from torch import Tensor

from tagloom.core.batching import runs_of
from tagloom.models.details.pairs import Pairs
from tagloom.models.details.schema import Schema
from tagloom.models.finetuned.batches import BATCH_WORDS, Run
from tagloom.models.finetuned.network import Network, in_batches
from tagloom.text.denial.marking import Cues
from tagloom.text.details import details_of, speaks_of
from tagloom.text.document import Document


@dataclass(frozen=True)
class DetailLessons:
    schema: Schema
    cues: Cues
    documents: Sequence[Document]
    stretches: Sequence[Document]  # of those documents, numbered as the batches number them

    def records(self) -> Iterator[list[object]]:
        """All that it teaches, as plain values."""
        for document in self.documents:
            checked = [speaks_of(document, each.topic) for each in self.schema.choices]
            yield [checked, [each.record() for each in details_of(document)]]

    def loss(self, network: Network, words: Tensor, batch: Sequence[tuple[int, Run]]) -> Tensor:
        assert network.details is not None
        stretches, left = list[Document](), 0
        for number, run in batch:  # A small corpus may have one stretch twice in a batch.
            if not left:
                stretches.append(self.stretches[number])
                left = len(stretches[-1].sentences or ())
            left -= len(run)
        pairs = Pairs(stretches, self.schema, self.cues)
        return network.details.head.loss(network.details.narrowed(words), pairs)

    def finish(self, network: Network, context: int, chance: Random) -> None:
        """The head goes on alone, on whole documents, whose far links no batch has held."""
        assert network.details is not None
        documents = chance.sample(self.documents, len(self.documents))
        lengths = [sum(map(len, each.sentences or ())) for each in documents]
        batches = []
        with torch.no_grad():
            for cut in runs_of(lengths, lambda: BATCH_WORDS[1]):
                own = documents[cut.start : cut.stop]
                if (pairs := Pairs(own, self.schema, self.cues)).known.any():
                    read = (
                        network.eval()(runs) for runs in in_batches(own, context, BATCH_WORDS[1])
                    )
                    batches.append((network.details.narrowed(torch.cat([*read])).half(), pairs))
        network.details.head.learn_alone(batches, chance)
