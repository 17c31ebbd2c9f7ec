"""The stages in order, on small prepared corpora, with real CRFsuite."""

import csv
import random
import runpy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tagloom.corpus.formats.registry import read_corpus
from tagloom.corpus.model import Document, Sentence, Span, labels_of, sentences_of
from tagloom.corpus.store import load_documents, save_documents
from tagloom.crf.tagger import CrfTagger
from tagloom.errors import TagloomError
from tagloom.files import read_json, write_json
from tagloom.sharing.joint import project
from tagloom.sharing.pseudo import make_pseudo_corpora

STEPS = ["cross_predict", "candidates", "agreement", "correction", "train", "evaluate"]
CUES = {"PER": "doctor", "LOC": "near", "ORG": "firm", "MISC": "brand"}


def news(count, seed):
    """The word before a name gives its label away."""
    chance, documents = random.Random(seed), []
    for number in range(count):
        label = chance.choice(list(CUES))
        name = "".join(chance.choices("abcdefgh", k=6)).title()
        words = ("saw", CUES[label].ljust(6, "s"), name, "today")
        sentence = Sentence(words, ((0, 3), (4, 10), (11, 17), (18, 23)))
        documents.append(Document(number, " ".join(words), (Span(11, 17, label),), (sentence,)))
    return documents


def biased():
    splits = {"train": news(160, 1), "dev": news(40, 2), "test": news(40, 3)}
    return make_pseudo_corpora(splits, "biased")


def run_stages(*names):
    for name in names:
        runpy.run_module(f"stages.{name}")["main"]()


def run_chain(corpora, languages=("en", "en"), enabled=True, **sharing):
    for (side, splits), language in zip(corpora.items(), languages, strict=True):
        for split, documents in splits.items():
            save_documents(Path("out/corpus", side, f"{split}.jsonl"), documents)
        sizes = {split: {"sentences": len(sentences_of(each))} for split, each in splits.items()}
        info = {"language": language, "labels": labels_of(splits["train"]), "sizes": sizes}
        write_json(Path("out/corpus", side, "info.json"), info)
    inputs = {"enabled": enabled}
    sections = {"crf": {}, "evaluation": {}, "sharing-inputs": inputs, "sharing": inputs | sharing}
    for name, section in sections.items():
        write_json(Path("out/settings", f"{name}.json"), section)
    run_stages("crf", *(f"share_{step}" for step in STEPS))
    return read_json(Path("out/sharing/evaluate/sharing.json"))


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_hidden_labels_are_recovered_and_both_corpora_come_back():
    corpora = biased()
    results = run_chain(corpora)
    for side in "ab":
        assert list(results[side]) == ["org", "trans", "trans_plus", "concat", "oracle", "best"]
        assert results[side]["trans_plus"]["f1"] > 0.95 > results[side]["concat"]["f1"]
        joint = read_corpus(Path(f"reports/sharing/{side}-joint.jsonl")).documents
        restored = [(each.text, each.spans) for each in project(joint, side)]
        assert restored == [(each.text, each.spans) for each in corpora[side]["train"]]
    rows = read_json(Path("reports/sharing/labels.json"))
    adopted = {row["joint"] for row in rows if row["adopted"]}
    assert adopted == {"PER|MISC", "MISC|LOC", "ORG|ORG", "MISC|MISC"}
    converted = read_corpus(Path("reports/sharing/a-as-b.jsonl")).documents
    assert all((each.spans[0].label == "LOC") == ("near" in each.text) for each in converted)

    trained = Path("out/sharing/train/a/trans_plus")
    tagged = CrfTagger.load(trained / "model").tag(corpora["a"]["test"])
    assert tagged == load_documents(trained / "test.jsonl")

    damaged = Path("out/sharing/correction/whole/b.jsonl")
    first, *rest = load_documents(damaged)
    save_documents(damaged, [replace(first, spans=()), *rest])
    with pytest.raises(TagloomError, match="Corpus B cannot be restored"):
        run_stages("share_evaluate")


def test_leaked_text_reaches_no_model_and_is_reported(capsys):
    corpora = biased()
    secrets = {}
    for side, other in ("ab", "ba"):
        secrets[side] = replace(corpora[other]["test"].pop(side == "a"), id="leak")
        corpora[other]["test"].append(secrets[side])
        leaked = replace(secrets[side], spans=(Span(11, 17, "ONCE"),))
        corpora[side]["train"].append(leaked)
    run_chain(corpora)
    assert "1 of corpus B's training sentences are in corpus A's" in capsys.readouterr().err
    with Path("reports/sharing/leakage.csv").open(encoding="utf-8-sig") as stream:
        listed = {row["corpus"]: row["text"] for row in csv.DictReader(stream)}
    assert listed == {side: secret.text for side, secret in secrets.items()}
    models = list(Path("out/sharing").rglob("crf.json"))
    assert len(models) == 5
    assert not any("ONCE" in tag for model in models for tag in read_json(model)["tags"])
    assert load_documents(Path("out/sharing/correction/b.jsonl"))[-1].id != "leak"
    assert read_corpus(Path("reports/sharing/b-joint.jsonl")).documents[-1].id == "leak"


def test_a_tiny_second_corpus_with_no_dev_or_test_and_nothing_above_the_threshold():
    corpora = biased()
    corpora["a"]["dev"] = [replace(each, spans=()) for each in corpora["a"]["dev"]]
    corpora["b"] = {"train": news(1, 9), "dev": [], "test": []}
    results = run_chain(corpora, threshold=1)
    assert results["b"] is None
    assert results["a"]["best"] == "org"
    assert "oracle" not in results["a"]


@pytest.mark.parametrize(
    ("options", "train_b", "reason"),
    [
        ({"enabled": False}, news(5, 9), "`sharing.enabled` is false"),
        ({}, [], "no second corpus"),
        ({"languages": ("en", "ja")}, news(5, 9), "different languages"),
        ({}, biased()["a"]["test"], "all of corpus B's training text"),
    ],
)
def test_every_output_is_written_when_sharing_is_off(options, train_b, reason, capsys):
    corpora = biased() | {"b": {"train": train_b, "dev": [], "test": []}}
    assert run_chain(corpora, **options) is None
    assert reason in capsys.readouterr().err
    for folder in ["reports/sharing", *(f"out/sharing/{s.replace('_', '-')}" for s in STEPS)]:
        status = read_json(Path(folder, "status.json"))
        assert not status["active"] and reason in status["reason"]


def test_no_stage_imports_torch(request):
    names = ["crf", "crf_folds", *(f"share_{step}" for step in STEPS)]
    code = f"import sys, {', '.join(f'stages.{name}' for name in names)}; print(*sys.modules)"
    command = [sys.executable, "-c", code]
    modules = subprocess.check_output(command, text=True, cwd=request.config.rootpath).split()
    assert not {"torch", "transformers", "sklearn_crfsuite"} & set(modules)
