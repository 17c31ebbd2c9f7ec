"""Puts corrected documents back into their corpus, by id."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tagloom.corpus.formats.options import ReadOptions
from tagloom.corpus.formats.registry import Corpus, output_format, read_corpus
from tagloom.corpus.formats.source import bad_input, shown
from tagloom.corpus.model import Document, labels_of
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.wording import counted
from tagloom.errors import as_flag, options_named
from tagloom.outputs import check_new
from tagloom.review.output import write_documents
from tagloom.review.places import differences
from tagloom.translation import marked, tr

_CHANGES = {
    "missing span": marked("{count:,} added"),
    "spurious span": marked("{count:,} removed"),
    "wrong label": marked("{count:,} relabelled"),
    "wrong boundary": marked("{count:,} given other boundaries"),
}
_IDS_SHOWN = 10


@dataclass
class Merge:
    documents: list[Document]
    changed: list[str | int] = field(default_factory=list)
    emptied: list[str | int] = field(default_factory=list)
    skipped: list[str | int] = field(default_factory=list)
    unchanged: int = 0
    edits: Counter[str] = field(default_factory=Counter)
    new_labels: list[str] = field(default_factory=list)

    def note(self, original: Document, corrected: Document) -> None:
        self.changed.append(original.id)
        if original.spans and not corrected.spans:
            self.emptied.append(original.id)
        for each in differences(original.spans or (), corrected.spans or ()):
            self.edits[_CHANGES[each.kind]] += len(each.present or each.suggested)

    def lines(self) -> Iterator[str]:
        yield tr(
            "Changed: {changed}. Came back the same: {unchanged:,}.",
            changed=_listed(self.changed),
            unchanged=self.unchanged,
        )
        if self.edits:
            edits = ", ".join(tr(how, count=count) for how, count in self.edits.items())
            yield tr("Spans: {edits}.", edits=edits)
        if self.skipped:
            yield tr(
                "Came back unlabelled or skipped, so kept as before: {skipped}.",
                skipped=_listed(self.skipped),
            )
        if self.emptied:
            yield tr(
                "Check that you meant to remove every span of {emptied}.",
                emptied=_listed(self.emptied),
            )
        if self.new_labels:
            yield tr(
                "Labels that the corpus did not have: {new_labels}.",
                new_labels=", ".join(self.new_labels),
            )


def _listed(ids: Sequence[str | int]) -> str:
    names = ", ".join(map(str, ids[:_IDS_SHOWN])) + ", ..." * (len(ids) > _IDS_SHOWN)
    return counted(len(ids), "document") + (f" ({names})" if ids else "")


def _check_text(original: Document, corrected: Document) -> None:
    if original.text != corrected.text:
        pairs = enumerate(zip(original.text, corrected.text, strict=False))
        shorter = min(len(original.text), len(corrected.text))
        at = next((index for index, (old, new) in pairs if old != new), shorter)
        raise bad_input(
            corrected.file,
            corrected.line,
            tr(
                "the text of document {id} differs from the corpus's at character {number}: "
                "{found!r} for {expected!r}. Only spans may change. Check that this is the corpus "
                "that it was exported from.",
                id=shown(corrected.id),
                number=at + 1,
                found=corrected.text[at : at + 20],
                expected=original.text[at : at + 20],
            ),
        )


def merge_documents(corpus: Sequence[Document], corrected: Sequence[Document]) -> Merge:
    """Only spans are taken from `corrected`; order, ids and metadata stay the corpus's."""
    merge = Merge(list(corpus))
    places = {str(document.id): place for place, document in enumerate(corpus)}
    for document in corrected:
        if (place := places.get(str(document.id))) is None:
            raise bad_input(
                document.file,
                document.line,
                tr(
                    "the corpus has no document with the id {id}. Name the file that these were "
                    "exported from first, and keep their ids (`tagloom_id`) in your tool.",
                    id=shown(document.id),
                ),
            )
        original = corpus[place]
        _check_text(original, document)
        if document.spans is None:
            merge.skipped.append(original.id)
        elif document.spans == original.spans:
            merge.unchanged += 1
        else:
            merge.documents[place] = replace(original, spans=document.spans, guesses=None)
            merge.note(original, document)
    merge.new_labels = sorted(set(labels_of(corrected)) - set(labels_of(corpus)))
    return merge


def _read(path: Path, options: ReadOptions) -> Corpus:
    with options_named(
        lambda option: tr("`tagloom convert {option}` first", option=as_flag(option))
    ):
        corpus = read_corpus(path, options)
    if not corpus.documents:
        raise bad_input(path, 0, tr("there are no documents in it. Check the export."))
    return corpus


def _next_steps(corpus_path: Path, target: Path, project: CorpusSettings | None) -> Iterator[str]:
    yield tr(
        "To train on it, put {target} in the place of {corpus_path} in corpus.files.",
        target=target,
        corpus_path=corpus_path,
    )
    if project is None:
        return
    if corpus_path.resolve().parent in (Path(path).resolve() for path in project.files.values()):
        yield tr(
            "Name the other splits of {folder} there too, or they will not be read.",
            folder=corpus_path.parent,
        )
    if replace(project.read_options(), language="auto") != ReadOptions():
        yield tr(
            "It is in UTF-8. Check that the other `corpus` keys, such as `encoding`, still fit."
        )


def merge_files(
    corpus_path: Path,
    corrected_path: Path,
    target: Path,
    format: str | None = None,
    project: CorpusSettings | None = None,
) -> str:
    """Write the merged corpus, and say what changed.

    A corpus that is one of the `project`'s own files is read as the project reads it.
    """
    format = output_format(target, format)
    check_new(target, (corpus_path, corrected_path))
    options = ReadOptions()
    if project and any(
        corpus_path.resolve().is_relative_to(Path(path).resolve())
        for path in project.files.values()
    ):
        options = project.read_options()
    corpus = _read(corpus_path, options)
    corrected = _read(corrected_path, ReadOptions(language=options.language))
    merge = merge_documents(corpus.documents, corrected.documents)
    lost = corpus.account + corrected.account
    written = write_documents(
        target, merge.documents, (corpus.format, format), lost, options.language
    )
    return "\n".join([*merge.lines(), written, *_next_steps(corpus_path, target, project)])
