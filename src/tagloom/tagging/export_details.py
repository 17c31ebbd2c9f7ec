"""Gives a model folder its finder of relations and attributes, and says how good that is."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tagloom.evaluation.counts import right_details
from tagloom.evaluation.details import scores_of_details
from tagloom.models.details.finder import HEAD_FILE, DetailFinder
from tagloom.models.details.rounds import HeldOutDetails
from tagloom.tagging.calibration import calibration_error, fit_calibration
from tagloom.tagging.manifest import DETAILS_FOLDER
from tagloom.text.details import ATTRIBUTE, RELATION
from tagloom.text.document import Document
from tagloom.text.match_rule import Match


def export_details(
    held_out: HeldOutDetails,
    final: str,
    predicted: Mapping[str, Sequence[Document]],
    match: Match,
    model: Path,
) -> dict[str, Any]:
    """Returns the manifest's fields. `final` names the fit to save; `predicted` is by split."""
    if (finder := DetailFinder.load(held_out.finders / final)) is None:
        return {}
    finder.save(model / DETAILS_FOLDER)
    if (head := held_out.evidence.head(final)).is_file():
        shutil.copyfile(head, model / DETAILS_FOLDER / HEAD_FILE)
    plan, choices = held_out.plan, finder.schema.choices
    found = {split: held_out.found(split, predicted[split]) for split in plan.scored}
    topics = {kind: {e.topic for e in choices if e.kind == kind} for kind in (RELATION, ATTRIBUTE)}
    scores = scores_of_details(held_out, found[plan.tested_name], topics, match)

    def outcomes(split: str) -> tuple[list[float], list[bool]]:
        pairs = zip(plan.scored[split], found[split], strict=True)
        judged = [each for pair in pairs for each in right_details(*pair, match, RELATION).items()]
        return [each.score or 0.0 for each, _ in judged], [bool(twin) for _, twin in judged]

    calibration = fit_calibration(*outcomes(plan.held_out_name))
    if RELATION in scores:
        raw, right = outcomes(plan.tested_name)
        scores[RELATION]["calibration_error"] = calibration_error([*map(calibration, raw)], right)
    return {
        "relations": finder.schema.names(RELATION),
        "attributes": [each.label for each in choices if each.kind == ATTRIBUTE],
        "relation_calibration": calibration if topics[RELATION] else None,
        "detail_scores": scores,
    }
