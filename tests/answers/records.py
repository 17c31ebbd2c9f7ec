"""Small tagged archives for the tests."""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tagloom.answers.opening import Source
from tagloom.formats.registry import write_corpus
from tagloom.text.document import Document, Span


def record(text, /, meta=None, **phrases):
    spans = [
        Span(text.index(each), text.index(each) + len(each), label)
        for label, listed in phrases.items()
        for each in listed.split(",")
    ]
    return Document(text, text, meta=meta or {}, guesses=tuple(sorted(spans)))


@contextmanager
def archive_of(documents):
    with TemporaryDirectory() as folder:
        write_corpus(Path(folder, "t.jsonl"), documents)
        with Source.plain(Path(folder, "t.jsonl")).opened() as archive:
            yield archive


def plant_records():
    """North has most of the seal leaks, belts slip more from 2023, and fans are everywhere."""
    records = []
    for number in range(900):
        site, year = ("North", "South", "East")[number % 3], 2019 + number // 150
        part, fault = "fan", "noisy"
        if (number % 3 == 0 and number % 5 == 0) or number % 100 == 1:
            part, fault = "pump seal", "leaking"
        elif number % (4 if year >= 2023 else 50) == 2:
            part, fault = "belt", "slipping"
        meta = {
            "site": site,
            "day": f"{year}-{1 + number % 12:02}-15",
            "cost": f"${number % 7},000",
        }
        records.append(
            record(f"The {part} is {fault}. Job {number}.", meta, Part=part, Fault=fault)
        )
    return records
