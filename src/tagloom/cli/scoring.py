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
    Option(help="The same characters, a shared word among the last five, or any shared word."),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
GoldColumn = Annotated[
    str | None,
    Option(help="The gold tags' column, from 1 (-1 is the last), or their key; A,B for two."),
]
PredColumn = Annotated[str | None, Option(help="The same for the predicted tags.")]
PredEncoding = Annotated[str | None, Option(help="Of the predictions, where it differs.")]
Strict = Annotated[
    bool, Option("--strict", help="Strict BIO, in both files: a stray I- tag opens no span.")
]


def _read_options(encoding: str, language: str, column: str | None, strict: bool) -> "ReadOptions":
    """Gold and predicted tags often share a file, so no other column is taken as a layer."""
    layout = {"tag_column": column or None, "one_tag_column": True, "strict_tags": strict}
    return reading.read_options(encoding, language, layout)


def score(
    gold: Gold,
    predictions: Annotated[Path, Argument(metavar="PRED", help="Any tool's tags for that text.")],
    match: MatchRule = "exact",
    as_json: AsJson = False,
    gold_column: GoldColumn = None,
    pred_column: PredColumn = None,
    encoding: reading.Encoding = "utf-8",
    pred_encoding: PredEncoding = None,
    language: reading.Language = "auto",
    strict: Strict = False,
) -> None:
    """Give precision, recall and F for a file of predictions, overall and by label."""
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
    candidate: Annotated[Path, Argument(metavar="CANDIDATE", help="The predictions on trial.")],
    match: MatchRule = "exact",
    as_json: AsJson = False,
    gold_column: GoldColumn = None,
    pred_column: PredColumn = None,
    encoding: reading.Encoding = "utf-8",
    pred_encoding: PredEncoding = None,
    language: reading.Language = "auto",
    strict: Strict = False,
) -> None:
    """Say whether a candidate helps or hurts against a baseline, or that one cannot tell."""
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
