"""Reads CoNLL-U, with the tags in its MISC column, and CoNLL-U Plus, with columns of its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from pathlib import Path

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, name_of, read_lines, shown
from tagloom.formats.mapping.tag_spelling import TAG_HELP, Spelling, holds_typed_tags, spans_of
from tagloom.formats.mapping.tokens import TokenText
from tagloom.formats.options import ReadOptions, is_number, listed
from tagloom.formats.reading import Reading
from tagloom.text.account import SpanEvent
from tagloom.text.document import Document, Span
from tagloom.text.tags import OUTSIDE
from tagloom.text.words import character_span

NAMED_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_TAG_KEYS = ("NE", "NER", "name", "ner")
_NOT_LABELS = ("BunsetuBILabel", "LUWBILabel", "Chunk", "ChunkId")  # phrase edges in treebanks
_WORD_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*\S))?")


@dataclass(frozen=True, slots=True)
class _Token:
    """What stands in the text. Spanish "del" is one token of two words, with a tag for each."""

    form: str
    pos: str
    gap: str
    tags: list[tuple[str, ...]]  # for each word, its tag in each layer
    line: int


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


def _layers(path: Path, names: Sequence[str], reading: Reading) -> dict[str, Spelling]:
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
    if absent := [key for key in wanted if key not in found]:
        cause = tr("no word has {key}= in its last column. Correct {option}.")
        raise bad_input(path, 0, cause, key=absent[0], option=Option("tag_column"))
    tagged = [k for k in found if k not in _NOT_LABELS and holds_typed_tags(found[k])]
    keys = wanted or [key for key in _TAG_KEYS if key in found][:1] or tagged
    if len(keys) > 1 and not wanted:
        offers = [Option("tag_column", each) for each in (*keys, ",".join(keys))]
        raise bad_input(path, 0, tr("several keys hold tags. Choose with {offers}."), offers=offers)
    if not wanted and (others := [key for key in tagged if key not in keys]):
        reading.notify("other_tags", others=", ".join(others), option="tag_column")
    for key in (key for key in found if key not in (*keys, *_NOT_LABELS)):
        if key in tagged or re.search(r"(?i)entit|(^|:)ner?$", key):
            cause = tr(
                "the spans seem to be under {key}. If they are tags such as B-Part, read them with "
                "{option}."
            )
            reading.suspect(bad_input(path, 0, cause, key=key, option=Option("tag_column", key)))
    if keys:
        reading.explain("tags_under", keys=", ".join(keys))
    return {key: Spelling(found[key]) for key in keys}


def _word_tags(
    path: Path, number: int, values: Mapping[str, str], layers: Mapping[str, Spelling]
) -> tuple[str, ...]:
    tags = []
    for key, spelling in layers.items():
        if (tag := spelling[values.get(key, OUTSIDE)]) is None:
            message = tr(
                "{tag} is not a tag. {help} Correct it.", tag=shown(values[key]), help=tr(TAG_HELP)
            )
            raise bad_input(path, number, message)
        tags.append(tag)
    return tuple(tags)


def _tokens(
    path: Path, lines: list[tuple[int, str]], names: Sequence[str], layers: Mapping[str, Spelling]
) -> list[_Token]:
    tokens: list[_Token] = []
    form, pos = (names.index(name) if name in names else None for name in ("FORM", "UPOS"))
    last_inside, token_tags = -1, tuple[str, ...]()  # of the multiword token, if one is open
    for number, line in lines:
        cells = line.rstrip().split("\t")
        identity = _WORD_ID.fullmatch(cells[0] if names[0] == "ID" else "1")
        if len(cells) < len(names) or form is None or not cells[form] or not identity:
            raise bad_input(
                path,
                number,
                tr(
                    "{line} is not CoNLL-U, which has a number and a word in {count} tab-parted "
                    "cells. Correct the line.",
                    line=shown(line),
                    count=len(names),
                ),
            )
        if identity[2] == ".":  # an empty node is not in the text
            continue
        values = _values(names, cells)
        tags = _word_tags(path, number, values, layers)
        part_of_speech = "_" if pos is None else cells[pos]
        if int(identity[1]) <= last_inside:
            if not tokens[-1].tags:
                tokens[-1] = replace(tokens[-1], pos=part_of_speech)
            is_untagged = set(token_tags) <= {OUTSIDE}
            if is_untagged or not tokens[-1].tags:
                tokens[-1].tags.append(tags if is_untagged else token_tags)
            continue
        gap = "" if values.get("SpaceAfter") == "No" else " "
        tokens.append(
            _Token(cells[form], part_of_speech, gap, [] if identity[2] else [tags], number)
        )
        last_inside, token_tags = int(identity[3] or -1), tags
    return tokens


def _add_sentence(
    text: TokenText, tokens: list[_Token], keys: Sequence[str], options: ReadOptions
) -> list[tuple[Span, int]]:
    """Returns the spans that were widened to whole tokens, with their lines."""
    owners = [index for index, token in enumerate(tokens) for _ in token.tags]
    by_word = [tags for token in tokens for tags in token.tags]
    layers = {key: [tags[at] for tags in by_word] for at, key in enumerate(keys)}
    spans, widened = [], []
    for span in spans_of(layers, options):
        first, last = owners[span.start], owners[span.end - 1]
        spans.append(replace(span, start=first, end=last + 1))
        if sum(len(token.tags) for token in tokens[first : last + 1]) > span.end - span.start:
            widened.append((Span(first, last + 1, span.label), tokens[first].line))
    pos = [token.pos for token in tokens]
    text.add(
        [token.form for token in tokens],
        spans,
        tokens[0].line,
        None if set(pos) == {"_"} else pos,
        [token.gap for token in tokens],
        [token.line for token in tokens],
    )
    return [(character_span(text.sentences[-1], span), line) for span, line in widened]


def _documents(
    path: Path, encoding: str, names: Sequence[str], layers: Mapping[str, Spelling]
) -> Iterator[tuple[str | None, list[list[_Token]]]]:
    """Each document's given id and its sentences."""
    name: str | None = None
    sentences: list[list[_Token]] = []
    for _, block in groupby(read_lines(path, encoding), lambda each: not each[1].strip()):
        words = []
        for number, line in block:
            if new := _NEW_DOCUMENT.match(line):
                if sentences:
                    yield name, sentences
                name, sentences = new[1], []
            elif line.strip() and not line.startswith("#"):
                words.append((number, line))
        if tokens := _tokens(path, words, names, layers):
            sentences.append(tokens)
    if sentences:
        yield name, sentences


def read(path: Path, reading: Reading) -> Iterator[Document]:
    options = reading.options
    names = _column_names(path, options.encoding) or _COLUMNS
    layers = _layers(path, names, reading)
    documents = _documents(path, options.encoding, names, layers)
    for number, (name, sentences) in enumerate(documents, 1):
        text = TokenText(options.language)
        widened = [
            e for tokens in sentences for e in _add_sentence(text, tokens, [*layers], options)
        ]
        blank = Document(name or number, "", file=name_of(path), line=sentences[0][0].line)
        document = text.document(blank, bool(layers), reading.account)
        for span, line in widened:
            place = (document.file, line, document.id, span.start, span.end)
            phrase = document.text[span.start : span.end]
            reading.account.append(SpanEvent(*place, span.label, phrase, "moved", "widened"))
        yield document
