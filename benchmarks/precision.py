"""What each number format of the frozen encoder costs in dev F, with one trained network.

python -m benchmarks.precision --corpora FOLDER --network WORK/conll2003/out/trained/baseline/1
"""

import time
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmarks.speed import rows_of
from benchmarks.speed_tagloom import examples_of
from tagloom.encoders.encoder import Encoder
from tagloom.models.augment.view import passages_of
from tagloom.models.neural.blueprint import FINAL
from tagloom.models.neural.dev import scored_batches, span_counts
from tagloom.models.neural.network import Network, load_network


def speed_and_f(encoder: Encoder, network: Network, rows: list[dict[str, Any]]) -> str:
    examples = examples_of(rows, network.blueprint.scheme)
    passages = passages_of(example.view for example in examples)
    encoder.encode(passages[:1])
    started = time.perf_counter()
    read = dict(zip(passages, encoder.encode(passages), strict=True)).__getitem__
    speed = sum(map(len, passages)) / (time.perf_counter() - started)
    counts = span_counts(network, list(scored_batches(network, examples, read)))
    return f"{speed:,.0f} | {counts.f1:.4f}"


def main(
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    network: Annotated[Path, typer.Option(help="A frozen baseline, trained on conll2003.")],
) -> None:
    trained, rows = load_network(network / FINAL), rows_of(corpora / "conll2003/eng.testa")
    print("| precision | words/s | dev F |\n|---|---|---|")
    for precision in ("float32", "bfloat16", "int8"):
        settings = trained.blueprint.encoder.model_copy(update={"precision": precision})
        print(f"| {precision} | {speed_and_f(Encoder(settings), trained, rows)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
