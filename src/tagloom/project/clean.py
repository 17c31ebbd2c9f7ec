"""Finds what a project can do without.

A file counts only if DVC's records show that a stage made it on the way to a model or a report.
So data, models and reports stay in every version, and so does any file of the user's in out/.
In .tagloom/ it must have a name that Tagloom gives. Nothing is removed through a link.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tagloom.core.files import remove
from tagloom.core.layout import MODELS, Layout
from tagloom.core.translation import tr
from tagloom.project.cache import Cache, files_in, md5_of
from tagloom.project.history.runs import recorded_runs
from tagloom.project.lock import LockedPath, locked_stages
from tagloom.project.params import load_params
from tagloom.project.project import require_this_pipeline
from tagloom.project.steps import planned_steps
from tagloom.tagging.manifest import MANIFEST

_KEY = "[0-9a-f]{32}"
_SHARD = re.compile(rf"{_KEY}/{_KEY}\.parquet")
_CHECKPOINT = re.compile(rf"{_KEY}(/(fold|network|fine-tuned)\.json|(-head|/[^/]+)?\.safetensors)")


@dataclass(frozen=True)
class Waste:
    groups: dict[str, list[Path]]
    root: Path

    @property
    def files(self) -> list[Path]:
        return [path for paths in self.groups.values() for path in paths]

    def lines(self) -> Iterator[str]:
        total = 0
        for title, paths in self.groups.items():
            size = sum(path.stat().st_size for path in paths)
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
            remove(path)
            with suppress(OSError):  # stops at the first folder that is not empty
                for folder in path.relative_to(self.root).parents[:-2]:
                    (self.root / folder).rmdir()


def _is_inside(project: Layout, path: Path) -> bool:
    """Whether no link leads to it. Other people's files may be on the disk behind one."""
    return path.resolve() == project.root.resolve() / path.relative_to(project.root)


def _keyed_files(project: Layout, folder: Path, name: re.Pattern[str]) -> list[Path]:
    return [
        path
        for path in files_in([folder])
        if name.fullmatch(path.relative_to(folder).as_posix()) and _is_inside(project, path)
    ]


def find_waste(project: Layout, everything: bool) -> Waste:
    """Without `everything`, all stays that the present settings use."""
    require_this_pipeline(project)
    cache, locked = Cache(project), locked_stages(project.lock)
    runs = [*locked.values()]
    runs += [
        run for path in cache.folder.glob("runs/*/*/*") for run in locked_stages(path).values()
    ]
    planned = planned_steps(project, load_params(project.params))
    final = [*map(project.model, MODELS), project.made, project.summary, project.corpus]
    final += [project.held_out]  # for `history`
    final += [project.settings]  # small, and `review export` reads them

    def on_the_way(entry: LockedPath) -> bool:
        path = project.root / entry.path
        return path.is_relative_to(project.out) and not any(map(path.is_relative_to, final))

    def objects(entries: Iterable[LockedPath]) -> set[str]:
        return {each for entry in entries for each in cache.objects_of(entry.md5)}

    made = objects(entry for run in runs for entry in run.outs if on_the_way(entry))
    used = [entry for name in planned.keys() & locked for entry in locked[name].outs]
    used = [entry for entry in used if not (everything and on_the_way(entry))]
    lasting = [entry for run in runs for entry in (*run.deps, *run.outs) if not on_the_way(entry)]
    # DVC keeps no record of a stage that saves a model, and a model shares files with steps.
    saved = {each for md5 in cache.folders_with(MANIFEST) for each in cache.objects_of(md5)}
    saved |= {run.held_out for run in recorded_runs(project)}
    unwanted = made - objects([*used, *lasting]) - saved
    staying = set(files_in([*final, *(project.root / entry.path for entry in used)]))
    outs = {project.root / entry.path for run in runs for entry in run.outs if on_the_way(entry)}
    steps = [
        path
        for path in files_in([project.out])
        if path not in staying and not outs.isdisjoint([path, *path.parents])
        if _is_inside(project, path) and md5_of(path) in made
    ]
    # An upgrade stores the same passages anew, under the same name in another folder.
    stored = _keyed_files(project, project.vector_cache, _SHARD)
    stored.sort(key=lambda path: path.stat().st_mtime)
    newest = {(path.name, path.stat().st_size): path for path in stored}
    reused = {newest.get((path.name, path.stat().st_size)) for path in staying}
    checkpoints = _keyed_files(project, project.checkpoints, _CHECKPOINT) if everything else []
    cached = [*filter(Path.exists, map(cache.place_of, sorted(unwanted)))]
    cached += cache.folder.glob("files/md5/*/.*.tmp")  # copies that a full disk or a kill cut short
    groups = {
        tr("stored vectors"): [path for path in stored if path not in reused],
        tr("checkpoints of stopped training"): checkpoints,
        tr("steps in out/") if everything else tr("steps of dropped variants and seeds"): steps,
        tr("earlier steps in DVC's cache"): cached if cache.is_own else [],
    }
    return Waste(groups, project.root)
