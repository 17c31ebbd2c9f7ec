"""Turns a run of any system into a model folder."""

import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tagloom.core.files import atomic_folder, write_json
from tagloom.core.messages import Message
from tagloom.corpus.prepared import Prepared
from tagloom.evaluation.estimate import Estimate
from tagloom.models.details.evidence import Evidence
from tagloom.models.details.rounds import HeldOutDetails
from tagloom.models.kinds import described
from tagloom.models.predictions import load_spans, twins_of
from tagloom.models.systems import System
from tagloom.tagging.calibration import calibration_error, fit_calibration, precision_steps
from tagloom.tagging.card import render_card
from tagloom.tagging.export_details import export_details
from tagloom.tagging.manifest import (
    CARD,
    MANIFEST,
    NO_MODEL_NOTE,
    TAGGER_FOLDER,
    Calibration,
    HeldOut,
    Manifest,
    tagger_hashes,
)
from tagloom.text.denial.marking import Cues
from tagloom.text.denial.own import OwnCues
from tagloom.text.document import Document
from tagloom.text.likeness import Profile
from tagloom.text.match_rule import Match
from tagloom.text.matching import match_spans
from tagloom.text.reading import CLEANING
from tagloom.text.scores import Counts, score_documents


def span_outcomes(
    gold: Sequence[Document], predicted: Sequence[Document], match: Match
) -> tuple[list[float], list[bool]]:
    """The score of every predicted span, and whether it was right."""
    scores, right = [], []
    for truth, guess in zip(gold, predicted, strict=True):
        spans = guess.spans or ()
        matched = {index for _, index in match_spans(truth, spans, match)}
        scores += [span.score or 0.0 for span in spans]
        right += [index in matched for index in range(len(spans))]
    return scores, right


def held_out_by_label(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    judged: tuple[list[float], list[bool]],
    labels: Sequence[str],
    calibration: Calibration,
) -> dict[str, HeldOut]:
    """`judged` is the `span_outcomes` of those documents."""
    outcomes: dict[str, tuple[list[float], list[bool]]] = {label: ([], []) for label in labels}
    guessed = (span.label for document in predicted for span in document.spans or ())
    for label, score, right in zip(guessed, *judged, strict=True):
        outcomes[label][0].append(calibration(score))
        outcomes[label][1].append(right)
    counts = Counter(span.label for document in gold for span in document.spans or ())
    return {label: precision_steps(*each, counts[label]) for label, each in outcomes.items()}


def export_model(
    system: System,
    run: str,
    corpus: Prepared,
    match: Match,
    made_with: Mapping[str, str],
    destination: Path,
    corrected: Mapping[str, float] | None = None,
    integers: Sequence[str] = (),
    finders: Path | None = None,
    cues: OwnCues | None = None,
) -> None:
    """Of a system that cannot tag new text, the folder holds only a note that says why.

    `finders` is the folder that `fit_finders` wrote.
    """
    if system.unusable:
        export_nothing(destination, system.unusable)
        return
    plan, scores, outcomes = system.own_rounds(corpus.resampling), {}, {}
    predicted = {split: load_spans(system.predictions(run), split) for split in plan.scored}
    for split, gold in plan.scored.items():
        outcomes[split] = span_outcomes(gold, predicted[split], match)
        found = score_documents(gold, predicted[split], match)
        by_label = {
            label: _measures(each) | {"spans": each.gold} for label, each in found.by_label.items()
        }
        estimate = Estimate.measured(gold, predicted[split], match).model_dump()
        scores[split] = _measures(found) | estimate | {"by_label": by_label}
    if corrected:
        scores["expected"] = dict(corrected)
    held_out = plan.held_out_name
    calibration = fit_calibration(*outcomes[held_out])
    errors = {
        split: {
            "spans": len(raw),
            "raw": calibration_error(raw, right),
            "calibrated": calibration_error([calibration(score) for score in raw], right),
        }
        for split, (raw, right) in outcomes.items()
    }
    with atomic_folder(destination) as draft:
        # Without their mode, so that the umask decides who may read them.
        shutil.copytree(system.tagger(run), draft / TAGGER_FOLDER, copy_function=shutil.copyfile)
        details = {}
        if finders:
            evidence, words = Evidence(system.evidence(run)), Cues(corpus.language, cues)
            rounds = HeldOutDetails(finders, evidence, plan, words)
            details = export_details(rounds, corpus.resampling.final.name, predicted, match, draft)
        manifest = Manifest(
            **details,
            cues=cues or OwnCues(),
            kind=system.kind,
            language=corpus.language,
            labels=corpus.labels,
            calibration=calibration,
            affixes=corpus.affixes,
            cleaning=CLEANING,
            twins=list(twins_of(plan.final.learns)),
            files=tagger_hashes(draft),
            name=system.name,
            match=match,
            data=corpus.sizes,
            folds=plan.fold_count,
            refit=plan.refits,
            scores=scores,
            calibration_error=errors,
            held_out=held_out_by_label(
                plan.held_out, predicted[held_out], outcomes[held_out], corpus.labels, calibration
            ),
            settings=_without_paths(system.settings.get(run, {})),
            integers=list(integers),
            profile=Profile.of_documents(corpus.resampling.train),
            made_with=dict(made_with),
        )
        write_json(draft / MANIFEST, manifest.model_dump())
        card = render_card(manifest, described(system))
        (draft / CARD).write_bytes(card.encode())


def copy_model(source: Path, destination: Path) -> None:
    with atomic_folder(destination) as draft:
        shutil.copytree(source, draft, copy_function=shutil.copyfile, dirs_exist_ok=True)


def export_nothing(destination: Path, reason: Message) -> None:
    with atomic_folder(destination) as draft:
        (draft / NO_MODEL_NOTE).write_bytes(f"{reason}\n".encode())


def _measures(scores: Counts) -> dict[str, Any]:
    return {key: round(float(getattr(scores, key)), 4) for key in ("precision", "recall", "f1")}


def _without_paths(value: Any) -> Any:
    """A local encoder is described by its folder's name alone."""
    if isinstance(value, Mapping):
        return {key: _without_paths(each) for key, each in value.items()}
    if isinstance(value, str) and (Path(value).is_absolute() or value.startswith("~")):
        return Path(value).name
    return value
