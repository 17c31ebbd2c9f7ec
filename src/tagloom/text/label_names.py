"""A label's name, as `label_map` changes it and as people misspell it."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches

_NEARLY_THE_SAME = 0.85


@dataclass(frozen=True)
class LabelNames:
    """The project's names for labels, which are those after `label_map`."""

    label_map: Mapping[str, str]
    in_own_files: Collection[str] = ()

    def of(self, label: str, earlier_map: Mapping[str, str]) -> str:
        """Today's name for a label that was written down while `earlier_map` was in force.

        The earlier map is undone first, so that no label is mapped twice.
        """
        sources = [source for source, name in earlier_map.items() if name == label]
        is_a_source = label in self.in_own_files or label in self.label_map
        if not sources or (is_a_source and label not in earlier_map):
            return self.label_map.get(label, label)
        names = {self.label_map.get(source, source) for source in sources}
        return names.pop() if len(names) == 1 else label


def plain_spelling(label: str) -> str:
    """Equal for names that differ only in case, width, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", label).casefold())) or label


def look_alike(label: str, others: Iterable[str]) -> str | None:
    """The other label that this one may be a misspelling of."""
    spellings = {plain_spelling(each): each for each in others if each != label}
    found = get_close_matches(plain_spelling(label), spellings, 1, _NEARLY_THE_SAME)
    return spellings[found[0]] if found else None
