"""What CRF systems say of themselves."""

from tagloom.core.messages import Wording

WORDS = Wording(
    alone="a fast tagger that needs no encoder (CRFsuite)",
    glossary="the CRF, with the glossary as evidence",
    org="the CRF, trained on this corpus less the text that the other is scored on",
    trans="the CRF, trained on both corpora in joint labels",
    trans_plus="the CRF, trained on both corpora in corrected joint labels",
    concat="the CRF, trained on both corpora simply joined",
    oracle="the CRF, trained on the true joint labels",
    needs_pos="The CRF was trained with `crf.pos: true`, on parts of speech from the corpus file, "
    "and new text has none. Set `crf.pos: false` in params.yaml and run `tagloom run` again.",
)
