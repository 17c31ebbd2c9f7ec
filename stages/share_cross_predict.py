"""Sharing, step 1: train on each corpus and tag the other."""

import logging
from dataclasses import replace

from tagloom.core.layout import Layout
from tagloom.core.messages import Message
from tagloom.core.translation import tr
from tagloom.corpus.prepared import Prepared
from tagloom.models.crf.model import CrfModel
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.predictions import save_predictions
from tagloom.models.sharing.corpora import load_corpora, predicted_by_other, save_leaks
from tagloom.models.sharing.cross_prediction import fit_originals
from tagloom.models.sharing.joint import SIDES, opposite
from tagloom.models.sharing.settings import SharingInputs
from tagloom.models.sharing.status import active_folder, reason_to_skip, write_skipped
from tagloom.models.systems import System

log = logging.getLogger("tagloom")


def skip(project: Layout, reason: Message) -> None:
    as_asked = reason.code in ("disabled", "no_second_corpus")
    (log.info if as_asked else log.warning)(tr("Corpus sharing is off: {reason}.", reason=reason))
    write_skipped(project.cross_predict, reason)


def main(project: Layout) -> None:
    enabled = SharingInputs.load(project.part("sharing-inputs")).enabled
    if reason := reason_to_skip(enabled, Prepared(project.corpus), Prepared(project.other)):
        return skip(project, reason)
    corpora = load_corpora(project.corpus, project.other)
    for side, corpus in corpora.items():
        which = {"corpus": side.upper(), "other": opposite(side).upper()}
        if not corpus.examples():
            return skip(project, Message("all_held_out", which))
        if corpus.leaks:
            log.warning(str(Message("some_held_out", which | {"count": len(corpus.leaks)})))
    on_all_of_a = replace(CrfModel.load(System.load(project.crf).tagger()), inner=())
    models = fit_originals(corpora, CrfSettings.load(project.part("crf")), on_all_of_a)
    with active_folder(project.cross_predict) as folder:
        save_leaks(folder, corpora)
        for side in SIDES:
            models[side].save(folder / "models" / side)
            tagger, tagged = CrfTagger(models[opposite(side)]), predicted_by_other(folder, side)
            for split, documents in ("train", corpora[side].train), ("dev", corpora[side].dev):
                save_predictions(tagged, split, documents, tagger.tags, tagger.predict(documents))
    return None
