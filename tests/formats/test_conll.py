import pytest

from tagloom.core.errors import TagloomError

CLEAN = "feed B-Part\npump I-Part\nseal B-Part\nfailed O\n\nOil B-Part\n"
SPANS = [[("feed pump", "Part"), ("seal", "Part"), ("Oil", "Part")]]
AS_SAVED = {
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "tabs": CLEAN.replace(" ", "\t"),
    "some tabs": CLEAN.replace(" ", "\t", 2),
    "aligned": CLEAN.replace(" ", "    "),
    "aligned with tabs": CLEAN.replace(" ", "\t").replace("Oil", "Oil\t"),
    "empty column": CLEAN.replace(" ", "\t\t"),
    "trailing space": CLEAN.replace("\n", " \n"),
    "tab as separator": CLEAN.replace(" ", "\t").replace("\n\n", "\n\t\n\n"),
    "comments": "# made by us\n#note\n# text = O\n" + CLEAN.replace("\n\n", "\n\n# two\n"),
    "header": "token tag\n" + CLEAN,
    "iob1": "feed I-Part\npump I-Part\nseal B-Part\nfailed O\n\nOil I-Part\n",
    "bioes": "feed B-Part\npump E-Part\nseal S-Part\nfailed O\n\nOil S-Part\n",
    "bilou": "feed B-Part\npump L-Part\nseal U-Part\nfailed O\n\nOil U-Part\n",
    "index": "1 feed B-Part\n2 pump I-Part\n3 seal B-Part\n4 failed O\n\n1 Oil B-Part\n",
    "notes": CLEAN.replace("t\n", "t - ak\n").replace("O\n", "O B-Part ak\n"),
    "one note": CLEAN.replace("O\n", "O see table B\n"),
    "initials": CLEAN.replace("t\n", "t B\n").replace("O\n", "O S\n"),
    "suffixes": CLEAN.replace("B-Part", "Part-B").replace("I-Part", "Part-I"),
    "lower case": CLEAN.replace("B-", "b-").replace("I-", "i-").replace(" O", " o"),
    "joined": CLEAN.replace(" ", "|"),
    "joined in lines": "feed/B-Part pump/I-Part seal/B-Part failed/O\nOil/B-Part\n",
    "sentence numbers": (
        "d1 7 feed B-Part\nd1 7 pump I-Part\nd1 7 seal B-Part\nd1 7 failed O\nd1 8 Oil B-Part\n"
    ),
    "commas": CLEAN.replace(" ", ","),
    "chunks": CLEAN.replace(" ", " I-NP "),
}


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_people_save_it_equals_the_clean_one(read, phrases, content):
    corpus = read(content, "other.testb")
    assert phrases(corpus) == SPANS
    assert corpus.documents == read(CLEAN).documents
    assert corpus.documents[0].text == "feed pump seal failed\nOil"


@pytest.mark.parametrize(
    "mark",
    ["-DOCSTART- -X- O O\n\n", "-DOCSTART- -DOCSTART- O\n", "-DOCSTART-\n", "-docstart-\tO\n"],
)
def test_each_spelling_of_docstart_starts_a_document(read, mark):
    corpus = read(f"{mark}a O\n{mark}b O\n")
    assert [(d.id, d.text, d.spans) for d in corpus.documents] == [(1, "a", ()), (2, "b", ())]


@pytest.mark.parametrize("gap", [" ", "\t"])
@pytest.mark.parametrize("token", ["#oslo", "#", "New York", "Vitamin B", "\u3000", " ", "{", "["])
def test_odd_tokens_are_kept(read, phrases, gap, token):
    corpus = read(f"{token}{gap}O\nx{gap}B-creative-work\ny{gap}B-部品\n")
    assert corpus.documents[0].sentences[0].words == (token, "x", "y")
    assert phrases(corpus) == [[("x", "creative-work"), ("y", "部品")]]


def test_japanese_is_joined_without_spaces_except_between_latin_words(read):
    content = "New O\nYork O\nの O\n配管 B-部品\n"
    assert read(content).documents[0].text == "New Yorkの配管"
    assert read(content, language="en").documents[0].text == "New York の 配管"


def test_parts_of_speech_and_lines_are_kept(read):
    first, second = read("Oil NN B-Part\nleaked VBD O\n\nIt PRP O\n").documents[0].sentences
    assert (first.pos, first.line, second.line) == (("NN", "VBD"), 1, 4)


def test_tag_column_chooses_between_gold_and_predicted(read, phrases):
    content = "word pos gold tag\na DT B-X O\nb NN O B-Y\n"
    assert phrases(read(content)) == [[("b", "Y")]]
    for choice in (3, "3", -2, "gold"):
        assert phrases(read(content, tag_column=choice)) == [[("a", "X")]]
    with pytest.raises(TagloomError, match="has 4 columns"):
        read(content, tag_column=5)


@pytest.mark.parametrize("content", ["a\nb\n\nc\n", "a\tDT\nb\tNN\n\nc\tNN\n", "a _\nb _\n\nc _\n"])
def test_tokens_without_tags_are_not_labelled(read, content):
    (document,) = read(content).documents
    assert (document.text, document.spans) == ("a b\nc", None)


def test_untagged_tokens_may_look_like_tags(read):
    assert read("E-mail\nthe\nI/O\nlog\nnow\n").documents[0].text == "E-mail the I/O log now"


def test_a_spreadsheets_quotation_marks_are_undone(read):
    assert read('""""\tO\n"a,b"\tB-X\n').documents[0].text == '" a,b'
    assert read('"\tO\n"a,b"\tB-X\n').documents[0].text == '" "a,b"'


def test_labels_without_a_prefix_mark_runs(read, phrases):
    assert phrases(read("Ann PERSON\nLee PERSON\nleft O\n")) == [[("Ann Lee", "PERSON")]]


@pytest.mark.parametrize("bad", ["x I-NP 0", "x I-NP b-part", "x I-NP B-", "x I-NP", "#x I-NP o"])
def test_a_bad_tag_is_an_error_and_not_a_reason_to_read_another_column(read, bad):
    with pytest.raises(TagloomError, match=r"corpus.txt, line 3: "):
        read(f"a I-NP O\nb I-NP B-Part\n{bad}\nc I-NP O\n")


@pytest.mark.parametrize(
    "content",
    ["The pump failed at noon.\nIt was replaced.\n", "O\ta\nB-X\tb\nO\tc\n"],
)
def test_other_text_is_refused(read, content):
    with pytest.raises(TagloomError, match="fits no format"):
        read(content)


def conllu(*rows):
    return "".join(f"{n}\t{form}\t_\tX\t_\t_\t0\tdep\t_\t{misc}\n" for n, form, misc in rows) + "\n"


def test_conllu_gives_the_surface_text(read, phrases):
    sentence = conllu(
        (1, "Banco", "NE=B-ORG"),
        ("2-3", "del", "_"),
        (2, "de", "NE=I-ORG"),
        (3, "el", "NE=I-ORG"),
        (4, "Sur", "SpaceAfter=No|NE=L-ORG"),
        ("4.1", "es", "_"),
        (5, ".", "_"),
    )
    corpus = read(f"# newdoc id = d7\n{sentence}# newdoc\n{conllu((1, 'Sí', '_'))}")
    assert [(d.id, d.text) for d in corpus.documents] == [("d7", "Banco del Sur."), (2, "Sí")]
    assert phrases(corpus) == [[("Banco del Sur", "ORG")], []]
    assert (corpus.format, corpus.account) == ("conllu", [])


def test_a_span_on_half_a_multiword_token_is_widened_and_accounted_for(read, phrases):
    rows = [("1-2", "al", "_"), (1, "a", "_"), (2, "el", "NE=B-LOC"), (3, "Cairo", "NE=I-LOC")]
    corpus = read(conllu(*rows))
    assert phrases(corpus) == [[("al Cairo", "LOC")]]
    assert [(event.outcome, event.line) for event in corpus.account] == [("moved", 1)]


def test_conllu_is_not_labelled_unless_a_key_holds_tags(read, phrases):
    assert phrases(read(conllu((1, "Oslo", "BunsetuBILabel=B")))) == [None]
    assert phrases(read(conllu((1, "Oslo", "Kind=B-LOC")))) == [[("Oslo", "LOC")]]
    content = conllu((1, "Oslo", "Kind=B-LOC|Role=B-Goal"))
    with pytest.raises(TagloomError, match="--tag-column Kind or --tag-column Role"):
        read(content)
    assert phrases(read(content, tag_column="Role")) == [[("Oslo", "Goal")]]


def test_conllu_plus_names_its_columns(read, phrases):
    content = "# global.columns = ID FORM MY:NE MISC\n1\tOslo\tB-LOC\tSpaceAfter=No\n2\t.\t*\t_\n"
    corpus = read(content)
    assert (phrases(corpus), corpus.documents[0].text) == ([[("Oslo", "LOC")]], "Oslo.")


NESTED = "Kobe B-Part B-Site\nfan I-Part O\nat O O\nOslo B-Site O\n"
OUTER = [("Kobe fan", "Part"), ("Oslo", "Site")]


def test_tag_columns_that_share_labels_are_layers(read, phrases):
    assert phrases(read(NESTED)) == [[("Kobe", "Site"), *OUTER]]
    assert phrases(read(NESTED, tag_column=2)) == [OUTER]
    assert phrases(read(NESTED, one_tag_column=True)) == [[("Kobe", "Site")]]


@pytest.mark.parametrize(
    ("content", "last"),
    [
        (NESTED.replace("Part B-Site", "Part B-Town"), [("Kobe", "Town")]),
        ("Kobe B-Site B-Site\nfan B-Part O\nran O O\n", [("Kobe", "Site")]),
    ],
    ids=["other labels", "gold and predicted"],
)
def test_other_tag_columns_are_told_and_read_when_named(read, phrases, content, last):
    corpus = read(content)
    assert phrases(corpus) == [last]
    assert "also tags in column 2" in "".join(corpus.remarks.lines("a"))
    assert set(phrases(read(content, tag_column="2,3"))[0]) > set(last)


def test_labels_may_hold_spaces(read, phrases):
    content = "a X O\nfan X B-Spare Part\nbelt X I-Spare Part\nNew York X B-Site\n. X O\n"
    assert phrases(read(content)) == [[("fan belt", "Spare Part"), ("New York", "Site")]]


def test_a_note_after_a_tag_is_no_part_of_its_label(read, phrases):
    assert phrases(read("a O\nfan B-Part ask\nb O\nbelt B-Part\n")) == [
        [("fan", "Part"), ("belt", "Part")]
    ]


def test_mecabs_rows_differ_in_width(read, phrases):
    content = "3\t名詞\t*\tB-部品\n番\t名詞\t番\tバン\tI-部品\n"
    content += "が\t助詞\tが\tガ\tO\nEOS\n弁\t名詞\t弁\tベン\tB-部品\nEOS\n"
    corpus = read(content)
    assert (phrases(corpus), corpus.documents[0].text) == (
        [[("3番", "部品"), ("弁", "部品")]],
        "3番が\n弁",
    )
    features = "弁\t名詞,一般,*\tB-部品\nが\t助詞,格助詞,一般\tO\nEOS\n"
    assert phrases(read(features)) == [[("弁", "部品")]]


def test_sentences_are_cut_where_the_file_marks_none(read, phrases):
    corpus = read("No B-Part\n. I-Part\n2 I-Part\nran O\n. O\n) O\nIt O\nfell O\n" + "x O\n" * 300)
    assert [len(each) for each in corpus.documents[0].sentences] == [6, 250, 52]
    assert [notice.code for notice in corpus.remarks.notices] == ["sentences_cut"]


def test_strict_tags_leave_a_stray_one_out(read, phrases):
    corpus = read("a I-X\nb O\nc B-X\nd I-X\ne I-Y\n", strict_tags=True)
    assert (phrases(corpus), [e.text for e in corpus.account]) == ([[("c d", "X")]], ["a", "e"])


def test_numbered_tags_take_the_names_given(read, phrases):
    assert phrases(read("a 0\nb 1\nc 0\n", tag_names=("O", "B-X"))) == [[("b", "X")]]


def test_a_newdoc_comment_starts_a_document(read, phrases):
    first, second = "# newdoc id = a\nfan\tB-Part\n\nran\tO\n\n", "# newdoc\nbelt\tB-Part\n"
    assert phrases(read(first + second)) == [[("fan", "Part")], [("belt", "Part")]]
    guessed = read(f"# tagloom_guessed = true\n{first}{second}")
    assert [each.is_guessed for each in guessed.documents] == [True, False]
