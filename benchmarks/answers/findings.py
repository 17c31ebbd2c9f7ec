"""Whether a planted rise is found, and whether shuffled columns give no finding.

python -m benchmarks.answers.findings [NAME...] --work FOLDER

A trial takes a phrase that 0.7% to 1.4% of the records have. It writes the phrase over other spans
of its label until its rate has tripled, at a random record's site or in the last three full years.
The model then tags those texts again. It does so in the real archive, whose own findings compete,
and in a copy whose sites and dates were shuffled first.
"""

import random
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.answers.archives import SOURCES, Work, model_folder, tagged_file
from tagloom import Tagger
from tagloom.answers.opening import Source
from tagloom.answers.query.answer import Answer
from tagloom.answers.query.archive import Archive
from tagloom.answers.query.counts import Row
from tagloom.answers.query.question import Question
from tagloom.formats.containers.key_paths import flattened
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.text.document import Document


def with_site_and_year(work: Path, name: str) -> list[Document]:
    source, documents = SOURCES[name], read_corpus(tagged_file(work, name)).documents
    cells = (dict(flattened(each.meta)) for each in documents)
    return [
        replace(each, meta={"site": str(own[source.site]), "year": str(own[source.date])[:4]})
        for each, own in zip(documents, cells, strict=True)
    ]


def shuffled(documents: list[Document], chance: random.Random) -> list[dict[str, str]]:
    sites, years = ([each.meta[key] for each in documents] for key in ("site", "year"))
    chance.shuffle(sites)
    chance.shuffle(years)
    return [{"site": site, "year": year} for site, year in zip(sites, years, strict=True)]


def plant(
    documents: list[Document], places: list[int], row: Row, tagger: Tagger, chance: random.Random
) -> None:
    label, name = row.phrase.label, row.phrase.name
    free = [
        (at, own)
        for at in places
        if name.lower() not in documents[at].text.lower()
        and (own := [span for span in documents[at].guesses if span.label == label])
    ]
    count = round(2 * len(places) * row.records / len(documents))
    for at, own in chance.sample(free, min(count, len(free))):
        span, text = chance.choice(own), documents[at].text
        text = text[: span.start] + name + text[span.end :]
        documents[at] = replace(documents[at], text=text, guesses=tuple(tagger.tag(text)))


def usual_rows(archive: Archive) -> list[Row]:
    answer = Answer(archive, Question())
    labels = [label for label, each in answer.labels.items() if 5 * each.mentions > answer.records]
    rows = (row for label in labels for row in answer.rows(label, 200))
    return [row for row in rows if 0.007 <= row.records / answer.records <= 0.014]


def trial(
    documents: list[Document], rows: list[Row], tagger: Tagger, chance: random.Random, file: Path
) -> Counter[str]:
    sizes = Counter(each.meta["year"] for each in documents)
    since = sorted(year for year, size in sizes.items() if 50 * size > len(documents))[-3]
    site, (at_site, lately) = chance.choice(documents).meta["site"], chance.sample(rows, 2)
    for row, passes in (
        (at_site, lambda meta: meta["site"] == site),
        (lately, lambda meta: meta["year"] >= since),
    ):
        places = [at for at, each in enumerate(documents) if passes(each.meta)]
        plant(documents, places, row, tagger, chance)
    write_corpus(file, documents)
    with Source.plain(file).opened() as archive:
        by_site, by_year = Answer(archive, Question(by=("site", "year"))).findings.values()
    at_sites = [(each.phrase.reference, each.here.name) for each in by_site]
    rising = [each.phrase.reference for each in by_year if each.direction == "rising"]
    wanted = at_site.phrase.reference, site
    return Counter(
        {
            "site, top three": wanted in at_sites[:3],
            "site, its own top three": wanted in [e for e in at_sites if e[1] == site][:3],
            "site, found": wanted in at_sites,
            "years, top three": lately.phrase.reference in rising[:3],
            "years, found": lately.phrase.reference in rising,
        }
    )


def quiet_shuffles(documents: list[Document], count: int, chance: random.Random, file: Path) -> int:
    metas = [shuffled(documents, chance) for _ in range(count)]
    write_corpus(
        file,
        (
            replace(
                each, meta={f"{k}{n}": v for n, own in enumerate(metas) for k, v in own[at].items()}
            )
            for at, each in enumerate(documents)
        ),
    )
    with Source.plain(file).opened() as archive:
        questions = (Question(by=(f"site{n}", f"year{n}:year")) for n in range(count))
        return sum(not any(Answer(archive, each).findings.values()) for each in questions)


def main(
    work: Work,
    names: Annotated[list[str] | None, typer.Argument()] = None,
    trials: int = 20,
    shuffles: int = 100,
    seed: int = 1,
) -> None:
    for name in names or SOURCES:
        documents, chance = with_site_and_year(work, name), random.Random(seed)
        tagger = Tagger.load(model_folder(work, name))
        with Source.plain(tagged_file(work, name)).opened() as archive:
            rows = usual_rows(archive)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "trial.jsonl")
            quiet = quiet_shuffles(documents, shuffles, chance, file)
            print(f"{name}: no finding in {quiet} of {shuffles} shuffles", flush=True)
            for background in ("real", "shuffled"):
                found = Counter[str]()
                for _ in range(trials):
                    metas = [each.meta for each in documents]
                    metas = shuffled(documents, chance) if background == "shuffled" else metas
                    copy = [replace(d, meta=m) for d, m in zip(documents, metas, strict=True)]
                    found.update(trial(copy, rows, tagger, chance, file))
                counts = "; ".join(f"{key} {int(count)}" for key, count in found.items())
                print(f"{name}, {background}, of {trials}: {counts}", flush=True)


if __name__ == "__main__":
    typer.run(main)
