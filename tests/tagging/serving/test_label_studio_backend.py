import json
from base64 import b64encode

import pytest

from tests.tagging.serving.conftest import MODEL

SETUP = """<View><Text name="body" value="$note"/>
<Labels name="kind" toName="body"><Label value="Fault" alias="Trouble"/></Labels></View>"""
TASKS = [{"id": 7, "data": {"note": text}} for text in ("😀 The feed pump tripped.", "")]


def test_predictions_use_the_projects_own_names(server):
    version = server.ask("/setup", {"project": "1.2", "schema": SETUP})[1]["model_version"]
    status, answer = server.ask("/predict", {"tasks": TASKS, "label_config": SETUP})
    first, second = answer["results"]
    (region,) = first["result"]
    assert (status, first["model_version"], second["result"]) == (200, version, [])
    assert (region["from_name"], region["to_name"]) == ("kind", "body")
    assert region["value"] == {
        "start": 16,
        "end": 23,
        "text": "tripped",
        "labels": ["Trouble"],
    }


@pytest.mark.parametrize(
    ("labels", "stored"),
    [
        ('<Label value="Trouble" alias="T"/>', "T"),
        ('<Label value="Fault" alias="Trouble"/><Label value="Trouble" alias="T"/>', "Trouble"),
    ],
)
def test_a_label_is_found_by_value_or_alias_and_stored_by_alias(server, labels, stored):
    setup = SETUP.replace('<Label value="Fault" alias="Trouble"/>', labels)
    first, _ = server.ask("/predict", {"tasks": TASKS, "label_config": setup})[1]["results"]
    assert [each["value"]["labels"] for each in first["result"]] == [[stored]]


def test_a_setup_that_would_give_no_true_answer_is_refused_and_logged(serving):
    causes = {
        SETUP.replace("<Text", '<Text valueType="url"'): "import the texts themselves",
        SETUP.replace("<Text", '<Text valuetype="URL"'): "import the texts themselves",
        SETUP.replace("Trouble", "Harm"): "none of the model's labels: Part, Trouble",
    }
    with serving() as server:
        for setup, cause in causes.items():
            for path in ("/setup", "/predict"):
                status, answer = server.ask(
                    path, {"schema": setup, "label_config": setup, "tasks": TASKS}
                )
                assert (status, cause in answer["detail"]) == (422, True)
        assert server.stop().count("import the texts themselves") == 4


def test_thousands_of_annotated_tasks_get_a_prediction_each(server):
    bulk = [{"result": [{"value": {"text": "給水ポンプ" * 100}}]}]
    tasks = [{"data": {"note": "The pump tripped."}, "annotations": bulk}] * 3000
    request = {"tasks": [*tasks, {"data": {"note": 404}}], "label_config": SETUP}
    results = server.ask("/predict", request)[1]["results"]
    assert [len(each["result"]) for each in results] == [1] * 3000 + [0]


def test_more_text_than_one_answer_covers_is_asked_for_task_by_task(server):
    long = {"data": {"note": "x" * 1_000_001}}
    answer = server.ask("/predict", {"tasks": [*TASKS, long], "label_config": SETUP})
    assert answer == (200, {"results": [{}]})
    assert server.ask("/predict", {"tasks": [long], "label_config": SETUP})[0] == 413


@pytest.mark.parametrize(("count", "padding"), [(400, 500), (40, 30_000)], ids=["at once", "each"])
def test_a_real_label_studio_retrieves_every_prediction(label_studio, serving, count, padding):
    def ask(path, content=None):
        return json.loads(label_studio.ask(path, content))

    setup = SETUP.replace('value="Fault" alias="Trouble"', 'value="場所" alias="place"')
    project = ask("projects", {"title": "Retrieved", "label_config": setup})["id"]
    tasks = [{"note": "那覇で電源が切れた。" + "\u3000" * padding}] * count
    ask(f"projects/{project}/import", json.dumps(tasks).encode())
    with serving(model=MODEL.parent / "crf-v2-ja/model") as server:
        ask("ml", {"project": project, "url": f"http://127.0.0.1:{server.port}"})
        everything = {"selectedItems": {"all": True, "excluded": []}}
        ask(f"dm/actions?id=retrieve_tasks_predictions&project={project}", everything)
    found = [each["result"][0]["value"] for each in ask(f"predictions?project={project}")]
    assert found == [{"start": 0, "end": 2, "text": "那覇", "labels": ["place"]}] * count


def test_a_setup_that_cannot_show_spans_is_refused(server):
    for setup in ("<View/>", "<View", '<!DOCTYPE a [<!ENTITY b "c">]><View>&b;</View>'):
        status, answer = server.ask("/setup", {"schema": setup})
        assert (status, "needs a <Labels> tag" in answer["detail"]) == (422, True)
    assert server.ask("/predict", {"tasks": [{"data": {}}], "label_config": SETUP})[0] == 422


def test_the_token_may_come_as_a_password(serving):
    with serving(token="a-token-of-twenty-one") as server:
        for password, expected in (("a-token-of-twenty-one", 200), ("another", 401)):
            header = "Basic " + b64encode(f"anyone:{password}".encode()).decode()
            assert server.ask("/setup", {"schema": SETUP}, Authorization=header)[0] == expected
        assert server.ask("/setup", {"schema": SETUP}, Authorization="Basic é")[0] == 401
