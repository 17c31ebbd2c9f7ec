from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tagloom.core.layout import MODELS
from tagloom.core.messages import Message
from tagloom.evaluation.counts import SystemScores
from tagloom.evaluation.published import published
from tagloom.evaluation.summary import Summary, summarise
from tagloom.evaluation.table import summary_lines
from tagloom.models.systems import System
from tests.evaluation.test_verdict import HIGH, LOW, system

BETWEEN = [7, 8, 6, 7] * 24 + [8] * 4  # 0.4 points above LOW
FAR_BELOW = [2] * 100


def scored(name, dev, test, cv=None, **fields):
    """Each split is a list of runs. A name's own fields are a variant's, or else the CRF's."""
    splits = {"dev": dev, "test": test, "cv": cv}
    counts = {split: system(*runs) for split, runs in splits.items() if runs}
    fields = {"kind": "crf", "entry": ("crf",)} | fields if name.startswith("crf") else fields
    usual = {
        "kind": "neural",
        "entry": ("variants", name),
        "runs": next(iter(counts.values())).runs,
    }
    described = System(folder=Path(name), name=name, title=name, **usual | fields)
    return described, SystemScores("exact", ("X",), counts)


def shared(condition, dev, test, **fields):
    usual = {"entry": ("sharing", "a", condition), "role": "challenger", "against": "crf"}
    return scored(f"crf + {condition}", [dev], [test], **usual | fields)


def summary_of(*systems):
    return published(summarise(systems, MODELS))


@pytest.mark.parametrize("held_out", ["dev", "cv"])
def test_the_summary_chooses_on_held_out_text_and_judges_on_test_and_folds(held_out, tmp_path):
    def system_of(name, held, test, **fields):
        return scored(name, **{"dev": None, held_out: held}, test=test, **fields)

    sharing = {"entry": ("sharing", "a", "trans"), "role": "challenger", "against": "crf"}
    systems = [
        system_of("baseline", [HIGH, [9] * 100], [LOW, LOW]),
        system_of("cycle", [FAR_BELOW, FAR_BELOW], [HIGH, HIGH], against="baseline"),
        system_of("crf", [LOW], [LOW]),
        system_of("crf + trans", [LOW], [HIGH], **sharing),
    ]
    summarise(systems, MODELS).save(tmp_path / "summary.json")
    stored = Summary.load(tmp_path / "summary.json")
    summary = published(stored)
    assert summary == summary_of(*systems)
    baseline, cycle = summary["variants"].values()
    saved = summary["models"]["model"]
    assert (saved["system"], saved["run"], saved["f1"]) == ("baseline", "2", 0.7)
    assert (baseline["best_run"], baseline["f1"], baseline[f"{held_out}_f1"]) == ("2", 0.7, 0.85)
    rows = [row for row in baseline["scores"] if row["split"] == held_out]
    assert [(row["label"], row["recall_sd"]) for row in rows] == [(None, 0.0707), ("X", 0.0707)]
    assert cycle["verdict"] == "helps"
    assert cycle.get("cv_verdict") == {"dev": None, "cv": "hurts"}[held_out]
    assert "verdict" not in baseline
    trans = summary["sharing"]["a"]["trans"]
    assert trans["verdict"] == "helps"
    assert trans["verdicts"][0]["advice_codes"] == ({"code": "one_run", "values": {}},)
    assert "80.0 ± 0.0  helps: +10.0" in "\n".join(summary_lines(stored))


def test_without_variants_the_crf_is_the_model():
    summary = summary_of(scored("crf", [LOW], [HIGH]))
    assert summary["models"]["model"]["system"] == "crf"
    assert (summary["crf"]["f1"], summary["crf"]["f1_sd"]) == (0.8, None)


@pytest.mark.parametrize(("unusable", "saved"), [(None, "crf"), (Message("needs_pos"), "baseline")])
def test_a_crf_that_beats_every_variant_on_dev_is_the_model_if_it_can_tag(unusable, saved):
    crf = scored("crf", [HIGH], [LOW], unusable=unusable)
    summary = summary_of(scored("baseline", [LOW], [HIGH]), crf)
    assert summary["models"]["model"]["system"] == saved
    assert summary["models"]["model-crf"]["system"] == "crf"


@pytest.mark.parametrize(
    ("alone", "with_sharing", "best"),
    [(LOW, BETWEEN, "crf"), (LOW, HIGH, "crf + trans"), (HIGH, HIGH, "crf")],
)
def test_sharing_is_chosen_only_for_a_clear_gain_on_dev_over_the_whole_crf(
    alone, with_sharing, best
):
    summary = summary_of(
        scored("crf", [alone], [HIGH]),
        shared("org", [5] * 100, LOW, role="reference", against=None),
        shared("trans", with_sharing, LOW),
        shared("concat", [10] * 100, HIGH, role="reference"),
    )
    assert [summary["models"][each]["system"] for each in ("model", "model-crf")] == [best] * 2


def test_a_third_kind_needs_no_case_of_its_own():
    mine = scored("mine", [HIGH], [HIGH], kind="mine", entry=("mine",), against="crf")
    summary = summary_of(scored("crf", [LOW], [LOW]), mine)
    assert (summary["mine"]["verdict"], summary["models"]["model"]["system"]) == ("helps", "mine")


@pytest.mark.parametrize("folds", [2, 5, 10])
def test_the_headline_holds_a_saved_model_that_has_more_labels_than_any_fold(folds):
    fold_f1, documents = 0.4, 4000
    saved_f1 = 1 - (1 - fold_f1) * (1 - 1 / folds) ** 0.3
    right = np.random.default_rng(0).binomial(10, fold_f1, documents)
    described, scores = scored("baseline", None, None, cv=[right])
    scores.splits["cv"] = replace(scores.splits["cv"], folds=np.arange(documents) % folds)
    summary = summarise([(described, scores)], MODELS)
    own, headline = summary.saved_as("model")[0].test, summary.headline("model")
    assert own["f1_high"] < saved_f1 < headline["f1_high"] < saved_f1 + 0.03
    assert headline["f1"] == own["f1"] > headline["f1_low"] > fold_f1 - 0.015
