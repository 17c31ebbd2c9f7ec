"""Finds what a project can do without.

A file counts only if DVC's records show that a stage made it on the way to a model or a report.
So data, models and reports stay in every version, and so does any file of the user's in out/.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tagloom.layout import MODELS, Layout
from tagloom.translation import tr
from tagloom.workspace.cache import Cache, files_in, md5_of
from tagloom.workspace.lock import Entry, locked_stages
from tagloom.workspace.params import load_params
from tagloom.workspace.project import require_this_pipeline
from tagloom.workspace.steps import planned_steps


@dataclass(frozen=True)
class Waste:
    groups: dict[str, list[Path]]
    root: Path

    @property
    def files(self) -> list[Path]:
        return [path for paths in self.groups.values() for path in paths]

    def lines(self) -> Iterator[str]:
        """A file's space is free once its last link is gone, and counts where it is first seen."""
        links, total = Counter(path.stat().st_ino for path in self.files), 0
        for title, paths in self.groups.items():
            stats = [path.stat() for path in paths]
            size = sum(each.st_size for each in stats if links.pop(each.st_ino, 0) == each.st_nlink)
            total += size
            if paths:
                yield f"{size / 1e6:10,.1f} MB  {title}"
        yield (
            f"{total / 1e6:10,.1f} MB  " + tr("can be freed")
            if self.files
            else tr("There is nothing to free.")
        )

    def remove(self) -> None:
        for path in self.files:
            with suppress(PermissionError):  # Windows deletes no read-only file
                path.unlink()
            if path.exists():
                path.chmod(0o644)
                path.unlink()
            with suppress(OSError):  # stops at the first folder that is not empty
                for folder in path.relative_to(self.root).parents[:-2]:
                    (self.root / folder).rmdir()


def find_waste(project: Layout, everything: bool) -> Waste:
    """Without `everything`, all stays that the present settings use."""
    require_this_pipeline(project)
    cache, locked = Cache(project), locked_stages(project.lock)
    runs = [*locked.values()]
    runs += [
        run for path in cache.folder.glob("runs/*/*/*") for run in locked_stages(path).values()
    ]
    planned = planned_steps(project, load_params(project.params))
    final = [*map(project.model, MODELS), project.made, project.summary(), project.corpus]
    final += [project.held_out]  # for `history`
    final += [project.settings]  # small, and `review export` reads them

    def on_the_way(entry: Entry) -> bool:
        path = project.root / entry.path
        return path.is_relative_to(project.out) and not any(map(path.is_relative_to, final))

    def objects(entries: Iterable[Entry]) -> set[str]:
        return {each for entry in entries for each in cache.objects_of(entry.md5)}

    made = objects(entry for run in runs for entry in run.outs if on_the_way(entry))
    used = [entry for name in planned.keys() & locked for entry in locked[name].outs]
    used = [entry for entry in used if not (everything and on_the_way(entry))]
    lasting = [entry for run in runs for entry in (*run.deps, *run.outs) if not on_the_way(entry)]
    unwanted = made - objects([*used, *lasting])
    staying = set(files_in([*final, *(project.root / entry.path for entry in used)]))
    linked = {place.stat().st_ino for place in map(cache.place_of, made) if place.exists()}
    steps = [
        path
        for path in files_in([project.out])
        if path not in staying and (path.stat().st_ino in linked or md5_of(path) in made)
    ]
    # An upgrade stores the same passages anew, under the same name in another folder.
    stored = sorted(files_in([project.vector_cache]), key=lambda path: path.stat().st_mtime)
    newest = {(path.name, path.stat().st_size): path for path in stored}
    reused = {newest.get((path.name, path.stat().st_size)) for path in staying}
    # Other projects may need what is in a cache outside this one.
    own_cache = cache.folder.resolve().is_relative_to(project.root.resolve())
    groups = {
        tr("stored vectors"): [path for path in stored if path not in reused],
        tr("checkpoints of stopped training"): [*files_in([project.checkpoints] * everything)],
        tr("steps in out/") if everything else tr("steps of dropped variants and seeds"): steps,
        tr("earlier steps in DVC's cache"): [
            place for place in map(cache.place_of, sorted(unwanted)) if own_cache and place.exists()
        ],
    }
    return Waste(groups, project.root)
