import pytest

from tagloom.core.errors import TagloomError
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.text.document import Document, Span


@pytest.fixture
def brat(tmp_path):
    def brat(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content.encode())
        return read_corpus(tmp_path)

    return brat


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("a\nb\npump.", 4),
        ("a\r\nb\r\npump.", 6),
        ("a\r\nb\r\npump.", 4),
        ("a\nb\npump.", 6),
        ("\ufeffa pump.", 3),
        ("\ufeffa pump.", 2),
        ("a pump.", 3),
        ("😀😀 pump.", 3),
        ("😀😀 pump.", 5),
        ("\ufeff😀\r\npump.", 3),
    ],
)
def test_the_quote_settles_how_offsets_count(brat, phrases, text, start):
    corpus = brat({"a.txt": text, "a.ann": f"\ufeffT1\tPart {start} {start + 4}\tpump\r\n"})
    assert phrases(corpus) == [[("pump", "Part")]]
    assert (corpus.documents[0].text, corpus.account) == (text, [])


def test_a_missing_ann_differs_from_an_empty_one_in_nested_folders(brat):
    corpus = brat({"x/a.txt": "t", "x/a.ann": "", "y/a.txt": "t", "y/._a.ann": "junk"})
    assert [(d.id, d.spans) for d in corpus.documents] == [("x/a", ()), ("y/a", None)]


@pytest.mark.parametrize("name", ["a.txt", "a.ANN"])
def test_either_file_of_a_pair_names_it(brat, tmp_path, phrases, name):
    brat({"a.txt": "pump", "a.ANN": "T1\tPart 0 4\tpump", "b.txt": "other"})
    assert phrases(read_corpus(tmp_path / name)) == [[("pump", "Part")]]


def test_discontinuous_spans_are_accounted_for_and_line_breaks_are_bridged(brat, phrases):
    lines = [
        "T1\tPart 0 4;15 19\tfeed pump",
        "R1\tIn Arg1:T1 Arg2:T2",
        "#1\tAnnotatorNotes T1\tsure?",
        "T2\tPart 9 14;15 19\tdrain pump",
    ]
    corpus = brat({"a.txt": "feed and drain\npump", "a.ann": "\n".join(lines)})
    assert phrases(corpus) == [[("drain\npump", "Part")]]
    assert [(e.line, e.outcome, e.reason) for e in corpus.account] == [
        (1, "left out", "discontinuous"),
        (0, "left out", "a relation to a span that is left out or missing"),
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": "the seal", "a.ann": "T1\tPart 4 8\tpump"}, "a.ann, line 1: .*'pump'.*'seal'"),
        ({"a.txt": "the", "a.ann": "\nT1\tPart 4 8\tpump"}, "line 2: .*does not fit"),
        ({"a.txt": "the", "a.ann": "T1\tPart four\tpump"}, "not a brat annotation"),
        ({"a.ann": ""}, "text is missing"),
        ({"a.txt": "", "a.ann": "", "tagloom.json": '{"version": 2}'}, "newer Tagloom"),
    ],
)
def test_bad_folders_are_refused(brat, files, message):
    with pytest.raises(TagloomError, match=message):
        brat(files)


def test_ids_become_safe_distinct_file_names(tmp_path):
    ids = ["../up", "/up", "A", "a", "a-2", "CON", "", ".x", "x" * 300, 7, "a.txt"]
    documents = [Document(identity, "t", ()) for identity in ids]
    write_corpus(tmp_path / "out", documents)
    assert len({file.name.lower() for file in tmp_path.glob("out/*.ann")}) == len(ids)
    assert [file.name for file in tmp_path.iterdir()] == ["out"]
    assert read_corpus(tmp_path / "out").documents == documents


def test_a_folder_that_holds_anything_is_not_written_to(tmp_path):
    write_corpus(tmp_path / "out", documents := [Document(1, "pump", (Span(0, 4, "Part"),))])
    with pytest.raises(TagloomError, match="exists already"):
        write_corpus(tmp_path / "out", [Document(2, "fan")])
    assert read_corpus(tmp_path / "out").documents == documents


def test_type_names_are_brats_own_and_the_labels_are_shown(tmp_path):
    labels = ["部品", "故障", "Spare Part", "Spare_Part"]
    documents = [Document(1, "abcd", tuple(Span(n, n + 1, each) for n, each in enumerate(labels)))]
    write_corpus(tmp_path / "out", documents)
    types = [line.split()[1] for line in (tmp_path / "out/1.ann").read_text().splitlines()]
    assert types == ["Label1", "Label2", "Spare_Part", "Spare_Part-2"]
    assert "Label2 | 故障\n" in (tmp_path / "out/visual.conf").read_text()
    assert read_corpus(tmp_path / "out").documents == documents


def test_guesses_stay_guesses_inside_another_folder(tmp_path):
    write_corpus(tmp_path / "new", [Document(1, "弁", guesses=(Span(0, 1, "部品"),))])
    (document,) = read_corpus(tmp_path).documents
    assert (document.spans, document.guesses) == (None, (Span(0, 1, "部品"),))


def test_a_comment_may_follow_the_quote(brat, phrases):
    corpus = brat({"a.txt": "a\tb fan", "a.ann": "T1\tX 0 3\ta\tb\nT2\tX 4 7\tfan\tsure?"})
    assert phrases(corpus) == [[("a\tb", "X"), ("fan", "X")]]
