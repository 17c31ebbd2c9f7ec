"""What Tagloom writes goes into a real Label Studio, on loopback, and its exports are read back."""

import json
from dataclasses import replace

import pytest

from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.text.document import Document, Span

SETUP = """<View>
  <Labels name="label" toName="text"><Label value="Spare Part"/><Label value="部品"/></Labels>
  <Text name="text" value="$text"/>
  <Choices name="sure" toName="text" perRegion="true"><Choice value="yes"/></Choices>
  <TextArea name="note" toName="text" perRegion="true"/>
</View>"""
LABELLED = [
    Document("r-1", "The drain valve stuck .", (Span(4, 15, "Spare Part"),), meta={"site": "N"}),
    Document("r-2", "𠮷田の配管が割れた。\n=1+1", (Span(3, 5, "部品"),), meta={"site": "S"}),
    Document("r-3", "All quiet .", (), meta={"site": "S"}),
]
GUESSED = Document(
    "r-4", "A seal wore out .", meta={"site": "N"}, guesses=(Span(2, 6, "Spare Part", 0.12),)
)


@pytest.fixture
def api(label_studio):
    return label_studio.ask


@pytest.fixture
def project(api, tmp_path):
    number = json.loads(api("projects", {"title": "Round trip", "label_config": SETUP}))["id"]
    write_corpus(tmp_path / "tasks.json", [*LABELLED, GUESSED])
    counts = json.loads(api(f"projects/{number}/import", (tmp_path / "tasks.json").read_bytes()))
    assert [counts[f"{kind}_count"] for kind in ("task", "annotation", "prediction")] == [4, 3, 1]
    return number


def exported(api, project, folder, kind, **options):
    path = folder / f"export.{'csv' if kind == 'CSV' else 'data'}"
    path.write_bytes(api(f"projects/{project}/export?exportType={kind}&download_all_tasks=true"))
    return read_corpus(path, ReadOptions(**options))


@pytest.mark.parametrize("kind", ["JSON", "JSON_MIN", "CSV", "TSV"])
def test_labels_come_back_and_guesses_do_not_become_labels(api, project, tmp_path, kind):
    corpus = exported(api, project, tmp_path, kind, reviewed=True)
    found = sorted(corpus.documents, key=lambda each: each.id)
    assert [replace(each, guesses=None) for each in found] == [
        *LABELLED,
        replace(GUESSED, guesses=None),
    ]
    assert corpus.account == []


@pytest.mark.parametrize("kind", ["JSON", "JSON_MIN", "CSV"])
def test_a_guess_that_a_person_submits_is_a_label(api, project, tmp_path, kind):
    tasks = json.loads(api(f"tasks?project={project}&fields=all"))["tasks"]
    (task,) = [each for each in tasks if each["predictions"]]
    (region,) = task["predictions"][0]["result"]
    place = {"start": 2, "end": 6}
    details = [
        region
        | {
            "from_name": "sure",
            "type": "choices",
            "value": place | {"text": "seal", "choices": ["yes"]},
        },
        region | {"from_name": "note", "type": "textarea", "value": place | {"text": ["worn"]}},
    ]
    api(f"tasks/{task['id']}/annotations", {"result": [region, *details]})
    corpus = exported(api, project, tmp_path, kind)
    assert {each.id: each.spans for each in corpus.documents}["r-4"] == GUESSED.guesses
    assert not corpus.account
    (submitted,) = (each for each in corpus.documents if each.id == "r-4")
    # Label Studio's flat exports do not say which region a choice or a note is on.
    assert submitted.spans[0].attributes == (
        {"sure": "yes", "note": "worn"} if kind == "JSON" else {}
    )


def test_its_conll_export_keeps_labels_with_spaces(api, project, tmp_path, phrases):
    corpus = exported(api, project, tmp_path, "CONLL2003")
    assert ("drain valve", "Spare Part") in phrases(corpus)[0]
