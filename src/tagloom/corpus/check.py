"""What to fix in a corpus before training: each finding has a file, a line and a next step."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tagloom.core.messages import Message
from tagloom.core.translation import tr
from tagloom.core.widths import padded
from tagloom.corpus.agreement import Agreement, versions_by_file
from tagloom.corpus.describe import corpus_counts, count_lines, duplicates_of, notice_lines
from tagloom.corpus.findings import CheckFinding, disputed, findings_of, mentions_of
from tagloom.corpus.prepare import PreparedCorpus, prepare_corpus
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import Source, read_splits
from tagloom.corpus.splitting import TooSmallError
from tagloom.formats.reading import Remarks
from tagloom.text.document import SPLITS
from tagloom.text.language import settled_language

FORMAT_VERSION = 2


@dataclass(frozen=True)
class CheckReport:
    remarks: Mapping[str, Remarks]  # by path
    counts: Mapping[str, Any]
    span_words: Mapping[str, Mapping[str, int]]  # by label
    findings: Sequence[CheckFinding]
    agreement: Mapping[str, Any] | None  # where several people labelled one text

    def record(self) -> dict[str, Any]:
        findings = [each.record() for each in self.findings]
        details = {"span_words": self.span_words, "agreement": self.agreement, "findings": findings}
        files = {
            "formats": {path: each.format for path, each in self.remarks.items()},
            "reading": {path: each.record() for path, each in self.remarks.items()},
        }
        return {"version": FORMAT_VERSION, **files, **self.counts, **details}

    def lines(self, most: int | None) -> Iterator[str]:
        """`most` is how many findings of each kind to show."""
        yield from (line for path, each in self.remarks.items() for line in each.lines(path))
        yield tr("Language: {language}", language=self.counts["language"])
        yield from count_lines(self.counts)
        yield from notice_lines(self.counts)
        yield "\n   " + padded(tr("spans"), 20) + tr("words in a span")
        median, longest = padded(tr("median"), 8, right=True), padded(tr("longest"), 9, right=True)
        yield f"   train    dev   test{median}  95%{longest}  " + tr("label")
        for label, count in self.counts["labels"].items():
            words = self.span_words[label]
            yield (
                f"{count['train']:8}{count['dev']:7}{count['test']:7}"
                f"{words['median']:8}{words['p95']:5}{words['longest']:9}  {label}"
            )
        if agreement := self.agreement:
            yield "\n" + tr(
                "{people} people labelled {documents:,} of the same documents. Their agreement, as "
                "an F, is {f1:.1f}. By label:",
                people=len(agreement["people"]),
                documents=agreement["documents"],
                f1=100 * agreement["f1"],
            )
            yield from (f"{100 * f1:8.1f}  {label}" for label, f1 in agreement["by_label"].items())
        by_kind = defaultdict(list)
        for finding in self.findings:
            by_kind[finding.kind].append(finding)
        for kind, found in by_kind.items():
            yield f"\n{Message(kind, {'count': len(found)})}"
            yield from (f"  {finding}" for finding in found[:most])
            if most is not None and len(found) > most:
                yield "  " + tr(
                    "... and {count:,} more; --all lists them.", count=len(found) - most
                )
        yield "\n" + tr("Findings: {count:,}.", count=len(self.findings))


def _is_guessed(source: Source) -> bool:
    documents = source.documents
    return any(each.is_guessed for each in documents) and all(d.spans is None for d in documents)


def _prepared(sources: Mapping[str, Source], settings: CorpusSettings) -> PreparedCorpus:
    if _is_guessed(sources["train"]):  # nothing is wrong with it, but nothing can be prepared
        documents = [document for source in sources.values() for document in source.documents]
        language = settled_language(settings.language, (each.text for each in documents))
        unlabelled = [document for document in documents if document.spans is None]
        return PreparedCorpus(language, {split: [] for split in SPLITS}, unlabelled=unlabelled)
    try:
        return prepare_corpus(sources, settings)
    except TooSmallError as error:
        corpus = prepare_corpus(sources, settings, fill_splits=False)
        corpus.notices.append(error.notice)
        return corpus


def check_corpus(paths: Mapping[str, Sequence[Path]], settings: CorpusSettings) -> CheckReport:
    """Prepare the corpus just as the pipeline would, and look it over."""
    sources = read_splits(paths, settings)
    corpus = _prepared(sources, settings)
    duplicates = duplicates_of(corpus)
    mentions = mentions_of(corpus.documents)
    lengths: dict[str, list[int]] = defaultdict(list)
    for mention in mentions:
        lengths[mention.span.label].append(len(mention.words))
    span_words = {label: _spread(sorted(values)) for label, values in sorted(lengths.items())}
    usual = {label: words["p95"] for label, words in span_words.items()}
    noted = (each for source in sources.values() for each in source.remarks.versions)
    versions = [*noted] or [
        v for each in sources.values() for v in versions_by_file(each.documents)
    ]
    agreement = Agreement(versions)
    return CheckReport(
        {source.path: source.remarks for source in sources.values()},
        corpus_counts(corpus, duplicates),
        span_words,
        [*map(disputed, agreement.disputes()), *findings_of(corpus, mentions, duplicates, usual)],
        agreement.record() if agreement else None,
    )


def _spread(lengths: Sequence[int]) -> dict[str, int]:
    last = len(lengths) - 1
    return {
        "median": lengths[last // 2],
        "p95": lengths[last * 95 // 100],
        "longest": lengths[last],
    }
