"""Composes the sample's made-up archives: `python -m scripts.sample_archive`.

Four things are planted, and data/README.md lists them. All else is drawn by chance, so any other
finding is a fluke. The text is far more regular than real reports, so it can measure no accuracy.
"""

import csv
import io
import random
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

DATA = Path(__file__).resolve().parent.parent / "data"
LANGUAGES = YAML(typ="safe").load(Path(__file__).with_suffix(".yaml"))
RECORDS, SEED = 2400, 2
FIRST_DAY, LAST_DAY = date(2019, 1, 1), date(2025, 12, 31)
SITE_OF_THE_SEALS = 4  # its place in `sites`
RISE_FROM = 2024
TIMES_AS_OFTEN = 4


def _record(words: dict[str, Any], day: date, chance: random.Random) -> list[object]:
    site = chance.choice(words["sites"])
    is_planted = {
        "seal": site == words["sites"][SITE_OF_THE_SEALS],
        "inverter": day.year >= RISE_FROM,
        # One trouble falls as the other rises, so that the others' shares stay level.
        "belt": day.year < RISE_FROM,
    }
    weights = [TIMES_AS_OFTEN if is_planted.get(key) else 1 for key in words["troubles"]]
    (key,) = chance.choices(list(words["troubles"]), weights)
    trouble = words["troubles"][key]
    causes = list(trouble["causes"])
    # The records that are over the usual rate all have the first cause.
    is_extra = is_planted.get(key) and chance.random() > 1 / TIMES_AS_OFTEN
    cause = causes[0] if is_extra else chance.choice(causes)
    slots = {name: chance.choice(choices) for name, choices in words["fillers"].items()}
    slots |= {"trouble": trouble["phrase"], "cause": cause, "fix": trouble["causes"][cause]}
    slots["time"] = f"{chance.randrange(24):02}:{chance.randrange(60):02}"
    sentences = (chance.choice(choices).format(**slots) for choices in words["sentences"])
    hours = round(trouble["hours"] * chance.uniform(0.4, 1.6), 1)
    return [day, site, words["between_sentences"].join(filter(None, sentences)), hours]


def _rows(words: dict[str, Any]) -> Iterator[list[object]]:
    chance, span = random.Random(SEED), (LAST_DAY - FIRST_DAY).days
    days = sorted(FIRST_DAY + timedelta(chance.randint(0, span)) for _ in range(RECORDS))
    yield words["columns"]
    for number, day in enumerate(days, 1):
        yield [f"R{number:04}", *_record(words, day, chance)]


def composed() -> dict[Path, bytes]:
    """Each file starts with a byte-order mark, by which Excel knows that it is UTF-8."""
    files = {}
    for words in LANGUAGES.values():
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(_rows(words))
        files[DATA / words["file"]] = text.getvalue().encode("utf-8-sig")
    return files


if __name__ == "__main__":
    for path, content in composed().items():
        path.write_bytes(content)
