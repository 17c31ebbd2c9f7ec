"""The commands that a run and its report suggest, each as it works in the project's folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self

from tagloom.core.layout import Layout
from tagloom.core.shell import quoted
from tagloom.corpus.archive import ARCHIVE
from tagloom.corpus.prepared import Prepared
from tagloom.corpus.settings import CorpusSettings
from tagloom.evaluation.summary import Summary
from tagloom.project.choice import Option, archive_options, chosen_and_faster
from tagloom.project.project import as_the_user_sees, outermost
from tagloom.text.parts import text_key
from tagloom.text.store import load_documents

TAGGED = "tagged.jsonl"


@dataclass(frozen=True)
class Commands:
    model: str  # the folder of the best one
    tag: str | None  # None where no model can tag new text
    options: Sequence[Option]  # for the archive. With none, `tag` tries the test text.
    has_unlabelled: bool  # whether `tagloom next` has anything to pick from
    is_quick: bool  # Labels are added and reviewed in the project that quick/ belongs to.
    # Names that no file has yet, since a sheet for people is never replaced.
    batch: str
    review_sheet: str
    corpus_sheet: str

    @classmethod
    def of(cls, project: Layout, summary: Summary, speeds: Mapping[str, int]) -> Self:
        whole, own = outermost(project), as_the_user_sees(project)
        corpus, model = CorpusSettings.load(project.part("corpus")), own.model("model").as_posix()
        tag: str | None = f"tagloom tag {model} {own.held_out.as_posix()} -o {TAGGED}"
        options = archive_options(project, summary, speeds)
        if summary.saved_as("model")[0].system.unusable:
            tag = None
        elif options:
            chosen = own.model(chosen_and_faster(options)[0].model).as_posix()
            tag = f"tagloom tag {chosen} {_archive_input(corpus)} -o {TAGGED}"
        labelled = {text_key(each.text) for each in Prepared(project.corpus).resampling.train}
        unlabelled = load_documents(project.sample)
        return cls(
            model,
            tag,
            options,
            has_unlabelled=any(text_key(each.text) not in labelled for each in unlabelled),
            is_quick=whole != project,
            batch=_free_name(whole, "batch"),
            review_sheet=_free_name(whole, "review"),
            corpus_sheet=_free_name(whole, "labels"),
        )


def _free_name(project: Layout, stem: str) -> str:
    names = (f"{stem}-{number}.xlsx" for number in count(1))
    return next(name for name in names if not (project.root / name).exists())


def _archive_input(corpus: CorpusSettings) -> str:
    path, archive = corpus.files[ARCHIVE], corpus.archive
    encoding = archive.encoding or corpus.encoding
    is_table = Path(path).suffix.lower() in (".csv", ".xlsx") and not archive.format
    flags = {
        "--from": archive.format,
        "--column" if is_table else "--text-key": archive.text_key,
        "--sheet": archive.sheet,
        "--encoding": None if encoding == "utf-8" else encoding,
    }
    path = f"./{path}" if path.startswith("-") else path
    return " ".join([quoted(path), *(f"{flag} {quoted(v)}" for flag, v in flags.items() if v)])
