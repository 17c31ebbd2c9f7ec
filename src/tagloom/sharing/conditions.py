"""The conditions that train on both corpora. One fit serves both, read in either scheme."""

from collections.abc import Mapping
from functools import partial

from tagloom.crf.learner import fit_all
from tagloom.crf.model import CrfModel
from tagloom.crf.settings import CrfSettings
from tagloom.sharing.corpora import Corpora, Relabelled
from tagloom.sharing.joint import SIDES, Side, check_reversible, label_in
from tagloom.sharing.pseudo import true_joint

CONDITIONS = ("org", "trans", "trans_plus", "concat", "oracle")
CHOICES = ("org", "trans", "trans_plus")  # what `best` may be; the others are for comparison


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
