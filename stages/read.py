"""Read one of a corpus's files or folders, whatever its format."""

from pathlib import Path

from stages._stage import run, settings
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import read_sources, save_sources


def main(section: str, split: str) -> None:
    sources = read_sources(settings(CorpusSettings, section), split)
    save_sources(Path("out/read") / f"{section}-{split}", sources)
    for source in sources.values():
        print(f"{source.path}: {len(source.documents):,} documents, read as {source.format}")


if __name__ == "__main__":
    run(main)
