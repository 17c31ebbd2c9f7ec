"""Runs the commands of the README and of each tutorial, just as those pages show them."""

import datetime
import random
import re
import shlex
import subprocess
import sys
import urllib.request

import openpyxl
import pytest

from tests.conftest import ROOT
from tests.projects import set_params, tagloom

# Made-up archives with the tutorials' columns.
# Each label's first phrase is commoner in 2024, and at C.
ARCHIVES = {
    "tutorial.md": {
        "columns": ["ACCIDENT_DT", "MINE_ID", "NARRATIVE"],
        "text": "On shift {shift}, {filler}, some {Source} left a {Injury} on his {InjuredPart}.",
        "fillers": ["near the", "while we checked the", "soon after work on the", "far from any"],
        "places": ["hoist", "crusher", "belt line", "shop door", "north pit", "ramp", "dozer"],
        "InjuredPart": ["eye", "thumb", "knee", "ankle", "wrist"],
        "Injury": ["scratch", "bruise", "burn", "laceration"],
        "Source": ["dust", "rock", "steel", "slag", "wire"],
    },
    "tutorial.ja.md": {
        "columns": ["発生年", "業種", "災害状況"],
        "text": "第{shift}班が{filler}ところ、{起因物}から{事故}した。",
        "fillers": ["で点検をしていた", "の掃除を始めた", "へ資材を運んでいた", "を見回っていた"],
        "places": ["倉庫", "建設現場", "資材置場", "工場の北側", "駐車場", "港", "農場"],
        "起因物": ["トラック", "足場", "屋根", "脚立", "フォークリフト"],
        "事故": ["墜落", "転落", "滑落"],
    },
}


def commands_in(page):
    blocks = re.findall("```(?:sh|console)\n(.*?)```", page.read_text("utf-8"), re.S)
    lines = re.findall(r"^(?:\$ )?((?:tagloom|cd) .*)", "".join(blocks), re.M)
    return [shlex.split(line, comments=True) for line in lines]


def write_archive(path, kind):
    chance, book = random.Random(1), openpyxl.Workbook()
    book.active.append(kind["columns"])
    labels = [key for key in kind if f"{{{key}}}" in kind["text"]]
    for _ in range(1500):
        year, site = chance.randrange(2019, 2025), chance.choice("ABC")
        phrases = {
            label: chance.choice(kind[label] + kind[label][:1] * 6 * (year == 2024 or site == "C"))
            for label in labels
        }
        filler, place = chance.choice(kind["fillers"]), chance.choice(kind["places"])
        filler = f"{filler} {place}" if filler.isascii() else place + filler
        text = kind["text"].format(shift=chance.randrange(9), filler=filler, **phrases)
        when = datetime.date(year, 6, 1) if filler.isascii() else year
        book.active.append([when, site, text])
    book.save(path)


def label(sheet, kind):
    book = openpyxl.load_workbook(sheet)
    names = [cell.value for cell in book.active[1]]
    for row in book.active.iter_rows(min_row=2):
        cells = dict(zip(names, row, strict=True))
        cells["checked"].value = "x"
        for name in cells.keys() & kind.keys() - {"text"}:
            cells[name].value = next(each for each in kind[name] if each in cells["text"].value)
    book.save(sheet)


def explored(arguments, folder):
    command = [sys.executable, "-m", "tagloom", *arguments, "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://127[\d.:]+", line) for line in server.stderr)
            with urllib.request.urlopen(next(filter(None, found))[0]) as page:
                return page.read().decode()
        finally:
            server.terminate()


def follow(page, folder, settings, kind=None):
    """Returns all that was printed, by command. `settings` only make the training shorter."""
    said, locale = {}, "ja" if ".ja." in page.name else "en"
    for program, *arguments in commands_in(page):
        if program == "cd":
            folder = folder / arguments[0]
            set_params(folder, **settings)
            continue
        name = arguments[0]
        if name == "init" and kind:
            write_archive(folder / arguments[arguments.index("--archive") + 1], kind)
        if name == "add":
            label(folder / arguments[1], kind)
        if name == "explore":
            answer = explored(arguments, folder)
        else:
            answer = tagloom(*arguments, cwd=folder, TAGLOOM_LOCALE=locale)
        said[name] = said.get(name, "") + answer
    return said


@pytest.mark.parametrize(
    ("name", "finding"),
    [
        ("tutorial.md", "“dust” (Source) is rising"),
        ("tutorial.ja.md", "「トラック」（起因物）が目立ちます"),
    ],
)
def test_a_tutorial_leads_from_a_workbook_to_an_answer(tmp_path, name, finding):
    page = ROOT / "docs" / name
    said = follow(page, tmp_path, {"run": []}, ARCHIVES[name])
    assert finding in said["tally"]
    assert "tagged.jsonl" in said["explore"]
    (tag,) = (each for each in commands_in(page) if each[1:2] == ["tag"])
    assert f"  {' '.join(tag)}\n" in said["run"]


def test_the_readme_finds_what_is_planted_in_the_sample(tmp_path):
    brief = {"run": ["fine-tuned"], "fast": {"enabled": False}, "sharing": {"enabled": False}}
    said = follow(ROOT / "README.md", tmp_path, brief)
    assert "“mechanical seal leaked” (Trouble) stands out where site is Korrin Bay" in said["tally"]
    assert "“inverter tripped” (Trouble) is rising" in said["tally"]
    assert "cooling fan had failed → inverter tripped → replaced the cooling fan" in said["tally"]


def test_the_japanese_readme_runs(tmp_path):
    said = follow(ROOT / "README.ja.md", tmp_path, {"run": []})
    assert "汐凪浦" in said["tally"]
