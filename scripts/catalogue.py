"""Brings ja.po up to date with the source, and lists the messages that lack a translation.

Run it as `python -m scripts.catalogue`, then fill in each empty `msgstr`.
"""

import io
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po
from jinja2.ext import babel_extract
from ruamel.yaml import YAML

from scripts.reference import every_command
from tagloom.core.wording import TEMPLATES, TERMS

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "src/tagloom"
JAPANESE = PACKAGE / "core/locales/ja.po"
KEYWORDS = {"tr": (1,), "trn": (1, 2), "marked": (1,)}
# Babel's own header has dates, which would change at every run.
HEADER = r"""# Tagloom's messages in Japanese. `python -m scripts.catalogue` keeps the list current.
# A language model wrote this translation, and no person has checked it.
msgid ""
msgstr ""
"Language: ja\n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=utf-8\n"
"Content-Transfer-Encoding: 8bit\n"
"Plural-Forms: nplurals=1; plural=0;\n"

"""

English = str | tuple[str, str]  # a pair is for one and for several


def source_files() -> list[Path]:
    return sorted([*PACKAGE.rglob("*.py"), *(ROOT / "stages").glob("*.py")])


def _in_calls() -> Iterator[English]:
    for method, paths in (("python", source_files()), (babel_extract, PACKAGE.rglob("*.html"))):
        for path in paths:
            # Or Jinja would pass over a template that does not parse.
            found = extract_from_file(method, path, KEYWORDS, options={"silent": "false"})
            yield from (message for _, message, _, _ in found)


def _step_titles() -> Iterator[str]:
    for entry in YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"].values():
        stage = entry.get("do", entry)
        yield from filter(None, [stage.get("desc"), stage.get("meta", {}).get("phase")])


def _help_texts() -> Iterator[str]:
    for _, command in every_command():
        yield from (each.help for each in (command, *command.params))


def gathered() -> set[English]:
    return {*_in_calls(), *TEMPLATES.values(), *TERMS, *_step_titles(), *_help_texts()}


def stored() -> Catalog:
    with JAPANESE.open("rb") as stream:
        return read_po(stream)


def translation(message: Message) -> str:
    return message.string[0] if isinstance(message.string, tuple | list) else message.string


def main() -> None:
    known = {each.id: translation(each) for each in stored()}
    catalogue = Catalog("ja")
    for english in gathered():
        japanese = known.get(english, "")
        catalogue.add(english, japanese if isinstance(english, str) else (japanese,)).flags.clear()
    body = io.BytesIO()
    write_po(body, catalogue, width=0, no_location=True, omit_header=True, sort_output=True)
    JAPANESE.write_bytes(HEADER.encode() + body.getvalue().rstrip() + b"\n")
    if lacking := sorted(repr(each.id) for each in catalogue if not translation(each)):
        print("\n".join(lacking))
        sys.exit(f"Messages that lack a translation: {len(lacking)}.")


if __name__ == "__main__":
    main()
