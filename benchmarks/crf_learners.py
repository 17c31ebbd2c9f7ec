"""Each CRFsuite learner's dev F on 500 sentences, and how far a few changed labels move it.

python -m benchmarks.crf_learners --corpora FOLDER
"""

import random
import time
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import Annotated, Any

import typer

from benchmarks.settings import FILES, SMALL
from tagloom.corpus.prepare import prepare_corpus
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import read_sources
from tagloom.models.crf.learner import LabelledSentence, examples_of, fit_all
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.tagger import CrfTagger
from tagloom.text.document import Document
from tagloom.text.scores import score_documents

LEARNERS: dict[str, dict[str, Any]] = {
    **{name: {"learner": name} for name in ("ap", "pa", "arow", "lbfgs")},
    "lbfgs, l1: 0": {"learner": "lbfgs", "l1": 0},
    "lbfgs, l1: 0, l2: 0.01": {"learner": "lbfgs", "l1": 0, "l2": 0.01},
}
CHANGED_SPANS = 7
TRIES = 4


def train_and_dev(folder: Path) -> tuple[list[LabelledSentence], list[Document]]:
    files = {split: FILES[folder.name][split] for split in ("train", "dev")}
    settings = CorpusSettings.model_validate(
        {
            "files": {split: str(folder / name) for split, name in files.items()},
            "max_sentences": {"train": 500, "dev": 1000},
        }
    )
    sources = read_sources(settings, "train") | read_sources(settings, "dev")
    splits = prepare_corpus(sources, settings, fill_splits=False).splits
    return examples_of(splits["train"]), splits["dev"]


def before_correction(examples: list[LabelledSentence], seed: int) -> list[LabelledSentence]:
    """The examples with a few spans not yet labelled."""
    places = [(at, span) for at, each in enumerate(examples) for span in each.spans]
    missed = set(random.Random(seed).sample(places, CHANGED_SPANS))
    return [
        replace(each, spans=tuple(span for span in each.spans if (at, span) not in missed))
        for at, each in enumerate(examples)
    ]


def measured(train: list[LabelledSentence], dev: list[Document], settings: CrfSettings) -> str:
    sets = [train, *(before_correction(train, seed) for seed in range(TRIES))]
    started = time.perf_counter()
    models = fit_all(sets, settings)
    seconds = (time.perf_counter() - started) / len(sets)
    first, *others = tagged = [CrfTagger(model).tag(dev) for model in models]
    scores = [100 * score_documents(dev, each).f1 for each in tagged]
    moved = max(abs(score - scores[0]) for score in scores)
    changed = mean(100 - 100 * score_documents(first, each).f1 for each in others)
    return f"{mean(scores):.1f} | {moved:.1f} | {changed:.1f} | {seconds:.1f}"


def main(corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")]) -> None:
    print("| corpus | learner | mean dev F | largest move | spans changed, % | seconds a fit |")
    print("|---" * 6 + "|")
    for name in SMALL:
        train, dev = train_and_dev(corpora / name)
        for learner, keys in LEARNERS.items():
            figures = measured(train, dev, CrfSettings(**keys))
            print(f"| {name} | {learner} | {figures} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
