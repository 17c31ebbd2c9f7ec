"""A real `tagloom explore`, in Chromium."""

import os
import re
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest
from openpyxl import load_workbook

from tagloom.answers.explorer.address import VIEWS
from tagloom.formats.registry import write_corpus
from tests.answers.records import plant_records, record
from tests.projects import SAMPLES

MARKUP = "<a href='//x'>b</a>"


@contextmanager
def exploring(tagged, *options, token=""):
    command = [sys.executable, "-m", "tagloom", "explore", tagged, "--port=0", *options]
    variables = os.environ | {"TAGLOOM_TOKEN": token}
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stderr.readline())[0]
        finally:
            process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.stderr.read()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("explorer")


@pytest.fixture(scope="module")
def address(folder):
    odd = record(f"{MARKUP} 😀 hums", {"site": MARKUP}, Part=MARKUP, Fault="hums")
    write_corpus(folder / "t.jsonl", [*plant_records(), odd])
    with exploring(folder / "t.jsonl", "--sum", "cost") as running:
        yield running


@pytest.fixture
def page(browser):
    """Nothing may be fetched from elsewhere, and no script may fail."""
    own, faults = browser.new_page(), []
    own.on("pageerror", faults.append)
    own.on("console", lambda message: "400" in message.text or faults.append(message.text))
    own.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    yield own
    own.close()
    assert not faults


def status(address, path, body=None, **headers):
    with closing(HTTPConnection(address.removeprefix("http://"))) as connection:
        connection.request("POST" if body else "GET", path, body, headers)
        return connection.getresponse().status


def shown(page):
    return page.locator(".chips b").inner_text()


def test_a_finding_leads_to_just_its_records_and_they_download(page, address, tmp_path):
    page.goto(address)
    page.locator(".finding .barlayer .point").first.wait_for()
    page.get_by_role("link", name="“belt” (Part) is rising.").click()
    assert shown(page) == "Records: 70 of 901."
    assert page.locator("article").count() == 25
    page.locator("aside .value", has_text="South").click()
    count = int(re.search(r"\d+", shown(page))[0])
    page.reload()  # The address holds the whole view.
    assert page.locator("article").count() == count <= 25
    with page.expect_download() as download:
        page.get_by_text("Download for Excel").click()
    download.value.save_as(tmp_path / "view.xlsx")
    rows = list(load_workbook(tmp_path / "view.xlsx")["Records"].values)[1:]
    assert [(row[2], "belt" in row[1]) for row in rows] == [("South", True)] * count
    page.locator(".chip", has_text="South").click()
    assert shown(page) == "Records: 70 of 901."


@pytest.mark.parametrize("view", ["phrases", "facts"])
def test_every_count_leads_to_that_many_records(page, address, view):
    page.goto(f"{address}/?view={view}&since=2021")
    links = page.locator("td.n a").evaluate_all("all => all.map(a => [a.textContent, a.href])")
    assert len(links) >= 3
    for count, link in links:
        page.goto(link)
        assert shown(page) == f"Records: {count} of 901."


def test_a_click_on_a_bar_filters(page, address):
    page.goto(f"{address}/?view=records&with=belt")
    with page.expect_navigation():
        page.locator(".chart").last.locator(".point").last.click(force=True)
    assert "day:year=2024" in page.locator(".chip").all_inner_texts()[-1]


def test_it_works_by_keyboard_and_says_why_a_search_finds_nothing(page, address):
    page.goto(address)
    while page.evaluate("document.activeElement.name") != "q":
        page.keyboard.press("Tab")
    with page.expect_navigation():
        page.keyboard.type("turbine")
        for key in ("Tab", "ArrowDown", "Tab", "Enter"):
            page.keyboard.press(key)
    assert "No tagged phrase has “turbine”" in page.get_by_role("alert").inner_text()
    with page.expect_navigation():
        page.locator(".chip").press("Enter")
    assert shown(page) == "Records: 901."


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_fits_a_phone_in_the_dark_in_japanese_and_text_stays_text(page, address, view):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    page.goto(f"{address}/?view={view}&lang=ja&search=s&text=hums", wait_until="networkidle")
    assert page.get_attribute("html", "lang") == "ja"
    assert "似た報告" in page.locator(".tabs").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(18, 22, 29)"
    assert MARKUP in page.locator("aside").inner_text()
    assert page.locator("a[href='//x'], svg a").count() == 0
    assert status(address, f"/download?view={view}&text=hums") == 200


def test_groups_are_edited_in_the_page_and_kept_in_the_sheet(page, folder):
    names = ["fan", "fan", "blower", "Blowers", "misc"]
    write_corpus(folder / "g.jsonl", [record(f"{e} #{n}", Part=e) for n, e in enumerate(names)])

    def groups():
        return [
            each.locator("[name=to]").first.input_value() + each.locator("a").inner_text()[8:]
            for each in page.locator(".group").all()
        ]

    with exploring(folder / "g.jsonl") as address:
        page.goto(f"{address}/?view=groups")
        page.get_by_label("Name of blower").fill("Fan")
        page.locator(".group", has=page.get_by_label("Name of blower")).get_by_text("Save").click()
        page.locator(".group").last.get_by_text("Do not count").click()
        assert groups() == ["Fan 4."]
    with exploring(folder / "g.jsonl") as address:
        page.goto(f"{address}/?view=groups")
        assert groups() == ["Fan 4."]
        page.get_by_text("Wordings: 2").click()
        page.get_by_text("Take out").click()
        page.get_by_text("Count again").click()
        assert groups() == ["fan 2.", "blower 2.", "misc 1."]
        book = load_workbook(folder / "g-groups.xlsx")
        book.worksheets[0].append(["fan", "Part", "impeller"])
        book.save(folder / "g-groups.xlsx")
        page.reload()
        assert groups()[0] == "impeller 2."


def test_links_are_drawn_and_a_record_leads_to_similar_ones(page):
    with exploring(SAMPLES / "reports.jsonl") as address:
        page.goto(f"{address}/?view=records&search=02:14")
        page.locator(".arcs path").first.wait_for(state="attached")
        assert page.locator(".arcs path").count() == page.locator(".links li").count() == 2
        assert page.locator("mark").first.inner_text() == "feed pump tripped"
        page.get_by_role("link", name="Find similar reports").click()
        assert "replaced the oil seal" in page.locator(".spreads").inner_text()


def test_a_click_on_a_value_replaces_the_columns_other_values(page):
    with exploring(SAMPLES / "reports.jsonl", "--where=Year=2021", "--where=year=2025") as address:
        page.goto(address)
        value = page.locator("aside .value", has_text="2025")
        count = value.locator(".n").inner_text()
        value.click()
        assert shown(page) == f"Records: {count} of 102."


def test_an_archive_with_no_spans_has_every_view(folder):
    write_corpus(folder / "quiet.jsonl", [record("All quiet."), record("Nothing new.")])
    with exploring(folder / "quiet.jsonl") as address:
        for view in VIEWS:
            assert status(address, f"/?view={view}&text=quiet") == 200


def test_it_has_the_guards_of_serve(address, folder):
    assert status(address, "/?view=records", Host="other.example") == 403
    assert status(address, "/groups", "phrase=Part:fan&to=-&secret=guess") == 400
    assert status(address, "/groups", "x", **{"Content-Length": "2000000"}) == 413
    assert not (folder / "t-groups.xlsx").exists()
    for query in ("page=-1", "page=99999999", "fact=pair:x", "fact=chain&of=", "phrase=%00%ff"):
        assert status(address, f"/?view=records&{query}") in (200, 400)
    with exploring(folder / "t.jsonl", token="t" * 16) as guarded:
        assert status(guarded, "/?view=records") == 401
        assert status(guarded, "/?view=records", Authorization=f"Bearer {'t' * 16}") == 200
