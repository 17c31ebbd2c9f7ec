"""Describes each system so that no two read alike."""

from collections import defaultdict
from collections.abc import Iterable

from tagloom.core.translation import tr
from tagloom.formats.containers.key_paths import flattened
from tagloom.models.kinds import described
from tagloom.models.systems import System


def distinct_descriptions(systems: Iterable[System]) -> dict[str, str]:
    """By the system's name. One that reads like an earlier one says which settings differ."""
    alike: dict[tuple[str, str], list[System]] = defaultdict(list)
    for system in systems:
        alike[system.corpus, described(system)].append(system)
    descriptions = {}
    for (_, text), (first, *others) in alike.items():
        descriptions[first.name] = text
        for system in others:
            own, usual = _settings(system), _settings(first)
            keys = tr(", ").join(key for key, value in own.items() if usual.get(key) != value)
            descriptions[system.name] = (
                tr("like {name}, but with other settings for {keys}", name=first.title, keys=keys)
                if keys
                else text
            )
    return descriptions


def _settings(system: System) -> dict[str, object]:
    return dict(flattened(system.settings.get(system.runs[0], {})))
