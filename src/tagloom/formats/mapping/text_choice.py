"""Which key or column holds the text. Where that is not certain, the user is asked."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from tagloom.core.errors import InputError, Option
from tagloom.core.translation import tr
from tagloom.formats.clues import has_several_words
from tagloom.formats.containers.files import bad_input, shown
from tagloom.formats.containers.key_paths import KeyPath, paths_in

Route = tuple[KeyPath, ...]  # each step leads to a collection of records

SAMPLED_ROWS = 200
_LISTED = 15
_PLAIN_NAMES = frozenset(
    {"text", "sentence", "content", "body", "utterance", "paragraph", "input"}
    | {"tokens", "words", "sentences", "sents", "本文", "テキスト", "文", "文章", "内容"}
)
_NUMBER_OR_CODE = re.compile(r"[\d\s:/.,+TZ年月日時分-]*|(?=\D*\d)[!-~]+")


@dataclass
class Candidate:
    """A key or column that holds text, with a sample of its values."""

    path: KeyPath
    route: Route = ()  # to the records that have it, where those lie inside others
    values: list[str] = field(default_factory=list)  # without the blank ones

    @property
    def full_path(self) -> KeyPath:
        return (*(key for step in self.route for key in step), *self.path)

    @property
    def name(self) -> str:
        return ".".join(self.full_path)

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.values))

    @cached_property
    def is_prose(self) -> bool:
        return sum(map(has_several_words, self.values)) * 5 > len(self.values)

    @cached_property
    def may_be_text(self) -> bool:
        """Not so ids, numbers, dates and codes. One that is blank so far may be."""
        is_coded = all(_NUMBER_OR_CODE.fullmatch(each[:200]) for each in self.values)
        return self.name not in ("id", "tagloom_id") and not (self.values and is_coded)


def candidates_in(rows: Iterable[Mapping[str, Any]], route: Route = ()) -> list[Candidate]:
    found: dict[KeyPath, Candidate] = {}
    with_numbers: set[KeyPath] = set()
    for fields in rows:
        for path, value in paths_in(fields):
            if isinstance(value, int | float):
                with_numbers.add(path)
            if isinstance(value, str | None):
                values = found.setdefault(path, Candidate(path, route)).values
                values += [value] if value and not value.isspace() else []
    return [each for each in found.values() if each.values or each.path not in with_numbers]


def certain(candidates: Sequence[Candidate], is_wrapper: bool = False) -> Candidate | None:
    """The one named `text`, the only one, or one with a plain name for a text and no rival.

    `is_wrapper` says that the outermost keys describe a whole file, and not each of its records.
    """
    texts = [each for each in candidates if each.may_be_text]

    def is_certain(own: Candidate) -> bool:
        others = [each for each in texts if each is not own]
        outer = (each for each in others if len(each.route) < len(own.route))
        if any(each.route or not is_wrapper for each in outer):
            return False
        rivals = [each for each in others if each.is_prose or each.size > own.size]
        rivals += [e for e in others if (e.path, len(e.route)) == (own.path, len(own.route))]
        if own.path[-1].casefold() == "text" and not own.path[1:]:
            # A row without keys calls its first place `text` and numbers the rest.
            rivals = [e for e in rivals if e.route != own.route or e.path[0].isdecimal()]
            if not own.route and not is_wrapper:  # a record's comments do not rival its text
                rivals = [each for each in rivals if not each.route]
            return not rivals
        if own.path[-1].casefold() in _PLAIN_NAMES:
            return not others or (own.is_prose and not rivals)
        return own.is_prose and not others

    return next(filter(is_certain, candidates), None)


def sure_text(candidates: Sequence[Candidate], file: str | Path, line: int = 0) -> Candidate:
    if not (chosen := certain(candidates)):
        raise question(file, line, candidates)
    return chosen


def question(
    file: str | Path, line: int, candidates: Sequence[Candidate], named: str | None = None
) -> InputError:
    """The refusal that lists the choices. `named` is a key that was looked for in vain."""
    texts = [each for each in candidates if each.may_be_text] or candidates
    if not texts:
        cause = tr("no key holds text. Give each record its text, as {example} does.")
        return bad_input(file, line, cause, example='{"text": "The pump leaked."}')
    texts = sorted(texts, key=lambda each: each.size, reverse=True)
    lines = [
        f"\n  {shown(each.name)}: {shown(each.values[0][:200]) if each.values else tr('(blank)')}"
        for each in texts[:_LISTED]
    ]
    if texts[_LISTED:]:
        lines.append("\n  " + tr("and {count:,} more", count=len(texts) - _LISTED))
    if named is None:
        cause = tr(
            "it is not certain which key or column holds the text. Name one of these, as in "
            "{option}:{choices}"
        )
    else:
        cause = tr(
            "there is no text under {name}. Name one of these keys or columns, as in "
            "{option}:{choices}"
        )
    option = Option("text_key", texts[0].name)
    return bad_input(file, line, cause, name=shown(named), option=option, choices="".join(lines))
