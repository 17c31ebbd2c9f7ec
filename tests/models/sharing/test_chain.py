"""The stages in order, on small prepared corpora, with real CRFsuite."""

import csv
import random
import subprocess
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest
from tagloom.models.sharing.status import why_off

from benchmarks.pseudo import make_pseudo_corpora
from tagloom import Tagger
from tagloom.core.errors import TagloomError
from tagloom.core.files import read_json, write_json
from tagloom.core.layout import Layout
from tagloom.evaluation.summary import Summary
from tagloom.formats.registry import read_corpus
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.fast.teacher import no_teacher
from tagloom.models.sharing.joint import project
from tagloom.text.document import Document, Sentence, Span, labels_of, sentences_of
from tagloom.text.store import load_documents, save_documents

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
    for name, *arguments in map(str.split, names):
        import_module(f"stages.{name}").main(Layout(), *arguments)


def run_chain(corpora, languages=("en", "en"), enabled=True, crf=None, **sharing):
    for (side, splits), language in zip(corpora.items(), languages, strict=True):
        for split, documents in splits.items():
            save_documents(Path("out/corpus", side, f"{split}.jsonl"), documents)
        sizes = {split: {"sentences": len(sentences_of(each))} for split, each in splits.items()}
        info = {"language": language, "labels": labels_of(splits["train"]), "sizes": sizes}
        write_json(Path("out/corpus", side, "info.json"), info | {"layers": 1, "affixes": {}})
    inputs = {"enabled": enabled}
    sections = {
        "crf": crf or {},
        "plan": {"run": []},
        "evaluation": {},
        "sharing-inputs": inputs,
        "sharing": inputs | sharing,
    }
    for name, section in sections.items():
        write_json(Path("out/settings", f"{name}.json"), section)
    run_stages("crf", *(f"share_{step}" for step in STEPS), "summary all")
    return read_json(Path("reports/summary.json"))["sharing"]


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

    system = Summary.load(Layout().summary()).results["crf + trans_plus"].system
    tagged = CrfTagger.load(system.tagger()).tag(corpora["a"]["test"])
    assert tagged == load_documents(system.predictions("test") / "test.jsonl")
    assert {each["against"] for each in results["verdicts"]} == {"org"}
    assert results["a"]["trans_plus"]["mcnemar"]["against"] == "trans"

    damaged = Path("out/sharing/correction/whole/b.jsonl")
    first, *rest = load_documents(damaged)
    save_documents(damaged, [replace(first, spans=()), *rest])
    with pytest.raises(TagloomError, match="Corpus B cannot be restored"):
        run_stages("share_evaluate")


def test_leaked_text_reaches_no_model_and_is_reported(caplog):
    corpora = biased()
    secrets = {}
    for side, other in ("ab", "ba"):
        secrets[side] = replace(corpora[other]["test"].pop(side == "a"), id="leak")
        corpora[other]["test"].append(secrets[side])
        leaked = replace(secrets[side], spans=(Span(11, 17, "ONCE"),))
        corpora[side]["train"].append(leaked)
    run_chain(corpora)
    assert "1 of corpus B's training sentences are in corpus A's" in caplog.text
    with Path("reports/sharing/leakage.csv").open(encoding="utf-8-sig") as stream:
        listed = {row["corpus"]: row["text"] for row in csv.DictReader(stream)}
    assert listed == {side: secret.text for side, secret in secrets.items()}
    models = [
        *Path("out/sharing").rglob("crf.json"),
        *Path("out/systems/sharing").rglob("crf.json"),
    ]
    assert len(models) == 4
    assert not any("ONCE" in tag for model in models for tag in read_json(model)["tags"])
    assert load_documents(Path("out/sharing/correction/b.jsonl"))[-1].id != "leak"
    assert read_corpus(Path("reports/sharing/b-joint.jsonl")).documents[-1].id == "leak"


def test_sharing_must_beat_the_crf_that_saw_all_of_the_training_text():
    corpora = biased()
    train = corpora["a"]["train"]
    # B is scored on all of A's text about firms, so no condition may learn those from A.
    firms = [each for each in train if "firm" in each.text]
    corpora["b"]["dev"] += [replace(each, id=f"b{each.id}") for each in firms]
    corpora["b"]["train"] = [each for each in corpora["b"]["train"] if "firm" not in each.text]
    results = run_chain(corpora)
    summary = Summary.load(Layout().summary())
    assert summary.results["crf"].dev_f1 > results["a"]["trans"]["dev_f1"] + 0.1
    assert (results["a"]["best"], summary.models["model-crf"].system) == ("org", "crf")
    assert {v["against"] for v in results["verdicts"] if v["corpus"] == "a"} == {"crf"}
    assert results["verdict"]["a"]["trans"] == "hurts"
    assert [each.system.title for each in summary.listed()][:2] == ["crf", "crf + org"]


def test_a_crf_that_needs_parts_of_speech_exports_a_note():
    def with_pos(document):
        [sentence] = document.sentences
        return replace(document, sentences=(replace(sentence, pos=("V", "N", "N", "R")),))

    splits = {split: list(map(with_pos, each)) for split, each in biased()["a"].items()}
    run_chain({"a": splits, "b": {"train": [], "dev": [], "test": []}}, crf={"pos": True})
    no_teacher(Layout().teacher)
    run_stages("fingerprint", "export model all")
    with pytest.raises(TagloomError, match=r"holds no model.*crf\.pos: false"):
        Tagger.load("out/model")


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
def test_every_output_is_written_when_sharing_is_off(options, train_b, reason, caplog):
    caplog.set_level("INFO")
    corpora = biased() | {"b": {"train": train_b, "dev": [], "test": []}}
    assert run_chain(corpora, **options) is None
    assert reason in caplog.text
    steps = (f"out/sharing/{step.replace('_', '-')}" for step in STEPS[:4])
    for folder in ["reports/sharing", "out/systems/sharing", *steps]:
        assert reason in str(why_off(Path(folder)))


def test_no_stage_imports_torch(request):
    names = ["crf", "crf_folds", *(f"share_{step}" for step in STEPS)]
    code = f"import sys, {', '.join(f'stages.{name}' for name in names)}; print(*sys.modules)"
    command = [sys.executable, "-c", code]
    modules = subprocess.check_output(command, text=True, cwd=request.config.rootpath).split()
    assert not {"torch", "transformers", "sklearn_crfsuite"} & set(modules)
