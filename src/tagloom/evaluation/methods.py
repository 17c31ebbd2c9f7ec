"""What each method did, in a line."""

from collections import defaultdict
from collections.abc import Iterator

from tagloom.core.translation import tr
from tagloom.evaluation.summary import Result, Summary
from tagloom.models.systems import System


def tried(summary: Summary) -> list[Result]:
    """The systems that were meant to beat another. A student only gives up accuracy for speed."""
    return [
        each
        for each in summary.listed()
        if each.system.role in ("candidate", "challenger") and each.tested_name in each.verdicts
    ]


def method_lines(summary: Summary) -> Iterator[str]:
    by_method: dict[str, list[Result]] = defaultdict(list)
    for result in tried(summary):
        by_method[_method(result.system)].append(result)
    for method, results in by_method.items():
        if results[0].system.role == "challenger":  # two steps of one chain
            results = [max(results, key=lambda each: each.held_out_f1)]
        yield method.format(results=tr("; ").join(_outcome(summary, each) for each in results))


def _method(system: System) -> str:
    if system.role == "challenger":
        return tr("Corpus sharing learned from the second corpus too: {results}.")
    if system.kind == "neural" and system.settings[system.runs[0]]["views"]["n_aug"] > 1:
        return tr("Augmentation read each sentence in several ways: {results}.")
    if system.kind == "fine-tuned":
        return tr("Fine-tuning trained the encoder itself: {results}.")
    if system.kind == "ensemble":
        return tr("The ensemble combined the taggers: {results}.")
    return tr("Also tried: {results}.")


def _outcome(summary: Summary, result: Result) -> str:
    verdict = result.verdicts[result.tested_name]
    template = (
        tr("{name} scored {points:.1f} points below {rival}")
        if verdict.difference < 0
        else tr("{name} scored {points:.1f} points above {rival}")
    )
    said = template.format(
        name=result.system.title,
        points=100 * abs(verdict.difference),
        rival=summary.against(result).title,
    )
    is_unsure = verdict.verdict == "cannot tell" or verdict.may_be_luck
    return tr("{outcome}, which may be chance", outcome=said) if is_unsure else said
