"""Cuts text into the terms by which similar reports are found."""

# Text with no spaces is cut into overlapping pairs of characters, within a run of one script.
# Short runs of hiragana are grammar. Other words are cut short, which joins most inflections.
_UNSPACED = r"\p{Han}\p{Katakana}ー\p{Hiragana}\p{Thai}"
_RUN = (
    r"\p{Han}+|[\p{Katakana}ー]+|\p{Hiragana}{3,}|\p{Thai}+|\d+"
    rf"|[^\PL{_UNSPACED}]+"
)
_LETTERS_KEPT = 5


def terms_sql(texts: str, *, with_kanji: bool) -> str:
    """`record`, `marked` and `term` for each term in a query for `record`, `marked` and `plain`.

    Single kanji are good terms too, but too many to keep for every record.
    """
    kanji = r"""UNION ALL SELECT record, marked, unnest(regexp_extract_all(run, '\p{Han}'))
        FROM runs WHERE is_unspaced AND length(run) > 1"""
    return rf"""
        WITH runs AS (
            SELECT *, strlen(run) > length(run)
                AND regexp_matches(run, '^[{_UNSPACED}]') AS is_unspaced
            FROM (SELECT record, marked, unnest(regexp_extract_all(plain, '{_RUN}')) AS run
            FROM ({texts}))
        )
        SELECT record, marked, left(run, {_LETTERS_KEPT}) AS term FROM runs WHERE NOT is_unspaced
        UNION ALL SELECT record, marked, substr(run, unnest(range(1, greatest(2, length(run)))), 2)
        FROM runs WHERE is_unspaced {kanji * with_kanji}
    """
