"""What relations cost: a whole run on conll04 and tagging, with its relations and without them.

python -m benchmarks.relation_cost --corpora FOLDER --work FOLDER

The saved models learn from train and dev, as those of published results do. Tagging is timed on
one worker, with the model loaded, on the corpus's own sentences.
"""

import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from ruamel.yaml import YAML

from benchmarks.settings import ROBERTA
from tagloom import Tagger
from tagloom.core.layout import Layout
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.tagging.manifest import read_manifest

SPLITS = ("train", "dev", "test")
TIMED_TEXTS = {"model": 300, "model-fast": 1_400, "model-crf": 1_400}
REPEATS = 5


def run_seconds(source: Path, folder: Path, with_relations: bool) -> float:
    command, files = [sys.executable, "-m", "tagloom"], []
    for split in SPLITS:
        documents = read_corpus(source / f"{split}.json").documents
        if not with_relations:
            documents = [replace(each, relations=None) for each in documents]
        write_corpus(path := folder.with_name(f"{folder.name}-{split}.jsonl"), documents, "tagloom")
        files += [f"--{split}", path]
    subprocess.run([*command, "init", folder, "--encoder", ROBERTA, *files], check=True)
    yaml = YAML()
    params = yaml.load(folder / "params.yaml")
    params["corpus"]["split"]["refit"] = True
    yaml.dump(params, folder / "params.yaml")
    started = time.monotonic()
    subprocess.run([*command, "run"], cwd=folder, check=True)
    return time.monotonic() - started


def tagging_seconds(tagger: Tagger, texts: list[str]) -> float:
    started = time.monotonic()
    tagger.tag_many(texts)
    return time.monotonic() - started


def main(
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    work: Annotated[Path, typer.Option(help="The two projects are kept here.")],
) -> None:
    source, projects = corpora / "conll04", [work / "plain", work / "linked"]
    work.mkdir(parents=True, exist_ok=True)
    rows = {}
    if not all(each.exists() for each in projects):
        rows["Run, seconds"] = [run_seconds(source, e, e is projects[1]) for e in projects]
    rows["Span F"] = [read_manifest(Layout(each).model("model")).tested["f1"] for each in projects]
    texts = [d.text for each in SPLITS for d in read_corpus(source / f"{each}.json").documents]
    for name, count in TIMED_TEXTS.items():
        # In turns, so that a slow spell of the machine falls on both.
        taggers = [Tagger.load(Layout(each).model(name)) for each in projects]
        turns = [[tagging_seconds(each, texts[:count]) for each in taggers] for _ in range(REPEATS)]
        rows[f"Tagging with {name}, seconds"] = [min(each) for each in zip(*turns, strict=True)]
    print("| | Without relations | With them | Ratio |")
    for name, (plain, linked) in rows.items():
        print(f"| {name} | {plain:.3f} | {linked:.3f} | {linked / plain:.2f} |")


if __name__ == "__main__":
    typer.run(main)
