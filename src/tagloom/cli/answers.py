"""`tagloom tally`, `group`, `similar` and `explore`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, echo

from tagloom.cli.asking import Tagged, question_of, source_of, with_question, with_source
from tagloom.cli.guard import remark
from tagloom.cli.serve import Host, Port

_Pairs = Annotated[
    list[str] | None,
    Option(
        "--pair",
        metavar="A,B",
        help="Two labels to pair. By default, they are the two that most often share a sentence.",
    ),
]
_Total = Annotated[
    str | None,
    Option("--sum", metavar="COLUMN", help="Add up a column such as cost, and rank by it."),
]


@with_source
@with_question
def tally(
    tagged: Tagged,
    pairs: _Pairs = None,
    total: _Total = None,
    top: Annotated[
        int, Option(min=1, max=200, help="How many phrases to show for each label.")
    ] = 10,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="NAME", help="Write NAME.html and NAME.xlsx.")
    ] = None,
    *,
    asked: dict[str, Any],
    opening: dict[str, Any],
) -> None:
    """Say what stands out and what is rising, on a page and in a workbook too."""
    from tagloom.answers.tally import tally_file

    question = question_of(asked, pairs=tuple(pairs or ()), total=total, top=top)
    for lines in tally_file(source_of(tagged, opening), question, output):
        echo(lines)


@with_source
def group(
    tagged: Tagged,
    broad: Annotated[
        bool, Option("--broad", help="Also gather long, rare phrases under their main words.")
    ] = False,
    encoder: Annotated[
        str | None,
        Option(
            help="A sentence encoder's name or folder, or `none`. By default, one is used if it is "
            "already downloaded."
        ),
    ] = None,
    *,
    opening: dict[str, Any],
) -> None:
    """Suggest which wordings mean the same, in a workbook that you can correct."""
    from tagloom.answers.grouping import suggest_groups

    source = source_of(tagged, opening, makes_sheet=True)
    with source.opened() as archive:
        echo("\n".join(suggest_groups(archive, source.sheet, encoder, is_broad=broad)))


@with_source
@with_question
def similar(
    tagged: Tagged,
    text: Annotated[str, Argument(metavar="TEXT", help="The new trouble, in quotes.")],
    top: Annotated[int, Option(min=1, max=200, help="How many reports to list.")] = 10,
    *,
    asked: dict[str, Any],
    opening: dict[str, Any],
) -> None:
    """List the past reports that are most like a new one, with their causes and actions."""
    from tagloom.answers.query.answer import Answer
    from tagloom.answers.shown.terminal import similar_lines

    with source_of(tagged, opening).opened() as archive:
        echo("\n".join(similar_lines(Answer(archive, question_of(asked, top=top)), text)))


@with_source
@with_question
def explore(
    tagged: Tagged,
    pairs: _Pairs = None,
    total: _Total = None,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    *,
    asked: dict[str, Any],
    opening: dict[str, Any],
) -> None:
    """Search, filter and read a tagged archive in your browser."""
    from tagloom.answers.explorer.app import explore_archive

    question = question_of(asked, pairs=tuple(pairs or ()), total=total)
    explore_archive(source_of(tagged, opening, makes_sheet=True), question, host, port, remark)
