"""Other taggers on the labels of the suite's projects, each with a verdict on Tagloom's lead.

python -m benchmarks.peers [CORPUS...] --work FOLDER [--spacy PYTHON] [--transformers PYTHON]
    [--release PYTHON]

Run `benchmarks.suite` on that folder first. Each option names the Python that has the peer
installed; `--release` has Tagloom 0.1, and also takes a CORPUS such as conll2003-one-file.
Repeat the command to go on after a stop.
"""

import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer
from ruamel.yaml import YAML

from benchmarks.project import CHECKOUT, summary_of
from benchmarks.settings import SMALL
from benchmarks.suite import ONE_FILE, given_files, in_points, saved_model_spans, tagloom
from tagloom.core.files import read_json, write_json
from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.encoders.settings import EncoderSettings
from tagloom.evaluation.files import Scorer
from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import read_corpus
from tagloom.project.project_params import edited
from tagloom.text.document import SPLITS, Document, sentences_of
from tagloom.text.store import load_documents, save_documents
from tagloom.text.tags import spans_to_tags, tags_to_spans
from tagloom.text.words import in_layer, with_word_spans, word_spans_of

Python = Annotated[Path | None, typer.Option(metavar="PYTHON")]


def tagged_rows(documents: Sequence[Document]) -> list[dict[str, Sequence[str]]]:
    flat = in_layer(documents, 0)
    return [
        {"words": sentence.words, "tags": spans_to_tags(spans, len(sentence))}
        for sentence, spans in zip(sentences_of(flat), word_spans_of(flat), strict=True)
    ]


def library_predictions(
    peer: str, python: Path, project: Layout, **changes: object
) -> list[Document]:
    """The peer gets the project's own words, and the encoder that its probe chose."""
    corpus = Prepared(project.corpus)
    splits = {name: corpus.split(name) for name in SPLITS}
    job = {
        "language": corpus.language,
        "encoder": EncoderSettings.load(project.encoder("fine-tuned")).name,
        "seed": 1,
        "rate": 1e-4,
        "train": tagged_rows(splits["train"]),
        "dev": tagged_rows(splits["dev"]),
        "test": [{"words": sentence.words} for sentence in sentences_of(splits["test"])],
    }
    with tempfile.TemporaryDirectory() as scratch:
        given, found = Path(scratch, "job.json"), Path(scratch, "tags.json")
        write_json(given, job | changes)
        command = [python, "-m", f"benchmarks.peer_{peer}", given, found]
        subprocess.run(command, cwd=CHECKOUT, check=True)
        return with_word_spans(splits["test"], map(tags_to_spans, read_json(found)))


def release_predictions(python: Path, project: Layout) -> list[Document]:
    """Of the model that release 0.1 saves, with the seeds that the suite had."""
    folder, root = project.root.parent, project.root.with_name("release")
    if not root.exists():
        tagloom("init", root, *given_files(folder), python=python)
    params = root / "params.yaml"
    seeds = {"seeds": YAML(typ="safe").load(project.params)["seeds"]}
    params.write_text(edited(params.read_text("utf-8"), seeds), "utf-8")
    tagloom("run", root, python=python)
    if folder.name.endswith(ONE_FILE):
        tagged = root / "tagged.jsonl"
        tagloom("tag", root / "out/model", folder / "test.jsonl", "-o", tagged, python=python)
        documents = read_corpus(tagged).documents
        return [replace(each, spans=each.spans_or_guesses, guesses=None) for each in documents]
    summary = summary_of(root)
    best = summary["best"]
    run = 1 if best == "crf" else summary["variants"][best]["best_run"]
    return load_documents(root / f"out/predictions/{best}/{run}/test.jsonl")


def main(
    work: Annotated[Path, typer.Option(help="The folder of the suite's projects.")],
    names: Annotated[list[str] | None, typer.Argument(metavar="[CORPUS]...")] = None,
    spacy: Python = None,
    transformers: Python = None,
    release: Python = None,
) -> None:
    pythons = {"spacy": spacy, "transformers": transformers, "release": release}
    rows = []
    for peer, python in pythons.items():
        if python is None:
            continue
        leads = []
        for name in names or SMALL:
            project = Layout(work / name / "project")
            theirs = work / name / f"{peer}.jsonl"
            if not theirs.exists() and peer == "release":
                save_documents(theirs, release_predictions(python, project))
            elif not theirs.exists():
                save_documents(theirs, library_predictions(peer, python, project))
            ours = saved_model_spans(work / name)
            scorer = Scorer.read(work / name / "test.jsonl", ReadOptions(), "exact")
            before, after, verdict = scorer.compare(theirs, ours, ReadOptions())
            leads.append(after.f1 - before.f1)
            scores = f"{before.f1:.3f} | {after.f1:.3f}"
            rows.append(f"| {peer} | {name} | {scores} | {in_points(verdict)} |")
        rows.append(f"| {peer} | mean | | | {100 * fmean(leads):+.1f} |")
    print("| peer | corpus | its test F | Tagloom's | verdict on Tagloom |")
    print("|---" * 5 + "|", *rows, sep="\n")


if __name__ == "__main__":
    typer.run(main)
