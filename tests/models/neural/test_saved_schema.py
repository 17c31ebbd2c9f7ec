"""What a saved model stores is its own format: no change to the settings may reach it."""

import shutil
from pathlib import Path

import pytest
from pydantic import create_model

from tagloom import Tagger
from tagloom.core.files import read_json, write_json
from tagloom.core.settings import Settings
from tagloom.models.neural.blueprint import NeuralManifest, read_manifest
from tagloom.models.neural.settings import TrainSettings, Variant
from tests.models.neural.test_training import prepared, saved

STORED = Path(__file__).parents[2] / "tagging/stored"
TAGS = ["O", "B-Part", "I-Part", "B-Trouble", "I-Trouble"]


def settings_types(base=Settings):
    return {each for kind in base.__subclasses__() for each in (kind, *settings_types(kind))}


@pytest.mark.parametrize(
    ("f", "stored_f"),
    [
        ({"form": "stepped", "size": 9, "step": 5}, {"a": 0, "b": 0, "size": 9, "step": 5}),
        ({"form": "linear", "a": 1.5, "b": 3}, {"a": 1.5, "b": 3, "size": 0, "step": None}),
        ({"form": "constant", "size": 11}, {"a": 0, "b": 0, "size": 11, "step": None}),
    ],
)
def test_exactly_this_is_stored_even_with_a_new_setting(f, stored_f, tiny_encoder, tmp_path):
    views = {"method": "cycle", "n_aug": 2, "n_pad": 3, "window": 50, "vectors": "reuse", "seed": 4}
    encoder = {"layers": 2, "depth": 2, "tune_layers": 1, "precision": "float32"}
    variant, _, trained = prepared(
        tmp_path, tiny_encoder, views=views | {"f": f}, encoder=encoder, vote={"rule": "soft"}
    )
    grown = create_model("Grown", __base__=TrainSettings, novelty=(int, 1))
    brief = grown(projection=6, hidden=5, spelling=True, epochs=1, min_updates=0)
    network = trained("run", brief)
    views_type = create_model("GrownViews", __base__=type(variant.views), novelty=(int, 1))
    variant_type = create_model("GrownVariant", __base__=Variant, views=(views_type, ...))
    saved(network, variant_type(**variant.model_dump()), tmp_path / "model")

    sha256 = read_json(network / "network.json")["encoder"]["sha256"]
    identity = {"name": tiny_encoder, "revision": None, "sha256": sha256}
    assert read_json(tmp_path / "model/neural.json") == {
        "version": 2,
        "networks": 1,
        "scheme": {"tags": TAGS, "own_tags": TAGS, "as_a": [0, 1, 2, 3, 4], "layers": 1},
        "glossary": {},
        "encoder": identity | encoder | {"width": 32, "adds_spaces": False, "tuned_outputs": 1},
        "head": {"projection": 6, "hidden": 5, "spelling": True},
        "views": views | {"f": stored_f, "pads": "words"},
        "vote": {"rule": "soft"},
    }
    files = {path.name for path in (tmp_path / "model").rglob("*.*")}
    assert files == {"neural.json", "pads.json", "weights.safetensors"}


@pytest.mark.parametrize("name", ["neural-v1-seeds", "neural-v2-tuned-seeds"])
def test_loading_and_tagging_use_no_settings_type(name, monkeypatch):
    assert Variant in settings_types()
    names = {each.__name__ for each in settings_types()}
    assert names.isdisjoint([NeuralManifest.__name__, *NeuralManifest.model_json_schema()["$defs"]])
    for each in settings_types():
        monkeypatch.setattr(each, "__pydantic_validator__", None)  # so none can be made
    tagger = Tagger.load(STORED / name / "model", encoder=STORED / "neural-v1/encoder")
    assert [span.label for span in tagger.tag("We saw pump tripped again.")] == ["Trouble"]


def test_version_1_migrates_to_version_2_whatever_its_training_settings_were_called(tmp_path):
    folder = shutil.copytree(STORED / "neural-v1/model/tagger", tmp_path / "tagger")
    network = read_json(folder / "network-1/network.json")
    network["train"]["step_size"] = network["train"].pop("learning_rate")
    write_json(folder / "network-1/network.json", network)
    migrated = read_manifest(folder).model_dump()
    assert migrated["version"] == 2
    assert migrated["head"] == {"projection": 24, "hidden": 16, "spelling": False}
    assert migrated["encoder"]["sha256"] == network["encoder"]["sha256"]
    assert migrated["views"]["f"] == {"a": 0, "b": 0, "size": 64, "step": 48}
    assert read_manifest(folder, "elsewhere").encoder.name == "elsewhere"
