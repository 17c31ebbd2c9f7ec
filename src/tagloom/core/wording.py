"""The English for the code of every `Message`, and for the terms that files hold.

The hash of a stage's code leaves this module out, so it must hold nothing but words.
"""

# Files hold these as they stand, and `tr` translates them where they are shown.
TERMS = (
    *("helps", "hurts", "cannot tell"),
    *("missing span", "spurious span", "wrong label", "wrong boundary"),
    *("document", "sentence", "duplicate", "near-duplicate", "other train"),
)

# Why a span was moved or left out. The code for a relation or an attribute starts with that word.
_SPAN_REASONS = dict(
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
    relation_lost_end="a relation to a span that is left out or missing",
    relation_repeated="a relation that repeats another",
    relation_not_held="a relation, which this format cannot hold",
    attribute_not_held="an attribute, which this format cannot hold",
    attribute_lost_span="an attribute of something that is no span",
)

# How a file was read or a corpus prepared, and what its owner should know.
_NOTICES = dict(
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
    other_tag_columns="There are also tags in column {numbers}, which were not read. To choose, "
    "use {option}; name several, parted by commas, to read them all.",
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
    passed_over="Relations that were not read, as Tagloom does not know their form: {relations:,}. "
    "Attributes: {attributes:,}. brat, Label Studio, doccano and Prodigy files are read whole.",
    unopened="The last {count:,} documents have no spans, and seem never to have been opened, so "
    "they count as not labelled. If a person has read them all, add {option}.",
    no_levels="No label has levels parted by /, so {option} changed nothing.",
    splits_pooled="The folder holds files named for different splits, such as {first} and "
    "{second}, and all were read as one. To keep them apart, name each split's file.",
    overruled="The corpus's own files have changed since `tagloom add`, and contradict what it "
    "took in for some documents ({count:,}), such as {example!r}. There your files count.",
    values_not_used="split.{split}_values is not used, as {path} is {split}.",
    split_without_spans="The {split} split has no spans, so its scores will mean nothing.",
    partly_checked="Nobody looked for {label} in {count:,} of the {total:,} training documents, so "
    "they say nothing about it. To check them for it, use `tagloom next` with --label.",
    split_filled="The corpus is so small that {split} drew no spans, so some text was moved "
    "there. It may move back when documents are added.",
    too_few_sentences="The corpus has too few different sentences with spans to fill train, dev "
    "and test. Label more documents, or name dev and test files in corpus.files. Of a batch from "
    "`tagloom next`, only the fifth that is drawn at random counts here.",
    too_few_values="The corpus has too few values of {key!r} with spans to fill train, dev and "
    "test. Label more documents, or name dev and test files in corpus.files.",
)

# What `tagloom check` finds.
_FINDINGS = dict(
    span_event="{text!r} ({label}): {reason}",
    disputed="{text!r} is {label} for {marked_by}, but not for {not_by}",
    out_of_reach="{text!r} ({label}) overlaps another span, or is cut by a word or sentence break",
    look_alike="{text!r} is {label!r}, much like {usual!r}",
    rare_label="{text!r} is {label}, which has only {count} training span(s)",
    labelled_differently="{text!r} is {label} here, but {usual} {times} time(s), as at {where}",
    usually_labelled="{text!r} has no span here, but is one {times} times, mostly {label}",
    long_span="{text!r} has {words} words; most {label} have up to {usual}",
    duplicate_across_splits="the {split} {unit} {text!r} is a {kind} of {where} in {other_split}",
    repeated_document="{text!r} repeats {where}",
    unlabelled="{text!r} is unlabelled, skipped or rejected",
    guessed="{text!r} has only a model's guesses",
)

# The heading and the advice for each kind of those findings.
_KINDS_OF_FINDING = {
    "people differ": "People differ ({count:,}). Settle each, and write the rule down for "
    "everyone who labels.",
    "span left out": "Span left out ({count:,}). It is not used. If it matters, relabel it as one "
    "stretch that overlaps none.",
    "detail left out": "Relation or attribute left out ({count:,}). It is not used. If it matters, "
    "put it on spans that are kept.",
    "span moved": "Span moved ({count:,}). It is used with its edges moved. Correct them if that "
    "changes its meaning.",
    "span out of reach": "Span out of reach ({count:,}). It is scored, but no tagger can find it "
    "exactly. Remove the overlap, put its edges at word breaks within one sentence, or score with "
    "head or overlap match.",
    "look-alike labels": "Look-alike labels ({count:,}). Spell them one way, or merge them with "
    "`tagloom relabel`.",
    "rare label": "Rare label ({count:,}). Label more of it, merge it into another with "
    "`tagloom relabel`, or leave it out of corpus.labels.",
    "labelled differently": "Labelled differently ({count:,}). Give each the usual label, unless "
    "its context makes it different.",
    "usually labelled": "Usually labelled ({count:,}). Add the span if it was missed.",
    "long span": "Long span ({count:,}). Check that it ends where it should.",
    "duplicate across splits": "Duplicate across splits ({count:,}). Remove one copy, or keep both "
    "in one split with corpus.split.by: text that was seen before makes scores too high.",
    "repeated document": "Repeated document ({count:,}). Remove one copy, or it counts twice.",
    "unlabelled document": "Unlabelled document ({count:,}). It is not used. Label it, or mark it "
    "as done with no spans.",
}

# Why a part of the pipeline is off, or uses less text than it was given.
_SWITCHED_OFF = dict(
    no_variants="`run` lists no variant",
    no_ballots="a fine-tuned variant tags its held-out text as it is trained",
    one_member="one tagger would have all the weight",
    needs_pos="The CRF was trained with `crf.pos: true`, on parts of speech from the corpus file, "
    "and new text has none. Set `crf.pos: false` in params.yaml and run `tagloom run` again.",
    disabled="`sharing.enabled` is false",
    no_second_corpus="there is no second corpus (`other.files`)",
    languages_differ="the corpora are in different languages ({a} and {b}). "
    "If that is wrong, set `corpus.language` and `other.language`",
    all_held_out="all of corpus {corpus}'s training text is in corpus {other}'s held-out text",
    some_held_out="{count} of corpus {corpus}'s training sentences are in corpus {other}'s "
    "held-out text. Sharing does not train on them; reports/sharing/leakage.csv will list them.",
    fast_off="The fast model is switched off. It needs `fast.enabled: true` in params.yaml, and a "
    "neural variant in `run`.",
    ensemble_off="The ensemble is switched off. It needs `ensemble.enabled: true` in params.yaml, "
    "and a neural variant in `run`.",
    teacher_is_fast="The best system needs no encoder, so there is no call for a medium model.",
    no_glossary="There is no glossary. Name one as `corpus.files.glossary` in params.yaml.",
)

# A verdict's advice, which is no more precise than the estimate behind it.
_SETTLE = "To settle a difference of {points:.1f} points would take "
_UNITS = {
    "document": "about {units:,} test documents",
    "block": "about {units:,} test blocks of sentences",
}
_SEEDS = {"seeds": "about {seeds} seeds", "many_seeds": "far more seeds"}
_VERDICT_ADVICE = dict(
    {f"needs_{code}": f"{_SETTLE}{text}." for code, text in (_UNITS | _SEEDS).items()}
    | {
        f"needs_{unit}_{seed}": f"{_SETTLE}{units} and {seeds}."
        for unit, units in _UNITS.items()
        for seed, seeds in _SEEDS.items()
    },
    too_few_document="The test documents are too few to judge. Label {units} or more.",
    too_few_block="The test blocks are too few to judge. Label {units} or more.",
    one_run="With one run of each, this does not cover the luck of training.",
)

# The evidence for an entry of the review list.
_EVIDENCE = dict(
    no_model_prefers="No held-out model prefers the suggestion by itself.",
    the_model_prefers="The held-out model prefers the suggestion.",
    one_model_prefers="1 of {total} held-out models prefers the suggestion.",
    models_prefer="{agreeing} of {total} held-out models prefer the suggestion.",
    views_disagree="Views disagree here: up to {share:.0%} were outvoted.",
    other_corpus_prefers="The other corpus's model prefers the suggestion.",
    labelled_once="The same phrase is labelled {label} in 1 other place.",
    labelled_often="The same phrase is labelled {label} in {count:,} other places.",
    unlabelled_once="The same phrase has no label in 1 other place.",
    unlabelled_often="The same phrase has no label in {count:,} other places.",
)

# Unlike a union, `dict` refuses a code that two groups share.
TEMPLATES = dict(
    **_SPAN_REASONS,
    **_NOTICES,
    **_FINDINGS,
    **_KINDS_OF_FINDING,
    **_SWITCHED_OFF,
    **_VERDICT_ADVICE,
    **_EVIDENCE,
)
