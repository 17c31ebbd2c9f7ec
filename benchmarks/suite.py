"""Small slices of public corpora through `tagloom init` and `tagloom run`, as a user would.

python -m benchmarks.suite [CORPUS...] --corpora FOLDER --work FOLDER

A corpus with a dev split trains on its first 500 sentences and chooses on 200. One without
trains on 1,000 and chooses on the rest. Repeat the command to go on after a stop.
With --one-file, the project sees the training sentences alone, and its saved model is then tested,
on the test split and on unused training text, which is more like what it saw.
"""

import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from ruamel.yaml import YAML

from benchmarks.settings import FILES, SMALL
from benchmarks.tagging import watch
from tagloom.core.layout import Layout
from tagloom.core.spreadsheet import write_csv
from tagloom.evaluation.summary import Summary
from tagloom.evaluation.verdict import Verdict
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.models.predictions import load_spans
from tagloom.project.project_params import edited
from tagloom.tagging.model import Model, chunks_of
from tagloom.text.document import SPLITS, Document
from tagloom.text.parts import excerpt
from tagloom.text.scores import score_documents
from tagloom.text.segment import segment
from tagloom.text.store import load_documents, save_documents

ONE_FILE = "one-file"
UNUSED_SENTENCES = 600


def cut_after(documents: Sequence[Document], count: int) -> tuple[list[Document], list[Document]]:
    """The first so many sentences, and the rest."""
    for at, document in enumerate(documents):
        sentences = segment(document, "auto", respect_spans=True).sentences or ()
        if count < len(sentences):
            edge = sentences[count].start
            head = [excerpt(document, 0, edge)] if count else []
            tail = excerpt(document, edge, len(document.text))
            return [*documents[:at], *head], [tail, *documents[at + 1 :]]
        count -= len(sentences)
    return list(documents), []


def write_slices(source: Path, folder: Path, tuning: bool) -> None:
    """The splits, and of the training text that is left over, an archive and a glossary."""
    splits = {s: read_corpus(source / name).documents for s, name in FILES[source.name].items()}
    if "dev" in splits:
        splits["train"], unused = cut_after(splits["train"], 500)
        splits["dev"] = cut_after(splits["dev"], 200)[0]
        terms = {(d.text[s.start : s.end], s.label) for d in unused for s in d.spans or ()}
        hidden = (replace(each, spans=None) for each in unused)
        write_corpus(folder / "archive.jsonl", hidden, "tagloom")
        write_csv(folder / "glossary.csv", ("term", "label"), sorted(terms))
    else:
        splits["train"], splits["dev"] = cut_after(splits["train"], 1000)
    if tuning:
        splits["test"] = splits["dev"]
    for split, documents in splits.items():
        write_corpus(folder / f"{split}.jsonl", documents, "tagloom")


def tagloom(*arguments: object, python: object = sys.executable) -> tuple[float, float, int]:
    return watch([str(each) for each in (python, "-m", "tagloom", *arguments)])


def given_files(folder: Path) -> list[str]:
    splits = SPLITS[: 1 if folder.name.endswith(ONE_FILE) else 3]
    return [f"--{split}={folder / split}.jsonl" for split in splits]


def tagged_by(model: Model, documents: Sequence[Document]) -> list[Document]:
    found = (each.spans for chunk in chunks_of(documents) for each in model.tag_chunk(chunk))
    return [replace(d, spans=tuple(spans)) for d, spans in zip(documents, found, strict=True)]


def unused_f1(source: Path, project: Layout) -> float:
    """On a sample of the training documents that the project never saw."""
    unused = cut_after(read_corpus(source / FILES[source.name]["train"]).documents, 500)[1]
    gold = cut_after(random.Random(1).sample(unused, len(unused)), UNUSED_SENTENCES)[0]
    return score_documents(gold, tagged_by(Model(project.model("model")), gold)).f1


def saved_model_spans(folder: Path) -> Path:
    """A file of the test split as `out/model` tags it, with calibrated scores."""
    project, tagged = Layout(folder / "project"), folder / "tagged.jsonl"
    if tagged.exists() and tagged.stat().st_mtime > project.lock.stat().st_mtime:
        return tagged
    model = Model(project.model("model"))
    if folder.name.endswith(ONE_FILE):
        found = tagged_by(model, read_corpus(folder / "test.jsonl").documents)
    else:  # the run has tagged it
        result, run = Summary.load(project.summary).saved_as("model")
        calibrate = model.manifest.calibration
        found = [
            replace(each, spans=tuple(replace(s, score=calibrate(s.score)) for s in each.spans))
            for each in load_spans(project.root / result.system.predictions(run), "test")
        ]
    save_documents(tagged, found)
    return tagged


def in_points(verdict: Verdict) -> str:
    margin = (verdict.high - verdict.low) / 2
    return f"{verdict.verdict}, {100 * verdict.difference:+.1f} ± {100 * margin:.1f}"


def main(
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    work: Annotated[Path, typer.Option(help="Projects are kept here.")],
    names: Annotated[list[str] | None, typer.Argument(metavar="[CORPUS]...")] = None,
    changes: Annotated[str, typer.Option(help="Keys of params.yaml, such as 'run: []'.")] = "{}",
    glossary: Annotated[bool, typer.Option(help="One made of the unused training text.")] = False,
    tuning: Annotated[bool, typer.Option(help="Score dev in the place of test.")] = False,
    one_file: Annotated[bool, typer.Option(help="Give no dev or test file.")] = False,
) -> None:
    rows = []
    for name in names or SMALL:
        modes = {"glossary": glossary, "tuning": tuning, ONE_FILE: one_file}
        folder = work / "-".join([name, *filter(modes.get, modes)])
        project = Layout(folder / "project")
        if not project.marker.exists():
            write_slices(corpora / name, folder, tuning)
            terms = [f"--glossary={folder}/glossary.csv"] * glossary
            archive = [f"--archive={each}" for each in folder.glob("archive.jsonl")]
            tagloom("init", project.root, *given_files(folder), *terms, *archive)
        params = edited(project.params.read_text("utf-8"), YAML(typ="safe").load(changes))
        project.params.write_text(params, "utf-8")
        seconds, _, peak = tagloom("run", project.root)
        print(f"This run took {seconds / 60:.1f} minutes, and at most {peak / 1e9:.1f} GB.")
        summary = Summary.load(project.summary)
        for result in summary.listed():
            title, verdict = result.system.title, result.verdicts.get(result.tested_name)
            chosen = "**" * (result is summary.saved_as("model")[0])
            judged = in_points(verdict) if verdict else ""
            inner = "" if result.inner_recall is None else f"{result.inner_recall:.3f}"
            scores = f"{result.held_out_f1:.3f} | {result.test['f1']:.3f} | {inner}"
            rows.append(f"| {name} | {chosen}{title}{chosen} | {scores} | {judged} |")
        if one_file:
            expected = "{f1:.3f} ({f1_low:.3f} to {f1_high:.3f})".format(
                **summary.headline("model")
            )
            gold = read_corpus(folder / "test.jsonl").documents
            found = score_documents(gold, load_documents(saved_model_spans(folder))).f1
            rows.append(f"| {name} | the saved model | {expected} | {found:.3f} | | |")
            alike = unused_f1(corpora / name, project)
            rows.append(f"| {name} | the same, on unused training text | | {alike:.3f} | | |")
    print("| corpus | system | held-out F | test F | recall of inner spans | verdict |")
    print("|---" * 6 + "|", *rows, sep="\n")


if __name__ == "__main__":
    typer.run(main)
