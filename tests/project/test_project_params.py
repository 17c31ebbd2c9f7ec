from ruamel.yaml import YAML

from tagloom.core.installed import template_folder
from tagloom.project.project_params import edited, params_text

TEXT = """\
# Heading.

corpus:
  files:
    train: a
    dev: b
  language: auto  # a code

# About variants.
variants:
  one: {x: 1}

# About the rest.
rest: {y: 2}
"""


def load(text):
    return YAML(typ="safe").load(text)


def test_changes_merge_but_files_and_empty_mappings_replace():
    changes = {
        "corpus": {"files": {"train": "c"}, "language": "no"},
        "variants": {"two": {"x": 2}},
        "rest": {},
        "new": 1,
    }
    assert load(edited(TEXT, changes)) == changes | {"variants": {"one": {"x": 1}, "two": {"x": 2}}}


def test_comments_stay_beside_their_keys():
    text = edited(TEXT, {"corpus": {"language": "es"}, "variants": {"two": 2}})
    assert text.startswith("# Heading.\n\ncorpus:")
    assert "es    # a code" in text
    assert "  two: 2\n\n# About the rest.\nrest:" in text


def test_the_checkout_has_users_defaults_and_both_papers_chains():
    checkout = load((template_folder() / "params.yaml").read_text())
    users = load(params_text({"corpus": {"files": {"train": "x"}}}, own_corpus=True))
    assert checkout.pop("run") == [*users.pop("run"), "baseline", "cycle", "randpad"]
    assert checkout["other"]["files"] and checkout["sharing"]["enabled"]
    users["corpus"]["files"] = checkout["corpus"]["files"]
    assert checkout == users


def test_the_sample_runs_both_papers_chains():
    sample = load(params_text({}, own_corpus=False))
    assert {"cycle", "randpad"} < set(sample["run"])
    assert sample["other"]["files"] and sample["sharing"]["enabled"]


def test_there_are_folds_unless_a_dev_split_is_given():
    def plan(other, *splits):
        files = {"corpus": {"files": dict.fromkeys(splits, "x")}, "other": {"files": other}}
        params = load(params_text(files, own_corpus=True))
        return params["corpus"].get("split"), len(params["seeds"])

    assert plan({}, "train") == plan({"train": "y"}, "train", "test") == ({"folds": "auto"}, 1)
    assert plan({}, "train", "dev") == ({"folds": 0}, 1)
