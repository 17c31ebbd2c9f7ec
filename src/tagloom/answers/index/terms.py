"""Cuts text into the terms by which similar reports are found."""

# Text with no spaces is cut into overlapping pairs of characters. Other words are cut short, which
# joins most inflections in any language.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー"
_LETTERS_KEPT = 5


def terms_sql(texts: str) -> str:
    """`record`, `term` and `marked` for each term in a query for `record`, `plain` and `marked`."""
    return rf"""
        WITH runs AS (
            SELECT record, marked,
                unnest(regexp_extract_all(plain, '[{_UNSPACED}]+|[^\PL{_UNSPACED}]+|\d+')) AS run
            FROM ({texts})
        ), kinds AS (
            SELECT *, strlen(run) > length(run) AND regexp_matches(run, '^[{_UNSPACED}]') AS is_cut
            FROM runs
        ), cut AS (
            SELECT record, marked, run, is_cut,
                unnest(range(1, CASE WHEN is_cut THEN greatest(2, length(run)) ELSE 2 END)) AS place
            FROM kinds
        )
        SELECT record, marked,
            substr(run, place, CASE WHEN is_cut THEN 2 ELSE {_LETTERS_KEPT} END) AS term
        FROM cut
    """
