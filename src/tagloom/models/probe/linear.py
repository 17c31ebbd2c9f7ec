"""How well a linear tagger reads a corpus's spans off an encoder's frozen vectors."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from tagloom.models.predictions import decoded
from tagloom.text.document import Span
from tagloom.text.scores import Counts
from tagloom.text.tags import spans_to_tags, tag_set

STEPS = 40
PENALTY = 10.0


class LinearTagger:
    """Each sentence has (words, width) vectors, and flat spans of words."""

    def __init__(
        self, vectors: Sequence[NDArray[np.float32]], gold: Sequence[Sequence[Span]]
    ) -> None:
        self._tags = tag_set(sorted({span.label for spans in gold for span in spans}))
        self._lengths = np.array(list(map(len, vectors)))
        named = (spans_to_tags(*each) for each in zip(gold, self._lengths, strict=True))
        self._targets = torch.tensor([self._tags.index(tag) for each in named for tag in each])
        words = torch.from_numpy(np.concatenate(vectors))
        self._words = (words - words.mean(dim=0)) / (words.std(dim=0, correction=0) + 1e-6)

    def spans(self, learned: NDArray[np.intp], tested: NDArray[np.intp]) -> list[tuple[Span, ...]]:
        """Of the `tested` sentences, whose numbers rise, after a fit on the `learned` ones."""
        owners = np.repeat(np.arange(len(self._lengths)), self._lengths)
        seen, unseen = (torch.from_numpy(np.isin(owners, each)) for each in (learned, tested))
        weights, bias = _fit(self._words[seen], self._targets[seen], len(self._tags))
        marginals = (self._words[unseen] @ weights + bias).softmax(dim=1).numpy()
        return [e.spans for e in decoded(marginals, self._lengths[tested].tolist(), self._tags)]


def probe_f1(
    vectors: Sequence[NDArray[np.float32]], gold: Sequence[Sequence[Span]], folds: NDArray[np.intp]
) -> float:
    """Out of fold. `folds` has each sentence's."""
    tagger, correct, predicted = LinearTagger(vectors, gold), 0, 0
    for fold in np.unique(folds):
        tested = np.flatnonzero(folds == fold)
        for at, spans in zip(
            tested.tolist(), tagger.spans(np.flatnonzero(folds != fold), tested), strict=True
        ):
            correct, predicted = correct + len(set(spans) & set(gold[at])), predicted + len(spans)
    return Counts(correct, predicted, sum(map(len, gold))).f1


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
