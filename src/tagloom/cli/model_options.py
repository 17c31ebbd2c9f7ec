"""The argument and options of every command that takes a saved model."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tagloom.cli.guard import remark

if TYPE_CHECKING:
    from tagloom.tagging.manifest import Manifest
    from tagloom.tagging.thresholds import SpanFilter

ModelFolder = Annotated[Path, typer.Argument(help="A model folder, such as out/model.")]
EncoderCopy = Annotated[
    str | None,
    typer.Option(help="A folder with a copy of the model's encoder, for use with no network."),
]
MinScore = Annotated[
    float | None, typer.Option(help="Keep only spans with at least this score, from 0 to 1.")
]
MinPrecision = Annotated[
    float | None,
    typer.Option(help="Leave out doubtful spans, until this share of each label's spans is right."),
]


def announced_filter(
    manifest: "Manifest", score: float | None, precision: float | None
) -> "SpanFilter":
    from tagloom.tagging.thresholds import SpanFilter, cost_lines

    keep = SpanFilter.of(manifest, score, precision)
    if precision is not None:
        remark(*cost_lines(manifest, precision))
    return keep
