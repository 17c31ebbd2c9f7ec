"""`tagloom tag`."""

from pathlib import Path
from typing import Annotated

import typer

from tagloom.cli import model_options
from tagloom.cli.guard import remark
from tagloom.cli.reading import SHEET_HELP
from tagloom.core.translation import tr

_FOR_CORRECTING = ("brat", "doccano", "conll")


def tag(
    model: model_options.ModelFolder,
    source: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT",
            help="A workbook, a CSV file, lines of text, a folder or a corpus. By default, it "
            "reads standard input.",
        ),
    ] = Path("-"),
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The file to write. By default, the result is printed.",
        ),
    ] = None,
    input_format: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="FORMAT",
            help="The input's format, if Tagloom cannot tell it: lines, csv, xlsx, files or a "
            "corpus format.",
        ),
    ] = None,
    output_format: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="FORMAT",
            help="csv, xlsx, parquet or a corpus format. By default, the output's ending decides.",
        ),
    ] = None,
    by_span: Annotated[
        bool, typer.Option("--by-span", help="Write a table with a row for each span.")
    ] = False,
    by_relation: Annotated[
        bool, typer.Option("--by-relation", help="Write a table with a row for each relation.")
    ] = False,
    encoding: Annotated[
        str, typer.Option(help="The text encoding of the files, such as cp932.")
    ] = "utf-8",
    column: Annotated[
        str | None, typer.Option(help="The column to tag, by its name or its number from 1.")
    ] = None,
    text_key: Annotated[str | None, typer.Option(help="The JSON key that holds the text.")] = None,
    sheet: Annotated[str | None, typer.Option(help=SHEET_HELP)] = None,
    encoder: model_options.EncoderCopy = None,
    min_score: model_options.MinScore = None,
    min_precision: model_options.MinPrecision = None,
    exact: Annotated[
        bool,
        typer.Option(
            "--exact", help="Do not use the quicker 8-bit arithmetic, which can change a few spans."
        ),
    ] = False,
    workers: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=256,
            help="How many processes a CRF or a fast model uses. By default, there is one for each "
            "core.",
        ),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(help="Tag on the Dask cluster at this address.")
    ] = None,
    restart: Annotated[
        bool, typer.Option("--restart", help="Start again, in place of resuming a stopped run.")
    ] = False,
    any_script: Annotated[
        bool,
        typer.Option(
            "--any-script",
            help="Go on even if the text is in a kind of writing that the model never saw.",
        ),
    ] = False,
) -> None:
    """Tag text with a saved model. With -o, repeating the command resumes a stopped run."""
    from tagloom.core.files import typed
    from tagloom.tagging.bulk import BulkRun
    from tagloom.tagging.destination import Destination
    from tagloom.tagging.model import Model
    from tagloom.tagging.sources import InputOptions, TextInput
    from tagloom.tagging.strangeness import likeness_lines

    loaded = Model(model, encoder, bulk=not exact)
    keep = model_options.announced_filter(loaded.manifest, min_score, min_precision)
    options = InputOptions(input_format, encoding, column, text_key, sheet)
    texts = TextInput(source, options, loaded.manifest.language)
    destination = Destination(output, output_format, by_span, by_relation)
    if workers is not None and (scheduler is not None or not loaded.kind.one_core):
        remark(tr("--workers is ignored: it applies to a CRF or a fast model on this machine."))
    bulk = BulkRun(loaded, texts, destination, workers, scheduler, restart, keep, any_script)
    try:
        totals = bulk.run()
    except KeyboardInterrupt:
        if destination.path is not None:
            remark(tr("Stopped. Repeat the command to resume."))
        raise
    remark(*texts.notices(), *totals.losses, *likeness_lines(bulk.likeness))
    if keep.left_out:
        remark(tr("Spans left out for their scores: {left_out:,}.", left_out=keep.left_out))
    if destination.path is None:
        return
    if totals.resumed:
        wrote = tr(
            "Wrote {output}. Texts: {documents:,} ({resumed:,} resumed). Spans: {spans:,}.",
            output=output,
            documents=totals.documents,
            resumed=totals.resumed,
            spans=totals.spans,
        )
    else:
        wrote = tr(
            "Wrote {output}. Texts: {documents:,}. Spans: {spans:,}.",
            output=output,
            documents=totals.documents,
            spans=totals.spans,
        )
    remark(wrote)
    if loaded.manifest.relations:
        remark(tr("Relations: {count:,}.", count=totals.relations))
    if totals.denied and destination.format in ("tagloom", "csv", "xlsx", "parquet"):
        remark(tr('Spans that the text denies, as in "no leak": {count:,}.', count=totals.denied))
    if destination.format in ("tagloom", "csv", "xlsx") and not by_relation and totals.spans:
        remark(tr("Next, see what it says: tagloom tally {path}", path=typed(destination.path)))
    if destination.format in _FOR_CORRECTING:
        remark(
            tr(
                "{format} cannot show who made a span, so Tagloom marked these as guesses. "
                "Once a person has checked them all, read them with --reviewed.",
                format=destination.format,
            )
        )
