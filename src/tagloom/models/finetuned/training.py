"""One fit of the network, and a gentler one where that collapses."""

import logging
import math
from collections.abc import Callable, Sequence
from itertools import islice
from random import Random

import torch

from tagloom.core.errors import TagloomError
from tagloom.core.progress import progress_bar
from tagloom.core.translation import tr
from tagloom.models.finetuned.batches import Run, batch_words, batches
from tagloom.models.finetuned.blueprint import Blueprint
from tagloom.models.finetuned.details import DetailLessons
from tagloom.models.finetuned.network import Network

# For a base-sized encoder. A wider one needs a lower rate, and a narrower one a higher.
TOP_RATE, USUAL_WIDTH = 1.5e-4, 768
RATE_KEPT_A_LAYER = 0.9
HEAD_RATE = 2e-3
WARM_UP_SHARE, WEIGHT_DECAY, CLIP = 0.1, 0.01, 1.0
# A fit has collapsed if, in its last updates, it finds so few of the spans that it learns from.
WATCHED_SHARE, LEAST_RECALL = 0.25, 0.05
LEAST_WATCHED_UPDATES = 25  # a shorter fit may simply not have got there
GENTLER = 1, 1 / 3, 1 / 10  # the rate of each try


def fitted_network(
    build: Callable[[], Network],
    blueprint: Blueprint,
    documents: Sequence[Run],
    updates: int,
    rate: float | None,
    seed: int,
    title: str,
    details: DetailLessons | None = None,
) -> Network:
    for share in GENTLER:
        torch.manual_seed(seed)
        network = build()
        top = share * (rate or TOP_RATE * USUAL_WIDTH / blueprint.encoder.width)
        recall = train(network, blueprint, documents, updates, top, Random(seed), title, details)
        is_too_short = WATCHED_SHARE * updates < LEAST_WATCHED_UPDATES
        if not math.isnan(recall) and (recall >= LEAST_RECALL or is_too_short):
            return network
        logging.getLogger("tagloom").warning(
            tr("Fine-tuning at a rate of {rate:.1g} collapsed, and learned nothing.", rate=top)
        )
        if share == GENTLER[-1] and not math.isnan(recall):
            return network  # the labels are then too hard, and the run goes on with its rivals
        del network  # or two would be in memory
    raise TagloomError(tr("Fine-tuning diverged at every rate. Lower `fine_tune.learning_rate`."))


def train(
    network: Network,
    blueprint: Blueprint,
    documents: Sequence[Run],
    updates: int,
    rate: float,
    chance: Random,
    title: str,
    details: DetailLessons | None = None,
) -> float:
    """Returns the share of the spans that it found in its last updates, or NaN if it diverged."""
    optimiser = _optimiser(network.train(), rate)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda done: _scale(done, updates))
    size, found, wanted = batch_words(documents), 0, 0
    with progress_bar(title, updates, tr("updates")) as bar:
        endless = batches(documents, blueprint.context, chance, whole=details is not None)
        for done, batch in enumerate(islice(endless, updates)):
            words = network([[each.words for each in run] for _, run in batch])
            sentences = [each.wanted for _, run in batch for each in run]
            loss, hits = network.heads.loss(words, sentences)
            if details:
                loss = loss + details.loss(network, words, batch)
            if not loss.isfinite():
                return math.nan
            torch.autograd.backward(loss / size)
            torch.nn.utils.clip_grad_norm_(network.parameters(), CLIP, foreach=True)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            if done >= (1 - WATCHED_SHARE) * updates:
                found, wanted = found + hits, wanted + sum(len(each.spans) for each in sentences)
            bar.update()
    if details:
        details.finish(network, blueprint.context, chance)
    return found / wanted if wanted else 1.0


def _scale(done: int, updates: int) -> float:
    rising = (done + 1) / (WARM_UP_SHARE * updates)
    return min(1, rising, (updates - done) / ((1 - WARM_UP_SHARE) * updates))


def _optimiser(network: Network, rate: float) -> torch.optim.Optimizer:
    groups = [
        {"params": weights, "lr": rate * RATE_KEPT_A_LAYER**depth}
        for depth, weights in enumerate(reversed(network.tuned.weights_by_layer()))
    ]
    heads = [*network.heads.parameters(), network.marks]
    heads += network.details.parameters() if network.details else ()
    groups.append({"params": heads, "lr": HEAD_RATE})
    return torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=True)
