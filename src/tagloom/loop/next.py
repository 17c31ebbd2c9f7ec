"""`tagloom next`: a batch from the archive, pre-labelled with guesses, for a labelling tool."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import chdir
from dataclasses import replace
from itertools import chain
from pathlib import Path

from tagloom.corpus.archive import LONGEST, archive_documents
from tagloom.corpus.formats.label_studio_writer import write_setup
from tagloom.corpus.formats.options import known_format
from tagloom.corpus.formats.registry import output_format, write_corpus
from tagloom.corpus.language import settled_language
from tagloom.corpus.model import Document, Span, labels_of, sentences_of
from tagloom.corpus.origin import only_trains
from tagloom.corpus.parts import text_key
from tagloom.corpus.segment import segment
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.words import character_span
from tagloom.errors import Option, TagloomError, as_key, options_named
from tagloom.files import typed
from tagloom.glossary.table import read_glossary
from tagloom.glossary.terms import Glossary
from tagloom.layout import Layout
from tagloom.loop.offers import Offers
from tagloom.loop.picking import word_counts
from tagloom.loop.search import Search
from tagloom.loop.sheet import WRITERS, write_sheet
from tagloom.loop.state import CorpusState
from tagloom.outputs import check_new
from tagloom.tagging.manifest import MANIFEST
from tagloom.tagging.model import Model, chunks_of, spans_from
from tagloom.translation import tr

FORMATS = ("label-studio", "doccano", "brat", "tagloom", *WRITERS)


def searching_model(project: Layout) -> Model | None:
    """The last fast model, or else the latest CRF, a quick run's included."""
    fast, crfs = project.model("model-fast"), (project, Layout(project.quick))
    if (fast / MANIFEST).is_file():
        return Model(fast)
    saved = [
        each.model("model-crf") for each in crfs if (each.model("model-crf") / MANIFEST).is_file()
    ]
    latest = max(saved, key=lambda folder: (folder / MANIFEST).stat().st_mtime, default=None)
    return Model(latest) if latest else None


def _format_of(target: Path, named: str | None) -> str:
    if named is not None:
        return known_format(named, FORMATS)
    suffix = target.suffix.lower()[1:]
    return known_format(suffix if suffix in WRITERS else output_format(target), FORMATS)


def _archive(corpus: CorpusSettings, state: CorpusState, language: str) -> Iterator[Document]:
    def key_of(option: Option) -> str:
        return f"{as_key(option, 'corpus.archive')} (params.yaml)"

    yield from (replace(each, guesses=None) for each in state.unlabelled if each.text.strip())
    if path := corpus.files.get("archive"):
        with options_named(key_of):
            for each in archive_documents(Path(path), corpus.archive_options(language)):
                yield replace(each, id=f"archive:{each.id}") if isinstance(each.id, int) else each


def _by_glossary(document: Document, glossary: Glossary, language: str) -> tuple[Span, ...]:
    """A term with several labels is left to the person."""
    labels, spans = sorted(glossary.terms), list[Span]()
    for sentence in segment(document, language).sentences or ():
        for at, marks in enumerate(glossary.marks(sentence.words)):
            if len(marks) == 1:
                word = character_span(sentence, Span(at, at + 1, labels[marks[0] // 2]))
                spans.append(replace(spans.pop(), end=word.end) if marks[0] % 2 else word)
    return tuple(spans)


def _guessed(
    batch: Sequence[Document], model: Model | None, glossary: Glossary, language: str
) -> Iterator[Document]:
    for chunk in chunks_of(batch):
        if model:
            found = [tuple(spans_from(each)) for each in model.tag_chunk(chunk)]
        else:
            found = [_by_glossary(each, glossary, language) for each in chunk]
        yield from (replace(d, guesses=spans) for d, spans in zip(chunk, found, strict=True))


def write_next(
    project: Layout, corpus: CorpusSettings, target: Path, count: int, format: str | None
) -> Iterator[str]:
    format, model = _format_of(target, format), searching_model(project)
    check_new(target, [project.out, *(project.root / each for each in corpus.files.values())])
    offers = Offers.load(project.offers)
    with chdir(project.root):
        state, terms = CorpusState.read(corpus), corpus.files.get("glossary")
        glossary = Glossary(read_glossary(Path(terms), corpus.encoding) if terms else {})
        texts = (each.text for each in chain(state.labelled, _archive(corpus, state, "auto")))
        language = model.manifest.language if model else settled_language(corpus.language, texts)
        known = {text_key(each.text) for each in state.labelled}
        words = word_counts(sentences_of(segment(each, language) for each in state.labelled))
        search = Search(model, language, words, known | set(map(bytes.fromhex, offers.by_key)))
        found = search.batch(_archive(corpus, state, language), count)
    if not found:
        raise TagloomError(_nothing_left(project, corpus))
    batch = list(_guessed(found, model, glossary, language))
    guessing = model.manifest.labels if model else glossary.terms
    labels = sorted({*guessing, *(() if model else labels_of(state.labelled))})
    if format in WRITERS:
        write_sheet(target, format, batch, labels)
    else:
        write_corpus(target, batch, format, language=language)
    offers.save_with(project.offers, batch)
    picked = sum(map(only_trains, batch))
    yield tr(
        "Wrote {count:,} documents to {target}, of {searched:,} searched: {picked:,} picked, which "
        "only train, and {drawn:,} drawn at random, which test too.",
        count=len(batch),
        target=target,
        searched=search.searched,
        picked=picked,
        drawn=len(batch) - picked,
    )
    if search.too_long:
        yield tr(
            "Passed over for having more than {limit:,} characters: {count:,}.",
            limit=LONGEST,
            count=search.too_long,
        )
    if model:
        yield tr("Their spans are guesses by {model}. Check each one.", model=typed(model.folder))
    elif glossary.terms:
        yield tr(
            "There is no model yet, so the batch is a varied one, with guesses from the glossary."
        )
    else:
        yield tr("There is no model yet, so the batch is a varied one, with no guesses.")
    yield from _how_to_go_on(format, target, labels)


def _nothing_left(project: Layout, corpus: CorpusSettings) -> str:
    if "archive" not in corpus.files:
        return tr(
            "The project has no unlabelled text. Put a file of it in data/, and name it under "
            "`corpus.files.archive` in params.yaml."
        )
    return tr(
        "Every document of the archive is labelled, too long, or in an earlier batch. To be "
        "offered those again, delete {path}.",
        path=typed(project.offers),
    )


def _how_to_go_on(format: str, target: Path, labels: Sequence[str]) -> Iterator[str]:
    if format == "label-studio":
        yield tr(
            "In Label Studio, paste {setup} as the labelling setup, and import the file. Submit "
            "each task, export as JSON, and run: tagloom add EXPORT",
            setup=write_setup(target, labels),
        )
    elif format in WRITERS:
        yield tr(
            "Correct the phrases under each label, one a line. For a new label, add a column. "
            "Put an x under `checked` in each row that is done, and run: "
            "tagloom add {target}",
            target=shlex.quote(str(target)),
        )
    else:
        yield tr(
            "{format} cannot show which documents a person checked. When all are checked, run: "
            "tagloom add FILE --reviewed",
            format=format,
        )
