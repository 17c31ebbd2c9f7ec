"""A new kind of tagger, whole in this file. The pipeline takes it as it takes any other."""

import json
from collections import Counter, defaultdict
from contextlib import chdir
from dataclasses import dataclass

import pytest

from tagloom import Span, Tagger
from tagloom.core.files import read_json, write_json
from tagloom.corpus.prepared import Prepared
from tagloom.formats.registry import write_corpus
from tagloom.models.driver import run_rounds
from tagloom.models.kinds import KINDS
from tagloom.models.protocol import Kind
from tagloom.models.systems import System
from tagloom.text.document import sentences_of
from tagloom.text.words import word_spans_of
from tests.projects import make, run_here, tagloom
from tests.tiny import document


@dataclass
class ByLength:
    """Labels a word as most words of its length were. It gives spans, and no marginals."""

    labels: list
    known: dict  # a length, as text: its label and that label's share

    def predict(self, documents):
        for sentence in sentences_of(documents):
            found = enumerate(self.known.get(str(len(word))) for word in sentence.words)
            yield [Span(at, at + 1, *each) for at, each in found if each]

    def save(self, folder):
        write_json(folder / "lengths.json", vars(self))


@dataclass
class ByLengthLearner:
    labels: list

    def fit(self, fits):
        for fit in fits:
            seen = defaultdict(Counter)
            for sentence, spans in zip(
                sentences_of(fit.learns), word_spans_of(fit.learns), strict=True
            ):
                for span in spans:
                    seen[str(len(sentence.words[span.start]))][span.label] += 1
            shares = {n: (*counts.most_common(1)[0], counts.total()) for n, counts in seen.items()}
            yield ByLength(
                self.labels, {n: (e, top / (1 + all)) for n, (e, top, all) in shares.items()}
            )


TOY = Kind(
    load=lambda folder, loading: ByLength(**read_json(folder / "lengths.json")),
    describe=lambda system: "a tagger that counts letters",
)


def toy_stage(project):
    corpus = Prepared(project.corpus)
    system = System(
        folder=project.taggers / "toy",
        name="toy",
        title="toy",
        kind="toy",
        entry=("toy",),
        against="crf",
    )
    run_rounds(system, ByLengthLearner(corpus.labels), corpus.resampling)


def word(number, length):
    return "".join("abcdefgh"[number // 8**place % 8] for place in range(3)).center(length, "x")


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_encoder):
    """Only the toy can tell odd lengths from even. Only the others can see what follows `at`."""
    home, documents = tmp_path_factory.mktemp("toy"), []
    for n in range(80):
        length = 14 + n * 7 % 10
        counted = [Span(1, 2, "Odd" if length % 2 else "Even")]
        words = [["saw", word(n, length)], ["at", "fan"], ["saw", "fan", word(n * 5, 4)]]
        documents.append(document(words, [counted, [Span(1, 2, "Place")], []], f"d{n}"))
    write_corpus(home / "all.jsonl", documents, "tagloom")
    brief = {"projection": 16, "hidden": 8, "epochs": 1, "min_updates": 1}
    settings = {"encoder": {"name": tiny_encoder}, "run": ["baseline"], "train": brief}
    project = make(home / "project", home / "all.jsonl", **settings)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(KINDS, "toy", TOY)
        run_here(project, "fingerprint", "settings", "read", "prepare")
        with chdir(project.root):
            toy_stage(project)
        run_here(project)
        yield project


def test_it_is_cross_validated_and_judged(project):
    record = read_json(project.scores)["toy"]
    by_label = {row["label"]: row["f1"] for row in record["scores"] if row["split"] == "cv"}
    assert (by_label["Odd"], by_label["Even"]) == (1, 1)
    (verdict,) = record["verdicts"]
    assert (verdict["against"], verdict["units"], verdict["seeds_covered"]) == ("crf", 80, True)


def test_it_is_combined_and_saved(project):
    scores = read_json(project.scores)
    assert scores["models"]["model"]["system"] == "ensemble"
    assert scores["ensemble"]["f1"] > max(scores["toy"]["f1"], scores["crf"]["f1"])
    members = read_json(project.model("model") / "tagger/ensemble.json")["members"]
    assert {"toy", "crf"} <= {each["kind"] for each in members}
    found = Tagger.load(project.model("model")).tag_many([f"saw {word(500, n)}" for n in (16, 17)])
    assert [[span.label for span in spans] for spans in found] == [["Even"], ["Odd"]]


def test_it_is_reported(project):
    assert "a tagger that counts letters" in project.page.read_text()
    assert "toy" in {
        each["system"] for each in json.loads((project.plots / "systems.json").read_text())
    }


def test_a_tagloom_without_it_says_so(project):
    (project.root / "texts.txt").write_text("saw it\n")
    said = tagloom("tag", "out/model", "texts.txt", cwd=project.root, fails=True)
    assert "of the kind 'toy', which this Tagloom does not know" in said
