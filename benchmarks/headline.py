"""How often the headline's interval holds the F on new text, where the labels are a fair sample.

python -m benchmarks.headline [CORPUS...] --corpora FOLDER [--draws N]

Each draw takes random documents of the training split, up to 500 sentences. Two CRF learners
compete in five folds, and the saved one then tags 3,000 other sentences of that split.
"""

import random
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from benchmarks.settings import FILES, SMALL
from benchmarks.suite import cut_after
from tagloom.corpus.prepare import prepare_corpus
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import Source
from tagloom.corpus.splitting import units_of
from tagloom.evaluation.summary import Record, evaluate
from tagloom.formats.registry import read_corpus
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.system import CrfLearner, crf_system
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.driver import run_rounds
from tagloom.text.document import Document, labels_of
from tagloom.text.scores import score_documents

RIVALS = {"ap": CrfSettings(), "lbfgs": CrfSettings(learner="lbfgs", l1=0, l2=0.01)}
FOLDS = 5


def headline_and_real_f1(units: Sequence[Document], seed: int) -> tuple[Record, float]:
    own, rest = cut_after(random.Random(seed).sample(units, len(units)), 500)
    given = {"train": own, "test": cut_after(rest[1:], 3000)[0]}
    sources = {split: Source(split, "tagloom", each) for split, each in given.items()}
    corpus = prepare_corpus(sources, CorpusSettings(split={"folds": FOLDS}))
    # The headline is that of a project with no test file.
    plan, new = replace(corpus.resampling, test=[]), corpus.splits["test"]
    with tempfile.TemporaryDirectory() as scratch:
        systems = [crf_system(Path(scratch, n), s, name=n, entry=(n,)) for n, s in RIVALS.items()]
        for system in systems:
            run_rounds(system, CrfLearner(labels_of(corpus.documents), RIVALS[system.name]), plan)
        summary = evaluate(systems, {"a": plan}, "exact", {"model": None})
        saved = CrfTagger.load(summary.saved_as("model")[0].system.tagger())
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
        units = [each.document for each in units_of(documents, [], FOLDS, "auto")]
        found = [headline_and_real_f1(units, seed) for seed in range(draws)]
        below = sum(real < said["f1_low"] for said, real in found)
        above = sum(real > said["f1_high"] for said, real in found)
        width = 100 * fmean(said["f1_high"] - said["f1_low"] for said, _ in found)
        gap = 100 * fmean(real - said["f1"] for said, real in found)
        held = f"{draws - below - above} of {draws}"
        print(f"| {name} | {held} | {below}, {above} | {width:.1f} | {gap:+.1f} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
