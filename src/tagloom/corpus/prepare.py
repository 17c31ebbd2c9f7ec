"""From files as read to labelled, segmented splits, with every span accounted for."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from tagloom.core.errors import TagloomError
from tagloom.core.messages import Message
from tagloom.core.translation import tr
from tagloom.corpus.added import ADDED, no_labels_yet
from tagloom.corpus.overlay import lay_over
from tagloom.corpus.resampling import FINAL, Documents, Fit, Resampling
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import Source
from tagloom.corpus.splitting import (
    Unit,
    fold_rounds,
    folds_for,
    learned_apart_from,
    split_units,
    units_of,
)
from tagloom.text import spans
from tagloom.text.account import SpanEvent
from tagloom.text.affixes import Affixes, learn_affixes
from tagloom.text.document import SPLITS, Document, labels_of
from tagloom.text.language import settled_language
from tagloom.text.origin import only_trains
from tagloom.text.parts import excerpt, renamed
from tagloom.text.reading import as_read


@dataclass(frozen=True)
class PreparedCorpus:
    language: str
    splits: Mapping[str, list[Document]]  # all three, empty where absent
    account: list[SpanEvent] = field(default_factory=list)
    unlabelled: list[Document] = field(default_factory=list)
    empty: int = 0  # labelled documents with no words
    notices: list[Message] = field(default_factory=list)
    layers: int = 1
    affixes: Affixes = field(default_factory=Affixes)
    resampling: Resampling = field(default_factory=lambda: _with_dev([], [], [], []))

    @property
    def documents(self) -> list[Document]:
        return list(chain(*self.splits.values()))


def prepare_corpus(
    sources: Mapping[str, Source], settings: CorpusSettings, *, fill_splits: bool = True
) -> PreparedCorpus:
    """`fill_splits` takes the dev and test splits that are not given from train.

    The source named `added` holds the entries that `tagloom add` stored.
    """
    if not sources:
        return PreparedCorpus(settings.language, {split: [] for split in SPLITS})
    notices: list[Message] = []
    sources = _as_they_stand(sources, settings, notices)
    read = [d for name in (*SPLITS, ADDED) if name in sources for d in sources[name].documents]
    language = settled_language(settings.language, (each.text for each in read))
    _check_named("labels", settings.labels, labels_of(read))
    account = [event for source in sources.values() for event in source.account]
    splits = {split: _labelled(source, settings, account) for split, source in sources.items()}
    unlabelled = [document for document in read if document.spans is None]
    empty = len(read) - len(unlabelled) - sum(map(len, splits.values()))
    added, own = splits.pop(ADDED, []), splits.get("train", [])
    splits["train"] = [*own, *added]
    if not labels_of(splits["train"]):
        raise TagloomError(
            tr(
                "{path} has no spans to train on. Check that it is the labelled export, and that "
                "`labels` names labels that it has.",
                path=sources["train" if own else ADDED].path,
            )
        )
    missing = [split for split in SPLITS if fill_splits and split not in splits]
    folds = settings.split.folds
    if folds == "auto":
        folds = folds_for(as_read(each, language) for each in splits["train"])
    if folded := "dev" in missing and folds > 0:
        missing = ["test"] if "test" in missing and settings.split.test_values else []
    drawn: dict[str, list[Unit]] = {}
    if missing or folded:
        needed = folds if folded else 1 + len(missing)
        drawn["train"] = units_of(own, added, needed, language, settings.split.by)
    if missing:
        drawn = split_units(drawn["train"], missing, settings.split, notices)
    splits |= {split: [each.document for each in units] for split, units in drawn.items()}
    as_labelled = dict(splits)
    for split, values in (("dev", settings.split.dev_values), ("test", settings.split.test_values)):
        if values and split in sources:
            given = {"split": split, "path": sources[split].path}
            notices.append(Message("values_not_used", given))
    limits = {str(split): limit for split, limit in settings.max_sentences.items()}
    layers = spans.layers_worth_training(splits["train"], settings.layers)
    affixes = learn_affixes(as_read(each, language) for each in splits["train"])

    def with_words(document: Document, training: bool, events: list[SpanEvent]) -> Document:
        if training:
            document = spans.fit_for_training(document, events, layers)
        return as_read(document, language, affixes, respect_spans=training)

    for split, documents in splits.items():
        cut = partial(with_words, training=split == "train", events=account)
        segmented = _segmented(documents, cut, limits.get(split), account)
        splits[split] = list(segmented)
        if not labels_of(splits[split]):
            if split == "train":
                raise TagloomError(
                    tr(
                        "The training split has no spans. Label more documents, raise "
                        "max_sentences.train, or change `split`."
                    )
                )
            notices.append(Message("split_without_spans", {"split": split}))
    for label in labels_of(splits["train"]):
        if count := sum(not each.speaks_of(label) for each in splits["train"]):
            about = {"label": label, "count": count, "total": len(splits["train"])}
            notices.append(Message("partly_checked", about))
    account = spans.one_event_a_span(account)
    unique = _with_unique_ids(splits)

    def cut_again(split: str, training: bool) -> Iterator[Document]:
        for whole, cut in zip(as_labelled[split], unique[split], strict=False):
            kept = whole if whole.text == cut.text else excerpt(whole, 0, len(cut.text))
            # The account has each span once, under its own split.
            yield with_words(replace(kept, id=cut.id, meta=cut.meta), training, [])

    def units(split: str) -> list[Unit]:
        """A file that the user named for a split is taken as it is, so its keys join nothing."""
        given = drawn.get(split) or [Unit(each, split, split) for each in unique[split]]
        return [replace(u, document=d) for u, d in zip(given, unique[split], strict=False)]

    train, dev, test = map(units, SPLITS)
    if folded:
        as_new = {each.id: each for each in cut_again("train", False) if not only_trains(each)}
        rounds = fold_rounds(train, folds, as_new, settings.split.by, test)
        final = Fit(FINAL, learned_apart_from(train, test))
        resampling = Resampling(
            unique["train"], [*as_new.values()], unique["test"], rounds, final, "cv"
        )
    else:
        learned = learned_apart_from(train, [*dev, *test])
        resampling = _with_dev(unique["train"], learned, unique["dev"], unique["test"])
        if fill_splits and settings.split.refit:
            again = list(cut_again("dev", True))
            both = [*train, *(replace(u, document=d) for u, d in zip(dev, again, strict=True))]
            final = Fit(FINAL, learned_apart_from(both, test))
            resampling = replace(resampling, train=[*unique["train"], *again], final=final)
    return PreparedCorpus(
        language, unique, account, unlabelled, empty, [*notices], layers, affixes, resampling
    )


def _with_dev(train: Documents, learned: Documents, dev: Documents, test: Documents) -> Resampling:
    only = Fit("dev", learned, dev)
    return Resampling(train, dev, test, [only], only)


def _as_they_stand(
    sources: Mapping[str, Source], settings: CorpusSettings, notices: list[Message]
) -> dict[str, Source]:
    """With `label_map` applied and corrections made. `added` then holds the new documents."""
    own = {split: source for split, source in sources.items() if split != ADDED}
    added = sources[ADDED].documents if ADDED in sources else []
    stored = [*added, *(each for source in own.values() for each in source.documents)]
    _check_named("label_map", settings.label_map, labels_of(stored))
    overlay = lay_over({s: each.documents for s, each in own.items()}, added, settings.label_map)
    if overlay.overruled:
        values = {"count": len(overlay.overruled), "example": overlay.overruled[0].text[:40]}
        notices.append(Message("overruled", values))
    standing = {
        split: replace(
            source,
            documents=[*(e.document for e in overlay.splits[split]), *overlay.unlabelled[split]],
            account=[*source.account, *spans.joined_by(settings.label_map, source.documents)],
        )
        for split, source in own.items()
    }
    if overlay.new:
        standing[ADDED] = replace(sources[ADDED], documents=[e.document for e in overlay.new])
    if not standing.keys() & {"train", ADDED}:
        raise TagloomError(no_labels_yet())
    return standing


def _check_named(key: str, named: Iterable[str], known: Sequence[str]) -> None:
    if known and (unknown := [label for label in named if label not in known]):
        raise TagloomError(
            tr(
                "`{key}` names {label!r}, which no span of the corpus has. Use any of: {labels}.",
                key=key,
                label=unknown[0],
                labels=", ".join(known[:50]),
            )
        )


def _labelled(source: Source, settings: CorpusSettings, account: list[SpanEvent]) -> list[Document]:
    documents = [
        spans.with_chosen_labels(document, settings.labels, account)
        for document in source.documents
        if document.spans is not None and _has_words(document)
    ]
    if not documents:
        raise TagloomError(
            tr(
                "{path} has no labelled text ({count} documents read). A document with no spans "
                'counts as labelled only if its file says so, as `"spans": []` does.',
                path=source.path,
                count=len(source.documents),
            )
        )
    return documents


def _has_words(document: Document) -> bool:
    return bool(document.spans or document.sentences or document.text.strip())


def _segmented(
    documents: Iterable[Document],
    with_words: Callable[[Document], Document],
    limit: int | None,
    account: list[SpanEvent],
) -> Iterator[Document]:
    """The documents with sentences, up to `limit` sentences in all."""
    for document in documents:
        end = 0
        if limit != 0:
            document = with_words(document)
            sentences = document.sentences or ()
            if limit is None or len(sentences) <= limit:
                limit = limit and limit - len(sentences)
                yield document
                continue
            end, limit = sentences[limit - 1].end, 0
            yield excerpt(document, 0, end)
        account += [
            spans.source_event(document, span, "left out", "past_slice")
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
