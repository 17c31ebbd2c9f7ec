import json

from typer.testing import CliRunner

from tagloom.cli.main import app


def check(*arguments):
    return CliRunner().invoke(app, ["check", *map(str, arguments)], catch_exceptions=False).stdout


def record(text, *marks):
    spans = [{"start": start, "end": end, "label": label} for start, end, label in marks]
    return json.dumps({"text": text, "spans": spans}) + "\n"


def test_each_finding_has_its_file_line_and_advice(tmp_path):
    train, dev, test = (tmp_path / f"{name}.jsonl" for name in ("train", "dev", "test"))
    lines = [record(f"pump number {n} was checked today", (0, 4, "Part")) for n in range(30)]
    lines += [
        record("pump again", (0, 4, "Trouble")),
        record("a pump unlabelled"),
        record("main valve", (0, 10, "Part"), (5, 10, "Part")),
        record("seal gone", (0, 5, "part")),
        record("word " * 20, (0, 99, "Part")),
        json.dumps({"text": "Nobody saw this."}) + "\n",
        lines[1],
    ]
    train.write_text("".join(lines))
    dev.write_text(record("feedwater", (0, 4, "Part")))
    test.write_text(lines[0])
    report = json.loads(check(train, "--dev", dev, "--test", test, "--json"))
    assert sorted((each["kind"], each["file"], each["line"]) for each in report["findings"]) == [
        ("duplicate across splits", str(test), 1),
        ("labelled differently", str(train), 31),
        ("long span", str(train), 35),
        ("look-alike labels", str(train), 34),
        ("rare label", str(train), 31),
        ("rare label", str(train), 34),
        ("repeated document", str(train), 37),
        ("span left out", str(train), 33),
        ("span moved", str(train), 34),
        ("span out of reach", str(dev), 1),
        ("unlabelled document", str(train), 36),
        ("usually labelled", str(train), 32),
    ]
    shown = check(train, "--dev", dev, "--test", test)
    for each in report["findings"]:
        assert each.keys() == {"kind", "file", "line", "document", "start", "code", "values"}
        assert f"\n{each['kind'].capitalize()} (" in shown
    assert report["labels"]["Part"] == {"train": 33, "dev": 1, "test": 1}
    assert report["span_words"]["Part"]["longest"] == 20
    assert f"{train}:31: 'pump' is Trouble here, but Part" in check(train, "--dev", dev)


def test_lines_are_the_words_own_in_conll_and_brat(tmp_path):
    (tmp_path / "a.conll").write_text("A O\n\nThe O\nold O\npump B-Part\n")
    output = check(tmp_path / "a.conll")
    assert "a.conll:5: 'pump'" in output
    assert "too few different sentences" in output
    (tmp_path / "brat").mkdir()
    (tmp_path / "brat/b.txt").write_text("A\n\nThe pump\n")
    (tmp_path / "brat/b.ann").write_text("T1\tPart 7 11\tpump\n")
    assert "b.txt:3: 'pump'" in check(tmp_path / "brat")


def test_it_shows_how_it_read_the_file_and_gives_programs_codes(tmp_path):
    (path := tmp_path / "hf.txt").write_text(
        '{"tokens": ["a", "b", "c", "fan"], "tags": ["O", "O", "O", "B-Part"]}'
    )
    output = check(path)
    assert "read as huggingface (tags under tags)\n  First spans: 'fan' (Part)" in output
    assert "hf.txt:1: 'fan'" in output
    report = json.loads(check(path, "--json"))
    (finding,) = report["findings"]
    assert (finding["code"], finding["values"]) == (
        "rare_label",
        {"text": "fan", "label": "Part", "count": 1},
    )
    assert report["notices"] == [{"code": "too_few_sentences", "values": {}}]
    assert report["reading"][str(path)]["first_spans"] == [{"text": "fan", "label": "Part"}]


def test_a_folder_gives_the_splits_that_its_files_are_named_for(tmp_path):
    for name in ("train-00000-of-00002", "train-00001-of-00002", "validation", "test", "extra"):
        (tmp_path / f"{name}.jsonl").write_text(record(f"fan {name}", (0, 3, "Part")))
    sizes = json.loads(check(tmp_path, "--json"))["sizes"]
    assert [sizes[split]["documents"] for split in ("train", "dev", "test")] == [2, 1, 1]
    assert "Not read: 1 other files" in check(tmp_path)
