"""Spans that end inside words can be found in new text."""

import json
from itertools import product

from tagloom import Tagger
from tagloom.core.files import read_json
from tagloom.text.affixes import Affixes, learn_affixes
from tagloom.text.document import Document, Span
from tagloom.text.segment import segment
from tests.projects import make, run_here

CITIES = ["서울", "부산", "대구", "인천", "광주", "대전", "울산", "수원"]
ENDINGS = ["에서 펌프가 고장났다.", "에서는 밸브를 교체했다.", "으로 부품을 보냈다."]


def learned(*labelled):
    spans = [(text, text.index(phrase), phrase) for text, phrase in labelled]
    documents = [Document(0, t, (Span(at, at + len(phrase), "X"),)) for t, at, phrase in spans]
    return learn_affixes(segment(each, "en") for each in documents)


def test_a_name_before_a_particle_is_found_by_the_saved_model(tmp_path):
    with (tmp_path / "ko.jsonl").open("w", encoding="utf-8") as stream:
        for city, ending, day in product(CITIES, ENDINGS, ("어제", "오늘")):
            span = {"start": 3, "end": 5, "label": "Place", "text": city}
            print(json.dumps({"text": f"{day} {city}{ending}", "spans": [span]}), file=stream)
    project = make(tmp_path / "project", tmp_path / "ko.jsonl", run=[])
    run_here(project)
    assert read_json(project.scores)["crf"]["f1"] == 1
    found = Tagger.load(project.model("model")).tag("어제 춘천에서는 펌프가 고장났다.")
    assert found == [Span(3, 5, "Place")]


def test_prefixes_are_learned_too_and_slips_are_not():
    cut = [("a subpump ran", "pump"), ("the subvalves ran", "valve"), ("two fans ran", "fan")]
    assert learned(*cut, ("it leaked", "leak")) == Affixes(prefixes=("sub",), suffixes=("s",))
    assert not learned(*cut, *[("a fan ran", "fan")] * 60)


def test_the_longest_affix_is_cut_and_a_word_is_never_emptied():
    affixes = Affixes(prefixes=("un",), suffixes=("s", "es", "n"))
    [sentence] = segment(Document(0, "unboxes un es s"), "en", affixes).sentences
    assert sentence.words == ("un", "box", "es", "u", "n", "e", "s", "s")
