"""Inline tags, XML, WebAnno TSV, PubTator and spaCy's own files."""

import importlib.util
import zlib

import pytest

from tagloom.core.errors import TagloomError
from tagloom.formats.containers import xml_file

MARKED = '<部品>冷却<t-key>弁</t-key></部品>が<d certainty="positive">固着</d>&amp;停止'
FOUND = [("冷却弁", "部品"), ("弁", "t-key"), ("固着", "d")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"{MARKED}\n\n異常なし\n"),
        ("a.xml", f"<r><a>\n{MARKED}\n</a><a>異常なし</a></r>"),
        ("a.sgml", f"<DOC>\n<TEXT>{MARKED}</TEXT></DOC>\n<DOC><TEXT>異常なし</TEXT></DOC>"),
        (
            "a",
            f'\ufeff<?xml version="1.0"?>\n<!DOCTYPE r SYSTEM "r.dtd">\n<r><s>{MARKED}</s><s>'
            "異常なし</s></r>",
        ),
    ],
)
def test_inline_tags_may_nest(read, phrases, name, content):
    corpus = read(content, name)
    assert phrases(corpus) == [FOUND, []]
    assert [each.text for each in corpus.documents] == ["冷却弁が固着&停止", "異常なし"]


def test_xml_keeps_ids_and_what_stands_beside_the_text(read):
    content = (
        '<r>\n<report id="r1" site="N"><day>5</day><body>A <Part>fan</Part></body></report></r>'
    )
    (document,) = read(content, "a.xml").documents
    assert (document.id, document.meta, document.line) == ("r1", {"site": "N", "day": "5"}, 2)


def test_a_general_element_takes_its_label_from_an_attribute(read, phrases):
    corpus = read('At <ENAMEX TYPE="LOC">Kobe</ENAMEX> t < 5 & <unknown>\n')
    assert (phrases(corpus), corpus.documents[0].text) == (
        [[("Kobe", "LOC")]],
        "At Kobe t < 5 & <unknown>",
    )


@pytest.mark.parametrize(
    "content",
    [
        '<r><TEXT><![CDATA[A fan ran]]></TEXT><TAGS><THING id="P0" start="2" end="5" text="fan" '
        'TYPE="Part"/></TAGS></r>',
        '<r><TEXT>A fan ran</TEXT><TAGS><Part start="2" end="5"/></TAGS></r>',
        '<r><s id="1"><text>A fan ran</text><terms><term term="fan" label="Part" from="2" '
        'to="5"/></terms></s></r>',
        '<c><document><id>1</id><passage><infon key="type">title</infon><offset>0</offset><text>'
        "A fan ran</text>"
        '<annotation id="0"><infon key="type">Part</infon><location offset="2" length="3"/>'
        "<text>fan</text></annotation></passage></document></c>",
    ],
)
def test_xml_with_offsets_beside_the_text(read, phrases, content):
    assert phrases(read(content, "a.xml")) == [[("fan", "Part")]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "<X>a</X>\nb <X>c\n", "line 2: <X> is never closed"),
        ("a.txt", "a <X>b <Y>c</X></Y>\n", "</X> closes <Y>"),
        ("a.xml", "<r>\n<s>a & <X>b</X></s></r>", "line 2: this is not valid XML"),
        ("a.xml", '<!DOCTYPE r [<!ENTITY a "b">]><r>&a; <X>b</X></r>', "entities are not expanded"),
        ("a.xml", "<a>" * 100_000, "limit of 100 levels"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_markup_is_refused(read, name, content, message):
    with pytest.raises(TagloomError, match=message):
        read(content, name)


@pytest.mark.parametrize("limit", ["MAX_XML_BYTES", "MAX_XML_ELEMENTS"])
def test_the_limits_on_xml(read, monkeypatch, limit):
    monkeypatch.setattr(xml_file, limit, 3)
    with pytest.raises(TagloomError, match="over the limit of 3 "):
        read(f"<r>{MARKED}</r>", "a.xml")


WEBANNO = """#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value
#T_SP=webanno.custom.Fault|
#T_RL=webanno.custom.Link|BT_webanno.custom.Fault


#Text=😀 oil seal
1-1	0-2	😀	X	_	_	_	_
1-2	3-6	oil	N	*[1]	Spare\\_Part[1]	_	_
1-3	7-11	seal	N	*[1]|*[2]	Spare\\_Part[1]|Part[2]	_	_

#Text=fanbelt
#Text=tore
2-1	13-20	fanbelt	N	_	_	_	_
2-1.1	16-20	belt	_	*	Part	_	_
2-2	21-25	tore	V	*	*	FAULT	_
"""


def test_webanno_with_stacked_and_partial_tokens(read, phrases):
    corpus = read(WEBANNO.replace("FAULT", "_"), "night.tsv")
    assert phrases(corpus) == [[("oil seal", "Spare_Part"), ("seal", "Part"), ("belt", "Part")]]
    assert (corpus.documents[0].id, corpus.documents[0].text) == (
        "night",
        "😀 oil seal\n\nfanbelt\ntore",
    )
    assert [(event.text, event.code) for event in corpus.account] == [("tore", "no_label")]


def test_webannos_layers_need_a_choice(read, phrases):
    content = WEBANNO.replace("FAULT", "*")
    with pytest.raises(TagloomError, match=r"or --tag-column Fault, .* NamedEntity,Fault"):
        read(content)
    assert phrases(read(content, tag_column="Fault")) == [[("tore", "Fault")]]


def test_pubtator(read, phrases):
    article = "7|t|Fan noise.\n7|a|The belt tore.\n7\t15\t19\tbelt\tPart\tD1\n7\tCID\tD1\tD2\n\n"
    corpus = read(f"{article}8|t|Quiet.\n8|a|\n\n{article}")
    assert phrases(corpus) == [[("belt", "Part")], [], [("belt", "Part")]]
    assert [each.id for each in corpus.documents] == ["7", "8", "7#2"]
    with pytest.raises(TagloomError, match=r"line 3: .*should be 'seal'"):
        read(article.replace("\tbelt", "\tseal"))


def test_spacys_file_is_read(read, phrases):
    spacy = pytest.importorskip("spacy", reason="the `spacy` extra is not installed")
    language = spacy.blank("en")
    first, empty, new = map(language, ["The fan belt tore", "Quiet", "New"])
    first.ents, first.spans["sc"] = (
        [first.char_span(4, 12, "PRODUCT")],
        [first.char_span(8, 12, "Part")],
    )
    empty.set_ents([])
    content = spacy.tokens.DocBin(docs=[first, empty, new]).to_bytes()
    assert phrases(read(content)) == [[("fan belt", "PRODUCT")], [], None]
    assert phrases(read(content, spans_key="sc"))[0] == [("belt", "Part")]
    with pytest.raises(TagloomError, match="damaged"):
        read(content[:-20], "a.spacy")


def test_spacys_file_is_named_as_spacys(read):
    message = "spaCy file is damaged" if importlib.util.find_spec("spacy") else "`spacy` extra"
    with pytest.raises(TagloomError, match=message):
        read(zlib.compress(b"\x81\xa5attrs\x90"))


def test_a_text_that_is_one_span_is_not_lost(read, phrases):
    content = "<r><d><title><X>fan</X></title><body>a <X>belt</X></body></d></r>"
    assert phrases(read(content, "a.xml")) == [[("fan", "X")], [("belt", "X")]]
    assert phrases(read("<r><d><X>fan</X></d></r>", "a.xml", text_key="d")) == [[("fan", "X")]]


def test_open_nlps_tags(read, phrases):
    assert phrases(read("A <START:part> fan belt <END> tore .\n")) == [[("fan belt", "part")]]
