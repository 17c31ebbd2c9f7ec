import json
from pathlib import Path
from typing import Annotated

from typer import Argument, echo

from tagloom.cli import reading, scoring
from tagloom.core.translation import tr


def score(
    gold: scoring.Gold,
    predictions: Annotated[Path, Argument(metavar="PRED", help="Any tool's tags for that text.")],
    match: scoring.MatchRule = "exact",
    as_json: scoring.AsJson = False,
    gold_column: scoring.GoldColumn = None,
    pred_column: scoring.PredColumn = None,
    encoding: reading.Encoding = "utf-8",
    pred_encoding: scoring.PredEncoding = None,
    language: reading.Language = "auto",
    strict: scoring.Strict = False,
) -> None:
    """Give precision, recall and F for a file of predictions, overall and by label."""
    from tagloom.evaluation.files import Scorer, score_lines, scores_record

    scorer = Scorer.read(gold, scoring.read_options(encoding, language, gold_column, strict), match)
    options = scoring.read_options(pred_encoding or encoding, language, pred_column, strict)
    scores = scorer.score(predictions, options)
    for notice in scorer.notices:
        echo(notice, err=True)
    if as_json:
        echo(json.dumps(scores_record(scores, match), indent=2))
    else:
        rows = [*scores.by_label.items(), (tr("all labels, {match} match", match=match), scores)]
        echo("\n".join(score_lines(rows)))
