"""Runs a named setting through the pipeline, and prints each variant's scores.

python -m benchmarks.accuracy conll2003-500 --corpora FOLDER --work FOLDER
"""

import os
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.project import make_project, repro, summary_of
from benchmarks.settings import named_settings


def main(
    name: str,
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    work: Annotated[Path, typer.Option(help="Projects are kept here, and reruns go on.")],
    variants: Annotated[str, typer.Option(help="Comma-separated, beside the baseline.")] = "",
    seeds: Annotated[int, typer.Option(help="How many, in place of the setting's.")] = 0,
    match: str = "exact",
) -> None:
    known = named_settings(corpora.resolve())
    if name not in known:
        raise typer.BadParameter(f"choose one of {', '.join(known)}")
    params = known[name] | {"evaluation": {"match": match}}
    if variants:
        params["run"] = list(dict.fromkeys(["baseline", *variants.split(",")]))
    if seeds:
        params["seeds"] = list(range(1, seeds + 1))
    os.environ.setdefault("TAGLOOM_VECTOR_CACHE", str(work.resolve() / "vectors"))
    project = make_project(work / name, **params)
    seconds = repro(project)

    summary = summary_of(project)
    print(f"\n{name}, {match} match: `dvc repro` took {seconds / 60:.1f} minutes\n")
    print("| system | dev F | test F | sd | against the baseline |\n|---|---|---|---|---|")
    for system, scores in (summary["variants"] | {"crf": summary["crf"]}).items():
        print(f"| {system} | {scores['dev_f1']:.3f} | {scores['f1']:.3f} | | |")


if __name__ == "__main__":
    typer.run(main)
