"""What a person does with a project's batches, through the real commands."""

import csv
import json
import subprocess
from pathlib import Path

from typer.testing import CliRunner

from tagloom.cli.main import app
from tagloom.core.layout import Layout
from tagloom.evaluation.review.findings import Finding, Quote, save_findings
from tagloom.formats.registry import write_corpus
from tagloom.labelling.state import CorpusState
from tagloom.text.document import Document, Span


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def keep_batches_in_git(root):
    """Tagloom then has no need of DVC for them, which takes a second to start."""
    for folder in ("added", "offered"):
        (root / "data" / folder).mkdir(exist_ok=True)
        (root / "data" / folder / ".keep").touch()
        subprocess.run(["git", "add", "--force", f"data/{folder}"], cwd=root, check=True)


def labelled():
    return CorpusState.read(Layout()).labelled


def by_id(name):
    (found,) = [each for each in labelled() if each.id == name]
    return found


def phrases(document):
    return [(document.text[span.start : span.end], span.label) for span in document.spans]


def marked(name, text, **labels):
    """A document in which each label has the first place of its phrases."""
    spans = [
        Span(text.index(phrase), text.index(phrase) + len(phrase), label)
        for label, listed in labels.items()
        for phrase in listed.split("|")
    ]
    return Document(name, text, tuple(spans))


def saved(name, *documents):
    write_corpus(Path(name), documents)
    return name


def stored_files():
    return sorted(path.name for path in Layout().added.glob("*.jsonl"))


def suggest(*suggestions):
    """Makes the review list. Each suggestion is a document, and a span that it lacks."""
    findings = []
    for document, span in suggestions:
        quote = Quote(span.start, span.end, span.label, document.text[span.start : span.end])
        place = ("train", document.file, document.line, document.id)
        findings.append(Finding(0.9, "missing span", (), (quote,), "", (), *place))
    save_findings(Layout().review, findings)


def rows_of(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def save_rows(name, rows, **dialect):
    columns = list(dict.fromkeys(key for row in rows for key in row))
    with Path(name).open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.DictWriter(stream, columns, **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return name


def edit(name, *changes, to=None, without=()):
    """Each mapping of `changes` is typed into one row, from the top."""
    rows = rows_of(name)
    for row, change in zip(rows, changes, strict=False):
        row |= change
    return save_rows(to or name, [{k: r[k] for k in r if k not in without} for r in rows])


def records_of(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def save_records(name, records):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(json.dumps(each) + "\n" for each in records))
    return name
