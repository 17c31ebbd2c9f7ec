"""Read one of a corpus's files or folders, whatever its format."""

from pathlib import Path

from stages._stage import run, settings
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import read_sources, reworded, save_sources
from tagloom.errors import TagloomError


def main(section: str, split: str) -> None:
    def key_of(flag: str) -> str:
        key = flag.removeprefix("--").replace("-", "_").replace("from", "format")
        return f"{section}.{key} (params.yaml)"

    try:
        sources = read_sources(settings(CorpusSettings, section), split)
    except TagloomError as error:
        raise reworded(error, key_of) from None
    save_sources(Path("out/read") / f"{section}-{split}", sources)
    for source in sources.values():
        print(f"{source.path}: {len(source.documents):,} documents, read as {source.format}")


if __name__ == "__main__":
    run(main)
