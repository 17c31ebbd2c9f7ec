"""An XML file as a tree of elements, or as a JSON record, within the limits on size."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.parsers import expat

from tagloom.core.translation import tr
from tagloom.formats.clues import role_of
from tagloom.formats.containers.files import bad_input, check_length

MAX_XML_BYTES = 200_000_000
MAX_XML_DEPTH = 100
MAX_XML_ELEMENTS = 2_000_000

_PROLOG = re.compile(
    r"\ufeff?\s*(?:<\?xml[^>]*>)?(?:\s|<!--.*?-->|<\?[^>]*>)*+(?:<!DOCTYPE[^>\[]*(?:\[[^\]]*\]\s*)?>)?",
    re.DOTALL,
)


@dataclass(slots=True)
class Element:
    name: str
    attributes: dict[str, str]
    line: int
    content: list["Element | str"] = field(default_factory=list)

    @property
    def children(self) -> list["Element"]:
        return [each for each in self.content if isinstance(each, Element)]

    @property
    def text(self) -> str:
        return "".join(each for each in self.content if isinstance(each, str))

    @property
    def is_mixed(self) -> bool:
        """Whether it has text of its own, and elements with text among it."""
        return any(child.content for child in self.children) and bool(self.text.strip())


def parse(path: Path, text: str) -> Element:
    """Under a root of our own, so that several roots are allowed, and no DTD can be declared."""
    prolog = found[0] if (found := _PROLOG.match(text)) else ""
    if "<!DOCTYPE" in text[: len(prolog) + 20] and "<!ENTITY" in text:
        raise bad_input(path, 0, tr("XML entities are not expanded. Write their text out instead."))
    if text.count("<") - text.count("</") > MAX_XML_ELEMENTS:
        raise bad_input(
            path,
            0,
            tr("it is over the limit of {limit:,} elements. Split it.", limit=MAX_XML_ELEMENTS),
        )
    stack = [top := Element("", {}, 1)]
    parser = expat.ParserCreate()
    parser.buffer_text = True

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(stack) > MAX_XML_DEPTH + 1:
            cause = tr(
                "the XML nests deeper than the limit of {limit} levels. Flatten it.",
                limit=MAX_XML_DEPTH,
            )
            raise bad_input(path, parser.CurrentLineNumber, cause)
        stack[-1].content.append(element := Element(name, attributes, parser.CurrentLineNumber))
        stack.append(element)

    def end(_: str) -> None:
        element = stack.pop()
        check_length(element.text.strip(), path, element.line)

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda data: stack[-1].content.append(data)
    try:
        for piece in ("<file>", "\n" * prolog.count("\n"), text[len(prolog) :]):
            parser.Parse(piece)
        parser.Parse("</file>", True)
    except expat.ExpatError as error:
        cause = tr(
            "this is not valid XML ({problem}: column {column}). Close every tag, and write & as "
            "&amp; and < as &lt;.",
            problem=expat.ErrorString(error.code),
            column=error.offset + 1,
        )
        raise bad_input(path, error.lineno, cause) from None
    return top.children[0]


def as_json(element: Element) -> Any:
    """For offsets that stand apart from their text."""
    children = element.children
    if not children and not element.attributes:
        return element.text
    if not children:
        given = {"text": element.text} if element.text.strip() else {}
        return given | element.attributes
    is_list = all("start" in map(role_of, child.attributes) for child in children)
    if is_list and not element.attributes and element.name != "file":
        return [{"element": child.name, **as_json(child)} for child in children]
    fields: dict[str, Any] = dict(element.attributes)
    for child in children:
        if child.attributes.keys() == {"key"}:  # BioC's <infon key="type">
            fields[child.attributes["key"]] = child.text
        elif isinstance(value := as_json(child), dict):
            if not isinstance(fields.get(child.name), list):
                fields[child.name] = []
            fields[child.name].append(value)
        elif (
            isinstance(fields.setdefault(child.name, value), str)
            and fields[child.name] is not value
        ):
            fields[child.name] = [{"text": fields[child.name]}, {"text": value}]
        elif isinstance(value, str) and isinstance(fields[child.name], list):
            fields[child.name].append({"text": value})
    return fields
