"""The whole `tagloom tag` command with each of a project's models, on lines that do not repeat.

python -m benchmarks.tagging WORK/CORPUS [--lines N] [--spacy PYTHON]

Run `benchmarks.suite` first and, for spaCy, `benchmarks.students --optimize efficiency`. A line
joins the halves of two sentences of the archive.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Annotated

import psutil
import typer

from benchmarks.project import CHECKOUT
from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.formats.registry import read_corpus
from tagloom.text.document import sentences_of
from tagloom.text.segment import segment

NEURAL_LINES, SPACY_LINES = 4_000, 50_000


def distinct_lines(folder: Path) -> Iterator[tuple[str, int]]:
    """Each with its words, as the corpus counts them."""
    language = Prepared(Layout(folder / "project").corpus).language
    archive = read_corpus(folder / "archive.jsonl").documents
    sentences = [each.words for each in sentences_of(segment(d, language) for d in archive)]
    chance, seen = random.Random(1), set()
    while True:
        first, second = chance.choices(sentences, k=2)
        words = (*first[: (len(first) + 1) // 2], *second[(len(second) + 1) // 2 :])
        if hash(line := ("" if language == "ja" else " ").join(words)) not in seen:
            seen.add(hash(line))
            yield line + "\n", len(words)


def watch(command: list[str], **options: object) -> tuple[float, float, int]:
    """Seconds, processor seconds, and the most memory that all its processes held at once."""
    before, started, peak = os.times(), time.monotonic(), 0
    process = psutil.Popen(command, **options)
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
    folder: Annotated[Path, typer.Argument(metavar="WORK/CORPUS")],
    lines: Annotated[int, typer.Option(help="For the fast model and the CRF.")] = 1_000_000,
    spacy: Annotated[Path | None, typer.Option(metavar="PYTHON")] = None,
) -> None:
    project, given = Layout(folder / "project"), list(islice(distinct_lines(folder), lines))
    print(
        "| tagger | lines | words a second | peak MB | seconds to a first answer |\n"
        + "|---" * 5
        + "|"
    )
    with tempfile.TemporaryDirectory(prefix="tagloom-benchmark-") as scratch:
        texts, tagged = Path(scratch, "lines.txt"), Path(scratch, "tagged.jsonl")

        def tag(model: str, *options: str) -> list[object]:
            return [
                sys.executable,
                "-m",
                "tagloom",
                "tag",
                project.model(model),
                texts,
                "-o",
                tagged,
                *options,
            ]

        def timed(command: list[object], count: int) -> tuple[float, int]:
            texts.write_text("".join(line for line, _ in given[:count]), encoding="utf-8")
            seconds, _, peak = watch(list(map(str, command)), cwd=CHECKOUT)
            with tagged.open("rb") as stream:
                if (records := sum(1 for _ in stream)) != count:
                    sys.exit(f"{count:,} lines gave {records:,} records")
            return seconds, peak

        runs = {
            "model-fast": (tag("model-fast"), lines),
            "model-crf": (tag("model-crf"), lines),
            "model": (tag("model"), min(lines, NEURAL_LINES)),
            "model --exact": (tag("model", "--exact"), min(lines, NEURAL_LINES)),
        }
        if spacy:
            peer = [spacy, "-m", "benchmarks.tagging_spacy", folder / "spacy-efficiency"]
            runs["spaCy"] = [*peer, texts, tagged], min(lines, SPACY_LINES)
        for name, (command, count) in runs.items():
            first = min(timed(command, 1)[0] for _ in range(2))
            seconds, peak = timed(command, count)
            # Without the start, which would count against those that are given fewer lines.
            rate = sum(words for _, words in given[:count]) / (seconds - first)
            print(
                f"| {name} | {count:,} | {rate:,.0f} | {peak / 1e6:,.0f} | {first:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    typer.run(main)
