"""The conditions that train on both corpora. One fit serves both, read in either scheme."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tagloom.models.crf.learner import fit_all
from tagloom.models.crf.model import CrfModel
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.system import NAME, crf_system
from tagloom.models.sharing.corpora import Corpora, Relabelled
from tagloom.models.sharing.joint import SIDES, Side, check_reversible, label_in
from tagloom.models.sharing.settings import SharingSettings
from tagloom.models.systems import ONLY_RUN, System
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


def condition_system(
    folder: Path,
    name: str,
    side: Side,
    corpora: Corpora,
    crf: CrfSettings,
    sharing: SharingSettings,
) -> System:
    names = {each: f"{NAME} + {each}" + " (b)" * (side == "b") for each in CONDITIONS}
    alone = name == "org"
    # Where some of A is kept out, `org` is weaker than the CRF that sharing would replace.
    weakened = side == "a" and bool(corpora["a"].leaks)
    return crf_system(
        folder / side / f"{CONDITIONS.index(name)}-{name}",
        crf,
        name=names[name],
        title=NAME if alone and not weakened else f"{NAME} + {name}",
        entry=("sharing", side, name),
        role="challenger" if name in _STEP_BEFORE else "reference",
        corpus=side,
        against=None if alone else NAME if weakened else names["org"],
        mcnemar_against=names.get(_STEP_BEFORE.get(name, "")),
        settings={ONLY_RUN: {NAME: crf.model_dump(), "sharing": sharing.model_dump()}},
    )
