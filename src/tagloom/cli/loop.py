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


NewOutput = Annotated[Path, Argument(metavar="OUT", help="A new file, or a new brat folder.")]
BatchFormat = Annotated[
    str | None,
    Option(
        "--to",
        metavar="FORMAT",
        help="xlsx, csv, label-studio (the default for .json), brat (no ending), doccano or "
        "tagloom (.jsonl).",
    ),
]
FileOfSplit = Annotated[Split, Option(help="Which of the corpus's files, where it has several.")]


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
    count: Annotated[int, Option(min=1, max=10_000, metavar="N", help="How many documents.")] = 100,
    target_format: BatchFormat = None,
    label: Annotated[
        list[str] | None,
        Option(
            metavar="A,B",
            help="Labels to begin with. In a project that has labels, it offers the labelled "
            "documents that were not checked for these.",
        ),
    ] = None,
) -> None:
    """Pick the archive's documents that are most worth labelling, and write them with guesses."""
    from tagloom.labelling.next import write_next
    from tagloom.labelling.unchecked import write_unchecked

    with corpus_at_hand() as state:
        if label and state.labelled:
            say(write_unchecked(state, target, count, target_format, label))
        else:
            say(write_next(state, target, count, target_format, label or ()))


@reading.with_layout
def add(
    work: Annotated[Path, Argument(metavar="FILE", help="What your labelling tool gave back.")],
    yes: Annotated[
        bool, Option("--yes", "-y", help="Go on without asking, as after a large removal.")
    ] = False,
    prefer: Annotated[
        Literal["file", "project"] | None,
        Option(help="Whose version counts in the places where the two conflict."),
    ] = None,
    take: Annotated[
        list[str] | None,
        Option(metavar="ID", help="Take this document as the file has it, over later corrections."),
    ] = None,
    labels: Annotated[
        str | None,
        Option(metavar="A,B", help="The labels that were checked; by default, the file's own."),
    ] = None,
    encoding: reading.Encoding = "utf-8",
    *,
    layout: dict[str, Any],
) -> None:
    """Take finished work into the project: new documents, corrections and new labels."""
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
            help="tagloom (the default for .jsonl), xlsx, csv, conll (.conll), label-studio "
            "(.json), brat (no ending) or doccano.",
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
        int | None, Option(metavar="RUN", help="Copy that run's model to the folder after -o.")
    ] = None,
    target: Annotated[
        Path | None, Option("--output", "-o", metavar="FOLDER", help="A new folder.")
    ] = None,
    model: Annotated[
        str, Option(help="Which one: model, model-medium, model-fast or model-crf.")
    ] = "model",
) -> None:
    """List the project's runs, or get an earlier model back."""
    from tagloom.project.history.listing import get_model, history_lines
    from tagloom.project.project import find_project

    project = find_project(folder)
    lines = history_lines(project) if get is None else [get_model(project, get, model, target)]
    echo("\n".join(lines))
