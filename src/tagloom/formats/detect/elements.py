"""Proposes which elements of an XML file hold its texts."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, shown
from tagloom.formats.containers.xml_file import Element
from tagloom.formats.mapping.elements import gather
from tagloom.formats.mapping.mappings import TextElements
from tagloom.formats.mapping.text_choice import SAMPLED_ROWS, candidates_in, question, sure_text
from tagloom.formats.reading import Reading


def _holders(element: Element, labels: set[str], key: str | None) -> Iterator[Element]:
    """The topmost elements that hold labelled text, even if one span is all of it."""
    children = [child for child in element.children if child.content]
    if (
        element.is_mixed
        or (children and element.name == key)
        or any(c.name in labels for c in children)
    ):
        yield element
    else:
        for child in children:
            yield from _holders(child, labels, key)


def _whole_texts(element: Element, names: set[str]) -> Iterator[dict[str, str]]:
    """The text of each element that is one of `names`, or has no others inside it."""
    if element.name in names or not element.children:
        gather(element, pieces := list[str](), [], 0)
        yield {element.name: "".join(pieces).strip()}
    else:
        for child in element.children:
            yield from _whole_texts(child, names)


def _names_to_tag(root: Element, names: set[str], path: Path, key: str | None) -> set[str]:
    """Markup such as <b> does not show which element is the text, as labels do."""
    candidates = candidates_in(islice(_whole_texts(root, names), SAMPLED_ROWS * 20))
    if key:
        if not (found := {each.name for each in candidates if f".{key}".endswith(f".{each.name}")}):
            raise question(path, 0, candidates, key)
        return found
    has_rival = any(each.is_prose and each.name not in names for each in candidates)
    return {sure_text(candidates, path).name} if has_rival else names


def propose(path: Path, root: Element, reading: Reading) -> TextElements | None:
    """None where no text has tags inside it, as when its spans' offsets stand beside it."""
    key = reading.options.text_key
    mixed = list(_holders(root, set(), None))
    labels = {child.name for each in mixed for child in each.children} - {e.name for e in mixed}
    names = {element.name for element in _holders(root, labels, key)}
    if not names or reading.options.spans_key:
        return None
    if reading.options.text_only:
        names = _names_to_tag(root, names, path, key)
    elif key:
        if key not in names:
            cause = tr("no <{key}> holds tags, only {names}. Correct {option}.")
            option = Option("text_key")
            raise bad_input(path, 0, cause, key=key, names=shown(sorted(names)), option=option)
        reading.tell_other_spans(sorted(names - {key}), "text_key")
        names = {key}
    return TextElements(frozenset(names))
