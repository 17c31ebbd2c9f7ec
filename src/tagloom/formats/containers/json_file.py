"""JSON values from JSON Lines, a JSON list or a cell, within the limits on size and depth."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from tagloom.core.translation import tr
from tagloom.formats.containers.files import (
    BYTE_ORDER_MARK,
    MAX_TEXT_CHARACTERS,
    bad_input,
    read_lines,
    read_text,
    shown,
    text_too_long,
)

MAX_JSON_LINE_CHARACTERS = 100_000_000
MAX_JSON_DEPTH = 100

_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # pandas writes NaN for a gap
_BLANK = re.compile(rf"[\s{BYTE_ORDER_MARK}]*")
_LIST_OF_RECORDS = re.compile(r'\[(?!\s*")')
_LIST_A_LINE = re.compile(r'\[\s*[\["].*\][ \t\r]*\n\s*\[')
_ARRAY = re.compile(r"""\[\s*(?:(?:-?\d+|'[^'\s]*'|"[^"\s]*")\s+)+\S+\s*\]""")  # as NumPy prints it
_ARRAY_GAP = re.compile(r"""(?<=['"\d])\s+(?=['"\d-])""")
_LONGEST_LITERAL = 1_000_000
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def _nests_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        children = chain.from_iterable(
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, dict | list)
        )
        if not (level := [child for child in children if type(child) in (dict, list)]):
            return False
    return True


def _longest_text(value: object) -> int:
    """The length of the longest string in it, or of the longest list of words."""
    if isinstance(value, str):
        return len(value)
    if not isinstance(value, dict | list):
        return 0
    inner = value.values() if isinstance(value, dict) else value
    if isinstance(value, list) and all(
        type(each) is str and " " not in each for each in value[:50]
    ):
        return sum(len(each) + 1 for each in value if type(each) is str)
    return max(map(_longest_text, inner), default=0)


def _checked_json(text: str) -> Any:
    """Raises ValueError or RecursionError for what no writer could write again."""
    value = _DECODER.decode(text)
    _check_value(value, text, 0, len(text))
    return value


def decoded(text: str) -> Any:
    """A list or object that was saved as text, as JSON or as pandas prints it; else the text."""
    if text[:1] not in ("[", "{") or text.rstrip()[-1] not in "]}":
        return text
    with suppress(ValueError, RecursionError):
        return _checked_json(text)
    if len(text) < _LONGEST_LITERAL:
        literal = _ARRAY_GAP.sub(", ", text) if _ARRAY.fullmatch(text) else text
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return _checked_json(json.dumps(ast.literal_eval(literal)))
    return text


def _check_value(value: object, text: str, start: int, end: int) -> None:
    brackets = text.count("{", start, end) + text.count("[", start, end)
    if brackets > MAX_JSON_DEPTH and _nests_too_deep(value):
        raise RecursionError
    if _SURROGATE_ESCAPE.search(text, start, end):
        json.dumps(value, ensure_ascii=False).encode()


def _object_at(text: str, start: int, path: Path, line: int) -> tuple[Any, int]:
    """The object or list that starts at `start`, on `line`, and where it ends."""
    try:
        value, end = _DECODER.raw_decode(text, start)
        if end - start > MAX_TEXT_CHARACTERS and _longest_text(value) > MAX_TEXT_CHARACTERS:
            raise text_too_long(path, line)
        _check_value(value, text, start, end)
    except json.JSONDecodeError as error:
        line += text.count("\n", start, error.pos)
        message = tr(
            "this is not valid JSON ({problem}: column {column}). Correct it.",
            problem=error.msg,
            column=error.colno,
        )
    except RecursionError:
        message = tr(
            "the JSON nests deeper than the limit of {limit} levels. Flatten it.",
            limit=MAX_JSON_DEPTH,
        )
    except UnicodeEncodeError as error:
        half = shown(error.object[error.start])
        message = tr(
            "{half} is half of a character, as of an emoji cut in two. Remove it.", half=half
        )
    except ValueError:
        message = tr("a number has thousands of digits. Put it in quotes.")
    else:
        if isinstance(value, dict | list):
            return value, end
        message = tr(
            "each record must be a JSON object, in braces, not {value}.", value=shown(value)
        )
    raise bad_input(path, line, message)


def _after_blanks(text: str, position: int) -> int:
    blanks = _BLANK.match(text, position)
    return blanks.end() if blanks else position


def _values_in(text: str, path: Path, line: int) -> Iterator[tuple[int, Any]]:
    """Values one after another, bare or in a list. One is parsed at a time, to save memory."""
    counted, in_list = 0, False
    position = _after_blanks(text, 0)
    while position < len(text):
        if text[position] in ",]" if in_list else _LIST_OF_RECORDS.match(text, position):
            in_list = text[position] != "]"
            position += 1
        else:
            line += text.count("\n", counted, position)
            counted = position
            value, position = _object_at(text, position, path, line)
            yield line, value
        position = _after_blanks(text, position)
    if in_list:
        raise bad_input(path, line, tr("the JSON list never closes. Export the file again."))


def json_values(path: Path, encoding: str) -> Iterator[tuple[int, Any]]:
    head = read_text(path, encoding, 4096)
    head = head[_after_blanks(head, 0) :]
    first_line, line_end, _ = head.replace("\r", "\n").partition("\n")
    is_list = head.startswith("[")
    is_indented = line_end and first_line.rstrip().endswith(("{", "[", ","))
    if not _LIST_A_LINE.match(head) and (is_list or is_indented):
        yield from _values_in(read_text(path, encoding), path, 1)
        return
    for number, line in read_lines(path, encoding, MAX_JSON_LINE_CHARACTERS):
        if not is_list:
            yield from _values_in(line, path, number)
        elif (start := _after_blanks(line, 0)) < len(line):
            yield number, _object_at(line, start, path, number)[0]
