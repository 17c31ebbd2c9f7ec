"""A message is a code with values, which `str` words in the reader's language."""

import ast
import re

from scripts.catalogue import source_files
from tagloom.core.errors import as_key
from tagloom.core.messages import Message
from tagloom.core.translation import in_locale
from tagloom.core.wording import TEMPLATES

CODE_NAMES = ("code", "refusal", "reason")  # what the source calls a variable that holds one


def test_an_option_is_named_as_the_caller_names_it():
    notice = Message("unit_assumed", {"option": "offsets", "choice": "tokens"})
    assert str(notice).endswith("add --offsets tokens.")
    assert notice.worded(as_key).endswith("add `offsets: tokens`.")


def test_a_reason_may_be_several_codes():
    event = Message("span_event", {"text": "{fan}", "label": "Part", "reason": "trimmed+no_word"})
    assert str(event) == "'{fan}' (Part): white space at its edge was trimmed; covers no word"


def test_terms_are_translated_and_a_users_text_is_not():
    values = {"text": "document", "where": "a.txt:1", "split": "dev", "other_split": "train"}
    twin = Message("duplicate_across_splits", values | {"unit": "document", "kind": "duplicate"})
    with in_locale("ja"):
        assert str(twin).count("document") == 1 and "duplicate" not in str(twin)


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "arg", None)


def places_of_codes(nodes):
    """For each function or dataclass that takes a code, its place among the arguments."""
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            fields = [each.arg for each in (*node.args.posonlyargs, *node.args.args)]
        elif isinstance(node, ast.ClassDef):
            fields = [name_of(each.target) for each in node.body if isinstance(each, ast.AnnAssign)]
        else:
            continue
        arguments = (each for each in fields if each not in ("self", "cls"))
        yield from ((node.name, at) for at, each in enumerate(arguments) if each in CODE_NAMES)


def given_as_codes(nodes):
    places = dict(places_of_codes(nodes))
    for node in nodes:
        if isinstance(node, ast.Call) and (at := places.get(name_of(node.func))) is not None:
            yield from node.args[at : at + 1]
        elif isinstance(node, ast.keyword | ast.Assign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node
            if name_of(target) in CODE_NAMES:
                yield node.value


def patterns_of(node):
    """What an expression can be, as far as its own text shows. A code has no capitals."""
    if isinstance(node, ast.IfExp):
        return [*patterns_of(node.body), *patterns_of(node.orelse)]
    if isinstance(node, ast.JoinedStr):
        return ["".join(each.value if is_text(each) else ".*" for each in node.values)]
    return [re.escape(node.value)] if is_text(node) and node.value.islower() else []


def is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def test_every_code_in_the_source_has_a_template():
    nodes = [node for path in source_files() for node in ast.walk(ast.parse(path.read_bytes()))]
    used = {pattern for node in given_as_codes(nodes) for pattern in patterns_of(node)}
    assert {"one_run", "too_few_.*", "text_taken", "discontinuous", "long_span"} <= used
    codes = (code for each in used for code in each.split("+"))
    assert not [code for code in codes if not any(re.fullmatch(code, each) for each in TEMPLATES)]
