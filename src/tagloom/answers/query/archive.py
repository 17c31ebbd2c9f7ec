"""A tagged archive, with its wordings grouped into phrases. It adds these tables to the index's:

members  wording, phrase
phrases  phrase, label, name, key
spans    mention, record, start, stop, sentence, denied, label, phrase
found    record, phrase, label, mentions (that are not denied), denied
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tagloom.answers.groups.forms import Forms, tidy
from tagloom.answers.groups.rules import DROPPED, Entry, rules_of
from tagloom.answers.index.cells import plain
from tagloom.answers.index.database import one_of
from tagloom.answers.index.store import Index
from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr

_MOST_MADE = 24  # tables for columns and facts, each with a row or so for every record


@dataclass(frozen=True, slots=True)
class Phrase:
    number: int
    label: str
    name: str
    key: str

    @property
    def reference(self) -> str:
        """Names the phrase in an address. Unlike its number, this outlasts a new index."""
        return f"{self.label}:{self.key}"


class Archive:
    def __init__(self, index: Index, name: str, sheet: Path) -> None:
        self.index, self.sheet = index, sheet
        self.database, self.about, self.name = index.database, index.about, name
        self.forms = Forms(self.about.language)
        self._made: dict[object, str] = {}  # the last to be used is last
        self._count = 0
        self.selection: object = None  # what decided the records that are now chosen

    def regroup(self, entries: Sequence[Entry], glossary: Sequence[Entry] = ()) -> None:
        """Call it before the first question. The sheet's `entries` win over the glossary's."""
        run, numbers = self.database.run, {name: n for n, name in enumerate(self.about.labels)}
        by_fold = {name.casefold(): name for name in numbers} | {name: name for name in numbers}
        known = (
            each._replace(label=label)
            for each in (*glossary, *entries)
            if (label := by_fold.get(each.label) or by_fold.get(each.label.casefold()))
        )
        rules = [(n, numbers[r.label], *r[1:]) for n, r in enumerate(rules_of(known, self.forms))]
        texts = dict.fromkeys(("spelling", "key", "group_key", "name"), "string")
        self.database.put("rules", {"place": "int32", "label": "int32"} | texts, rules)
        self.database.put("labels", {"label": "int32", "name": "string"}, [*enumerate(numbers)])
        run(
            """CREATE OR REPLACE TABLE grouped AS
            SELECT wording, w.label, w.spelling, coalesce(own.group_key, by_key.group_key, w.key)
                AS key,
                nullif(coalesce(own.name, by_key.name), '') AS preferred
            FROM wordings w
            LEFT JOIN (FROM rules QUALIFY place = max(place)
                OVER (PARTITION BY label, spelling, key)) own
                ON own.label = w.label AND own.spelling = lower(w.spelling) AND own.key = w.key
            LEFT JOIN (FROM rules QUALIFY place = max(place) OVER (PARTITION BY label, key)) by_key
                ON by_key.label = w.label AND by_key.key = w.key"""
        )
        used = self.database.rows(
            """SELECT DISTINCT lower(labels.name), spelling
            FROM (FROM rules SEMI JOIN wordings USING (label, key)) JOIN labels USING (label)"""
        )
        names = {
            *used,
            *((e.label.lower(), e.preferred.lower()) for e in entries if e.term != e.preferred),
        }
        self.unused_entries = [
            each for each in entries if (each.label.lower(), tidy(each.term).lower()) not in names
        ]
        self.dropped: int = self.database.value(
            """SELECT coalesce(sum(mentions), 0) FROM wordings
            SEMI JOIN (FROM grouped WHERE preferred = $dropped) USING (wording)""",
            dropped=DROPPED,
        )
        run("DELETE FROM grouped WHERE preferred = $dropped", dropped=DROPPED)
        run(
            """CREATE OR REPLACE TABLE phrases AS
            SELECT min(wording) AS phrase, label, key,
                coalesce(arg_min(preferred, wording), arg_min(spelling, wording)) AS name
            FROM grouped GROUP BY label, key;
            CREATE OR REPLACE TABLE members AS
            SELECT wording, phrase FROM grouped JOIN phrases USING (label, key);
            DROP TABLE grouped;
            CREATE OR REPLACE VIEW spans AS FROM mentions JOIN members USING (wording);
            CREATE OR REPLACE TABLE found AS
            SELECT record, phrase, label, count(*) FILTER (NOT denied)::INT AS mentions,
                count(*) FILTER (denied)::INT AS denied
            FROM spans GROUP BY record, phrase, label"""
        )
        while self._made:
            run(f"DROP TABLE {self._made.popitem()[1]}")

    def table(self, sql: str, /, first: Callable[[], None] | None = None, **values: object) -> str:
        """The name of a table that holds the query's rows. The latest few are kept.

        `first` makes what the query reads. `values` must hold all else that the rows depend on.
        """
        key = sql, *values.items()
        if (name := self._made.pop(key, None)) is None:
            if first:
                first()
            self._count += 1
            name = f"made_{self._count}"
            self.database.run(f"CREATE TABLE {name} AS {sql}", **values)
        self._made[key] = name
        return name

    def chosen_table(self, sql: str) -> str:
        """As `table`, for a query about the chosen records."""
        return self.table(sql, selection=self.selection)

    def tidy(self) -> None:
        """Call it between questions, since one question may need any number of tables."""
        while len(self._made) > _MOST_MADE:
            self.database.run(f"DROP TABLE {self._made.pop(next(iter(self._made)))}")

    def phrases(self, numbers: Iterable[int | None]) -> dict[int, Phrase]:
        wanted = one_of({each for each in numbers if each is not None})
        rows = self.database.rows(
            f"""SELECT phrase, label, name, key FROM phrases
            WHERE phrase IN ({wanted})"""
        )
        return {n: Phrase(n, self.about.labels[label], name, key) for n, label, name, key in rows}

    def referred_to(self, reference: str) -> Phrase:
        for number, label in enumerate(self.about.labels):
            if reference.startswith(f"{label}:"):
                key = reference.removeprefix(f"{label}:")
                # A wording that has since joined a group leads to that group.
                for (phrase,) in self.database.rows(
                    """SELECT phrase FROM (
                        SELECT phrase, 0 AS place FROM phrases WHERE label = $label AND key = $key
                        UNION ALL SELECT phrase, wording FROM wordings JOIN members USING (wording)
                        WHERE label = $label AND key = $key
                    ) ORDER BY place LIMIT 1""",
                    label=number,
                    key=key,
                ):
                    return self.phrases([phrase])[phrase]
        cause = tr("There is no phrase {phrase} now. It may have been renamed or dropped.")
        raise TagloomError(cause.format(phrase=reference))

    def label_number(self, name: str) -> int:
        return self.about.labels.index(name)


def named(given: str, known: Iterable[str]) -> str | None:
    """The known name that was meant, whatever its case and width."""
    names = list(known)
    if given in names:
        return given
    return next((each for each in names if plain(each).casefold() == plain(given).casefold()), None)
