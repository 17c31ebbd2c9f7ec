"""F for denied spans, with no labels to learn from.

python -m benchmarks.denials --corpora FOLDER [--half tuning]

A checksum of its text puts each sentence in the half that cues are tuned on, or in the test half.
"""

import csv
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from benchmarks.denials.sentences import labelled_sentences
from tagloom.text.denial.marking import Cues
from tagloom.text.denial.meaning import DENIED, is_denied
from tagloom.text.document import Document, Span
from tagloom.text.scores import Counts


def negex(corpora: Path) -> Iterator[Document]:
    """The kit gives each phrase away in capitals, so they are used to place it and then lowered."""
    with (corpora / "negex" / "annotations.tsv").open(encoding="utf-8") as stream:
        for number, _, phrase, text, negation, *_ in csv.reader(stream, "excel-tab", quoting=3):
            words = r"\s*".join(map(re.escape, phrase.upper().split()))
            if found := re.search(words, text) or re.search(words, text, re.IGNORECASE):
                span = Span(*found.span(), "Trouble", attributes={DENIED: negation == "Negated"})
                yield Document(number, text.lower(), (span,))


def row(name: str, language: str, documents: Iterable[Document], shows_errors: bool) -> str:
    cues, outcomes = Cues(language), []
    for each in documents:
        for span, meaning in zip(each.spans, cues.meanings(each.text, each.spans), strict=True):
            outcomes.append((is_denied(span), meaning == DENIED, span.label == "Trouble"))
            if shows_errors and is_denied(span) != (meaning == DENIED):
                before, after = each.text[: span.start][-80:], each.text[span.end :][:50]
                print(span.label, meaning, f"{before}[{each.text[span.start : span.end]}]{after}")
    denied, marked, _ = zip(*outcomes, strict=True)
    counts = Counts(sum(map(min, denied, marked)), sum(marked), sum(denied))
    real = [was_marked for is_so, was_marked, is_trouble in outcomes if is_trouble and not is_so]
    figures = f"{counts.precision:.3f} | {counts.recall:.3f} | {counts.f1:.3f}"
    return f"| {name} | {counts.gold} | {figures} | {sum(real)} of {len(real)} |"


def main(
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    half: Literal["tuning", "test"] = "test",
) -> None:
    def of_half(documents: Iterable[Document]) -> Iterator[Document]:
        return (d for d in documents if zlib.crc32(d.text.encode()) % 2 == (half == "test"))

    print("| Text | Denied | Precision | Recall | F | Real troubles marked |")
    print(row("negex", "en", of_half(negex(corpora)), half == "tuning"))
    sentences = list(labelled_sentences(corpora))
    for language in ("en", "ja"):
        own = of_half(each for code, each in sentences if code == language)
        print(row(f"archives, {language}", language, own, half == "tuning"))


if __name__ == "__main__":
    typer.run(main)
