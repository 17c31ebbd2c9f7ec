"""Reads CoNLL-U, with the tags in its MISC column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from tagloom.corpus.account import SpanEvent
from tagloom.corpus.formats.options import ReadOptions
from tagloom.corpus.formats.source import bad_input, read_lines, shown
from tagloom.corpus.formats.tokens import TAG, TAG_HELP, TokenText
from tagloom.corpus.model import Document, Span
from tagloom.corpus.tags import OUTSIDE, tags_to_spans
from tagloom.corpus.words import character_span

_TAG_KEYS = ("NE", "NER", "ner", "name")
_WORD_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*\S))?")


@dataclass(frozen=True, slots=True)
class _Token:
    """What stands in the text. Spanish "del" is one token of two words, with a tag for each."""

    form: str
    pos: str
    gap: str
    tags: list[str]
    line: int


def _misc(line: str) -> dict[str, str]:
    pairs = (item.partition("=") for item in line.rstrip().rpartition("\t")[2].split("|"))
    return {key: value for key, _, value in pairs}


def _tag_key(path: Path, options: ReadOptions) -> str | None:
    keys = _TAG_KEYS if options.tag_column is None else (str(options.tag_column),)
    for _, line in read_lines(path, options.encoding):
        if "\t" in line and (found := _misc(line).keys() & keys):
            return min(found)
    if options.tag_column is not None:
        message = f"no word has {keys[0]}= in its last column. Correct --tag-column."
        raise bad_input(path, 0, message)
    return None


def _tokens(path: Path, lines: list[tuple[int, str]], key: str | None) -> list[_Token]:
    tokens: list[_Token] = []
    last_inside, token_tag = -1, OUTSIDE  # of the multiword token, if one is open
    for number, line in lines:
        cells = line.rstrip().split("\t")
        if len(cells) < 10 or not cells[1] or not (identity := _WORD_ID.fullmatch(cells[0])):
            message = "is not CoNLL-U, which has a number, a word and eight more tab-parted cells."
            raise bad_input(path, number, f"{shown(line)} {message} Correct the line.")
        if identity[2] == ".":  # an empty node is not in the text
            continue
        misc = _misc(line)
        tag = misc.get(key, OUTSIDE) if key else OUTSIDE
        if not TAG.fullmatch(tag):
            raise bad_input(path, number, f"{shown(tag)} is not a tag. {TAG_HELP} Correct it.")
        if int(identity[1]) <= last_inside:
            if not tokens[-1].tags:
                tokens[-1] = replace(tokens[-1], pos=cells[3])
            if token_tag == OUTSIDE or not tokens[-1].tags:
                tokens[-1].tags.append(tag if token_tag == OUTSIDE else token_tag)
            continue
        gap = "" if misc.get("SpaceAfter") == "No" else " "
        tokens.append(_Token(cells[1], cells[3], gap, [] if identity[2] else [tag], number))
        last_inside, token_tag = int(identity[3] or -1), tag
    return tokens


def _add_sentence(
    text: TokenText, tokens: list[_Token], widened: list[tuple[int, Span, int]]
) -> None:
    owners = [index for index, token in enumerate(tokens) for _ in token.tags]
    spans = []
    for span in tags_to_spans([tag for token in tokens for tag in token.tags]):
        first, last = owners[span.start], owners[span.end - 1]
        spans.append(Span(first, last + 1, span.label))
        if sum(len(token.tags) for token in tokens[first : last + 1]) > span.end - span.start:
            widened.append((len(text.sentences), spans[-1], tokens[first].line))
    pos = [token.pos for token in tokens]
    text.add(
        [token.form for token in tokens],
        spans,
        tokens[0].line,
        None if set(pos) == {"_"} else pos,
        [token.gap for token in tokens],
        [token.line for token in tokens],
    )


def _documents(
    path: Path, options: ReadOptions, key: str | None
) -> Iterator[tuple[str | None, list[list[_Token]]]]:
    """Each document's given id and its sentences."""
    name: str | None = None
    sentences: list[list[_Token]] = []
    for _, block in groupby(read_lines(path, options.encoding), lambda each: not each[1].strip()):
        words = []
        for number, line in block:
            if new := _NEW_DOCUMENT.match(line):
                if sentences:
                    yield name, sentences
                name, sentences = new[1], []
            elif line.strip() and not line.startswith("#"):
                words.append((number, line))
        if tokens := _tokens(path, words, key):
            sentences.append(tokens)
    if sentences:
        yield name, sentences


def read(path: Path, options: ReadOptions, account: list[SpanEvent]) -> Iterator[Document]:
    key = _tag_key(path, options)
    for number, (name, sentences) in enumerate(_documents(path, options, key), 1):
        text = TokenText(options.language)
        widened: list[tuple[int, Span, int]] = []
        for tokens in sentences:
            _add_sentence(text, tokens, widened)
        blank = Document(name or number, "", file=str(path), line=sentences[0][0].line)
        document = text.document(blank, key is not None, account)
        for index, span, line in widened:
            moved = character_span(text.sentences[index], span)
            reason = "widened to a whole multiword token"
            place = (document.file, line, document.id, moved.start, moved.end)
            phrase = document.text[moved.start : moved.end]
            account.append(SpanEvent(*place, moved.label, phrase, "moved", reason))
        yield document
