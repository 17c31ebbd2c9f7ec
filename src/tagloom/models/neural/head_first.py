"""What a head trains on before fine-tuning begins.

Fine-tuning is too dear to run for as long as a new head needs, and that head's first gradients
would spoil the pretrained layers.
"""

import random
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from tagloom.core.batching import filled_batches
from tagloom.encoders.passage import Passage
from tagloom.models.augment.examples import Example
from tagloom.models.augment.view import passages_of
from tagloom.models.neural.network import Network, ReadVectors
from tagloom.models.neural.settings import TrainSettings

HEAD_WORDS = 40_000  # about 250 MB of a base encoder's vectors
_WORDS_AT_ONCE = 1024
_SCHEDULE = {"recipe", "batch_size", "learning_rate", "epochs", "min_updates", "balance"}


def head_settings(settings: TrainSettings) -> TrainSettings:
    """The same network, on the laptop recipe's own schedule."""
    return TrainSettings(**settings.model_dump(exclude=_SCHEDULE | {"head_first"}))


def head_examples(examples: Sequence[Example], seed: int) -> list[Example]:
    """All of them, or a sample whose passages fit in memory."""
    taken: set[Passage] = set()
    words = 0
    for example in random.Random(seed).sample(examples, len(examples)):
        if words >= HEAD_WORDS:
            break
        new = set(passages_of([example.view])) - taken
        taken |= new
        words += sum(map(len, new))
    return [each for each in examples if taken.issuperset(passages_of([each.view]))]


@torch.no_grad()
def untuned_vectors(
    network: Network, examples: Sequence[Example], read: ReadVectors
) -> dict[Passage, NDArray[np.float16]]:
    assert network.tuned is not None
    layers, vectors = network.tuned.eval(), {}
    passages = passages_of(each.view for each in examples)
    for batch in filled_batches(list(map(len, passages)), _WORDS_AT_ONCE):
        own = [passages[at] for at in batch]
        states = [torch.tensor(read(each), device=network.device).float() for each in own]
        for passage, words in zip(own, layers(own, states), strict=True):
            vectors[passage] = words.half().cpu().numpy()
    return vectors
