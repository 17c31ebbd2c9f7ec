"""How well a linear tagger reads a corpus's spans off an encoder's frozen vectors."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
import torch
from numpy.typing import NDArray

from tagloom.corpus.model import Span
from tagloom.corpus.tags import spans_to_tags, tag_set
from tagloom.evaluation.scores import count_tagged
from tagloom.lattice import best_paths, legal_starts, legal_transitions

FOLDS = 3
STEPS = 40
PENALTY = 10.0


def probe_f1(vectors: Sequence[NDArray[np.float32]], gold: Sequence[Sequence[Span]]) -> float:
    """Out of fold. Each sentence has (words, width) vectors, and flat spans of words."""
    tags = tag_set(sorted({span.label for spans in gold for span in spans}))
    lengths = list(map(len, vectors))
    named = [spans_to_tags(spans, size) for spans, size in zip(gold, lengths, strict=True)]
    targets = torch.tensor([tags.index(tag) for sentence in named for tag in sentence])
    words = torch.from_numpy(np.concatenate(vectors))
    words = (words - words.mean(dim=0)) / (words.std(dim=0, correction=0) + 1e-6)
    # Runs of sentences, so that a document's names are seldom on both sides.
    folds = torch.from_numpy(np.repeat(np.arange(len(lengths)) * FOLDS // len(lengths), lengths))
    scores = torch.zeros(len(words), len(tags))
    for fold in range(FOLDS):
        weights, bias = _fit(words[folds != fold], targets[folds != fold], len(tags))
        scores[folds == fold] = (words[folds == fold] @ weights + bias).log_softmax(dim=1)
    lattice = (scores.double().numpy(), lengths, legal_transitions(tags), legal_starts(tags))
    path = [tags[tag] for tag in best_paths(*lattice)]
    found = [path[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
    return count_tagged(zip(named, found, strict=True)).f1


def _fit(words: torch.Tensor, targets: torch.Tensor, tags: int) -> list[torch.Tensor]:
    """Logistic regression's weights and bias."""
    weights = torch.zeros(words.shape[1], tags, requires_grad=True)
    bias = torch.zeros(tags, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights, bias], max_iter=STEPS, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        total = torch.nn.functional.cross_entropy(words @ weights + bias, targets, reduction="sum")
        mean = (total + PENALTY * weights.square().sum()) / max(1, len(words))
        torch.autograd.backward(mean)
        return mean

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return [weights.detach(), bias.detach()]
