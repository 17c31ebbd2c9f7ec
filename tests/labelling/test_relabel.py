"""Labels that are renamed, merged, misspelt or mapped."""

from pathlib import Path

import pytest

from tagloom.core.errors import TagloomError
from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tests.labelling.conftest import OWN
from tests.labelling.work import by_id, command, edit, labelled, marked, phrases, rows_of, saved
from tests.projects import run_here, set_params

pytestmark = pytest.mark.usefixtures("project")
X = {"checked": "x"}


def trained():
    run_here(Layout(Path.cwd()), "fingerprint", "settings", "read", "prepare")
    documents = Prepared(Layout().corpus).split("train")
    return {phrase for document in documents for phrase in phrases(document)}


@pytest.mark.parametrize("label", ["PART", "Ｐａｒｔ", "Parts"])
def test_a_misspelt_label_is_noticed_and_one_command_merges_it(label):
    name = saved("new.jsonl", marked("n", "A belt", **{label: "belt"}))
    with pytest.raises(TagloomError, match="Nothing was added"):
        command("add", name)
    assert f"tagloom relabel {label} Part" in command("add", name, "--yes")
    assert f"Merged {label} into Part" in command("relabel", label, "Part")
    assert trained() == {("Fan", "Part"), ("belt", "Part")}


def test_a_column_that_was_renamed_is_noticed():
    command("next", "b.csv", "--count", 2)
    edit("b.csv", *[X | {"Component": "Drain valve"}] * 2, without=["Part"])
    with pytest.raises(TagloomError, match="Nothing was added"):
        command("add", "b.csv")
    command("relabel", "Part", "Component")
    assert "Check this" not in command("add", "b.csv")
    assert trained() == {("Fan", "Component"), ("Drain valve", "Component")}


def test_renaming_reaches_what_was_added_what_is_out_and_the_chosen_labels():
    set_params(Path(), corpus={"labels": ["Part", "Site"]})
    command("add", saved("a.jsonl", marked(1, OWN[1].text, Part="Fan 1", Site="stuck")))
    command("relabel", "Part", "Item")
    command("next", "b.csv", "--count", 1)
    assert rows_of("b.csv")[0]["Item"] == "Drain valve"
    for old, new in (("Item", "Gear"), ("Site", "Part"), ("Part", "Place")):
        command("relabel", old, new)
    command("add", edit("b.csv", X))
    assert phrases(by_id(1)) == [("Fan 1", "Gear"), ("stuck", "Place")]
    assert trained() == {(each, "Gear") for each in ("Fan", "Fan 1", "Drain valve")} | {
        ("stuck", "Place")
    }
    with pytest.raises(TagloomError, match=r"no label 'Part'\. Its labels are: 'Gear', 'Place'"):
        command("relabel", "Part", "Thing")


def test_a_label_is_mapped_once():
    saved("data/train.jsonl", *(marked(d.id, d.text, Part="Fan", Trouble="stuck") for d in OWN))
    set_params(Path(), corpus={"label_map": {"Part": "Equipment", "Trouble": "Part"}})
    Path("data/glossary.csv").write_text("term,label\nnothing,Equipment\n")
    command("next", "b.csv", "--count", 1)
    command("add", edit("b.csv", X | {"Equipment": "Drain valve", "Part": "leaked"}))
    command("add", saved("raw.jsonl", marked("n", "A belt tore", Part="belt", Trouble="tore")))
    assert len(labelled()) == 32
    assert trained() == {
        *((each, "Equipment") for each in ("Fan", "Drain valve", "belt")),
        *((each, "Part") for each in ("stuck", "leaked", "tore")),
    }
