import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagloom.core.errors import TagloomError
from tagloom.formats.options import READ_FORMATS, ReadOptions
from tagloom.formats.registry import FORMATS, read_corpus, write_corpus
from tagloom.text.document import Document, Span


@st.composite
def corpora(draw):
    ids = draw(st.lists(st.integers(0, 9) | st.text("aA/."), min_size=1, max_size=3, unique=True))
    keys = st.sampled_from(["plant", "id", "text", "label", "meta", "spans", "data", "annotator"])
    documents = []
    for identity in ids:
        text = draw(st.text("ab #_\t\n\r\u2028\u3000😀配", max_size=15))
        edges = [at for at, character in enumerate(text) if not character.isspace()]
        spans = set()
        for _ in range(draw(st.integers(0, 3)) if edges else 0):
            start, last = sorted([draw(st.sampled_from(edges)), draw(st.sampled_from(edges))])
            spans.add(Span(start, last + 1, draw(st.sampled_from(["a b", "a_b", "部品", "x-y"]))))
        meta = draw(st.dictionaries(keys, st.integers() | st.text(max_size=2), max_size=2))
        labelled = spans or draw(st.booleans())
        documents.append(Document(identity, text, tuple(spans) if labelled else None, meta=meta))
    return documents


@pytest.mark.parametrize("format", ["tagloom", "brat", "doccano", "label-studio"])
@given(documents=corpora())
def test_character_formats_hold_everything(tmp_path_factory, format, documents):
    path = tmp_path_factory.mktemp("trip") / "out"
    assert write_corpus(path, iter(documents), format) == []
    corpus = read_corpus(path)
    assert (corpus.documents, corpus.account) == (documents, [])


@given(documents=corpora())
def test_conll_holds_or_accounts_for_every_span(tmp_path_factory, documents):
    def squeezed(spans):
        return sorted(("".join(text.split()), label) for text, label in spans)

    def found(documents):
        return [(d.text[s.start : s.end], s.label) for d in documents for s in d.spans or ()]

    path = tmp_path_factory.mktemp("trip") / "out.conll"
    lost = [(event.text, event.label) for event in write_corpus(path, documents, language="en")]
    again = read_corpus(path).documents
    assert squeezed(found(again) + lost) == squeezed(found(documents))
    assert [d.spans is None for d in again] == [
        d.spans is None for d in documents if d.text.strip()
    ]


def test_the_table_of_formats_has_every_name():
    assert sorted(FORMATS) == sorted(READ_FORMATS)


def test_conll_keeps_its_tokens_through_tagloom(tmp_path, read):
    content = "New York\tNNP\tB-LOC\ndon't.\tVB\tO\n\nx\tNN\tB-a\ny\tNN\tB-a\n\n"
    write_corpus(tmp_path / "a.jsonl", read(content).documents)
    write_corpus(tmp_path / "a.conll", read_corpus(tmp_path / "a.jsonl").documents)
    assert (tmp_path / "a.conll").read_text() == content


KEYS = st.sampled_from(
    [
        "id",
        "text",
        "spans",
        "start",
        "end",
        "label",
        "labels",
        "entities",
        "data",
        "annotations",
        "result",
        "value",
        "task",
        "tokens",
        "ner_tags",
        "answer",
        "meta",
        "sentences",
        "offsets",
        "version",
        "token_start",
        "token_end",
        "score",
    ]
)
VALUES = st.recursive(
    st.sampled_from([None, True, -1, 0, 1, 2, 1.5, "", "ab", "O", "accept"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)
BASES = [
    {"text": "ab", "spans": [{"start": 0, "end": 1, "label": "x"}]},
    {"data": {"text": "ab"}},
    {"tokens": ["a"], "ner_tags": ["O"]},
]


@settings(max_examples=150)
@given(base=st.sampled_from(BASES), change=st.dictionaries(KEYS, VALUES, max_size=2))
def test_a_malformed_record_is_read_or_refused_in_plain_words(tmp_path_factory, base, change):
    path = tmp_path_factory.getbasetemp() / "malformed.jsonl"
    path.write_text(json.dumps(base | change))
    for format in (None, *READ_FORMATS):
        with suppress(TagloomError):
            documents = read_corpus(path, ReadOptions(format=format)).documents
            assert len(documents) == 1 or format in (None, "json", "table")
