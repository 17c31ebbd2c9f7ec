"""On projects of every sort, each grade fits its figures, and each printed command works."""

import json
import random
import re
import shlex
from contextlib import chdir
from html import unescape
from pathlib import Path

import openpyxl
import pytest

from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.project.create import create_project
from tagloom.project.outcome import describe_outcome
from tagloom.project.request import Request
from tests.labelling.work import command, keep_batches_in_git
from tests.projects import run_here, set_params, tagloom

PARTS = ["pump", "valve", "motor", "gearbox", "fan", "hose", "belt", "seal"]
FAULTS = ["leaked", "tripped", "seized", "cracked", "jammed", "stalled"]
BRIEF = {"projection": 16, "hidden": 16, "epochs": 2, "min_updates": 1}
# By name: the documents, the share of them labelled at random, and whether it has an archive.
PROJECTS = {
    "tiny": (8, 0, True),
    "weak": (40, 1, True),
    "weak, with no archive": (40, 1, False),
    "hopeless": (300, 1, True),
    "strong": (200, 0, True),
    "strong, with no archive": (200, 0, False),
    "careless": (200, 0.06, True),
    "neural": (200, 0.02, True),
    "quick": (200, 0, True),
}
STEPS = {"tiny": "label", "hopeless": "rethink", "strong": "tag", "careless": "review"}
STEPS |= {"weak": "label", "quick": "run"}


def records(count, noise, seed=1):
    chance = random.Random(seed)
    for _ in range(count):
        others = ["".join(chance.choices("bcdfgklmnprstaeiou", k=6)) for _ in range(8)]
        words = [*others[:4], chance.choice(PARTS), chance.choice(FAULTS), *others[4:]]
        places = {"Part": 4, "Trouble": 5}
        if chance.random() < noise:
            places = dict(zip(places, chance.sample(range(len(words)), 2), strict=True))
        starts = {label: len(" ".join([*words[:at], ""])) for label, at in places.items()}
        spans = [
            {"start": start, "end": start + len(words[places[label]]), "label": label}
            for label, start in starts.items()
        ]
        yield {"text": " ".join(words) + ".", "spans": spans}


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module", params=PROJECTS)
def finished(request, tmp_path_factory, tiny_encoder):
    """The project's name, its results and the end of its run, with the user in its folder."""
    name, home = request.param, tmp_path_factory.mktemp("home")
    (count, noise, has_archive), project = PROJECTS[name], Layout(home / "my plant")
    train, archive = write_lines(home / "train.jsonl", records(count, noise)), home / "old.csv"
    texts = (f"North,{each['text']}\n" for each in records(150, 0, seed=2))
    archive.write_text("site,what happened\n" + "".join(texts))
    options = {"archive": archive, "archive_column": "what happened"} if has_archive else {}
    create_project(project.root, Request(train=train, encoder=tiny_encoder, **options))
    keep_batches_in_git(project.root)
    set_params(project.root, run=[], fast={"enabled": False})
    if name == "neural":
        variants = {"aided": {"train": {"dropout": 0.1}}}
        held_out = {"split": {"folds": 0}}
        set_params(
            project.root, run=["baseline", "aided"], variants=variants, train=BRIEF, corpus=held_out
        )
    with chdir(project.root):
        if name == "quick":
            said = tagloom("run", "--quick", cwd=project.root)
            yield name, Layout(project.quick), said
        else:
            run_here(project)
            yield name, project, "\n".join(describe_outcome(project))


def words_of(html):
    body = re.sub(r"<(style|script|svg)\b.*?</\1>", " ", html, flags=re.S)
    inline = re.sub(r"</?(b|bdi|code|a|span)\b.*?>", "", body)
    return " ".join(unescape(re.sub("<.*?>", " ", inline)).split())


def part(page, name):
    """The words of one answer on the first screen, or of one folded section."""
    found = re.search(rf'<(dd|details)[^>]* id="{name}".*?</\1>', page, re.S)
    return words_of(found[0]) if found else ""


def work_on(sheet):
    """Mark every row as checked, and add a new one."""
    book = openpyxl.load_workbook(sheet)
    names = [cell.value for cell in book.active[1]]
    new = {"text": f"The drum burst, says {sheet}.", "Part": "drum", "Trouble": "burst"}
    book.active.append([new.get(name) for name in names])
    for row in book.active.iter_rows(min_row=2):
        row[names.index("checked")].value = "x"
    book.save(sheet)


def test_each_grade_and_piece_of_advice_fits_the_figures(finished):
    name, project, said = finished
    page, model = project.page.read_text("utf-8"), read_json(project.scores)["models"]["model"]
    step, trust = re.search(r'data-step="(\w+)"', page)[1], part(page, "trust")
    assert step == STEPS.get(name.partition(",")[0], step)
    assert "out/model" in words_of(page.partition("</section>")[0])
    if model["too_few"]:
        assert "too little test text" in trust and "too little test text" in said
        assert not re.search(r"\d%", words_of(page) + said)
        return
    p_low, p_high, r_low, r_high = map(int, re.findall(r"(\d+)%", trust))
    width = max(p_high - p_low, r_high - r_low)
    least, most = {"steady": (0, 9), "a fair guide": (7, 21), "rough": (19, 100)}[
        re.match(r"These figures are (.+?)\.", trust)[1]
    ]
    assert least <= width <= most
    if step != "run":
        assert ("too weak" in part(page, "next")) == ("too weak" in said) == (model["f1"] < 0.5)
    if model["f1"] < 0.5:
        assert not re.search("doubts a label|Use it|To use it now", words_of(page))
    if worth := part(page, "worth"):
        is_yes = re.match(r"Would more labels help\? (Yes|Not much)\.", worth)[1] == "Yes"
        assert (
            step not in ("tag", "rethink") if is_yes else "model better" not in part(page, "next")
        )
        if forecast := re.search(r"from (\d+) to between (\d+) and (\d+)", worth):
            now, low, high = map(int, forecast.groups())
            assert now == round(100 * model["f1"])
            assert (low + high) / 2 - now >= 0.5 if is_yes else (low + high) / 2 - now <= 3


def test_the_page_is_cleanly_worded_and_no_section_is_empty(finished):
    name, project, _ = finished
    page = project.page.read_text("utf-8")
    one_of_many = r"(?<![\d.,])1 (document|span|sentence|word|example)s"
    assert not re.search(rf"[a-z%]\.[A-Z]|\[\[|{one_of_many}|\bNone\b(?! scored)", words_of(page))
    assert all(map(words_of, re.findall(r"</h2>(.*?)</summary>", page)))
    methods = part(page, "differences")
    assert bool(methods) == (name in ("neural", "quick"))
    if name == "neural":
        assert "like baseline, but with other settings for train.dropout" in methods


def test_every_printed_command_works(finished):
    _, project, said = finished
    page = project.page.read_text("utf-8")
    printed = [*map(words_of, re.findall('<code class="command">.*?</code>', page))]
    assert len(printed) == len(re.findall(r"\btagloom [a-z]", words_of(page))) > 0
    assert said.splitlines()[-1].startswith("  tagloom ")
    # A run comes first, as it would, and the sheets that are handed out come back last.
    lines = dict.fromkeys([said.splitlines()[-1].strip(), *printed])
    for line in sorted(lines, key=lambda each: each.startswith("tagloom add")):
        _, *arguments = shlex.split(line)
        if arguments[0] == "add":
            work_on(arguments[1])
            arguments.append("--yes")  # A person would be asked, but a test has no terminal.
        answer = tagloom("run", cwd=Path()) if arguments == ["run"] else command(*arguments)
        assert not re.search("Error|Usage", answer), answer
        if arguments[0] == "review":
            (count,) = set(re.findall(r"doubts a label in (\d+) document", words_of(page)))
            assert f"Wrote {count} document" in answer
        if arguments[0] == "add":
            assert int(re.search(r"New documents: (\d+)", answer)[1]) > 0


def test_a_second_run_says_whether_it_is_better_and_what_changed(tmp_path):
    root, careless = tmp_path / "plant", records(60, 0.6)
    create_project(root, Request(train=write_lines(tmp_path / "train.jsonl", careless)))
    set_params(root, run=[], crf={"learner": "ap"})
    tagloom("run", cwd=root)
    texts = [json.loads(line)["text"] for line in (root / "data/train.jsonl").open()]
    corrected = [
        {"text": text, "spans": [span_of(text, PARTS, "Part"), span_of(text, FAULTS, "Trouble")]}
        for text in texts
    ]
    write_lines(root / "data/train.jsonl", [*corrected, *records(40, 0, seed=3)])
    set_params(root, crf={"learner": "lbfgs"})
    tagloom("run", "--locale", "ja", cwd=root)
    change = part(Layout(root).page.read_text("utf-8"), "change")
    assert re.match(r"前回より良くなったか はい、[\d.]+ ポイント上がりました。", change)
    assert "60 件から 100 件に" in change
    assert "変更された設定は crf.learner です。" in change
    assert "tagloom history" in change and "against run 1" in tagloom("history", cwd=root)
    findings = (Layout(root).review / "findings.csv").read_text("utf-8-sig")
    assert findings.startswith("順位,スコア,種類,")


def span_of(text, phrases, label):
    found = re.search(rf"\b({'|'.join(phrases)})\b", text)
    return {"start": found.start(), "end": found.end(), "label": label}
