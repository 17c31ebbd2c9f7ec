"""How often the headline's interval holds the F on new text, where the labels are a fair sample.

python -m benchmarks.headline [CORPUS...] --corpora FOLDER [--draws N]

Each draw takes random documents of the training split, up to 500 sentences. Two CRF learners
compete in five folds, and the saved one then tags 3,000 other sentences of that split.
"""

import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer
from tagloom.models.crf.training import CrfTraining

from benchmarks.settings import FILES, SMALL
from benchmarks.suite import cut_after
from tagloom.corpus.prepare import prepare_corpus
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import Source
from tagloom.corpus.splitting import units_of
from tagloom.evaluation.counts import score_system
from tagloom.evaluation.summary import Record, summarise
from tagloom.formats.registry import read_corpus
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.systems import ONLY_RUN, System
from tagloom.text.document import Document, labels_of
from tagloom.text.scores import score_documents
from tagloom.text.words import with_word_spans

RIVALS = {"ap": CrfSettings(), "lbfgs": CrfSettings(learner="lbfgs", l1=0, l2=0.01)}
FOLDS = 5


def headline_and_real_f1(units: Sequence[Document], seed: int) -> tuple[Record, float]:
    own, rest = cut_after(random.Random(seed).sample(units, len(units)), 500)
    given = {"train": own, "test": cut_after(rest[1:], 3000)[0]}
    sources = {split: Source(split, "tagloom", each) for split, each in given.items()}
    corpus = prepare_corpus(sources, CorpusSettings(split={"folds": FOLDS}))
    gold, labels = corpus.out_of_fold, labels_of(corpus.documents)
    trainings = {name: CrfTraining(corpus.splits["train"], labels, s) for name, s in RIVALS.items()}
    scored = []
    for name, training in trainings.items():
        found = with_word_spans(gold, (each.spans for each in training.held_out(gold).predictions))
        system = System(folder=Path(), name=name, title=name, kind="crf", about=[], entry=(name,))
        runs = {ONLY_RUN: {"dev": found, "test": found}}
        scored.append((system, score_system({"dev": gold, "test": gold}, runs, "exact")))
    summary, new = summarise(scored, {"model": None}), corpus.splits["test"]
    saved = CrfTagger(trainings[summary.models["model"].system].fit())
    return summary.headline("model"), score_documents(new, saved.tag(new)).f1


def main(
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    names: Annotated[list[str] | None, typer.Argument(metavar="[CORPUS]...")] = None,
    draws: int = 10,
) -> None:
    print("| corpus | held | real F below, above | width | real F less headline |")
    print("|---" * 5 + "|")
    for name in names or SMALL:
        documents = read_corpus(corpora / name / FILES[name]["train"]).documents
        units = units_of(documents, FOLDS, "auto")
        found = [headline_and_real_f1(units, seed) for seed in range(draws)]
        below = sum(real < said["f1_low"] for said, real in found)
        above = sum(real > said["f1_high"] for said, real in found)
        width = 100 * fmean(said["f1_high"] - said["f1_low"] for said, _ in found)
        gap = 100 * fmean(real - said["f1"] for said, real in found)
        held = f"{draws - below - above} of {draws}"
        print(f"| {name} | {held} | {below}, {above} | {width:.1f} | {gap:+.1f} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
