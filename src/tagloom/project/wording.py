"""pydantic's commonest complaints, by their type. It words them only in English."""

from collections.abc import Mapping
from typing import Any

from tagloom.core.messages import Message, Wording
from tagloom.core.translation import ENGLISH, current_locale

COMPLAINTS = Wording(
    dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "Input should be a valid integer")
    | dict.fromkeys(("float_type", "float_parsing"), "Input should be a valid number")
    | dict.fromkeys(("bool_type", "bool_parsing"), "Input should be a valid boolean")
    | dict.fromkeys(("list_type", "tuple_type"), "Input should be a valid list"),
    missing="Field required",
    string_type="Input should be a valid string",
    dict_type="Input should be a valid dictionary",
    finite_number="Input should be a finite number",
    literal_error="Input should be {expected}",
    union_tag_invalid="{discriminator} should be one of {expected_tags}",
    greater_than="Input should be greater than {gt:g}",
    greater_than_equal="Input should be greater than or equal to {ge:g}",
    less_than="Input should be less than {lt:g}",
    less_than_equal="Input should be less than or equal to {le:g}",
    too_short="List should have at least {min_length} item(s)",
    string_too_short="String should have at least {min_length} character(s)",
)


def validation_text(error: Mapping[str, Any]) -> str:
    if current_locale() == ENGLISH or error["type"] not in COMPLAINTS:
        return str(error["msg"]).removeprefix("Value error, ")
    values = dict(error.get("ctx", {}))
    if "expected" in values:
        values["expected"] = values["expected"].replace("' or '", "', '")
    return COMPLAINTS(Message(error["type"], values))
