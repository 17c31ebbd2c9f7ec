"""Corpus sharing on public corpora, through DVC.

    python -m benchmarks.sharing --corpora FOLDER [--results FOLDER] [SETTING ...]

Each result is kept as it arrives, and a setting that has one is not run again.
"""

import argparse
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from typing import Any

import psutil

from benchmarks.project import make_project, repro, summary_of
from benchmarks.pseudo import make_pseudo_corpora
from tagloom.core.files import read_json, write_json
from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.evaluation.summary import CLEAR_GAIN
from tagloom.formats.registry import read_corpus
from tagloom.models.sharing.conditions import CONDITIONS
from tagloom.models.sharing.corpora import corpora_by_fit
from tagloom.text.store import save_documents

Section = dict[str, Any]


def corpus(language: str, folder: str, names: str, **keys: Any) -> Section:
    """`names` are the train, dev and test files; a dash stands for a split that is not given."""
    given = zip(("train", "dev", "test"), names.split(), strict=False)
    files = {split: f"{folder}/{name}" for split, name in given if name != "-"}
    return {"files": files, "language": language, **keys}


SPANISH = corpus("es", "conll2002", "esp.train esp.testa esp.testb")
DUTCH = corpus("nl", "conll2002", "ned.train ned.testa ned.testb")
CONLL2003 = corpus("en", "conll2003", "eng.train eng.testa eng.testb")
IEER = corpus("en", "ieer", "train.conll dev.conll test.conll")
SMALL = {
    "wikigold": corpus("en", "wikigold", "wikigold.conll.txt"),
    "sec_filings": corpus("en", "sec_filings", "FIN5.txt - FIN3.txt"),
    "wnut17": corpus(
        "en", "wnut17", "wnut17train.conll emerging.dev.conll emerging.test.annotated"
    ),
}
SLICE = {"max_sentences": {"train": 3000}}


@dataclass(frozen=True)
class Setting:
    a: Section
    b: Section | str  # a second corpus, or the recipe that makes two pseudo corpora of the first
    crf: Section = field(default_factory=dict)
    matches: tuple[str, ...] = ("exact",)


SETTINGS = {
    **{
        f"{name}-{recipe}": Setting(section, recipe, {"pos": True})
        for recipe in ("biased", "detailed")
        for name, section in (("ned", DUTCH), ("esp", SPANISH))
    },
    **{name: Setting(s, CONLL2003, {"pos": name == "sec_filings"}) for name, s in SMALL.items()},
    "ja_car_recall": Setting(
        corpus("ja", "ja_car_recall/causal", "train dev test"),
        corpus("ja", "ja_car_recall", "parts"),
        matches=("exact", "head"),
    ),
    "meddocan": Setting(corpus("es", "meddocan", "train dev test", **SLICE), SPANISH | SLICE),
    **{
        f"ieer-{name}": Setting(CONLL2003, IEER, {"learner": name}) for name in ("ap", "pa", "arow")
    },
    "ned-biased-lbfgs": Setting(DUTCH, "biased", {"pos": True, "learner": "lbfgs"}),
}

# Aramaki's tables 2 and 3: ORG, TRANS and TRANS+.
PAPER = {
    "ned-biased": {"a": (0.742, 0.747, 0.751), "b": (0.747, 0.756, 0.758)},
    "esp-biased": {"a": (0.745, 0.760, 0.769), "b": (0.738, 0.743, 0.746)},
    "ned-detailed": {"a": (0.712, 0.714, 0.718), "b": (0.895, 0.901, 0.905)},
    "esp-detailed": {"a": (0.737, 0.745, 0.748), "b": (0.907, 0.915, 0.918)},
}


def corpus_sections(setting: Setting, corpora: Path, project: Path) -> list[Section]:
    def placed(section: Section) -> Section:
        return section | {"files": {s: str(corpora / f) for s, f in section["files"].items()}}

    if not isinstance(setting.b, str):
        return [placed(setting.a), placed(setting.b)]
    files = placed(setting.a)["files"]
    whole = {split: read_corpus(Path(file)).documents for split, file in files.items()}
    sections = []
    for side, splits in make_pseudo_corpora(whole, setting.b).items():
        names = {split: f"data/pseudo-{side}-{split}.jsonl" for split in splits}
        for split, documents in splits.items():
            save_documents(project / names[split], documents)
        sections.append(setting.a | {"files": names})
    return sections


@contextmanager
def measured() -> Iterator[dict[str, float]]:
    """CPU seconds and peak memory of all the processes under this one, sampled twice a second.

    Fits are not children of a process that waits for them, so `getrusage` would miss them.
    """
    usage, seconds, done = {"peak_gb": 0.0}, {}, threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            resident = 0
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    seconds[process] = sum(process.cpu_times()[:2])
                    resident += process.memory_info().rss
            usage["peak_gb"] = max(usage["peak_gb"], resident / 1e9)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield usage
    finally:
        done.set()
        watcher.join()
        usage["cpu_seconds"] = sum(seconds.values())


def with_best(scores: Section, side: str) -> Section | None:
    """A side's conditions, and the one that dev chooses, by the rule that chooses a saved CRF."""
    if not (conditions := scores["sharing"].get(side)):
        return None
    alone = scores["crf"] if side == "a" else conditions["org"]
    dev = {"org": alone.get("dev_f1", 0)}
    dev |= {
        name: conditions[name].get("dev_f1", 0) - CLEAR_GAIN for name in ("trans", "trans_plus")
    }
    return {**conditions, "best": max(dev, key=dev.__getitem__)}


def run_setting(setting: Setting, corpora: Path, project: Path) -> dict[str, Any]:
    a, b = corpus_sections(setting, corpora, project)
    result: dict[str, Any] = {"scores": {}}
    for match in setting.matches:
        sections = {"crf": setting.crf, "sharing": {}, "evaluation": {"match": match}}
        make_project(project, corpus=a, other=b, run=[], **sections)
        with measured() as usage:
            usage["wall_seconds"] = repro(project, "summary", "share_evaluate")
        result.setdefault("usage", usage)
        result["scores"][match] = {side: with_best(summary_of(project), side) for side in "ab"}
    layout = Layout(project)
    *_, final = corpora_by_fit(Prepared(layout.corpus), Prepared(layout.other)).values()
    labels = read_json(project / "reports/sharing/labels.json")
    return result | {
        "leaks": {side: len(each.leaks) for side, each in final.items()},
        "adopted": [row["joint"] for row in labels if row["adopted"]],
        "sizes": {s: read_json(project / f"out/corpus/{s}/info.json")["sizes"] for s in "ab"},
    }


def _figure(value: float) -> str:
    return f"{value:.3f}".removeprefix("0")


def _cell(scores: dict[str, Any] | None) -> str:
    if scores is None:
        return ""
    test = scores.get("mcnemar", {"p": 1, "better": 0, "worse": 0})
    sign = "+" if test["better"] > test["worse"] else "−"
    return _figure(scores["f1"]) + sign * sum(test["p"] < level for level in (0.1, 0.05, 0.01))


def print_tables(results: dict[str, Any]) -> None:
    print("| setting | corpus | ORG | TRANS | TRANS+ | CONCAT | ORACLE | best | paper |")
    print("|---" * 9 + "|")
    gains: dict[tuple[str, str], dict[str, float]] = {}
    for name, result in results.items():
        for match, sides in result["scores"].items():
            title = name if match == "exact" else f"{name}, {match} match"
            for side, scores in ((side, scores) for side, scores in sides.items() if scores):
                paper = PAPER.get(name.removesuffix("-lbfgs"), {}).get(side, ())
                cells = [title, side.upper(), *(_cell(scores.get(c)) for c in CONDITIONS)]
                print(
                    "|", " | ".join([*cells, scores["best"], " / ".join(map(_figure, paper))]), "|"
                )
                gains[title, side] = {
                    key: 100 * (scores[condition]["f1"] - scores["org"]["f1"])
                    for key, condition in (("TRANS+", "trans_plus"), ("best", scores["best"]))
                }
    print()
    groups = {
        "pseudo corpora": [g for (name, _), g in gains.items() if name in PAPER],
        "small corpora": [g for (name, side), g in gains.items() if name in SMALL and side == "a"],
        "real pairs": [g for (name, _), g in gains.items() if name[:3] not in ("ned", "esp")],
    }
    for group, members in groups.items():
        for key in ("TRANS+", "best") if members else ():
            points = [each[key] for each in members]
            print(
                f"{group}, {key} less ORG: above in {sum(p > 0 for p in points)} of {len(points)},"
                f" mean {mean(points):+.2f}, least {min(points):+.2f}"
            )
    print(
        "\n| setting | wall s | CPU s | peak GB | sentences kept out, A / B |\n" + "|---" * 5 + "|"
    )
    for name, result in results.items():
        usage, leaks = result["usage"], result["leaks"]
        print(
            f"| {name} | {usage['wall_seconds']:.0f} | {usage['cpu_seconds']:.0f}"
            f" | {usage['peak_gb']:.1f} | {leaks['a']} / {leaks['b']} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--results", type=Path, help="keeps the results, to go on from later")
    parser.add_argument("settings", nargs="*", help=f"all by default: {', '.join(SETTINGS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.settings) - set(SETTINGS):
        parser.error(f"no setting is called {min(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        files = {name: (arguments.results or Path(scratch)) / f"{name}.json" for name in SETTINGS}
        for name in arguments.settings or SETTINGS:
            if not files[name].exists():
                with tempfile.TemporaryDirectory() as project:
                    result = run_setting(SETTINGS[name], arguments.corpora.resolve(), Path(project))
                write_json(files[name], result)
        print_tables({name: read_json(file) for name, file in files.items() if file.exists()})


if __name__ == "__main__":
    main()
