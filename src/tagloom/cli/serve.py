"""`tagloom serve`."""

from functools import partial
from typing import Annotated

import typer

from tagloom.cli.model_options import (
    EncoderCopy,
    MinPrecision,
    MinScore,
    ModelFolder,
    announced_filter,
)
from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr


def serve(
    model: ModelFolder,
    host: Annotated[
        str, typer.Option(help="Any but this machine's own needs a token in TAGLOOM_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    encoder: EncoderCopy = None,
    min_score: MinScore = None,
    min_precision: MinPrecision = None,
) -> None:
    """Answer requests for spans, as JSON over HTTP."""
    from tagloom.tagging.model import Model

    try:
        from tagloom.tagging.serving.server import serve_model
    except ModuleNotFoundError as error:
        raise TagloomError(
            tr(
                "`serve` needs {name}. Install Tagloom with its `serve` extra, or run `pip install "
                "fastapi-offline uvicorn`.",
                name=error.name,
            )
        ) from None
    loaded = Model(model, encoder)
    keep = announced_filter(loaded.manifest, min_score, min_precision)
    serve_model(loaded, keep, host, port, partial(typer.echo, err=True))
