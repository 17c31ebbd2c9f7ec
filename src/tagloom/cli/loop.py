"""The commands of the labelling loop: `next`, `add`, `relabel`, `export` and `history`."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option, confirm, echo

from tagloom.cli import reading
from tagloom.cli.run import Folder
from tagloom.core.translation import tr

if TYPE_CHECKING:
    from tagloom.labelling.state import CorpusState


class Split(StrEnum):
    train = "train"
    dev = "dev"
    test = "test"


NewOutput = Annotated[
    Path,
    Argument(
        metavar="OUT",
        help="A file that does not exist yet, such as batch-1.xlsx. For brat, name a folder.",
    ),
]
BatchFormat = Annotated[
    str | None,
    Option(
        "--to",
        metavar="FORMAT",
        help="xlsx, csv, label-studio, brat, doccano or tagloom. By default, the ending of OUT "
        "decides.",
    ),
]
FileOfSplit = Annotated[Split, Option(help="Which of your files to take from: train, dev or test.")]


@contextmanager
def corpus_at_hand(*inputs: Path) -> Iterator["CorpusState"]:
    """The corpus of the project that the user is in, which no other command touches meanwhile."""
    from tagloom.labelling.state import CorpusState
    from tagloom.project.project import find_project, held
    from tagloom.project.update import update

    project = find_project(Path())
    with held(project, *inputs):
        say(update(project))
        yield CorpusState.read(project)


def say(lines: Iterable[str]) -> None:
    for line in lines:
        echo(line)


def next_batch(
    target: NewOutput,
    count: Annotated[
        int, Option(min=1, max=10_000, metavar="N", help="How many documents to write.")
    ] = 100,
    target_format: BatchFormat = None,
    label: Annotated[
        list[str] | None,
        Option(
            metavar="A,B",
            help="Your labels, for the first batch. Later, it offers the labelled documents again "
            "that were not checked for these labels.",
        ),
    ] = None,
) -> None:
    """Write a batch of the archive's texts for you to label, with the model's guesses."""
    from tagloom.labelling.next import write_next
    from tagloom.labelling.unchecked import write_unchecked

    with corpus_at_hand() as state:
        if label and state.labelled:
            say(write_unchecked(state, target, count, target_format, label))
        else:
            say(write_next(state, target, count, target_format, label or ()))


@reading.with_layout
def add(
    work: Annotated[
        Path,
        Argument(metavar="FILE", help="The sheet that you saved, or your labelling tool's export."),
    ],
    yes: Annotated[
        bool, Option("--yes", "-y", help="Do not ask about changes that may be mistakes.")
    ] = False,
    prefer: Annotated[
        Literal["file", "project"] | None,
        Option(help="Whose version counts where the two conflict: file or project."),
    ] = None,
    take: Annotated[
        list[str] | None,
        Option(
            metavar="ID",
            help="Take this document as the file has it, even if it was corrected later.",
        ),
    ] = None,
    labels: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help="The labels that the person looked for. By default, they are those in the file.",
        ),
    ] = None,
    encoding: reading.Encoding = "utf-8",
    *,
    layout: dict[str, Any],
) -> None:
    """Take a labelled or corrected file into the project."""
    from tagloom.formats.options import listed
    from tagloom.labelling.add import Choices, add_work

    def agrees() -> bool:
        return yes or (sys.stdin.isatty() and confirm(tr("Add it?")))

    with corpus_at_hand(work) as state:
        options = reading.read_options(encoding, state.settings.language, layout)
        say(add_work(state, work, options, Choices(agrees, listed(labels), prefer, take or ())))


def relabel(
    old: Annotated[list[str], Argument(metavar="OLD...", help="One label, or several to merge.")],
    new: Annotated[str, Argument(metavar="NEW", help="A new name, or a label to merge them into.")],
) -> None:
    """Rename a label, or merge labels, in the whole corpus."""
    from tagloom.labelling.relabel import relabel as relabel_corpus

    with corpus_at_hand() as state:
        say(relabel_corpus(state, old, new))


def export(
    target: NewOutput,
    target_format: Annotated[
        str | None,
        Option(
            "--to",
            metavar="FORMAT",
            help="tagloom, xlsx, csv, conll, label-studio, brat or doccano. By default, the ending "
            "of OUT decides.",
        ),
    ] = None,
    split: FileOfSplit = Split.train,
) -> None:
    """Write the corpus as it stands, with all that was added and corrected."""
    from tagloom.labelling.export import export_corpus

    with corpus_at_hand() as state:
        echo(export_corpus(state, split, target, target_format))


def history(
    folder: Folder = Path(),
    get: Annotated[
        int | None, Option(metavar="RUN", help="Copy the model of this run to the folder after -o.")
    ] = None,
    target: Annotated[
        Path | None, Option("--output", "-o", metavar="FOLDER", help="A new folder for that model.")
    ] = None,
    model: Annotated[
        str, Option(help="Which model to copy: model, model-medium, model-fast or model-crf.")
    ] = "model",
) -> None:
    """List the project's runs, or get an earlier model back."""
    from tagloom.project.history.listing import get_model, history_lines
    from tagloom.project.project import find_project

    project = find_project(folder)
    lines = history_lines(project) if get is None else [get_model(project, get, model, target)]
    echo("\n".join(lines))
