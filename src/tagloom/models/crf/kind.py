"""How a CRF is opened and described."""

from pathlib import Path

from tagloom.core.translation import tr
from tagloom.models.protocol import Kind, Loading, Predictor
from tagloom.models.systems import System


def _load(folder: Path, loading: Loading) -> Predictor:
    from tagloom.models.crf.tagger import CrfTagger

    return CrfTagger.load(folder)


def _describe(system: System) -> str:
    return {
        "crf": tr("a fast tagger that needs no encoder (CRFsuite)"),
        "glossary": tr("the CRF, with the glossary as evidence"),
        "org": tr("the CRF, trained on this corpus less the text that the other is scored on"),
        "trans": tr("the CRF, trained on both corpora in joint labels"),
        "trans_plus": tr("the CRF, trained on both corpora in corrected joint labels"),
        "concat": tr("the CRF, trained on both corpora simply joined"),
        "oracle": tr("the CRF, trained on the true joint labels"),
    }["crf" if system.title == "crf" else system.entry[-1]]


CRF = Kind(_load, _describe)
