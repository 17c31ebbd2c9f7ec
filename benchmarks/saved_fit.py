"""The default tagger's saved fit alone, on the suite's 500 sentences, without its folds.

python -m benchmarks.saved_fit [CORPUS...] --corpora FOLDER --work FOLDER [--seed N] [--no-test]
    [--plain-rate RATE]

That takes a third of a run's time. It leaves WORK/CORPUS/seed-N, a system with its predictions,
for `benchmarks.altered`. Repeat the command to go on after a stop. With --plain-rate, the plain
recipe is fitted instead, on the tokens that the corpus gives.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.peers import tagged_rows
from benchmarks.settings import ENCODERS, FILES, SMALL
from benchmarks.suite import cut_after
from tagloom.core.files import read_json, write_json
from tagloom.corpus.describe import save_corpus
from tagloom.corpus.prepare import prepare_corpus
from tagloom.corpus.prepared import Prepared
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import Source
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.settings import EncoderSettings
from tagloom.formats.registry import read_corpus
from tagloom.models.driver import run_rounds
from tagloom.models.finetuned.learner import FineTuner
from tagloom.models.finetuned.settings import FineTuneSettings
from tagloom.models.finetuned.system import system_of_seed
from tagloom.models.predictions import load_spans
from tagloom.models.systems import DESCRIPTION, System
from tagloom.text.document import Document, sentences_of
from tagloom.text.language import detect_language
from tagloom.text.scores import score_documents
from tagloom.text.segment import segment
from tagloom.text.tags import tags_to_spans
from tagloom.text.words import with_word_spans

TRAIN_SENTENCES = {"genia": 1000, "germeval": 1000}  # the others have 500
DEV_SENTENCES = {"ja_car_recall": 300}  # its sentences are long. The others have 600.
TEST_SENTENCES = {"meddocan": 3000}  # the others are whole


def slices(source: Path) -> dict[str, list[Document]]:
    """A split that the corpus lacks is cut from the rest of its training file."""
    name = source.name
    splits = {split: read_corpus(source / file).documents for split, file in FILES[name].items()}
    train, rest = cut_after(splits["train"], TRAIN_SENTENCES.get(name, 500))
    dev, unused = cut_after(splits.get("dev", rest), DEV_SENTENCES.get(name, 600))
    test = splits.get("test", unused)
    if name in TEST_SENTENCES:
        test = cut_after(test, TEST_SENTENCES[name])[0]
    return {"train": train, "dev": dev, "test": test}


def prepared(splits: dict[str, list[Document]], folder: Path) -> Prepared:
    sources = {split: Source(split, "tagloom", each) for split, each in splits.items()}
    save_corpus(folder, prepare_corpus(sources, CorpusSettings(), fill_splits=False))
    return Prepared(folder)


def fitted(corpus: Prepared, encoder: str, seed: int, folder: Path) -> System:
    if not (folder / DESCRIPTION).exists():
        record = Encoder(EncoderSettings(name=encoder, tune_layers="most")).record
        learner = FineTuner(corpus, record, FineTuneSettings(), seed, folder.with_name("fits"))
        system = system_of_seed(folder, "fine-tuned", seed, record, FineTuneSettings(), False)
        run_rounds(system, learner, corpus.resampling, str(seed))
        learner.forget_fits()
    return System.load(folder)


def plain_recipe(splits: dict[str, list[Document]], folder: Path, **job: object) -> Iterator[float]:
    """Its F on each split but train."""
    language = detect_language(each.text for each in splits["train"])
    train = [segment(each, language, respect_spans=True) for each in splits["train"]]
    scored = [[segment(d, language) for d in own] for k, own in splits.items() if k != "train"]
    rows = [{"words": each.words} for own in scored for each in sentences_of(own)]
    given, found = folder / "job.json", folder / "tags.json"
    if not found.exists():
        write_json(given, job | {"train": tagged_rows(train), "test": rows})
        command = [sys.executable, "-m", "benchmarks.peer_transformers", given, found]
        subprocess.run(command, check=True)
    spans = map(tags_to_spans, read_json(found))
    return (score_documents(gold, with_word_spans(gold, spans)).f1 for gold in scored)


def main(
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    work: Annotated[Path, typer.Option(help="Taggers and predictions are kept here.")],
    names: Annotated[list[str] | None, typer.Argument(metavar="[CORPUS]...")] = None,
    seed: int = 1,
    test: Annotated[bool, typer.Option(help="Leave it out while tuning.")] = True,
    plain_rate: Annotated[float | None, typer.Option(help="The top layer's, such as 1e-4.")] = None,
) -> None:
    for name in names or SMALL:
        splits = {k: v for k, v in slices(corpora / name).items() if test or k != "test"}
        if plain_rate:
            folder = work / name / f"plain-{plain_rate}-{seed}-{'-'.join(splits)}"
            job = {"encoder": ENCODERS[name], "rate": plain_rate, "seed": seed}
            for split, f1 in zip([*splits][1:], plain_recipe(splits, folder, **job), strict=True):
                print(f"| {name} | {split} | {f1:.3f} |", flush=True)
            continue
        corpus, started = prepared(splits, work / name / "corpus"), time.monotonic()
        system = fitted(corpus, ENCODERS[name], seed, work / name / f"seed-{seed}")
        for split, gold in corpus.resampling.scored.items():
            found = score_documents(gold, load_spans(system.predictions(str(seed)), split))
            print(f"| {name} | {split} | {found.f1:.3f} |")
        print(f"That took {time.monotonic() - started:.0f} s.", flush=True)


if __name__ == "__main__":
    typer.run(main)
