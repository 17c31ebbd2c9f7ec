"""The English for each code of the corpus package."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from tagloom.core.errors import Naming, Option, as_flag, filled
from tagloom.core.messages import Message, Wording
from tagloom.core.translation import tr, trn

_COLUMNS = re.compile(r"column ([\d,]+)")  # as public JSON names those with no heading

REASONS = Wording(
    trimmed="white space at its edge was trimmed",
    widened="widened to a whole multiword token",
    inside_token="an edge is not at an edge of the file's tokens",
    empty="empty or only white space",
    duplicate="duplicate of another span",
    discontinuous="discontinuous",
    no_label="it has no label",
    not_an_entity="its file says that it is no entity",
    phrase_not_found="its phrase is not in the text",
    stray_tag="its first tag does not open a span",
    other_text="it is in another text of the task",
    other_annotator="replaced by another annotator's spans",
    label_studio_skipped="skipped or rejected in Label Studio",
    label_studio_replaced="replaced by another annotation in Label Studio",
    prodigy_rejected="rejected in Prodigy",
    prodigy_document_rejected="its document was rejected or ignored in Prodigy",
    prodigy_binary="a yes-or-no answer in Prodigy does not label the whole text",
    prodigy_replaced="replaced by a later pass in Prodigy",
    label_not_chosen="label not chosen",
    repeated="repeats another span",
    overlap="overlaps a longer or earlier span",
    no_word="covers no word",
    past_slice="past max_sentences",
)

# By a finding's kind.
ADVICE = Wording(
    {
        "people differ": "Settle each, and write the rule down for everyone who labels.",
        "span left out": "It is not used. If it matters, relabel it as one stretch that overlaps "
        "none.",
        "span moved": "It is used with its edges moved. Correct them if that changes its meaning.",
        "span out of reach": "It is scored, but no tagger can find it exactly. Remove the overlap, "
        "put its edges at word breaks within one sentence, or score with head or overlap match.",
        "look-alike labels": "Spell them one way, or merge them with `tagloom relabel`.",
        "rare label": "Label more of it, merge it into another with `tagloom relabel`, "
        "or leave it out of corpus.labels.",
        "labelled differently": "Give each the usual label, unless its context makes it different.",
        "usually labelled": "Add the span if it was missed.",
        "long span": "Check that it ends where it should.",
        "duplicate across splits": "Remove one copy, or keep both in one split with "
        "corpus.split.by: text that was seen before makes scores too high.",
        "repeated document": "Remove one copy, or it counts twice.",
        "unlabelled document": "It is not used. Label it, or mark it as done with no spans.",
    }
)

HEADINGS = Wording({kind: kind.capitalize() for kind in ADVICE})

# By a span's outcome.
EVENTS = Wording({"moved": "{count:,} moved: {reason}", "left out": "{count:,} left out: {reason}"})

# The values that describe a duplicate. Other splits keep their names.
TERMS = Wording(
    {each: each for each in ("document", "sentence", "duplicate", "near-duplicate", "other train")}
)

FINDINGS = Wording(
    span_event="{text!r} ({label}): {reason}",
    disputed="{text!r} is {label} for {marked_by}, but not for {not_by}",
    out_of_reach="{text!r} ({label}) overlaps another span, or is cut by a word or sentence break",
    look_alike="{text!r} is {label!r}, much like {usual!r}",
    rare_label="{text!r} is {label}, which has only {count} training span(s)",
    labelled_differently="{text!r} is {label} here, but {usual} {times} time(s), as at {where}",
    usually_labelled="{text!r} has no span here, but is one {times} times, mostly {label}",
    long_span="{text!r} has {words} words; most {label} have up to {usual}",
    duplicate="the {split} {unit} {text!r} is a {kind} of {where} in {other_split}",
    repeated_document="{text!r} repeats {where}",
    unlabelled="{text!r} is unlabelled, skipped or rejected",
    guessed="{text!r} has only a model's guesses",
)

# How a file was read, and what its owner should know. `option` is a reading option's key, and
# `choice` the value to give it.
NOTICES = Wording(
    columns="words in column {words}, tags in column {tags}",
    tags_under="tags under {keys}",
    spans_under="text under {text}, spans under {keys}",
    text_under="text under {text}",
    label_columns="phrases under {labels}",
    notes_columns="These columns are kept as notes and are no labels, as they do not list phrases "
    "of the text: {names}.",
    sheet="sheet {name!r}",
    counting_excluded="offsets in {unit}, ends excluded",
    counting_included="offsets in {unit}, ends included",
    elements="a document for each {names}",
    files="{count:,} files",
    sentences_cut="The file marks no sentences, so they were cut after full stops and the like.",
    text_taken="The text was taken from {text!r}. To take another, use {option}.",
    title_rows="The table's header is on line {line}. The rows above it were passed over.",
    other_sheets="Only the sheet {name!r} was read, and not {others}. Choose with {option}.",
    other_files="Not read: {count:,} other files, such as {example}.",
    other_tags="There are also tags in {others}, which were not read. To choose, use {option}; "
    "name several, parted by commas, to read them all.",
    other_spans="There are also spans under {others}, which were not read. To take those instead, "
    "add {option}.",
    ends_assumed="Nothing in the file shows whether a span's last token is counted. If the spans "
    "above are a word out, add {option}.",
    unit_assumed=(
        "The offsets were taken for characters, but would fit the tokens too. If the spans "
        "above are wrong, add {option}."
    ),
    phrases_repeated="{count:,} phrases have no offsets and occur more than once in their text. "
    "Each occurrence was labelled.",
    annotators="The files are versions of the same texts, one for each annotator. They disagree "
    "on {count:,} texts, where the commonest version with spans was taken, or else the first. "
    "To take one annotator's work, name that file.",
    passes="{count:,} records were further passes over a text, and were merged with it.",
    ids_repeated="{count:,} ids were used twice, and were made distinct, as in {example}.",
    several_texts="A task has several labelled texts ({keys}), and each is a document. "
    "To take one, use {option}.",
    guesses="{count:,} documents hold only a model's guesses, so they count as not labelled. "
    "If a person has checked them all, add {option}.",
    predictions="{count:,} tasks have predictions and no annotation, so they count as not "
    "labelled.",
    copied_predictions="Some annotations were made from predictions in bulk, and nobody opened "
    "them, so they count as predictions. If a person has checked them all, add {option}.",
    passed_over="Only spans are read. Relations and events passed over: {relations:,}. "
    "Attributes passed over: {attributes:,}.",
    unopened="The last {count:,} documents have no spans, and seem never to have been opened, so "
    "they count as not labelled. If a person has read them all, add {option}.",
    no_levels="No label has levels parted by /, so {option} changed nothing.",
    splits_pooled="The folder holds files named for different splits, such as {first} and "
    "{second}, and all were read as one. To keep them apart, name each split's file.",
    overruled="The corpus's own files have changed since `tagloom add`, and contradict what it "
    "took in for some documents ({count:,}), such as {example!r}. There your files count.",
    values_not_used="split.{split}_values is not used, as {path} is {split}.",
    split_without_spans="The {split} split has no spans, so its scores will mean nothing.",
    split_filled="The corpus is so small that {split} drew no spans, so some text was moved "
    "there. It may move back when documents are added.",
    too_few_sentences="The corpus has too few different sentences with spans to fill train, dev "
    "and test. Label more documents, or name dev and test files in corpus.files. Of a batch from "
    "`tagloom next`, only the fifth that is drawn at random counts here.",
    too_few_values="The corpus has too few values of {key!r} with spans to fill train, dev and "
    "test. Label more documents, or name dev and test files in corpus.files.",
)


def reason_text(code: str) -> str:
    """A span that was moved and then left out has both codes, joined by +."""
    return "; ".join(tr(REASONS[each]) for each in code.split("+"))


def event_text(count: int, outcome: str, code: str) -> str:
    return tr(EVENTS[outcome], count=count, reason=reason_text(code))


def counted(count: int, noun: Literal["document", "span", "label"]) -> str:
    return {
        "document": trn("{count:,} document", "{count:,} documents", count),
        "span": trn("{count:,} span", "{count:,} spans", count),
        "label": trn("{count:,} label", "{count:,} labels", count),
    }[noun]


def duplicate_terms(values: Mapping[str, Any]) -> dict[str, Any]:
    terms = (key for key in ("unit", "kind", "other_split") if values[key] in TERMS)
    return {**values, **{key: tr(values[key]) for key in terms}}


def finding_text(message: Message) -> str:
    if message.code == "duplicate":
        message = Message(message.code, duplicate_terms(message.values))
    if code := message.values.get("reason"):
        message = Message(message.code, {**message.values, "reason": reason_text(code)})
    return FINDINGS(message)


def notice_text(message: Message, naming: Naming = as_flag) -> str:
    values = dict(message.values)
    if "option" in values:
        values["option"] = Option(values["option"], values.get("choice"))
    if message.code == "other_tags" and (found := _COLUMNS.fullmatch(values["others"])):
        values["others"] = tr("column {numbers}", numbers=found[1])
    return filled(tr(NOTICES[message.code]), values, naming)
