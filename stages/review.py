"""Lists the places where a label is most likely wrong."""

import logging

from tagloom.core.layout import Layout
from tagloom.core.translation import tr
from tagloom.corpus.folds import fold_count
from tagloom.corpus.prepared import Prepared
from tagloom.evaluation.review.findings import save_findings
from tagloom.evaluation.review.inputs import load_held_out, reviewers
from tagloom.evaluation.review.ranking import rank
from tagloom.evaluation.review.settings import ReviewSettings
from tagloom.models.sharing.corpora import predicted_by_other
from tagloom.models.systems import find_systems
from tagloom.text.origin import only_trains
from tagloom.text.tags import tag_set


def main(project: Layout) -> None:
    review, corpus = ReviewSettings.load(project.part("review")), Prepared(project.corpus)
    systems = reviewers(find_systems(project.systems))
    other = predicted_by_other(project.cross_predict, "a")
    # With folds, dev has all the training text, and so may test.
    splits = {
        split: load_held_out(split, documents, systems, other, corpus.layers)
        for split, documents in corpus.splits().items()
        if split == "dev" or not fold_count(documents)
        if split != "test" or review.include_test
    }
    known = [document for split in splits.values() for document in split.documents]
    known += filter(only_trains, corpus.split("train") if "train" not in splits else ())
    ranked = rank(splits, tag_set(corpus.labels), known)
    findings = [each for each in ranked if each.score >= review.min_score]
    save_findings(project.review, findings[: review.max_findings])
    if (weaker := len(findings) - review.max_findings) > 0:
        logging.getLogger("tagloom").warning(
            tr("{weaker:,} weaker findings are past `review.max_findings`.", weaker=weaker)
        )
