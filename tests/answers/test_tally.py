import csv
import shutil
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from tagloom.answers.columns import Column, periods
from tagloom.answers.counting import WHOLE, Tally
from tagloom.answers.forms import Forms
from tagloom.core.errors import TagloomError
from tagloom.core.files import write_json
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.tagging.manifest import read_manifest
from tagloom.text.document import Document, Span
from tests.projects import SAMPLES
from tests.tagging.conftest import STORED_MODEL

ENGLISH = Forms("en")


def record(text, /, meta=None, **phrases):
    spans = [
        Span(text.index(each), text.index(each) + len(each), label)
        for label, listed in phrases.items()
        for each in listed.split(",")
    ]
    return Document(text, text, meta=meta or {}, guesses=tuple(sorted(spans)))


@pytest.mark.parametrize(
    ("language", "forms", "other"),
    [
        ("en", ["leak", "Leaks", "LEAKING", "ｌｅａｋｅｄ"], "leakage"),
        ("en", ["wheel bearing", "Wheel  bearings", "wheel-bearing"], "wheel"),
        ("ja", ["ポンプ", "ﾎﾟﾝﾌﾟ"], "ランプ"),
        ("ja", ["油が漏れる", "油が漏れ", "油がもれる"], "水が漏れる"),
        ("en", ["change out", "changeout", "Changed out", "change\u2011out"], "change"),
        ("en", ["won't start", "wont start", "won’t start"], "start"),
        ("en", ["V-belt", "V\u2013belt", "v belts", "V-\u200bbelt"], "belt"),
        ("en", ["-5 V", "\u22125 V", "-5V"], "5 V"),
        ("en", ["ER- tumour", "ER\u2013 tumours"], "ER tumour"),
        ("en", ["pins 1-2", "pin 1\u20132"], "pin 12"),
        ("en", ["LED", "LEDs", "led"], "lead"),
        ("en", ["AIDS"], "aid"),
        ("en", ["windings", "winding"], "wind"),
        ("en", ["not able"], "notable"),
        ("ja", ["漏れ", "漏れた", "漏れている", "もれていました"], "漏れていない"),
        ("ja", ["緩み", "緩んだ", "緩んでいる", "ゆるむ"], "緩まない"),
        ("ja", ["作動しない", "作動しません", "作動しなかった"], "作動した"),
        ("ja", ["破損", "破損した", "破損する"], "破断"),
        ("ja", ["大飯発電所"], "大井発電所"),
        ("ja", ["-20℃", "－２０℃"], "20℃"),
        ("und", ["Ｘ７", "x7"], "x8"),
    ],
)
def test_forms_of_one_phrase_are_grouped_and_no_others(language, forms, other):
    keys = [Forms(language).key("A", each) for each in (*forms, other)]
    assert len(set(keys[:-1])) == 1
    assert keys[-1] != keys[0]


@given(
    st.lists(st.tuples(st.sampled_from("NS"), st.lists(st.sampled_from(["fan", "Fans", "hub"]))))
)
def test_counts_are_those_of_plain_counting(rows):
    tally = Tally("en", ENGLISH, [Column(("site",))], [])
    for site, words in rows:
        spans = [Span(5 * at, 5 * at + len(word), "A") for at, word in enumerate(words)]
        tally.add(Document(1, "".join(f"{w:5}" for w in words), tuple(spans), meta={"site": site}))
    for group in (WHOLE, (0, "N"), (0, "S")):
        own = [[("A", w.lower()[:3]) for w in words] for site, words in rows if group[1] in site]
        assert tally.groups[group].mentions == Counter(each for words in own for each in words)
        assert tally.groups[group].documents == Counter(
            each for words in own for each in set(words)
        )


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-05",
        "2024/3/5 10:00",
        "２０２４年３月５日",
        "20240305",
        "令和6年3月5日",
        "R6.3.5",
        "5 Mar 2024",
        "March 2024",
        "March 5th, 2024 10:30",
        "05-MAR-24",
        "25/03/2024",
        "45356",
    ],
)
def test_a_dates_year_and_month(cell):
    document = Document(1, "", meta={"on": cell})
    found = [Column(("on",), part).value(document) for part in ("year", "month")]
    assert found == ["2024", "2024-03"]


def test_a_date_that_reads_two_ways_needs_its_form():
    document = Document(1, "", meta={"on": "05/03/2024"}, file="t.csv", line=7)
    with pytest.raises(TagloomError, match=r"t\.csv, line 7: .* --date-format"):
        Column(("on",), "month").value(document)
    assert Column(("on",), "year").value(document) == "2024"
    assert Column(("on",), "month", "%m/%d/%Y").value(document) == "2024-05"
    assert periods(["2024-02", "", "2023-11"]) == ["2023-11", "2023-12", "2024-01", "2024-02"]
    assert periods(["2024", "North"]) is None


def test_a_text_in_capitals_has_no_acronyms():
    assert ENGLISH.key("A", "FANS", among_capitals=True) == ENGLISH.key("A", "fan")


def test_cells_that_are_no_dates_are_set_aside_and_the_trend_stays(command):
    days = ["3/4/2020", "3/4/22 08:00", "2022-01-05", "n/a", "9999-12-31", "1970-01-01", "n/a", ""]
    records = [record(f"fan {n}", {"on": day}, Part="fan") for n, day in enumerate(days)]
    write_corpus(Path("t.jsonl"), records)
    said = command("tally", "t.jsonl", "--by", "on:year", "--date-format", "%d/%m/%Y")
    assert "count as blank: 4. Their cells include 'n/a' (2)" in said
    by_month = command(
        "tally", "t.jsonl", "--by", "on:month", "--date-format", "%d/%m/%Y", "-o", "m"
    )
    assert "2020-04: fan 1\n    2022-01: fan 1" in by_month
    assert "2020: fan 1\n    2021: -\n    2022: fan 2\n    (blank): fan 5" in said
    assert 'aria-label="Trend"' in Path("t-tally.html").read_text()


def test_codes_are_no_years_and_a_nested_value_is_one_in_any_case(command):
    metas = [{"plant": 2010, "lot": 2207, "at": {"site": site}} for site in ("East", "EAST ")]
    write_corpus(Path("t.jsonl"), [record(f"fan {n}", m, Part="fan") for n, m in enumerate(metas)])
    assert "East: fan 2" in command("tally", "t.jsonl", "--by", "at.site", "--by", "plant")
    assert 'aria-label="Trend"' not in Path("t-tally.html").read_text()
    with pytest.raises(TagloomError, match="no cell is a date"):
        command("tally", "t.jsonl", "--by", "lot:year")
    assert "2022: fan 2" in command("tally", "t.jsonl", "--by", "lot:year", "--date-format", "%y%m")


@pytest.mark.parametrize(
    "output", ["t.jsonl", "t.csv", "t.xlsx", "t.parquet", "t.csv --by-span", "t.xlsx --by-span"]
)
def test_every_output_of_tag_gives_the_same_counts_without_what_is_denied(command, output):
    model = shutil.copytree(STORED_MODEL, Path("model"))
    write_json(model / "model.json", read_manifest(model).model_dump(mode="json") | {"cues": {}})
    texts = ["The feed pump tripped."] * 3 + ["Not tripped.", "All quiet."]
    Path("in.csv").write_text("record,text\n" + "".join(f"x,{each}\n" for each in texts))
    command("tag", model, "in.csv", "-o", *output.split())
    said = command("tally", output.split()[0])
    assert "Records: 5." in said
    assert "not counted: 1. They include 'tripped' (1)" in said
    assert "        3         3  tripped\n" in said


def test_pairs_say_how_they_met(command, sheet):
    records = [
        record("The oil seal leaks.", Part="oil seal", Fault="oil seal leaks"),
        record("The fan is noisy. A belt was fine.", Part="fan,belt", Fault="noisy"),
        record("A fan and a belt were noisy.", Part="fan,belt", Fault="noisy"),
    ]
    write_corpus(Path("t.jsonl"), records)
    said = command("tally", "t.jsonl", "--pair", "Part,Fault")
    assert "3 sentences have both Part and Fault. In 1, one lies inside" in said
    assert sheet("Part + Fault") == [
        ("fan", "noisy", 0, 1, 1),
        ("belt", "noisy", 0, 0, 1),
        ("oil seal", "oil seal leaks", 1, 0, 0),
    ]


def test_synonyms_join_under_their_preferred_form_and_text_stays_text(command, sheet):
    write_corpus(
        Path("t.jsonl"), [record(f"{each} x", Part=each) for each in ("A/C", "aircons", "=1+1")]
    )
    Path("terms.csv").write_text(
        "term,label,preferred\na/c,Part,air conditioner\naircons,Part,air conditioner\n"
    )
    assert "air conditioner (also A/C, aircons)" in command(
        "tally", "t.jsonl", "--glossary", "terms.csv"
    )
    assert [row[1:4] for row in sheet("Phrases")] == [("air conditioner", 2, 2), ("=1+1", 1, 1)]
    assert load_workbook("t-tally.xlsx")["Phrases"]["B3"].data_type == "s"
    assert [row[2] for row in sheet("Grouped forms")] == ["A/C", "aircons"]


@pytest.mark.parametrize(
    ("phrases", "expected"),
    [
        (
            ["The seal was leaking", "2 leaks at a valve"],
            [("leaking", 2), ("seal", 1), ("valve", 1)],
        ),
        (["油が漏れた", "水の漏れ"], [("漏れ", 2), ("水", 1), ("油", 1)]),
    ],
)
def test_long_phrases_can_be_counted_by_their_words(command, sheet, phrases, expected):
    write_corpus(Path("t.jsonl"), [record(f"{each} X", Fault=each) for each in phrases])
    assert "--words may tell more" in command("tally", "t.jsonl")
    command("tally", "t.jsonl", "--words")
    assert [row[1:3] for row in sheet("Phrases")] == expected


def test_trends_on_the_samples_plant_and_year(command, sheet):
    sample = read_corpus(SAMPLES / "reports.jsonl").documents
    command("tally", SAMPLES / "reports.jsonl", "--by", "plant", "--by", "Year", "-o", "t-tally")
    for column in ("plant", "year"):
        found = Counter()
        for value, label, _, _, mentions, _ in sheet(f"By {column}"):
            found[value, label] += mentions
        spans = ((d, s) for d in sample for s in d.spans if "denied" not in s.attributes)
        assert found == Counter((str(d.meta[column]), s.label) for d, s in spans)
    assert 'aria-label="Trend"' in Path("t-tally.html").read_text()


@pytest.mark.parametrize("name", ["t.jsonl", "t.csv", "t.xlsx"])
def test_any_output_of_tag_is_tallied_with_that_models_errors(command, sheet, name):
    Path("in.csv").write_text(
        "text,day\nThe feed pump tripped.,2023-01-09\nAll quiet.,2024-05-01\n"
    )
    command("tag", STORED_MODEL, "in.csv", "-o", name)
    said = command("tally", name, "--by", "day:year")
    assert "the model missed" in said
    assert "2023: feed pump 1" in said
    assert any("the model missed" in row[1] for row in sheet("Notes"))


def test_a_changed_file_loses_its_model_until_that_is_named(command):
    Path("in.txt").write_text("The feed pump tripped.\n")
    command("tag", STORED_MODEL, "in.txt", "-o", "t.jsonl")
    Path("t.jsonl").write_text(Path("t.jsonl").read_text() * 2)
    assert "is not known" in command("tally", "t.jsonl")
    assert "the model missed" in command("tally", "t.jsonl", "--model", STORED_MODEL)


def test_refusals_name_their_cause_and_replace_nothing(command):
    write_corpus(Path("t.jsonl"), [record(f"fan {n}", {"n": n}, Part="fan") for n in range(1001)])
    Path("orders.xlsx").write_text("mine")
    write_corpus(Path("plain.jsonl"), [Document(1, "fan")])
    for arguments, cause in [
        (["t.jsonl", "--by", "site"], "no such column. They have: n"),
        (["t.jsonl", "--by", "n:year", "--date-format", "dd/mm/yyyy"], "write %d for the day"),
        (["t.jsonl", "--by", "n"], "over 1,000 different values"),
        (["t.jsonl", "--pair", "Part,Fault"], "The labels are: Part"),
        (["t.jsonl", "-o", "orders"], "orders.xlsx may hold your work"),
        (["plain.jsonl"], "no tagged records"),
    ]:
        with pytest.raises(TagloomError, match=cause):
            command("tally", *arguments)
    assert Path("orders.xlsx").read_text() == "mine"
    assert not list(Path().glob("*.html"))


def test_a_span_a_row_keeps_every_record_and_its_columns(command):
    Path("in.csv").write_text("label,text\n-5,The feed pump tripped.\n=x,All quiet.\n")
    command("tag", STORED_MODEL, "in.csv", "--by-span", "-o", "rows.csv")
    command("tag", STORED_MODEL, "in.csv", "-o", "rows.parquet")
    header, _, first, second = csv.reader(Path("rows.csv").read_text("utf-8-sig").splitlines())
    assert header[:7] == ["record", "label", "text", "label (2)", "phrase", "start", "end"]
    assert first[:7] == [
        "1",
        "-5",
        "The feed pump tripped.",
        "Trouble",
        "tripped",
        "14",
        "21",
    ]
    assert second[:5] == ["2", "'=x", "All quiet.", "", ""]
    table = pq.read_table("rows.parquet").to_pydict()
    assert (list(table), table["start"], table["label"]) == (
        header,
        [4, 14, None],
        ["-5", "-5", "=x"],
    )


@pytest.mark.parametrize("name", ["rows.csv", "rows.xlsx", "rows.parquet"])
def test_span_rows_read_back_as_guesses(command, name):
    write_corpus(
        Path("in.jsonl"),
        [Document(n, f"The feed pump tripped {n}.", meta={"site": "N"}) for n in (1, 2)],
    )
    command("tag", STORED_MODEL, "in.jsonl", "--by-span", "-o", name)
    found = [(d.spans, d.guesses, d.meta["site"]) for d in read_corpus(Path(name)).documents]
    assert found == [(None, (Span(4, 13, "Part"), Span(14, 21, "Trouble")), "N")] * 2


def test_the_page_works_offline_on_a_phone_and_in_japanese(command, browser):
    markup = "<img/src=x>"
    records = [
        record(
            f"{part}から油が漏れた。{n}", {"年": 2020 + n % 3}, **{"部品": part, markup: "漏れた"}
        )
        for n, part in enumerate(["ﾎﾟﾝﾌﾟ", "ポンプ", "ポンプ", markup])
    ]
    write_corpus(Path("t.jsonl"), records)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TAGLOOM_LOCALE", "ja")
        command("tally", "t.jsonl", "--by", "年")
    page, messages = browser.new_page(offline=True, viewport={"width": 390, "height": 800}), []
    page.on("console", lambda message: messages.append(message.text))
    page.goto(Path("t-tally.html").resolve().as_uri())
    row = page.locator("section:has(h2:text-is('部品'), h2 bdi:text-is('部品')) > .line").first
    assert row.locator("summary .n").all_inner_texts() == ["3", "3"]
    assert not row.locator("mark").first.is_visible()
    row.locator("summary").click()
    assert row.locator("mark").all_inner_texts() == ["ﾎﾟﾝﾌﾟ", "ポンプ", "ポンプ"]
    assert "ﾎﾟﾝﾌﾟ (1)" in row.inner_text()
    assert (page.locator("img").count(), page.get_attribute("html", "lang"), messages) == (
        0,
        "ja",
        [],
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
