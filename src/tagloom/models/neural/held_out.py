"""What each fold's network says of the text that it did not train on, at every penalty.

It is kept on disk, so that a stopped run repeats no finished fold.
"""

from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path

import numpy as np

from tagloom.core.files import atomic_folder, read_json, write_json
from tagloom.models.augment.ballots import load_ballots, save_ballots
from tagloom.models.augment.examples import Example
from tagloom.models.augment.vote import Ballot
from tagloom.models.neural.balance import choose_penalty, penalised
from tagloom.models.neural.blueprint import APART_FILE
from tagloom.models.neural.decode import emissions_of
from tagloom.models.neural.dev import count_spans, decoded
from tagloom.models.neural.network import Network, ReadVectors, save_weights
from tagloom.text.scores import Counts

Curve = list[dict[str, float]]
_RECORD = "fold.json"


def save_fold(
    folder: Path,
    network: Network,
    curve: Curve,
    examples: Sequence[Example],
    read: ReadVectors,
    penalties: Sequence[float],
    keep_weights: bool = False,
) -> None:
    batches = list(emissions_of(network, [each.view for each in examples], read))
    order = np.argsort([at for places, _ in batches for at in places])
    scored = [([examples[at] for at in places], emissions) for places, emissions in batches]
    counts = []
    with atomic_folder(folder) as draft:
        for penalty in penalties:
            found = decoded(network, penalised(network, scored, penalty))
            ballots = [found[at] for at in order]
            save_ballots(draft / f"{penalty}.safetensors", ballots)
            counts.append(
                astuple(count_spans(examples, ballots, network.blueprint.scheme.own_tags))
            )
        if keep_weights:
            save_weights(network, draft / APART_FILE)
        write_json(draft / _RECORD, {"curve": curve, "counts": counts})


def join_folds(
    folders: Sequence[Path], folds: Sequence[int], penalties: Sequence[float]
) -> tuple[list[Ballot], list[float], Curve]:
    """A ballot for each view, whose fold is in `folds`; each fold's penalty, and then the best
    on all; the first fold's curve.

    Each fold's ballots take the penalty that is best on the other folds, if there are any.
    """
    records = [read_json(folder / _RECORD) for folder in folders]
    counts = np.array([record["counts"] for record in records])  # (folds, penalties, 3)

    def best(totals: Sequence[Sequence[int]]) -> float:
        return choose_penalty({p: Counts(*row) for p, row in zip(penalties, totals, strict=True)})

    left_out = (*counts, 0) if len(counts) > 1 else (0, 0)
    chosen = [best((counts.sum(axis=0) - own).tolist()) for own in left_out]
    by_fold = [
        iter(load_ballots(folder / f"{penalty}.safetensors"))
        for folder, penalty in zip(folders, chosen, strict=False)
    ]
    ballots = [next(by_fold[fold]) for fold in folds]
    return ballots, chosen, records[0]["curve"]
