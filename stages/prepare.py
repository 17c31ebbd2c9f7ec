"""Chooses labels, splits and segments both corpora, and reports on spans and duplicates."""

import logging

from tagloom.core.code import in_recorded_locale
from tagloom.core.errors import TagloomError
from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.core.translation import tr
from tagloom.corpus.added import ADDED, no_labels_yet
from tagloom.corpus.archive import ARCHIVE, SAMPLE_FILE, draw
from tagloom.corpus.describe import count_lines, notice_lines, save_corpus, save_report
from tagloom.corpus.prepare import PreparedCorpus, prepare_corpus
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import Source, load_sources
from tagloom.text.document import SPLITS
from tagloom.text.glossary import GLOSSARY_FILE
from tagloom.text.store import load_documents, save_documents

log = logging.getLogger("tagloom")


def prepared(project: Layout, section: str, corpus: CorpusSettings) -> PreparedCorpus:
    sources: dict[str, Source] = {}
    for split in (each for each in corpus.files if each in (*SPLITS, ADDED)):
        sources |= load_sources(project.read / f"{section}-{split}")
    if section == "corpus" and not any(each.documents for each in sources.values()):
        raise TagloomError(no_labels_yet())
    try:
        return prepare_corpus(sources, corpus, fill_splits=section == "corpus")
    except TagloomError as error:
        raise TagloomError(f"params.yaml, `{section}`: {error}") from None


def main(project: Layout) -> None:
    own, second = (CorpusSettings.load(project.part(each)) for each in ("corpus", "other"))
    corpus = prepared(project, "corpus", own)
    other = prepared(project, "other", second.model_copy(update={"layers": 1}))  # sharing is flat
    glossary = project.read / "corpus-glossary" / GLOSSARY_FILE
    save_corpus(project.corpus, corpus, read_json(glossary) if "glossary" in own.files else None)
    save_corpus(project.other, other)
    sample = project.read / f"corpus-{ARCHIVE}" / SAMPLE_FILE
    archive = load_documents(sample) if "archive" in own.files else []
    save_documents(project.sample, draw([*corpus.unlabelled, *archive]))
    with in_recorded_locale(project):
        summary = save_report(project.corpus_report, corpus, other)
    for name, title in (("a", tr("Corpus")), ("b", tr("Other corpus"))):
        if counts := summary[name]:
            notices = notice_lines(counts)
            log.info(
                "\n  ".join([f"{title} ({counts['language']})", *count_lines(counts), *notices])
            )
            spans = counts["spans"]
            if spans["moved"] or spans["left_out"]:
                listed = project.corpus_report / "spans.csv"
                log.warning(
                    tr(
                        "{title}: of {read:,} spans, {moved:,} were moved and {left_out:,} left "
                        "out; see {listed}.",
                        title=title,
                        read=spans["read"],
                        moved=spans["moved"],
                        left_out=spans["left_out"],
                        listed=listed,
                    )
                )
            for notice in notices:
                log.warning(notice)
