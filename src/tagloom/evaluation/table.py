"""A summary for a person to read in a terminal."""

from collections.abc import Iterator

from tagloom.core.translation import tr
from tagloom.core.widths import padded, width_of
from tagloom.evaluation.summary import Summary


def summary_lines(summary: Summary) -> Iterator[str]:
    results = summary.listed()
    heading = tr("system")
    width = max(map(width_of, (heading, *(each.system.title for each in results))))
    columns = (
        tr("F out of fold") if summary.out_of_fold else f"{summary.held_out_name:>3} F  test F"
    )
    yield f"{padded(heading, width)}  {padded(columns, 17)}  " + tr("verdict, in points of F")
    for result in results:
        test = result.test
        spread = "" if test["f1_sd"] is None else f" ± {100 * test['f1_sd']:.1f}"
        scores = f"{100 * test['f1']:4.1f}{spread}"
        if not summary.out_of_fold:
            scores = f"{100 * result.rows(summary.held_out_name)[0]['f1']:5.1f}  {scores}"
        if result.too_few:
            scores = "-"
        start = f"{padded(result.system.title, width)}  {scores:17}"
        for split, each in result.verdicts.items():
            line = tr(
                "{verdict}: {difference:+.1f} ({low:+.1f} to {high:+.1f}) against {baseline}",
                verdict=each.word,
                difference=100 * each.difference,
                low=100 * each.low,
                high=100 * each.high,
                baseline=summary.against(result).title,
            )
            if split != result.tested_name:
                line = tr("{verdict}, cross-validated", verdict=line)
            yield f"{start}  {line}" + ("" if each.seeds_covered else " *")
            start = " " * width_of(start)
        if not result.verdicts:
            yield start.rstrip()
    if not all(each.seeds_covered for result in results for each in result.verdicts.values()):
        yield tr("* One run of each, so the range does not cover the luck of training.")
    if summary.out_of_fold and any(each.system.first_round_only for each in results):
        yield tr(
            "The fast and medium models are scored on one fold, which their teacher never saw."
        )
    for name in {each.system.against for each in results} - {None, *summary.results}:
        yield tr("There are no verdicts against {name}, because `run` does not list it.", name=name)
    if summary.match != "exact":
        yield tr("Spans count as right by {match} match.", match=summary.match)
