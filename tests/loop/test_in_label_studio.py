"""Twice round the loop, and the ML backend, through a real Label Studio and its own page."""

import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tagloom.corpus.formats.registry import read_corpus, write_corpus
from tagloom.history.runs import recorded_runs
from tagloom.layout import Layout
from tests.projects import SAMPLES, set_params, tagloom
from tests.serving.conftest import Server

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
    return tagloom("run", cwd=root)


def test_twice_round_and_then_a_review(label_studio, page, tmp_path):
    write_corpus(tmp_path / "first.jsonl", SAMPLE[:30])
    write_corpus(tmp_path / "old.jsonl", [replace(each, spans=None) for each in SAMPLE[30:]])
    tagloom("init", "p", "--train", "first.jsonl", "--archive", "old.jsonl", cwd=tmp_path)
    root = tmp_path / "p"
    set_params(root, run=[], crf={"learner": "ap"}, review={"min_score": 0})
    tagloom("run", cwd=root)
    assert "run 1" in go_round(label_studio, page, root, "batch-1")
    assert "run 2" in go_round(label_studio, page, root, "batch-2")
    assert [run.documents for run in recorded_runs(Layout(root))] == [30, 43, 56]

    tagloom("review", "export", "todo.json", "--top", 3, cwd=root)
    number, (task, *_) = imported(label_studio, root / "todo.json")
    page.goto(f"{label_studio.address}/projects/{number}/data?task={task['id']}")
    expect(page.get_by_role("heading", name="A model suggests")).to_be_visible(timeout=45_000)
    page.screenshot(path=tmp_path / "review.png")
    (root / "export.json").write_bytes(
        label_studio.ask(f"projects/{number}/export?exportType=JSON")
    )
    assert "Came back the same: 3" in tagloom("add", "export.json", cwd=root)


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
