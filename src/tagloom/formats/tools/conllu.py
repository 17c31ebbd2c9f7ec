"""Reads CoNLL-U, with the tags in its MISC column, and CoNLL-U Plus, with columns of its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.containers.conll import DocumentStart, WordRow
from tagloom.formats.containers.files import bad_input, name_of, read_lines, shown
from tagloom.formats.mapping.mappings import TagKeys
from tagloom.formats.mapping.tag_columns import Block, blocks_of
from tagloom.formats.mapping.tag_spelling import Spelling, holds_typed_tags, not_a_tag
from tagloom.formats.mapping.tokens import TokenText
from tagloom.formats.options import is_number, listed
from tagloom.formats.reading import Reading
from tagloom.text.document import Document
from tagloom.text.tags import OUTSIDE

NAMED_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_TAG_KEYS = ("NE", "NER", "name", "ner")
_NOT_LABELS = ("BunsetuBILabel", "LUWBILabel", "Chunk", "ChunkId")  # phrase edges in treebanks
_WORD_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*\S))?")


@dataclass(slots=True)
class _Token:
    """What stands in the text. Spanish "del" is one token of two words, with a tag for each."""

    form: str
    pos: str
    gap: str
    line: int
    words: list[dict[str, str]]  # each one's tags, by key


def _column_names(path: Path, encoding: str) -> Sequence[str]:
    for _, line in islice(read_lines(path, encoding), 1):
        if found := NAMED_COLUMNS.match(line):
            return found[1].split()
    return _COLUMNS


def _values(names: Sequence[str], cells: Sequence[str]) -> dict[str, str]:
    """What may be tags: the keys of MISC, and any column beyond the usual ten."""
    values = {}
    if names is not _COLUMNS:
        values = {n: cell for n, cell in zip(names, cells, strict=False) if n not in _COLUMNS}
    if "MISC" in names:
        misc = cells[-1] if names is _COLUMNS else cells[names.index("MISC")]
        values |= {key: value for key, _, value in (e.partition("=") for e in misc.split("|"))}
    return values


def _propose(path: Path, names: Sequence[str], reading: Reading) -> TagKeys:
    options = reading.options
    wanted = [
        names[int(k) - (int(k) > 0)] if is_number(k) and abs(int(k)) <= len(names) else k
        for k in listed(options.tag_column)
    ]
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for number, line in read_lines(path, options.encoding):
        if len(cells := line.rstrip().split("\t")) >= len(names):
            for key, value in _values(names, cells).items():
                if len(found[key]) <= 2000:
                    found[key][value] += 1
        if number % 2000 == 0 and found.keys() & (wanted or _TAG_KEYS):
            break
    tagged = [k for k in found if k not in _NOT_LABELS and holds_typed_tags(found[k])]
    usual = [key for key in _TAG_KEYS if key in found][:1] or tagged
    keys = reading.choose("tag_column", usual, tagged, found, (path, 0), wanted)
    if not wanted and (others := [key for key in tagged if key not in keys]):
        reading.notify("other_tags", others=", ".join(others), option="tag_column")
    for key in (key for key in found if key not in (*keys, *_NOT_LABELS)):
        if key in tagged or re.search(r"(?i)entit|(^|:)ner?$", key):
            cause = tr(
                "the spans seem to be under {key}. If they are tags such as B-Part, read them with "
                "{option}."
            )
            reading.suspect(bad_input(path, 0, cause, key=key, option=Option("tag_column", key)))
    return TagKeys({key: Spelling(found[key]) for key in keys})


def _rows(path: Path, encoding: str) -> Iterator[WordRow]:
    for number, line in read_lines(path, encoding):
        if new := _NEW_DOCUMENT.match(line):
            yield number, DocumentStart(new[1])
        elif not line.startswith("#"):
            yield number, line.rstrip().split("\t") if line.strip() else []


def _tokens(path: Path, block: Block, names: Sequence[str], mapping: TagKeys) -> list[_Token]:
    tokens: list[_Token] = []
    form, pos = (names.index(name) if name in names else None for name in ("FORM", "UPOS"))
    last_inside, token_tags = -1, dict[str, str]()  # of the multiword token, if one is open
    for line, cells in zip(block.lines, block.rows, strict=True):
        identity = _WORD_ID.fullmatch(cells[0] if names[0] == "ID" else "1")
        if len(cells) < len(names) or form is None or not cells[form] or not identity:
            cause = tr(
                "{line} is not CoNLL-U, which has a number and a word in {count} tab-parted "
                "cells. Correct the line."
            )
            raise bad_input(path, line, cause, line=shown("\t".join(cells)), count=len(names))
        if identity[2] == ".":  # an empty node is not in the text
            continue
        values, tags = _values(names, cells), {}
        for key, spelling in mapping.tags.items():
            if (tag := spelling[values.get(key, OUTSIDE)]) is None:
                raise not_a_tag(path, line, values[key])
            tags[key] = tag
        part_of_speech = "_" if pos is None else cells[pos]
        if int(identity[1]) > last_inside:
            gap = "" if values.get("SpaceAfter") == "No" else " "
            tokens.append(
                _Token(cells[form], part_of_speech, gap, line, [tags] * (not identity[2]))
            )
            last_inside, token_tags = int(identity[3] or -1), tags
            continue
        # A multiword token's own tags, where it has any, stand for those of all its words.
        token, is_untagged = tokens[-1], set(token_tags.values()) <= {OUTSIDE}
        token.pos = token.pos if token.words else part_of_speech
        if is_untagged or not token.words:
            token.words.append(tags if is_untagged else token_tags)
    return tokens


def _add_sentence(text: TokenText, tokens: Sequence[_Token], keys: Iterable[str]) -> None:
    pos = [token.pos for token in tokens]
    text.add(
        [token.form for token in tokens],
        {key: [word[key] for token in tokens for word in token.words] for key in keys},
        [token.line for token in tokens],
        None if set(pos) == {"_"} else pos,
        [token.gap for token in tokens],
        [index for index, token in enumerate(tokens) for _ in token.words],
    )


def read(path: Path, reading: Reading) -> Iterator[Document]:
    names = _column_names(path, reading.options.encoding) or _COLUMNS
    mapping = _propose(path, names, reading)
    reading.explain(*mapping.describe())
    blocks = blocks_of(_rows(path, reading.options.encoding))
    for number, (start, group) in enumerate(groupby(blocks, lambda each: each.document), 1):
        text = TokenText(reading)
        for tokens in filter(None, (_tokens(path, each, names, mapping) for each in group)):
            _add_sentence(text, tokens, mapping.tags)
        if text.sentences:
            place = name_of(path), text.sentences[0].line
            yield text.builder(start.name or number, *place, {}, bool(mapping.tags)).build()
