"""F on raw dev text as archives hold it, for the fine-tuned tagger and the CRF.

python -m benchmarks.altered CORPUS... --work FOLDER

Run `benchmarks.saved_fit` on that folder first. A file with no documents has a record on each
line. An alteration that changes no text of a corpus is left out.
"""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tagloom.corpus.prepared import Prepared
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.system import CrfLearner
from tagloom.models.finetuned.tagger import FineTunedTagger
from tagloom.models.protocol import Loading, Predictor, predictions_of
from tagloom.models.systems import System
from tagloom.text.document import Document
from tagloom.text.parts import excerpt
from tagloom.text.reading import as_read
from tagloom.text.scores import score_documents
from tagloom.text.words import with_word_spans

DEFAULT_CRF = CrfSettings(learner="lbfgs", l1=0, l2=0.01)
# For each character of a text, what it becomes.
Alteration = Callable[[str], list[str]]


def each_character(change: Callable[[str], str]) -> Alteration:
    return lambda text: list(map(change, text))


def at_matches(pattern: str, new: Callable[[str], str], one_in: int = 1) -> Alteration:
    def alter(text: str) -> list[str]:
        places = {each.start() for each in [*re.finditer(pattern, text)][one_in - 1 :: one_in]}
        return [new(each) if at in places else each for at, each in enumerate(text)]

    return alter


def wrapped(columns: int, mark: str = "\n") -> Alteration:
    def alter(text: str) -> list[str]:
        characters, end = list(text), 0
        is_wide = 2 * sum(unicodedata.east_asian_width(e) == "W" for e in text) > len(text)
        if is_wide:
            return [e + mark * (at % (columns // 2) == 0) for at, e in enumerate(text, 1)]
        for line in textwrap.wrap(text, columns, break_long_words=False)[:-1]:
            end = text.index(line, end) + len(line)
            characters[end] = mark + characters[end].strip()
        return characters

    return alter


ALTERATIONS: dict[str, Alteration] = {
    "clean": list,
    "capitals": each_character(str.upper),
    "lower case": each_character(str.lower),
    "wrapped at 72": wrapped(72),
    "wrapped at 40": wrapped(40),
    "no space after a stop": at_matches(r"(?<=\.) ", lambda _: ""),
    "&nbsp;": at_matches(" ", lambda _: "&nbsp;", 3),
    "<br>": wrapped(72, "<br>"),
    "narrow spaces": at_matches(" ", lambda _: "\u202f", 3),
    "zero-width spaces": at_matches(r"\w", lambda each: f"{each}\u200b", 7),
    "soft hyphens": at_matches(r"[a-z](?=[a-z])", lambda each: f"{each}\xad", 5),
    "NFD": each_character(lambda each: unicodedata.normalize("NFD", each)),
    "spaced out": lambda text: [e + " " * (not text.isascii()) for e in text],
}


def raw_records(documents: Sequence[Document]) -> list[Document]:
    if len(documents) == 1:
        documents = [excerpt(documents[0], e.start, e.end) for e in documents[0].sentences]
    return [replace(e, text=e.text.replace("\n", " "), sentences=None) for e in documents]


def altered(document: Document, alter: Alteration) -> Document:
    """A span ends with its last character, and not with what was put after that."""
    parts, starts = alter(document.text), [0]
    for part in parts:
        starts.append(starts[-1] + len(part))

    def moved(start: int, end: int) -> tuple[int, int]:
        first, last = parts[start], parts[end - 1]
        tail = re.search(r"(?:\s|<br>|\u200b|\xad)*\Z", last)[0]
        return starts[start] + len(re.match(r"(?:\s|<br>)*", first)[0]), starts[end] - len(tail)

    spans = tuple(span.at(*moved(span.start, span.end)) for span in document.spans)
    return replace(document, text="".join(parts), spans=spans)


def f1_of(tagger: Predictor, gold: Sequence[Document], known: dict) -> float:
    """`known` keeps the answers for words that were read before."""
    keys = [tuple(sentence.words for sentence in each.sentences) for each in gold]
    new = {key: each for key, each in zip(keys, gold, strict=True) if key not in known}
    found = predictions_of(tagger, [*new.values()])
    known |= {key: [next(found).spans for _ in key] for key in new}
    return score_documents(gold, with_word_spans(gold, (s for k in keys for s in known[k]))).f1


def main(
    names: Annotated[list[str], typer.Argument(metavar="CORPUS...")],
    work: Annotated[Path, typer.Option(help="The folder of `benchmarks.saved_fit`.")],
) -> None:
    print("| corpus | text | fine-tuned | CRF |\n" + "|---" * 4 + "|")
    for name in names:
        corpus = Prepared(work / name / "corpus")
        clean = raw_records(corpus.resampling.held_out)
        [crf] = CrfLearner(corpus.labels, DEFAULT_CRF, corpus.layers).fit(corpus.resampling.fits)
        tuned = FineTunedTagger(System.load(work / name / "seed-1").tagger(), Loading())
        taggers = [(tuned, {}), (crf, {})]
        for title, alter in ALTERATIONS.items():
            texts = [altered(each, alter) for each in clean]
            if title == "clean" or [e.text for e in texts] != [e.text for e in clean]:
                gold = [as_read(each, corpus.language, corpus.affixes) for each in texts]
                scores = " | ".join(f"{f1_of(each, gold, known):.3f}" for each, known in taggers)
                print(f"| {name} | {title} | {scores} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
