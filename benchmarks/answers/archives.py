"""Trains a CRF for each public archive, and tags it. The other benchmarks here read the results.

python -m benchmarks.answers.archives [NAME...] --corpora FOLDER --work FOLDER

The accidents' spans in `labels/` are model-labelled: a language model read each text, without its
coded columns, and no person checked them. Those files hold only places, because the texts belong
to others. Records count from 0. The excavators' model learns from the corpus `work_orders`.
"""

import json
from contextlib import chdir
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.suite import tagloom
from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.project.project_params import edited
from tagloom.text.document import Document, Span

Corpora = Annotated[Path, typer.Option(help="The folder of public corpora.")]
Work = Annotated[Path, typer.Option(help="Where the models and the tagged archives are kept.")]


@dataclass(frozen=True)
class Source:
    file: str
    text: str
    site: str
    date: str
    codes: tuple[str, ...] = ()  # the columns that say which records are alike


SOURCES = {
    "excavator_orders": Source(
        "excavator_orders.csv", "OriginalShorttext", "Asset", "BscStartDate"
    ),
    "ja_fatal_accidents": Source(
        "ja_fatal_accidents",
        "description",
        "industry.majorName",
        "year",
        ("cause.minorName", "accidentType.name"),
    ),
    "mine_accidents": Source(
        "mine_accidents.xlsx", "NARRATIVE", "FIPS_STATE_CD", "ACCIDENT_DT", ("INJ_BODY_PART",)
    ),
}


def tagged_file(work: Path, name: str) -> Path:
    return work / f"{name}.jsonl"


def model_folder(work: Path, name: str) -> Path:
    return work / name / "out/model"


def labelled_spans(name: str) -> dict[int, tuple[Span, ...]]:
    lines = (Path(__file__).with_name("labels") / f"{name}.jsonl").read_text("utf-8").splitlines()
    return {r["record"]: tuple(Span(*s) for s in r["spans"]) for r in map(json.loads, lines)}


def _training_file(name: str, corpora: Path, work: Path) -> Path:
    if name == "excavator_orders":
        return corpora / "work_orders"
    options = ReadOptions(text_only=True, text_key=SOURCES[name].text, any_ids=True)
    records: list[Document] = read_corpus(
        corpora / "archives" / SOURCES[name].file, options
    ).documents
    labelled = (
        replace(records[number], id=number, spans=spans, meta={})
        for number, spans in labelled_spans(name).items()
    )
    write_corpus(work / f"{name}-train.jsonl", labelled)
    return work / f"{name}-train.jsonl"


def main(
    corpora: Corpora, work: Work, names: Annotated[list[str] | None, typer.Argument()] = None
) -> None:
    corpora, work = corpora.resolve(), work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    for name in names or SOURCES:
        project, source = work / name, SOURCES[name]
        if not project.exists():
            tagloom("init", project, "--train", _training_file(name, corpora, work))
            params = project / "params.yaml"
            params.write_text(edited(params.read_text("utf-8"), {"run": []}), "utf-8")
        with chdir(project):
            tagloom("run")
        option = "--text-key" if name == "ja_fatal_accidents" else "--column"
        archive = corpora / "archives" / source.file
        model, tagged = model_folder(work, name), tagged_file(work, name)
        tagloom("tag", model, archive, option, source.text, "-o", tagged)


if __name__ == "__main__":
    typer.run(main)
