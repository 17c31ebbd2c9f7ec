"""From an archive alone, round the loop with the real commands, DVC and git."""

import shutil
import subprocess
from dataclasses import replace

import pytest

from tagloom import Tagger
from tagloom.core.layout import Layout
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.project.history.change import change_since_last, compare
from tagloom.project.history.runs import recorded_runs
from tests.projects import run_here, set_params, tagloom
from tests.tiny import reports

TRUTH = {each.text.strip(): each.spans for each in reports(400, 1)}


def label(root, batch, count, only=None):
    said = tagloom("next", batch, "--count", count, cwd=root)
    done = [
        replace(d, spans=tuple(s for s in TRUTH[d.text] if only in (None, s.label)), guesses=None)
        for d in read_corpus(root / batch).documents
    ]
    write_corpus(root / f"done-{batch}", done)
    tagloom("add", f"done-{batch}", cwd=root)
    return said


@pytest.fixture(scope="module")
def rounds(tmp_path_factory):
    home = tmp_path_factory.mktemp("rounds")
    (home / "old.txt").write_text("\n".join(TRUTH))
    said, root = {"init": tagloom("init", "p", "--archive", "old.txt", cwd=home)}, home / "p"
    set_params(root, run=[], crf={"learner": "ap"})
    said["too soon"] = tagloom("run", cwd=root, fails=True)
    said["first batch"] = label(root, "one.jsonl", 100, only="Part")
    said["first run"] = tagloom("run", cwd=root)
    again = read_corpus(root / "done-one.jsonl").documents
    write_corpus(root / "fixed.jsonl", [replace(each, spans=TRUTH[each.text]) for each in again])
    tagloom("add", "fixed.jsonl", cwd=root)
    said["second batch"] = label(root, "two.jsonl", 50)
    said["second run"] = tagloom("run", "--locale", "ja", cwd=root)
    return root, said


def test_each_step_says_what_comes_next(rounds):
    _, said = rounds
    assert "tagloom next" in said["init"]
    assert "no labels yet" in said["too soon"]
    assert "no model yet" in said["first batch"]
    assert "guesses by out/model-crf" in said["second batch"]
    assert "With twice the labelled text" in said["first run"]


def test_a_run_is_compared_with_the_one_before_on_the_documents_that_both_tested(rounds):
    root, said = rounds
    first, second = recorded_runs(Layout(root))
    assert (first.documents, first.change, second.documents) == (100, None, 150)
    assert (second.change.against, second.change.documents, second.change.verdict) == (
        1,
        20,
        "helps",
    )
    assert "helps against run 1" in tagloom("history", cwd=root)
    assert f"{100 * second.change.difference:+.1f}" in said["second run"]


def test_the_run_its_report_and_its_card_follow_the_locale(rounds):
    root, said = rounds
    assert "ラベル" in said["second run"]
    assert '<html lang="ja">' in Layout(root).page.read_text()
    assert "適合率" in (root / "out/model/README.md").read_text()
    assert Layout(root).scores.read_text().isascii()


def test_an_earlier_model_can_be_had_back_even_after_cleaning(rounds, tmp_path):
    root, _ = rounds
    tagloom("clean", "--all", "--yes", cwd=root)
    tagloom("history", root, "--get", 1, "-o", "old", cwd=tmp_path)
    text = "the fan stuck today and the pump again"
    assert {span.label for span in Tagger.load(tmp_path / "old").tag(text)} == {"Part"}
    assert "Trouble" in {span.label for span in Tagger.load(root / "out/model").tag(text)}
    assert "no run 9" in tagloom("history", "--get", 9, "-o", "x", cwd=root, fails=True)


def test_history_leaves_the_branch_alone_and_holds_no_text(rounds):
    def git(*arguments):
        return subprocess.run(
            ["git", *arguments], cwd=rounds[0], capture_output=True, text=True
        ).stdout

    assert git("rev-list", "--count", "HEAD") == "1\n"
    assert "data/added.dvc" in git("ls-tree", "-r", "--name-only", "tagloom/run-2")
    assert not git("grep", "-l", "tripped", "tagloom/run-2")


def test_runs_with_no_document_in_common_are_not_compared():
    assert compare(reports(5, 1), reports(5, 2), reports(5, 1), "exact", 1) is None


def test_a_label_that_was_renamed_in_the_users_file_is_no_gain():
    gold = reports(40, 1)
    before = [
        replace(d, spans=tuple(replace(s, label=s.label.replace("Part", "Item")) for s in d.spans))
        for d in gold
    ]
    assert compare(gold, before, gold, "exact", 1).difference == 0


def test_relabelling_is_no_gain(rounds, tmp_path):
    root = shutil.copytree(rounds[0], tmp_path / "p")
    tagloom("relabel", "Part", "Item", cwd=root)
    tagloom("relabel", "Trouble", "Part", cwd=root)
    run_here(Layout(root))
    change = change_since_last(Layout(root), "exact")
    assert change.against == 2 and abs(change.difference) < 0.03
