"""Trains one network, and resumes a killed run to the same result."""

import logging
import math
import time
from collections.abc import Sequence
from pathlib import Path

import torch

from tagloom.core.errors import TagloomError
from tagloom.core.progress import progress_bar
from tagloom.core.translation import marked, tr
from tagloom.encoders.device import best_device, number_format
from tagloom.encoders.record import EncoderRecord
from tagloom.models.augment.examples import Example
from tagloom.models.augment.scheme import TagScheme
from tagloom.models.neural.batches import EpochPlanner, in_turns
from tagloom.models.neural.blueprint import Blueprint, HeadSizes
from tagloom.models.neural.checkpoint import TrainingState, restore_checkpoint, save_checkpoint
from tagloom.models.neural.dev import mean_loss, scored_batches, span_counts
from tagloom.models.neural.head_first import head_examples, head_settings, untuned_vectors
from tagloom.models.neural.network import Network, ReadVectors
from tagloom.models.neural.schedule import OneCycle, Plateau, Progress
from tagloom.models.neural.settings import TrainSettings
from tagloom.text.glossary import Terms

CHECKPOINT_SECONDS = 10.0
WEIGHT_DECAY = 0.01


def new_state(
    scheme: TagScheme,
    encoder: EncoderRecord,
    settings: TrainSettings,
    seed: int,
    glossary: Terms | None = None,
) -> TrainingState:
    torch.manual_seed(seed)
    head = HeadSizes.of(settings)
    network = Network(Blueprint(scheme=scheme, encoder=encoder, head=head, glossary=glossary or {}))
    network.dropout.p, network.head.output_dropout.p = settings.dropout, settings.output_dropout
    network.drops_by_word = settings.recipe == "paper"
    network.to(best_device())
    return TrainingState(network, settings, _optimiser(network, settings), Progress(), {})


def train_network(
    state: TrainingState,
    examples: Sequence[Example],
    dev: Sequence[Example],
    read: ReadVectors,
    seed: int,
    checkpoint: Path,
    title: str = marked("training"),
) -> tuple[Network, list[dict[str, float]]]:
    """The trained network and its learning curve."""
    network, settings = state.network, state.settings
    if checkpoint.exists():
        restore_checkpoint(checkpoint, state)
        logging.getLogger("tagloom").info(
            tr("Resuming after epoch {epoch}.", epoch=state.progress.epoch)
        )
    elif settings.head_first:
        _train_head(state, examples, read, seed, checkpoint, title)
    progress = state.progress

    planner = EpochPlanner(examples, settings, seed, by_passage=network.tuned is not None)
    paper = settings.recipe == "paper"
    schedule = Plateau(settings) if paper else OneCycle(settings, planner.batch_count)
    if not paper:  # one view of each sentence serves for the curve
        dev = list({example.sentence: example for example in reversed(dev)}.values())
    saved_at = time.monotonic()
    total = schedule.epochs * planner.batch_count
    title = tr("{title} (at most)", title=tr(title)) if paper else tr(title)
    with progress_bar(title, total, tr("updates"), done=progress.updates) as bar:
        while not schedule.finished(progress):
            # Seeded afresh, so that a checkpoint needs no generator's state.
            torch.manual_seed(hash((seed, progress.epoch)) % 2**63)
            losses = []
            for batch in planner.batches(progress.epoch):
                losses.append(update(state, batch, read, schedule.rate_scale(progress)))
                bar.update()
            progress.epoch += 1
            if dev and schedule.wants_dev(progress):
                with _training_precision(state):
                    scored = list(scored_batches(network, dev, read))
                loss, f1 = mean_loss(network, scored), span_counts(network, scored).f1
                point = {"epoch": progress.epoch, "updates": progress.updates}
                measured = {"train_loss": sum(losses) / len(losses), "dev_loss": loss, "dev_f1": f1}
                progress.curve.append(point | {key: round(x, 5) for key, x in measured.items()})
                bar.set_postfix_str(f"dev F {f1:.3f}", refresh=False)
                if schedule.note_dev_loss(progress, loss):
                    state.best_weights = {k: w.clone() for k, w in network.state_dict().items()}
            if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                save_checkpoint(checkpoint, state)
                saved_at = time.monotonic()
    if state.best_weights:
        network.load_state_dict(state.best_weights)
    checkpoint.unlink(missing_ok=True)
    return network.eval(), progress.curve


def _train_head(
    state: TrainingState,
    examples: Sequence[Example],
    read: ReadVectors,
    seed: int,
    checkpoint: Path,
    title: str,
) -> None:
    """As a network of its own on frozen vectors, whose weights the tuned one then takes."""
    network, plan = state.network, state.network.blueprint
    if network.tuned is None:
        return
    sample = head_examples(examples, seed)
    with _training_precision(state):
        vectors = untuned_vectors(network, sample, read)
    frozen = plan.encoder.model_copy(update={"tune_layers": 0, "width": network.tuned.width})
    head = new_state(plan.scheme, frozen, head_settings(state.settings), seed, plan.glossary)
    own = checkpoint.with_stem(f"{checkpoint.stem}-head")
    train_network(
        head, sample, [], vectors.__getitem__, seed, own, tr("head first: {title}", title=tr(title))
    )
    network.head.load_state_dict(head.network.head.state_dict())


def _optimiser(network: Network, settings: TrainSettings) -> torch.optim.Optimizer:
    undecayed = network.head.undecayed()
    head = [each for each in network.head.parameters() if each not in set(undecayed)]
    groups = [
        {"params": head, "peak": settings.learning_rate},
        {"params": undecayed, "peak": settings.learning_rate, "weight_decay": 0.0},
    ]
    if network.tuned is not None:
        groups.append(
            {"params": network.tuned.parameters(), "peak": settings.encoder_learning_rate}
        )
    if settings.recipe == "paper":
        return torch.optim.SGD(groups)
    return torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=True)


def update(
    state: TrainingState, batch: Sequence[Example], read: ReadVectors, rate_scale: float
) -> float:
    """One step of the optimiser. Returns the mean loss of a view."""
    network, optimiser, settings = state.network.train(), state.optimiser, state.settings
    views = [example.view for example in batch]
    total = 0.0
    for turn in in_turns(views, by_passage=network.tuned is not None, wide=network.head.is_wide):
        with _training_precision(state):
            emissions = network(views[turn], read)
        loss = network.head.loss(emissions, batch[turn]) / len(batch)
        torch.autograd.backward(loss)
        total += loss.item()
    if not math.isfinite(total):
        raise TagloomError(
            tr("training diverged: the loss is not finite. Lower `train.learning_rate`.")
        )
    torch.nn.utils.clip_grad_norm_(network.parameters(), settings.clip)
    for group in optimiser.param_groups:
        group["lr"] = group["peak"] * rate_scale
    optimiser.step()
    optimiser.zero_grad()
    state.progress.updates += 1
    return total


def _training_precision(state: TrainingState) -> torch.autocast:
    mixed = number_format(state.settings.precision, state.network.device) == torch.bfloat16
    return torch.autocast(state.network.device.type, torch.bfloat16, enabled=mixed)
