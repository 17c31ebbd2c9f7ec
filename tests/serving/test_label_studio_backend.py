from base64 import b64encode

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
