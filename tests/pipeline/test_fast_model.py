"""The archive, the teacher and the student, in a project with folds and nested spans."""

import json
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from itertools import count

import pytest

from tagloom import Span, Tagger, TagloomError
from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.formats.registry import write_corpus
from tagloom.models.fast import teaching
from tagloom.models.fast.lessons import load_lessons, word_count
from tagloom.models.fast.settings import Teaching
from tagloom.models.fast.teacher import appoint
from tagloom.models.kinds import KINDS
from tagloom.models.predictions import load_spans
from tagloom.models.protocol import Loading, predictions_of
from tagloom.models.systems import System, find_systems
from tagloom.project.create import create_project
from tagloom.project.outcome import describe_outcome
from tagloom.project.params import load_params
from tagloom.project.request import Request
from tagloom.tagging.model import Model
from tagloom.tagging.pack import pack_model
from tagloom.text.document import sentences_of
from tagloom.text.words import with_word_spans
from tests.projects import run_here, set_params, tagloom
from tests.tiny import FINE_TUNED, document, nested_reports

BRIEF = {"projection": 24, "hidden": 16, "learning_rate": 0.02, "epochs": 5, "min_updates": 1}
BRIEF |= {"batch_size": 8, "dropout": 0}
LABELLED = nested_reports(60, 1)


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_encoder):
    home = tmp_path_factory.mktemp("fast")
    write_corpus(home / "all.jsonl", LABELLED, "tagloom")
    sentences = sentences_of([*nested_reports(80, 2), *LABELLED])
    lines = "".join(f"{n},{' '.join(each.words)}\n" for n, each in enumerate(sentences * 2))
    (home / "old.csv").write_text(f"n,note\n{lines}")
    request = Request(
        home / "all.jsonl",
        language="en",
        encoder=tiny_encoder,
        archive=home / "old.csv",
        archive_column="note",
    )
    create_project(home / "project", request)
    fast = {"max_words": 2500, "hidden": 32, "passes": 4}
    set_params(
        home / "project",
        run=["baseline", "fine-tuned"],
        variants={"fine-tuned": FINE_TUNED},
        train=BRIEF,
        fast=fast,
    )
    run_here(Layout(home / "project"))
    return Layout(home / "project")


def test_lessons_have_no_labelled_sentence_and_no_repeat_and_copies_fill_the_rest(project):
    archive, altered = (load_lessons(project.lessons / name) for name in ("archive", "altered"))
    labelled = {each.words for each in sentences_of(LABELLED)}
    unseen = {each.words for each in sentences_of(nested_reports(80, 2))} - labelled
    assert sorted(each.words for each in archive) == sorted(unseen)
    assert 2500 <= word_count([*archive, *altered]) < 2520


def test_each_system_keeps_the_very_tagger_that_never_saw_one_fold(project):
    unseen = Prepared(project.corpus).resampling.rounds[0].predicts
    systems = [each for each in find_systems(*project.systems) if each.role != "student"]
    assert {each.kind for each in systems} == {"crf", "neural", "fine-tuned", "ensemble"}
    for system in systems:
        tagger = KINDS[system.kind].load(system.first_round_tagger(), Loading())
        found = list(predictions_of(tagger, unseen, twins=[]))
        by_id = {each.id: each for each in load_spans(system.predictions(), "cv")}
        said = [by_id[each.id] for each in unseen]
        again = with_word_spans(unseen, (each.spans for each in found))
        scores = [[span.score for each in side for span in each.spans] for side in (again, said)]
        assert [each.spans for each in again] == [each.spans for each in said]
        assert scores[0] == pytest.approx(scores[1], abs=0.02)


def test_the_student_is_judged_against_its_teacher_on_that_fold_alone(project):
    scores = read_json(project.scores)
    (verdict,) = scores["fast"]["verdicts"]
    unseen = Prepared(project.corpus).resampling.rounds[0].predicts
    assert scores["fast"]["scores"][0]["gold"] == sum(len(each.spans) for each in unseen)
    assert verdict["against"] == scores["models"]["model"]["system"] != "fast model"
    assert scores["models"]["model-fast"]["f1"] > 0.9


def test_the_command_that_a_run_prints_tags_the_archive_with_the_best_model(project, tmp_path):
    with chdir(project.root):
        (command,) = (line for line in describe_outcome(project) if "  tagloom tag" in line)
    *arguments, _ = shlex.split(command)[1:]
    assert arguments == ["tag", "out/model", "data/archive.csv", "--column", "note", "-o"]
    assert "Texts: 840" in tagloom(*arguments, tmp_path / "tagged.jsonl", cwd=project.root)


def test_the_medium_model_is_packed_with_its_encoder_and_tags_as_it_was_scored(project, tmp_path):
    project = Layout(shutil.copytree(project.root, tmp_path / "copy"))
    shutil.rmtree(project.teacher)  # The CRF wins here, and needs no medium model.
    tuned = System.load(project.variants / "fine-tuned")
    appoint(project.teacher, tuned, "1", Prepared(project.corpus).resampling)
    shutil.rmtree(project.cascade)
    run_here(project, "cascade", "summary", "export")
    pack_model(Model(project.model("model-medium")), tmp_path / "packed")
    said = load_spans(System.load(project.cascade).predictions(), "cv")
    unseen = Prepared(project.corpus).resampling.rounds[0].predicts
    found = Model(tmp_path / "packed").tag_chunk(unseen)
    assert [tuple(sorted(each.spans)) for each in found] == [each.spans for each in said]
    assert list((tmp_path / "packed/encoders").iterdir())


def test_the_fast_model_finds_nested_spans_with_no_torch_and_no_encoder(project, tmp_path):
    folder = shutil.copytree(project.model("model-fast"), tmp_path / "model")
    program = (
        "import sys; from tagloom import Tagger;"
        "spans = Tagger.load(sys.argv[1]).tag('the pump leaked today');"
        "print(sorted(s.label for s in spans), {'torch', 'scipy'} & {*sys.modules})"
    )
    said = subprocess.run([sys.executable, "-c", program, folder], capture_output=True, text=True)
    assert said.stdout == "['Part', 'Trouble'] set()\n", said.stderr
    assert Tagger.load(folder).tag_many(["", "the valve today"]) == [[], [Span(4, 9, "Part")]]


def test_workers_give_what_one_process_does(project, tmp_path):
    (tmp_path / "lines.txt").write_text("".join(f"we saw fan stuck {n}\n" for n in range(5000)))
    outputs = []
    for workers in (1, 2):
        model = project.model("model-fast")
        said = tagloom("tag", model, "lines.txt", "--workers", workers, cwd=tmp_path)
        records = [json.loads(line) for line in said.splitlines() if line.startswith("{")]
        outputs.append([[(s["start"], s["label"]) for s in each["spans"]] for each in records])
    assert len(outputs[0]) == 5000
    assert outputs[0] == outputs[1]


def test_a_slow_machine_teaches_the_same_lessons(project, tmp_path, monkeypatch):
    copy, hours = Layout(shutil.copytree(project.root, tmp_path / "copy")), count(step=3600)
    monkeypatch.setattr("time.monotonic", lambda: next(hours))
    run_here(copy, "lessons")
    for name in ("archive.safetensors", "altered.safetensors", "altered.json"):
        assert (copy.lessons / name).read_bytes() == (project.lessons / name).read_bytes()


def test_auto_gives_a_teacher_that_reads_more_fewer_words(project, monkeypatch):
    monkeypatch.setattr(teaching, "CHUNK_WORDS", 20)
    monkeypatch.setattr(teaching, "AUTO_WORDS", (100, 5000))
    monkeypatch.setattr(teaching, "AUTO_WORK", 2000 * 26_000)  # about 2,000 pieces' worth
    systems = {each.name: each for each in find_systems(*project.systems)}

    def words_taught(name, word):
        loading = Loading()
        tagger = KINDS[systems[name].kind].load(systems[name].first_round_tagger(), loading)
        course = teaching.Course(tagger, loading, 1, Teaching(max_words="auto"))
        texts = (document([[word] * 9 + [str(n % 10)] * (1 + n % 3)]) for n in count())
        return word_count(course.teach(texts))

    # The encoder has a piece for pump, and spells other words out.
    assert 1500 < words_taught("baseline", "pump") < 1900
    assert 700 < words_taught("baseline", "xy") < 1100
    assert 100 <= words_taught("baseline", "x" * 40) < 112
    assert 5000 <= words_taught("crf", "pump") < 5012


def test_a_time_limit_is_refused_with_its_line_and_what_replaces_it(tmp_path):
    params = tmp_path / "params.yaml"
    params.write_text("corpus:\n  files: {}\nfast:\n  minutes: 12\n")
    with pytest.raises(TagloomError, match=r"line 4: fast.minutes: delete this key.*max_words"):
        load_params(params)


def test_switched_off_it_says_so(project, tmp_path):
    copy = Layout(shutil.copytree(project.root, tmp_path / "copy"))
    set_params(copy.root, fast={"enabled": False})
    run_here(
        copy, "settings", "teacher", "lessons", "student", "cascade", "summary", "export", "report"
    )
    assert "model-fast" not in read_json(copy.scores)["models"]
    with pytest.raises(TagloomError, match="switched off"):
        Tagger.load(copy.model("model-fast"))
