"""`tagloom tag`."""

from pathlib import Path
from typing import Annotated

import typer


def tag(
    model: Annotated[Path, typer.Argument(help="A model folder, such as out/model.")],
    source: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT",
            help="Text lines, a CSV, a folder or a corpus; - for standard input.",
        ),
    ] = Path("-"),
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Where to write; standard output if not given."),
    ] = None,
    input_format: Annotated[
        str | None,
        typer.Option("--from", help="lines, csv, files, or a corpus format such as conll."),
    ] = None,
    output_format: Annotated[
        str | None,
        typer.Option("--to", help="csv or a corpus format. By default, the output's name decides."),
    ] = None,
    encoding: Annotated[str, typer.Option(help="The input's text encoding.")] = "utf-8",
    column: Annotated[
        str | None, typer.Option(help="The CSV column to tag, by name or by number from 1.")
    ] = None,
    text_key: Annotated[
        str | None, typer.Option(help="The JSON key that holds the text or the tokens.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A local copy of a neural model's encoder.")
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(min=1, max=256, help="Processes for a CRF; by default, one a core."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(help="Tag on the Dask cluster at this address.")
    ] = None,
    restart: Annotated[
        bool, typer.Option("--restart", help="Discard an unfinished run for this output.")
    ] = False,
) -> None:
    """Tag text with a saved model. With -o, repeating the command resumes a stopped run."""
    from tagloom.tagging.bulk import BulkRun
    from tagloom.tagging.destination import Destination
    from tagloom.tagging.model import Model
    from tagloom.tagging.sources import InputOptions, Source

    loaded = Model(model, encoder)
    options = InputOptions(input_format, encoding, column, text_key)
    texts = Source(source, options, loaded.manifest.language)
    destination = Destination(output, output_format)
    if workers is not None and (scheduler is not None or loaded.manifest.kind != "crf"):
        typer.echo("--workers is ignored: it applies to a CRF model on this machine.", err=True)
    if others := texts.passed_over():
        typer.echo(
            f"Not .txt, so not tagged: {len(others):,} files, such as {others[0]}.", err=True
        )
    try:
        totals = BulkRun(loaded, texts, destination, workers, scheduler, restart).run()
    except KeyboardInterrupt:
        if destination.path is not None:
            typer.echo("Stopped. Repeat the command to resume.", err=True)
        raise
    for loss in totals.losses:
        typer.echo(loss, err=True)
    if destination.path is not None:
        resumed = f" ({totals.resumed:,} resumed)" if totals.resumed else ""
        typer.echo(
            f"Wrote {output}. Texts: {totals.documents:,}{resumed}. Spans: {totals.spans:,}.",
            err=True,
        )
