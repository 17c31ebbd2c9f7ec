"""What a finished run tells its user: the saved model, how good it is, and the next command."""

from collections.abc import Iterator
from pathlib import Path

from tagloom.core.files import read_json, typed
from tagloom.core.layout import Layout
from tagloom.core.translation import tr
from tagloom.evaluation.counts import LEAST_DOCUMENTS
from tagloom.evaluation.curve.forecast import Curve, lacking_text
from tagloom.evaluation.estimate import Estimate
from tagloom.evaluation.methods import method_lines
from tagloom.evaluation.summary import Summary
from tagloom.evaluation.table import summary_lines
from tagloom.models.kinds import described
from tagloom.project.advice import Advice, advise
from tagloom.project.choice import archive_lines
from tagloom.project.commands import Commands
from tagloom.project.history.change import change_since_last, change_text
from tagloom.project.project import outermost
from tagloom.project.speed import measure_speeds
from tagloom.tagging.manifest import read_manifest
from tagloom.text.details import RELATION


def describe_outcome(project: Layout, verbose: bool = False) -> Iterator[str]:
    summary = Summary.load(project.summary)
    curve = Curve.model_validate(read_json(project.curve))
    counts = read_json(project.corpus_report / "summary.json")["a"]["labels"]
    advice = advise(summary, curve.points, counts)
    methods = list(summary_lines(summary) if verbose else method_lines(summary))
    if methods and advice.grade != "unscored":
        yield from ("", *methods)
    yield from ("", *_model_lines(project, summary, advice))
    yield tr("The full report is {page}.", page=typed(project.page))
    if following := list(_next_lines(project, summary, advice)):
        *words, command = following
        yield from ("", *words)
        if (root := outermost(project).root).resolve() != Path.cwd():
            yield f"  cd {typed(root)}"
        yield f"  {command}"


def _model_lines(project: Layout, summary: Summary, advice: Advice) -> Iterator[str]:
    system, path = summary.saved_as("model")[0].system, typed(project.model("model"))
    if system.unusable:
        yield tr("{path} holds no model. {reason}", path=path, reason=system.unusable)
    else:
        yield tr("The model is saved in {path}. It is {what}.", path=path, what=described(system))
    if advice.grade == "unscored":
        yield tr(
            "There is too little test text for a score, which needs {least} documents with spans.",
            least=LEAST_DOCUMENTS,
        )
        return
    scores = summary.headline("model")
    yield tr(
        "On text that it did not learn from, it was right {precision:.0%} of the time, and found "
        "{recall:.0%} of the labelled phrases.",
        precision=scores["precision"],
        recall=scores["recall"],
    )
    yield tr("F, which joins those two in one score, is {f1}.", f1=summary.estimate("model"))
    details = {} if system.unusable else read_manifest(project.model("model")).detail_scores
    if RELATION in details and not (links := Estimate(**details[RELATION]["own_spans"])).too_few:
        yield tr("For the relations between phrases, F is {f1}.", f1=links)
    if change := change_since_last(project, summary.match):
        yield change_text(change)
    if advice.forecast:
        yield str(advice.forecast)
    if advice.lacking:
        yield lacking_text(advice.lacking)


def _next_lines(project: Layout, summary: Summary, advice: Advice) -> Iterator[str]:
    """Some words, and then one command."""
    commands = Commands.of(project, summary, measure_speeds(project))
    if commands.is_quick:
        yield tr("This was a first look. Next, train the full model:")
        yield "tagloom run"
    elif advice.step == "rethink":
        yield tr("The model is too weak to use, and more labels would add little.")
        yield tr("Next, check that the spans are short and labelled alike throughout:")
        yield f"tagloom export {commands.corpus_sheet}"
    elif advice.grade != "usable":
        if advice.grade == "weak":
            yield tr("The model is too weak to use yet.")
        if commands.has_unlabelled:
            yield tr("Next, label more text. A fifth of each batch is used to test the model:")
            yield f"tagloom next {commands.batch}"
        else:
            yield tr("Next, label more text, in new rows at the end of this sheet:")
            yield f"tagloom export {commands.corpus_sheet}"
    elif commands.tag:
        if commands.options:
            yield from archive_lines(summary, commands.options)
        else:
            yield tr("Next, try it. A file of your own can replace the test text:")
        yield commands.tag
