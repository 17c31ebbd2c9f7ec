"""Tagloom beside Flair, on the same encoder, sentences and cores.

    python -m venv FLAIR && FLAIR/bin/pip install -c constraints.txt "flair==0.15.*"
    python -m benchmarks.speed --corpora FOLDER --flair-python FLAIR/bin/python

Each side runs each task in a fresh process. Loading a model is outside the timings.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmarks.project import CHECKOUT
from benchmarks.settings import UNCASED
from tagloom.corpus.formats.registry import read_corpus
from tagloom.corpus.model import sentences_of
from tagloom.corpus.words import word_spans_of
from tagloom.files import write_json

TASKS = {
    "extract": "extract vectors",
    "epoch": "an epoch of the paper's network",
    "tag": "tag raw text",
}


def measured(python: str, side: str, task: str, job: Path) -> dict[str, Any]:
    command = [python, "-m", f"benchmarks.speed_{side}", task, str(job)]
    done = subprocess.run(command, cwd=CHECKOUT, check=True, stdout=subprocess.PIPE, text=True)
    return json.loads(done.stdout.splitlines()[-1])


def main(
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    flair_python: Annotated[Path, typer.Option(help="The interpreter that has Flair.")],
    sentences: int = 1024,
    encoder: str = UNCASED,
    precision: Annotated[str, typer.Option(help="Tagloom's: float32 or bfloat16.")] = "float32",
) -> None:
    documents = read_corpus(corpora / "conll2003/eng.train").documents
    labelled = list(zip(sentences_of(documents), word_spans_of(documents), strict=True))
    chosen = sorted(random.Random(1).sample(labelled, sentences), key=lambda each: len(each[0]))
    rows = [
        {"words": sentence.words, "spans": [[each.start, each.end, each.label] for each in spans]}
        for sentence, spans in chosen
    ]
    words = sum(len(row["words"]) for row in rows)
    print(f"{sentences:,} sentences, {words:,} words, {encoder}, {precision}\n")
    print("| task | Tagloom, words/s | Flair, words/s (batch) | times Flair | peak MB |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        job = Path(scratch, "job.json")
        write_json(job, {"encoder": encoder, "precision": precision, "sentences": rows})
        for task, title in TASKS.items():
            ours = measured(sys.executable, "tagloom", task, job)
            theirs = measured(str(flair_python.absolute()), "flair", task, job)
            print(
                f"| {title} | {words / ours['seconds']:,.0f} "
                f"| {words / theirs['seconds']:,.0f} ({theirs['batch']}) "
                f"| {theirs['seconds'] / ours['seconds']:.2f} "
                f"| {ours['megabytes']:,} / {theirs['megabytes']:,} |",
                flush=True,
            )


if __name__ == "__main__":
    typer.run(main)
