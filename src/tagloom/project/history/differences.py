"""What is different in a project since an earlier run."""

from dataclasses import dataclass

from ruamel.yaml import YAML

from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.formats.containers.key_paths import flattened
from tagloom.project.history.runs import Run, params_of, recorded_runs


@dataclass(frozen=True)
class Differences:
    earlier: Run
    documents: int  # in the corpus now
    spans: int
    settings: list[str]  # keys of params.yaml. Their values may name files, or quote the corpus.


def corpus_size(project: Layout) -> tuple[int, int]:
    """Its documents and its spans."""
    sizes = Prepared(project.corpus).sizes.values()
    return sum(each["documents"] for each in sizes), sum(each["spans"] for each in sizes)


def differences_since(project: Layout, number: int) -> Differences:
    (earlier,) = (run for run in recorded_runs(project) if run.number == number)
    then = dict(flattened(params_of(project, earlier)))
    now = dict(flattened(YAML(typ="safe").load(project.params)))
    changed = {key for key in then.keys() | now.keys() if then.get(key) != now.get(key)}
    changed.discard("corpus.files.added")  # The first `tagloom add` writes this one.
    return Differences(earlier, *corpus_size(project), sorted(changed))
