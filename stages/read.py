"""Read one of a corpus's files or folders, whatever its format."""

import logging
from pathlib import Path

from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import read_sources, save_sources
from tagloom.errors import Option, as_key, options_named
from tagloom.files import write_json
from tagloom.glossary.table import read_glossary
from tagloom.glossary.terms import GLOSSARY_FILE
from tagloom.layout import Layout
from tagloom.translation import tr


def main(project: Layout, section: str, split: str) -> None:
    def key_of(option: Option) -> str:
        return f"{as_key(option, section)} (params.yaml)"

    settings, folder = (
        CorpusSettings.load(project.part(section)),
        project.read / f"{section}-{split}",
    )
    with options_named(key_of):
        if split == "glossary":
            terms = read_glossary(Path(settings.files["glossary"]), settings.encoding)
            write_json(folder / GLOSSARY_FILE, terms)
            return
        sources = read_sources(settings, split)
    save_sources(folder, sources)
    for source in sources.values():
        name = tr("{path}, {count:,} documents", path=source.path, count=len(source.documents))
        logging.getLogger("tagloom").info("\n".join(source.remarks.lines(name, key_of)))
