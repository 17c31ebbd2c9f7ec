"""`tagloom serve`."""

from typing import Annotated

import typer

from tagloom.cli import model_options
from tagloom.cli.guard import remark

Host = Annotated[
    str,
    typer.Option(
        help="The address to listen on. To let other machines in, also set a token in "
        "TAGLOOM_TOKEN."
    ),
]
Port = Annotated[
    int, typer.Option(min=0, max=65535, help="The port to listen on. 0 takes a free one.")
]


def serve(
    model: model_options.ModelFolder,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    encoder: model_options.EncoderCopy = None,
    min_score: model_options.MinScore = None,
    min_precision: model_options.MinPrecision = None,
) -> None:
    """Start a server that tags text for other programs, over HTTP."""
    from tagloom.tagging.model import Model
    from tagloom.tagging.serving.server import serve_model

    loaded = Model(model, encoder)
    keep = model_options.announced_filter(loaded.manifest, min_score, min_precision)
    serve_model(loaded, keep, host, port, remark)
