"""`tagloom score` and `tagloom compare`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, echo

from tagloom.cli import reading
from tagloom.cli.guard import remark
from tagloom.core.translation import tr

if TYPE_CHECKING:
    from tagloom.formats.options import ReadOptions

Gold = Annotated[Path, Argument(metavar="GOLD", help="The labelled file or folder.")]
MatchRule = Annotated[
    Literal["exact", "head", "overlap"],
    Option(
        help="When a span is right. `exact` needs the same characters, `head` a shared word among "
        "the last five, and `overlap` any shared word."
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
GoldColumn = Annotated[
    str | None,
    Option(help="The column or key of the right tags. -1 is the last column. For two, write A,B."),
]
PredColumn = Annotated[str | None, Option(help="The column or key of the predicted tags.")]
PredEncoding = Annotated[
    str | None, Option(help="The text encoding of the predictions, if it differs.")
]
Strict = Annotated[
    bool, Option("--strict", help="Do not let an I- tag begin a span, in either file.")
]


def _read_options(encoding: str, language: str, column: str | None, strict: bool) -> "ReadOptions":
    """Gold and predicted tags often share a file, so no other column is taken as a layer."""
    layout = {"tag_column": column or None, "one_tag_column": True, "strict_tags": strict}
    return reading.read_options(encoding, language, layout)


def score(
    gold: Gold,
    predictions: Annotated[
        Path, Argument(metavar="PRED", help="The predictions for the same text.")
    ],
    match: MatchRule = "exact",
    as_json: AsJson = False,
    gold_column: GoldColumn = None,
    pred_column: PredColumn = None,
    encoding: reading.Encoding = "utf-8",
    pred_encoding: PredEncoding = None,
    language: reading.Language = "auto",
    strict: Strict = False,
) -> None:
    """Score any tool's predictions against your labels."""
    from tagloom.evaluation.files import Scorer, heading_of, score_lines, scores_record

    scorer = Scorer.read(gold, _read_options(encoding, language, gold_column, strict), match)
    options = _read_options(pred_encoding or encoding, language, pred_column, strict)
    scores = scorer.score(predictions, options)
    remark(*scorer.notices)
    if as_json:
        echo(json.dumps(scores_record(scores, match), indent=2))
        return
    for kind, own in scores.items():
        rows = [*own.by_label.items(), (tr("all labels, {match} match", match=match), own)]
        echo("\n".join([*heading_of(kind), *score_lines(rows)]))


def compare(
    gold: Gold,
    base: Annotated[Path, Argument(metavar="BASE", help="The predictions to beat.")],
    candidate: Annotated[Path, Argument(metavar="CANDIDATE", help="The predictions to judge.")],
    match: MatchRule = "exact",
    as_json: AsJson = False,
    gold_column: GoldColumn = None,
    pred_column: PredColumn = None,
    encoding: reading.Encoding = "utf-8",
    pred_encoding: PredEncoding = None,
    language: reading.Language = "auto",
    strict: Strict = False,
) -> None:
    """Say whether one set of predictions is really better than another."""
    from tagloom.evaluation.files import Scorer, comparison_record, heading_of, score_lines

    scorer = Scorer.read(gold, _read_options(encoding, language, gold_column, strict), match)
    options = _read_options(pred_encoding or encoding, language, pred_column, strict)
    compared = scorer.compare(base, candidate, options)
    remark(*scorer.notices)
    if as_json:
        echo(json.dumps(comparison_record(compared, match), indent=2))
        return
    for kind, (before, after, verdict) in compared.items():
        rows = [(tr("base"), before), (tr("candidate"), after)]
        echo("\n".join([*heading_of(kind), *score_lines(rows)]))
        echo("\n" + tr("Verdict: {verdict}", verdict=verdict))
