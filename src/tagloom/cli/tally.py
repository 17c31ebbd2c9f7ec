"""`tagloom tally`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from tagloom.cli import reading


def tally(
    tagged: Annotated[Path, Argument(metavar="TAGGED", help="What `tag` wrote, or a corpus.")],
    by: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Count by a column, or by DATE:year or DATE:month too."),
    ] = None,
    pair: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="Two labels to pair; by default, the two that meet most."),
    ] = None,
    words: Annotated[
        bool, Option("--words", help="Count the words inside spans, where phrases are long.")
    ] = False,
    top: Annotated[int, Option(min=1, max=200, help="Phrases to show for each label.")] = 10,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="NAME", help="Write NAME.html and NAME.xlsx.")
    ] = None,
    glossary: Annotated[
        Path | None, Option(help="Terms with preferred forms; by default, the project's.")
    ] = None,
    model: Annotated[
        Path | None, Option(help="The model that tagged it, where `tag -o` did not write it.")
    ] = None,
    date_format: Annotated[str | None, Option(help="Such as %d/%m/%Y.")] = None,
    encoding: reading.Encoding = "utf-8",
    language: reading.Language = "auto",
) -> None:
    """Count the commonest phrases of each label, and write a page and a workbook of them."""
    from tagloom.answers.run import Question, tally_file
    from tagloom.core.layout import Layout
    from tagloom.corpus.settings import CorpusSettings
    from tagloom.formats.glossary import read_synonyms
    from tagloom.tagging.manifest import read_manifest
    from tagloom.tagging.receipt import Receipt

    options, glossary_encoding = reading.read_options(encoding, language, {}), encoding
    if glossary is None and Layout().part("corpus").is_file():
        corpus = CorpusSettings.load(Layout().part("corpus"))
        if "glossary" in corpus.files:
            glossary, glossary_encoding = Path(corpus.files["glossary"]), corpus.encoding
    synonyms = read_synonyms(glossary, glossary_encoding) if glossary else []
    receipt = Receipt.of(read_manifest(model)) if model else Receipt.beside(tagged)
    question = Question(by or (), pair or (), top, date_format, synonyms, words)
    echo("\n".join(tally_file(tagged, options, question, receipt, output)))
