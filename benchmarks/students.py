"""The fast model's F beside its teacher's, the CRF's, and spaCy's on the same teacher's tags.

python -m benchmarks.students [CORPUS...] --work FOLDER [--spacy PYTHON]

Run `benchmarks.suite` on that folder first. Repeat the command to go on after a stop.
"""

from pathlib import Path
from statistics import fmean
from typing import Annotated

import numpy as np
import typer

from benchmarks.peers import Python, library_predictions
from benchmarks.settings import SMALL
from benchmarks.suite import in_points
from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.evaluation.summary import Summary
from tagloom.models.fast.lessons import gold_lessons, load_lessons, mixed, word_count
from tagloom.models.predictions import decoded
from tagloom.models.systems import ONLY_RUN
from tagloom.project.cache import files_in
from tagloom.text.scores import score_documents
from tagloom.text.store import load_documents, save_documents
from tagloom.text.tags import spans_to_tags, tag_set

SPACY_WORDS = 1_500_000  # in all its epochs: about the student's training time


def spacy_f1(python: Path, project: Layout, aim: str) -> float:
    """It learns the best path through each of the student's own lessons."""
    corpus, found = Prepared(project.corpus), project.root.with_name(f"spacy-{aim}.jsonl")
    if not found.exists():
        tags = tag_set(corpus.labels)
        taught = [
            e for name in ("archive", "altered") for e in load_lessons(project.lessons / name)
        ]
        lessons = mixed(
            gold_lessons(corpus.resampling.rounds[0].learns, tags, corpus.layers), taught
        )
        targets = np.concatenate([each.targets[:, 0] for each in lessons]).astype(np.float32)
        rows = [
            {"words": each.words, "tags": spans_to_tags(best.spans, len(each))}
            for each, best in zip(
                lessons, decoded(targets, [*map(len, lessons)], tags), strict=True
            )
        ]
        job = {"train": rows, "epochs": round(SPACY_WORDS / word_count(lessons)), "optimize": aim}
        keep = {"keep": str(found.with_suffix(""))} if aim == "efficiency" else {}
        save_documents(found, library_predictions("spacy", python, project, **job, **keep))
    return score_documents(corpus.split("test"), load_documents(found)).f1


def main(
    work: Annotated[Path, typer.Option(help="The folder of the suite's projects.")],
    names: Annotated[list[str] | None, typer.Argument(metavar="[CORPUS]...")] = None,
    spacy: Python = None,
    optimize: Annotated[str, typer.Option(help="spaCy's aim, or efficiency.")] = "accuracy",
) -> None:
    rows, scores = [], []
    for name in names or SMALL:
        project = Layout(work / name / "project")
        summary = Summary.load(project.summary)
        fast = summary.saved_as("model-fast")[0]
        taught = fast.system.settings[ONLY_RUN]["lessons"]
        scores.append(
            [summary.headline(each)["f1"] for each in ("model", "model-fast", "model-crf")]
        )
        scores[-1] += [spacy_f1(spacy, project, optimize)] if spacy else []
        size = sum(path.stat().st_size for path in files_in([project.model("model-fast")]))
        rows.append(
            f"| {name} | {taught['archive']:,} + {taught['altered']:,} | {size / 1e6:.0f} "
            f"| {in_points(fast.verdicts['test'])} | {' | '.join(f'{f:.3f}' for f in scores[-1])} |"
        )
    means = " | ".join(f"{fmean(each):.3f}" for each in zip(*scores, strict=True))
    print(
        "| corpus | words + copies | MB | verdict | teacher | fast | CRF |"
        + " spaCy |" * bool(spacy)
    )
    print("|---" * (7 + bool(spacy)) + "|", *rows, f"| mean | | | | {means} |", sep="\n")


if __name__ == "__main__":
    typer.run(main)
