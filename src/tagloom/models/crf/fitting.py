"""One CRFsuite fit, and its weights as arrays. `learner` runs each in a process of its own."""

import sys
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagloom.models.crf.features import REACH, WINDOW, FeatureTable
from tagloom.models.crf.model import CrfModel
from tagloom.models.crf.settings import CrfSettings

# CRFsuite sees numbers for features and tags, so that no word or label can upset it.
# A feature's attribute is `feature * WINDOW + place`.


@dataclass(frozen=True)
class Problem:
    """Training sentences as numbers: tokens of a `FeatureTable`, and places in `tags`."""

    tags: list[str]
    tokens: list[NDArray[np.int32]]
    targets: list[list[int]]

    def numbers(self) -> tuple[bytes, ...]:
        """All that CRFsuite is shown. Problems with equal numbers get equal weights."""
        pairs = zip(self.tokens, self.targets, strict=True)
        return tuple(np.array(pair, np.int32).tobytes() for pair in pairs)


def attribute_sequences(table: FeatureTable, problem: Problem) -> Iterator[list[list[bytes]]]:
    """For each sentence, each word's attributes."""
    names = [b"%d" % number for number in range(len(table.features) * WINDOW)]
    seen_from = [
        [[names[feature * WINDOW + place] for feature in wide] for wide in table.wide]
        for place in range(WINDOW)
    ]
    for attributes, own in zip(seen_from[REACH], table.own, strict=True):
        attributes += [names[feature * WINDOW + REACH] for feature in own]
    far_left, left, centre, right, far_right = seen_from
    for tokens in problem.tokens:
        padded = [0] * REACH + tokens.tolist() + [0] * REACH
        windows = zip(*(padded[place:] for place in range(WINDOW)), strict=False)
        yield [
            [*far_left[v], *left[w], *centre[x], *right[y], *far_right[z]]
            for v, w, x, y, z in windows
        ]


def _crf_class() -> Any:
    """scikit-learn is optional for sklearn-crfsuite, and is slower to import than a small fit."""
    hidden = sys.modules.setdefault("sklearn.base", None) is None  # type: ignore[arg-type]
    try:
        from sklearn_crfsuite import CRF
    finally:
        if hidden:
            del sys.modules["sklearn.base"]
    return CRF


def train_crfsuite(table: FeatureTable, problem: Problem, settings: CrfSettings, file: Path) -> Any:
    """A fitted `sklearn_crfsuite.CRF`, whose own model is in `file`."""
    options = {
        "lbfgs": {"c1": settings.l1, "c2": settings.l2},
        "arow": {"variance": 0.05},  # the default of 1 overfits with this many features
    }.get(settings.learner, {})
    crf = _crf_class()(
        algorithm=settings.learner,
        max_iterations=settings.passes,
        all_possible_transitions=True,
        model_filename=str(file),
        **options,
    )
    targets = (list(map(str, tags)) for tags in problem.targets)
    return crf.fit(attribute_sequences(table, problem), targets)


def export_weights(crf: Any, table: FeatureTable, tags: list[str]) -> CrfModel:
    """The fitted weights, without the features that have none. It has no answers yet."""
    names = list(table.features)
    cells = [
        (*divmod(int(attribute), WINDOW), int(tag), weight)
        for (attribute, tag), weight in crf.state_features_.items()
        if weight
    ]
    features = sorted({names[feature] for feature, *_ in cells})
    rows = {name: row for row, name in enumerate(features)}
    states = np.zeros((len(features), WINDOW, len(tags)), np.float32)
    for feature, place, tag, weight in cells:
        states[rows[names[feature]], place, tag] = weight
    transitions = np.zeros((len(tags), len(tags)), np.float32)
    for (previous, tag), weight in crf.transition_features_.items():
        transitions[int(previous), int(tag)] = weight
    model = CrfModel(
        features, tags, states, transitions, [], [0] * len(tags), 1.0, table.pos_source
    )
    return replace(model, by_case=table.by_case)


def fit(table: FeatureTable, problem: Problem, settings: CrfSettings, file: Path) -> CrfModel:
    # CRFsuite opens files by a narrow name, which on Windows cannot hold a Japanese folder.
    with chdir(file.parent):
        crf = train_crfsuite(table, problem, settings, Path(file.name))
        return export_weights(crf, table, problem.tags)
