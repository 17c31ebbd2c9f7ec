"""A view's address, which holds all that it depends on. The keys are the command's options."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from urllib.parse import urlencode

from tagloom.answers.query.archive import Phrase
from tagloom.answers.query.columns import Column
from tagloom.answers.query.facts import Fact, FactKind
from tagloom.answers.query.findings import Finding
from tagloom.answers.query.question import FactFilter, Filters, How, Question, Roles
from tagloom.answers.query.selection import column_and_value
from tagloom.core.errors import TagloomError
from tagloom.core.translation import LOCALES, current_locale, marked, tr

VIEWS = {
    "findings": marked("Findings"),
    "phrases": marked("Phrases"),
    "facts": marked("Facts"),
    "records": marked("Records"),
    "similar": marked("Similar reports"),
    "groups": marked("Groups"),
}
FILTERS = ("where", "with", "search", "phrase", "denied", "since", "until", "fact")
MOST_KEYS = 100
_OF_A_FACT = ("fact", "of", "how")
_OF_A_VIEW = ("page", "label", "find", "saved")  # which a link to another view leaves behind
_MOST_PAGES = 10_000_000


@dataclass(frozen=True)
class Address:
    pairs: tuple[tuple[str, str], ...]

    @classmethod
    def read(cls, given: Iterable[tuple[str, str]]) -> "Address":
        """A form sends its empty fields too, and the search box says apart where to look."""
        pairs = [(key, value.strip()) for key, value in given if value.strip() or key == "of"]
        where = "search" if ("in", "search") in pairs else "with"
        return cls(tuple((where if k == "q" else k, v) for k, v in pairs if k != "in"))

    @classmethod
    def of(cls, question: Question) -> "Address":
        filters = question.filters
        several = {"by": question.by, "pair": question.pairs, "where": filters.where}
        several |= {"with": filters.words, "search": filters.search}
        single = {"view": "findings", "sum": question.total, "date-format": question.date_format}
        single |= {"since": filters.since, "until": filters.until, "date": filters.date}
        pairs = [(k, v) for k, v in (single | asdict(question.roles)).items() if v]
        return cls((*pairs, *((key, each) for key, own in several.items() for each in own)))

    def __str__(self) -> str:
        return "?" + urlencode(self.pairs, safe=":,=")

    def all(self, key: str) -> tuple[str, ...]:
        return tuple(value for own, value in self.pairs if own == key)

    def get(self, key: str) -> str | None:
        return (None, *self.all(key))[-1]

    @property
    def view(self) -> str:
        return view if (view := self.get("view")) in VIEWS else "findings"

    @property
    def locale(self) -> str:
        return name if (name := self.get("lang")) in LOCALES else current_locale()

    @property
    def page(self) -> int:
        """From 1."""
        given = self.get("page") or ""
        is_number = given.isascii() and given.isdigit() and len(given) < 9
        return min(max(1, int(given)), _MOST_PAGES) if is_number else 1

    def question(self, top: int) -> Question:
        if len(self.pairs) > MOST_KEYS:
            raise TagloomError(
                tr("An address may have {limit} filters. Remove some.", limit=MOST_KEYS)
            )
        how = next((each for each in How if each.name.lower() == self.get("how")), None)
        kind = self.get("fact")
        filters = Filters(
            where=self.all("where"),
            since=self.get("since"),
            until=self.get("until"),
            date=self.get("date"),
            words=self.all("with"),
            search=self.all("search"),
            phrases=self.all("phrase"),
            denied=self.all("denied"),
            fact=FactFilter(kind, self.all("of"), how) if kind else None,
        )
        roles = Roles(self.get("cause"), self.get("trouble"), self.get("action"))
        form, total = self.get("date-format"), self.get("sum")
        return Question(self.all("by"), self.all("pair"), top, form, total, roles, filters)

    def lacking(self, *keys: str) -> "Address":
        return Address(tuple(pair for pair in self.pairs if pair[0] not in keys))

    def unfiltered(self) -> "Address":
        return self.lacking(*FILTERS, *_OF_A_FACT)

    def setting(self, **values: object) -> "Address":
        kept = self.lacking(*values, "saved").pairs
        return Address((*kept, *((key, str(value)) for key, value in values.items())))

    def showing(self, view: str) -> "Address":
        return self.lacking(*_OF_A_VIEW).setting(view=view)

    def adding(self, key: str, value: str) -> "Address":
        return Address((*self.removing(key, value).pairs, (key, value)))

    def removing(self, key: str, value: str) -> "Address":
        kept = self.lacking("page", "saved", *(_OF_A_FACT if key == "fact" else ())).pairs
        return Address(tuple(pair for pair in kept if pair != (key, value)))

    # Each of the rest leads to just the records behind a count.

    def at_value(self, column: Column, name: str) -> "Address":
        """Several values of a column mean any of them, so this one takes the others' place."""
        kept = tuple(
            (key, given)
            for key, given in self.pairs
            if key != "where"
            or column_and_value(column.archive, given, column.date_format)[0] != column
        )
        return Address(kept).adding("where", f"{column.given}={name}")

    def with_phrase(self, phrase: Phrase, key: str = "phrase") -> "Address":
        return self.showing("records").adding(key, phrase.reference)

    def with_finding(self, finding: Finding) -> "Address":
        address, column, side = self.with_phrase(finding.phrase), finding.column, finding.commoner
        if column is None or column.part is None:
            return address.at_value(column, side.name) if column else address
        return address.at_value(column, f"{side.name}..{side.last}")

    def with_fact(self, kind: FactKind, fact: Fact, how: How) -> "Address":
        own = self.showing("records").lacking(*_OF_A_FACT)
        phrases = (("of", each.reference if each else "") for each in fact.phrases)
        return Address((*own.pairs, ("fact", kind.reference), *phrases, ("how", how.name.lower())))
