"""What the user reads: how the two schemes relate, and both corpora in each scheme."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

from tagloom.core.files import write_json
from tagloom.core.spreadsheet import write_csv
from tagloom.formats.registry import write_corpus
from tagloom.models.sharing.candidates import label_counts
from tagloom.models.sharing.corpora import Corpora, Relabelled
from tagloom.models.sharing.joint import SIDES, opposite, parse_label, project
from tagloom.models.sharing.leakage import Leak

EXAMPLES = 5
COLUMNS = (
    *("joint", "a", "b", "count_a", "count_b", "agreement", "adopted", "replaced_by"),
    *("final_a", "final_b", "examples"),
)


def label_rows(
    candidates: Relabelled, decisions: Mapping[str, Mapping[str, Any]], final: Relabelled
) -> list[dict[str, Any]]:
    """A row for each candidate: adopted ones first, and then the most frequent."""
    first = {side: label_counts(candidates[side]) for side in SIDES}
    last = {side: label_counts(final[side]) for side in SIDES}
    phrases: dict[str, Counter[str]] = defaultdict(Counter)
    for document in (*candidates["a"], *candidates["b"]):
        for span in document.spans or ():
            phrases[span.label][document.text[span.start : span.end]] += 1
    rows = []
    for label, decision in decisions.items():
        values = (
            label,
            *parse_label(label),
            *(first[side][label] for side in SIDES),
            round(decision["agreement"], 4),
            decision["adopted"],
            list(decision["became"]),
            *(last[side][label] for side in SIDES),
            [phrase for phrase, _ in phrases[label].most_common(EXAMPLES)],
        )
        rows.append(dict(zip(COLUMNS, values, strict=True)))
    return sorted(rows, key=lambda row: (not row["adopted"], -row["count_a"] - row["count_b"]))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "; ".join(value) if isinstance(value, list) else "O" if value is None else value


def write_label_table(folder: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    write_json(folder / "labels.json", rows)
    write_csv(folder / "labels.csv", COLUMNS, ([_cell(row[c]) for c in COLUMNS] for row in rows))


def write_leaks(folder: Path, fits: Iterable[Corpora]) -> None:
    header = ["corpus", *(field.name for field in fields(Leak)[1:])]
    rows = ((s, *astuple(leak)[1:]) for corpora in fits for s in SIDES for leak in corpora[s].leaks)
    write_csv(folder / "leakage.csv", header, dict.fromkeys(rows))


def write_corpora(folder: Path, joint: Relabelled) -> None:
    """Each whole training split, in the joint scheme and in the other corpus's."""
    for side in SIDES:
        documents = joint[side]
        write_corpus(folder / f"{side}-joint.jsonl", documents)
        other = opposite(side)
        write_corpus(folder / f"{side}-as-{other}.jsonl", project(documents, other))
