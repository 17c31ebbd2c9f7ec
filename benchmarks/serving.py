"""Requests a second that `tagloom serve` answers, with every answer checked.

python -m benchmarks.serving MODEL... --corpora FOLDER [--clients N] [--requests N]

A request is one sentence of CoNLL-2003, and none repeats. The clients share the server's cores.
"""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import quantiles
from typing import Annotated

import typer

from tagloom import Span, Tagger
from tagloom.formats.registry import read_corpus
from tagloom.text.document import sentences_of


def ask_in_turn(address: str, texts: list[str]) -> list[tuple[float, list[dict]]]:
    """The seconds and the spans of each answer, over one connection."""
    answers = []
    with closing(HTTPConnection(address)) as connection:
        for text in texts:
            started, body = time.monotonic(), json.dumps({"texts": [text]}).encode()
            connection.request("POST", "/tag", body, {"Content-Type": "application/json"})
            [result] = json.load(connection.getresponse())["results"]
            answers.append((time.monotonic() - started, result["spans"]))
    return answers


def measure(model: Path, texts: list[str], clients: int) -> str:
    shares = [texts[number::clients] for number in range(clients)]
    command = [sys.executable, "-m", "tagloom", "serve", model, "--port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            ask = partial(ask_in_turn, re.search(r"127\.0\.0\.1:\d+", server.stderr.readline())[0])
            ask(["Ready?"])
            started = time.monotonic()
            with ThreadPoolExecutor(clients) as pool:
                answers = [answer for own in pool.map(ask, shares) for answer in own]
            seconds = time.monotonic() - started
        finally:
            server.terminate()
    expected = Tagger.load(model).tag_many(text for own in shares for text in own)
    wrong = sum(
        [Span(each["start"], each["end"], each["label"]) for each in spans] != right
        for (_, spans), right in zip(answers, expected, strict=True)
    )
    waits = quantiles([1000 * wait for wait, _ in answers], n=100)
    speed = f"{len(texts) / seconds:,.0f} | {waits[49]:,.0f} | {waits[98]:,.0f}"
    return f"| {model.name} | {len(answers):,} | {speed} | {wrong} |"


def main(
    models: list[Path],
    corpora: Annotated[Path, typer.Option(help="The folder that holds conll2003.")],
    clients: int = 32,
    requests: int = 5_000,
) -> None:
    sentences = sentences_of(read_corpus(corpora / "conll2003/eng.train").documents)
    texts = list(dict.fromkeys(" ".join(each.words) for each in sentences))[-requests:]
    print("| Model | Answers | A second | Median ms | 99th percentile | Unlike `Tagger`'s |")
    print("|---" * 6 + "|", *(measure(model, texts, clients) for model in models), sep="\n")


if __name__ == "__main__":
    typer.run(main)
