import pytest

from tagloom.answers.index.dates import when_of
from tagloom.answers.query.answer import Answer
from tagloom.answers.query.question import Filters, Question
from tagloom.core.errors import TagloomError
from tests.answers.records import archive_of, record


def with_cells(name, cells):
    return archive_of(record(f"fan {n}", {name: c}, Part="fan") for n, c in enumerate(cells))


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-05",
        "2024/3/5 10:00",
        "2024年3月5日",
        "20240305",
        "令和6年3月5日",
        "R6.3.5",
        "5 Mar 2024",
        "March 5th, 2024 10:30",
        "05-MAR-24",
        "45356",
    ],
)
def test_a_dates_day(cell):
    assert when_of(cell, None).days() == (20240305, 20240305)


def test_a_vague_date_is_a_range_of_days():
    assert when_of("March 2024", None).days() == (20240301, 20240331)
    assert when_of("2403", "%y%m").days() == (20240301, 20240331)
    assert when_of("25/03/2024", None).days() == (20240325, 20240325)


def test_a_date_that_reads_two_ways_needs_its_form_only_where_that_matters():
    with with_cells("on", ["２０２３年１１月２日", "05/02/2024 10:30"]) as archive:

        def periods(**asked):
            answer = Answer(archive, Question(**asked))
            return [each.name for each in answer.values(answer.columns[0])]

        assert periods(by=("on:year",)) == periods() == ["2023", "2024"]
        months = ["2023-11", "2023-12", "2024-01", "2024-02"]
        assert periods(by=("on:month",), date_format="%d/%m/%Y %H:%M") == months
        for asked in ({"by": ("on:month",)}, {"filters": Filters(since="2024-03")}):
            with pytest.raises(TagloomError, match=r"t\.jsonl, line 2: .* --date-format"):
                periods(**asked)


def test_a_filter_on_dates_says_how_many_records_it_could_not_place():
    with with_cells("on", ["2024-06-01", "2024", "2023", "unknown", "2024-01-09"]) as archive:
        answer = Answer(archive, Question(filters=Filters(since="2024-02")))
        assert (answer.records, answer.undated) == (1, 2)


@pytest.mark.parametrize(
    ("cells", "total", "unread"),
    [
        (["1,200.50", "$3", "(4.5)", 1, "n/a"], 1200, [("n/a", 1)]),
        (["1.200,50", "2,5", "1.000"], 2203, []),
        (["１，２００円", "¥300", "▲500", "1,2,3"], 1000, [("1,2,3", 1)]),
        (["nan", "inf", "1e3"], 1000, [("inf", 1), ("nan", 1)]),
    ],
)
def test_amounts_as_people_write_them(cells, total, unread):
    with with_cells("cost", cells) as archive:
        answer = Answer(archive, Question(total="cost"))
        assert (answer.total, answer.amounts.unread_cells()) == (total, unread)
