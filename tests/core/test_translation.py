"""Every message has its Japanese, and what programs read is the same in any locale."""

import ast
import json
import os
import re
import subprocess
import sys
from string import Formatter

import pytest

from scripts.catalogue import ROOT, gathered, source_files, stored, translation
from tagloom.core.widths import width_of

JAPANESE = {each.id: translation(each) for each in stored() if each.id}
SHOWS = {"TagloomError", "InputError", "bad_input", "error", "echo", "warning"}
FOR_PROGRAMS = {"app.py"}  # the HTTP API and its log
LOCALE_VARIABLES = ("TAGLOOM_LOCALE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def calls():
    for path in source_files():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call):
                yield path, getattr(node.func, "id", getattr(node.func, "attr", "")), node


def fields(template):
    return {field[1:] for field in Formatter().parse(template) if field[1] is not None}


def test_the_catalogue_has_every_message_and_no_other():
    translated = {english for english, japanese in JAPANESE.items() if japanese}
    assert gathered() == translated == JAPANESE.keys(), "run `python -m scripts.catalogue`"


def test_a_translation_has_the_placeholders_of_its_english():
    class Anything:
        def __format__(self, _):
            return ""

    for english, japanese in JAPANESE.items():
        assert fields(japanese) == fields(english if isinstance(english, str) else english[1])
        if names := {name for name, *_ in fields(japanese) if name.isidentifier()}:
            japanese.format_map(dict.fromkeys(names, Anything()))


def test_a_call_names_a_known_message_and_all_its_values():
    for path, name, call in calls():
        if name == "tr" and isinstance(call.args[0], ast.Constant | ast.JoinedStr):
            english = getattr(call.args[0], "value", None)
            assert english in JAPANESE, f"{path}:{call.lineno}"
            if (given := {each.arg for each in call.keywords}) and None not in given:
                assert given == {name for name, *_ in fields(english)}, f"{path}:{call.lineno}"


def literals(node):
    """Those that reach the reader as they are, and so not those that a call is given."""
    if isinstance(node, ast.Constant):
        yield str(node.value)
    elif not isinstance(node, ast.Call | ast.Subscript | ast.FormattedValue | ast.Dict):
        for child in ast.iter_child_nodes(node):
            yield from literals(child)


def test_no_bare_english_is_shown():
    bare = [
        f"{path}:{call.lineno}: {text}"
        for path, name, call in calls()
        if name in SHOWS and path.name not in FOR_PROGRAMS
        for argument in call.args
        for text in literals(argument)
        if re.search("[A-Za-z]{2}", re.sub(r"params\.yaml|tagloom( run)?|\bcd ", "", text))
    ]
    assert not bare


def python(folder, *arguments, **variables):
    inherited = {name: value for name, value in os.environ.items() if name not in LOCALE_VARIABLES}
    environment = inherited | {"PYTHONPATH": str(ROOT / "src"), "PYTHONUTF8": "1"} | variables
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )


def tagloom(folder, *arguments, **variables):
    return python(folder, "-m", "tagloom", *arguments, **variables)


@pytest.fixture
def folder(tmp_path):
    """Its corpus has a moved span, a duplicate, a rare label and a notice."""
    record = {"text": "The feed pump tripped twice today.", "label": [[3, 13, "Part"]]}
    for name in ("train", "test"):
        (tmp_path / f"{name}.jsonl").write_text(f"{json.dumps(record)}\n" * 2)
    return tmp_path


@pytest.mark.parametrize(
    ("flags", "variables"), [(["--locale", "ja"], {"LANG": "C"}), ([], {"LANG": "ja_JP.UTF-8"})]
)
def test_check_and_errors_are_in_japanese(folder, flags, variables):
    shown = tagloom(folder, "check", "train.jsonl", "--test", "test.jsonl", *flags, **variables)
    assert "例の少ないラベル" in shown.stdout and "端の空白を取り除きました" in shown.stdout
    assert not re.search(r"\b(spans?|documents?|duplicate|is|of|has|to)\b", shown.stdout)
    lines = shown.stdout.splitlines()
    at = next(at for at, line in enumerate(lines) if "中央値" in line)
    assert width_of(lines[at].removesuffix("ラベル")) == lines[at + 1].index("Part")
    for command in (["check", "absent.jsonl"], ["review", "export", "out.jsonl"]):
        failed = tagloom(folder, *command, *flags, **variables)
        assert failed.returncode == 1 and re.fullmatch("エラー: .*ください。\n", failed.stderr)


@pytest.mark.parametrize(
    "command",
    [
        ["check", "train.jsonl", "--test", "test.jsonl", "--json"],
        ["compare", "test.jsonl", "train.jsonl", "train.jsonl", "--json"],
    ],
)
def test_json_is_the_same_in_both_locales(folder, command):
    english, japanese = (tagloom(folder, *command, "--locale", each) for each in ("en", "ja"))
    assert json.loads(english.stdout) and english.stdout == japanese.stdout


def test_a_span_account_gives_its_reasons_in_japanese_and_keeps_their_codes(folder):
    tagloom(folder, "convert", "train.jsonl", "out.jsonl", "--locale", "ja")
    assert '取り除きました","trimmed"' in (folder / "out.jsonl.spans.csv").read_text("utf-8")


@pytest.mark.parametrize(
    "arguments",
    ["--locale ja --help", "tally --help --locale ja", "review export --locale ja --help"],
)
def test_help_is_in_japanese_and_fits_the_terminal(folder, arguments):
    shown = tagloom(folder, *arguments.split(), COLUMNS="80").stdout
    assert shown.startswith("使い方: ")
    assert not re.search(r"\b(the|of|is|Options|default)\b", shown)
    assert max(map(width_of, shown.splitlines())) < 80


def test_english_needs_no_babel(folder):
    done = python(folder, "-X", "importtime", "-m", "tagloom", "check", "train.jsonl", LANG="C")
    assert "Findings:" in done.stdout and "babel" not in done.stderr
