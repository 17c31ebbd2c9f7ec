"""Lists the places where a label is most likely wrong."""

import logging

from tagloom.core.code import in_recorded_locale
from tagloom.core.layout import Layout
from tagloom.core.switch import why_off
from tagloom.core.translation import tr
from tagloom.corpus.prepared import Prepared
from tagloom.evaluation.review.findings import save_findings
from tagloom.evaluation.review.inputs import reviewed_split, reviewed_train
from tagloom.evaluation.review.ranking import rank
from tagloom.evaluation.review.settings import ReviewSettings
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.systems import find_systems
from tagloom.text.origin import only_trains
from tagloom.text.tags import tag_set


def main(project: Layout) -> None:
    review, corpus = ReviewSettings.load(project.part("review")), Prepared(project.corpus)
    systems = [e for e in find_systems(project.taggers, project.ensemble) if e.is_candidate]
    plan, other = corpus.resampling, None
    if not why_off(project.cross_predict):
        other = CrfTagger.load(project.cross_predict / plan.final.name / "models" / "b")
    # A finding names the split of the corpus that holds its document.
    splits = {
        "train" if name == "cv" else name: reviewed_split(name, held, systems, corpus.layers, other)
        for name, held in plan.scored.items()
        if name != "test" or review.include_test
    }
    picked = [*filter(only_trains, plan.train)] if "train" in splits else []
    if "train" not in splits:
        crf = CrfSettings.load(project.part("crf"))
        splits = {"train": reviewed_train(corpus, crf, other), **splits}
    known = [*(document for split in splits.values() for document in split.documents), *picked]
    ranked = rank(splits, tag_set(corpus.labels), known)
    findings = [each for each in ranked if each.score >= review.min_score]
    with in_recorded_locale(project):
        save_findings(project.review, findings[: review.max_findings])
    if (weaker := len(findings) - review.max_findings) > 0:
        logging.getLogger("tagloom").warning(
            tr("{weaker:,} weaker findings are past `review.max_findings`.", weaker=weaker)
        )
