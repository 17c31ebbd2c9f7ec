import json
import os
import shutil
import signal
import subprocess
import tracemalloc
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tagloom import TagloomError
from tagloom.tagging.journal import open_journal

RESUME = "out.jsonl.tagloom-resume"


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def content_of(path):
    with suppress(OSError):  # a folder, or a file that has just gone
        return path.read_bytes()
    return b""


@pytest.fixture(scope="module")
def start(command, many_lines, wait_for):
    """Starts a run on two workers, and returns it once two chunks are journalled."""

    def started(folder):
        arguments = [many_lines, "-o", folder / "out.jsonl", "--workers", "2"]
        process = psutil.Popen(
            [*command, *arguments],
            stderr=subprocess.PIPE,
            text=True,
            # A suite that a shell started in the background passes on an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        chunks = folder / RESUME / "chunks.jsonl"
        wait_for(lambda: chunks.exists() and chunks.read_bytes().count(b"\n") >= 2, process)
        return process

    return started


@pytest.fixture(scope="module")
def killed(start, tmp_path_factory):
    folder = tmp_path_factory.mktemp("killed")
    with start(folder) as process:
        workers = process.children(recursive=True)
        process.kill()
    return folder, workers


@pytest.fixture
def unfinished(killed, tmp_path):
    return shutil.copytree(killed[0] / RESUME, tmp_path / RESUME)


def test_a_kill_leaves_no_output_and_no_worker(killed, wait_for):
    folder, workers = killed
    assert len(workers) >= 2
    wait_for(lambda: all(map(is_gone, workers)))
    assert [path.name for path in folder.iterdir()] == [RESUME]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_workbook_leaves_no_text_anywhere(command, many_lines, wait_for, tmp_path, how):
    def with_text():
        return [path for path in tmp_path.rglob("*") if b"valve leaked" in content_of(path)]

    (temporary := tmp_path / "temporary").mkdir()
    with psutil.Popen(
        [*command, many_lines, "-o", tmp_path / "out.xlsx", "--workers", "1"],
        env=os.environ | {"TMPDIR": str(temporary)},
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        wait_for(with_text, process)
        assert not list(temporary.iterdir())
        helpers = process.children(recursive=True)
        os.killpg(process.pid, how)
        assert b"Traceback" not in process.communicate()[1]
    if how == signal.SIGKILL:
        wait_for(lambda: all(map(is_gone, helpers)))
    assert with_text() == []


def test_an_edit_during_the_run_is_kept_and_so_is_the_work(start, tag, many_lines, tmp_path):
    tag("-o", "out.jsonl", stdin="The fan stuck.")
    with start(tmp_path) as process:
        Path("out.jsonl").write_text("mine")
        assert "has changed since" in process.communicate()[1]
    assert Path("out.jsonl").rename("mine.jsonl").read_text() == "mine"
    assert "(24,000 resumed)" in tag(many_lines, "-o", "out.jsonl", "--workers", "1").stderr


def test_a_resume_past_a_torn_line_equals_an_undisturbed_run(
    unfinished, tag, many_lines, many_tagged
):
    with (unfinished / "chunks.jsonl").open("ab") as stream:
        stream.write(b'[[[4,13,"Pa')
    result = tag(many_lines, "-o", "out.jsonl", "--workers", "3")
    assert "resumed" in result.stderr
    assert Path("out.jsonl").read_bytes() == many_tagged
    assert [json.loads(line)["id"] for line in many_tagged.splitlines()] == list(range(1, 24_001))
    assert not unfinished.exists()


def test_a_resume_takes_spans_from_the_journal_for_any_format_and_from_a_pipe(
    unfinished, tag, many_lines
):
    chunks = unfinished / "chunks.jsonl"
    chunks.write_bytes(chunks.read_bytes().replace(b"[4,", b"[0,", 1))
    tag("-o", "out.jsonl", "--to", "csv", "--workers", "1", stdin=many_lines.read_bytes())
    rows = Path("out.jsonl").read_text().splitlines()
    assert rows[2].startswith('2,"The valve leaked at 1.","The valve"')
    assert rows[-1].startswith("24000,")


def test_a_resume_with_another_input_is_refused_until_restart(unfinished, tag, many_lines):
    before = (unfinished / "chunks.jsonl").read_bytes()
    Path("longer.txt").write_text(many_lines.read_text() + "One more line.\n")
    with pytest.raises(TagloomError, match=r"another input.*--restart"):
        tag("longer.txt", "-o", "out.jsonl")
    assert (unfinished / "chunks.jsonl").read_bytes() == before
    tag("-o", "out.jsonl", "--restart", stdin="Nothing else happened.")
    assert json.loads(Path("out.jsonl").read_text())["spans"] == []


def test_a_resume_with_another_model_is_refused(unfinished, tag, many_lines, model_copy):
    manifest = json.loads((model_copy / "model.json").read_text())
    manifest["calibration"] = {"raw": [0, 1], "calibrated": [0, 1]}
    (model_copy / "model.json").write_text(json.dumps(manifest))
    with pytest.raises(TagloomError, match=r"another model.*--restart"):
        tag(many_lines, "-o", "out.jsonl", model=model_copy)


@pytest.mark.parametrize(("record", "message"), [('{"version": 3}', "version"), ("{", "damaged")])
def test_an_unknown_journal_is_refused(unfinished, tag, record, message):
    (unfinished / "run.json").write_text(record)
    with pytest.raises(TagloomError, match=message):
        tag("-o", "out.jsonl", stdin="x")


def test_two_runs_on_one_output_are_refused(command, many_lines, tmp_path):
    output = tmp_path / "out.jsonl"
    with open_journal(output):
        second = subprocess.run(
            [*command, many_lines, "-o", output], capture_output=True, text=True
        )
    assert second.returncode == 1
    assert second.stderr.startswith("Error: Another `tagloom tag` is writing")


@pytest.mark.parametrize("trouble", ["interrupt", "dead worker"])
def test_a_stopped_run_keeps_its_journal_and_the_old_output(start, tag, tmp_path, trouble):
    tag("-o", "out.jsonl", stdin="The fan stuck.")
    old = (tmp_path / "out.jsonl").read_text()
    with start(tmp_path) as process:
        if trouble == "interrupt":
            process.send_signal(signal.SIGINT)
        else:
            next(c for c in process.children() if "spawn_main" in " ".join(c.cmdline())).kill()
        said = process.communicate()[1]
    assert process.returncode != 0
    assert "Traceback" not in said
    assert "epeat the command" in said
    assert (tmp_path / "out.jsonl").read_text() == old
    assert (tmp_path / RESUME / "chunks.jsonl").stat().st_size


def test_memory_does_not_grow_with_the_input(tag):
    def peak(lines):
        Path("in.txt").write_text(f"{' ' * 2000}The valve leaked.\n" * lines)
        tracemalloc.start()
        tag("in.txt", "-o", "out.jsonl", "--workers", "1")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)  # imports
    assert peak(1500) < 1.5 * peak(150)
