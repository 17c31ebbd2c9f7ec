from pathlib import Path

import pytest
from openpyxl import load_workbook

from tagloom.answers.groups.forms import Forms
from tagloom.answers.groups.meaning import SentenceEncoder, usual_encoder
from tagloom.answers.groups.suggest import Group, suggested
from tagloom.core.errors import TagloomError
from tagloom.formats.registry import write_corpus
from tests.answers.records import record

SHEET = Path("t-groups.xlsx")


@pytest.fixture(scope="module")
def encoder():
    try:
        return SentenceEncoder(usual_encoder("en"))
    except TagloomError as error:
        pytest.skip(str(error))


def grouped(language, names, encoder=None, is_broad=False):
    phrases = [Group(name, 1, is_settled=False) for name in names]
    found = suggested(phrases, Forms(language), encoder, is_broad=is_broad)
    return {each.name: {member.name for member, _ in each.joined} for each in found}


@pytest.mark.parametrize(
    ("language", "names"),
    [
        ("en", ["oil leak", "leaking oil", "the oil was leaking", "leak of oil"]),
        ("en", ["won't start", "not starting", "does not start"]),
        ("en", ["hydraulic hose", "hydralic hose", "hyd hose"]),
        ("ja", ["走行不能となる", "走行不能に至る", "走行できなくなる"]),
        ("ja", ["ボルトが緩む", "当該ボルトに緩みが発生", "ボルトの弛み"]),
    ],
)
def test_wordings_of_one_meaning_are_joined(language, names):
    assert grouped(language, names) == {names[0]: set(names[1:])}


APART = {
    "en": [
        *("high pressure", "low pressure", "left arm", "right arm", "working", "not working"),
        *("connected cable", "disconnected cable", "hypertension", "hypotension", "-20 C", "20 C"),
        *("pump A", "pump B", "valve 12", "valve 21", "at Sendai", "at Sandai", "HER2+", "HER2-"),
        *("oil filter", "filter oil"),
    ],
    "ja": [
        "圧力が上昇",
        "圧力が低下",
        "適切",
        "不適切",
        "作動する",
        "作動しない",
        "川内",
        "仙台",
        "給水管",
        "汚水管",
    ],
}


@pytest.mark.parametrize("is_broad", [False, True])
@pytest.mark.parametrize("language", APART)
def test_opposites_signs_and_names_stay_apart(language, is_broad, encoder):
    found = grouped(language, APART[language], encoder, is_broad)
    assert sorted(found) == sorted(APART[language])


def test_an_encoder_joins_words_of_one_meaning_and_not_mere_kin(encoder):
    names = ["power adapter", "power adaptor", "broken bolt", "broken nut"]
    assert len(grouped("en", names)) == 4
    assert grouped("en", names, encoder) == {
        "power adapter": {"power adaptor"},
        "broken bolt": set(),
        "broken nut": set(),
    }


def test_a_direction_is_kept():
    assert len(grouped("en", ["tank draining to sump", "sump draining to tank"])) == 2


def test_broad_groups_keep_the_negation():
    names = ["配線の形状が不適切", "当該ホースの形状が不適切", "弁の形状が適切"]
    assert grouped("ja", names, is_broad=True) == {"…形状が不適切": set(names[:2]), names[2]: set()}


def counts(command, sheet):
    command("tally", "t.jsonl")
    return {row[1]: row[2] for row in sheet("Phrases")}


def test_a_users_edits_last_and_win(command, sheet):
    names = ["oil leak"] * 3 + ["leaking oil", "leak of oil", "no start", "wont start", "=misc"]
    records = [record(f"{name} #{n}", Fault=name) for n, name in enumerate(names)]
    write_corpus(Path("t.jsonl"), records)
    assert "3 wordings" in command("group", "t.jsonl", "--encoder", "none")
    assert counts(command, sheet) == {"oil leak": 5, "no start": 2, "=misc": 1}

    book = load_workbook(SHEET)
    table = book.worksheets[0]
    row_of = {row[0].value: row[0].row for row in table.iter_rows()}
    table.cell(row_of["oil leak"], 3, "Oil loss")
    table.cell(row_of["oil leak"], 6, "asked the fitters")
    table.delete_rows(row_of["wont start"])
    table.append(["=misc", "fault", "ー"])
    table.cell(table.max_row, 1).data_type = "s"
    table.append(["oil laek", "Fault", "Oil loss"])
    book.save(SHEET)
    edited = {"Oil loss": 5, "no start": 1, "wont start": 1}
    assert counts(command, sheet) == edited
    assert "match nothing here: 1. They include 'oil laek'" in command("tally", "t.jsonl")

    write_corpus(Path("t.jsonl"), [*records, record("The oil has leaked", Fault="oil has leaked")])
    Path("terms.csv").write_text("term,label,preferred\nleaking oil,Fault,drip\n")
    command("group", "t.jsonl", "--encoder", "none")
    assert counts(command, sheet) == edited | {"Oil loss": 6}
    assert "drip" not in command("tally", "t.jsonl", "--glossary", "terms.csv")
    assert (
        load_workbook(SHEET).worksheets[0].cell(row_of["oil leak"], 6).value == "asked the fitters"
    )


def test_a_damaged_sheet_is_refused_and_left_as_it_is(command):
    write_corpus(Path("t.jsonl"), [record(e, Fault=e) for e in ("oil leak", "leaking oil")])
    SHEET.write_bytes(b"PK\x03\x04 half a file")
    with pytest.raises(TagloomError, match=SHEET.name):
        command("group", "t.jsonl", "--encoder", "none")
    assert SHEET.read_bytes().endswith(b"half a file")
