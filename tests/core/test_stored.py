import json

import pytest
from pydantic import BaseModel

from tagloom.core.errors import TagloomError
from tagloom.core.stored import StoredFormat


class Box(BaseModel):
    metres: int
    name: str


# Version 3 only added an optional field, so version 2 needs no step.
BOX = StoredFormat(
    4,
    "Buy another.",
    {
        1: lambda fields, path: fields | {"name": path.stem},
        3: lambda fields, path: {"metres": fields["cm"] // 100, "name": fields["name"]},
    },
)


def load(tmp_path, content):
    path = tmp_path / "box.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return BOX.load(path, Box.model_validate)


@pytest.mark.parametrize(
    "record",
    [
        {"version": 1, "cm": 200},
        {"version": 2, "cm": 200, "name": "box"},
        {"version": 3, "cm": 200, "name": "box"},
        BOX.stamped({"metres": 2, "name": "box"}),
    ],
)
def test_each_version_takes_the_steps_from_its_own_on(tmp_path, record):
    assert load(tmp_path, record) == Box(metres=2, name="box")


def test_a_newer_version_is_refused_before_its_fields_are_read(tmp_path):
    with pytest.raises(TagloomError, match=r"box.json: a newer.*version 5.*version 4. Upgrade"):
        load(tmp_path, {"version": 5})


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        *(({"version": each}, f"its version is {each!r}") for each in ("4", 0, True, None)),
        ([], "its version is None"),
        ('{"vers', "it is not valid JSON"),
        ({"version": 3}, "'cm' is missing"),
        ({"version": 4, "metres": 2}, "name: Field required"),
    ],
)
def test_damage_is_named_with_the_formats_own_advice(tmp_path, content, problem):
    with pytest.raises(TagloomError, match=f"box.json is damaged: {problem}. Buy another"):
        load(tmp_path, content)


def test_each_line_has_its_own_version(tmp_path):
    path = tmp_path / "boxes.jsonl"
    path.write_text('{"version": 1, "cm": 100}\n{"version": 4, "metres": 2, "name": "b"}\n')
    assert BOX.load_lines(path, dict) == [
        {"metres": 1, "name": "boxes"},
        {"metres": 2, "name": "b"},
    ]
