from dataclasses import replace

import numpy as np
import pytest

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
from tests.models.resamplings import stored, with_dev, with_folds
from tests.tiny import reports

TAGS = tag_set(["Part", "Trouble"])
TRAIN, DEV, TEST = reports(30, 0), reports(30, 1), reports(30, 2)


def member(folder, plan, blind_to, sure=0.9):
    """It is right but for one label, whose words it half-heartedly calls O."""
    system = System(
        folder=folder,
        name=folder.name,
        title=folder.name,
        kind="crf",
        entry=("x",),
        settings={"1": {}},
    )
    system.tagger().mkdir(parents=True)
    system.first_round_tagger().mkdir()
    for split, documents in plan.scored.items():
        found = []
        for spans, sentence in zip(word_spans_of(documents), sentences_of(documents), strict=True):
            gold = spans_to_tags(spans, len(sentence))
            said = ["O" if tag[2:] in blind_to else tag for tag in gold]
            trust = np.where(np.array(gold) == said, sure, 0.5)[:, None]
            table = trust * np.eye(5)[list(map(TAGS.index, said))] + (1 - trust) / 5
            found.append(SentencePrediction(tags_to_spans(said), table.astype(np.float32)))
        save_predictions(system.predictions(), split, documents, TAGS, found)
    return system


def members_for(folder, plan):
    return [member(folder / "a", plan, ["Part"]), member(folder / "b", plan, ["Trouble"])]


@pytest.mark.parametrize("plan", [with_dev(TRAIN, DEV, TEST), with_folds(TRAIN, 3, TEST)])
def test_two_members_with_different_gaps_make_a_whole(plan, tmp_path):
    members = members_for(tmp_path, plan)
    assert save_ensemble(tmp_path / "both", members, stored(tmp_path / "corpus", plan), "exact")
    both = System.load(tmp_path / "both")
    for split, gold in reversed(plan.scored.items()):
        scores = {
            each.name: score_documents(gold, load_spans(each.predictions(), split)).f1
            for each in (*members, both)
        }
        assert scores["ensemble"] == 1 > 0.8 > max(scores["a"], scores["b"])
    assert scores[both.against] == max(scores["a"], scores["b"])  # on the held-out text
    assert both.role == "candidate"  # so any lead there saves it


def test_no_folds_predictions_depend_on_its_own_labels(tmp_path):
    members = members_for(tmp_path, with_folds(TRAIN, 3))
    first, *rest = TRAIN
    other = replace(first, spans=tuple(Span(s.start, s.end, "Part") for s in first.spans[:1]))
    found = []
    for name, train in (("one", [first, *rest]), ("two", [other, *rest])):
        corpus = stored(tmp_path / f"corpus-{name}", with_folds(train, 3))
        save_ensemble(tmp_path / name, members, corpus, "exact")
        found.append(load_predictions(System.load(tmp_path / name).predictions(), "cv")[1])
    same = [np.array_equal(x.marginals, y.marginals) for x, y in zip(*found, strict=True)]
    by_fold = np.reshape(same, (-1, 3, len(first.sentences)))
    assert by_fold[:, 0].all() and not by_fold.all()
