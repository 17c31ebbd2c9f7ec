"""The model card: a model's manifest as a page for people."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tagloom.core.translation import tr
from tagloom.evaluation.details import detail_lines
from tagloom.evaluation.estimate import Estimate
from tagloom.tagging.manifest import Manifest

_SIZES = ("documents", "sentences", "words", "spans")
_MEASURES = ("precision", "recall", "f1")


def _plain(value: object) -> str:
    """Text that Markdown shows as it is: labels and variant names are the user's."""
    if isinstance(value, float):
        return f"{value:.3f}"
    if value is None:
        return "-"
    return re.sub(r"[\\`*_\[\]<>|&!~]", r"\\\g<0>", " ".join(str(value).split()))


def _table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [header, ["---"] * len(header), *([_plain(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _points(scores: Mapping[str, float]) -> list[str | None]:
    """Out of 100, as a run prints them."""
    return [f"{100 * scores[key]:.1f}" if key in scores else None for key in _MEASURES]


def _score_rows(manifest: Manifest) -> Iterator[list[object]]:
    for split, scores in manifest.scores.items():
        # The row `expected` is of the tested documents too.
        estimate = Estimate.model_validate(manifest.tested | scores)
        yield [split, *_points({} if estimate.too_few else scores)[:2], estimate]


def _detail_parts(manifest: Manifest) -> Iterator[str]:
    if manifest.detail_scores or manifest.cued:
        yield "## " + tr("Relations and attributes")
    if lines := " ".join(detail_lines(manifest.detail_scores)):
        yield lines
        header = [tr("Name"), tr("Examples"), tr("Precision"), tr("Recall"), tr("F")]
        rows = (
            [row["label"], row["gold"], *_points(row)]
            for scores in manifest.detail_scores.values()
            if not scores["own_spans"]["too_few"]
            for row in scores["own_spans"]["rows"][1:]
        )
        yield _table(header, rows)
    if manifest.cued:
        yield tr(
            'These attributes come from cues such as "no" and "possible", and were not tested on '
            "this corpus: {names}.",
            names=_plain(", ".join(sorted(manifest.cued))),
        )


def render_card(manifest: Manifest, about: str) -> str:
    measures = [tr("Precision"), tr("Recall"), tr("F")]
    test = manifest.tested
    by_label = {} if test.get("too_few") else test.get("by_label", {})
    settings = json.dumps(manifest.settings, ensure_ascii=False, indent=2)
    scored = tr("Of this one model, by {match} match. It was chosen on dev.", match=manifest.match)
    if manifest.kind in ("fast", "cascade"):
        scored = tr(
            "By {match} match, on documents that neither it nor its teacher learned from.",
            match=manifest.match,
        )
    elif manifest.refit:
        scored = tr(
            "By {match} match. This model learned from train and dev. It was chosen on dev, as "
            "tagged by a model that learned from train alone.",
            match=manifest.match,
        )
    elif manifest.folds:
        scored = tr(
            "By {match} match. This model learned from all the training text. It was chosen on "
            "cv, which is that text in {folds} folds, each tagged by a model that learned from "
            "the others.",
            match=manifest.match,
            folds=manifest.folds,
        )
    if "expected" in manifest.scores:
        scored += " " + tr("The row `expected` allows for the luck of being chosen.")
    sizes = {split: each for split, each in manifest.data.items() if each["documents"]}
    parts = [
        "# " + tr("Model card: {name}", name=_plain(manifest.name)),
        tr(
            "A span tagger for the language `{language}`: {about}.",
            language=manifest.language,
            about=about,
        ),
        tr(
            "Model format version {version}. Made with Tagloom {release}.",
            version=manifest.version,
            release=manifest.made_with["tagloom"],
        ),
        "    tagloom tag THIS_FOLDER texts.txt -o tagged.jsonl",
        tr(
            "The model can reveal words of its training text. Share it as you would share that "
            "text."
        ),
        "## " + tr("Labels"),
        tr("Scores are on the test split.")
        if "test" in manifest.scores
        else tr("Scores are from cross-validation, which is called cv below."),
        _table(
            [tr("Label"), *measures],
            ([label, *_points(by_label.get(label, {}))] for label in manifest.labels),
        ),
        "## " + tr("Data"),
        _table(
            [tr("Split"), tr("Documents"), tr("Sentences"), tr("Words"), tr("Spans")],
            ([split, *map(each.get, _SIZES)] for split, each in sizes.items()),
        ),
        *(
            [tr("It also learned from the second corpus.")]
            if "sharing" in manifest.settings
            else ()
        ),
        "## " + tr("Scores"),
        scored,
        _table(
            [tr("Split"), *measures],
            _score_rows(manifest),
        ),
        "## " + tr("Span scores"),
        tr(
            "A span's `score` is the chance that it is right, fitted on held-out text. The "
            "expected calibration error is the mean gap between that chance and the share that "
            "was right."
        ),
        _table(
            [
                tr("Split"),
                tr("Predicted spans"),
                tr("Error of raw scores"),
                tr("Error of calibrated scores"),
            ],
            (
                [split, error["spans"], error["raw"], error["calibrated"]]
                for split, error in manifest.calibration_error.items()
            ),
        ),
        *_detail_parts(manifest),
        "## " + tr("Settings"),
        "\n".join(f"    {line}" for line in settings.split("\n")),
    ]
    return "\n\n".join(parts) + "\n"
