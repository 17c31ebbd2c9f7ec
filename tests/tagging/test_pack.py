import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tagloom import Tagger, TagloomError
from tagloom.cli.main import app
from tagloom.core.files import read_json, write_json
from tagloom.tagging.manifest import tagger_hashes
from tests.tiny import save_encoder

STORED = Path(__file__).parent / "stored"
ENCODER = STORED / "neural-v1/encoder"
TEXTS = ["we saw pump tripped again", "", "the fan today"]


def pack(*arguments):
    return CliRunner().invoke(app, ["pack", *map(str, arguments)], catch_exceptions=False)


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def rehash(model, **changes):
    manifest = read_json(model / "model.json")
    write_json(model / "model.json", manifest | changes | {"files": tagger_hashes(model)})


def name_encoder(tagger, name):
    described = read_json(tagger / "network-1/network.json")
    described["encoder"]["settings"]["name"] = str(name)
    write_json(tagger / "network-1/network.json", described)


@pytest.mark.parametrize("name", ["neural-v1", "neural-v2-tuned-seeds"])
def test_a_packed_model_tags_alike_after_a_move_and_can_be_packed_again(name, tmp_path):
    encoder = shutil.copytree(ENCODER, tmp_path / "encoder")
    for unwanted in ("pytorch_model.bin", "modeling.py", "LICENSE"):
        (encoder / unwanted).write_text("text")
    expected = Tagger.load(STORED / name / "model", encoder).tag_many(TEXTS)
    pack(STORED / name / "model", tmp_path / "packed", "--encoder", encoder)
    shutil.rmtree(encoder)
    moved = (tmp_path / "packed").rename(tmp_path / "moved")
    assert any(expected)
    assert Tagger.load(moved).tag_many(TEXTS) == expected
    [copy] = (moved / "encoders").iterdir()
    assert files_in(copy) == files_in(ENCODER) | {"LICENSE"}
    pack(moved, tmp_path / "again")
    assert files_in(tmp_path / "again") == files_in(moved)


def test_an_ensemble_gets_each_of_its_encoders_once(tmp_path):
    model = shutil.copytree(STORED / "neural-v1/model", tmp_path / "model")
    shutil.rmtree(model / "tagger")
    owners = {"v1": "v1", "v1-seeds": "v1", "v1-unspaced": "v1-unspaced"}
    for name, owner in owners.items():
        member = shutil.copytree(STORED / f"neural-{name}/model/tagger", model / "tagger" / name)
        name_encoder(member, STORED / f"neural-{owner}/encoder")
    members = [{"kind": "neural", "weight": 1 / 3, "folder": name} for name in owners]
    write_json(model / "tagger/ensemble.json", {"version": 1, "members": members})
    rehash(model, kind="ensemble")
    pack(model, tmp_path / "packed")
    assert len(list((tmp_path / "packed/encoders").iterdir())) == 2
    expected = Tagger.load(model).tag_many(TEXTS)
    assert any(expected)
    assert Tagger.load(model, tmp_path / "packed/encoders").tag_many(TEXTS) == expected


def test_an_encoder_from_the_hub_is_packed_for_a_machine_with_no_cache(tmp_path):
    from tests.models.neural.test_training import prepared, saved

    variant, _, trained = prepared(tmp_path, "sentence-transformers/all-MiniLM-L6-v2")
    model = shutil.copytree(STORED / "neural-v1/model", tmp_path / "model")
    shutil.rmtree(model / "tagger")
    saved(trained("run"), variant, model / "tagger")
    rehash(model)
    pack(model, tmp_path / "packed")
    assert not any(path.is_symlink() for path in (tmp_path / "packed").rglob("*"))
    bare = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    command = [sys.executable, "-m", "tagloom", "tag", tmp_path / "packed"]
    said = subprocess.check_output(command, input=TEXTS[0], text=True, env=os.environ | bare)
    assert '"label": "Trouble"' in said


def test_a_crf_is_copied_as_it_is(model, tmp_path):
    pack(model, tmp_path)
    assert files_in(tmp_path) == files_in(model)


def test_nothing_is_overwritten_or_left_half_made(model, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for taken in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(TagloomError, match="Name a new"):
            pack(model, taken)
    other = save_encoder(tmp_path / "other", seed=1)
    with pytest.raises(TagloomError, match="not the encoder"):
        pack(STORED / "neural-v1/model", tmp_path / "packed", "--encoder", other)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes.txt", "other"]
