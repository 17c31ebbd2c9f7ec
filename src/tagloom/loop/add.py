"""`tagloom add`: takes a person's finished work into the project."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import chdir
from dataclasses import dataclass, field, replace
from pathlib import Path

from tagloom.corpus.account import count_events, write_account
from tagloom.corpus.added import ADDED, CORRECTS, batches_in, version_of
from tagloom.corpus.folds import FOLD
from tagloom.corpus.formats.options import ReadOptions
from tagloom.corpus.formats.registry import read_corpus, write_corpus
from tagloom.corpus.formats.source import bad_input, name_of, shown
from tagloom.corpus.model import Document, labels_of
from tagloom.corpus.origin import NOTE, ORIGIN, only_trains
from tagloom.corpus.parts import text_key
from tagloom.corpus.settings import CorpusSettings
from tagloom.files import atomic_text, typed
from tagloom.layout import Layout
from tagloom.loop.offers import Offers
from tagloom.loop.sheet import open_sheet, read_sheet
from tagloom.loop.state import CorpusState
from tagloom.review.merge import Merge
from tagloom.translation import tr
from tagloom.workspace.data import track
from tagloom.workspace.project_params import edited


@dataclass
class Addition:
    """The documents to store, and what to say of them."""

    new: list[Document] = field(default_factory=list)
    corrections: list[Document] = field(default_factory=list)
    changes: Merge = field(default_factory=lambda: Merge([]))
    as_guessed: int = 0
    same_id: int = 0


def _by_text(documents: Sequence[Document]) -> dict[bytes, list[Document]]:
    groups: dict[bytes, list[Document]] = defaultdict(list)
    for document in documents:
        groups[text_key(document.text)].append(document)
    return groups


def work_out(state: CorpusState, returned: Sequence[Document], offers: Offers) -> Addition:
    """A document is known by its text, as files and tools number theirs alike."""
    addition, ids = Addition(), {str(each.id) for each in state.labelled}
    versions = {
        id(now): version_of(own) for own, now in zip(state.own, state.current, strict=False)
    }
    held = _by_text(state.labelled)
    for key, copies in _by_text(returned).items():
        if key not in held:
            addition.new.append(_as_new(_agreed(copies), offers, ids, addition))
        done = set()
        for old in held.get(key, ()):
            named = [each for each in copies if str(each.id) == str(old.id)]
            others_named = {str(each.id) for each in copies} & {str(each.id) for each in held[key]}
            if (not named and others_named) or versions.get(id(old), key) in done:
                continue
            done.add(versions.get(id(old), key))
            fixed = _agreed(named or copies)
            if _phrases(fixed) == _phrases(old):
                addition.changes.unchanged += 1
                continue
            addition.changes.note(old, fixed)
            meta = {CORRECTS: versions[id(old)]} if id(old) in versions else old.meta
            addition.corrections.append(Document(old.id, fixed.text, fixed.spans, meta=meta))
    return addition


def _phrases(document: Document) -> list[tuple[int, bytes, str]]:
    """Its spans, in a form that a tool's changes to spacing leave alone."""
    text = document.text
    return sorted(
        (
            len("".join(text[: span.start].split())),
            text_key(text[span.start : span.end]),
            span.label,
        )
        for span in document.spans or ()
    )


def _agreed(copies: Sequence[Document]) -> Document:
    for other in copies[1:]:
        if _phrases(other) != _phrases(copies[0]):
            cause = tr(
                "document {one} has the text of {other}, with different spans. Make them agree, "
                "or remove one. `tagloom check` shows where people differ.",
                one=shown(other.id),
                other=shown(copies[0].id),
            )
            raise bad_input(other.file, other.line, cause)
    return copies[0]


def _as_new(document: Document, offers: Offers, ids: set[str], addition: Addition) -> Document:
    meta = {k: v for k, v in document.meta.items() if k not in (NOTE, FOLD, CORRECTS)}
    if offer := offers.of(document.text):
        meta[ORIGIN] = offer.origin
        addition.as_guessed += offer.spans == document.spans
    name = document.id
    addition.same_id += isinstance(name, str) and name in ids and ORIGIN not in meta
    while str(name) in ids:
        name = f"{ADDED}:{name}"
    ids.add(str(name))
    spans = tuple(replace(span, score=None) for span in document.spans or ())
    return Document(name, document.text, spans, document.sentences, meta)


def add_work(
    project: Layout, corpus: CorpusSettings, path: Path, options: ReadOptions
) -> Iterator[str]:
    offers, lost = Offers.load(project.offers), []
    if table := open_sheet(path, options):
        documents = list(read_sheet(table, offers, options.reviewed))
    else:
        read = read_corpus(path, options)
        documents, lost = read.documents, read.account
        yield from read.remarks.lines(name_of(path))
    returned = [each for each in documents if each.spans is not None and each.text.strip()]
    if not returned:
        raise bad_input(path, 0, _why_nothing(documents, is_sheet=table is not None))
    with chdir(project.root):
        state = CorpusState.read(corpus)
    addition = work_out(state, returned, offers)
    yield from _said(addition, len(documents) - len(returned), state, corpus)
    folder = project.root / corpus.files["added"] if "added" in corpus.files else project.added
    if stored := [*addition.corrections, *addition.new]:
        number = 1 + max(
            (int("".join(filter(str.isdigit, p.stem))) for p in batches_in(folder)), default=0
        )
        batch = folder / f"{number:03}.jsonl"
        write_corpus(batch, _with_distinct_ids(stored), "tagloom")
        yield tr(
            "This is kept in {path}, and no other file of the corpus has changed. To undo it, "
            "delete that file.",
            path=typed(batch),
        )
    if lost:
        account = project.scratch / "added-spans.csv"
        write_account(account, lost)
        yield tr("Spans that were moved or left out, each listed in {path}:", path=typed(account))
        yield from (f"  {line}" for line in count_events(lost))
    if batches_in(folder):
        _name_in_params(project, corpus, folder)
    yield tr("Next: tagloom run") if stored else tr("The project has all of this already.")


def _with_distinct_ids(documents: Sequence[Document]) -> Iterator[Document]:
    """Corrections of several files may share an id, and do not need theirs."""
    for number, each in enumerate(documents, 1):
        yield (
            replace(each, id=f"{each.id} (correction {number})") if CORRECTS in each.meta else each
        )


def _name_in_params(project: Layout, corpus: CorpusSettings, folder: Path) -> None:
    if "added" not in corpus.files:
        files = corpus.files | {"added": folder.relative_to(project.root).as_posix()}
        text = edited(project.params.read_text("utf-8"), {"corpus": {"files": files}})
        with atomic_text(project.params) as stream:
            stream.write(text)
    if folder.is_relative_to(project.root):
        track(project.root, [folder.relative_to(project.root).as_posix()])


def _why_nothing(documents: Sequence[Document], is_sheet: bool) -> str:
    if is_sheet:
        return tr(
            "no row is marked. Put an x under `checked` in each row that a person has checked."
        )
    if any(each.is_guessed for each in documents):
        return tr(
            "it has only a model's guesses, and does not show that a person checked them. In Label "
            "Studio, submit the tasks and export them. Other tools cannot show it: once every "
            "document is checked, add --reviewed."
        )
    return tr("it has no labelled documents. Check the export.")


def _said(
    addition: Addition, passed: int, state: CorpusState, corpus: CorpusSettings
) -> Iterator[str]:
    new = addition.new
    yield tr(
        "New documents: {count:,}, with {spans:,} spans. Of those, {picked:,} were picked, and so "
        "only train.",
        count=len(new),
        spans=sum(len(each.spans or ()) for each in new),
        picked=sum(map(only_trains, new)),
    )
    had = {*labels_of(state.labelled), *corpus.label_map.values()}
    addition.changes.new_labels = sorted(set(labels_of([*new, *addition.corrections])) - had)
    yield from addition.changes.lines()
    if unused := [
        each for each in addition.changes.new_labels if corpus.labels and each not in corpus.labels
    ]:
        yield tr("To train on {labels}, add them to `corpus.labels`.", labels=", ".join(unused))
    if passed:
        yield tr("Not added, as nobody checked or labelled them: {count:,}.", count=passed)
    if addition.as_guessed:
        yield tr(
            "New documents that came back just as they were guessed: {count:,}. Make sure that a "
            "person read them.",
            count=addition.as_guessed,
        )
    if addition.same_id:
        yield tr(
            "Documents with an id that the corpus has, but other text, and so taken as new: "
            "{count:,}.",
            count=addition.same_id,
        )
