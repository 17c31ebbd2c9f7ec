"""A summary for a person to read in a terminal."""

from collections.abc import Iterator

from tagloom.evaluation.summary import Summary


def summary_lines(summary: Summary) -> Iterator[str]:
    results = summary.listed()
    width = max(len(name) for name in ("system", *(each.system.title for each in results)))
    columns = "F out of fold" if summary.out_of_fold else "dev F  test F"
    yield f"{'system':{width}}  {columns:17}  verdict, in points of F"
    for result in results:
        test = result.test
        spread = "" if test["f1_sd"] is None else f" ± {100 * test['f1_sd']:.1f}"
        scores = f"{100 * test['f1']:4.1f}{spread}"
        if not summary.out_of_fold:
            scores = f"{100 * result.rows('dev')[0]['f1']:5.1f}  {scores}"
        start = f"{result.system.title:{width}}  {scores:17}"
        for split, each in result.verdicts.items():
            yield (
                f"{start}  {each.verdict}: {100 * each.difference:+.1f} ({100 * each.low:+.1f} to "
                f"{100 * each.high:+.1f}) against {summary.against(result).title}"
                + (", cross-validated" if split == "cv" else "")
                + ("" if each.seeds_covered else " *")
            )
            start = " " * len(start)
        if not result.verdicts:
            yield start.rstrip()
    if not all(each.seeds_covered for result in results for each in result.verdicts.values()):
        yield "* One run of each, so the range does not cover the luck of training."
    for name in {each.system.against for each in results} - {None, *summary.results}:
        yield f"There are no verdicts against {name}, because `run` does not list it."
    if summary.match != "exact":
        yield f"Spans count as right by {summary.match} match."
