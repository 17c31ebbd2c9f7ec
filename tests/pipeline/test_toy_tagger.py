"""A new kind of tagger, whole in this file. The pipeline takes it as it takes any other."""

import json
import random
from collections import Counter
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


def middle(word):
    return word[len(word) // 2]


@dataclass
class ByMiddleLetter:
    """Labels a word as others with its middle letter were. It gives spans, and no marginals."""

    labels: list
    known: dict  # by letter: a label and a score

    def predict(self, documents):
        for sentence in sentences_of(documents):
            found = enumerate(self.known.get(middle(word)) for word in sentence.words)
            yield [Span(at, at + 1, *each) for at, each in found if each]

    def save(self, folder):
        write_json(folder / "letters.json", vars(self))


@dataclass
class LetterLearner:
    labels: list

    def fit(self, fits):
        for fit in fits:
            sentences = sentences_of(fit.learns)
            seen = Counter(middle(word) for sentence in sentences for word in sentence.words)
            labelled = Counter(
                (middle(sentence.words[span.start]), span.label)
                for sentence, spans in zip(sentences, word_spans_of(fit.learns), strict=True)
                for span in spans
            )
            known = {at: (label, count / seen[at]) for (at, label), count in labelled.items()}
            yield ByMiddleLetter(self.labels, known)


TOY = Kind(
    load=lambda folder, loading: ByMiddleLetter(**read_json(folder / "letters.json")),
    describe=lambda system: "a tagger that looks at one letter",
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
    run_rounds(system, LetterLearner(corpus.labels), corpus.resampling)


def word(letter, chance):
    return "xxxx" + "".join(chance.choices("bcdefgh", k=4)) + letter + "x" * 8


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_encoder):
    """Only the toy can tell P from Q, and only the others can see what follows `at`."""
    home, chance, documents = tmp_path_factory.mktemp("toy"), random.Random(1), []
    for number in range(80):
        letter = chance.choice("pq")
        words = [["saw", word(letter, chance)], ["at", "fan"], ["saw", "fan", word("z", chance)]]
        spans = [[Span(1, 2, letter.upper())], [Span(1, 2, "Place")], []]
        documents.append(document(words, spans, f"d{number}"))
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
    assert (by_label["P"], by_label["Q"]) == (1, 1)
    (verdict,) = record["verdicts"]
    assert (verdict["against"], verdict["units"], verdict["seeds_covered"]) == ("crf", 80, True)


def test_it_is_combined_and_saved(project):
    scores = read_json(project.scores)
    assert scores["models"]["model"]["system"] == "ensemble"
    assert scores["ensemble"]["f1"] > max(scores["toy"]["f1"], scores["crf"]["f1"])
    members = read_json(project.model("model") / "tagger/ensemble.json")["members"]
    assert {"toy", "crf"} <= {each["kind"] for each in members}
    found = Tagger.load(project.model("model")).tag_many(
        [f"saw {word(letter, random.Random(2))}" for letter in "pq"]
    )
    assert [[span.label for span in spans] for spans in found] == [["P"], ["Q"]]


def test_it_is_reported(project):
    assert "a tagger that looks at one letter" in project.page.read_text()
    assert "toy" in {
        each["system"] for each in json.loads((project.plots / "systems.json").read_text())
    }


def test_a_tagloom_without_it_says_so(project):
    (project.root / "texts.txt").write_text("saw it\n")
    said = tagloom("tag", "out/model", "texts.txt", cwd=project.root, fails=True)
    assert "of the kind 'toy', which this Tagloom does not know" in said
