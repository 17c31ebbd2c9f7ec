import json
import shutil
from dataclasses import replace

import pytest

from tagloom import Span, Tagger
from tagloom.corpus.prepared import Prepared, save_prepared
from tagloom.models.systems import System
from tagloom.tagging.export import export_model
from tagloom.tagging.manifest import HeldOut, Step, read_manifest
from tagloom.text.document import Document
from tagloom.text.store import save_documents
from tests.models.resamplings import with_dev

GOLD = Document(1, "The feed pump tripped.", (Span(4, 13, "Part"), Span(14, 21, "A|<b>")))
GUESS = replace(GOLD, spans=(Span(4, 13, "Part", 0.9), Span(14, 21, "Part", 0.6)))
SIZES = {"train": {"documents": 7, "sentences": 8, "words": 9, "spans": 10}}


@pytest.fixture
def exported(tmp_path, model):
    info = {"language": "en", "labels": ["A|<b>", "Part", "Trouble"], "sizes": SIZES}
    plan = with_dev([], [GOLD], [GOLD])
    save_prepared(tmp_path / "corpus", info | {"layers": 1, "affixes": {}}, plan, {})
    settings = {"1": {"encoder": {"name": str(tmp_path / "local-encoder")}}}
    names = {"name": "mine", "title": "mine", "entry": ("crf",)}
    system = System(folder=tmp_path / "system", kind="crf", settings=settings, **names)
    for split in ("dev", "test"):
        save_documents(system.predictions() / f"{split}.jsonl", [GUESS])
    shutil.copytree(model / "tagger", system.tagger())
    corpus = Prepared(tmp_path / "corpus")
    export_model(system, "1", corpus, "exact", {"tagloom": "7.7"}, tmp_path / "model")
    return tmp_path / "model"


def test_the_manifest_holds_this_models_scores_and_calibration_error(exported):
    manifest = json.loads((exported / "model.json").read_text())
    assert manifest["scores"]["test"]["f1"] == 0.5
    assert manifest["scores"]["test"]["by_label"]["Part"]["recall"] == 1
    assert manifest["calibration_error"]["test"]["raw"] == pytest.approx((0.1 + 0.6) / 2)
    assert Tagger.load(exported).tag(GOLD.text)[0] == Span(4, 13, "Part")


def test_the_manifest_counts_each_labels_held_out_spans(exported):
    manifest = read_manifest(exported)
    sure = Step(score=manifest.calibration(0.9), right=1, bound=0.1)
    assert manifest.held_out == {
        "A|<b>": HeldOut(gold=1, right=0, steps=[]),
        "Part": HeldOut(gold=1, right=1, steps=[sure]),
        "Trouble": HeldOut(gold=0, right=0, steps=[]),
    }


def test_the_card_shows_labels_as_text_and_no_machine_path(exported, tmp_path):
    card = (exported / "README.md").read_text()
    assert r"| A\|\<b\> |" in card
    assert "| train | 7 | 8 | 9 | 10 |" in card
    assert "| test | - | - | no score: 1 document is too few |" in card
    assert "| Part | - | - | - |" in card
    assert "local-encoder" in card
    assert "Made with Tagloom 7.7" in card
    assert str(tmp_path) not in card + (exported / "model.json").read_text()
