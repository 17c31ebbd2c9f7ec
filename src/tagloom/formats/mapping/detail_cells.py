"""Details as lines in a sheet's cell: `crack > causes > leak`, and `leak: denied`."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, islice

from tagloom.core.translation import tr
from tagloom.formats.containers.files import shown
from tagloom.formats.mapping.phrase_lines import PhraseFinder
from tagloom.text.details import ATTRIBUTE, RELATION, Detail, unspelled
from tagloom.text.document import Span

COLUMNS = {RELATION: "relations", ATTRIBUTE: "attributes"}
EXACT_RELATIONS = "tagloom_relations"  # the column in which `tag` gives them as JSON too
_SEPARATORS = {RELATION: re.compile("[-=]*[>＞→⇒]+"), ATTRIBUTE: re.compile("[:：]")}
_MOST_SEPARATORS = 8  # that are tried in one line, as a phrase may have some of its own
_MOST_CHOICES = 6


def detail_lines(details: Iterable[Detail], finder: PhraseFinder) -> Iterator[str]:
    for each in sorted(details, key=Detail.order):
        head, *tail = (finder.line_for(span.start, span.end) for span in each.spans)
        yield f"{head} > {each.label} > {tail[0]}" if tail else f"{head}: {each.label}"


def detail_cell(details: Iterable[Detail], kind: str, finder: PhraseFinder) -> str:
    return "\n".join(detail_lines((each for each in details if each.kind == kind), finder))


@dataclass
class DetailCells:
    """Reads one row's cells. A phrase in them names one of the row's spans."""

    finder: PhraseFinder
    spans: Collection[Span]
    details: list[Detail] = field(default_factory=list)

    def read(self, cell: str, kind: str) -> list[str]:
        """Returns the mistakes."""
        lines = filter(None, map(str.strip, cell.splitlines()))
        return [mistake for line in lines if (mistake := self._take(line, kind))]

    def _take(self, line: str, kind: str) -> str | None:
        mistakes = []
        marks = islice(_SEPARATORS[kind].finditer(line), _MOST_SEPARATORS)
        cuts = combinations(marks, 2 if kind == RELATION else 1)
        # The shortest label is tried first.
        for chosen in sorted(cuts, key=lambda cut: cut[-1].start() * (len(cut) - 1) - cut[0].end()):
            edges = [0, *(edge for mark in chosen for edge in mark.span()), len(line)]
            head, label, *tail = parts = [
                line[a:b].strip() for a, b in zip(edges[::2], edges[1::2], strict=True)
            ]
            if not all(parts):
                continue
            ends = list(map(self._span, [head, *tail]))
            match ends:
                case [Span() as span]:
                    self.details.append(
                        Detail.attribute(span, *unspelled(label.replace("＝", "=")))
                    )
                    return None
                case [Span() as first, Span() as second]:
                    self.details.append(Detail.relation(first, second, label))
                    return None
            mistakes += [each for each in ends if isinstance(each, str)]
        if mistakes:
            return mistakes[0]
        example = "crack > causes > leak" if kind == RELATION else "leak: denied"
        return tr(
            "{line} is not in the form {example}. Put one on each line.",
            line=shown(line),
            example=example,
        )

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
