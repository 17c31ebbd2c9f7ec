"""Scores and compares prediction files of any readable format."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, Self

from tagloom.core.errors import Option, TagloomError, as_flag, options_named
from tagloom.core.translation import tr
from tagloom.core.widths import padded
from tagloom.corpus.splitting import MIN_DOCUMENTS
from tagloom.evaluation.align import align
from tagloom.evaluation.counts import SystemScores, score_system
from tagloom.evaluation.verdict import Verdict, judge
from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import read_corpus
from tagloom.text.account import count_events
from tagloom.text.details import ATTRIBUTE, RELATION, names_of, topics_of, with_attributes
from tagloom.text.document import Document, labels_of
from tagloom.text.language import settled_language
from tagloom.text.match_rule import Match
from tagloom.text.scores import Counts, Scores, score_documents
from tagloom.text.segment import segment

SCORES_VERSION, COMPARISON_VERSION = 1, 2
Comparison = tuple[Scores, Scores, Verdict]  # the base's, the candidate's, and the verdict
_ABOUT_GUESSES = ("guesses", "predictions")  # which are what predictions should be


@dataclass(frozen=True)
class Scorer:
    """A gold file. `notices` collects what a user should know about the files read."""

    documents: Sequence[Document]
    language: str
    match: Match
    notices: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path, options: ReadOptions, match: Match) -> Self:
        notices: list[str] = []
        documents = _read(path, options, {"tag_column": "--gold-column"}, notices)
        if all(document.spans is None for document in documents):
            if any(document.is_guessed for document in documents):
                raise TagloomError(
                    tr(
                        "{path} holds only a model's guesses. Put the gold file first; or, if a "
                        "person has checked them, pass it through `tagloom convert --reviewed`.",
                        path=path,
                    )
                )
            raise TagloomError(
                tr("{path} has no labelled documents. Put the gold file first.", path=path)
            )
        if not labels_of(documents):
            notices.append(tr("{path}: there are no gold spans, so every score is 0.", path=path))
        if count := sum(document.spans is None for document in documents):
            notices.append(
                tr(
                    "{path}: {count:,} documents that nobody labelled are not scored.",
                    path=path,
                    count=count,
                )
            )
        language = settled_language(options.language, (each.text for each in documents))
        return cls(documents, language, match, notices)

    def score(self, path: Path, options: ReadOptions) -> dict[str | None, Scores]:
        """By the kind of detail, and under None for the spans."""
        predicted, gold = self._predictions(path, options), self._gold(self.match != "exact")
        scores: dict[str | None, Scores] = {None: score_documents(gold, predicted, self.match)}
        for kind in self._kinds([predicted]):
            scores[kind] = self._scored(gold, predicted, kind).scores("", "")
        return scores

    def compare(
        self, base: Path, candidate: Path, options: ReadOptions
    ) -> dict[str | None, Comparison]:
        runs = [self._predictions(path, options) for path in (base, candidate)]
        gold = self._gold(self.match != "exact" or len(runs[0]) < MIN_DOCUMENTS)
        compared = {}
        for kind in (None, *self._kinds(runs)):
            before, after = (self._scored(gold, run, kind) for run in runs)
            verdict = judge({0: (before.splits[""], after.splits[""])})[0]
            compared[kind] = before.scores("", ""), after.scores("", ""), verdict
        return compared

    def _kinds(self, runs: Sequence[Sequence[Document]]) -> list[str]:
        """Those of the gold file's details. A notice says where no prediction has one of them."""
        wanted, found = topics_of(self.documents), topics_of(chain(*runs))
        kinds = [kind for kind in (RELATION, ATTRIBUTE) if names_of(kind, wanted)]
        if any(not names_of(kind, found) for kind in kinds):
            self.notices.append(
                tr(
                    "Some of the gold file's relations or attributes are not scored, as the "
                    "predictions have none."
                )
            )
        return [kind for kind in kinds if names_of(kind, found)]

    def _scored(
        self, gold: Sequence[Document], predicted: Sequence[Document], kind: str | None
    ) -> SystemScores:
        """A topic that the gold file lacks, such as a mark from a cue, cannot be judged."""
        if kind == ATTRIBUTE:
            names = names_of(kind, topics_of(gold))
            predicted = [with_attributes(each, names.__contains__) for each in predicted]
        return score_system({"": gold}, {"": {"": predicted}}, self.match, kind=kind)

    def _gold(self, with_words: bool) -> list[Document]:
        labelled = [document for document in self.documents if document.spans is not None]
        return [segment(each, self.language) for each in labelled] if with_words else labelled

    def _predictions(self, path: Path, options: ReadOptions) -> list[Document]:
        flags = {"tag_column": "--pred-column", "encoding": "--pred-encoding"}
        documents = [
            replace(document, spans=document.spans_or_guesses, guesses=None)
            for document in _read(path, options, flags, self.notices)
        ]
        unlabelled = sum(document.spans is None for document in documents)
        if unlabelled == len(documents):
            raise TagloomError(
                tr("{path} holds no predictions. Name the tagger's output.", path=path)
            )
        aligned = align(self.documents, documents)
        if unlabelled:
            self.notices.append(
                tr(
                    "{path}: {unlabelled:,} unlabelled documents count as no spans.",
                    path=path,
                    unlabelled=unlabelled,
                )
            )
        if strange := sorted(set(labels_of(documents)) - set(labels_of(self.documents))):
            self.notices.append(
                tr(
                    "{path}: no gold span is labelled {labels}.",
                    path=path,
                    labels=", ".join(strange[:10]),
                )
            )
        pairs = zip(self.documents, aligned, strict=True)
        return [predicted for gold, predicted in pairs if gold.spans is not None]


def _read(
    path: Path, options: ReadOptions, flags: dict[str, str], notices: list[str]
) -> list[Document]:
    def flag_of(option: Option) -> str:
        if option.key in (*flags, "encoding"):
            return as_flag(option, flags.get(option.key))
        return f"`tagloom convert {as_flag(option)}`"

    with options_named(flag_of):
        corpus = read_corpus(path, options)
    told = (each for each in corpus.remarks.notices if each.code not in _ABOUT_GUESSES)
    notices += [f"{path}: {each.worded(flag_of)}" for each in told]
    notices += [
        tr("{path}: spans: {line}", path=path, line=line) for line in count_events(corpus.account)
    ]
    return corpus.documents


def _by_kind(records: Mapping[str | None, dict[str, Any]]) -> dict[str, Any]:
    """The spans' keys, and then `relations` and `attributes` with the same keys inside."""
    return records[None] | {f"{kind}s": each for kind, each in records.items() if kind}


def scores_record(scores: Mapping[str | None, Scores], match: Match) -> dict[str, Any]:
    records = {
        kind: {
            **each.record(),
            "by_label": {name: own.record() for name, own in each.by_label.items()},
        }
        for kind, each in scores.items()
    }
    return {"version": SCORES_VERSION, "match": match, **_by_kind(records)}


def comparison_record(compared: Mapping[str | None, Comparison], match: Match) -> dict[str, Any]:
    records = {
        kind: {**verdict.record(), "base": base.record(), "candidate": candidate.record()}
        for kind, (base, candidate, verdict) in compared.items()
    }
    return {"version": COMPARISON_VERSION, "match": match, **_by_kind(records)}


def heading_of(kind: str | None) -> list[str]:
    """The lines above a table that follows that of the spans."""
    return ["", tr("Relations:") if kind == RELATION else tr("Attributes:")] if kind else []


def score_lines(rows: Sequence[tuple[str, Counts]]) -> Iterator[str]:
    """A table of named counts. Names come last, so that wide characters cannot skew it."""
    headings = (tr("F"), tr("precision"), tr("recall"), tr("correct"), tr("predicted"), tr("gold"))
    widths = (6, 9, 6, 8, 9, 8)
    yield "  ".join(padded(*each, right=True) for each in zip(headings, widths, strict=True))
    for name, each in rows:
        yield (
            f"{100 * each.f1:6.2f}  {100 * each.precision:9.2f}  {100 * each.recall:6.2f}  "
            f"{each.correct:8}  {each.predicted:9}  {each.gold:8}  {name}"
        )
