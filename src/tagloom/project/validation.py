"""Translates pydantic's commonest complaints, which it words only in English."""

from collections.abc import Mapping
from typing import Any

from tagloom.core.translation import ENGLISH, current_locale, marked, tr

_BY_TYPE = {
    **dict.fromkeys(
        ("int_type", "int_parsing", "int_from_float"), marked("Input should be a valid integer")
    ),
    **dict.fromkeys(("float_type", "float_parsing"), marked("Input should be a valid number")),
    **dict.fromkeys(("bool_type", "bool_parsing"), marked("Input should be a valid boolean")),
    **dict.fromkeys(("list_type", "tuple_type"), marked("Input should be a valid list")),
    "missing": marked("Field required"),
    "string_type": marked("Input should be a valid string"),
    "dict_type": marked("Input should be a valid dictionary"),
    "finite_number": marked("Input should be a finite number"),
    "literal_error": marked("Input should be {expected}"),
    "union_tag_invalid": marked("{discriminator} should be one of {expected_tags}"),
    "greater_than": marked("Input should be greater than {gt:g}"),
    "greater_than_equal": marked("Input should be greater than or equal to {ge:g}"),
    "less_than": marked("Input should be less than {lt:g}"),
    "less_than_equal": marked("Input should be less than or equal to {le:g}"),
    "too_short": marked("List should have at least {min_length} item(s)"),
    "string_too_short": marked("String should have at least {min_length} character(s)"),
}


def validation_text(error: Mapping[str, Any]) -> str:
    if current_locale() == ENGLISH or error["type"] not in _BY_TYPE:
        return str(error["msg"]).removeprefix("Value error, ")
    values = dict(error.get("ctx", {}))
    if "expected" in values:
        values["expected"] = values["expected"].replace("' or '", "', '")
    return tr(_BY_TYPE[error["type"]], **values)
