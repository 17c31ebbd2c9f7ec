"""The options that the commands for a tagged archive share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from tagloom.cli import reading
from tagloom.cli.shared_options import Command, with_options

if TYPE_CHECKING:
    from tagloom.answers.opening import Source
    from tagloom.answers.query.question import Question

Tagged = Annotated[
    Path, Argument(metavar="TAGGED", help="The file that `tag` wrote, or a labelled corpus.")
]


def _one(flag: str, metavar: str, help: str) -> object:
    return Annotated[str | None, Option(flag, metavar=metavar, help=help)]


def _several(flag: str, metavar: str, help: str) -> object:
    return Annotated[
        list[str] | None, Option(flag, metavar=metavar, help=f"{help} You can repeat this option.")
    ]


_SOURCE = {
    "groups": Annotated[
        Path | None, Option(help="The sheet of groups. By default, it is the one beside TAGGED.")
    ],
    "glossary": Annotated[
        Path | None,
        Option(help="A glossary with preferred forms. By default, it is the project's."),
    ],
    "model": Annotated[
        Path | None,
        Option(help="The model that tagged the file, if the file has been changed or moved since."),
    ],
    "encoding": _one(
        "--encoding", "TEXT", "The text encoding of the files, such as cp932, if it is not UTF-8."
    ),
    "language": _one(
        "--language",
        "TEXT",
        "The text's language, such as en or ja. By default, it is the model's.",
    ),
}
_QUESTION = {
    "by": _several(
        "--by",
        "COLUMN",
        "Compare the values of this column. For dates, add :year or :month to its name.",
    ),
    "where": _several("--where", "COLUMN=VALUE", "Keep only the records with this value."),
    "words": _several(
        "--with",
        "WORDS",
        "Keep only the records with these words in a tagged phrase. Part=pump looks only at the "
        "label Part.",
    ),
    "search": _several(
        "--search", "TEXT", "Keep only the records that have this anywhere in their text."
    ),
    "since": _one(
        "--since",
        "DATE",
        "Keep only the records from this date on, such as 2022, 2022-03 or 2022-03-15.",
    ),
    "until": _one(
        "--until", "DATE", "Keep only the records up to the end of this year, month or day."
    ),
    "date": _one("--date", "COLUMN", "The column for --since and --until, if several hold dates."),
    "date_format": _one(
        "--date-format",
        "FORM",
        "The form of the dates, such as %d/%m/%Y, if day and month could be confused.",
    ),
    "cause": _one("--cause", "LABEL", "The label or relation for causes."),
    "trouble": _one("--trouble", "LABEL", "The label for troubles."),
    "action": _one("--action", "LABEL", "The label or relation for actions."),
}


def with_source(command: Command) -> Command:
    """The command gets these options' values as `opening`, for `source_of`."""
    return with_options(command, _SOURCE, lambda values: {"opening": values})


def with_question(command: Command) -> Command:
    """The command gets these options' values as `asked`, for `question_of`."""
    return with_options(command, _QUESTION, lambda values: {"asked": values})


def source_of(tagged: Path, opening: dict[str, Any], *, makes_sheet: bool = False) -> "Source":
    from tagloom.answers.groups.rules import Entry
    from tagloom.answers.groups.sheet import GroupSheet
    from tagloom.answers.opening import Source
    from tagloom.core.layout import Layout
    from tagloom.core.translation import tr
    from tagloom.corpus.settings import CorpusSettings
    from tagloom.formats.containers.files import bad_input
    from tagloom.formats.glossary import read_entries
    from tagloom.tagging.manifest import read_manifest
    from tagloom.tagging.receipt import Receipt

    glossary, groups, model = (opening[each] for each in ("glossary", "groups", "model"))
    encoding = opening["encoding"] or "utf-8"
    options = reading.read_options(encoding, opening["language"] or "auto", {})
    if groups and not (groups.exists() or makes_sheet):
        raise bad_input(groups, 0, tr("there is no such file or folder. Check the path."))
    if glossary is None and Layout().part("corpus").is_file():
        corpus = CorpusSettings.load(Layout().part("corpus"))
        if "glossary" in corpus.files:
            glossary, encoding = Path(corpus.files["glossary"]), corpus.encoding
    entries = (
        [Entry(*each) for each in read_entries(glossary, encoding) if each[2]] if glossary else []
    )
    receipt = Receipt.of(read_manifest(model)) if model else None
    return Source(tagged, GroupSheet.beside(tagged, groups), options, entries, receipt)


def question_of(asked: dict[str, Any], **own: Any) -> "Question":
    from tagloom.answers.query.question import Filters, Question, Roles

    several: dict[str, Any] = {
        name: tuple(asked[name] or ()) for name in ("by", "where", "words", "search")
    }
    by, dates = several.pop("by"), {name: asked[name] for name in ("since", "until", "date")}
    return Question(
        by=by,
        date_format=asked["date_format"],
        roles=Roles(asked["cause"], asked["trouble"], asked["action"]),
        filters=Filters(**several, **dates),
        **own,
    )
