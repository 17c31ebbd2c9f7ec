import json

import pytest

from tagloom.core.errors import TagloomError

TEXT = "A drain valve stuck at Kobe ."
WORDS = TEXT.split()
TAGS = ["O", "B-Part", "I-Part", "O", "O", "B-Site", "O"]
FOUND = [("drain valve", "Part"), ("Kobe", "Site")]
CHARACTERS = [(2, 13, "Part", "drain valve"), (23, 27, "Site", "Kobe")]
TOKENS = [(1, 3, "Part", "drain valve"), (5, 6, "Site", "Kobe")]


def each(shape, spans=CHARACTERS):
    return [shape(*span) for span in spans]


TRIPLES = each(lambda s, e, label, _: [s, e, label])
TYPED = each(lambda s, e, label, _: {"begin": s, "end": e, "type": label})
SHAPES = {
    "other names": {"sentence": TEXT, "mentions": TYPED},
    "unknown names": {"本文": TEXT, "x": each(lambda s, e, label, _: {"a": s, "b": e, "c": label})},
    "label first": {"text": TEXT, "entities": each(lambda s, e, label, _: [label, s, e])},
    "phrase first": {"text": TEXT, "entities": each(lambda s, e, label, q: [q, s, e, label])},
    "pair and label": {"text": TEXT, "ner": each(lambda s, e, label, _: [[s, e], label])},
    "length": {
        "content": TEXT,
        "entities": each(lambda s, e, label, _: {"offset": s, "length": e - s, "category": label}),
    },
    "numbers as text": {
        "text": TEXT,
        "tags": each(lambda s, e, label, _: {"start": str(s), "end": str(e), "tag": label}),
    },
    "ends included, by edges": {
        "text": TEXT,
        "ents": each(lambda s, e, label, _: [s, e - 1, label]),
    },
    "ends included, by quotes": {
        "text": TEXT,
        "spans": each(lambda s, e, label, q: {"start": s, "end": e - 1, "label": label, "text": q}),
    },
    "points": {
        "content": TEXT,
        "annotation": each(
            lambda s, e, label, q: {
                "label": [label],
                "points": [{"start": s, "end": e - 1, "text": q}],
            }
        ),
    },
    "synonyms": {
        "text": TEXT,
        "entities": each(
            lambda s, e, label, q: {
                "start": s,
                "end": e,
                "entity": label,
                "value": q.upper() + "_1",
            }
        ),
    },
    "entity is the phrase": {
        "text": TEXT,
        "entity_list": each(
            lambda s, e, label, q: {
                "entity_index": {"begin": s, "end": e},
                "entity_type": label,
                "entity": q,
            }
        ),
    },
    "nested": {
        "source": TEXT,
        "job": {
            "annotations": {
                "labels": [{"label": "Part"}],
                "entities": each(
                    lambda s, e, label, _: {"startOffset": s, "endOffset": e, "label": label}
                ),
            }
        },
    },
    "span groups": {
        "text": TEXT,
        "spans": {"sc": each(lambda s, e, label, _: {"start": s, "end": e, "label": label})},
    },
    "by column": {
        "text": TEXT,
        "entities": {"start": [2, 23], "end": [13, 27], "label": ["Part", "Site"]},
    },
    "by label": {"text": TEXT, "entities": {"Part": [[2, 13]], "Site": [[23, 27]]}},
    "by label and phrase": {
        "text": TEXT,
        "label": {"Part": {"drain valve": [[2, 12]]}, "Site": {"Kobe": [[23, 26]]}},
    },
    "phrases": {"text": TEXT, "entities": each(lambda s, e, label, q: {"text": q, "label": label})},
    "phrase pairs": {"text": TEXT, "entities": each(lambda s, e, label, q: [q, label])},
    "phrases by label": {"text": TEXT, "entities": {"Part": ["drain valve"], "Site": ["Kobe"]}},
    "offsets in a list": {
        "text": TEXT,
        "entities": each(
            lambda s, e, label, q: {"id": "T1", "type": label, "text": [q], "offsets": [[s, e]]}
        ),
    },
    "tokens": {
        "tokens": WORDS,
        "entities": each(lambda s, e, label, _: {"type": label, "start": s, "end": e}, TOKENS),
        "relations": [{"type": "at", "head": 0, "tail": 1}],
    },
    "tokens in a tool's shape": {
        "text": TEXT,
        "tokens": WORDS,
        "spans": each(lambda s, e, label, _: {"start": s, "end": e, "label": label}, TOKENS),
    },
    "last token included": {
        "tokenized_text": WORDS,
        "ner": each(lambda s, e, label, _: [s, e - 1, label], TOKENS),
    },
    "token indexes": {
        "sentence": WORDS,
        "ner": each(lambda s, e, label, _: {"index": list(range(s, e)), "type": label}, TOKENS),
    },
    "words of the text": {
        "text": TEXT,
        "ner": each(
            lambda s, e, label, q: {"start": s, "end": e, "type": label, "text": q}, TOKENS
        ),
    },
    "tokens over sentences": {
        "sentences": [WORDS[:4], WORDS[4:]],
        "ner": [[[1, 2, "Part"]], [[5, 5, "Site"]]],
        "relations": [[[1, 2, 5, 5, "at"]], []],
    },
    "tokens by sentence": {
        "title": "T",
        "sents": [WORDS[:4], WORDS[4:]],
        "vertexSet": [
            [{"name": "drain valve", "sent_id": 0, "pos": [1, 3], "type": "Part"}],
            [{"name": "Kobe", "sent_id": 1, "pos": [1, 2], "type": "Site"}],
        ],
    },
    "pair": [[TEXT, {"entities": TRIPLES}]],
    "pair of text and spans": [[TEXT, TRIPLES]],
    "a span a record": [
        {"text": TEXT, "start": s, "end": e, "label": label} for s, e, label in TRIPLES
    ],
    "with sentences": {
        "text": TEXT,
        "ents": TYPED,
        "sentences": [{"text": "A", "ents": [[0, 1, "X"]]}],
    },
    "wrapped": {"data": {"examples": [{"text": TEXT, "intent": "x", "entities": TYPED}]}},
    "wrapped pairs": {"classes": ["Part"], "annotations": [[TEXT, {"entities": TRIPLES}], None]},
    "by row number": {"text": {"0": TEXT}, "entities": {"0": TRIPLES}},
    "passages": {
        "documents": [
            {
                "id": "7",
                "passages": [
                    {
                        "offset": 100,
                        "text": TEXT,
                        "annotations": each(
                            lambda s, e, label, q: {
                                "id": "1",
                                "infons": {"type": label},
                                "text": q,
                                "locations": [{"offset": s + 100, "length": e - s}],
                            }
                        ),
                    }
                ],
            }
        ]
    },
    "tags under other names": {"sentence": WORDS, "bio": TAGS},
    "tags as one string": {"text": TEXT, "labels": " ".join(TAGS)},
    "word and tag pairs": [[list(pair) for pair in zip(WORDS, TAGS, strict=True)]],
    "words, then tags": [[WORDS, TAGS]],
    "token objects": [
        {
            "id": 0,
            "paragraphs": [
                {
                    "raw": TEXT,
                    "sentences": [
                        {
                            "tokens": [
                                {"id": 0, "orth": w, "tag": "NN", "ner": t}
                                for w, t in zip(WORDS, TAGS, strict=True)
                            ]
                        }
                    ],
                }
            ],
        }
    ],
    "tags by sentence": {"words": [WORDS[:4], WORDS[4:]], "ner": [TAGS[:4], TAGS[4:]]},
    "bare tags": {
        "tokens": WORDS,
        "tags": [tag.removeprefix("B-").removeprefix("I-") for tag in TAGS],
    },
}


@pytest.mark.parametrize("content", SHAPES.values(), ids=SHAPES)
def test_spans_are_found_under_any_names(read, phrases, content):
    corpus = read(json.dumps(content), "in.json")
    assert (phrases(corpus), corpus.account) == ([FOUND], [])
    assert corpus.documents[0].text.split() == WORDS


def test_lists_one_to_a_line_and_records_keyed_by_id(read, phrases):
    assert phrases(read([[TEXT, {"entities": TRIPLES}], ["Fine.", {"entities": []}]])) == [
        FOUND,
        [],
    ]
    keyed = {
        "a": {"body": "Fine.", "ents": []},
        "b": {"body": TEXT, "ents": TYPED},
        "c": {"body": "New."},
    }
    corpus = read(json.dumps(keyed, indent=1))
    assert (phrases(corpus), [each.id for each in corpus.documents]) == (
        [[], FOUND, None],
        ["a", "b", "c"],
    )


def test_no_collection_of_a_wrapper_is_lost(read, phrases):
    record = {"text": TEXT, "ents": TYPED}
    assert phrases(read(json.dumps({"data": {"a": [record], "b": [record]}}))) == [FOUND, FOUND]


@pytest.mark.parametrize(
    ("spanned", "advice", "options"),
    [
        ({"ents": TYPED}, "--spans-key ents", {"spans_key": "ents"}),
        ({"label": TRIPLES}, "--from doccano", {"format": "doccano"}),
    ],
)
def test_spans_that_begin_after_the_sample_are_not_lost(read, phrases, spanned, advice, options):
    records = [{"text": "Fine."}] * 1100 + [{"text": TEXT} | spanned]
    with pytest.raises(TagloomError, match=f"line 1101: .*{advice}"):
        read(records)
    assert phrases(read(records, **options))[-1] == FOUND


def test_japanese_ends_are_judged_by_runs_of_one_script(read, phrases):
    for last in (0, 1):
        record = {
            "text": "冷却ポンプの軸受が焼けた",
            "ents": [[0, 5 - last, "部品"], [6, 8 - last, "部品"]],
        }
        assert phrases(read([record] * 6))[0] == [("冷却ポンプ", "部品"), ("軸受", "部品")]


def test_offsets_in_bytes(read, phrases):
    record = {"text": "軸受が焼けた", "ents": [{"begin": 9, "end": 18, "type": "故障"}]}
    assert phrases(read([record])) == [[("焼けた", "故障")]]


def test_open_ends_are_told_and_an_option_settles_them(read, phrases):
    records = [{"tokens": WORDS, "ents": [{"start": 1, "end": 2, "type": "Part"}]}]
    corpus = read(records)
    assert (phrases(corpus), corpus.remarks.notices[0].code) == (
        [[("drain", "Part")]],
        "ends_assumed",
    )
    corpus = read(records, ends="included")
    assert (phrases(corpus), corpus.remarks.notices) == ([FOUND[:1]], [])


def test_two_lists_of_spans_need_a_choice(read, phrases):
    records = [{"text": TEXT, "parts": TYPED[:1], "sites": TYPED[1:]}]
    with pytest.raises(TagloomError, match=r"--spans-key parts or --spans-key sites.*parts,sites"):
        read(records)
    assert phrases(read(records, spans_key="sites")) == [FOUND[1:]]
    assert phrases(read(records, spans_key="parts,sites")) == [FOUND]
    with pytest.raises(TagloomError, match="no key 'site'"):
        read(records, spans_key="site")


def test_fields_can_be_named(read, phrases):
    records = [{"text": TEXT, "ents": [{"z": 13, "by": "QA", "a": 2, "is": "Part"}]}]
    assert phrases(read(records, span_fields="a,z,is")) == [FOUND[:1]]


def test_a_models_output_is_not_labelled(read, phrases):
    scored = each(
        lambda s, e, label, q: {
            "entity_group": label,
            "score": 0.9,
            "word": q,
            "start": s,
            "end": e,
        }
    )
    for record in ({"entities": scored}, {"predictions": TYPED}):
        (document,) = read([{"text": TEXT} | record]).documents
        assert (document.spans, len(document.guesses)) == (None, 2)
    corpus = read([{"text": TEXT, "prediction": TYPED[:1], "annotation": TYPED}])
    assert (phrases(corpus), corpus.remarks.notices[0].values["others"]) == ([FOUND], "prediction")


def test_phrases_that_repeat_or_are_absent_are_told(read, phrases):
    listed = [["fan", "Part"], ["oil", "Part"], ["fan belt", "Part"]]
    corpus = read([{"text": "fan belt, fans, fan and fan", "entities": listed}])
    assert [span.start for span in corpus.documents[0].spans] == [0, 16, 24]
    assert [(event.text, event.code) for event in corpus.account] == [("oil", "phrase_not_found")]
    assert [notice.code for notice in corpus.remarks.notices] == ["phrases_repeated"]


def test_a_span_in_pieces_is_accounted_for(read, phrases):
    spans = [
        {"type": "Part", "offsets": [[2, 13]]},
        {"type": "Part", "offsets": [[2, 7], [23, 27]]},
    ]
    corpus = read([{"text": TEXT, "entities": spans}])
    assert (phrases(corpus), [event.code for event in corpus.account]) == (
        [FOUND[:1]],
        ["discontinuous"],
    )


def test_tag_keys_that_share_labels_are_layers(read, phrases):
    inner = ["O", "O", "B-Part", "O", "O", "O", "O"]
    corpus = read([{"tokens": WORDS, "ner_tags": TAGS, "nested_ner_tags": inner}])
    assert phrases(corpus) == [[FOUND[0], ("valve", "Part"), FOUND[1]]]
    untyped = [{"tokens": ["a", "b"], "skill": ["B", "O"], "tool": ["O", "B"]}]
    assert phrases(read(untyped, tag_column="skill,tool")) == [[("a", "skill"), ("b", "tool")]]


@pytest.mark.parametrize(
    "meta",
    [
        {"tags": ["urgent"]},
        {"readings": [{"id": 1, "low": 3, "high": 90, "unit": "C"}]},
        {"entity": "ACME"},
    ],
)
def test_ordinary_metadata_is_no_spans(read, meta):
    (document,) = read([{"text": TEXT} | meta]).documents
    assert (document.spans, document.meta) == (None, meta)
