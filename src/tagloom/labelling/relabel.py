"""`tagloom relabel`: renames a label, or merges several, by `label_map` in params.yaml."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tagloom.core.errors import TagloomError
from tagloom.core.shell import quoted
from tagloom.core.translation import tr
from tagloom.corpus.added import no_labels_yet
from tagloom.labelling.state import CorpusState
from tagloom.project.project_params import replace_settings
from tagloom.text.document import labels_of


def relabel(state: CorpusState, old: Sequence[str], new: str) -> Iterator[str]:
    counts = Counter(span.label for each in state.labelled for span in each.spans or ())
    old, new = [each for each in dict.fromkeys(old) if each != new.strip()], new.strip()
    _check(old, new, counts)
    settings = state.settings
    stored = labels_of([*state.added, *(d for s in state.sources.values() for d in s.documents)])
    label_map = {label: label for label in stored} | settings.label_map
    label_map = {label: new if name in old else name for label, name in label_map.items()}
    changes: dict[str, object] = {"label_map": {k: v for k, v in label_map.items() if k != v}}
    if settings.labels:
        changes["labels"] = [*dict.fromkeys(new if e in old else e for e in settings.labels)]
    replace_settings(state.project.params, {"corpus": changes})
    for label in old:
        values = {"old": label, "new": new, "count": counts[label]}
        if counts[new] or old[1:]:
            yield tr("Merged {old} into {new}. Spans: {count:,}.", **values)
        else:
            yield tr("Renamed {old} to {new}. Spans: {count:,}.", **values)
    yield tr(
        "Your files are unchanged: `corpus.label_map` in params.yaml holds this. Next: tagloom run"
    )


def relabel_command(old: str, new: str) -> str:
    return f"tagloom relabel {quoted(old)} {quoted(new)}"


def _check(old: Sequence[str], new: str, counts: Counter[str]) -> None:
    if not old or not new:
        raise TagloomError(tr("Give the old name and then the new one: tagloom relabel OLD NEW"))
    if not counts:
        raise TagloomError(no_labels_yet())
    for label in old:
        if label not in counts:
            raise TagloomError(
                tr(
                    "The corpus has no label {label!r}. Its labels are: {labels}. Put a name with "
                    "a space in quotation marks.",
                    label=label,
                    labels=", ".join(map(repr, sorted(counts))),
                )
            )
