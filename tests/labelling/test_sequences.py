"""Random runs of `next`, editing, `add`, repeating and undoing, against a record of the work."""

import shutil
import tempfile
from contextlib import chdir
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tagloom.core.errors import TagloomError
from tagloom.core.layout import Layout
from tagloom.text.document import Span
from tests.labelling.work import (
    command,
    keep_batches_in_git,
    labelled,
    marked,
    rows_of,
    save_rows,
    saved,
    stored_files,
    suggest,
)

OWN = "Pump fan tore a pump"
FIRST_WORDS = ("Feed", "Roof", "Deck")  # of the archive's texts
# What a person can type in each text, which all have the same layout.
LINES = {
    Span(0, 4, "Part"): "[{first}] fan",
    Span(5, 8, "Part"): "fan",
    Span(0, 8, "Part"): "{first} fan",
    Span(16, 20, "Part"): "a [pump]",
    Span(9, 13, "Fault"): "tore",
}
SPANS = list(LINES)
GUESSES = {Span(5, 8, "Part"), Span(16, 20, "Part")}


@dataclass
class Row:
    cells: dict
    spans: set
    checked: bool = False
    dropped: set = field(default_factory=set)  # all that the person ever deleted from it
    pending: set = field(default_factory=set)  # what they changed since this file was last added


def corpus():
    return {each.text: set(each.spans) for each in labelled()}


class People:
    def __init__(self):
        self.sheets, self.undone_to = {}, []
        self.confirmed = {OWN: corpus()[OWN]}

    def opened(self, spans_of):
        name = f"{len(self.sheets)}.csv"
        self.sheets[name] = [Row(row, set(spans_of(row["text"]))) for row in rows_of(name)]

    def next(self, *_):
        try:
            command("next", f"{len(self.sheets)}.csv", "--count", 2)
        except TagloomError as error:
            assert "in an earlier batch" in str(error)
        else:
            self.opened(lambda text: GUESSES)

    def review(self, *_):
        suggest(*((each, Span(14, 15, "Fault")) for each in labelled()))
        command("review", "export", f"{len(self.sheets)}.csv")
        self.opened(corpus().get)

    def pick(self, number):
        """Mostly one of the latest sheets."""
        return list(self.sheets)[-1 - number % len(self.sheets)]

    def save(self, name):
        rows = []
        for row in self.sheets[name]:
            lines = {"Part": [], "Fault": []}
            for span in sorted(row.spans):
                lines[span.label].append(LINES[span].format(first=row.cells["text"][:4]))
            cells = {label: "\n".join(each) for label, each in lines.items()}
            rows.append(row.cells | cells | {"checked": "x" if row.checked else "skip"})
        save_rows(name, rows)

    def edit(self, sheet, at, span, flag):
        rows = self.sheets[name := self.pick(sheet)]
        row, span = rows[at % len(rows)], SPANS[span]
        row.dropped |= row.spans & {span}
        row.spans ^= {span}
        row.pending ^= {span}
        row.checked = row.checked or flag
        self.save(name)

    def work(self, sheet, at, span, flag):
        self.edit(sheet, at, span, True)
        self.add(sheet, at, span, flag)

    def copy(self, sheet, *_):
        name, new = self.pick(sheet), f"{len(self.sheets)}.csv"
        shutil.copy(name, new)
        self.sheets[new] = deepcopy(self.sheets[name])
        for row in self.sheets[new]:
            row.pending = set()

    def add(self, sheet, _, __, prefers_file):
        name, before, files, side = self.pick(sheet), corpus(), stored_files(), None
        rows = {row.cells["text"]: row for row in self.sheets[name] if row.checked}
        try:
            said = command("add", name, "--yes")
        except TagloomError as error:
            assert (corpus(), stored_files()) == (before, files)
            if not rows:
                assert "no row is marked" in str(error)
                return
            assert "disagree" in str(error)
            side, contested = ("file" if prefers_file else "project"), str(error)
            said = command("add", name, "--yes", "--prefer", side)
        after = corpus()
        assert before.keys() <= after.keys() <= before.keys() | rows.keys()
        for text, now in after.items():
            if (row := rows.get(text)) is None:
                assert now == before[text]
                continue
            self.confirmed[text] = self.confirmed.get(text, set()) | row.spans
            assert now <= self.confirmed[text], "a guess passed for a label"
            if text not in before:
                assert now == row.spans
                continue
            was_shown = side and text in contested
            assert now - before[text] <= row.spans and not (before[text] - now) & row.spans
            if not (was_shown and side == "file"):
                assert before[text] - now <= row.dropped, "a label went that nobody deleted"
            was_told = "later correction: " in said and row.cells["id"] in said
            if not (was_shown and side == "project") and not was_told:
                assert now & row.pending == row.spans & row.pending, "an edit was lost"
        for row in rows.values():
            row.pending = set()
        if stored_files() != files:
            self.undone_to.append(before)
        files = stored_files()
        command("add", name)
        assert (corpus(), stored_files()) == (after, files), "a repeat changed something"

    def undo(self, *_):
        if self.undone_to:
            (Layout().added / stored_files()[-1]).unlink()
            assert corpus() == self.undone_to.pop()
            for row in (row for rows in self.sheets.values() for row in rows):
                row.pending = set()


STEPS = st.tuples(
    st.sampled_from(["next", "review", "copy", "undo", "edit", "add", *["work"] * 4]),
    st.integers(0, 3),
    st.integers(0, 2),
    st.integers(0, len(SPANS) - 1),
    st.booleans(),
)


@settings(max_examples=25)
@given(steps=st.lists(STEPS, min_size=8, max_size=16))
def test_no_label_is_lost_and_no_guess_passes_for_one(unused_project, steps):
    with tempfile.TemporaryDirectory() as home:
        root = shutil.copytree(unused_project, Path(home, "project"))
        keep_batches_in_git(root)
        with chdir(root):
            saved("data/train.jsonl", marked("own", OWN, Part="fan", Fault="tore"))
            save_rows("data/archive.csv", [{"text": each + OWN[4:]} for each in FIRST_WORDS])
            Path("data/glossary.csv").write_text("term,label\nfan,Part\npump,Part\n")
            people = People()
            people.next()
            for name, *numbers in steps:
                getattr(people, name)(*numbers)
