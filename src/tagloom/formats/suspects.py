"""What looks like spans in documents that have none."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from tagloom.core.errors import InputError, Option
from tagloom.core.translation import tr
from tagloom.formats.clues import is_span_key
from tagloom.formats.containers.files import bad_input, shown
from tagloom.formats.containers.json_file import decoded
from tagloom.formats.containers.key_paths import paths_in
from tagloom.formats.mapping import inline
from tagloom.formats.mapping.span_items import is_plain_span, items_of, span_lists
from tagloom.formats.mapping.word_lists import are_tags
from tagloom.text.document import Document

_OFFSETS = re.compile(r"(?<![\d/:.-])\d{1,5}[ ,;:-]{1,2}\d{1,5}(?![\d/.-])")
_WORD = re.compile(r"\w{3,}")
_MARKUP = re.compile(
    r"(^|[\s/|])[BI]-\w+(\s|$).*(^|[\s/|])O(\s|$)|^(O|[BI]-\w+)\t|\t(O|[BI]-\w+)$"  # tags
    r"|\]\([\w-]+\)|\]\{\"entity|\[\w+ : [^\[\]]+\]"  # [feed pump](Part), [Part : feed pump]
    r"|[(\[]\d+, ?\d+, ?['\"]\w",  # (4, 13, 'Part')
    re.DOTALL,
)
_SHARE = 0.2  # of the documents; fewer may quote some markup, or repeat a word, by chance
_LOOKED_AT = 1000


def _is_nested(value: object) -> bool:
    return value.startswith(("[", "{")) if type(value) is str else type(value) in (list, dict)


def span_keys(document: Document) -> list[str]:
    """The keys of its metadata that hold plain spans."""
    if not any(map(_is_nested, document.meta.values())):
        return []
    lists = span_lists({k: decoded(v) if type(v) is str else v for k, v in document.meta.items()})
    return [".".join(path) for path, items in lists.items() if is_plain_span(items[0])]


def _is_filled(value: object, text: str) -> bool:
    if isinstance(value, str):
        return bool(_OFFSETS.search(value)) or any(word in text for word in _WORD.findall(value))
    return (
        any(value.values()) if isinstance(value, dict) else isinstance(value, list) and bool(value)
    )


def _is_phrase(value: object, text: str) -> bool:
    return isinstance(value, str) and len(value) > 1 and value in text


def _points_into(value: Any, text: str) -> bool:
    """Whether it lists the text's phrases, bare or with other fields, or ranges in it."""
    match decoded(value) if type(value) is str else value:
        case [str(), *_] as phrases:
            return all(_is_phrase(each, text) for each in phrases)
        case [[int(start), int(end)], *_]:
            return 0 <= start < end <= len(text)
        case [dict() | list(), *_] as listed:
            fields = (item.values() for item in items_of(listed))
            return all(any(_is_phrase(v, text) and v != text for v in each) for each in fields)
    return False


def _sure_signs(document: Document) -> Iterator[InputError]:
    place = (document.file, document.line)
    if keys := span_keys(document):
        cause = tr("no spans were read, but {key} seems to hold some. Read them with {option}.")
        yield bad_input(
            *place, cause, key=shown(keys[0]), option=Option("spans_key", ",".join(keys))
        )
    for path, value in paths_in(document.meta):
        name = ".".join(path)
        words = value.split() if isinstance(value, str) and "-" in value else value
        if isinstance(words, list) and "O" in words and are_tags(words) and set(words) != {"O"}:
            yield bad_input(
                *place,
                tr(
                    "{name} seems to hold tags, but not one for each word of the text. List the "
                    'words under "tokens".',
                    name=shown(name),
                ),
            )
        if is_span_key(path[-1]) and _is_filled(value, document.text):
            yield bad_input(
                *place,
                tr(
                    "no spans were read, but {key} seems to hold some: {value}. Give each span "
                    'there the shape [start, end, "label"], or name its fields with {spans} '
                    "{fields}."
                ),
                key=shown(name),
                value=shown(value),
                spans=Option("spans_key", name),
                fields=Option("span_fields", "START,END,LABEL"),
            )


def _markup(document: Document) -> Iterator[InputError]:
    place = (document.file, document.line)
    texts = {None: document.text} | {k: v for k, v in document.meta.items() if isinstance(v, str)}
    for key, text in texts.items():
        if "<" in text and (names := inline.tag_names([text]) - inline.HTML):
            options = (Option("format", "inline"), *([Option("text_key", key)] if key else []))
            cause = tr(
                "no spans were read, but the text has tags such as <{name}>. Read them with "
                "{options}."
            )
            yield bad_input(*place, cause, name=min(names), options=options)
        elif _MARKUP.search(text, 0, 300):
            yield bad_input(
                *place,
                tr(
                    "no spans were read, but {text} seems to mark some, in a way that is not read. "
                    "Write them as <Part>feed pump</Part>, or a word and its tag on each line.",
                    text=shown(text),
                ),
            )


class Suspects:
    """Collects signs of unread spans from a file's documents, for as long as none has any."""

    def __init__(self) -> None:
        self._count = self._marked = 0
        self._sure: InputError | None = None
        self._markup: InputError | None = None
        self._lists: Counter[str] = Counter()
        self._file = ""

    def look_at(self, document: Document) -> None:
        is_due = self._count < _LOOKED_AT or any(map(_is_nested, document.meta.values()))
        if is_due and not self._sure:
            self._sure = next(_sure_signs(document), None)
        if self._count < _LOOKED_AT:
            self._count, self._file = self._count + 1, document.file
            if refusal := next(_markup(document), None):
                self._marked, self._markup = self._marked + 1, self._markup or refusal
            values = paths_in(document.meta)
            self._lists.update(".".join(p) for p, v in values if _points_into(v, document.text))

    def refusal(self) -> InputError | None:
        least = max(1, self._count * _SHARE)
        if self._sure or self._marked >= least:
            return self._sure or self._markup
        if max(self._lists.values(), default=0) >= least:
            cause = tr(
                "no spans were read, but {keys} seem to list some. Read them with {option}; a span "
                "with no label then takes its key's name."
            )
            option = Option("spans_key", ",".join(self._lists))
            return bad_input(self._file, 0, cause, keys=shown([*self._lists]), option=option)
        return None
