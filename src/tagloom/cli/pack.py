"""`tagloom pack`."""

from pathlib import Path
from typing import Annotated

import typer

from tagloom.cli.guard import remark
from tagloom.cli.model_options import EncoderCopy, ModelFolder
from tagloom.core.translation import tr


def pack(
    model: ModelFolder,
    destination: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder.")],
    encoder: EncoderCopy = None,
) -> None:
    """Copy a model with its encoder, for a machine with no network."""
    from tagloom.tagging.model import Model
    from tagloom.tagging.pack import pack_model

    whole = destination.resolve()
    pack_model(Model(model, encoder), destination)
    size = sum(path.stat().st_size for path in whole.rglob("*") if path.is_file())
    remark(
        tr(
            "Wrote {destination} ({size:,.1f} MB). It tags with no network.",
            destination=destination,
            size=size / 1e6,
        )
    )
