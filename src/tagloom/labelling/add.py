"""`tagloom add`: takes a person's finished work into the project."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.files import typed
from tagloom.core.translation import tr
from tagloom.corpus.added import ADDED, next_numbered, numbered_files
from tagloom.formats.containers.files import bad_input, name_of, shown
from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import Corpus, read_corpus, write_corpus
from tagloom.labelling.addition import Addition, Side, plan_addition
from tagloom.labelling.offers import Offers
from tagloom.labelling.questions import questions
from tagloom.labelling.returns import returned_in
from tagloom.labelling.state import CorpusState, added_folder
from tagloom.labelling.summary import conflict_lines, summary_lines
from tagloom.project.data import track
from tagloom.project.project_params import replace_settings
from tagloom.text.account import count_events, write_account


@dataclass(frozen=True)
class Choices:
    """What the user has said about a file, beside how to read it."""

    agrees: Callable[[], bool]  # asked once the questions have been shown
    labels: Sequence[str] = ()  # that the person looked for
    prefer: Side | None = None
    take: Sequence[str] = ()


def add_work(
    state: CorpusState, path: Path, options: ReadOptions, choices: Choices
) -> Iterator[str]:
    """Nothing is written until every conflict is settled and every question is answered."""
    offers = Offers(state.project)
    known = (*state.overlay.labels, *state.settings.label_map, *offers.labels)
    level = options.label_level or state.settings.label_level
    options = replace(options, known_labels=(*known, *choices.labels), label_level=level)
    read = read_corpus(path, replace(options, any_ids=True))
    yield from read.remarks.lines(name_of(path))
    returned = list(returned_in(read, state, offers, options.reviewed, choices.labels))
    addition = plan_addition(state, returned, read.format, choices.prefer, choices.take)
    _check(addition, read, path, choices, set(known))
    yield from summary_lines(addition, read.remarks.label_columns is not None)
    if asked := questions(addition, offers, read.remarks, options.reviewed):
        yield from (tr("Check this:"), *(f"  {question}" for question in asked))
        if not choices.agrees():
            raise TagloomError(
                tr("Nothing was added. If all this is meant, repeat the command with --yes.")
            )
    stored = _store(addition)
    if read.account:
        account = state.project.scratch / "added-spans.csv"
        write_account(account, read.account)
        yield tr("Moved or left out, and listed in {account_path}:", account_path=typed(account))
        yield from (f"  {line}" for line in count_events(read.account))
    if stored:
        yield tr(
            "This is kept in {path}, and no other file of the corpus has changed. To undo it, "
            "delete that file.",
            path=typed(stored),
        )
    yield tr("Next: tagloom run") if stored else tr("The project has all of this already.")


def _check(addition: Addition, read: Corpus, path: Path, choices: Choices, known: set[str]) -> None:
    if not addition.checked:
        raise bad_input(path, 0, _why_nothing(read))
    ids = {str(each.document.id) for each in addition.checked}
    for name in (each for each in choices.take if each not in ids):
        cause = tr("--take names {id}, and no checked document has that id.", id=shown(name))
        raise bad_input(path, 0, cause)
    known |= {span.label for each in read.documents for span in each.spans or ()}
    for label in (each for each in choices.labels if each not in known):
        cause = tr(
            "--labels names {label!r}, which neither the file nor the corpus has. Use any of: "
            "{labels}.",
            label=label,
            labels=", ".join(sorted(known)),
        )
        raise bad_input(path, 0, cause)
    if addition.conflicts:
        raise TagloomError("\n".join(conflict_lines(addition.conflicts)))


def _store(addition: Addition) -> Path | None:
    """Each step is safe to repeat, so that a second `add` finishes one that was killed."""
    project, settings = addition.state.project, addition.state.settings
    folder, path = added_folder(project, settings), None
    if entries := addition.entries():
        path = next_numbered(folder, ".jsonl")
        write_corpus(path, (entry.stored() for entry in entries), "tagloom")
    if numbered_files(folder, ".jsonl") and folder.is_relative_to(project.root):
        name = folder.relative_to(project.root).as_posix()
        if ADDED not in settings.files:
            replace_settings(project.params, {"corpus": {"files": {**settings.files, ADDED: name}}})
        track(project.root, [name])
    return path


def _why_nothing(read: Corpus) -> str:
    has_guesses = any(each.is_guessed for each in read.documents)
    if read.remarks.label_columns is not None or (read.format == "table" and has_guesses):
        return tr(
            "no row is marked. Put an x in a column named `checked` for each row that a person "
            "has checked or, if they have checked them all, add --reviewed."
        )
    if has_guesses:
        return tr(
            "it has only a model's guesses, and does not show that a person checked them. In Label "
            "Studio, submit the tasks and export them. Other tools cannot show it: once every "
            "document is checked, add --reviewed."
        )
    return tr("it has no labelled documents. Check the export.")
