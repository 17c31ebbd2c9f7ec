"""Step 4: let each corpus's joint model correct the other, where nothing original changes."""

from collections.abc import Sequence
from dataclasses import replace

from tagloom.models.crf.learner import fit_all
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.sharing.candidates import overlapping
from tagloom.models.sharing.corpora import Corpora, Relabelled
from tagloom.models.sharing.joint import SIDES, Side, label_in, opposite
from tagloom.text.document import Span


def correct_spans(
    current: Sequence[Span], predicted: Sequence[Span], side: Side
) -> tuple[Span, ...]:
    """Take each prediction, of a span or of none, that restores to the same original."""
    gold = [span for span in current if label_in(side, span.label) is not None]
    originals = {(span.start, span.end): label_in(side, span.label) for span in gold}
    taken: list[Span] = []
    refused: list[Span] = []
    for span in predicted:
        own = label_in(side, span.label)
        if own is None:
            restores = not overlapping(gold, span)
        else:
            restores = originals.get((span.start, span.end)) == own
        (taken if restores else refused).append(replace(span, score=None))
    # A span that is O to this corpus goes where the model says O, and stays where it was refused.
    kept = [
        span
        for span in current
        if not overlapping(taken, span)
        and (label_in(side, span.label) is not None or overlapping(refused, span))
    ]
    return tuple(sorted(taken + kept))


def correct(corpora: Corpora, joint: Relabelled, settings: CrfSettings) -> Relabelled:
    fitted = fit_all([corpora[side].examples(joint[side]) for side in SIDES], settings)
    models = dict(zip(SIDES, fitted, strict=True))
    corrected = {}
    for side in SIDES:
        predicted = CrfTagger(models[opposite(side)]).tag(joint[side])
        corrected[side] = [
            replace(document, spans=correct_spans(document.spans or (), other.spans or (), side))
            for document, other in zip(joint[side], predicted, strict=True)
        ]
    return corrected
