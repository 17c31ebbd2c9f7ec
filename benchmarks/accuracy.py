"""Runs a named setting through the pipeline, and prints each variant's scores.

python -m benchmarks.accuracy conll2003-500 --corpora FOLDER --work FOLDER
"""

import os
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.project import make_project, repro
from benchmarks.settings import named_settings
from tagloom.core.layout import Layout
from tagloom.evaluation.summary import Summary
from tagloom.evaluation.table import summary_lines


def main(
    name: str,
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    work: Annotated[Path, typer.Option(help="Projects are kept here, and reruns go on.")],
    variants: Annotated[str, typer.Option(help="Comma-separated, in place of its own.")] = "",
    seeds: Annotated[int, typer.Option(help="How many, in place of the setting's.")] = 0,
    encoder: Annotated[str, typer.Option(help="In place of the setting's.")] = "",
    precision: Annotated[str, typer.Option(help="The frozen encoder's.")] = "auto",
    seed_vote: Annotated[bool, typer.Option(help="Each variant's seeds vote as one.")] = False,
    vote: Annotated[str, typer.Option(help="hard or soft.")] = "hard",
    match: str = "exact",
) -> None:
    known = named_settings(corpora.resolve())
    if name not in known:
        raise typer.BadParameter(f"choose one of {', '.join(known)}")
    voting = {"rule": vote, "across_seeds": seed_vote}
    params = known[name] | {"evaluation": {"match": match}, "vote": voting}
    if variants:
        params["run"] = variants.split(",")
    params["encoder"] = {"name": encoder or params["encoder"]["name"], "precision": precision}
    if seeds:
        params["seeds"] = list(range(1, seeds + 1))
    os.environ.setdefault("TAGLOOM_VECTOR_CACHE", str(work.resolve() / "vectors"))
    project = make_project(work / name, **params)
    seconds = repro(project)

    print(f"\n{name}: `dvc repro` took {seconds / 60:.1f} minutes.")
    print(*summary_lines(Summary.load(Layout(project).summary)), sep="\n")


if __name__ == "__main__":
    typer.run(main)
