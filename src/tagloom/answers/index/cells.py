"""The values in a record's other columns: as plain text, and as numbers."""

import re
import unicodedata
from collections.abc import Sequence

from tagloom.answers.index.about import Kind
from tagloom.answers.index.dates import when_of

NAMES_A_TIME = re.compile(
    r"(?i)year|month|date|period|when|time|(?<![a-z])(fy|yr|dt)|年|月|日|時期"
)
_MOSTLY = 0.8
_SIGNS = r"[$€£¥円]|USD|EUR|JPY|GBP|AUD| "
_NUMBER = re.compile(rf"({_SIGNS}|[-(])*\d[\d.,]*({_SIGNS}|\))*")
_POINTED = r"[-+]?(\d{1,3}(,\d{3})+|\d{0,30})(\.\d*)?([eE][-+]?\d\d?)?"


def plain(text: str) -> str:
    return " ".join((text if text.isascii() else unicodedata.normalize("NFKC", text)).split())


def cell_of(value: object) -> str:
    """pandas writes the code 8 as 8.0 in a column that has gaps."""
    return plain(str(int(value) if isinstance(value, float) and value.is_integer() else value))


def kind_of(name: str, sample: Sequence[str]) -> Kind:
    """A bare number is a date only if its column's name says so: a plant's code may be 2010."""
    numbers = sum(bool(_NUMBER.fullmatch(each)) for each in sample)
    dates = sum(when_of(each, None) is not None and len(each) < 40 for each in sample)
    is_numbers = numbers >= _MOSTLY * len(sample)
    has_parts = all(each.count(".") == 2 for each in sample[:5])
    if dates >= _MOSTLY * len(sample) and (
        NAMES_A_TIME.search(name) or has_parts or not is_numbers
    ):
        return "date"
    return "number" if is_numbers else "text"


def amounts_sql(cells: str) -> str:
    """Each record's cell as a number, or NULL. `cells` is a query for `record` and `cell`.

    A comma is a decimal mark only in a column where some cell can be read in no other way.
    """
    return rf"""
        WITH bare AS MATERIALIZED (
            SELECT record, regexp_replace(regexp_replace(regexp_replace(cell,
                '{_SIGNS}', '', 'g'), '^[−▲△]', '-'), '^\((.*)\)$', '-\1') AS cell
            FROM ({cells})
        ), marks AS (
            SELECT count(*) FILTER (regexp_full_match(cell, '-?[\d.]+,(\d\d?|\d{{4,}})'))
                > count(*) FILTER (regexp_full_match(cell, '-?[\d,]+\.(\d\d?|\d{{4,}})'))
                    AS is_comma
            FROM bare
        ), pointed AS (
            SELECT record, CASE WHEN is_comma THEN translate(cell, '.,', ',.') ELSE cell END AS cell
            FROM bare, marks
        )
        SELECT record, TRY_CAST(replace(cell, ',', '') AS DOUBLE) AS amount FROM pointed
        WHERE regexp_full_match(cell, '{_POINTED}')
    """
