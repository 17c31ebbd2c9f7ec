"""A place where a label may be wrong, and the files that list such places."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.files import atomic_folder, atomic_text
from tagloom.core.messages import Message
from tagloom.core.prose import sentences
from tagloom.core.spreadsheet import write_csv
from tagloom.core.stored import Fields, StoredFormat
from tagloom.core.translation import marked, tr

_FINDINGS_FILE = StoredFormat(2)
COLUMNS = (
    *(marked("rank"), marked("score"), marked("kind"), marked("present"), marked("suggested")),
    *(marked("context"), marked("reason"), marked("split"), marked("file"), marked("line")),
    marked("document"),
)


@dataclass(frozen=True, slots=True)
class Quote:
    """A span with its text. The offsets count code points in the user's document."""

    start: int
    end: int
    label: str
    text: str


@dataclass(frozen=True, slots=True)
class Finding:
    score: float  # from 0 to 1: how strongly the evidence prefers the suggestion
    kind: str
    present: tuple[Quote, ...]
    suggested: tuple[Quote, ...]
    context: str
    reasons: tuple[Message, ...]
    split: str
    file: str
    line: int
    document: str | int

    @property
    def reason(self) -> str:
        return sentences(*map(str, self.reasons))

    @property
    def context_parts(self) -> tuple[str, str, str]:
        """The words before the place, the place, and the words after it."""
        before, _, rest = self.context.partition("[[")
        place, _, after = rest.rpartition("]]")
        return before, place, after


def _described(quotes: Sequence[Quote]) -> str:
    return "; ".join(f"{quote.label}: {quote.text}" for quote in quotes) or tr("no span")


def save_findings(folder: Path, findings: Sequence[Finding]) -> None:
    """Write findings.jsonl for programs, and findings.csv in the reader's language."""
    rows = []
    with atomic_folder(folder) as draft:
        with atomic_text(draft / "findings.jsonl") as stream:
            for rank, finding in enumerate(findings, 1):
                record = {"rank": rank, **asdict(finding), "score": round(finding.score, 6)}
                record["version"] = _FINDINGS_FILE.version
                stream.write(json.dumps(record, ensure_ascii=False) + "\n")
                record["kind"], record["reason"] = tr(finding.kind), finding.reason
                record["present"] = _described(finding.present)
                record["suggested"] = _described(finding.suggested)
                rows.append([record[column] for column in COLUMNS])
        write_csv(draft / "findings.csv", [*map(tr, COLUMNS)], rows)


def _finding(record: Fields) -> Finding:
    del record["rank"]
    record.pop("reason", None)  # Version 1 had this in English, and at first had no codes.
    record["reasons"] = tuple(Message(**each) for each in record.get("reasons", ()))
    for side in ("present", "suggested"):
        record[side] = tuple(Quote(**quote) for quote in record[side])
    return Finding(**record)


def load_findings(folder: Path) -> list[Finding]:
    """The findings, most suspect first."""
    path = folder / "findings.jsonl"
    if not path.is_file():
        raise TagloomError(
            tr(
                "There is no review list at {path}. Go to your project's folder, and run `tagloom "
                "run` if it has not finished yet.",
                path=path,
            )
        )
    return _FINDINGS_FILE.load_lines(path, _finding)
