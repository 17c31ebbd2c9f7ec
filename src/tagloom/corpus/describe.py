"""What a prepared corpus holds, as counts, and the files that report it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

from tagloom.core.files import atomic_folder, write_json
from tagloom.core.messages import Message, with_terms_translated
from tagloom.core.spreadsheet import write_csv
from tagloom.core.translation import counted, tr, trn
from tagloom.corpus.duplicates import Duplicate, find_duplicates
from tagloom.corpus.prepare import PreparedCorpus
from tagloom.corpus.prepared import save_prepared
from tagloom.text.account import COLUMNS as EVENT_COLUMNS
from tagloom.text.account import event_text
from tagloom.text.details import ATTRIBUTE, RELATION, details_of
from tagloom.text.document import Document, labels_of, sentences_of
from tagloom.text.glossary import Terms
from tagloom.text.origin import only_trains
from tagloom.text.spans import unreachable_spans

FORMAT_VERSION = 1
SUMMARY_VERSION = 2
SPLIT_PAIRS = (("dev", "train"), ("test", "train"), ("test", "dev"))
_MOST_NAMED = 20
_OTHER_TRAIN = "other train"
_PLACE_COLUMNS = ("split", "file", "line", "document", "text")


def sizes(documents: Sequence[Document]) -> dict[str, int]:
    sentences = sentences_of(documents)
    return {
        "documents": len(documents),
        "sentences": len(sentences),
        "words": sum(map(len, sentences)),
        "spans": sum(len(document.spans or ()) for document in documents),
    }


def save_corpus(folder: Path, corpus: PreparedCorpus, glossary: Terms | None = None) -> None:
    info = {
        "language": corpus.language,
        "labels": labels_of([*corpus.documents, *corpus.resampling.held_out]),
        "layers": corpus.layers,
        "affixes": corpus.affixes.model_dump(),
        "sizes": {split: sizes(documents) for split, documents in corpus.splits.items()},
    }
    save_prepared(folder, info, corpus.resampling, glossary or {})


def duplicates_of(corpus: PreparedCorpus, other: PreparedCorpus | None = None) -> list[Duplicate]:
    """Held-out text that was seen before. Sharing also trains on the `other` corpus."""
    splits = {**corpus.splits, _OTHER_TRAIN: other.splits["train"] if other else []}
    found = find_duplicates(splits, (*SPLIT_PAIRS, ("dev", _OTHER_TRAIN), ("test", _OTHER_TRAIN)))
    for fit in corpus.resampling.rounds if corpus.resampling.folds else ():
        fold = {**splits, "cv": fit.predicts, "train": fit.learns}
        found += find_duplicates(fold, [("cv", "train"), ("cv", _OTHER_TRAIN)])
    return found


def corpus_counts(corpus: PreparedCorpus, duplicates: Sequence[Duplicate]) -> dict[str, Any]:
    """Counts only, with no text of the corpus."""
    split_sizes = {split: sizes(documents) for split, documents in corpus.splits.items()}
    used = sum(each["spans"] for each in split_sizes.values())
    outcomes = Counter(event.outcome for event in corpus.account if event.is_about_a_span)
    reasons = Counter((event.outcome, event.code) for event in corpus.account)
    by_split = {
        split: Counter(span.label for document in documents for span in document.spans or ())
        for split, documents in corpus.splits.items()
    }
    crossing = Counter((d.place.split, d.other.split, d.unit, d.kind) for d in duplicates)
    return {
        "language": corpus.language,
        "sizes": split_sizes,
        "folds": corpus.resampling.fold_count,
        "refit": corpus.resampling.refits,
        "layers": corpus.layers,
        "picked_documents": sum(map(only_trains, corpus.splits["train"])),
        "unlabelled_documents": len(corpus.unlabelled),
        "empty_documents": corpus.empty,
        "labels": {
            label: {split: counts[label] for split, counts in by_split.items()}
            for label in labels_of(corpus.documents)
        },
        **{f"{kind}s": _detail_counts(corpus, kind) for kind in (RELATION, ATTRIBUTE)},
        "spans": {
            "read": used + outcomes["left out"],
            "kept": used - outcomes["moved"],
            "moved": outcomes["moved"],
            "left_out": outcomes["left out"],
            "reasons": [
                {"outcome": outcome, "code": code, "count": count}
                for (outcome, code), count in reasons.most_common()
            ],
            "unreachable": {
                split: sum(len(unreachable_spans(each, corpus.layers)) for each in documents)
                for split, documents in corpus.resampling.scored.items()
            },
        },
        "duplicates": [
            {"split": split, "other_split": other, "unit": unit, "kind": kind, "count": count}
            for (split, other, unit, kind), count in sorted(crossing.items())
        ],
        "notices": [each.record() for each in corpus.notices],
    }


def _detail_counts(corpus: PreparedCorpus, kind: str) -> dict[str, int]:
    """By name."""
    details = (each for document in corpus.documents for each in details_of(document))
    return dict(Counter(each.name for each in details if each.kind == kind).most_common())


def notice_lines(counts: Mapping[str, Any]) -> list[str]:
    return [str(Message(**each)) for each in counts["notices"]]


def _listed(counts: Mapping[str, int]) -> str:
    shown = [f"{name} {count:,}" for name, count in counts.items()]
    return ", ".join(shown[:_MOST_NAMED]) + ", ..." * (len(shown) > _MOST_NAMED)


def count_lines(counts: Mapping[str, Any]) -> Iterator[str]:
    """`corpus_counts` for a person to read, less the notices."""
    for split, size in counts["sizes"].items():
        if size["documents"]:
            amounts = (
                counted(size["documents"], "document"),
                trn("{count:,} sentence", "{count:,} sentences", size["sentences"]),
                trn("{count:,} word", "{count:,} words", size["words"]),
                counted(size["spans"], "span"),
            )
            yield f"{split + ':':7}" + tr(", ").join(amounts)
    if counts["folds"]:
        yield tr(
            "Each of {folds} folds of train is held out in turn. That split is called cv.",
            folds=counts["folds"],
        )
    if counts["refit"]:
        yield tr("Each tagger is scored on dev, and then trained again with dev, to be saved.")
    if count := counts["picked_documents"]:
        yield tr("Documents that are only learned from, and not tested: {count:,}.", count=count)
    if count := counts["unlabelled_documents"]:
        yield tr("Documents that nobody labelled, which are not used: {count:,}.", count=count)
    if count := counts["empty_documents"]:
        yield tr("Empty documents, which are not used: {count:,}.", count=count)
    spans = counts["spans"]
    yield tr(
        "Spans: {read:,} read, {kept:,} kept, {moved:,} moved, {left_out:,} left out.",
        read=spans["read"],
        kept=spans["kept"],
        moved=spans["moved"],
        left_out=spans["left_out"],
    )
    for each in spans["reasons"]:
        yield "  " + event_text(each["count"], each["outcome"], each["code"])
    if relations := counts["relations"]:
        yield tr("Relations: {counts}.", counts=_listed(relations))
    if attributes := counts["attributes"]:
        yield tr("Attributes: {counts}.", counts=_listed(attributes))
    if counts["layers"] > 1:
        yield tr(
            "Spans nest or overlap, and are trained in {layers} layers.", layers=counts["layers"]
        )
    for split, count in spans["unreachable"].items():
        if count:
            yield tr(
                "Spans of {split} that overlap another, or are cut by a word or sentence break: "
                "{count:,}. They are scored as labelled, so recall cannot reach 100%.",
                count=count,
                split=split,
            )
    yield (
        tr("Duplicates across splits:")
        if counts["duplicates"]
        else tr("Duplicates across splits: none.")
    )
    for each in map(with_terms_translated, counts["duplicates"]):
        yield "  " + tr("{split} has {count:,} {kind} {unit}(s) of {other_split}", **each)


def save_report(folder: Path, main: PreparedCorpus, other: PreparedCorpus) -> dict[str, Any]:
    """Write spans.csv, duplicates.csv and summary.json, and return the last."""
    corpora = {"a": main, "b": other}
    duplicates = {"a": duplicates_of(main, other), "b": duplicates_of(other)}
    summary: dict[str, Any] = {"version": SUMMARY_VERSION}
    for name, corpus in corpora.items():
        summary[name] = corpus_counts(corpus, duplicates[name]) if corpus.documents else None
    events = (
        (name, *(getattr(event, column) for column in EVENT_COLUMNS))
        for name, corpus in corpora.items()
        for event in corpus.account
    )
    twins = (
        (name, each.unit, each.kind, each.similarity, *astuple(each.place), *astuple(each.other))
        for name, found in duplicates.items()
        for each in found
    )
    places = (*_PLACE_COLUMNS, *(f"other_{column}" for column in _PLACE_COLUMNS))
    with atomic_folder(folder) as draft:
        write_csv(draft / "spans.csv", ("corpus", *EVENT_COLUMNS), events)
        write_csv(
            draft / "duplicates.csv", ("corpus", "unit", "kind", "similarity", *places), twins
        )
        write_json(draft / "summary.json", summary)
    return summary
