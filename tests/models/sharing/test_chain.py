"""The stages in order, on small prepared corpora, with real CRFsuite."""

import csv
import random
import subprocess
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from benchmarks.pseudo import make_pseudo_corpora
from tagloom import Tagger
from tagloom.core.errors import TagloomError
from tagloom.core.files import read_json, write_json
from tagloom.core.layout import Layout
from tagloom.core.switch import passed_over, why_off
from tagloom.evaluation.summary import Summary
from tagloom.formats.registry import read_corpus
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.sharing.conditions import CONDITIONS
from tagloom.models.sharing.joint import project
from tagloom.text.document import Document, Sentence, Span
from tagloom.text.scores import score_documents
from tagloom.text.store import load_documents, save_documents
from tests.models.resamplings import stored, with_dev, with_folds

PROJECT = Layout()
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


def with_first_word(word, document):
    [sentence] = document.sentences
    words = (word, *sentence.words[1:])
    return replace(document, text=" ".join(words), sentences=(replace(sentence, words=words),))


def biased():
    splits = {"train": news(160, 1), "dev": news(40, 2), "test": news(40, 3)}
    return make_pseudo_corpora(splits, "biased")


def run_stages(*names):
    for name in names:
        if not passed_over(PROJECT, name):
            import_module(f"stages.{name}").main(PROJECT)


def run_chain(corpora, languages=("en", "en"), folds=0, crf=None, **sharing):
    """Returns the part `sharing` of reports/summary.json, if it has one."""
    a, b = corpora["a"], corpora["b"]
    plan = with_folds(a["train"], folds, a["test"]) if folds else with_dev(**a)
    stored(PROJECT.corpus, plan, languages[0])
    stored(PROJECT.other, with_dev(**b), languages[1])
    own, other = ({"train": f"out/corpus/{side}/train.jsonl"} for side in "ab")
    files = {"corpus": own, "other": other if b["train"] else {}}
    params = {name: {"files": each} for name, each in files.items()}
    write_json(PROJECT.params, params | {"run": [], "crf": crf or {}, "sharing": sharing})
    run_stages("settings", "crf", *(f"share_{step}" for step in STEPS), "summary")
    return read_json(PROJECT.scores).get("sharing")


def saved_crf():
    return read_json(PROJECT.scores)["models"]["model-crf"]["system"]


def rivals(conditions):
    return {verdict["against"] for each in conditions.values() for verdict in each["verdicts"]}


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_hidden_labels_are_recovered_and_both_corpora_come_back():
    corpora = biased()
    results = run_chain(corpora)
    for side in "ab":
        assert list(results[side]) == ["org", "trans", "trans_plus", "concat", "oracle"]
        assert results[side]["trans_plus"]["f1"] > 0.95 > results[side]["concat"]["f1"]
        joint = read_corpus(Path(f"reports/sharing/{side}-joint.jsonl")).documents
        restored = [(each.text, each.spans) for each in project(joint, side)]
        assert restored == [(each.text, each.spans) for each in corpora[side]["train"]]
    rows = read_json(Path("reports/sharing/labels.json"))
    adopted = {row["joint"] for row in rows if row["adopted"]}
    assert adopted == {"PER|MISC", "MISC|LOC", "ORG|ORG", "MISC|MISC"}
    converted = read_corpus(Path("reports/sharing/a-as-b.jsonl")).documents
    assert all((each.spans[0].label == "LOC") == ("near" in each.text) for each in converted)

    system = Summary.load(PROJECT.summary).results["crf + trans_plus"].system
    tagged = CrfTagger.load(system.tagger()).tag(corpora["a"]["test"])
    assert tagged == load_documents(system.predictions() / "test.jsonl")
    assert rivals(results["a"]) == rivals(results["b"]) == {"org"}
    assert results["a"]["trans_plus"]["mcnemar"]["against"] == "trans"

    damaged = PROJECT.agreement / "dev/b.jsonl"
    first, *rest = load_documents(damaged)
    save_documents(damaged, [replace(first, spans=()), *rest])
    with pytest.raises(TagloomError, match="Corpus B cannot be restored"):
        run_stages("share_correction")


def test_with_folds_each_condition_is_scored_out_of_fold_and_saved_from_all_the_text():
    corpora = biased()
    corpora["a"]["test"] = []
    results, train = run_chain(corpora, folds=3), corpora["a"]["train"]
    assert list(results["a"]) == list(results["b"]) == [*CONDITIONS]
    for scores in results["a"].values():
        assert {row["split"] for row in scores["scores"]} == {"cv"}
        assert (scores["f1"], scores["scores"][0]["gold"]) == (scores["cv_f1"], len(train))
    assert results["a"]["trans_plus"]["f1"] > 0.95 > results["a"]["concat"]["f1"]
    assert [each["split"] for each in results["a"]["trans"]["verdicts"]] == ["cv"]
    joint = read_corpus(PROJECT.sharing_report / "a-joint.jsonl").documents
    assert [each.spans for each in project(joint, "a")] == [each.spans for each in train]
    system = Summary.load(PROJECT.summary).results["crf + trans_plus"].system
    assert CrfTagger.load(system.tagger()).tag(train) == train


@pytest.mark.parametrize("b_has", ["the same names", "the same texts"])
def test_with_folds_labels_that_can_only_be_memorised_score_as_chance(b_has):
    chance = random.Random(0)

    def labelled(document, labels):
        spans = (replace(document.spans[0], label=chance.choice(labels)),)
        return replace(document, spans=spans)

    train = [labelled(each, "WXYZ") for each in news(120, 1)]
    if b_has == "the same texts":  # in labels that give A's away
        spans = [tuple(replace(s, label=s.label.lower()) for s in each.spans) for each in train]
        other = [replace(each, spans=own) for each, own in zip(train, spans, strict=True)]
    else:  # on which a model that had learned all of A would put A's labels
        other = [labelled(with_first_word("met", each), "wxyz") for each in train]
    nothing = {"dev": [], "test": []}
    corpora = {"a": {"train": train, **nothing}, "b": {"train": other, **nothing}}
    results = run_chain(corpora, folds=3, threshold=0)
    assert max(scores["cv_f1"] for scores in results["a"].values()) < 0.37
    system = Summary.load(PROJECT.summary).results["crf + trans"].system
    assert score_documents(train, CrfTagger.load(system.tagger()).tag(train)).f1 > 0.6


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
    models = [*Path("out/sharing").rglob("crf.json"), *PROJECT.conditions.rglob("crf.json")]
    assert len(models) == 4
    assert not any("ONCE" in tag for model in models for tag in read_json(model)["tags"])
    assert load_documents(PROJECT.correction / "dev/b.jsonl")[-1].id != "leak"
    assert read_corpus(Path("reports/sharing/b-joint.jsonl")).documents[-1].id == "leak"


def test_sharing_must_beat_the_crf_that_saw_all_of_the_training_text():
    corpora = biased()
    train = corpora["a"]["train"]
    # B is scored on all of A's text about firms, so no condition may learn those from A.
    firms = [each for each in train if "firm" in each.text]
    corpora["b"]["dev"] += [replace(each, id=f"b{each.id}") for each in firms]
    corpora["b"]["train"] = [each for each in corpora["b"]["train"] if "firm" not in each.text]
    results = run_chain(corpora)
    summary = Summary.load(PROJECT.summary)
    assert summary.results["crf"].held_out_f1 > results["a"]["trans"]["dev_f1"] + 0.1
    assert (saved_crf(), rivals(results["a"])) == ("crf", {"crf"})
    assert results["a"]["trans"]["verdict"] == "hurts"
    assert [each.system.title for each in summary.listed()][:2] == ["crf", "crf + org"]


def test_a_crf_that_needs_parts_of_speech_exports_a_note():
    def with_pos(document):
        [sentence] = document.sentences
        return replace(document, sentences=(replace(sentence, pos=("V", "N", "N", "R")),))

    splits = {split: list(map(with_pos, each)) for split, each in biased()["a"].items()}
    run_chain({"a": splits, "b": {"train": [], "dev": [], "test": []}}, crf={"pos": True})
    run_stages("fingerprint", "export_crf", "student", "cascade", "export")
    with pytest.raises(TagloomError, match=r"holds no model.*crf\.pos: false"):
        Tagger.load("out/model")


def test_a_tiny_second_corpus_with_no_dev_or_test_and_nothing_above_the_threshold():
    corpora = biased()
    corpora["a"]["dev"] = [replace(each, spans=()) for each in corpora["a"]["dev"]]
    corpora["b"] = {"train": news(1, 9), "dev": [], "test": []}
    results = run_chain(corpora, threshold=1)
    assert (list(results), saved_crf()) == (["a"], "crf")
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
    corpora = biased() | {"b": {"train": train_b, "dev": [], "test": []}}
    assert run_chain(corpora, **options) is None
    # The user is warned unless their own settings turned it off.
    assert (reason in caplog.text) == (bool(train_b) and "enabled" not in options)
    steps = (f"out/sharing/{step.replace('_', '-')}" for step in STEPS[:4])
    for folder in ["reports/sharing", PROJECT.conditions, *steps]:
        assert reason in str(why_off(Path(folder)))


def test_no_stage_imports_torch(request):
    names = ["crf", "export_crf", *(f"share_{step}" for step in STEPS)]
    code = f"import sys, {', '.join(f'stages.{name}' for name in names)}; print(*sys.modules)"
    command = [sys.executable, "-c", code]
    modules = subprocess.check_output(command, text=True, cwd=request.config.rootpath).split()
    assert not {"torch", "transformers", "sklearn_crfsuite"} & set(modules)
