"""Writes an index's tables. Records and mentions are numbered from 0, in the file's order.

records   record, id, text, plain (its text in one case and width), guessed, file, line
cells     record, field, cell
mentions  mention, record, start, stop, sentence, denied, label, wording
wordings  wording, label, spelling, key, words, mentions; the best name for a phrase is first
links     record, head, tail, relation
copies    record, original (the first with its text), where several records have one text
postings  term, record, weight (its share of the record's terms)
terms     term, postings, and in a sample: records, marked (that have it in a span).
          The empty term gives the sample's size.
"""

import gc
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from tagloom.answers.groups.forms import Forms, is_in_capitals, tidy
from tagloom.answers.index.about import About, ColumnFacts
from tagloom.answers.index.cells import cell_of, kind_of, plain
from tagloom.answers.index.database import Database, arrow_table
from tagloom.answers.index.terms import terms_sql
from tagloom.core.progress import progress_bar
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input
from tagloom.formats.containers.key_paths import flattened
from tagloom.tagging.receipt import Receipt
from tagloom.text.breaks import masked, sentence_ends
from tagloom.text.denial.meaning import is_denied
from tagloom.text.document import Document
from tagloom.text.likeness import Likeness

TABLES = ("records", "cells", "mentions", "wordings", "links", "copies", "postings", "terms")
MOST_COLUMNS = 2_000
_BATCH_RECORDS, _BATCH_CHARACTERS = 10_000, 2_000_000
_SAMPLED_CELLS, _SAMPLED_BATCHES = 200, 5
_RECORDS_A_GROUP = 512  # Showing one record reads its whole group.

_TYPES = {
    "records": {"record": "int32", "id": "string", "text": "string", "plain": "string"}
    | {"guessed": "bool", "file": "string", "line": "int64"},
    "cells": {"record": "int32", "field": "int32", "cell": "string"},
    "links": {"record": "int32", "head": "int32", "tail": "int32", "relation": "int32"},
    "written": dict.fromkeys(("mention", "record", "start", "stop", "sentence", "label"), "int32")
    | {"denied": "bool", "spelling": "string", "plain": "string", "in_capitals": "bool"},
    "forms": {"label": "int32", "spelling": "string", "in_capitals": "bool", "mentions": "int64"}
    | {"key": "string", "words": "string", "is_odd": "bool"},
}


def ends_of(document: Document, language: str) -> list[int]:
    if document.sentences:
        return [*(sentence.end for sentence in document.sentences[:-1]), len(document.text)]
    return sentence_ends(masked(document.text), language)


class _Rows:
    """Turns documents into the tables' rows, a batch at a time."""

    def __init__(self, language: str, receipt: Receipt | None) -> None:
        self.language = language
        self.records = self.mentions = self.guessed = self.untagged = 0
        self.labels, self.fields, self.relations = (
            defaultdict[str, int](count().__next__) for _ in range(3)
        )
        self.likeness = Likeness(receipt.profile if receipt else None)

    def batches(self, documents: Iterable[Document]) -> Iterator[dict[str, Any]]:
        """At least one, so that every table has a file."""
        rest = iter(documents)
        while True:
            rows: dict[str, list[Any]] = {name: [] for name in _TYPES if name != "forms"}
            characters, is_last = 0, True
            for document in rest:
                self._add(document, rows)
                characters += len(document.text)
                if len(rows["records"]) == _BATCH_RECORDS or characters > _BATCH_CHARACTERS:
                    is_last = False
                    break
            self.likeness.see(row[2] for row in rows["records"])
            yield {name: arrow_table(_TYPES[name], each) for name, each in rows.items()}
            if is_last:
                return

    def _add(self, document: Document, rows: dict[str, list[Any]]) -> None:
        if (spans := document.spans_or_guesses) is None:
            self.untagged += 1
            return
        record, text, is_guessed = self.records, document.text, document.is_guessed
        name, file = masked(str(document.id)), masked(document.file)
        rows["records"].append(
            (record, name, text, plain(text).lower(), is_guessed, file, document.line)
        )
        for key, value in flattened(document.meta):
            if value is not None and (cell := cell_of(value)):
                rows["cells"].append((record, self.fields[key], cell))
        if len(self.fields) > MOST_COLUMNS:
            cause = tr("the records have over {limit:,} different columns. Remove some.")
            raise bad_input(document.file, document.line, cause.format(limit=MOST_COLUMNS))
        ends = ends_of(document, self.language) if len(spans) > 1 else []
        in_capitals = is_in_capitals(text)
        for mention, span in enumerate(spans, self.mentions):
            spelling = tidy(text[span.start : span.end])
            rows["written"].append(
                (
                    mention, record, span.start, span.end, bisect_right(ends, span.start),
                    self.labels[span.label], bool(span.attributes) and is_denied(span),
                    spelling, plain(spelling).lower(), in_capitals,
                )
            )  # fmt: skip
        if document.relations:
            named = {span.id: mention for mention, span in enumerate(spans, self.mentions)}
            rows["links"] += [
                (record, named[each.head], named[each.tail], self.relations[each.label])
                for each in document.relations
            ]
        self.records += 1
        self.mentions += len(spans)
        self.guessed += is_guessed


def build_index(
    database: Database,
    documents: Iterable[Document],
    folder: Path,
    *,
    language: str,
    receipt: Receipt | None,
    stamp: str,
) -> About:
    """Writes the tables in `folder`, and uses the folder above it for their parts."""
    rows, parts = _Rows(language, receipt), folder.parent
    # The rows hold no cycles, so the collector need look only once a batch.
    gc.disable()
    try:
        with ThreadPoolExecutor(1) as pool, progress_bar(tr("Reading"), None, tr("texts")) as bar:
            writer, last = database.beside(), Future[None]()
            last.set_result(None)
            for number, batch in enumerate(rows.batches(documents)):
                last.result()
                last = pool.submit(_write_batch, writer, batch, parts, number)
                bar.update(len(batch["records"]))
                gc.collect(0)
            last.result()
    finally:
        gc.enable()
    for name in ("records", "cells", "links", "written", "postings", "terms"):
        database.view(f"{name}_parts", parts, f"{name}-*.parquet")
    with ThreadPoolExecutor(1) as pool:
        joining = pool.submit(_join_parts, database.beside(), folder)
        _write_forms(database, Forms(language), parts)
        joining.result()
    _write_mentions(database, folder)
    seen = rows.likeness
    return About(
        stamp=stamp,
        language=language,
        receipt=receipt,
        records=rows.records,
        guessed=rows.guessed,
        untagged=rows.untagged,
        labels=list(rows.labels),
        columns=_columns(database, list(rows.fields)),
        relations=list(rows.relations),
        likeness_counts=(seen.records, seen.strange, seen.terms, seen.usual_terms),
    )


def _write_batch(database: Database, batch: dict[str, Any], parts: Path, number: int) -> None:
    for name, table in batch.items():
        pq.write_table(table, parts / f"{name}-{number:06}.parquet")
    texts = pa.concat_tables(
        table.select(["record", "plain"]).append_column("marked", pa.repeat(marked, len(table)))
        for table, marked in ((batch["records"], False), (batch["written"], True))
    )
    counted = """SELECT term, record, count(*) AS times, bool_or(marked) AS marked
        FROM ({}) GROUP BY term, record"""
    with database.lent(texts):
        database.save(
            f"""SELECT term, record, sqrt(times / sum(times) OVER (PARTITION BY record))::FLOAT
                AS weight
            FROM ({counted.format(terms_sql("FROM lent", with_kanji=False))})""",
            parts / f"postings-{number:06}.parquet",
        )
        # Ever fewer records are sampled, so a long archive costs little and all of it counts.
        sample = f"FROM lent WHERE record % {1 + number // _SAMPLED_BATCHES * 4} = 0"
        database.save(
            f"""SELECT term, count(*) AS records, count(*) FILTER (marked) AS marked
            FROM ({counted.format(terms_sql(sample, with_kanji=True))}) GROUP BY term
            UNION ALL SELECT '', count(*), 0 FROM ({sample}) WHERE NOT marked""",
            parts / f"terms-{number:06}.parquet",
        )


def _join_parts(database: Database, folder: Path) -> None:
    database.save("FROM records_parts", folder / "records.parquet", _RECORDS_A_GROUP)
    # In this order, reading one column skips the rest.
    database.save("FROM cells_parts ORDER BY field, record", folder / "cells.parquet", 30_720)
    database.save(
        """SELECT record, min(record) OVER same AS original
        FROM (SELECT record, md5_number(plain) AS digest FROM records_parts)
        WINDOW same AS (PARTITION BY digest) QUALIFY count(*) OVER same > 1""",
        folder / "copies.parquet",
    )
    database.save("FROM links_parts", folder / "links.parquet")
    database.save("FROM postings_parts ORDER BY term", folder / "postings.parquet")
    database.save(
        """SELECT term, coalesce(postings, 0) AS postings, coalesce(records, 0)::INT AS records,
            coalesce(marked, 0)::INT AS marked
        FROM (SELECT term, sum(records) AS records, sum(marked) AS marked FROM terms_parts
        GROUP BY term)
        FULL JOIN (SELECT term, count(*) AS postings FROM postings_parts GROUP BY term) USING (term)
        ORDER BY term""",
        folder / "terms.parquet",
    )


def _write_forms(database: Database, forms: Forms, parts: Path) -> None:
    """Works out each different spelling's key."""
    spellings = database.run(
        "SELECT label, spelling, in_capitals, count(*) FROM written_parts GROUP BY ALL"
    )
    schema = arrow_table(_TYPES["forms"], []).schema
    with pq.ParquetWriter(parts / "forms.parquet", schema) as writer:
        while batch := spellings.fetchmany(_BATCH_RECORDS):
            rows = []
            for label, spelling, in_capitals, mentions in batch:
                stems = forms.stems(spelling, in_capitals)
                is_odd = (
                    not unicodedata.is_normalized("NFKC", spelling) or not spelling.isprintable()
                )
                key, words = forms.joined(stems), " ".join(["", *stems, ""])
                rows.append((label, spelling, in_capitals, mentions, key, words, is_odd))
            writer.write_table(arrow_table(_TYPES["forms"], rows))


def _write_mentions(database: Database, folder: Path) -> None:
    database.view("forms", folder.parent, "forms.parquet")
    database.save(
        """SELECT (row_number() OVER (ORDER BY sum(mentions) DESC, any_value(is_odd),
                spelling <> lower(spelling), length(spelling), spelling, label, key))::INT
                    AS wording,
            label, spelling, key, min(words) AS words, sum(mentions)::INT AS mentions
        FROM forms GROUP BY label, spelling, key ORDER BY wording""",
        folder / "wordings.parquet",
    )
    database.view("wordings", folder, "wordings.parquet")
    database.save(
        """SELECT mention, record, start, stop, sentence, denied, label, wording
        FROM written_parts JOIN (
            SELECT label, spelling, in_capitals, wording
            FROM forms JOIN wordings USING (label, spelling, key)
        ) USING (label, spelling, in_capitals) ORDER BY mention""",
        folder / "mentions.parquet",
    )


def _columns(database: Database, names: list[str]) -> list[ColumnFacts]:
    found = database.rows(
        f"""SELECT count(*), approx_count_distinct(cell),
            arg_min(cell, hash(record), {_SAMPLED_CELLS})
        FROM cells_parts GROUP BY field ORDER BY field"""
    )
    return [
        ColumnFacts(name=name, kind=kind_of(name, sample), filled=filled, different=different)
        for name, (filled, different, sample) in zip(names, found, strict=True)
    ]
