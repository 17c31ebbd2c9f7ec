from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tagloom.core.errors import TagloomError
from tagloom.core.files import read_json, write_json
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.extract import extract
from tagloom.encoders.store import VectorStore
from tagloom.models.augment.ballots import HELD_OUT_FILE, load_ballots
from tagloom.models.augment.build import build_examples
from tagloom.models.augment.examples import NO_SENTENCE, Example, views_by_sentence
from tagloom.models.augment.settings import ViewSettings
from tagloom.models.augment.view import Excerpt, View, passages_of
from tagloom.models.augment.vote import vote
from tagloom.models.neural import batches, head_first, runs, train
from tagloom.models.neural.batches import EpochPlanner
from tagloom.models.neural.blueprint import FINAL
from tagloom.models.neural.decode import predict_views
from tagloom.models.neural.dev import count_spans
from tagloom.models.neural.network import load_network
from tagloom.models.neural.runs import VariantRun
from tagloom.models.neural.schedule import Plateau, Progress
from tagloom.models.neural.settings import TrainSettings, Variant
from tagloom.models.neural.system import Voters
from tagloom.models.neural.tagger import NeuralTagger
from tagloom.models.recorded import Recorded
from tagloom.text.words import word_spans_of
from tests.models.resamplings import with_dev, with_folds
from tests.tiny import document, reports, spans_found

LABELS = ["Part", "Trouble"]
SPLITS = {"train": reports(24, 1), "dev": reports(3, 2), "test": reports(8, 3)}
PLAN = with_dev(**SPLITS)
JOINT = {"dev": tuple(reports(*each, "Trouble|Fault", "Part|O") for each in ((24, 1), (10, 4)))}
SMALL = {"projection": 24, "hidden": 16, "batch_size": 12, "epochs": 22, "min_updates": 0}
SMALL |= {"learning_rate": 0.02, "dropout": 0.0, "precision": "float32"}
SHORT_CYCLE = {"method": "cycle", "n_aug": 3, "f": {"form": "linear", "a": 1, "b": 4}}


def prepared(folder, encoder_name, plan=PLAN, **parts):
    """The variant, its examples, and a function that trains it and returns the final network."""
    parts["encoder"] = {"name": encoder_name, **parts.get("encoder", {})}
    variant = Variant(**parts | {"train": SMALL | parts.get("train", {})})
    joint = None if variant.views.other == "none" else JOINT
    built = build_examples(plan, LABELS, variant.views, joint)
    built.save(folder / "views")
    extract(built.passages(), Encoder(variant.encoder), folder / "cache", folder / "vectors")

    def trained(name, settings=variant.train, seed=1):
        folders = (folder / each for each in ("views", "vectors", "checkpoints"))
        VariantRun(*folders, settings, seed).train(folder / name)
        return folder / name / FINAL

    return variant, built.own, trained


def saved(network, variant, folder):
    Voters([network], variant, Recorded(LABELS)).save(folder)
    return folder


def share_right(found, documents):
    return np.mean([a == b for a, b in zip(found, word_spans_of(documents), strict=True)])


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"views": SHORT_CYCLE},
        {"views": {"method": "randpad", "n_aug": 3, "vectors": "reuse"}},
        {"views": {"method": "randpad", "n_aug": 3, "pads": "vectors"}},
        {"views": {"method": "context", "n_aug": 2}, "vote": {"rule": "soft"}},
        {"views": {"method": "context", "n_aug": 2}, "encoder": {"tune_layers": 1}},
        {"views": {"method": "mention", "n_aug": 2}},
        {"views": {"other": "joint"}},
        {"views": {"other": "summed"}},
        {"views": {"other": "heads"}},
        {"views": SHORT_CYCLE | {"vectors": "reuse"}, "train": {"spelling": True, "balance": True}},
        {"train": {"precision": "bfloat16"}},
        {"train": {"recipe": "paper", "learning_rate": 0.3}},
    ],
    ids=str,
)
def test_a_variant_learns_and_its_saved_model_tags_as_the_pipeline_does(
    parts, tiny_encoder, tmp_path
):
    variant, built, trained = prepared(tmp_path, tiny_encoder, **parts)
    network = trained("trained")
    views = [example.view for example in built.parts["test"]]
    read = VectorStore(tmp_path / "vectors").read
    ballots = predict_views(load_network(network), views, read)
    voted = vote(
        views_by_sentence(built.parts["test"]), [ballots], built.scheme.own_tags, variant.vote
    )
    assert share_right([each.spans for each in voted], SPLITS["test"]) > 0.85

    tagger = NeuralTagger.load(saved(network, variant, tmp_path / "model"))
    assert spans_found(tagger, SPLITS["test"]) == [each.spans for each in voted]
    assert spans_found(tagger, [document([])]) == []
    [long] = spans_found(tagger, [document([["the", "pump", "leaked", "again"] * 40])])
    assert long[-1].end > 150


def test_a_head_trained_first_tags_before_fine_tuning_has_moved_anything(tiny_encoder, tmp_path):
    def right_after(name, head_first):
        still = {"epochs": 1, "learning_rate": 1e-9, "encoder_learning_rate": 1e-9}
        settings = variant.train.model_copy(update=still | {"head_first": head_first})
        network = load_network(trained(name, settings))
        test, read = built.parts["test"], VectorStore(tmp_path / "vectors").read
        ballots = predict_views(network, [each.view for each in test], read)
        return count_spans(test, ballots, built.scheme.own_tags).f1

    variant, built, trained = prepared(
        tmp_path,
        tiny_encoder,
        views={"method": "context"},
        encoder={"tune_layers": 1, "tuned_outputs": 2},
        train={"hidden": 64, "projection": 64},
    )
    assert right_after("first", True) > 0.85
    assert right_after("cold", False) < 0.3


def test_tuned_layers_tag_in_bfloat16_much_as_in_float32(tiny_encoder, tmp_path):
    _, built, trained = prepared(
        tmp_path, tiny_encoder, encoder={"tune_layers": 1, "precision": "float32"}
    )
    network = trained("trained")
    views, read = [e.view for e in built.parts["test"]], VectorStore(tmp_path / "vectors").read
    exact = load_network(network)
    encoder = exact.blueprint.encoder.model_copy(update={"precision": "bfloat16"})
    plan = exact.blueprint.model_copy(update={"encoder": encoder})
    before, after = (
        torch.cat([torch.tensor(each.marginals) for each in predict_views(own, views, read)])
        for own in (exact, load_network(network, plan))
    )
    assert 0 < (before - after).abs().max() < 0.05


def test_the_head_trains_on_a_bounded_sample_of_whole_passages(monkeypatch):
    examples = build_examples(PLAN, LABELS, ViewSettings(method="context")).own.parts["train"]
    assert head_first.head_examples(examples, 1) == examples
    monkeypatch.setattr(head_first, "HEAD_WORDS", 100)
    sample = head_first.head_examples(examples, 1)
    passages = passages_of(each.view for each in sample)
    assert 100 <= sum(map(len, passages)) < 100 + max(map(len, passages))
    assert sample == [each for each in examples if each.view.excerpts[0].passage in passages]


@pytest.mark.parametrize(
    ("given", "dies_in_the_head"),
    [
        ({"recipe": "laptop"}, False),
        ({"recipe": "paper"}, False),
        ({"head_first": True}, False),
        ({"head_first": True}, True),
    ],
    ids=str,
)
def test_interrupted_training_resumes_to_the_same_weights(
    given, dies_in_the_head, tiny_encoder, tmp_path, monkeypatch, caplog
):
    caplog.set_level("INFO", "tagloom")
    monkeypatch.setattr(train, "head_settings", lambda settings: TrainSettings(**SMALL | brief))
    brief, tuned = {"epochs": 4, "dropout": 0.5}, int("head_first" in given)
    *_, trained = prepared(
        tmp_path, tiny_encoder, train=given | brief, encoder={"tune_layers": tuned}
    )
    trained("whole")
    update = train.update

    def dies_in_the_third_epoch(state, *rest):
        in_the_head = bool(tuned) and state.network.tuned is None
        if state.progress.updates == 15 and in_the_head == dies_in_the_head:
            raise KeyboardInterrupt
        return update(state, *rest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(train, "CHECKPOINT_SECONDS", 0)
        patch.setattr(train, "update", dies_in_the_third_epoch)
        trained("resumed")
    trained("other-seed", seed=2)
    assert "Resuming" not in caplog.text
    trained("resumed")
    assert "Resuming after epoch 2" in caplog.text
    for name in (f"{FINAL}/weights.safetensors", "curve.json", HELD_OUT_FILE):
        whole, resumed, other = (
            (tmp_path / run / name).read_bytes() for run in ("whole", "resumed", "other-seed")
        )
        assert whole == resumed != other
    assert not list((tmp_path / "checkpoints").iterdir())


def test_a_batch_done_in_turns_trains_as_a_whole_one(tiny_encoder, tmp_path, monkeypatch):
    steady = {"recipe": "paper", "epochs": 2, "dropout": 0}
    *_, trained = prepared(tmp_path, tiny_encoder, train=steady)
    trained("whole")
    monkeypatch.setattr(batches, "POSITIONS_AT_ONCE", 20)
    monkeypatch.setattr(batches, "WIDE_POSITIONS_AT_ONCE", 20)
    trained("turns")
    weights = [load_network(tmp_path / run / FINAL).state_dict() for run in ("whole", "turns")]
    torch.testing.assert_close(*weights)


def test_a_fold_is_predicted_without_its_labels(tiny_encoder, tmp_path, monkeypatch):
    views = {"method": "mention", "n_aug": 2}
    plan = with_folds(SPLITS["train"], 2)
    variant, built, trained = prepared(
        tmp_path, tiny_encoder, plan, views=views, train={"epochs": 40}
    )
    folds = [plan.folds[each.id] for each in plan.train for _ in each.sentences]
    seen = []

    def noting(state, examples, *rest):
        seen.append({folds[at] for each in examples for at in (each.sentence, *each.donors)})
        return train.train_network(state, examples, *rest)

    monkeypatch.setattr(runs, "train_network", noting)
    ballots = load_ballots(trained("trained").with_name(HELD_OUT_FILE))
    assert seen == [{1}, {0}, {0, 1}]
    voted = vote(
        views_by_sentence(built.parts["held-out"]), [ballots], built.scheme.tags, variant.vote
    )
    assert share_right([each.spans for each in voted], SPLITS["train"]) > 0.7


@pytest.mark.parametrize("by_passage", [False, True])
def test_every_variant_makes_as_many_updates_and_shows_all_its_views(by_passage):
    def epochs(views, joint=None):
        built = build_examples(PLAN, LABELS, ViewSettings(**views), joint)
        parts = built.joint.get("dev", built.own).parts
        examples = parts["train"] + parts["extra"]
        planner = EpochPlanner(examples, TrainSettings(batch_size=2), 1, by_passage=by_passage)
        return examples, [planner.batches(epoch) for epoch in range(3)]

    examples, cycled = epochs(SHORT_CYCLE)
    shown = Counter(example for epoch in cycled for batch in epoch for example in batch)
    assert shown == {example: example.view.count for example in examples}
    _, shared = epochs({"other": "heads"}, JOINT)
    assert sum(each.sentence == NO_SENTENCE for batch in shared[0] for each in batch) == 72
    assert {len(epoch) for epoch in (*cycled, *shared, *epochs({})[1])} == {36}


@given(st.lists(st.integers(1, 9), min_size=1, max_size=12), st.integers(1, 8))
def test_batches_for_tuned_layers_hold_each_view_once_and_none_is_empty(sizes, batch_size):
    passages = [(f"w{at}",) * size for at, size in enumerate(sizes)]
    excerpts = [Excerpt(each, at, at + 1) for each in passages for at in range(len(each))]
    examples = [
        Example(View((excerpt,), (0,)), (0,), "network", at) for at, excerpt in enumerate(excerpts)
    ]
    planner = EpochPlanner(examples, TrainSettings(batch_size=batch_size), 1, by_passage=True)
    dealt = planner.batches(0)
    assert len(dealt) == planner.batch_count
    assert all(dealt)
    assert Counter(each for batch in dealt for each in batch) == Counter(examples)


def test_the_papers_recipe():
    paper = TrainSettings(recipe="paper")
    assert (paper.batch_size, paper.projection, paper.hidden, paper.dropout) == (
        256,
        None,
        256,
        0.5,
    )
    schedule, progress, rates = Plateau(paper), Progress(), []
    while not schedule.finished(progress):
        rates.append(paper.learning_rate * schedule.rate_scale(progress))
        schedule.note_dev_loss(progress, 1.0)
    assert rates[:10] == [0.1] * 5 + [0.05] * 4 + [0.025]
    assert rates[-1] / 2 < 1e-5 <= rates[-1]


def test_a_damaged_or_newer_model_is_refused(tiny_encoder, tmp_path):
    variant, _, trained = prepared(tmp_path, tiny_encoder, train={"epochs": 1})
    network = trained("trained")
    model = saved(network, variant, tmp_path / "model")
    (model / "network-1/weights.safetensors").write_bytes(b"cut short")
    with pytest.raises(TagloomError, match="damaged"):
        NeuralTagger.load(model)
    write_json(model / "neural.json", read_json(model / "neural.json") | {"version": 99})
    with pytest.raises(TagloomError, match="newer"):
        NeuralTagger.load(model)
