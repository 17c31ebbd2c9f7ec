"""`tagloom next`: a batch from the archive, pre-labelled with guesses, for a labelling tool."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import chdir
from dataclasses import replace
from itertools import chain
from pathlib import Path

from tagloom.core.errors import TagloomError, options_named
from tagloom.core.files import typed
from tagloom.core.layout import Layout
from tagloom.core.translation import counted, tr
from tagloom.corpus.archive import LONGEST, archive_documents
from tagloom.corpus.settings import CorpusSettings
from tagloom.formats.glossary import read_glossary
from tagloom.labelling.handout import checked_format, hand_out
from tagloom.labelling.offers import Offers
from tagloom.labelling.picking import word_counts
from tagloom.labelling.search import Search
from tagloom.labelling.state import CorpusState, named_in_params
from tagloom.tagging.manifest import MANIFEST
from tagloom.tagging.model import Model, chunks_of
from tagloom.text.document import Document, Guesses, Span, sentences_of
from tagloom.text.glossary import Glossary
from tagloom.text.language import settled_language
from tagloom.text.origin import only_trains
from tagloom.text.parts import text_key
from tagloom.text.reading import as_read
from tagloom.text.segment import segment
from tagloom.text.tags import OUTSIDE, tag_set, tags_to_spans
from tagloom.text.words import character_span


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


def _archive(corpus: CorpusSettings, state: CorpusState, language: str) -> Iterator[Document]:
    yield from (replace(each, guesses=None) for each in state.unlabelled if each.text.strip())
    if path := corpus.files.get("archive"):
        with options_named(named_in_params("corpus.archive")):
            for each in archive_documents(Path(path), corpus.archive_options(language)):
                yield replace(each, id=f"archive:{each.id}") if isinstance(each.id, int) else each


def _by_glossary(document: Document, glossary: Glossary, language: str) -> Guesses:
    """A term with several labels is left to the person."""
    tag_of_mark, spans = tag_set(sorted(glossary.terms))[1:], list[Span]()
    for sentence in segment(document, language).sentences or ():
        marks = glossary.marks(sentence.words)
        tags = [tag_of_mark[each[0]] if len(each) == 1 else OUTSIDE for each in marks]
        spans += (character_span(sentence, span) for span in tags_to_spans(tags))
    return Guesses(spans)


def guessed(
    batch: Sequence[Document], model: Model | None, glossary: Glossary, language: str
) -> Iterator[Document]:
    for chunk in chunks_of(batch):
        if model:
            found = model.tag_chunk(chunk)
        else:
            found = [_by_glossary(each, glossary, language) for each in chunk]
        yield from map(Document.with_guesses, chunk, found)


def renamed(spans: Iterable[Span], name_of: Callable[[str], str]) -> tuple[Span, ...]:
    return tuple(dict.fromkeys(span.renamed(name_of(span.label)) for span in spans))


def named_labels(given: Sequence[str], known: Sequence[str]) -> list[str]:
    """Commas part labels, unless the corpus has a label with that very name."""
    listed = ([each] if each in known else re.split("[,，、]", each) for each in given)
    labels = sorted({label.strip() for each in listed for label in each} - {""})
    if not labels:
        raise TagloomError(tr("--label needs a label's name."))
    by_letters = {text_key(label): label for label in known}
    for label in labels:
        if label not in known and (meant := by_letters.get(text_key(label))):
            raise TagloomError(
                tr("The project spells {label} as {meant}. Use that.", label=label, meant=meant)
            )
    return labels


def write_next(
    state: CorpusState,
    target: Path,
    count: int,
    format: str | None,
    first_labels: Sequence[str],
) -> Iterator[str]:
    """`first_labels` are for a project that has no labelled document to show its labels."""
    asked = named_labels(first_labels, ()) if first_labels else []
    project, corpus = state.project, state.settings
    format, model = checked_format(state, target, format), searching_model(project)
    known = {text_key(each.text) for each in state.labelled} | Offers(project).guessed_keys()
    with chdir(project.root):
        terms = corpus.files.get("glossary")
        glossary = Glossary(read_glossary(Path(terms), corpus.encoding) if terms else {})
        texts = (each.text for each in chain(state.labelled, _archive(corpus, state, "auto")))
        language = model.manifest.language if model else settled_language(corpus.language, texts)
        words = word_counts(sentences_of(as_read(each, language) for each in state.labelled))
        search = Search(model, language, words, known)
        found = search.batch(_archive(corpus, state, language), count)
    if not found:
        raise TagloomError(_nothing_left(project, corpus))
    # Labels may have been added or renamed since the model was trained.
    name_of = state.label_of_last_run()
    batch = [
        replace(each, guesses=renamed(each.guesses or (), name_of))
        for each in guessed(found, model, glossary, language)
    ]
    guessing = map(name_of, model.manifest.labels if model else glossary.terms)
    labels = sorted({*guessing, *state.overlay.labels, *asked})
    how_to_go_on = hand_out(state, batch, labels, target, format)
    picked = sum(map(only_trains, batch))
    yield tr(
        "Wrote {documents} to {target}, of {searched:,} searched. Picked as worth labelling: "
        "{picked:,}. Drawn at random, for scoring too: {drawn:,}.",
        documents=counted(len(batch), "document"),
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
    yield from how_to_go_on


def _nothing_left(project: Layout, corpus: CorpusSettings) -> str:
    if "archive" not in corpus.files:
        return tr(
            "The project has no unlabelled text. Put a file of it in data/, and name it under "
            "`corpus.files.archive` in params.yaml."
        )
    return tr(
        "Every document of the archive is labelled, too long, or in an earlier batch. To be "
        "offered a batch's documents again, delete that batch's file in {path}.",
        path=typed(project.offered),
    )
