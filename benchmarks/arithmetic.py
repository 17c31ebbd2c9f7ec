"""How close the encoder and the fast model's network come to the processor's rate for matrices.

python -m benchmarks.arithmetic WORK/CORPUS

The limit is one large product, by the same library, in the same format and on as many threads.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer
from threadpoolctl import threadpool_limits

from benchmarks.speed_timer import seconds_of
from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.encoders.device import best_device
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.kernels import cpu_has, int8_product, pack
from tagloom.encoders.pretrained import load_pretrained
from tagloom.encoders.settings import EncoderSettings
from tagloom.models.fast.student import Student
from tagloom.text.document import sentences_of

SIDE, SENTENCES = 2048, 500


def rate(work: Callable[[], object], multiplications: float) -> float:
    """Billions of operations a second, at best."""
    return 2 * multiplications / min(seconds_of(work) for _ in range(3)) / 1e9


def torch_limit(dtype: torch.dtype) -> float:
    if dtype == torch.int8:
        product = int8_product(torch.ones(SIDE, SIDE, dtype=dtype), torch.ones(SIDE))
    else:
        product = torch.nn.Sequential(torch.nn.Linear(SIDE, SIDE, dtype=dtype)).requires_grad_(
            False
        )
        pack(product, dtype, best_device())
    rows = torch.ones(SIDE, SIDE, dtype=torch.uint8 if dtype == torch.int8 else dtype)
    return rate(lambda: product(rows), SIDE**3)


def row(name: str, reached: float, limit: float) -> None:
    print(f"| {name} | {reached:,.0f} | {limit:,.0f} | {reached / limit:.0%} |", flush=True)


def main(folder: Annotated[Path, typer.Argument(metavar="WORK/CORPUS")]) -> None:
    project = Layout(folder / "project")
    passages = [each.words for each in sentences_of(Prepared(project.corpus).split("test"))]
    passages, name = passages[:SENTENCES], EncoderSettings.load(project.encoder("baseline")).name
    layers = load_pretrained(name).model.modules()
    weights = sum(each.weight.numel() for each in layers if isinstance(each, torch.nn.Linear))
    print("| network | billion operations a second | limit | share |\n" + "|---" * 4 + "|")
    for precision in ("float32", "int8", *["bfloat16"] * cpu_has("avx512_bf16", best_device())):
        encoder = Encoder(EncoderSettings(name=name, precision=precision))
        if encoder.dtype != getattr(torch, precision):  # the processor lacks it
            continue
        pieces = sum(encoder.size_of(each)[0] for each in passages)
        reached = rate(lambda encoder=encoder: encoder.encode(passages), pieces * weights)
        row(f"encoder, {encoder.dtype}", reached, torch_limit(encoder.dtype))
    student = Student.load(project.model("model-fast") / "tagger")
    distinct, words = np.unique(np.concatenate(passages), return_inverse=True)
    vectors, lengths = student.word_vectors(distinct.tolist()), list(map(len, passages))
    size = {name: each.size for name, each in student.weights.items()}
    done = len(distinct) * size["gates"] + len(words) * (size["recurrent"] + size["output"])
    square = np.ones((SIDE, SIDE), np.float32)
    with threadpool_limits(1):
        reached = rate(lambda: student.scores(vectors, words, lengths), done)
        row("fast model, one thread", reached, rate(lambda: square @ square, SIDE**3))


if __name__ == "__main__":
    typer.run(main)
