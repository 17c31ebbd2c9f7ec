"""Files of tools that Tagloom does not read. Each is refused by name, with the export to use."""

import re
from pathlib import Path

from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input

_GATE = re.compile(r"<GateDocument\b")
_UIMA = re.compile(r"""<xmi:XMI\b|\A\s*\{\s*"(%TYPES|%FEATURE_STRUCTURES|_context)"\s*:""")
_MAE_OFFSETS = re.compile(r"""<TAGS>.*?\sspans=["'](-?\d+~-?\d+)""", re.DOTALL)
_YAML_KEY = re.compile(r"(?m)^\w+:\s*$")
_BRACKET_MARK = re.compile(r"""\[[^\[\]\n]{1,200}\](\([\w:-]+\)|\{\s*"entity")""")


def check_xml_or_json(path: Path, text: str, wants_spans: bool) -> None:
    start = text[:4096].lstrip("\ufeff")
    if _GATE.search(start):
        cause = tr(
            "this is GATE XML, which is not read. In GATE, save the document as Inline XML, with "
            "only the annotation types that are labels."
        )
    elif _UIMA.search(start):
        cause = tr(
            "this is a UIMA CAS (XMI or JSON), which is not read. In INCEpTION or WebAnno, export "
            "WebAnno TSV 3 instead."
        )
    elif wants_spans and (found := _MAE_OFFSETS.match(text, max(0, text.find("<TAGS>")))):
        cause = tr(
            "this is MAE or MedTator XML, and its offsets under `spans` ({offsets}) cannot be "
            "read. Open it in MedTator, and export BioC XML or BIO tags instead.",
            offsets=found[1],
        )
    else:
        return
    raise bad_input(path, 0, cause)


def check_yaml(path: Path, head: str) -> None:
    """YAML would otherwise be mistaken for plain text, and its marks for words."""
    is_named_so = path.suffix.lower() in (".yml", ".yaml")
    if _BRACKET_MARK.search(head) and (is_named_so or _YAML_KEY.search(head)):
        cause = tr(
            "this is YAML with [phrase](label) marks, as Rasa has it, which are not read. Convert "
            "it with `rasa data convert nlu --format json`, and give the JSON."
        )
        raise bad_input(path, 0, cause)
    if is_named_so:
        raise bad_input(path, 0, tr("this is YAML, which is not read. Save it as JSON."))
