"""Finds what the cues around each span say of it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from dataclasses import replace

from tagloom.text.cleaning import Cleaned, cleaned
from tagloom.text.denial.english import ENGLISH
from tagloom.text.denial.japanese import JAPANESE
from tagloom.text.denial.meaning import DENIED, IN_DOUBT
from tagloom.text.denial.own import SPAN, OwnCues
from tagloom.text.denial.rules import Place
from tagloom.text.document import Span

_RULES = {"en": ENGLISH, "ja": JAPANESE}
_FARTHEST = 200  # characters on each side of a span
_ARTICLE = re.compile(r"\b(?:the|an?|any) $")
_SPACES = re.compile(r"[^\S\n]+")
_SENTENCE_END = re.compile(r"(?<!\bno)(?<!\bdr)[.!?](?=\s|$)|[。\n]")


def _plain(text: str) -> str:
    return _SPACES.sub(" ", text.lower().replace("’", "'"))


def _place_of(view: Cleaned, span: Span) -> Place:
    start, end = bisect_right(view.ends, span.start), bisect_left(view.starts, span.end)
    before = _plain(view.text[max(0, start - _FARTHEST) : start])
    after = _plain(view.text[end : end + _FARTHEST])
    if stop := _SENTENCE_END.search(after):
        after = after[: stop.end()].rstrip(".。\n")
    return Place(_SENTENCE_END.split(before)[-1], _plain(view.text[start:end]) or " ", after)


def _sides_of(cue: str) -> tuple[str, str]:
    left, right = (_plain(cleaned(side).text).strip() for side in cue.split(SPAN))
    return _ARTICLE.sub("", f"{left} ").rstrip(), right


def _stands_in(left: str, right: str, place: Place) -> bool:
    before, after = _ARTICLE.sub("", place.before).rstrip(), place.after.lstrip()
    if not (before.endswith(left) and after.startswith(right)):
        return False
    edges = before.removesuffix(left)[-1:] + left[:1], right[-1:] + after.removeprefix(right)[:1]
    return not any(len(each) == 2 and each.isascii() and each.isalpha() for each in edges)


class Cues:
    def __init__(self, language: str, own: OwnCues | None = None) -> None:
        own = own or OwnCues()
        self._rules = _RULES.get(language)
        listed = ((None, own.neither), (DENIED, own.denied), (IN_DOUBT, own.in_doubt))
        self._own = [(meaning, *_sides_of(cue)) for meaning, cues in listed for cue in cues]

    def meanings(self, text: str, spans: Sequence[Span]) -> list[str | None]:
        """`DENIED`, `IN_DOUBT` or None, for each span."""
        if not spans or not (self._own or self._has_cue(text)):
            return [None] * len(spans)
        view = cleaned(text)
        return [self._meaning(_place_of(view, span)) for span in spans]

    def _has_cue(self, text: str) -> bool:
        return bool(self._rules and self._rules.any_cue.search(text.lower()))

    def _meaning(self, place: Place) -> str | None:
        for meaning, left, right in self._own:
            if _stands_in(left, right, place):
                return meaning
        return self._rules.meaning(place) if self._rules else None

    def marked(self, text: str, spans: Sequence[Span], wanted: Container[str]) -> list[Span]:
        """The spans, with an attribute for each meaning that is `wanted`."""
        return [
            replace(span, attributes={**span.attributes, meaning: True})
            if meaning and meaning in wanted
            else span
            for span, meaning in zip(spans, self.meanings(text, spans), strict=True)
        ]
