"""The query layer against plain counting."""

from collections import Counter
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from tagloom.answers.query.answer import Answer
from tagloom.answers.query.question import FactFilter, Filters, How, Question
from tagloom.text.document import Document, Span
from tests.answers.records import archive_of

LABELS = {"fan": "Part", "hub": "Part", "hot": "Fault", "wet": "Fault"}
MENTIONS = st.tuples(st.sampled_from(["fan", "Fans", "hub", "hot", "wet"]), st.integers(0, 4))
ROWS = st.lists(
    st.tuples(st.sampled_from("NS"), st.integers(2020, 2022), st.lists(MENTIONS, max_size=5)),
    min_size=1,
    max_size=12,
)


def document(number, site, year, mentions):
    spans = [
        Span(5 * at, 5 * at + len(w), LABELS[w.lower()[:3]], attributes={"denied": roll == 0})
        for at, (w, roll) in enumerate(mentions)
    ]
    text = "".join(f"{word:5}" for word, _ in mentions) + "end"
    return Document(number, text, tuple(spans), meta={"site": site, "year": year, "cost": number})


@settings(max_examples=25, deadline=None)
@given(ROWS, st.booleans(), st.sampled_from([None, "2021"]), st.booleans())
def test_counts_and_pairs_under_any_filters(rows, at_north, since, with_fan):
    rows = [("N", 2022, [("fan", 1), ("hot", 1)]), *rows]
    affirmed = [[w.lower()[:3] for w, roll in mentions if roll] for *_, mentions in rows]
    kept = [
        number
        for number, (site, year, _) in enumerate(rows)
        if (site == "N" or not at_north)
        and year >= int(since or 0)
        and ("fan" in affirmed[number] or not with_fan)
    ]
    filters = Filters(where=("site=n",) * at_north, since=since, words=("FANS",) * with_fan)
    with archive_of(document(number, *row) for number, row in enumerate(rows)) as archive:
        answer = Answer(
            archive, Question(("site",), ("Part,Fault",), total="cost", filters=filters)
        )
        found = [row for each in answer.labels for row in answer.rows(each, 9, denied_too=True)]
        assert answer.records == len(kept)
        assert {r.phrase.key for r in found} == {w.lower()[:3] for n in kept for w, _ in rows[n][2]}
        points = answer.points(answer.columns[0], (row.phrase for row in found))
        for row in found:
            having = [number for number in kept if row.phrase.key in affirmed[number]]
            denying = [
                n
                for n in kept
                if any(w.lower()[:3] == row.phrase.key and not r for w, r in rows[n][2])
            ]
            assert (row.records, row.total or 0, row.denied) == (
                len(having),
                sum(having),
                len(denying),
            )
            assert row.mentions == sum(affirmed[number].count(row.phrase.key) for number in kept)
            by_site = Counter({each.value.name: each.having for each in points[row.phrase]})
            assert by_site == Counter(rows[number][0] for number in having)
        expected = Counter(
            (part, fault, How.ALONE if len(affirmed[number]) == 2 else How.SEVERAL)
            for number in kept
            for part, fault in product(("fan",) if with_fan else ("fan", "hub"), ("hot", "wet"))
            if {part, fault} <= set(affirmed[number])
        )
        facts = answer.facts(answer.fact_kinds[0], 9)
        counted = {
            (*(p.key for p in f.phrases), how): n for f in facts for how, n in f.counts.items()
        }
        assert Counter(counted) == expected
        # The records behind a count are just those that were counted.
        references = tuple(each.reference for each in facts[0].phrases)
        behind = Filters(
            **vars(filters) | {"fact": FactFilter("pair:Part,Fault", references, How.ALONE)}
        )
        assert Answer(archive, Question(filters=behind)).records == facts[0].counts[How.ALONE]
