"""Documents from sentences of words and tags, whatever file they were columns of."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, name_of, shown
from tagloom.formats.mapping.span_items import is_guess_key
from tagloom.formats.mapping.tag_spelling import (
    NO_TAG,
    TAG_HELP,
    Spelling,
    are_chunks,
    choose_layers,
    holds_typed_tags,
    may_hold_tags,
    spans_of,
)
from tagloom.formats.mapping.tokens import TokenText
from tagloom.formats.options import is_number, listed
from tagloom.formats.reading import Reading
from tagloom.text.document import Document
from tagloom.text.tags import OUTSIDE

_BRACKET = re.compile(r"\(\w+\*")
_STOPS = frozenset([".", "!", "?", "。", "．", "！", "？"])
_CLOSERS = frozenset([*")]”’」』）", *_STOPS])
_LONGEST_SENTENCE = 250
_MOST_PARTS_OF_SPEECH = 400


@dataclass(frozen=True, slots=True)
class Block:
    """A sentence's rows, by line. A new `document` value starts a document."""

    lines: list[int]
    rows: list[list[str]]
    document: tuple[int, str | None, bool]  # its place, its given id, and whether it is guessed


@dataclass(frozen=True, slots=True)
class Roles:
    """Columns count from 0."""

    word: int = 0
    pos: int | None = None
    tags: Mapping[int, Spelling] = field(default_factory=dict)
    is_guessed: bool = False
    unbroken: bool = False  # nothing marks where a sentence ends


def _named_column(path: Path, choice: str, names: Sequence[str], word: int, width: int) -> int:
    folded = [name.strip().casefold() for name in names]
    index = -1
    if choice.casefold() in folded:
        index = folded.index(choice.casefold())
    elif is_number(choice):
        index = int(choice) - 1 if int(choice) > 0 else width + int(choice)
    if not 0 <= index < width or index == word:
        raise bad_input(
            path,
            0,
            tr(
                "{option} is not a tag column; the file has {width} columns. Give a number from 2, "
                "or -1 for the last."
            ),
            option=Option("tag_column", choice),
            width=width,
        )
    return index


def _numbers(indexes: Iterable[int]) -> str:
    return ",".join(str(index + 1) for index in indexes)


def count_columns(rows: Sequence[Sequence[str]], width: int) -> list[Counter[str]]:
    return [Counter([row[at] for row in rows if at < len(row)]) for at in range(min(width, 100))]


def find_roles(
    path: Path,
    rows: Sequence[Sequence[str]],
    counts: Sequence[Counter[str]],
    names: Sequence[str],
    word: int,
    main: int | None,
    reading: Reading,
) -> Roles:
    """From a sample of the rows. `main` is the column of tags to read if none is named."""
    options = reading.options
    width = len(counts)
    spellings = {at: Spelling(counts[at], options.tag_names) for at in range(width) if at != word}
    after = [at for at in range(width) if at > word or ((names or options.text_key) and at != word)]
    guessed = {at for at, name in enumerate(names) if is_guess_key(name)}
    tagged = [at for at in after if holds_typed_tags(counts[at], options.tag_names)]
    chosen = [_named_column(path, name, names, word, width) for name in listed(options.tag_column)]
    if not chosen and (main := max(tagged, default=None) if main is None else main) is not None:
        rivals = [at for at in tagged if OUTSIDE in counts[at] or "" in counts[at]]
        rivals = [at for at in rivals if at not in guessed]
        rivals = [
            at
            for at in rivals
            if at == main
            or not are_chunks(filter(None, map(spellings[at].__getitem__, counts[at])))
        ]
        layers = (
            {
                at: [(spellings[at][row[at]] if at < len(row) else None) or OUTSIDE for row in rows]
                for at in sorted({main, *rivals})
            }
            if set(rivals) - {main}
            else {main: []}
        )
        chosen, others = choose_layers(layers, main, options)
        if told := [at for at in tagged if at not in chosen]:
            reading.notify("other_tag_columns", numbers=_numbers(told), option="tag_column")
        if others:
            cause = tr(
                "column {main} has no spans, but column {others} has. Read it with {option}."
            )
            values = {"main": main + 1, "option": Option("tag_column", _numbers(others))}
            reading.suspect(bad_input(path, 0, cause, others=_numbers(others), **values))
    elif chosen:
        _suspect_another(path, [at for at in tagged if at not in chosen], reading)
    else:
        _suspect_unnamed_tags(path, {at: counts[at] for at in after}, reading)
    if chosen:
        reading.explain("columns", words=word + 1, tags=_numbers(chosen))
    has_pos = word + 1 < min(chosen or [width]) and _is_pos(counts[word + 1], counts[word])
    tags = {at: spellings[at] for at in chosen}
    return Roles(word, word + 1 if has_pos else None, tags, not guessed.isdisjoint(chosen))


def _suspect_another(path: Path, tagged: Sequence[int], reading: Reading) -> None:
    if tagged and not reading.options.one_layer:
        cause = tr(
            "the column that was named has no spans, but another has. Read it with {option}."
        )
        reading.suspect(bad_input(path, 0, cause, option=Option("tag_column", tagged[-1] + 1)))


def _suspect_unnamed_tags(path: Path, counts: Mapping[int, Counter[str]], reading: Reading) -> None:
    for at, count in reversed(list(counts.items())):
        if example := next(filter(_BRACKET.fullmatch, count), None):
            cause = tr(
                "column {number} seems to mark spans with brackets, such as {example}. Those are "
                "not read. {help}",
                number=at + 1,
                example=shown(example),
                help=tr(TAG_HELP),
            )
            reading.suspect(bad_input(path, 0, cause))
        elif may_hold_tags(count):
            cause = tr(
                "column {number} seems to hold tags, such as {example}. Read it with {option}."
            )
            option = Option("tag_column", at + 1)
            if all(map(str.isdecimal, count)):
                cause = tr(
                    "column {number} seems to hold numbered tags. Name them from 0 up, as in "
                    "{option}."
                )
                option = Option("tag_names", "O,B-PER,I-PER")
            example = shown(count.most_common(2)[1][0])
            reading.suspect(
                bad_input(path, 0, cause, number=at + 1, example=example, option=option)
            )


def _is_pos(column: Counter[str], words: Counter[str]) -> bool:
    if column.keys() <= {NO_TAG, "-", ""} or all(map(Spelling(Counter()).__getitem__, column)):
        return False
    is_lemma = (column & words).total() * 2 > words.total()
    return len(column) <= _MOST_PARTS_OF_SPEECH and not is_lemma and not holds_typed_tags(column)


def _column(path: Path, block: Block, index: int) -> list[str]:
    try:
        return [row[index] for row in block.rows]
    except IndexError:
        line, row = next(r for r in zip(block.lines, block.rows, strict=True) if len(r[1]) <= index)
        message = tr(
            "{row} has only {count} of the file's columns. Add what is missing, or remove the "
            "line.",
            row=shown(" ".join(row)),
            count=len(row),
        )
        raise bad_input(path, line, message) from None


def _tags(path: Path, block: Block, cells: list[str], spelling: Spelling) -> list[str]:
    tags = [tag for cell in cells if (tag := spelling[cell])]
    if len(tags) < len(cells):
        line, cell = next(e for e in zip(block.lines, cells, strict=True) if not spelling[e[1]])
        if spelling.numbered:
            cause = tr("the tag {cell} has no name. List them all, from 0 up, with {option}.")
            raise bad_input(path, line, cause, cell=shown(cell), option=Option("tag_names"))
        cause = tr("{cell} is not a tag. {help} Correct it, or name another column with {option}.")
        option = Option("tag_column")
        raise bad_input(path, line, cause, cell=shown(cell), help=tr(TAG_HELP), option=option)
    return tags


def _sentences(path: Path, block: Block, roles: Roles, reading: Reading) -> Iterator[Block]:
    """Cuts after a full stop, or at a great length, but never inside a span."""
    words = _column(path, block, roles.word)
    layers = [_tags(path, block, _column(path, block, at), s) for at, s in roles.tags.items()]
    start, stopped = 0, False
    for at, word in enumerate(words):
        is_due = (stopped and word not in _CLOSERS) or at - start >= _LONGEST_SENTENCE
        if is_due and all(tags[at][0] in "OBSU" or tags[at - 1] == OUTSIDE for tags in layers):
            reading.notify("sentences_cut")
            yield replace(block, lines=block.lines[start:at], rows=block.rows[start:at])
            start = at
        stopped = word in _STOPS or (stopped and word in _CLOSERS)
    yield replace(block, lines=block.lines[start:], rows=block.rows[start:])


def documents_of(
    path: Path, blocks: Iterable[Block], roles: Roles, reading: Reading
) -> Iterator[Document]:
    if roles.unbroken:
        blocks = (part for block in blocks for part in _sentences(path, block, roles, reading))
    grouped = groupby(blocks, key=lambda block: block.document)
    for number, ((_, name, is_guessed), group) in enumerate(grouped, 1):
        text, labelled = TokenText(reading.options.language), False
        for block in group:
            layers = {}
            for at, spelling in roles.tags.items():
                cells = _column(path, block, at)
                labelled = labelled or set(cells) != {NO_TAG}
                layers[at] = _tags(path, block, cells, spelling)
            words = [word or " " for word in _column(path, block, roles.word)]
            pos = None if roles.pos is None else _column(path, block, roles.pos)
            lines = block.lines if block.lines[0] != block.lines[-1] or len(words) == 1 else None
            text.add(words, spans_of(layers, reading.options), block.lines[0], pos, None, lines)
        blank = Document(name or number, "", file=name_of(path), line=text.sentences[0].line)
        document = text.document(blank, labelled, reading.account)
        yield reading.guessed(document) if is_guessed or roles.is_guessed else document
