"""A summary as reports/summary.json holds it. Its keys are public.

DVC makes a column of each number in a mapping and passes over lists. So headline figures are
keys, and the full tables are lists, which keeps `dvc exp show` readable.
"""

from collections.abc import Sequence
from dataclasses import asdict

from tagloom.evaluation.summary import Record, Result, Summary, best_of

FORMAT_VERSION = 2


def published(summary: Summary) -> Record:
    def family(name: str) -> list[Result]:
        return [each for each in summary.results.values() if each.system.entry[0] == name]

    record: Record = {
        "version": FORMAT_VERSION,
        "match": summary.match,
        "best": best_of(family("variants") or family("crf")).system.name,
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
        *within, key = result.system.entry
        if within[:1] != ["sharing"]:
            holder = record.setdefault(within[0], {}) if within else record
            holder[key] = _system(summary, result)
    conditions = family("sharing")
    return record | {
        "sharing": _sharing(summary, conditions, family("crf")) if conditions else None
    }


def _verdicts(summary: Summary, result: Result) -> list[Record]:
    return [
        {"split": split, "against": summary.against(result).entry[-1]} | verdict.record()
        for split, verdict in result.verdicts.items()
    ]


def _system(summary: Summary, result: Result) -> Record:
    record = {key: result.test[key] for key in ("f1", "f1_sd", "precision", "recall")}
    record |= {f"{s}_f1": result.rows(s)[0]["f1"] for s in ("dev", "cv") if s in result.f1}
    if result.inner_recall is not None:
        record["inner_recall"] = result.inner_recall
    record["best_run"] = result.best_run
    record["runs"] = [
        {"split": split, "run": run, "f1": round(f1, 4)}
        for split, by_run in result.f1.items()
        for run, f1 in by_run.items()
    ]
    record |= {"scores": result.scores, "verdicts": _verdicts(summary, result)}
    for split, verdict in result.verdicts.items():
        prefix = "" if split == "test" else f"{split}_"
        record[f"{prefix}verdict"] = verdict.verdict
        record[f"{prefix}difference"] = round(verdict.difference, 4)
    return record


def _sharing(summary: Summary, conditions: Sequence[Result], alone: Sequence[Result]) -> Record:
    record: Record = {"a": None, "b": None, "verdict": {}, "verdicts": []}
    for corpus in sorted({each.system.corpus for each in conditions}):
        record[corpus] = {}
        for result in (each for each in conditions if each.system.corpus == corpus):
            name = result.system.entry[-1]
            record[corpus][name] = result.test_counts.record() | {"dev_f1": result.dev_f1}
            if test := result.mcnemar:
                against = summary.results[str(result.system.mcnemar_against)].system.entry[-1]
                record[corpus][name]["mcnemar"] = {"against": against, **asdict(test), "p": test.p}
            for verdict in _verdicts(summary, result):
                record["verdict"].setdefault(corpus, {})[name] = verdict["verdict"]
                record["verdicts"].append({"corpus": corpus, "condition": name} | verdict)
        best = best_of(each for each in (*alone, *conditions) if each.system.corpus == corpus)
        record[corpus]["best"] = best.system.entry[-1] if best in conditions else "org"
    record["verdicts"].sort(key=lambda each: (each["corpus"], each["condition"]))
    return record
