"""Words a second and peak memory of `tagloom tag`, on many lines of a corpus's sentences.

python -m benchmarks.tagging --corpora FOLDER [--lines N] [--workers N] [--model FOLDER]
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import psutil
import typer

from benchmarks.project import make_project, repro
from tagloom.corpus.formats.registry import read_corpus
from tagloom.corpus.model import sentences_of
from tagloom.machine import core_count

SPLIT_FILES = {"train": "eng.train", "dev": "eng.testa", "test": "eng.testb"}


def train_crf(conll2003: Path, folder: Path) -> Path:
    files = {split: str(conll2003.resolve() / name) for split, name in SPLIT_FILES.items()}
    make_project(folder, corpus={"files": files}, other={"files": {}}, run=[])
    repro(folder, "export_crf")
    return folder / "out/model-crf"


def write_lines(conll2003: Path, path: Path, lines: int) -> int:
    """Cycle through every sentence of the corpus. Returns the words, as the corpus counts them."""
    sentences = [
        sentence.words
        for name in SPLIT_FILES.values()
        for sentence in sentences_of(read_corpus(conll2003 / name).documents)
    ]
    words = 0
    with path.open("w", encoding="utf-8") as stream:
        for sentence in islice(cycle(sentences), lines):
            stream.write(" ".join(sentence) + "\n")
            words += len(sentence)
    return words


def watch(command: list[str]) -> tuple[float, float, int]:
    """Seconds, processor seconds, and the most memory that all its processes held at once."""
    before, started, peak = os.times(), time.monotonic(), 0
    process = psutil.Popen(command)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        with suppress(psutil.TimeoutExpired):
            process.wait(timeout=0.5)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    seconds, after = time.monotonic() - started, os.times()
    return seconds, sum(after[2:4]) - sum(before[2:4]), peak


def main(
    corpora: Annotated[Path, typer.Option(help="The folder that holds conll2003.")],
    lines: Annotated[list[int] | None, typer.Option(help="A million if not given.")] = None,
    workers: int = core_count(),
    model: Annotated[Path | None, typer.Option(help="A CRF is trained if not given.")] = None,
) -> None:
    rows = []
    with tempfile.TemporaryDirectory(prefix="tagloom-benchmark-") as scratch:
        model = model or train_crf(corpora / "conll2003", Path(scratch, "project"))
        texts, tagged = Path(scratch, "lines.txt"), Path(scratch, "tagged.jsonl")
        for count in lines or [1_000_000]:
            words = write_lines(corpora / "conll2003", texts, count)
            arguments = ["tag", model, texts, "-o", tagged, "--workers", workers]
            seconds, busy, peak = watch([sys.executable, "-m", "tagloom", *map(str, arguments)])
            with tagged.open("rb") as stream:
                if (records := sum(1 for _ in stream)) != count:
                    sys.exit(f"{count:,} lines gave {records:,} records")
            rows.append(
                f"| {count:,} | {words:,} | {workers} | {seconds:.1f} | {busy:.1f} "
                f"| {words / seconds:,.0f} | {peak / 2**20:,.0f} |"
            )
    print("| Lines | Words | Workers | Seconds | CPU seconds | Words a second | Peak MiB |")
    print("| ---: " * 7 + "|", *rows, sep="\n")


if __name__ == "__main__":
    typer.run(main)
