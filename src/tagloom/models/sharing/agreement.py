"""Step 3: keep the joint labels that two learners agree on, and replace the others."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from tagloom.models.crf.learner import fit_all
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.predictions import SentencePrediction
from tagloom.models.sharing.candidates import label_counts
from tagloom.models.sharing.corpora import Corpora, Relabelled
from tagloom.models.sharing.joint import (
    SIDES,
    Side,
    check_reversible,
    label_in,
    label_name,
    opposite,
)
from tagloom.text.document import Document
from tagloom.text.tags import OUTSIDE

NO_SPAN = label_name(None, None)


def dice_by_label(pairs: Sequence[tuple[Document, Document]]) -> dict[str, float]:
    """Twice the spans that both give a label, over all the spans that either gives it."""
    both = Counter(
        span.label for one, other in pairs for span in set(one.spans or ()) & set(other.spans or ())
    )
    given = label_counts(chain(*pairs))
    return {label: 2 * both[label] / count for label, count in given.items()}


def two_opinions(
    corpora: Corpora, candidates: Relabelled, settings: CrfSettings
) -> list[tuple[Document, Document]]:
    """The held-out text of both corpora, as each one's tagger reads it. Its labels play no part."""
    models = fit_all([corpora[side].examples(candidates[side]) for side in SIDES], settings)
    unseen = [*corpora["a"].held_out, *corpora["b"].held_out]
    first, second = (CrfTagger(model).tag(unseen) for model in models)
    return list(zip(first, second, strict=True))


def adopt(agreement: Mapping[str, float], counts: Counter[str], threshold: float) -> set[str]:
    """The labels above the threshold, and the best one of any original label left with none."""
    adopted = {label for label, dice in agreement.items() if dice > threshold}
    covered = {(side, label_in(side, label)) for label in adopted for side in SIDES}
    best_first = sorted(agreement, key=lambda label: (-agreement[label], -counts[label], label))
    for label in best_first:
        originals = {(side, name) for side in SIDES if (name := label_in(side, label))}
        if not originals <= covered:
            adopted.add(label)
            covered |= originals
    return adopted


def replace_rejected(
    documents: Sequence[Document],
    side: Side,
    adopted: Collection[str],
    tags: Sequence[str],
    predictions: Sequence[SentencePrediction],
) -> tuple[list[Document], dict[str, Counter[str]]]:
    """Give each rejected span the likeliest adopted label that restores to the same original.

    `tags` and `predictions` are step 1's, so they weigh the other scheme's half of the label.
    Also returns what each rejected label became; `NO_SPAN` means plain O.
    """
    options: dict[str | None, dict[str, list[int]]] = defaultdict(dict)
    for label in (NO_SPAN, *sorted(adopted)):
        other = label_in(opposite(side), label)
        names = [OUTSIDE] if other is None else [f"B-{other}", f"I-{other}"]
        options[label_in(side, label)][label] = [tags.index(name) for name in names]
    became: dict[str, Counter[str]] = defaultdict(Counter)
    remaining, replaced = iter(predictions), []
    for document in documents:
        sentences = document.sentences or ()
        marginals = np.concatenate(
            [np.empty((0, len(tags))), *(next(remaining).marginals for _ in sentences)]
        )
        starts = [start for sentence in sentences for start, _ in sentence.offsets]
        ends = [end for sentence in sentences for _, end in sentence.offsets]
        spans = []
        for span in document.spans or ():
            label = span.label
            if label not in adopted:
                words = marginals[bisect_right(ends, span.start) : bisect_left(starts, span.end)]
                choices = options[label_in(side, label)]
                weights = {name: words[:, columns].sum() for name, columns in choices.items()}
                label = max(weights, key=weights.__getitem__)
                became[span.label][label] += 1
            if label != NO_SPAN:
                spans.append(span.renamed(label))
        replaced.append(replace(document, spans=tuple(spans)))
    return replaced, became


def settle_labels(
    corpora: Corpora,
    candidates: Relabelled,
    step_one: Mapping[Side, tuple[Sequence[str], Sequence[SentencePrediction]]],
    dice: Mapping[str, float],
    threshold: float,
) -> tuple[Relabelled, dict[str, dict[str, Any]]]:
    """Both corpora in the adopted labels, and what was decided for each candidate."""
    counts = label_counts([*candidates["a"], *candidates["b"]])
    agreement = {label: dice.get(label, 0.0) for label in sorted(counts)}
    adopted = adopt(agreement, counts, threshold)
    joint, became = {}, {label: Counter[str]() for label in agreement}
    for side in SIDES:
        joint[side], changes = replace_rejected(candidates[side], side, adopted, *step_one[side])
        check_reversible(joint[side], corpora[side].train, side)
        for label, replacements in changes.items():
            became[label] += replacements
    return joint, {
        label: {
            "agreement": share,
            "adopted": label in adopted,
            "became": dict(became[label].most_common()),
        }
        for label, share in agreement.items()
    }
