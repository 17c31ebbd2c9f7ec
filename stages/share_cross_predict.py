"""Sharing, step 1: train on each corpus and tag the other."""

import logging
from collections.abc import Mapping

from tagloom.core.layout import Layout
from tagloom.core.messages import Message
from tagloom.core.switch import write_off
from tagloom.core.translation import tr
from tagloom.corpus.prepared import Prepared
from tagloom.models.crf.learner import fit_all
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.predictions import save_predictions
from tagloom.models.sharing.corpora import Corpora, corpora_by_fit, predicted_by_other
from tagloom.models.sharing.joint import SIDES, opposite

log = logging.getLogger("tagloom")


def obstacle(a: Prepared, b: Prepared, by_fit: Mapping[str, Corpora]) -> Message | None:
    if a.language != b.language:
        return Message("languages_differ", {"a": a.language, "b": b.language})
    for side in SIDES:
        which = {"corpus": side.upper(), "other": opposite(side).upper()}
        if not all(corpora[side].examples() for corpora in by_fit.values()):
            return Message("all_held_out", which)
        if leaks := {leak for corpora in by_fit.values() for leak in corpora[side].leaks}:
            count = len({(leak.document, leak.line, leak.text) for leak in leaks})
            log.warning(str(Message("some_held_out", which | {"count": count})))
    return None


def main(project: Layout) -> None:
    a, b = Prepared(project.corpus), Prepared(project.other)
    by_fit = corpora_by_fit(a, b)
    if reason := obstacle(a, b, by_fit):
        log.warning(tr("Corpus sharing is off: {reason}.", reason=reason))
        write_off(project.cross_predict, reason)
        return
    sets = [corpora[side].examples() for corpora in by_fit.values() for side in SIDES]
    models = iter(fit_all(sets, CrfSettings.load(project.part("crf"))))
    for fit, corpora in by_fit.items():
        for side in SIDES:
            folder, other = project.cross_predict / fit, corpora[opposite(side)].train
            tagger = CrfTagger(next(models).answering(corpora[side].labels))
            tagger.save(folder / "models" / side)
            place = predicted_by_other(folder, opposite(side))
            save_predictions(place, "train", other, tagger.tags, tagger.predict(other))
