"""One pass over tagged records. Memory grows with the distinct phrases, and not the records."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tagloom.answers.columns import BLANK, Column
from tagloom.answers.forms import Forms, tidy
from tagloom.answers.pairs import How, meetings
from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.formats.containers.files import shown
from tagloom.text.denial.meaning import is_denied
from tagloom.text.document import Document, Span
from tagloom.text.likeness import Likeness

MOST_VALUES = 1_000

Phrase = tuple[str, str]  # a label, and the key that the phrase's forms share
Group = tuple[int, str]  # a column's number, and one of its values
Labels = tuple[str, str]
WHOLE: Group = (-1, "")


@dataclass
class GroupCounts:
    records: int = 0
    mentions: Counter[Phrase] = field(default_factory=Counter)
    documents: Counter[Phrase] = field(default_factory=Counter)
    with_label: Counter[str] = field(default_factory=Counter)  # records


@dataclass
class PairCounts:
    """All count sentences."""

    both: int = 0
    crowded: int = 0
    by_how: Counter[How] = field(default_factory=Counter)
    phrases: Counter[tuple[Phrase, Phrase, How]] = field(default_factory=Counter)


def without_denied(document: Document) -> Document:
    spans = document.spans_or_guesses or ()
    if len(kept := tuple(each for each in spans if not is_denied(each))) == len(spans):
        return document
    if document.is_guessed:
        return replace(document, guesses=kept, relations=None)
    return replace(document, spans=kept, relations=None)


class Tally:
    def __init__(
        self, language: str, forms: Forms, columns: Sequence[Column], pairs: Sequence[Labels]
    ) -> None:
        self.language, self.forms, self.columns = language, forms, columns
        self.groups: dict[Group, GroupCounts] = defaultdict(GroupCounts)
        self.spellings: Counter[tuple[Phrase, str]] = Counter()
        self.pairs = {labels: PairCounts() for labels in pairs}
        self.denied: Counter[tuple[str, str]] = Counter()  # mentions, by label and wording
        self.undated: dict[int, Counter[str]] = defaultdict(Counter)  # cells, by column
        self.guessed = self.untagged = 0
        self.likeness = Likeness(None)  # to the text that the model was tested on
        self._values = [set[str]() for _ in columns]
        self._shared: dict[Phrase, Phrase] = {}  # so that all groups hold one copy of each

    def phrase(self, document: Document, span: Span) -> Phrase:
        words, in_capitals = document.text[span.start : span.end], document.text[:200].isupper()
        phrase = span.label, self.forms.key(span.label, words, in_capitals)
        return self._shared.setdefault(phrase, phrase)

    def groups_of(self, document: Document) -> list[Group]:
        return [WHOLE, *enumerate(column.value(document) for column in self.columns)]

    def count_denied(self, document: Document) -> None:
        for span in filter(is_denied, document.spans_or_guesses or ()):
            self.denied[span.label, tidy(document.text[span.start : span.end]).lower()] += 1

    def check_dates(self) -> None:
        for number, cells in self.undated.items():
            if self._values[number] == {BLANK}:
                cause = tr(
                    "--by {name}: no cell is a date that can be read. One is {cell}. Give its form "
                    "with --date-format, such as %y%m for 2103, or choose another column."
                )
                name, cell = self.columns[number].name, shown(next(iter(cells)))
                raise TagloomError(cause.format(name=name, cell=cell))

    def add(self, document: Document) -> None:
        if (spans := document.spans_or_guesses) is None:
            self.untagged += 1
            return
        self.guessed += document.is_guessed
        self.likeness.see([document.text])
        phrases = {span: self.phrase(document, span) for span in spans}
        for span, phrase in phrases.items():
            self.spellings[phrase, tidy(document.text[span.start : span.end])] += 1
        distinct = set(phrases.values())
        labels = {label for label, _ in distinct}
        for group in self.groups_of(document):
            if group not in self.groups and group != WHOLE:
                self._admit(*group)
            number, value = group
            if group != WHOLE and value == BLANK and (cell := self.columns[number].cell(document)):
                self.undated[number][cell] += 1
            counts = self.groups[group]
            counts.records += 1
            for phrase in phrases.values():
                counts.mentions[phrase] += 1
            for phrase in distinct:
                counts.documents[phrase] += 1
            for label in labels:
                counts.with_label[label] += 1
        for pair, met in self.pairs.items():
            for sentence in meetings(document, pair, self.language):
                met.both += 1
                met.crowded += sentence is None
                found = {(phrases[m.first], phrases[m.second], m.how) for m in sentence or ()}
                met.phrases.update(found)
                met.by_how.update({how for *_, how in found})

    def _admit(self, column: int, value: str) -> None:
        self._values[column].add(value)
        if len(self._values[column]) > MOST_VALUES:
            raise TagloomError(
                tr(
                    "--by {name} has over {limit:,} different values, too many to compare. Choose "
                    "another column or, if it holds dates, add :year or :month to its name.",
                    name=self.columns[column].name,
                    limit=MOST_VALUES,
                )
            )
