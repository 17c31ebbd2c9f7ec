"""A summary as reports/summary.json holds it. Its keys are public.

DVC makes a column of each number in a mapping and passes over lists. So headline figures are
keys, and the full tables are lists, which keeps `dvc exp show` readable.
"""

from dataclasses import asdict

from tagloom.evaluation.summary import Record, Result, Summary

FORMAT_VERSION = 2


def published(summary: Summary) -> Record:
    record: Record = {
        "version": FORMAT_VERSION,
        "match": summary.match,
        "out_of_fold": summary.out_of_fold,
        "models": {
            name: {"system": choice.system, "run": choice.run}
            | {key: summary.headline(name)[key] for key in ("f1", "f1_low", "f1_high")}
            | summary.estimate(name).model_dump(include={"documents", "too_few"})
            for name, choice in summary.models.items()
        },
        "variants": {},
    }
    for result in summary.results.values():
        holder = record
        for key in result.system.entry:
            holder = holder.setdefault(key, {})
        holder |= _system(summary, result)
    return record


def _system(summary: Summary, result: Result) -> Record:
    def key_of(name: str | None) -> str:
        return summary.results[str(name)].system.entry[-1]

    record = {key: result.test[key] for key in ("f1", "f1_sd", "precision", "recall")}
    if (held_out := result.held_out_name) in result.f1:  # a second corpus may have only test
        record |= {f"{held_out}_f1": result.rows(held_out)[0]["f1"], "best_run": result.best_run}
    if result.inner_recall is not None:
        record["inner_recall"] = result.inner_recall
    record["runs"] = [
        {"split": split, "run": run, "f1": round(f1, 4)}
        for split, by_run in result.f1.items()
        for run, f1 in by_run.items()
    ]
    record |= {"scores": result.scores, "verdicts": []}
    for split, verdict in result.verdicts.items():
        prefix = "" if split == result.tested_name else f"{split}_"
        record[f"{prefix}verdict"] = verdict.verdict
        record[f"{prefix}difference"] = round(verdict.difference, 4)
        against = key_of(result.system.against)
        record["verdicts"].append({"split": split, "against": against} | verdict.record())
    if test := result.mcnemar:
        against = key_of(result.system.mcnemar_against)
        record["mcnemar"] = {"against": against, **asdict(test), "p": test.p}
    return record
