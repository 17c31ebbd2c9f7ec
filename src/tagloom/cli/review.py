"""`tagloom review export`."""

from typing import Annotated

from typer import Option, Typer

from tagloom.cli.loop import BatchFormat, FileOfSplit, NewOutput, Split, corpus_at_hand, say

app = Typer(
    help="Check the labels that the model doubts.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command()
def export(
    target: NewOutput,
    top: Annotated[int, Option(min=1, metavar="N", help="How many documents to write.")] = 50,
    target_format: BatchFormat = None,
    split: FileOfSplit = Split.train,
) -> None:
    """Write the documents whose labels the model doubts most, with its suggestions."""
    from tagloom.labelling.suspects import export_suspects

    with corpus_at_hand() as state:
        say(export_suspects(state, target, top, split, target_format))
