import json

import pytest

from tagloom.corpus.check import check_corpus
from tagloom.corpus.settings import CorpusSettings
from tagloom.formats.registry import write_corpus
from tagloom.text.document import Document, Span

TEXTS = ["The pump leaked", "A fan stuck"]
SPANS = {
    "one": [[(4, 8, "Part"), (9, 15, "Fault")], [(2, 5, "Part")]],
    "two": [[(4, 8, "Part")], [(2, 5, "Part"), (6, 11, "Fault")]],
}


def by_file(folder, format, ending):
    for who, spans in SPANS.items():
        documents = [Document(n, t, tuple(Span(*s) for s in spans[n])) for n, t in enumerate(TEXTS)]
        write_corpus(folder / f"{who}{ending}", documents, format)
    return [folder]


def label_studio(folder):
    def annotation(who, number):
        values = ({"start": a, "end": b, "labels": [label]} for a, b, label in SPANS[who][number])
        return {"completed_by": who, "result": [{"to_name": "text", "value": v} for v in values]}

    tasks = [
        {"id": n, "data": {"text": text}, "annotations": [annotation(who, n) for who in SPANS]}
        for n, text in enumerate(TEXTS)
    ]
    (folder / "export.json").write_text(json.dumps(tasks))
    return [folder / "export.json"]


@pytest.mark.parametrize(
    "written",
    [
        label_studio,
        lambda folder: by_file(folder, "doccano", ".jsonl"),
        lambda folder: by_file(folder, "brat", ""),
        lambda folder: sorted(by_file(folder, "tagloom", ".jsonl")[0].iterdir()),
    ],
)
def test_check_gives_agreement_by_label_and_each_difference(written, tmp_path):
    report = check_corpus({"train": written(tmp_path)}, CorpusSettings())
    agreement = report.record()["agreement"]
    assert (agreement["f1"], agreement["by_label"]) == (0.6667, {"Fault": 0.0, "Part": 1.0})
    differences = [str(each.cause) for each in report.findings if each.kind == "people differ"]
    assert [each.split(" for ")[0] for each in differences] == [
        "'leaked' is Fault",
        "'stuck' is Fault",
    ]
    assert "2 people labelled 2 of the same documents" in "\n".join(report.lines(10))


def test_one_person_has_no_agreement(tmp_path):
    by_file(tmp_path, "tagloom", ".jsonl")
    assert check_corpus({"train": [tmp_path / "one.jsonl"]}, CorpusSettings()).agreement is None
