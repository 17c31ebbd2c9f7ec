import csv
import re
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from openpyxl import load_workbook

from tagloom.core.errors import TagloomError
from tagloom.core.files import write_json
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.tagging.manifest import read_manifest
from tagloom.text.document import Document, Span
from tests.answers.records import plant_records, record
from tests.projects import SAMPLES
from tests.tagging.conftest import STORED_MODEL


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
    texts = ["The feed pump tripped."] * 2 + [
        "- The feed pump tripped.",
        "Not tripped.",
        "All quiet.",
    ]
    # The user's own columns quote the text, are longer than it, and are named as a span's are.
    rows = (f"x,{each},{each.split()[0]},{'A longer remark. ' * 3},7\n" for each in texts)
    Path("in.csv").write_text("record,story,name,text,start\n" + "".join(rows))
    command("tag", model, "in.csv", "--column", "story", "-o", *output.split())
    said = command("tally", output.split()[0])
    assert "Records: 5." in said
    assert "counted apart: 1. They include 'tripped' (Trouble)" in said
    assert "        3         3    60.0%  tripped\n" in said


def test_pairs_say_how_they_met(command, sheet):
    records = [
        record("The oil seal leaks.", Part="oil seal", Fault="oil seal leaks"),
        record("The fan is noisy. A belt was fine.", Part="fan,belt", Fault="noisy"),
        record("A fan and a belt were noisy.", Part="fan,belt", Fault="noisy"),
    ]
    write_corpus(Path("t.jsonl"), records)
    said = command("tally", "t.jsonl", "--pair", "part, FAULT")
    assert "Such nearness is no proof" in said
    assert [row[:5] for row in sheet("Part + Fault")] == [
        ("fan", "noisy", 0, 1, 1),
        ("oil seal", "oil seal leaks", 1, 0, 0),
        ("belt", "noisy", 0, 0, 1),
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


def test_trends_on_the_samples_plant_and_year(command, sheet):
    sample = read_corpus(SAMPLES / "reports.jsonl").documents
    command("tally", SAMPLES / "reports.jsonl", "--by", "plant", "--by", "Year", "-o", "t-tally")
    for column in ("plant", "year"):
        found = Counter()
        for value, label, _, _, mentions, *_ in sheet(f"By {column}"):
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


def test_a_label_that_was_hardly_tested_gets_no_error_rate(command):
    model = shutil.copytree(STORED_MODEL, Path("model"))
    manifest = read_manifest(model).model_dump(mode="json")
    for label, spans in (("Part", 4), ("Trouble", 40)):
        manifest["scores"]["test"]["by_label"][label]["spans"] = spans
    write_json(model / "model.json", manifest)
    Path("in.txt").write_text("The feed pump tripped.\n")
    command("tag", model, "in.txt", "-o", "t.jsonl")
    said = command("tally", "t.jsonl")
    assert "Part. The model was tested on too few examples" in said
    assert "missed 0% of the Trouble phrases" in said


def test_a_changed_file_loses_its_model_until_that_is_named(command):
    Path("in.txt").write_text("The feed pump tripped.\n")
    command("tag", STORED_MODEL, "in.txt", "-o", "t.jsonl")
    Path("t.jsonl").write_text(Path("t.jsonl").read_text() * 2)
    assert "is not known" in command("tally", "t.jsonl")
    assert "the model missed" in command("tally", "t.jsonl", "--model", STORED_MODEL)


def test_refusals_name_their_cause_and_replace_nothing(command):
    write_corpus(Path("t.jsonl"), [record(f"fan {n}", {"n": n}, Part="fan") for n in range(3)])
    Path("orders.xlsx").write_text("mine")
    Path("plain.csv").write_text(
        "seen,done\nThe fan was noisy all night.,We changed the old belt.\n"
    )
    write_corpus(Path("plain.jsonl"), [Document(1, "fan")])
    for arguments, cause in [
        (["t.jsonl", "--by", "site"], "no such column. They have: n"),
        (["t.jsonl", "--by", "n:year", "--date-format", "dd/mm/yyyy"], "write %d for the day"),
        (["t.jsonl", "--where", "n"], "write the column, = and the value"),
        (["t.jsonl", "--where", "n=x"], "no record has that value. The commonest are '0'"),
        (["t.jsonl", "--with", "pump"], "No tagged phrase has “pump”"),
        (["t.jsonl", "--with", "Item=fan"], "no label Item"),
        (["t.jsonl", "--since", "2022"], "Name it with --date"),
        (["t.jsonl", "--cause", "Why"], "no such label or relation. There are: Part"),
        (["t.jsonl", "--groups", "absent.xlsx"], "no such file"),
        (["plain.csv"], "run `tagloom tag` on it"),
        (["t.jsonl", "--pair", "Part,Fault"], "The labels are: Part"),
        (["t.jsonl", "-o", "orders"], "orders.xlsx may hold your work"),
        (["plain.jsonl"], "(?i)run `tagloom tag` on it"),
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
    assert row.locator("summary .n").all_inner_texts() == ["3", "75.0%", "3"]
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


def test_findings_come_first_and_every_output_gives_the_same_figures(command, sheet):
    write_corpus(Path("t.jsonl"), plant_records())
    said, page = command("tally", "t.jsonl"), Path("t-tally.html").read_text()
    for sentence in (
        "“pump seal” (Part) stands out where site is North.",
        "It is in 21.0% of those records (63 of 300), and 1.0% of the others (6 of 600).",
        "“belt” (Part) is rising.",
        "of the records in 2023 to 2024 (70 of 300), and 2.0% in 2019 to 2022 (12 of 600).",
    ):
        assert said.index(sentence) < said.index("records  mentions")
        assert page.index(sentence) < page.index("The commonest phrases")
    assert ("site", "North", "Part", "pump seal", 63, 300, 0.21, 6, 0.01) in [
        row[1:] for row in sheet("Findings")
    ]


def test_one_command_asks_for_a_parts_troubles_at_a_site_since_a_date(command, sheet):
    records = plant_records()
    write_corpus(Path("t.jsonl"), records)
    asked = ["--with", "Pumps", "--where", "Site=north", "--since", "2022-04-15", "--sum", "cost"]
    said = command("tally", "t.jsonl", *asked)
    own = [
        each
        for each in records
        if "pump" in each.text and each.meta["site"] == "North" and each.meta["day"] >= "2022-04-15"
    ]
    total = sum(int(each.meta["cost"][1]) * 1000 for each in own)
    assert f"Records: {len(own)} of 900." in said
    assert {row[0] for row in sheet("Records")} == {each.id for each in own}
    assert {(row[1], row[2], row[7]) for row in sheet("Phrases")} == {
        (name, len(own), total) for name in ("pump seal", "leaking")
    }


def test_a_sheet_by_a_column_adds_up_however_many_values_it_has(command, sheet, monkeypatch):
    monkeypatch.setattr("tagloom.answers.shown.workbook.MOST_CROSSED", 1_150)
    monkeypatch.setattr("tagloom.answers.query.answer.MOST_VALUES", 1_100)
    parts = ["fan"] * 1_200 + [f"valve{n}" for n in range(200)]
    records = [record(f"{p} #{n}", {"tag": f"T{n % 1200}"}, Part=p) for n, p in enumerate(parts)]
    write_corpus(Path("t.jsonl"), records)
    command("tally", "t.jsonl", "--by", "tag")
    rows = sheet("By tag")
    assert sum(row[4] for row in rows) == 1_400
    assert sum(row[3] for row in rows if row[2] == "fan") == 1_200
    assert {"(other values)", "(other phrases)"} <= {cell for row in rows for cell in row}


def test_a_thin_year_does_not_set_a_charts_scale(command):
    last = record("A belt.", {"day": "2025-01-02"}, Part="belt")
    write_corpus(Path("t.jsonl"), [*plant_records(), last])
    assert "These periods have few records: 2025." in command("tally", "t.jsonl", "--by", "day")
    chart = Path("t-tally.html").read_text().partition("“belt” (Part) is rising")[2]
    chart = chart.partition("</figure>")[0]
    assert re.findall(r">(\d+%)</text>", chart) == ["0%", "10%", "20%", "30%"]
    assert chart.count('class="thin"') == 1


@pytest.mark.parametrize(
    ("option", "missed"),
    [("--min-precision=0.9", "misses 70% of"), ("--min-score=0.55", "misses 70% to 100% of")],
)
def test_after_a_threshold_the_errors_are_those_of_what_was_kept(command, option, missed):
    model = shutil.copytree(STORED_MODEL, Path("model"))
    steps = [{"score": 0.1, "right": 80, "bound": 0.6}, {"score": 0.2, "right": 30, "bound": 0.9}]
    held_out = {
        "Trouble": {"gold": 100, "right": 80, "steps": steps},
        "Absent": {"gold": 9, "right": 0, "steps": []},
    }
    manifest = read_manifest(model).model_dump(mode="json") | {"held_out": held_out}
    write_json(model / "model.json", manifest)
    texts = [
        each.text.replace("\n", " ") for each in read_corpus(SAMPLES / "reports.jsonl").documents
    ]
    Path("in.txt").write_text("\n".join(["The feed pump tripped."] * 3_000 + texts[:20]))
    command("tag", model, "in.txt", option, "--workers=1", "-o", "t.jsonl")
    said = command("tally", "t.jsonl", "--model", model)
    assert f"{missed} the Trouble phrases" in said
    assert "these labels have none left: Absent." in said


def test_copies_of_one_text_are_counted_and_said_to_be_copies(command):
    fire = record("A fire broke out.", {"site": "East"}, Fault="fire")
    write_corpus(Path("t.jsonl"), [*plant_records(), *(replace(fire, id=n) for n in range(30))])
    said = command("tally", "t.jsonl")
    assert "(0 of 600). 30 records with it have the same text." in said
    assert "repeat another's text, and are all counted: 29." in said
    assert command("similar", "t.jsonl", "fire").count("A fire broke out.") == 1
