"""From files as read to labelled, segmented splits, with every span accounted for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from tagloom.corpus import spans
from tagloom.corpus.account import SpanEvent
from tagloom.corpus.model import SPLITS, Document, labels_of
from tagloom.corpus.parts import excerpt, renamed
from tagloom.corpus.segment import detect_language, segment
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import Source
from tagloom.corpus.splitting import split_documents
from tagloom.errors import TagloomError


@dataclass(frozen=True)
class PreparedCorpus:
    language: str
    splits: Mapping[str, list[Document]]  # all three, empty where absent
    account: list[SpanEvent] = field(default_factory=list)
    unlabelled: list[Document] = field(default_factory=list)
    empty: int = 0  # labelled documents with no words
    notices: list[str] = field(default_factory=list)

    @property
    def documents(self) -> list[Document]:
        return list(chain(*self.splits.values()))


def prepare_corpus(
    sources: Mapping[str, Source], settings: CorpusSettings, *, fill_splits: bool = True
) -> PreparedCorpus:
    """`fill_splits` takes the dev and test splits that are not given from train."""
    if not sources:
        return PreparedCorpus(settings.language, {split: [] for split in SPLITS})
    read = [
        document for split in SPLITS if split in sources for document in sources[split].documents
    ]
    language = settings.language
    if language == "auto":
        language = detect_language(document.text for document in read)
    _check_labels(labels_of(read), settings)
    account = [event for source in sources.values() for event in source.account]
    notices: list[str] = []
    splits = {split: _labelled(source, settings, account) for split, source in sources.items()}
    unlabelled = [document for document in read if document.spans is None]
    empty = len(read) - len(unlabelled) - sum(map(len, splits.values()))
    if not labels_of(splits["train"]):
        raise TagloomError(
            f"{sources['train'].path} has no spans to train on. "
            "Check that it is the labelled export, and that `labels` names labels that it has."
        )
    missing = [split for split in SPLITS if split not in splits]
    if fill_splits and missing:
        splits |= split_documents(splits["train"], missing, settings.split, language, notices)
    for split, values in (("dev", settings.split.dev_values), ("test", settings.split.test_values)):
        if values and split in sources:
            notices.append(
                f"split.{split}_values is not used, as {sources[split].path} is {split}."
            )
    limits = {str(split): limit for split, limit in settings.max_sentences.items()}
    for split, documents in splits.items():
        segmented = _segmented(documents, language, split == "train", limits.get(split), account)
        splits[split] = list(segmented)
        if not labels_of(splits[split]):
            if split == "train":
                raise TagloomError(
                    "The training split has no spans. Label more documents, raise "
                    "max_sentences.train, or change `split`."
                )
            notices.append(f"The {split} split has no spans, so its scores will mean nothing.")
    account = spans.one_event_a_span(account)
    return PreparedCorpus(language, _with_unique_ids(splits), account, unlabelled, empty, notices)


def _check_labels(found: Sequence[str], settings: CorpusSettings) -> None:
    mapped = sorted({settings.label_map.get(label, label) for label in found})
    for key, named, known in (
        ("label_map", settings.label_map, found),
        ("labels", settings.labels, mapped),
    ):
        if known and (unknown := [label for label in named if label not in known]):
            raise TagloomError(
                f"`{key}` names {unknown[0]!r}, which no span of the corpus has. "
                f"Use any of: {', '.join(known[:50])}."
            )


def _labelled(source: Source, settings: CorpusSettings, account: list[SpanEvent]) -> list[Document]:
    documents = [
        spans.with_chosen_labels(document, settings.label_map, settings.labels, account)
        for document in source.documents
        if document.spans is not None and _has_words(document)
    ]
    if not documents:
        raise TagloomError(
            f"{source.path} has no labelled text ({len(source.documents)} documents read). "
            "A document with no spans counts as labelled only if its file says so, as "
            '`"spans": []` does.'
        )
    return documents


def _has_words(document: Document) -> bool:
    return bool(document.spans or document.sentences or document.text.strip())


def _segmented(
    documents: Iterable[Document],
    language: str,
    training: bool,
    limit: int | None,
    account: list[SpanEvent],
) -> Iterator[Document]:
    """The documents with sentences, up to `limit` sentences in all."""
    for document in documents:
        end = 0
        if limit != 0:
            if training:
                document = spans.fit_for_training(document, account)
            document = segment(document, language, respect_spans=training)
            sentences = document.sentences or ()
            if limit is None or len(sentences) <= limit:
                limit = limit and limit - len(sentences)
                yield document
                continue
            end, limit = sentences[limit - 1].end, 0
            yield excerpt(document, 0, end)
        account += [
            spans.source_event(document, span, "left out", spans.PAST_SLICE)
            for span in document.spans or ()
            if span.end > end
        ]


def _with_unique_ids(splits: Mapping[str, list[Document]]) -> dict[str, list[Document]]:
    """Files number their documents alike, so an id that is taken gets its split's name."""
    taken: set[str] = set()
    unique: dict[str, list[Document]] = {split: [] for split in SPLITS}
    for split in SPLITS:
        for document in splits.get(split, ()):
            while str(document.id) in taken:
                document = renamed(document, f"{split}:{document.id}")
            taken.add(str(document.id))
            unique[split].append(document)
    return unique
