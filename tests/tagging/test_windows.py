"""Rules of Windows that can be checked anywhere."""

import sys
from pathlib import Path

import psutil

from tagloom.tagging import workers
from tagloom.tagging.journal import open_journal
from tagloom.tagging.model import Model
from tagloom.text.document import Document


def test_the_resume_folder_holds_no_open_file_when_it_is_removed(tmp_path):
    removed, watching = [], [True]

    def note(event, arguments):
        if (
            watching
            and event in ("os.remove", "os.rmdir")
            and tmp_path in Path(arguments[0]).parents
        ):
            held = [Path(each.path) for each in psutil.Process().open_files()]
            removed.append(any(path.is_relative_to(arguments[0]) for path in held))

    sys.addaudithook(note)
    try:
        with open_journal(tmp_path / "out.jsonl") as journal:
            journal.begin("model", "input", restart=False)
    finally:
        watching.clear()
    assert removed and not any(removed)
    assert not list(tmp_path.iterdir())


def test_a_pool_has_at_most_61_processes(model, monkeypatch):
    loaded, asked = Model(model), []
    monkeypatch.setattr(workers, "_in_processes", lambda *given: asked.append(given[2]) or ())
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        list(workers.run_locally(loaded, iter([[Document(1, "a")]] * 9), 64, Model.tag_chunk))
    assert asked == [61]
