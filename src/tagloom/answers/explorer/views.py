"""What each of the explorer's views shows, and what its download holds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tagloom.answers import grouping
from tagloom.answers.explorer.address import FILTERS, VIEWS, Address
from tagloom.answers.explorer.marking import stretches
from tagloom.answers.groups.rules import DROPPED
from tagloom.answers.query import counts, similar
from tagloom.answers.query.answer import Answer, Point
from tagloom.answers.query.archive import Archive, Phrase
from tagloom.answers.query.columns import Column
from tagloom.answers.query.counts import Row
from tagloom.answers.query.facts import meeting_labels
from tagloom.answers.query.findings import Finding
from tagloom.answers.query.records import Record, chosen_records, fetch
from tagloom.answers.query.roles import settled
from tagloom.answers.query.selection import holding_table
from tagloom.answers.shown import caveats, sentences, workbook
from tagloom.answers.shown.page import share_scale
from tagloom.core.errors import TagloomError
from tagloom.core.pages.render import clipped, render
from tagloom.core.translation import tr

TOP, A_PAGE, FACETS, _BARS = 10, 25, 12, 20


@dataclass(frozen=True)
class View:
    """The templates ask it for what they show, so only that is counted."""

    archive: Archive
    address: Address

    @cached_property
    def answer(self) -> Answer:
        return Answer(self.archive, self.address.question(TOP))

    @property
    def skip(self) -> int:
        return A_PAGE * (self.address.page - 1)

    @property
    def label(self) -> str | None:
        return name if (name := self.address.get("label")) in self.answer.labels else None

    def page(self, secret: str, error: str | None = None) -> str:
        """With an `error`, it shows only that and the filters, which are the way back."""
        return render(
            "tagloom.answers.explorer",
            "explore",
            view=self,
            address=self.address,
            about=self.archive.about,
            answer=None if error else self.answer,
            language=self.archive.about.language,
            error=error,
            secret=secret,
            views=VIEWS,
            a_page=A_PAGE,
            facets=FACETS,
            dropped=DROPPED,
            say=sentences,
            caveats=caveats,
            stretches=stretches,
            grouping=grouping,
        )

    def filters(self) -> Iterator[tuple[str, Address]]:
        """Each one's name, and the address without it."""
        for key, value in self.address.pairs:
            if key in FILTERS:
                yield self._filter_name(key, value), self.address.removing(key, value)

    def _filter_name(self, key: str, value: str) -> str:
        with suppress(TagloomError):
            self.archive.index.check_unchanged()
            if key == "fact":
                own = (
                    self.archive.referred_to(e).name if e else "?" for e in self.address.all("of")
                )
                fact = self.address.question(TOP).filters.fact
                how = "" if fact is None or fact.how is None else sentences.HOW_TITLES[fact.how]
                return " + ".join(own) + f" ({tr(how)})" * bool(how)
            if key in ("phrase", "denied"):
                name = sentences.phrase_name(self.archive.referred_to(value))
                return name if key == "phrase" else tr("denies {phrase}", phrase=name)
        return sentences.filter_name(key, value)

    def settings(self) -> dict[str, Any]:
        pairs = [",".join(each) for each in meeting_labels(self.archive)[:50]]
        by = [
            name
            for each in self.archive.about.columns
            for name in (
                [f"{each.name}:year", f"{each.name}:month"] if each.kind == "date" else [each.name]
            )
            if name
        ]
        roles = settled(self.archive, self.answer.question.roles)
        return {"pairs": pairs, "by": by, "roles": roles}

    def rows(self, label: str) -> list[Row]:
        if self.label:
            return self.answer.rows(label, A_PAGE, self.skip, denied_too=True)
        return self.answer.rows(label, TOP, denied_too=True)

    def records(self) -> list[Record]:
        return chosen_records(self.archive, self.answer.amounts, A_PAGE, self.skip)

    def phrases_in(self, shown: Sequence[Record]) -> dict[int, Phrase]:
        return self.archive.phrases(each.phrase for record in shown for each in record.mentions)

    def similar(self) -> tuple[dict[int, Record], list[Any]]:
        found = similar.matches(self.archive, self.address.get("text") or "", TOP)
        leads = similar.leads(self.archive, found, self.answer.question.roles, TOP)
        return fetch(self.archive, (each.record for each in found)), list(leads)

    def groups(self, label: str) -> tuple[list[Row], int]:
        """One page of a label's phrases, and how many there are."""
        where = f"label = {self.archive.label_number(label)}"
        if words := self.address.get("find"):
            where += f" AND phrase IN (FROM {holding_table(self.archive, words)})"
        count = self.archive.database.value(f"SELECT count(*) FROM counted WHERE {where}")
        return counts.phrase_rows(self.archive, where, A_PAGE, self.skip), count

    def finding_charts(self, section: sentences.Section) -> list[dict[str, Any]]:
        column = section.column
        if column is None or column.part is None:
            return list(map(self._compared, section.findings))
        points = self.answer.points(column, (each.phrase for each in section.findings))
        return [
            _chart(
                points[each.phrase], column, self.address.with_phrase(each.phrase), each.here.name
            )
            for each in section.findings
        ]

    def _compared(self, finding: Finding) -> dict[str, Any]:
        names = clipped(finding.here.name, 20) or tr("These records"), tr("The others")
        sides = finding.here, finding.rest
        return {
            "across": True,
            "names": names,
            "shares": [side.share for side in sides],
            "notes": [sentences.some_of(side.having, side.records) for side in sides],
            "kinds": ["here", "rest"],
            "links": [str(self.address.with_finding(finding)), None],
        }

    def spreads(self) -> Iterator[tuple[Column, dict[str, Any]]]:
        """Where the filters ask for phrases or words: those records' share of each value."""
        if any(map(self.address.all, ("with", "search", "phrase", "denied", "fact"))):
            for column in self.answer.columns:
                points = self.answer.spread(column)[: None if column.part else _BARS]
                if len(points) > 1:
                    yield column, _chart(points, column, self.address, "")

    def sheets(self) -> Iterator[workbook.Sheet]:
        answer, view = self.answer, self.address.view
        if view == "findings":
            yield workbook.findings_sheet(answer)
        if view in ("phrases", "groups") or (view == "findings" and answer.amounts):
            yield from workbook.phrase_sheets(answer)
        if view == "facts":
            yield from (workbook.fact_sheet(answer, kind) for kind in answer.fact_kinds)
        if view == "records":
            yield workbook.records_sheet(answer)
        if view == "similar":
            yield from workbook.similar_sheets(answer, self.address.get("text") or "")
        yield workbook.notes_sheet(answer, [name for name, _ in self.filters()])


def _chart(points: Sequence[Point], column: Column, address: Address, since: str) -> dict[str, Any]:
    return {
        "across": column.part is None,
        "names": [clipped(each.value.name, 20) for each in points],
        "shares": [each.share for each in points],
        "most": share_scale(points).ticks[-1],
        "notes": [sentences.some_of(each.having, each.value.records) for each in points],
        "kinds": [
            "thin" if each.value.is_thin else "here" if each.value.name >= since else "rest"
            for each in points
        ],
        "links": [
            str(address.at_value(column, e.value.name)) if e.having else None for e in points
        ],
    }
