"""Whether a run's saved model is better than the one before."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from tagloom.core.layout import Layout
from tagloom.core.prose import sentences
from tagloom.core.translation import tr, trn
from tagloom.corpus.prepared import Prepared
from tagloom.corpus.settings import CorpusSettings
from tagloom.evaluation.counts import score_system
from tagloom.evaluation.summary import Summary
from tagloom.evaluation.verdict import judge, may_be_luck
from tagloom.models.predictions import load_spans
from tagloom.project.cache import Cache, md5_of
from tagloom.project.history.differences import corpus_size
from tagloom.project.history.runs import Change, Run, label_map_of, recorded_runs
from tagloom.text.document import Document, Span, labels_of, with_only
from tagloom.text.label_names import LabelNames
from tagloom.text.match_rule import Match
from tagloom.text.store import load_documents, save_documents

FOLD = "tagloom_fold"  # in the metadata of a prediction that was made out of fold


def save_held_out(project: Layout, summary: Summary) -> None:
    """Keep what the saved system said of the tested text, for later runs to compare with."""
    (result, run), folds = summary.saved_as("model"), Prepared(project.corpus).resampling.folds
    predicted = [
        replace(each, meta={**each.meta, FOLD: folds[each.id]}) if each.id in folds else each
        for each in load_spans(result.system.predictions(run), result.tested_name)
    ]
    save_documents(project.held_out, predicted)


def change_since_last(project: Layout, match: Match) -> Change | None:
    """Against the latest run that predicted otherwise. None if there is none to be had."""
    own = md5_of(project.held_out)
    earlier = next((run for run in reversed(recorded_runs(project)) if run.held_out != own), None)
    if earlier is None or not (stored := Cache(project).place_of(earlier.held_out)).is_file():
        return None
    plan = Prepared(project.corpus).resampling
    gold = plan.scored[plan.tested_name]
    before = _in_todays_names(load_documents(stored), project, earlier)
    return compare(gold, before, load_documents(project.held_out), match, earlier.number)


def _in_todays_names(predicted: Sequence[Document], project: Layout, run: Run) -> list[Document]:
    """Or a run would gain from nothing but `tagloom relabel`."""
    names = LabelNames(CorpusSettings.load(project.part("corpus")).label_map)
    then = label_map_of(project, run)

    def renamed(spans: Iterable[Span]) -> tuple[Span, ...]:
        return tuple({replace(span, label=names.of(span.label, then)) for span in spans})

    return [replace(each, spans=renamed(each.spans or ())) for each in predicted]


def compare(
    gold: Sequence[Document],
    before: Sequence[Document],
    after: Sequence[Document],
    match: Match,
    against: int,
) -> Change | None:
    """Both are scored by today's labels. `after` is in the order of `gold`."""
    earlier = {each.text: each for each in before}
    both = [
        (d, earlier[d.text], now) for d, now in zip(gold, after, strict=True) if d.text in earlier
    ]
    if not both:
        return None
    truth, old, new = map(list, zip(*both, strict=True))
    then, today = set(labels_of(before)), set(labels_of([*gold, *after]))
    if then - today:  # A label has gone, or was renamed in the user's own file.
        if not (shared := then & today):
            return None
        truth, old, new = (with_only(shared, each) for each in (truth, old, new))
    # Folds show the luck of training only where both runs had the same ones, all in use.
    folds = {each.id: each.meta[FOLD] for each in new if FOLD in each.meta}
    same = [each.meta.get(FOLD) for each in old] == [*folds.values()]
    if not (same and set(folds.values()) == {each.meta.get(FOLD) for each in after}):
        folds = {}
    counts = [score_system({"test": truth}, {"1": {"test": e}}, match, folds) for e in (old, new)]
    verdict = judge({"": (counts[0].splits["test"], counts[1].splits["test"])})[""]
    return Change.model_validate(verdict.record() | {"against": against, "documents": len(truth)})


def this_run(project: Layout, summary: Summary) -> Run:
    documents, spans = corpus_size(project)
    return Run(
        number=0,
        time=datetime.now().astimezone().replace(microsecond=0),
        documents=documents,
        spans=spans,
        system=summary.saved_as("model")[0].system.title,
        f1=summary.headline("model")["f1"],
        held_out=md5_of(project.held_out),
        change=change_since_last(project, summary.match),
    )


def change_text(change: Change) -> str:
    opening = {
        "helps": tr("The model is better than that of run {run}."),
        "hurts": tr("The model is worse than that of run {run}."),
        "cannot tell": tr("The data cannot tell this model from that of run {run}."),
    }[change.verdict].format(run=change.against)
    figures = trn(
        "On the {count:,} document that tested both, F moved by {difference:+.1f} points "
        "({low:+.1f} to {high:+.1f}).",
        "On the {count:,} documents that tested both, F moved by {difference:+.1f} points "
        "({low:+.1f} to {high:+.1f}).",
        change.documents,
        difference=100 * change.difference,
        low=100 * change.low,
        high=100 * change.high,
    )
    is_luck = may_be_luck(change.difference, change.low, change.high, change.seeds_covered)
    luck = tr("That may be the luck of one training run.") if is_luck else ""
    return sentences(opening, figures, luck)
