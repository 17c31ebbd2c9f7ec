"""What to fix in a corpus before training: each finding has a file, a line and a next step."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from tagloom.corpus.describe import corpus_counts, count_lines, duplicates_of
from tagloom.corpus.findings import ADVICE, Finding, findings_of, mentions_of
from tagloom.corpus.prepare import prepare_corpus
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import Source, read_sources
from tagloom.corpus.splitting import TooSmallError

FORMAT_VERSION = 1


@dataclass(frozen=True)
class CheckReport:
    formats: Mapping[str, str]  # by path
    counts: Mapping[str, Any]
    span_words: Mapping[str, Mapping[str, int]]  # by label
    findings: Sequence[Finding]

    def record(self) -> dict[str, Any]:
        findings = [asdict(each) | {"advice": ADVICE[each.kind]} for each in self.findings]
        details = {"span_words": self.span_words, "findings": findings}
        return {"version": FORMAT_VERSION, "formats": self.formats, **self.counts, **details}

    def lines(self, most: int | None) -> Iterator[str]:
        """`most` is how many findings of each kind to show."""
        yield from (f"{path}: read as {name}" for path, name in self.formats.items())
        yield f"Language: {self.counts['language']}"
        yield from count_lines(self.counts)
        yield "\n   spans               words in a span"
        yield "   train    dev   test  median  95%  longest  label"
        for label, count in self.counts["labels"].items():
            words = self.span_words[label]
            yield (
                f"{count['train']:8}{count['dev']:7}{count['test']:7}"
                f"{words['median']:8}{words['p95']:5}{words['longest']:9}  {label}"
            )
        by_kind = defaultdict(list)
        for finding in self.findings:
            by_kind[finding.kind].append(finding)
        for kind, found in by_kind.items():
            yield f"\n{kind.capitalize()} ({len(found):,}). {ADVICE[kind]}"
            yield from (f"  {finding}" for finding in found[:most])
            if most is not None and len(found) > most:
                yield f"  ... and {len(found) - most:,} more; --all lists them."
        yield f"\nFindings: {len(self.findings):,}."


def check_corpus(settings: CorpusSettings) -> CheckReport:
    """Prepare the corpus just as the pipeline would, and look it over."""
    sources: dict[str, Source] = {}
    for split in settings.files:
        sources |= read_sources(settings, split)
    try:
        corpus = prepare_corpus(sources, settings)
    except TooSmallError as error:
        corpus = prepare_corpus(sources, settings, fill_splits=False)
        corpus.notices.append(str(error))
    duplicates = duplicates_of(corpus)
    mentions = mentions_of(corpus.documents)
    lengths: dict[str, list[int]] = defaultdict(list)
    for mention in mentions:
        lengths[mention.span.label].append(len(mention.words))
    span_words = {label: _spread(sorted(values)) for label, values in sorted(lengths.items())}
    usual = {label: words["p95"] for label, words in span_words.items()}
    return CheckReport(
        {source.path: source.format for source in sources.values()},
        corpus_counts(corpus, duplicates),
        span_words,
        list(findings_of(corpus, mentions, duplicates, usual)),
    )


def _spread(lengths: Sequence[int]) -> dict[str, int]:
    last = len(lengths) - 1
    return {
        "median": lengths[last // 2],
        "p95": lengths[last * 95 // 100],
        "longest": lengths[last],
    }
