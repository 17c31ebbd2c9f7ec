"""How long a very large archive takes to get ready, and then to answer.

python -m benchmarks.answers.scale [NAME] --work FOLDER

Its records are drawn from a tagged archive. In three spans of ten, the wording is changed: a letter
is dropped, or another span of the label is put before it. Sites, dates and costs are random.
The questions are asked of a real `tagloom explore`, in this order. It readies the findings
and the pairs as it starts, and meets each other question for the first time.
"""

import random
import shutil
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from subprocess import PIPE
from threading import Thread
from typing import Annotated
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import psutil
import typer

from benchmarks.answers.archives import Work, tagged_file
from benchmarks.suite import tagloom
from tagloom.answers.index.store import SUFFIX
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.text.document import Document


def resampled(documents: list[Document], count: int) -> Iterator[Document]:
    chance, wordings = random.Random(0), defaultdict(list)
    for document in documents:
        for span in document.guesses:
            wordings[span.label].append(document.text[span.start : span.end])
    for number in range(count):
        document, text, done, spans = chance.choice(documents), "", 0, []
        for span in document.guesses:
            words, roll = document.text[span.start : span.end], chance.random()
            if roll < 0.1 and len(words) > 3:
                words = words[: (at := chance.randrange(len(words)))] + words[at + 1 :]
            elif roll < 0.3:
                words = chance.choice(wordings[span.label]) + " " * words.isascii() + words
            text += document.text[done : span.start]
            spans.append(span.at(len(text), len(text) + len(words)))
            text, done = text + words, span.end
        meta = {
            "site": f"site {chance.randrange(40)}",
            "machine": f"M{chance.randrange(20_000)}",
            "date": str(date(2010, 1, 1) + timedelta(chance.randrange(5_478))),
            "cost": str(round(chance.lognormvariate(6, 1.5), 2)),
        }
        yield Document(number, text + document.text[done:], meta=meta, guesses=tuple(spans))


def questions(sample: Document) -> dict[str, dict[str, str]]:
    first = sample.guesses[0]
    words, labels = sample.text[first.start : first.end], [*{s.label: 0 for s in sample.guesses}]
    return {
        "findings by site and year": {"view": "findings"},
        "the commonest phrases": {"view": "phrases"},
        "pairs": {"view": "facts"},
        "a phrase at a site since 2022": {"with": words, "where": "site=site 7", "since": "2022"},
        "a phrase's records": {"view": "records", "with": words},
        "a search of the whole text": {"view": "records", "search": sample.text[-12:]},
        "similar reports": {"view": "similar", "text": sample.text},
        "trends by month": {"by": "date:month"},
        "findings by 20,000 machines": {"by": "machine"},
        "phrases by cost": {"view": "phrases", "sum": "cost"},
        "another pair of labels": {"view": "facts", "pair": ",".join(labels[-2:])},
        "groups": {"view": "groups"},
    }


def main(
    work: Work, name: Annotated[str, typer.Argument()] = "mine_accidents", records: int = 1_000_000
) -> None:
    documents = read_corpus(tagged_file(work, name)).documents
    sample = next(each for each in documents if len({span.label for span in each.guesses}) > 2)
    if not (file := work / f"{name}-{records}.jsonl").exists():
        write_corpus(file, resampled(documents, records))
    del documents
    shutil.rmtree(f"{file}{SUFFIX}", ignore_errors=True)
    started, memory = time.monotonic(), [0]
    command = [sys.executable, "-m", "tagloom", "explore", str(file), "--port=0"]
    server = psutil.Popen(command, stderr=PIPE, text=True)

    def watch() -> None:
        while server.poll() is None:
            memory[0] = max(memory[0], server.memory_info().rss)
            time.sleep(0.1)

    Thread(target=watch, daemon=True).start()
    try:
        said = next(line for line in server.stderr if "http://" in line)
        address = next(word for word in said.split() if word.startswith("http://"))
        print(
            f"ready in {time.monotonic() - started:.0f} s and {memory[0] / 1e6:.0f} MB", flush=True
        )
        for title, keys in questions(sample).items():
            seconds = []
            for _ in range(2):
                started = time.monotonic()
                build_opener(ProxyHandler({})).open(f"{address}/?{urlencode(keys)}").read()
                seconds.append(time.monotonic() - started)
            print(f"{title}: {seconds[0]:.2f} s, and {seconds[1]:.2f} s again", flush=True)
        print(f"the most memory: {memory[0] / 1e6:.0f} MB")
    finally:
        server.terminate()
    for arguments in (("similar", file, sample.text), ("tally", file)):
        seconds, _, most = tagloom(*arguments)
        print(f"`{arguments[0]}`, from the kept index: {seconds:.1f} s and {most / 1e6:.0f} MB")


if __name__ == "__main__":
    typer.run(main)
