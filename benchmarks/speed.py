"""Tagloom beside Flair, on the same encoder, sentences and cores.

    python -m venv FLAIR && FLAIR/bin/pip install -c constraints.txt "flair==0.15.*"
    python -m benchmarks.speed --corpora FOLDER --flair-python FLAIR/bin/python

Each side runs each task in a fresh process. Loading a model is outside the timings, but for
the race to a dev F, which times the whole process.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmarks.project import CHECKOUT
from benchmarks.settings import UNCASED
from tagloom.core.files import write_json
from tagloom.core.machine import tune_libraries
from tagloom.formats.registry import read_corpus
from tagloom.text.document import sentences_of
from tagloom.text.words import word_spans_of

TASKS = {
    "extract": "extract vectors",
    "epoch": "an epoch of the paper's network",
    "tag": "tag raw text",
}
GOAL_F = 0.90
FLAIR_PATIENCE = 10  # times our slowest
USERS_ENVIRONMENT = dict(os.environ)


def rows_of(path: Path, count: int | None = None) -> list[dict[str, Any]]:
    """A file's sentences, or a sample of them, sorted by length."""
    documents = read_corpus(path).documents
    labelled = list(zip(sentences_of(documents), word_spans_of(documents), strict=True))
    chosen = random.Random(1).sample(labelled, count or len(labelled))
    return [
        {"words": sentence.words, "spans": [[each.start, each.end, each.label] for each in spans]}
        for sentence, spans in sorted(chosen, key=lambda each: len(each[0]))
    ]


def measured(
    python: str, side: str, task: str, job: dict[str, Any], limit: float | None = None
) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        write_json(Path(scratch, "job.json"), job)
        command = [python, "-m", f"benchmarks.speed_{side}", task, f"{scratch}/job.json"]
        environment = USERS_ENVIRONMENT if side == "flair" else None
        started = time.perf_counter()
        done = subprocess.run(
            command,
            cwd=CHECKOUT,
            env=environment,
            check=True,
            stdout=subprocess.PIPE,
            text=True,
            timeout=limit,
        )
    return {"seconds": time.perf_counter() - started} | json.loads(done.stdout.splitlines()[-1])


def ours(task: str, job: dict[str, Any], precisions: list[str]) -> dict[str, dict[str, Any]]:
    return {
        each: measured(sys.executable, "tagloom", task, job | {"precision": each})
        for each in precisions
    }


def print_throughput(job: dict[str, Any], precisions: list[str], flair: str) -> None:
    words = sum(len(row["words"]) for row in job["sentences"])
    print(f"{len(job['sentences']):,} sentences, {words:,} words, {job['encoder']}\n")
    print("| task | precision | Tagloom, words/s | Flair, words/s (batch) | times | peak MB |")
    print("|---" * 6 + "|")
    for task, title in TASKS.items():
        theirs = measured(flair, "flair", task, job)
        for precision, own in ours(task, job, precisions).items():
            print(
                f"| {title} | {precision} | {words / own['seconds']:,.0f} "
                f"| {words / theirs['seconds']:,.0f} ({theirs['batch']}) "
                f"| {theirs['seconds'] / own['seconds']:.2f} "
                f"| {own['megabytes']:,} / {theirs['megabytes']:,} |",
                flush=True,
            )


def print_race(job: dict[str, Any], precisions: list[str], flair: str, depth: int | None) -> None:
    print(f"\n| to dev F {GOAL_F} | seconds | dev F | epochs | peak MB |\n" + "|---" * 5 + "|")

    def print_row(name: str, result: dict[str, Any]) -> None:
        figures = "{seconds:.0f} | {f1:.3f} | {epochs} | {megabytes:,}".format(**result)
        print(f"| {name} | {figures} |", flush=True)

    own = ours("race", job, precisions)
    for precision, result in own.items():
        print_row(f"Tagloom, {precision}", result)
    if depth:
        for precision, result in ours("race", job | {"depth": depth}, precisions[-1:]).items():
            print_row(f"Tagloom, {precision}, {depth} layers", result)
    limit = FLAIR_PATIENCE * max(result["seconds"] for result in own.values())
    try:
        print_row("Flair", measured(flair, "flair", "race", job, limit))
    except subprocess.TimeoutExpired:
        print(f"| Flair | stopped at {limit:.0f} | | | |")


def main(
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    flair_python: Annotated[Path, typer.Option(help="The interpreter that has Flair.")],
    precision: Annotated[
        list[str] | None, typer.Option(help="Tagloom's: float32, bfloat16 or int8. Repeatable.")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(help="Also race with this many layers, in the last precision.")
    ] = None,
    sentences: int = 1024,
    encoder: str = UNCASED,
    throughput: bool = True,
    race: bool = True,
) -> None:
    tune_libraries()  # as Tagloom's commands do
    train, dev = corpora / "conll2003/eng.train", corpora / "conll2003/eng.testa"
    sides = precision or ["float32"], str(flair_python.absolute())
    if throughput:
        print_throughput({"encoder": encoder, "sentences": rows_of(train, sentences)}, *sides)
    if race:
        job = {"encoder": encoder, "sentences": rows_of(train), "dev": rows_of(dev), "goal": GOAL_F}
        print_race(job, *sides, depth)


if __name__ == "__main__":
    typer.run(main)
