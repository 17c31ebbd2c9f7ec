"""The conditions that train on both corpora. One fit serves both, read in either scheme."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tagloom.core.messages import Message
from tagloom.models.crf.learner import fit_all
from tagloom.models.crf.model import CrfModel
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.system import NAME, save_crf
from tagloom.models.sharing.corpora import Corpora, Relabelled
from tagloom.models.sharing.joint import SIDES, Side, check_reversible, label_in
from tagloom.models.systems import ONLY_RUN
from tagloom.text.document import Document, Span

CONDITIONS = ("org", "trans", "trans_plus", "concat", "oracle")
TRUTH_KEY = "true_joint_spans"  # in the metadata of a pseudo corpus
_STEP_BEFORE = {"trans": "org", "trans_plus": "trans"}  # only these two may be saved


def true_joint(documents: Sequence[Document]) -> list[Document] | None:
    """A pseudo corpus's training split with its true joint labels; None for a real corpus."""
    if not all(TRUTH_KEY in document.meta for document in documents):
        return None
    return [
        replace(document, spans=tuple(Span(*span) for span in document.meta[TRUTH_KEY]))
        for document in documents
    ]


def fit_conditions(
    corpora: Corpora, joint: Mapping[str, Relabelled], settings: CrfSettings
) -> dict[str, dict[Side, CrfModel]]:
    """Models for each of `joint`, for CONCAT, and for ORACLE where the truth is known."""
    training = {**joint, "concat": {side: corpora[side].train for side in SIDES}}
    truth = {side: known for side in SIDES if (known := true_joint(corpora[side].train))}
    if len(truth) == len(SIDES):
        for side in SIDES:
            check_reversible(truth[side], corpora[side].train, side)
        training["oracle"] = truth
    sets = [
        [example for side in SIDES for example in corpora[side].examples(documents[side])]
        for documents in training.values()
    ]
    return {
        name: {
            side: model.answering(
                corpora[side].labels, str if name == "concat" else partial(label_in, side)
            )
            for side in SIDES
        }
        for name, model in zip(training, fit_all(sets, settings), strict=True)
    }


def save_conditions(
    folder: Path,
    models: Mapping[str, Mapping[Side, CrfModel]],
    corpora: Corpora,
    settings: CrfSettings,
    sharing: Mapping[str, Any],
) -> None:
    """A system for each condition, on each corpus that has a test split."""
    described = {ONLY_RUN: {NAME: settings.model_dump(), "sharing": dict(sharing)}}
    for side in (each for each in SIDES if corpora[each].test):
        names = {name: f"{NAME} + {name}" + " (b)" * (side == "b") for name in CONDITIONS}
        # Where some of A is kept out, `org` is weaker than the CRF that sharing would replace.
        weakened = side == "a" and bool(corpora["a"].leaks)
        for name, by_side in models.items():
            alone = name == "org"
            role = "candidate" if alone and side == "b" else "reference"
            save_crf(
                folder / side / f"{CONDITIONS.index(name)}-{name}",
                by_side[side],
                settings,
                corpora[side].scored,
                name=names[name],
                title=NAME if alone and not weakened else f"{NAME} + {name}",
                about=[Message(name)],
                entry=("sharing", side, name),
                role="challenger" if name in _STEP_BEFORE else role,
                corpus=side,
                against=None if alone else NAME if weakened else names["org"],
                mcnemar_against=names.get(_STEP_BEFORE.get(name, "")),
                settings=described,
            )
