"""Details as lines in a sheet's cell: `crack > causes > leak`, and `leak: denied`."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import combinations, islice

from tagloom.core.translation import tr
from tagloom.formats.containers.files import shown
from tagloom.formats.mapping.phrase_lines import PhraseFinder, folded
from tagloom.text.details import ATTRIBUTE, RELATION, Detail, unspelled
from tagloom.text.document import Span

COLUMNS = {RELATION: "relations", ATTRIBUTE: "attributes"}
EXACT_RELATIONS = "tagloom_relations"  # the column in which `tag` gives them as JSON too
_SEPARATORS = {RELATION: re.compile("[-=]*[>＞→⇒]+"), ATTRIBUTE: re.compile("[:：]")}
UNCHECKED = "?"  # a line that says that nobody has looked for all of them in this row
_NOTHING = ("", "-", "none", "なし", "無し")
_COMMA, _MARKS = re.compile("[,;、，；]"), re.compile("[,;、，；:：]")
_MOST_SEPARATORS = 8  # that are tried in one line, as a phrase may have some of its own
_MOST_CHOICES = 6


def _as_typed(detail: Detail) -> str:
    if detail.value is True or not _MARKS.search(value := detail.label[len(detail.name) + 1 :]):
        return detail.label
    return f'{detail.name}="{value}"'


def detail_lines(details: Iterable[Detail], finder: PhraseFinder) -> Iterator[str]:
    for each in sorted(details, key=Detail.order):
        head, *tail = (finder.line_for(span.start, span.end) for span in each.spans)
        yield f"{head} > {each.label} > {tail[0]}" if tail else f"{head}: {_as_typed(each)}"


def detail_cell(details: Iterable[Detail], kind: str, finder: PhraseFinder) -> str:
    return "\n".join(detail_lines((each for each in details if each.kind == kind), finder))


def _attribute(span: Span, typed: str) -> Detail | None:
    """None where it may be several run together. Quotation marks let a value hold commas."""
    name, value = unspelled(typed.replace("＝", "="))
    if isinstance(value, str) and len(value) > 2 and value[0] == value[-1] == '"':
        value = value[1:-1]
    elif isinstance(value, str) and _MARKS.search(value):
        return None
    return Detail.attribute(span, name, value) if name and not _MARKS.search(name) else None


@dataclass
class DetailCells:
    """Reads one row's cells. A phrase in them names one of the row's spans."""

    finder: PhraseFinder
    spans: Collection[Span]
    details: list[Detail] = field(default_factory=list)
    unchecked: set[str] = field(default_factory=set)  # the kinds whose cells say so

    def read(self, cell: str, kind: str) -> list[str]:
        """Returns the mistakes."""
        mistakes = []
        for line in (each.strip() for each in cell.splitlines() if folded(each) not in _NOTHING):
            if folded(line) == UNCHECKED:
                self.unchecked.add(kind)
                continue
            # People who do not know Alt+Enter part their lines with commas.
            found = [
                self._parsed(part.strip(), kind) for part in _COMMA.split(line) if part.strip()
            ]
            if not all(isinstance(each, Detail) for each in found):
                found = [self._parsed(line, kind)]
            for each in found:
                if mistake := each if isinstance(each, str) else self._take(each):
                    mistakes.append(mistake)
        return mistakes

    def _take(self, new: Detail) -> str | None:
        phrase = shown(self.finder.text[new.head.start : new.head.end])
        if new.head == new.tail:
            return tr("{phrase} is linked to itself. Correct or delete that line.", phrase=phrase)
        if not new.tail and any(
            (each.spans, each.name) == (new.spans, new.name) and each != new
            for each in self.details
        ):
            return tr("{phrase} has two values for {name}. Keep one.", phrase=phrase, name=new.name)
        self.details.append(new)
        return None

    def _parsed(self, line: str, kind: str) -> Detail | str:
        """Or else the mistake."""
        mistakes = []
        marks = islice(_SEPARATORS[kind].finditer(line), _MOST_SEPARATORS)
        for cut in combinations(marks, 2 if kind == RELATION else 1):
            edges = [0, *(edge for mark in cut for edge in mark.span()), len(line)]
            parts = [line[a:b].strip() for a, b in zip(edges[::2], edges[1::2], strict=True)]
            head, label, *tail = parts
            if not all(parts) or (tail and _SEPARATORS[RELATION].search(label)):
                continue
            match ends := list(map(self._span, [head, *tail])):
                case [Span() as span] if attribute := _attribute(span, label):
                    return attribute
                case [Span() as first, Span() as second]:
                    return Detail.relation(first, second, label)
            if not any(map(_SEPARATORS[kind].search, [head, *tail])):
                mistakes += [each for each in ends if isinstance(each, str)]
        if mistakes:
            return mistakes[0]
        if kind == RELATION:
            form = tr(
                "{line} is not one relation. On each line, write a phrase, a type and a phrase, "
                "as in: crack > causes > leak"
            )
        else:
            form = tr(
                "{line} is not one attribute. On each line, write a phrase, a colon and one "
                'attribute, as in "leak: denied" or "leak: severity=high".'
            )
        return form.format(line=shown(line))

    def _span(self, phrase: str) -> Span | str:
        """Or else the mistake."""
        places = {*self.finder.places(phrase)} or {*self.finder.inside_words(phrase)}
        found = {
            (s.start, s.end): s
            for s in sorted(self.spans, reverse=True)
            if (s.start, s.end) in places
        }
        if len(found) == 1:
            return next(iter(found.values()))
        listed = [self.finder.line_for(s.start, s.end) for s in self.spans if not found]
        longer = [each for each in listed if folded(phrase) in folded(each)]
        if near := get_close_matches(phrase, listed, 1) or sorted(longer):
            cause = tr("{phrase} is not listed under any label in this row. Did you mean {near}?")
            return cause.format(phrase=shown(phrase), near=shown(near[0]))
        if not found:
            return tr(
                "{phrase} is not listed under any label in this row. List it there, or correct or "
                "delete this line.",
                phrase=shown(phrase),
            )
        choices = (f'"{self.finder.line_for(*place)}"' for place in sorted(found)[:_MOST_CHOICES])
        return tr(
            "{phrase} is in {count} places. Write the one that you mean like this: {choices}",
            phrase=shown(phrase),
            count=len(found),
            choices=tr(" or ").join(choices),
        )
