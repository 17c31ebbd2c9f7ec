"""Stages that can be off. DVC still needs the output of one, so that holds a file to say why."""

from pathlib import Path

from tagloom.core.files import atomic_folder, read_json, write_json
from tagloom.core.layout import Layout
from tagloom.core.messages import Message

STATUS_FILE = "status.json"


def switched_stages(project: Layout) -> dict[str, tuple[str, Path]]:
    """Each one's switch and its output."""
    return {
        "crf_glossary": ("glossary", project.glossary_crf),
        "share_cross_predict": ("sharing", project.cross_predict),
        "share_candidates": ("sharing", project.candidates),
        "share_agreement": ("sharing", project.agreement),
        "share_correction": ("sharing", project.correction),
        "share_train": ("sharing", project.conditions),
        "share_evaluate": ("sharing", project.sharing_report),
        "probe": ("variants", project.probe),
        "ensemble": ("ensemble", project.ensemble),
        "teacher": ("fast", project.teacher),
        "lessons": ("fast", project.lessons),
        "student": ("fast", project.student),
        "cascade": ("fast", project.cascade),
    }


def passed_over(project: Layout, stage: str) -> bool:
    """Whether the stage's switch is off. If it is, this writes the stage's output."""
    if stage not in (stages := switched_stages(project)):
        return False
    switch, output = stages[stage]
    if reason := read_json(project.switch(switch)):
        write_off(output, Message(**reason))
    return bool(reason)


def write_off(folder: Path, reason: Message) -> None:
    with atomic_folder(folder) as draft:
        write_json(draft / STATUS_FILE, {"active": False} | reason.record())


def why_off(folder: Path) -> Message | None:
    if not (folder / STATUS_FILE).is_file():
        return None
    status = read_json(folder / STATUS_FILE)
    return Message(status["code"], status["values"])
