from datetime import datetime

from tagloom.core.files import write_json
from tagloom.core.layout import Layout
from tagloom.project.history.listing import history_lines
from tagloom.project.history.runs import Run, record
from tagloom.project.tools import git


def test_each_run_is_listed_with_its_range_or_with_no_figure(tmp_path):
    project, scores = Layout(tmp_path), {"f1": 0.757, "f1_low": 0.61, "f1_high": 0.864}
    run = Run(
        number=0, time=datetime.now(), documents=56, spans=9, system="crf", f1=0.757, held_out=""
    )
    git(tmp_path, "init")
    # An earlier release recorded the range, and not the documents.
    for tested in ({}, {"documents": 4, "too_few": True}, {"documents": 31, "too_few": False}):
        write_json(project.scores, {"models": {"model": scores | tested}})
        record(project, run)
    assert [line.rpartition("  ")[2] for line in list(history_lines(project))[1:4]] == [
        "75.7 (61.0 to 86.4); crf",
        "no score: 4 documents are too few; crf",
        "75.7 (61.0 to 86.4) on 31 documents; crf",
    ]
