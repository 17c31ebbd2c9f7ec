from dataclasses import replace

import numpy as np

from tagloom.models.ensemble.system import save_ensemble
from tagloom.models.predictions import (
    SentencePrediction,
    load_predictions,
    load_spans,
    save_predictions,
)
from tagloom.models.systems import System
from tagloom.text.document import Span, sentences_of
from tagloom.text.scores import score_documents
from tagloom.text.tags import spans_to_tags, tag_set, tags_to_spans
from tagloom.text.words import word_spans_of
from tests.tiny import reports

TAGS = tag_set(["Part", "Trouble"])
SPLITS = {"dev": reports(30, 1), "test": reports(30, 2)}


def member(folder, blind_to, sure=0.9):
    """It is right but for one label, whose words it half-heartedly calls O."""
    system = System(
        folder=folder,
        name=folder.name,
        title=folder.name,
        kind="crf",
        about=[],
        entry=("x",),
        settings={"1": {}},
    )
    system.tagger().mkdir(parents=True)
    for split, documents in SPLITS.items():
        found = []
        for spans, sentence in zip(word_spans_of(documents), sentences_of(documents), strict=True):
            gold = spans_to_tags(spans, len(sentence))
            said = ["O" if tag[2:] in blind_to else tag for tag in gold]
            trust = np.where(np.array(gold) == said, sure, 0.5)[:, None]
            table = trust * np.eye(5)[list(map(TAGS.index, said))] + (1 - trust) / 5
            found.append(SentencePrediction(tags_to_spans(said), table.astype(np.float32)))
        save_predictions(system.predictions(split), split, documents, TAGS, found)
    return system


def test_two_members_with_different_gaps_make_a_whole(tmp_path):
    members = [member(tmp_path / "a", ["Part"]), member(tmp_path / "b", ["Trouble"])]
    save_ensemble(tmp_path / "both", members, SPLITS, "exact")
    both = System.load(tmp_path / "both")
    scores = {
        each.name: score_documents(SPLITS["dev"], load_spans(each.predictions("dev"), "dev")).f1
        for each in (*members, both)
    }
    assert scores["ensemble"] == 1 > 0.8 > scores[both.against] == max(scores["a"], scores["b"])
    assert both.role == "candidate"  # so any lead on dev saves it


def test_no_dev_prediction_depends_on_its_own_documents_labels(tmp_path):
    members = [member(tmp_path / "a", ["Part"]), member(tmp_path / "b", ["Trouble"])]
    first, *rest = SPLITS["dev"]
    other = replace(first, spans=tuple(Span(s.start, s.end, "Part") for s in first.spans[:1]))
    found = []
    for name, dev in (("one", [first, *rest]), ("two", [other, *rest])):
        save_ensemble(tmp_path / name, members, SPLITS | {"dev": dev}, "exact")
        found.append(load_predictions(System.load(tmp_path / name).predictions("dev"), "dev")[1])
    same = [np.array_equal(x.marginals, y.marginals) for x, y in zip(*found, strict=True)]
    assert all(same[:3]) and not all(same)
