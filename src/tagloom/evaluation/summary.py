"""Every system's scores and verdicts, as reports/summary.json holds them.

DVC makes a column of each number in a mapping and passes over lists. So headline figures are
keys, and the full tables are lists, which keeps `dvc exp show` readable.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from tagloom.evaluation.bootstrap import MEASURES, f1_of, intervals, measures
from tagloom.evaluation.system import GOLD, SplitCounts, SystemScores
from tagloom.evaluation.verdict import Verdict, judge

FORMAT_VERSION = 1
BASELINE = "baseline"
CRF = "crf"
ORG = "org"
_SPLIT_NAMES = {"test": "test", "dev": "dev", "train": "cv"}

Record = dict[str, Any]


def summarise(
    variants: Mapping[str, SystemScores],
    crf: SystemScores,
    sharing: Record | None = None,
    conditions: Mapping[str, Mapping[str, SystemScores]] | None = None,
) -> Record:
    """`conditions` holds the sharing chain's scores by corpus and condition."""
    records = {name: system_record(system) for name, system in variants.items()}
    for split in ("test", "train"):
        pairs = dict(_pairs(variants, BASELINE, split))
        for name, verdict in judge(pairs).items():
            prefix = "cv_" if split == "train" else ""
            records[name][f"{prefix}verdict"] = verdict.verdict
            records[name][f"{prefix}difference"] = round(verdict.difference, 4)
            records[name]["verdicts"].append(_verdict_record(verdict, BASELINE, split))
    if sharing is not None:
        sharing = sharing | _sharing_verdicts(conditions or {})
    # A tie goes to the baseline, which is the cheapest to run.
    best = max(variants, key=lambda name: (_dev_f1(variants[name]), name == BASELINE), default=CRF)
    return {
        "version": FORMAT_VERSION,
        "match": crf.match,
        "best": best,
        "variants": records,
        "crf": system_record(crf),
        "sharing": sharing,
    }


def system_record(system: SystemScores) -> Record:
    rows = [row for split in _SPLIT_NAMES if split in system.splits for row in _rows(system, split)]
    overall = {row["split"]: row for row in rows if row["label"] is None}
    dev = system.splits["dev"]
    record = {key: overall["test"][key] for key in ("f1", "f1_sd", "precision", "recall")}
    record |= {f"{split}_f1": overall[split]["f1"] for split in ("dev", "cv") if split in overall}
    record["best_run"] = dev.runs[int(_run_f1(dev).argmax())]
    record["runs"] = [
        {"split": _SPLIT_NAMES[split], "run": run, "f1": round(float(f1), 4)}
        for split, held in system.splits.items()
        for run, f1 in zip(held.runs, _run_f1(held), strict=True)
    ]
    return record | {"scores": rows, "verdicts": []}


def _run_f1(held: SplitCounts) -> Any:
    return f1_of(held.totals.sum(axis=1))


def _dev_f1(system: SystemScores) -> float:
    return float(_run_f1(system.splits["dev"]).mean())


def _rows(system: SystemScores, split: str) -> Iterator[Record]:
    """A row for all labels together, whose label is None, then one for each label."""
    held = system.splits[split]
    counts = np.concatenate([held.totals[:, :, None], held.counts], axis=2)
    totals = counts.sum(axis=1)  # (runs, 1 + labels, 3)
    by_run = measures(totals)
    spread = by_run.std(axis=0, ddof=1) if len(by_run) > 1 else None
    low, high = intervals(counts)
    columns = {"": by_run.mean(axis=0), "_sd": spread, "_low": low, "_high": high}
    for index, label in enumerate([None, *system.labels]):
        if label is None or totals[:, index].any():
            yield {
                "split": _SPLIT_NAMES[split],
                "label": label,
                "gold": int(totals[0, index, GOLD]),
            } | {
                measure + suffix: None if values is None else round(float(values[index, at]), 4)
                for at, measure in enumerate(MEASURES)
                for suffix, values in columns.items()
            }


def _pairs(
    systems: Mapping[str, SystemScores], base: str, split: str
) -> Iterator[tuple[str, tuple[SplitCounts, SplitCounts]]]:
    held = {name: each.splits[split] for name, each in systems.items() if split in each.splits}
    if base in held:
        yield from ((name, (held[base], counts)) for name, counts in held.items() if name != base)


def _verdict_record(verdict: Verdict, against: str, split: str) -> Record:
    return {"split": _SPLIT_NAMES[split], "against": against} | verdict.record()


def _sharing_verdicts(conditions: Mapping[str, Mapping[str, SystemScores]]) -> Record:
    pairs = {
        (corpus, name): pair
        for corpus, systems in conditions.items()
        for name, pair in _pairs(systems, ORG, "test")
    }
    words: dict[str, dict[str, str]] = {}
    records = []
    for (corpus, name), verdict in judge(pairs).items():
        words.setdefault(corpus, {})[name] = verdict.verdict
        records.append(
            {"corpus": corpus, "condition": name} | _verdict_record(verdict, ORG, "test")
        )
    return {"verdict": words, "verdicts": records}


def summary_lines(summary: Record) -> Iterator[str]:
    """The summary for a person to read."""
    systems = summary["variants"] | {CRF: summary["crf"]}
    width = max(len(name) for name in ("system", *systems))
    yield f"{'system':{width}}  dev F  test F ({summary['match']} match)"
    for name, each in systems.items():
        spread = "" if each["f1_sd"] is None else f" ± {100 * each['f1_sd']:.1f}"
        yield f"{name:{width}}  {100 * each['dev_f1']:5.1f}  {100 * each['f1']:5.1f}{spread}"
    yield f"Best on dev: {summary['best']}"
    for name, each in summary["variants"].items():
        yield from (_verdict_line(name, verdict) for verdict in each["verdicts"])
    if summary["variants"] and BASELINE not in summary["variants"]:
        yield f"There are no verdicts on variants, because `run` does not list {BASELINE}."
    for verdict in (summary["sharing"] or {}).get("verdicts", ()):
        yield _verdict_line(f"{verdict['condition']} (corpus {verdict['corpus']})", verdict)


def _verdict_line(name: str, record: Record) -> str:
    verdict = Verdict(**{key: record[key] for key in Verdict.__dataclass_fields__})
    return f"{name} against {record['against']} on {record['split']}, {verdict}"
