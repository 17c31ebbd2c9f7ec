"""Read one of a corpus's files or folders, whatever its format."""

import logging
from collections.abc import Iterable
from pathlib import Path

from tagloom.core.errors import Option, as_key, options_named
from tagloom.core.files import write_json
from tagloom.core.layout import Layout
from tagloom.core.translation import tr
from tagloom.corpus.added import ADDED
from tagloom.corpus.archive import ARCHIVE, SAMPLE_FILE, SIZE_FILE, archive_documents, draw
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import added_source, read_sources, save_sources
from tagloom.formats.glossary import read_glossary
from tagloom.text.document import Document
from tagloom.text.glossary import GLOSSARY_FILE
from tagloom.text.store import save_documents


def _read_archive(documents: Iterable[Document], folder: Path) -> None:
    characters = 0

    def counted(document: Document) -> Document:
        nonlocal characters
        characters += len(document.text)
        return document

    save_documents(folder / SAMPLE_FILE, draw(map(counted, documents)))
    write_json(folder / SIZE_FILE, characters)


def main(project: Layout, section: str, split: str) -> None:
    def key_of(option: Option) -> str:
        place = f"{section}.{ARCHIVE}" if split == ARCHIVE else section
        return f"{as_key(option, place)} (params.yaml)"

    settings, folder = (
        CorpusSettings.load(project.part(section)),
        project.read / f"{section}-{split}",
    )
    with options_named(key_of):
        if split == "glossary":
            terms = read_glossary(Path(settings.files["glossary"]), settings.encoding)
            write_json(folder / GLOSSARY_FILE, terms)
            return
        if split == ARCHIVE:
            options = settings.archive_options(settings.language)
            _read_archive(archive_documents(Path(settings.files[ARCHIVE]), options), folder)
            return
        sources = (
            {ADDED: added_source(settings)} if split == ADDED else read_sources(settings, split)
        )
    save_sources(folder, sources)
    for source in sources.values():
        name = tr("{path}, {count:,} documents", path=source.path, count=len(source.documents))
        logging.getLogger("tagloom").info("\n".join(source.remarks.lines(name, key_of)))
