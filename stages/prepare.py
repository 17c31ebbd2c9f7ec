"""Choose labels, split and segment both corpora, and report on spans and duplicates."""

from pathlib import Path

from stages._stage import run, settings
from tagloom.corpus.describe import count_lines, save_corpus, save_report
from tagloom.corpus.prepare import PreparedCorpus, prepare_corpus
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import Source, load_sources
from tagloom.errors import TagloomError

REPORT = Path("reports/corpus")


def prepared(section: str) -> PreparedCorpus:
    corpus = settings(CorpusSettings, section)
    sources: dict[str, Source] = {}
    for split in corpus.files:
        sources |= load_sources(Path("out/read") / f"{section}-{split}")
    try:
        return prepare_corpus(sources, corpus, fill_splits=section == "corpus")
    except TagloomError as error:
        raise TagloomError(f"params.yaml, `{section}`: {error}") from None


def main() -> None:
    corpus, other = prepared("corpus"), prepared("other")
    if not corpus.documents:
        raise TagloomError("params.yaml names no corpus. Set corpus.files.train.")
    save_corpus(Path("out/corpus/a"), corpus)
    save_corpus(Path("out/corpus/b"), other)
    summary = save_report(REPORT, corpus, other)
    for name, title in (("a", "Corpus"), ("b", "Other corpus")):
        if counts := summary[name]:
            print(f"{title} ({counts['language']})", *count_lines(counts), sep="\n  ")
    print(f"Each span moved or left out, and each duplicate, is listed in {REPORT}.")


if __name__ == "__main__":
    run(main)
