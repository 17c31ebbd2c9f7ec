from pathlib import Path

import pytest

from tagloom.core.errors import TagloomError
from tagloom.project.params import cautions, load_params

CORPUS = "corpus:\n  files: {train: params.yaml}\n"


def loaded(tmp_path, text):
    (tmp_path / "params.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_params(tmp_path / "params.yaml")


def test_a_variant_inherits_what_it_does_not_set(tmp_path):
    text = """
train: {learning_rate: 1e-5, hidden: 8}
variants:
  baseline:
  narrow: {train: {hidden: 4}}
  paper: {train: {recipe: paper}}
"""
    variants = loaded(tmp_path, CORPUS + text).variants
    assert (variants["baseline"].train.hidden, variants["baseline"].train.batch_size) == (8, 32)
    narrow, paper = variants["narrow"].train, variants["paper"].train
    assert (narrow.hidden, narrow.learning_rate) == (4, 1e-5)
    assert (paper.hidden, paper.learning_rate, paper.batch_size) == (256, 0.1, 256)


def test_a_variant_with_its_own_schedule_is_noticed(tmp_path):
    text = """
run: [baseline, wide, long]
variants: {baseline: {}, wide: {train: {hidden: 9}}, long: {train: {epochs: 99}}}
"""
    [caution] = cautions(loaded(tmp_path, CORPUS + text))
    assert caution.startswith("long trains for another length")


def test_folds_beside_a_dev_file_are_noticed(tmp_path):
    text = "corpus: {files: {train: params.yaml, dev: params.yaml}, split: {folds: 5}}"
    [caution] = cautions(params := loaded(tmp_path, text))
    assert caution.startswith("`corpus.files.dev` asks for a dev split")
    assert params.split_in_force.folds == 0


def test_a_change_to_the_papers_recipe_is_noticed(tmp_path):
    assert not list(cautions(loaded(tmp_path, CORPUS + "train: {recipe: paper}")))
    [caution] = cautions(loaded(tmp_path, CORPUS + "train: {recipe: paper, hidden: 8}"))
    assert "but for hidden" in caution


def test_the_papers_grid_is_a_preset(tmp_path):
    preset = Path(__file__).parents[2] / "presets/paper.yaml"
    params = loaded(tmp_path, CORPUS + preset.read_text())
    assert len({params.variants[name].views for name in params.run}) == 10
    assert {params.variants[name].train.batch_size for name in params.run} == {256}


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    windows = (CORPUS + "seeds: [4]\n").replace("\n", "\r\n").encode("utf-8-sig")
    assert loaded(tmp_path, windows).seeds == [4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "train:\n  learning_rte: 1",
            r"line 4: train.learning_rte: .*did you mean `learning_rate`",
        ),
        ("train:\n  learning_rate: fast", r"line 4: train.learning_rate: .*number.*'fast'"),
        ("train: {epochs: 0}", r"train.epochs: .*greater than 0"),
        ("train: {epochs: true}", r"`epochs` .*not true or false"),
        ("train:", r"line 3: train: expected keys"),
        ("evaluation: {match: loose}", r"evaluation.match: .*'exact', 'head' or 'overlap'"),
        (
            "variants:\n  a:\n    views: {metod: cycle}",
            r"line 5: variants.a.views.metod: .*`method`",
        ),
        ("variants:\n  a: {views: {f: {form: linear, a: 1, b: 0}}}", r"variants.a.views.f: f must"),
        ("variants:\n  a: {views: {f: {size: 9}}}", r"add `form`"),
        ("run: [basline]", r"line 3: run: .*did you mean `baseline`"),
        ("run: [a b]\nvariants: {a b: {}}", r"letters, digits"),
        ("run: [a]\nvariants: {a: {views: {other: joint}}}", r"needs a second corpus"),
        ("seeds: [1, 1]", r"repeated"),
        ("folds: 5", r"line 3: folds: delete this key.*`corpus.split.folds`"),
        ("other: {split: {folds: 1}}", r"2 or more"),
        ("other: {files: {train: gone.txt}}", r"other.files.train: gone.txt does not exist"),
        ("other: {split: {test_values: [2023-02-30]}}", r"quotation marks(.|\n)*line 3"),
        ("seeds: [1\nfolds: 2", r"not valid"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_fix(tmp_path, text, message):
    with pytest.raises(TagloomError, match=message):
        loaded(tmp_path, f"{CORPUS}{text}\n")
