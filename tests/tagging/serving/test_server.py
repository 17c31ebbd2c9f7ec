import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tagloom import Tagger

TOKEN = "a-token-of-twenty-one"
TRIPPED = {"texts": ["The feed pump tripped."]}


def results_of(tagger, texts):
    def record(text, span):
        fields = {key: getattr(span, key) for key in ("start", "end", "label", "score")}
        return fields | {"text": text[span.start : span.end]}

    return [
        {"spans": [record(text, span) for span in tagger.tag(text)], "tagloom_guessed": True}
        for text in texts
    ]


def test_answers_are_the_python_apis(server):
    texts = ["😀 The feed pump tripped.", "", "給水ポンプ\x00", "The fan stopped.\nA valve leaked."]
    expected = results_of(Tagger.load(server.model), texts)
    assert expected[0]["spans"]
    assert server.ask("/tag", {"texts": texts}) == (200, {"results": expected})
    assert server.ask("/tag", {"texts": []}) == (200, {"results": []})
    assert server.ask("/health") == (200, {"status": "ok"})
    assert server.ask("/model")[1]["labels"] == ["Part", "Trouble"]


def test_32_clients_each_get_their_own_answers(server):
    requests = [
        {"texts": [f"{'Oh ' * (n % 41)}. The fan stopped at {n}." * k for k in range(n % 4)]}
        for n in range(320)
    ]
    with ThreadPoolExecutor(32) as clients:
        answers = list(clients.map(lambda request: server.ask("/tag", request), requests))
    tagger = Tagger.load(server.model)
    assert answers == [(200, {"results": results_of(tagger, **each)}) for each in requests]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"text": "pump"}, 422, "body.texts: Field required"),
        ({"texts": "pump"}, 422, "valid list"),
        ({"texts": ["pump", None]}, 422, "body.texts.1"),
        ({"texts": ["\ud800"]}, 422, "unicode"),
        ({"texts": [], "min_score": 1}, 422, "body.min_score"),
        ({"texts": [""] * 1001}, 413, "at most 1000"),
        ('{"texts": [', 422, "JSON"),
        ('{"texts": ["配管"]}'.encode("cp932"), 400, "body"),
        ("[" * 100_000, 400, "body"),
    ],
    ids=range(9),
)
def test_a_bad_request_is_told_its_cause(server, body, status, cause):
    found, answer = server.ask("/tag", body)
    assert (found, cause in answer["detail"]) == (status, True), answer


def test_a_large_request_is_refused_before_it_is_sent(server):
    status, answer = server.ask("/tag", b"", **{"Content-Length": str(10**10)})
    assert (status, "1,000,000 bytes" in answer["detail"]) == (413, True)


def test_a_large_request_in_chunks_is_refused_too(server):
    assert server.ask("/tag", iter([b" " * 100_001] * 10))[0] == 413


def test_without_a_token_only_this_machines_names_are_answered(server):
    assert server.ask("/tag", TRIPPED, Host="localhost:1")[0] == 200
    assert server.ask("/tag", TRIPPED, Host="plant.example")[0] == 403


def test_a_token_guards_all_but_health_and_the_description(serving):
    with serving("--min-score", 1, token=TOKEN) as server:
        for wrong in ({}, {"Authorization": f"Bearer {TOKEN}é"}, {"Authorization": TOKEN}):
            assert server.ask("/tag", TRIPPED, **wrong)[0] == 401
            assert server.ask("/model", **wrong)[0] == 401
        answer = server.ask("/tag", TRIPPED, Authorization=f"Bearer {TOKEN}", Host="plant.example")
        assert answer == (200, {"results": [{"spans": [], "tagloom_guessed": True}]})
        assert server.ask("/health")[0] == 200
        assert server.ask("/openapi.json")[1]["paths"]["/tag"]["post"]["security"]


@pytest.mark.parametrize(
    ("options", "token", "cause"),
    [(["--host", "0.0.0.0"], "", "needs a token"), ([], "short", "at least 16")],
)
def test_it_does_not_start_unguarded(serving, options, token, cause):
    with serving(*options, token=token) as server:
        assert cause in server.first_line
        assert (server.stop(), server.process.returncode) == ("", 1)


def test_a_port_in_use_is_named(server, serving):
    with serving("--port", server.port) as second:
        assert f"port {server.port}: Address already in use" in second.first_line


def test_it_logs_no_text_and_stops_cleanly(serving):
    with serving() as server:
        server.ask("/tag?text=secret", {"texts": ["secret"]})
        server.ask("/tag", {"secret": "secret"})
        server.ask("/secret", "secret")
        assert server.stop() == ""


def test_the_openapi_page_works_with_no_network(server, browser):
    page, requests, address = browser.new_page(), [], f"http://127.0.0.1:{server.port}/"

    def only_the_server(route):
        requests.append(route.request.url)
        route.continue_() if route.request.url.startswith(address) else route.abort()

    page.route("**/*", only_the_server)
    page.goto(address + "docs")
    page.click(".opblock-post button")
    page.click("text=Try it out")
    with page.expect_response(address + "tag") as answered:
        page.click("button.execute")
    assert json.loads(answered.value.body()) == server.ask("/tag", TRIPPED)[1]
    assert all(url.startswith(address) for url in requests)
