"""The stages that dvc.yaml and params.yaml make between them, by DVC's names for them."""

import re
from itertools import product
from typing import Any, NamedTuple

from tagloom.core.errors import TagloomError
from tagloom.core.layout import Layout
from tagloom.core.switch import switched_stages
from tagloom.core.translation import tr
from tagloom.project.params import Params, read_yaml

_REFERENCE = re.compile(r"\$\{([\w.]+)\}")


class Step(NamedTuple):
    phase: str
    title: str


def planned_steps(project: Layout, params: Params) -> dict[str, Step | None]:
    """How each stage is shown. None stands for bookkeeping, and for one that is switched off."""
    given = read_yaml(project.params)

    def values(reference: Any) -> list[str]:
        if not (found := _REFERENCE.fullmatch(str(reference))):
            return list(map(str, reference))
        value: Any = given
        for key in found[1].split("."):
            if not isinstance(value, dict) or key not in value:
                raise TagloomError(
                    tr(
                        "{params} has no `{key}`, which DVC itself reads. Add it; the least are "
                        "`run: []`, `seeds: [1]` and `other: {{files: {{}}}}`.",
                        params=project.params,
                        key=found[1],
                    )
                )
            value = value[key]
        return list(map(str, value))

    switches = switched_stages(project).items()
    off = {name for name, (switch, _) in switches if params.reasons_off[switch]}
    steps, phase = dict[str, Step | None](), ""
    for name, entry in read_yaml(project.pipeline).get("stages", {}).items():
        stage = entry.get("do", entry)
        axes = {f"item.{axis}": values(each) for axis, each in entry.get("matrix", {}).items()}
        axes |= {"key": values(entry["foreach"])} if "foreach" in entry else {}
        phase = stage.get("meta", {}).get("phase", phase)
        for chosen in product(*axes.values()):
            title = "" if name in off else tr(stage.get("desc", ""))
            for axis, value in zip(axes, chosen, strict=True):
                title = title.replace(f"${{{axis}}}", value)
            key = f"{name}@{'-'.join(chosen)}" if axes else name
            steps[key] = Step(tr(phase), title) if title else None
    return steps
