"""`tagloom review export`."""

from typing import Annotated

from typer import Option, Typer

from tagloom.cli.loop import BatchFormat, FileOfSplit, NewOutput, Split, corpus_at_hand, say

app = Typer(
    help="Send the documents with suspect labels to a spreadsheet or your labelling tool.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command()
def export(
    target: NewOutput,
    top: Annotated[int, Option(min=1, metavar="N", help="How many documents.")] = 50,
    target_format: BatchFormat = None,
    split: FileOfSplit = Split.train,
) -> None:
    """Write the documents at the top of the review list, whole, with a model's suggestions."""
    from tagloom.labelling.suspects import export_suspects

    with corpus_at_hand() as state:
        say(export_suspects(state, target, top, split, target_format))
