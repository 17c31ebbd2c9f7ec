import json
import re

import pytest
from typer.testing import CliRunner

from tagloom.cli.main import app
from tagloom.core.errors import TagloomError

CONLL = "The O\nfeed B-Part\npump I-Part\nfell O\n. O\n\nOil B-Part\nleaked B-Trouble\n. O\n"


def tagloom(*arguments):
    done = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    return json.loads(done.stdout)


def marked(text, **more):
    """A record from text with [Label words] in it."""
    spans = []
    while found := re.search(r"\[(\w+) ([^]]+)]", text):
        spans.append(
            {"start": found.start(), "end": found.start() + len(found[2]), "label": found[1]}
        )
        text = text[: found.start()] + found[2] + text[found.end() :]
    return {"text": text, "spans": spans, **more}


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write_file


def counts(record):
    return record["correct"], record["predicted"], record["gold"]


def test_exact_match_equals_conlleval(shared):
    folder = shared / "formats/conlleval"
    record = tagloom("score", folder / "output.txt", folder / "output.txt", "--gold-column", "3")
    expected = dict(
        re.findall(r"(\w+): precision.*FB1: +([\d.]+)", (folder / "result.txt").read_text())
    )
    assert f"{100 * record['f1']:.2f}" == "74.35"
    assert {
        label: f"{100 * each['f1']:.2f}" for label, each in record["by_label"].items()
    } == expected


@pytest.mark.parametrize(
    "predicted",
    [
        [marked("The feed [Part pump] fell. [Part Oil] [Trouble leaked].")],
        [marked("The  feed [Part pump] fell."), marked("\ufeff[Part Oil]\r\n[Trouble leaked].")],
        [marked("The"), marked("feed [Part pump] fell. [Part Oil]"), marked("[Trouble leaked].")],
    ],
)
def test_spacing_and_grouping_do_not_matter(write, predicted):
    files = write("gold.conll", CONLL), write("pred.jsonl", predicted)
    assert counts(tagloom("score", *files)) == (2, 3, 3)
    assert counts(tagloom("score", *reversed(files))) == (2, 3, 3)
    assert tagloom("score", *files, "--match", "overlap")["f1"] == 1


def test_documents_are_paired_by_id_or_else_by_text(write):
    records = [marked("[X a] b", id=1), marked("a [X b]", id=2), marked("[X c]", id=3)]
    gold = write("gold.jsonl", records)
    assert tagloom("score", gold, write("by-id.jsonl", records[::-1]))["f1"] == 1
    renumbered = [marked("[X c]"), marked("[X a] b"), marked("a [X b]")]
    assert tagloom("score", gold, write("by-text.jsonl", renumbered))["f1"] == 1


def test_a_span_that_runs_into_the_next_document_is_not_exact(write):
    gold = write("gold.jsonl", [marked("a [X b]"), marked("c")])
    predicted = write("pred.jsonl", [marked("a [X b c]")])
    assert counts(tagloom("score", gold, predicted)) == (0, 1, 1)
    assert counts(tagloom("score", gold, predicted, "--match", "overlap")) == (1, 1, 1)


def test_unlabelled_gold_documents_are_not_scored(write):
    gold = write("gold.jsonl", [{"text": "b"}, marked("[X a]")])
    for predicted in ([marked("[X b]"), marked("[X a]")], [marked("[X a]")]):
        assert counts(tagloom("score", gold, write("pred.jsonl", predicted))) == (1, 1, 1)


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (CONLL.replace("leaked", "spilt"), r"(?s)gold.conll:8.*leaked.*pred.txt:8.*spilt"),
        (CONLL.split("\n\n")[0], "predicted: the file has ended"),
        (CONLL + "\nMore O\n", "gold: the file has ended"),
        ([{"text": "The feed pump fell. Oil leaked."}], "holds no predictions"),
    ],
)
def test_other_text_is_refused(write, predicted, message):
    with pytest.raises(TagloomError, match=message):
        tagloom("score", write("gold.conll", CONLL), write("pred.txt", predicted))


def test_the_message_names_this_commands_flag(write, tmp_path):
    (tmp_path / "pred.conll").write_bytes("配管 B-X\n".encode("cp932"))
    files = write("gold.conll", "配管 B-X\n"), tmp_path / "pred.conll"
    with pytest.raises(TagloomError, match="--pred-encoding"):
        tagloom("score", *files)
    assert tagloom("score", *files, "--pred-encoding", "cp932")["f1"] == 1


def test_compare_gives_each_verdict_on_a_file_with_no_document_marks(write):
    gold = write("gold.conll", "\n".join([CONLL] * 150))
    poor = write("poor.conll", "\n".join([CONLL, CONLL.replace("B-Trouble", "O")] * 75))
    record = tagloom("compare", gold, poor, gold)
    assert (record["verdict"], record["unit"], record["units"]) == ("helps", "block", 30)
    assert record["difference"] == pytest.approx(1 - record["base"]["f1"], abs=1e-4)
    assert tagloom("compare", gold, gold, poor)["verdict"] == "hurts"
    assert tagloom("compare", gold, poor, poor)["verdict"] == "cannot tell"


def test_strict_bio_equals_seqevals(write):
    from seqeval.metrics import f1_score
    from seqeval.scheme import IOB2

    tags = [["B-X", "I-X", "O", "B-X", "B-Y"], ["I-X", "I-X", "O", "B-X", "I-Y"]]
    files = [
        write(f"{n}.conll", "".join(f"w {tag}\n" for tag in each)) for n, each in enumerate(tags)
    ]
    assert tagloom("score", *files)["f1"] == 1
    expected = f1_score(tags[:1], tags[1:], mode="strict", scheme=IOB2)
    assert tagloom("score", *files, "--strict")["f1"] == pytest.approx(expected) == 0.5


def test_two_tag_columns_are_one_corpus_only_when_named(write):
    path = write("a.conll", "a B-X B-Y\nb I-X O\nc B-Y O\n")
    assert tagloom("score", path, path)["gold"] == 1
    assert counts(tagloom("score", path, path, "--gold-column", "2,3")) == (1, 1, 3)
