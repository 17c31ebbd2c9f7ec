"""Fine-tuning, on a tiny encoder of each family."""

import numpy as np
import pytest
import torch

from tagloom.encoders import layers
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.pretrained import load_pretrained, piece_cutter
from tagloom.encoders.settings import EncoderSettings
from tagloom.encoders.tuned import TunedLayers
from tagloom.models.augment.examples import Example
from tagloom.models.augment.scheme import own_scheme
from tagloom.models.augment.view import whole
from tagloom.models.augment.vote import Ballot
from tagloom.models.neural import network as networks
from tagloom.models.neural.blueprint import WEIGHTS_FILE
from tagloom.models.neural.decode import predict_views
from tagloom.models.neural.head import Head
from tagloom.models.neural.settings import TrainSettings
from tagloom.models.neural.train import new_state, update
from tests.tiny import FILLERS, save_encoder

# For each family, the name of its top layer's weights, and the settings that make it unusual.
FAMILIES = {
    "bert": ("encoder.layer.2.", {}),
    "roberta": ("encoder.layer.2.", {}),
    "distilbert": ("transformer.layer.2.", {}),
    "albert": ("albert_layer_groups.0.", {"embedding_size": 8}),
    "convbert": ("encoder.layer.2.", {"embedding_size": 8}),
    "deberta": ("encoder.layer.2.", {}),
    "deberta-v2": (
        "encoder.layer.2.",
        {"relative_attention": True, "pos_att_type": ["p2c", "c2p"], "conv_kernel_size": 3},
    ),
    "modernbert": ("layers.2.", {"local_attention": 4}),
    "mpnet": ("encoder.layer.2.", {}),
    "xlm": (".2.", {}),
}
# One has a random pad, and one needs several windows.
PASSAGES = [("pump", "abc", "leaked"), ("fan",), (3, "the", "belt"), tuple(FILLERS * 6)]
TAGGED = {
    ("the", "pump", "leaked"): (0, 1, 0),
    ("fan", "belt", "stuck", "at", "night"): (1, 2, 0, 0, 0),
    ("we", "saw", "valve"): (0, 0, 1),
}
EXAMPLES = [
    Example(whole(words, range(len(words))), tags, "network", number)
    for number, (words, tags) in enumerate(TAGGED.items())
]
VIEWS = [each.view for each in EXAMPLES]


@pytest.fixture(scope="module", params=FAMILIES)
def folder(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("family") / request.param
    return save_encoder(home, request.param, **FAMILIES[request.param][1])


def encoder_at(folder, precision="float32", **settings):
    return Encoder(EncoderSettings(name=str(folder), precision=precision, **settings))


def vectors_of(tuned, encoder):
    states = [torch.tensor(each).float() for each in encoder.encode(PASSAGES)]
    return torch.cat(tuned(PASSAGES, states))


def trained(encoder, updates, **keys):
    """A network that has learned EXAMPLES, and what reads its vectors."""
    small = {"projection": 16, "hidden": 8, "dropout": 0, "output_dropout": 0}
    quick = {"learning_rate": 0.03, "encoder_learning_rate": 1e-3, "precision": "float32"}
    state = new_state(
        own_scheme(["Part"]), encoder.record, TrainSettings(**small | quick | keys), 1
    )
    read = dict(zip(TAGGED, encoder.encode(list(TAGGED)), strict=True)).__getitem__
    for _ in range(updates):
        update(state, EXAMPLES, read, 1.0)
    return state.network, read


def tags_of(network, read):
    return [tuple(each.tags) for each in predict_views(network, VIEWS, read)]


@pytest.mark.parametrize(("tuned", "outputs", "layers"), [("all", 1, 1), (2, 3, 3), (1, 4, 2)])
def test_untrained_layers_give_what_the_model_gives_for_each_text_alone(
    folder, tuned, outputs, layers
):
    lower = encoder_at(folder, tune_layers=tuned, tuned_outputs=outputs)
    found = vectors_of(TunedLayers(lower.record).eval(), lower).detach()
    frozen = np.concatenate(encoder_at(folder, layers=layers).encode(PASSAGES))
    np.testing.assert_allclose(found, frozen, atol=0.01)

    model, tokenizer, _ = load_pretrained(str(folder))
    [window] = piece_cutter(model, tokenizer, adds_spaces=False).windows(PASSAGES[0])
    states = model(torch.tensor([window.pieces]), output_hidden_states=True).hidden_states
    expected = torch.cat(states[-layers:], dim=2)[0, window.first_pieces]
    np.testing.assert_allclose(found[: len(expected)], expected, atol=0.01)


def test_depth_ends_at_that_layer(folder):
    lower = encoder_at(folder, depth=2, tune_layers=1, tuned_outputs=2)
    found = vectors_of(TunedLayers(lower.record).eval(), lower).detach()
    frozen = np.concatenate(encoder_at(folder, depth=2, layers=2).encode(PASSAGES))
    np.testing.assert_allclose(found, frozen, atol=0.01)
    # ModernBERT normalises the output of whichever layer is last.
    same = 32 if folder.name == "modernbert" else 64
    deep = np.concatenate(encoder_at(folder, layers=3).encode(PASSAGES))
    np.testing.assert_allclose(frozen[:, :same], deep[:, :same], atol=0.004)


def test_gradients_reach_the_tuned_layer_and_no_other_weights(folder, monkeypatch):
    lower, loaded = encoder_at(folder, tune_layers=1), load_pretrained(str(folder))
    weights = dict(loaded.model.named_parameters())
    monkeypatch.setattr("tagloom.encoders.tuned.load_pretrained", lambda *_: loaded)
    tuned = TunedLayers(lower.record).train()
    vectors_of(tuned, lower).pow(3).sum().backward()
    top = {name for name in weights if FAMILIES[folder.name][0] in name}
    assert top == {name for name, each in weights.items() if each.grad is not None}
    assert {weights[name] for name in top} == set(tuned.parameters())


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_tuned_network_learns_and_tags_alike_once_saved(folder, precision, tmp_path):
    network, read = trained(encoder_at(folder, precision, tune_layers=1), 30, precision=precision)
    networks.save_weights(network, tmp_path / WEIGHTS_FILE)
    loaded = networks.load_network(tmp_path, network.blueprint)
    assert tags_of(network, read) == tags_of(loaded, read) == list(TAGGED.values())
    if precision == "float32":
        torch.testing.assert_close(loaded(VIEWS, read), network(VIEWS, read), atol=1e-4, rtol=0)


@pytest.mark.parametrize("kind", ["bert", "distilbert", "roberta"])
def test_the_fast_and_the_general_path_give_the_same_vectors_and_gradients(
    kind, tmp_path, monkeypatch
):
    def vectors_and_gradients():
        lower = encoder_at(tmp_path, tune_layers=2, tuned_outputs=2)
        tuned = TunedLayers(lower.record).eval()
        tuned.training = True  # which batches as training does, and leaves dropout off
        vectors = vectors_of(tuned, lower)
        return vectors, torch.autograd.grad(vectors.pow(3).mean(), list(tuned.parameters()))

    save_encoder(tmp_path, kind)
    fast = vectors_and_gradients()
    monkeypatch.setattr(layers, "SEPARABLE", ())
    torch.testing.assert_close(vectors_and_gradients(), fast, atol=0.005, rtol=0)


class LinearHead(Head):
    def __init__(self, blueprint, width):
        super().__init__()
        self.output = torch.nn.Linear(width, len(blueprint.scheme.tags))

    def forward(self, vectors, views):
        return self.output(vectors)

    def loss(self, scores, examples):
        targets = torch.tensor([tag for each in examples for tag in each.targets])
        return torch.nn.functional.cross_entropy(scores, targets, reduction="sum")

    def decode(self, scores, views):
        by_view = scores.softmax(1).split([len(view) for view in views])
        return [Ballot(each.argmax(1).numpy(), each.numpy()) for each in by_view]


def test_another_head_is_trained_saved_and_loaded(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(networks, "BiLstmCrf", LinearHead)
    network, read = trained(encoder_at(tiny_encoder, tune_layers="all"), 30)
    networks.save_weights(network, tmp_path / WEIGHTS_FILE)
    loaded = networks.load_network(tmp_path, network.blueprint)
    assert tags_of(loaded, read) == list(TAGGED.values())
