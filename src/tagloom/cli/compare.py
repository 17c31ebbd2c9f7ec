import json
from pathlib import Path
from typing import Annotated

from typer import Argument, echo

from tagloom.cli import reading, scoring
from tagloom.core.translation import tr


def compare(
    gold: scoring.Gold,
    base: Annotated[Path, Argument(metavar="BASE", help="The predictions to beat.")],
    candidate: Annotated[Path, Argument(metavar="CANDIDATE", help="The predictions on trial.")],
    match: scoring.MatchRule = "exact",
    as_json: scoring.AsJson = False,
    gold_column: scoring.GoldColumn = None,
    pred_column: scoring.PredColumn = None,
    encoding: reading.Encoding = "utf-8",
    pred_encoding: scoring.PredEncoding = None,
    language: reading.Language = "auto",
    strict: scoring.Strict = False,
) -> None:
    """Say whether a candidate helps or hurts against a baseline, or that one cannot tell."""
    from tagloom.evaluation.files import Scorer, comparison_record, score_lines

    scorer = Scorer.read(gold, scoring.read_options(encoding, language, gold_column, strict), match)
    options = scoring.read_options(pred_encoding or encoding, language, pred_column, strict)
    before, after, verdict = scorer.compare(base, candidate, options)
    for notice in scorer.notices:
        echo(notice, err=True)
    if as_json:
        echo(json.dumps(comparison_record(before, after, verdict, match), indent=2))
    else:
        echo("\n".join(score_lines([(tr("base"), before), (tr("candidate"), after)])))
        echo("\n" + tr("Verdict: {verdict}", verdict=verdict))
