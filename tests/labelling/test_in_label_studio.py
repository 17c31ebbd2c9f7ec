"""Twice round the loop, and the ML backend, through a real Label Studio and its own page."""

import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.formats.mapping.detail_cells import detail_lines
from tagloom.formats.mapping.phrase_lines import PhraseFinder
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.labelling.state import CorpusState
from tagloom.text.details import details_of
from tagloom.text.document import Span
from tests.linked import linked_reports
from tests.projects import SAMPLES, run_here, set_params, tagloom
from tests.tagging.serving.conftest import Server

SAMPLE = read_corpus(SAMPLES / "reports.jsonl").documents
TRUTH = {each.text: each.spans for each in SAMPLE}


@pytest.fixture(scope="module")
def page(label_studio, browser):
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    page.route(lambda url: not url.startswith(label_studio.address), lambda route: route.abort())
    page.set_default_timeout(45_000)
    page.goto(f"{label_studio.address}/user/login/")
    page.fill("#email", label_studio.user)
    page.fill("#password", label_studio.password)
    page.click("form button[type=submit]")
    page.wait_for_url(lambda url: "login" not in url)
    return page


def imported(studio, path):
    setup = path.with_name(f"{path.stem}-setup.xml").read_text()
    number = json.loads(studio.ask("projects", {"title": path.stem, "label_config": setup}))["id"]
    studio.ask(f"projects/{number}/import", path.read_bytes())
    return number, json.loads(studio.ask(f"tasks?project={number}&fields=all"))["tasks"]


def go_round(studio, page, root, name):
    tagloom("next", f"{name}.json", "--count", 15, cwd=root)
    number, tasks = imported(studio, root / f"{name}.json")
    opened, copied, untouched, *others = sorted(tasks, key=lambda task: task["id"])
    page.goto(f"{studio.address}/projects/{number}/data?labeling=1")  # "Label All Tasks"
    expect(page.locator(".htx-highlight").first).to_be_visible(timeout=45_000)
    with page.expect_response(lambda r: "/annotations" in r.url and r.request.method == "POST"):
        page.get_by_test_id("bottombar-submit-button").click()
    selected = {"selectedItems": {"all": False, "included": [copied["id"]]}}
    studio.ask(f"dm/actions?id=predictions_to_annotations&project={number}", selected)
    for task in others:
        names = {"from_name": "label", "to_name": "text", "type": "labels"}
        values = (
            {"start": s.start, "end": s.end, "labels": [s.label]}
            for s in TRUTH[task["data"]["text"]]
        )
        studio.ask(
            f"tasks/{task['id']}/annotations", {"result": [names | {"value": v} for v in values]}
        )
    export = studio.ask(f"projects/{number}/export?exportType=JSON&download_all_tasks=true")
    (root / "export.json").write_bytes(export)
    said = tagloom("add", "export.json", cwd=root)
    assert "New documents: 13," in said
    assert "nobody checked or labelled them: 2" in said
    added = "".join(path.read_text() for path in Layout(root).added.iterdir())
    assert [each["data"]["tagloom_id"] in added for each in (opened, copied, untouched)] == [
        True,
        False,
        False,
    ]
    run_here(Layout(root))


def test_twice_round_and_then_a_review(label_studio, page, tmp_path):
    write_corpus(tmp_path / "first.jsonl", SAMPLE[:30])
    write_corpus(tmp_path / "old.jsonl", [replace(each, spans=None) for each in SAMPLE[30:]])
    tagloom("init", "p", "--train", "first.jsonl", "--archive", "old.jsonl", cwd=tmp_path)
    root = tmp_path / "p"
    set_params(root, run=[], crf={"learner": "ap"}, review={"min_score": 0})
    run_here(Layout(root))
    for name, trained_on in (("batch-1", 43), ("batch-2", 56)):
        go_round(label_studio, page, root, name)
        assert len(Prepared(Layout(root).corpus).split("train")) == trained_on

    review_in(label_studio, page, root)


def review_in(studio, page, root):
    """Accepts one suggestion, corrects another task by hand, and leaves the third."""
    tagloom("review", "export", "todo.json", "--top", 3, cwd=root)
    written = json.loads((root / "todo.json").read_bytes())
    number, tasks = imported(studio, root / "todo.json")
    accepted, by_hand, _ = sorted(tasks, key=lambda task: task["id"])

    def open_from_the_list(task):
        page.goto(f"{studio.address}/projects/{number}/data")
        page.get_by_text(task["data"]["text"][:30]).first.click()
        page.locator(".htx-highlight").first.wait_for()

    open_from_the_list(accepted)
    expect(page.get_by_role("heading", name="A model suggests")).to_be_visible()
    suggestion = page.locator(".lsf-annotation-button", has_text="tagloom s.")
    suggestion.hover()
    suggestion.locator(".lsf-annotation-button__trigger").click()
    page.get_by_text("Duplicate Annotation").click()
    with page.expect_response(lambda r: "/annotations" in r.url and r.request.method == "POST"):
        page.get_by_test_id("bottombar-submit-button").click()

    open_from_the_list(by_hand)
    page.locator(".htx-highlight").first.click()
    page.keyboard.press("Backspace")
    with page.expect_response(lambda r: "/annotations" in r.url and r.request.method == "PATCH"):
        page.get_by_test_id("bottombar-update-button").click()

    def exported(name):
        (root / name).write_bytes(studio.ask(f"projects/{number}/export?exportType=JSON"))
        return tagloom("add", name, "--yes", cwd=root)

    def spans(given):
        values = (each["value"] for each in given[0]["result"] if each["type"] == "labels")
        return sorted(Span(each["start"], each["end"], *each["labels"]) for each in values)

    said = exported("review.json")
    assert "Changed: 2 documents" in said and "Came back the same: 1" in said
    now = {each.text: list(each.spans) for each in CorpusState.read(Layout(root)).labelled}
    assert spans(written[0]["predictions"]) != spans(written[0]["annotations"])
    assert [now[task["data"]["text"]] for task in written] == [
        spans(written[0]["predictions"]),
        spans(written[1]["annotations"])[1:],
        spans(written[2]["annotations"]),
    ]

    # The person changes their mind. The task is the same, whatever the export's name.
    annotation = by_hand["annotations"][0]
    kept = {"result": annotation["result"][:1], "lead_time": 9}
    studio.ask(f"annotations/{annotation['id']}", kept, "PATCH")
    assert "Changed: 1 document" in exported("later.json")
    assert "has all of this already" in tagloom("add", "review.json", cwd=root)
    now = {each.text: list(each.spans) for each in CorpusState.read(Layout(root)).labelled}
    assert now[by_hand["data"]["text"]] == spans(written[1]["annotations"])[:1]


def test_guessed_details_are_drawn_and_come_back_corrected(label_studio, page, tmp_path):
    write_corpus(tmp_path / "first.jsonl", linked_reports(30, 1))
    (tmp_path / "old.txt").write_text("we saw pump again leaked from valve today\n")
    tagloom("init", "p", "--train", "first.jsonl", "--archive", "old.txt", cwd=tmp_path)
    set_params(root := tmp_path / "p", run=[])
    run_here(Layout(root))
    tagloom("next", "linked.json", cwd=root)
    number, _ = imported(label_studio, root / "linked.json")
    page.goto(f"{label_studio.address}/projects/{number}/data?labeling=1")
    expect(page.locator(".htx-highlight")).to_have_count(3, timeout=45_000)
    page.get_by_text("Relations", exact=True).first.click()
    page.locator(".lsf-relations__direction").click()  # so that the arrow points both ways
    with page.expect_response(lambda r: "/annotations" in r.url and r.request.method == "POST"):
        page.get_by_test_id("bottombar-submit-button").click()
    (root / "export.json").write_bytes(
        label_studio.ask(f"projects/{number}/export?exportType=JSON")
    )
    tagloom("add", "export.json", "--yes", cwd=root)
    added = CorpusState.read(Layout(root)).labelled[-1]
    lines = detail_lines(details_of(added), PhraseFinder(added.text))
    assert list(lines) == ["leaked: state=mended", "leaked > in > valve", "valve > in > leaked"]


def test_tasks_open_with_the_servers_guesses(label_studio, page):
    setup = """<View><Labels name="kind" toName="body"><Label value="Part"/></Labels>
    <Text name="body" value="$note"/></View>"""
    number = json.loads(label_studio.ask("projects", {"title": "Served", "label_config": setup}))[
        "id"
    ]
    label_studio.ask(f"projects/{number}/import", b'[{"note": "The feed pump tripped."}]')
    server = Server(token="a-token-of-twenty-one")
    try:
        login = {
            "auth_method": "BASIC_AUTH",
            "basic_auth_user": "x",
            "basic_auth_pass": "a-token-of-twenty-one",
        }
        backend = {"project": number, "title": "Tagloom", "url": f"http://127.0.0.1:{server.port}"}
        assert json.loads(label_studio.ask("ml", backend | login))["state"] == "CO"
        page.goto(f"{label_studio.address}/projects/{number}/data?labeling=1")
        expect(page.locator(".htx-highlight")).to_have_text("feed pump", timeout=45_000)
    finally:
        server.stop()
