"""What a finished run tells its user."""

from collections.abc import Iterator

from tagloom.core.files import read_json, typed
from tagloom.core.layout import Layout
from tagloom.core.translation import tr
from tagloom.core.widths import padded, width_of
from tagloom.evaluation.counts import LEAST_DOCUMENTS
from tagloom.evaluation.curve.forecast import Curve, forecast, lacking_labels, lacking_text
from tagloom.evaluation.details import detail_lines
from tagloom.evaluation.summary import Summary
from tagloom.evaluation.table import summary_lines
from tagloom.project.choice import archive_advice
from tagloom.project.history.change import change_since_last, change_text
from tagloom.project.speed import measure_speeds
from tagloom.tagging.manifest import read_manifest


def describe_outcome(project: Layout) -> Iterator[str]:
    summary, speeds = Summary.load(project.summary), measure_speeds(project)
    paths = {name: typed(project.model(name)) for name in summary.models}
    heading = tr("saved model")
    width = max(map(width_of, [heading, *paths.values()]))
    tested = summary.estimate("model")
    if not tested.too_few:
        yield from ("", *summary_lines(summary))
    score, best = tr("F") if summary.out_of_fold else "test F", tr("chosen")
    scores = {name: str(summary.estimate(name)) for name in paths}
    score_width = max(map(width_of, scores.values()))
    speed = padded(tr("words a second"), 14, right=True)
    yield ""
    yield f"{padded(heading, width)}  {padded(score, score_width)}  {speed}  {best}"
    usable = []
    for name, path in paths.items():
        result, run = summary.saved_as(name)
        system = result.system
        if system.unusable:
            yield f"{padded(path, width)}  " + tr(
                "holds no model. {reason}", reason=system.unusable
            )
            continue
        usable.append(path)
        rate = f"{speeds[name]:,}" if name in speeds else "-"
        which = (
            tr("{title}, seed {run}", title=system.title, run=run)
            if len(system.runs) > 1
            else system.title
        )
        yield f"{padded(path, width)}  {padded(scores[name], score_width)}  {rate:>14}  {which}"
    if tested.too_few and summary.out_of_fold:
        yield tr(
            "A score needs {least} test documents. Label more: a fifth of each batch from "
            "`tagloom next` is tested on.",
            least=LEAST_DOCUMENTS,
        )
    elif tested.too_few:
        yield tr(
            "A score needs {least} test documents. Label more, or test on all of them with "
            "`corpus.split.folds`, in a run without --quick.",
            least=LEAST_DOCUMENTS,
        )
    elif summary.out_of_fold:
        low, high = 100 * tested.f1_low, 100 * tested.f1_high
        expected = tr(
            "On new text of this kind, expect an F of {low:.1f} to {high:.1f}.", low=low, high=high
        )
        yield expected + " " + tr("Text from another period or source may score lower.")
        yield tr(
            "The chosen model learned from every fold. Its F allows for the luck of being chosen."
        )
    if not summary.saved_as("model")[0].system.unusable:
        yield from detail_lines(read_manifest(project.model("model")).detail_scores)
    if change := change_since_last(project, summary.match):
        yield change_text(change)
    if not tested.too_few and (outlook := " ".join(_outlook(project, summary))):
        yield outlook
    yield "\n" + tr("The full report is {page}.", page=typed(project.page))
    if advice := list(archive_advice(project, summary, speeds)):
        yield from advice
    elif usable:
        yield tr("Next, tag your own text, one document a line:")
        yield f"  tagloom tag {usable[0]} texts.txt -o tagged.jsonl"


def _outlook(project: Layout, summary: Summary) -> Iterator[str]:
    points = Curve.model_validate(read_json(project.curve)).points
    if expected := forecast(points, summary.headline("model")["f1"]):
        yield str(expected)
    counts = read_json(project.corpus_report / "summary.json")["a"]["labels"]
    if lacking := lacking_labels(summary.saved_as("model")[0].test_rows, counts):
        yield lacking_text(lacking)
