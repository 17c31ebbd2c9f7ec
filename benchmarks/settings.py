"""The named settings of the accuracy benchmark, as parts of params.yaml."""

from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from benchmarks.project import CHECKOUT

UNCASED = "google-bert/bert-base-uncased"
ROBERTA = "FacebookAI/roberta-base"
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"

FILES = {
    "conll2003": {"train": "eng.train", "dev": "eng.testa", "test": "eng.testb"},
    "wnut17": {
        "train": "wnut17train.conll",
        "dev": "emerging.dev.conll",
        "test": "emerging.test.annotated",
    },
    "ja_car_recall": {split: f"causal/{split}" for split in ("train", "dev", "test")},
    "ncbi_disease": {"train": "train.tsv", "dev": "devel.tsv", "test": "test.tsv"},
    "work_orders": {split: f"{split}.txt" for split in ("train", "dev", "test")},
    "ja_gsd": {split: f"{split}.bio" for split in ("train", "dev", "test")},
    "genia": {"train": "dev.jsonlines", "test": "test.jsonlines"},
    "germeval": {"train": "de_news_dev.tsv", "test": "de_news_test.tsv"},
    "wikigold": {"train": "wikigold.conll.txt"},
    "sec_filings": {"train": "FIN5.txt", "test": "FIN3.txt"},
    "meddocan": {split: split for split in ("train", "dev", "test")},
}
SMALL = ("conll2003", "wnut17", "ncbi_disease", "work_orders", "ja_car_recall", "ja_gsd")
# What the probe chooses for each.
ENCODERS = dict.fromkeys(FILES, ROBERTA) | {"work_orders": UNCASED}
ENCODERS |= dict.fromkeys(("ja_car_recall", "ja_gsd", "germeval", "meddocan"), MULTILINGUAL)
CYCLE = {"method": "cycle", "n_aug": 3, "f": {"form": "linear", "a": 2, "b": 1}}
CONTEXT = {"method": "context", "n_aug": 3}
VARIANTS: dict[str, Any] = {
    "baseline": {},
    "cycle": {"views": CYCLE},
    "cycle_reuse": {"views": CYCLE | {"vectors": "reuse"}},
    "randpad": {"views": {"method": "randpad", "n_aug": 3}},
    "randpad_x5": {"views": {"method": "randpad", "n_aug": 5}},
    "context": {"views": CONTEXT},
    "context_spelling": {"views": CONTEXT, "train": {"spelling": True}},
    "mention": {"views": {"method": "mention", "n_aug": 3}},
    "tuned_half": {
        "views": CONTEXT,
        "encoder": {"tune_layers": 6},
        "train": {"dropout": 0.2, "epochs": 3},
    },
    **{name: {"views": {"other": name}} for name in ("joint", "summed", "heads")},
}


def named_settings(corpora: Path) -> dict[str, dict[str, Any]]:
    def corpus(name: str, *sentences: int) -> dict[str, Any]:
        files = {split: str(corpora / name / file) for split, file in FILES[name].items()}
        limits = dict(zip(("train", "dev", "test"), sentences, strict=False))
        return {"files": files, "max_sentences": limits}

    def setting(data: dict[str, Any], encoder: str, *beside: str, **more: Any) -> dict[str, Any]:
        return {
            "corpus": data,
            "other": {"files": {}},
            "encoder": {"name": encoder},
            "train": {},
            "variants": VARIANTS,
            "run": ["baseline", *beside],
            "seeds": [1, 2, 3],
        } | more

    with_conll = {"other": corpus("conll2003", 3000, 500, 500)}
    preset = YAML(typ="safe").load(CHECKOUT / "presets/paper.yaml")
    grid = {"run": preset["run"], "variants": preset["variants"]}
    ja_slice = corpus("ja_car_recall", 500, 150, 300)
    return {
        "conll2003-grid": setting(corpus("conll2003", 500, 300, 500), UNCASED) | grid,
        "ja_car_recall-grid": setting(ja_slice, MULTILINGUAL) | grid,
        "conll2003": setting(corpus("conll2003"), UNCASED, seeds=[1]),
        "conll2003-views": setting(corpus("conll2003"), UNCASED, "context_spelling", "randpad_x5"),
        "conll2003-roberta": setting(corpus("conll2003"), ROBERTA, run=["tuned_half"]),
        "wnut17": setting(corpus("wnut17"), UNCASED, seeds=[1]),
        "conll2003-500": setting(corpus("conll2003", 500, 500, 1500), UNCASED, "mention"),
        **{
            f"{name}-shared": setting(
                corpus(name), UNCASED, "joint", "summed", "heads", **with_conll
            )
            for name in ("wikigold", "sec_filings", "wnut17")
        },
    }
