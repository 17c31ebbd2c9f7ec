"""Sentences of public archives, with their troubles, their parts and which findings are denied.

The labels are model-labelled: a language model read each sentence, and no person checked them.
`labels.jsonl` holds only places and checksums, because the texts belong to others.

Each language's distinct sentences were shuffled with a seed. The first 75 are a random sample.
The rest of its 200 come from a broad search for negative words, in the shuffled order and less
near-duplicates: those that deny a finding (51 in English, and the 41 found in Japanese), and
those whose negation is itself the trouble or is about something else. So denials are far more
common here than in the archives.

A denied span leaves its negative word out; a trouble that is a negation includes it. Absent
hazards count as denied findings. Lost time, work restrictions and treatment are not troubles,
and a negative test that names no finding has no denied span. At most two parts are marked.
"""

import csv
import json
import zlib
from collections.abc import Iterator
from pathlib import Path

from openpyxl import load_workbook

from tagloom.text.document import Document, Span

_LABELS = Path(__file__).with_name("labels.jsonl")


def labelled_sentences(corpora: Path) -> Iterator[tuple[str, Document]]:
    """Each sentence with its language. Raises ValueError if a text is not the one labelled."""
    texts = dict(_records(corpora))
    for line in _LABELS.read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        name = f"{row['source']}:{row['record']}:{row['start']}"
        text = texts.get((row["source"], row["record"]), "")[row["start"] : row["end"]]
        if zlib.crc32(text.encode()) != row["crc"]:
            raise ValueError(f"{name} in {corpora} is not the sentence that was labelled")
        spans = tuple(
            Span(start, end, label, attributes={"denied": True} if denied else {})
            for start, end, label, denied in row["spans"]
        )
        yield row["language"], Document(name, text, spans)


def _records(corpora: Path) -> Iterator[tuple[tuple[str, int | str], str]]:
    """Every text by its source and record. Rows and lines count from 1, a heading included."""
    archives = corpora / "archives"
    with (archives / "mine_accidents.xlsx").open("rb") as binary:
        rows = load_workbook(binary, read_only=True).worksheets[0].iter_rows(values_only=True)
        column = next(rows).index("NARRATIVE")
        for number, cells in enumerate(rows, 2):
            yield ("mine", number), str(cells[column] or "")
    with (archives / "excavator_orders.csv").open(encoding="utf-8", newline="") as stream:
        for number, order in enumerate(csv.DictReader(stream), 2):
            yield ("excavator", number), order["OriginalShorttext"]
    for path in (archives / "ja_fatal_accidents").glob("*.jsonl"):
        for number, line in enumerate(path.read_bytes().splitlines(), 1):
            yield ("fatal", f"{path.name}:{number}"), json.loads(line)["description"] or ""
    for path in (corpora / "ja_car_recall" / "causal").glob("*/*.txt"):
        yield ("recall", f"{path.parent.name}/{path.name}"), path.read_bytes().decode()
