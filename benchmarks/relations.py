"""Strict F for relations: the fine-tuned tagger's saved fit, and the scorer with no encoder.

python -m benchmarks.relations [CORPUS...] --corpora FOLDER --work FOLDER [--split dev]
    [--no-encoder]

Repeat the command to go on after a stop.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from benchmarks.saved_fit import fitted, prepared
from benchmarks.settings import ENCODERS
from tagloom.evaluation.counts import score_system
from tagloom.formats.registry import read_corpus
from tagloom.models.details.evidence import Evidence
from tagloom.models.details.rounds import HeldOutDetails, fit_finders
from tagloom.models.predictions import load_spans
from tagloom.text.denial.marking import Cues
from tagloom.text.details import RELATION
from tagloom.text.document import Document
from tagloom.text.scores import score_documents

ENCODER_OF = {
    "conll04": ENCODERS["conll2003"],
    "scierc": ENCODERS["conll2003"],
    "causal": ENCODERS["ja_car_recall"],
    "parts": ENCODERS["ja_car_recall"],
}
CAUSAL_NOTICES, PARTS_NOTICES, PARTS_DEV_NOTICES = 250, 350, 80


def splits_of(name: str, corpora: Path, split: str) -> dict[str, list[Document]]:
    """`parts` has no dev split, so tuning holds out the end of its training notices."""
    if name == "parts":
        notices = read_corpus(corpora / "ja_car_recall" / "parts").documents
        train, test = notices[:PARTS_NOTICES], notices[PARTS_NOTICES:]
        if split == "dev":
            train, test = train[:-PARTS_DEV_NOTICES], train[-PARTS_DEV_NOTICES:]
        return {"train": train, split: test}
    if name == "causal":
        folder = corpora / "ja_car_recall" / "causal"
        train = read_corpus(folder / "train").documents[:CAUSAL_NOTICES]
        return {"train": train, split: read_corpus(folder / split).documents}
    return {
        each: read_corpus(corpora / name / f"{each}.json").documents for each in ("train", split)
    }


def main(
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    work: Annotated[Path, typer.Option(help="Taggers and predictions are kept here.")],
    names: Annotated[list[str] | None, typer.Argument(metavar="[CORPUS]...")] = None,
    split: Literal["dev", "test"] = "test",
    encoder: bool = True,
) -> None:
    print("| Corpus | Nearest | No encoder | Accurate | Own spans | No stops | Span F | Seconds |")
    for name in names or ENCODER_OF:
        home, started = work / f"relations-{name}-{split}", time.monotonic()
        corpus = prepared(splits_of(name, corpora, split), home / "corpus")
        fit_finders(corpus, home / "finders")
        plan, cues = corpus.resampling, Cues(corpus.language)
        gold = plan.scored[split]
        plain = HeldOutDetails(home / "finders", Evidence(home / "none"), plan, cues)
        runs = [plain.found(split, gold, by_nearness=True), plain.found(split, gold)]
        figures = [f1_of(gold, each) for each in runs]
        if encoder:
            system = fitted(corpus, ENCODER_OF[name], 1, home / "seed-1")
            own = load_spans(system.predictions("1"), split)
            accurate = HeldOutDetails(home / "finders", Evidence(system.evidence("1")), plan, cues)
            on_gold, on_own = (accurate.found(split, spans) for spans in (gold, own))
            figures += [f1_of(gold, on_gold), f1_of(gold, on_own)]
            figures.append(f1_of(without_stops(gold), without_stops(on_own)))
            figures.append(score_documents(gold, own).f1)
        cells = " | ".join(f"{each:.3f}" for each in figures)
        print(f"| {name} | {cells} | {time.monotonic() - started:.0f} |", flush=True)


def without_stops(documents: Sequence[Document]) -> list[Document]:
    """conll04 leaves some sentences' stops on their last word, and so inside a labelled span."""

    def trimmed(document: Document) -> Document:
        spans = tuple(
            s.at(s.start, s.start + max(1, len(document.text[s.start : s.end].rstrip(" ."))))
            for s in document.spans_or_guesses or ()
        )
        return replace(document, **{"guesses" if document.is_guessed else "spans": spans})

    return list(map(trimmed, documents))


def f1_of(gold: Sequence[Document], found: Sequence[Document]) -> float:
    return score_system({"": gold}, {"": {"": found}}, "exact", kind=RELATION).scores("", "").f1


if __name__ == "__main__":
    typer.run(main)
