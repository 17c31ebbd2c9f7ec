"""Whether a model's ten commonest phrases are the true ten, on the text that it did not learn from.

python -m benchmarks.tally CORPUS LABEL... --corpora FOLDER --work FOLDER

Run `benchmarks.suite` on that folder first.
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.settings import FILES
from benchmarks.suite import cut_after, tagloom
from tagloom.answers.opening import Source
from tagloom.answers.query.answer import Answer
from tagloom.answers.query.counts import Row
from tagloom.answers.query.question import Question
from tagloom.core.layout import Layout
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.text.parts import excerpt

TOP = 10


def commonest(file: Path, labels: list[str]) -> dict[str, list[Row]]:
    with Source.plain(file).opened() as archive:
        answer = Answer(archive, Question())
        return {label: answer.rows(label, 100 * TOP) for label in labels}


def main(
    name: Annotated[str, typer.Argument(metavar="CORPUS")],
    labels: list[str],
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    work: Annotated[Path, typer.Option(help="The folder of the suite's projects.")],
    model: str = "model",
) -> None:
    rest = cut_after(read_corpus(corpora / name / FILES[name]["train"]).documents, 500)[1]
    if len(rest) == 1:  # its file marks no documents, and each sentence is a record
        rest = [excerpt(rest[0], each.start, each.end) for each in rest[0].sentences]
    gold, tagged = work / name / "rest.jsonl", work / name / f"rest-{model}.jsonl"
    write_corpus(gold, (replace(each, id=number) for number, each in enumerate(rest, 1)))
    if not tagged.exists():
        tagloom("tag", Layout(work / name / "project").model(model), gold, "-o", tagged)
    truth, found = (commonest(each, labels) for each in (gold, tagged))
    for label in labels:
        rows = truth[label]
        top = {row.phrase.key for row in rows if row.records >= rows[TOP - 1].records}
        wrong = [row.phrase.name for row in found[label][:TOP] if row.phrase.key not in top]
        print(f"| {name} | {label} | {model} | {TOP - len(wrong)} | {', '.join(wrong)} |")


if __name__ == "__main__":
    typer.run(main)
