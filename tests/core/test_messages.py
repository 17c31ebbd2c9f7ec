"""A message is a code with values, which `str` words in the reader's language."""

from tagloom.core.errors import as_key
from tagloom.core.messages import Message
from tagloom.core.translation import in_locale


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
