"""Reads Label Studio's JSON, JSON-MIN and CSV exports, and the files that it syncs to storage."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import Any, NamedTuple

from tagloom.core.errors import TagloomError
from tagloom.core.messages import Message
from tagloom.core.translation import tr
from tagloom.formats.containers.key_paths import paths_in
from tagloom.formats.containers.records import KEPT_ID, LINKED, Record, Records
from tagloom.formats.mapping.builder import DocumentBuilder, json_mark, record_builder
from tagloom.formats.mapping.offsets import Mark
from tagloom.formats.mapping.text_choice import candidates_in, sure_text
from tagloom.formats.reading import Reading
from tagloom.formats.tools.label_studio_details import attributes_of, relations_of
from tagloom.formats.tools.signatures import holds_regions
from tagloom.text.document import Document, Relation

MIN_KEYS = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")
_UNITS = ("code-points", "utf-16")  # older releases count UTF-16
_UNREAD_KINDS = {"hypertextlabels": "HyperText", "paragraphlabels": "Paragraphs"}
_DETAILS = frozenset({"choices", "rating", "number", "datetime"})
_REGION_NAMES = ("to_name", "from_name", "id")
_SAMPLED_TASKS = 50
_OUR_REGION = re.compile(r"span\d+")


class Region(NamedTuple):
    text: str  # the name of the text that it is in
    value: Mapping[str, Any]
    control: str  # the name of the tag that made it
    id: str | None = None


@dataclass(frozen=True, slots=True)
class _Annotation:
    marks: dict[str, list[Mark]]  # by the name that the labelling setup gives their text
    cancelled: bool = False
    rank: tuple[bool, str] = (False, "")  # ground truth first, then the latest
    who: str = ""
    is_copied: bool = False  # from a prediction, in bulk, with nobody opening the task
    relations: Sequence[Relation] = ()


@dataclass(frozen=True, slots=True)
class _Task:
    data: Record
    annotations: list[_Annotation]
    predictions: Sequence[Record] = ()
    created: str = ""  # which tells this task from another import of the same text
    is_a_row: bool = False  # of JSON-MIN or CSV, which leave relations out


def _is_detail(value: Mapping[str, Any]) -> bool:
    """A region's Choices or TextArea repeats its offsets, and is no span of its own."""
    return not _DETAILS.isdisjoint(value) or isinstance(value.get("text"), list)


def _labels(record: Record, value: Mapping[str, Any]) -> list[Any]:
    region = record.part(value, tr("a region"))
    paths = region.items("taxonomy")
    levels = ["/".join(map(str, path)) if isinstance(path, list) else path for path in paths]
    return region.items("labels") or levels


def _is_region(result: object) -> bool:
    return isinstance(result, dict) and result.get("type") != "relation"


def _is_as_imported(annotation: Record) -> bool:
    """Whether Tagloom wrote it, and nobody has saved it since.

    Label Studio marks what it imports as the ground truth by itself, unless the file forbids it.
    """
    names = [str(each.get("id")) for each in annotation.items("result") if _is_region(each)]
    return annotation.fields.get("lead_time", 0) is None and all(map(_OUR_REGION.fullmatch, names))


def _annotation(
    record: Record, regions: Sequence[Region], relations: Sequence[Relation] = ()
) -> _Annotation:
    spans = [region for region in regions if "start" in region.value]  # not so a text's class

    def place(name: str, value: Mapping[str, Any]) -> tuple[str, ...]:
        """A row names the control that made a region, and not its text."""
        return name if "result" in record.fields else "", str(value["start"]), str(value.get("end"))

    labelled = {place(each.text, each.value) for each in spans if each.value.get("labels")}
    attributes: dict[object, dict[str, Any]] = defaultdict(dict)
    for name, value, control, identity in spans:
        if _is_detail(value):
            attributes[identity or place(name, value)] |= attributes_of(control, value)
    marks = defaultdict(list)
    for name, value, _, identity in spans:
        if kind := next((_UNREAD_KINDS[key] for key in value if key in _UNREAD_KINDS), None):
            raise record.error(
                tr(
                    "{kind} tasks are not read, as their offsets do not count in one plain text. "
                    "Label the text in a project with a <Text> tag.",
                    kind=kind,
                )
            )
        if _is_detail(value) or ("labels" not in value and place(name, value) in labelled):
            continue
        labels = _labels(record, value)
        for label in labels or ["?"]:
            refusal = None if labels else "no_label"
            mark = json_mark(record, {**value, "label": label}, refusal)
            own = attributes.get(identity or place(name, value), {})
            marks[name].append(replace(mark, id=identity, attributes=own))
    fields = record.fields
    cancelled = fields.get("was_cancelled") or fields.get("skipped")
    time = fields.get("updated_at") or fields.get("created_at") or ""
    rejected = fields.get("last_action") == "rejected"  # by a reviewer
    rank = (bool(fields.get("ground_truth")) and not _is_as_imported(record), str(time))
    is_copied = bool(fields.get("parent_prediction")) and fields.get("lead_time", 0) is None
    who = fields.get("completed_by", fields.get("annotator", ""))
    who = who.get("email", who.get("id")) if isinstance(who, dict) else who
    return _Annotation(marks, bool(cancelled or rejected), rank, str(who), is_copied, relations)


def _full_annotation(record: Record) -> _Annotation:
    regions: list[Region] = []
    for result in record.parts("result"):
        value = result.part(result.fields.get("value", {}), '"value"').fields
        text, control, name = (str(result.fields.get(key, "")) for key in _REGION_NAMES)
        value = {"score": result.fields.get("score"), **value}
        regions.append(Region(text, value, control, name or None))
    relations = [link for each in record.items("result") for link in relations_of(each)]
    return _annotation(record, regions, relations)


def _is_old_guess(annotation: Record) -> bool:
    """An earlier `tagloom tag` wrote guesses as annotations: scored, and by nobody."""
    results = annotation.parts("result")
    return (
        len(annotation.fields) == 1
        and bool(results)
        and all(
            "score" in each.fields and str(each.fields.get("id")).startswith("span")
            for each in results
        )
    )


def _row_task(record: Record) -> _Task:
    """JSON-MIN and CSV have a row for each annotation, with a key for each labelling control."""
    fields = record.fields
    keys = [key for key, value in fields.items() if holds_regions(value) or _holds_details(value)]
    regions = [Region(key, region.fields, key) for key in keys for region in record.parts(key)]
    data = {key: value for key, value in fields.items() if key not in (*keys, *MIN_KEYS)}
    annotated = regions or fields.get("annotation_id") not in (None, "")
    annotations = [_annotation(record, regions)] if annotated else []
    return _Task(replace(record, fields=data), annotations, is_a_row=True)


def _holds_details(value: object) -> bool:
    match value:
        case [dict(region), *_] if "start" in region:
            return _is_detail(region)
    return False


def _task(record: Record) -> _Task:
    fields, predictions = record.fields, []
    if "task" in fields and "result" in fields:
        task, annotations = record.part(fields["task"], '"task"'), [record]
    elif isinstance(fields.get("data"), dict) and "annotation_id" not in fields:
        task = record
        annotations = record.parts("annotations" if "annotations" in fields else "completions")
        given = fields.get("predictions")  # an export may list only their ids
        if isinstance(given, list):
            predictions = [record.part(each, "") for each in given if isinstance(each, dict)]
        if len(annotations) == 1 and _is_old_guess(annotations[0]):
            annotations, predictions = [], annotations
    else:
        return _row_task(record)
    data = dict(task.part(task.fields.get("data"), '"data"').fields)
    # An id in the data is the user's own; the task's is Label Studio's.
    data.setdefault(KEPT_ID, data.get("id", task.fields.get("id")))
    if "meta" not in data and task.fields.get("meta"):
        data["meta"] = task.fields["meta"]
    done, created = list(map(_full_annotation, annotations)), task.fields.get("created_at") or ""
    return _Task(replace(record, fields=data), done, predictions, str(created))


def _texts(data: Record) -> dict[str, str]:
    texts = {".".join(path): v for path, v in paths_in(data.fields) if isinstance(v, str)}
    return {key: text for key, text in texts.items() if key not in ("id", KEPT_ID)}


class _TextKeysByName(dict[str, str]):
    """The key in a task's data of each text that the labelling setup names.

    The setup is not exported, so the spans' quotes have to show it.
    """

    def learn(self, tasks: Iterable[_Task]) -> None:
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for task in tasks:
            texts = _texts(task.data)
            for name, marks in (each for a in task.annotations for each in a.marks.items()):
                for key, text in texts.items():
                    quoted = [(mark, mark.quote) for mark in marks if mark.quote]
                    votes[name][key] += sum(
                        (quote in text) + (text[mark.start : mark.end] == quote)
                        for mark, quote in quoted
                    )
        for name, counts in votes.items():
            best = max(counts, key=lambda key: (counts[key], key == name, key == "text"))
            is_borne_out = counts[best] > max([0, *(n for k, n in counts.items() if k != best)])
            if is_borne_out or best in (name, "text") or len(counts) == 1:
                self[name] = best

    def of(self, task: _Task) -> dict[str, str]:
        names = {name for annotation in task.annotations for name in annotation.marks}
        if not {self.get(name) for name in names} <= _texts(task.data).keys():
            self.learn([task])
        return self


def _linked(
    builder: DocumentBuilder, annotation: _Annotation, marks: Sequence[Mark], is_usual: bool
) -> DocumentBuilder:
    """Of a task with several texts, each has the relations that start in it."""
    elsewhere = {m.id for each in annotation.marks.values() for m in each} - {m.id for m in marks}
    own = [each for each in annotation.relations if each.head not in elsewhere]
    return builder.link(own, is_usual=is_usual).label(marks, *_UNITS)


def _labelled(
    builder: DocumentBuilder,
    annotations: Sequence[tuple[_Annotation, list[Mark]]],
    created: str,
    has_relations: bool,
) -> Document:
    reading = builder.reading

    def is_a_guess(annotation: _Annotation) -> bool:
        return annotation.is_copied and not reading.options.reviewed

    done = [each for each in annotations if not each[0].cancelled]
    chosen = max(reversed(done), key=lambda e: (not is_a_guess(e[0]), e[0].rank), default=None)
    if any(is_a_guess(annotation) for annotation, _ in done):
        reading.notify("copied_predictions", option="reviewed", choice=True)
    by_people = [each for each in done if not is_a_guess(each[0])]
    for annotation, marks in sorted(by_people, key=lambda e: e[0].rank) if by_people[1:] else ():
        builder.note_version(annotation.who, marks, *_UNITS)
    if len(annotations) > 1 or not chosen:
        kept = {(mark.start, mark.end, mark.label) for mark in chosen[1]} if chosen else set()
        for other, marks in annotations:
            if lost := [m for m in marks if (m.start, m.end, m.label) not in kept]:
                reason = "label_studio_skipped" if other.cancelled else "label_studio_replaced"
                builder.leave_out(lost, reason, *_UNITS)
    if not chosen:
        return builder.build()
    if created and not reading.options.text_only:
        reading.remarks.tasks[str(builder.id)] = (created, chosen[0].rank[1])
    return _linked(builder, *chosen, has_relations).build(chosen[0].is_copied)


def _predicted(builder: DocumentBuilder, prediction: Record) -> Document:
    with suppress(TagloomError):  # a model's slip is no reason to refuse a person's work
        guessed = _full_annotation(prediction)
        marks = [mark for each in guessed.marks.values() for mark in each]
        return _linked(builder.aside(), guessed, marks, False).build(True, reviewable=False)
    return builder.build()


def _documents(
    task: _Task, keys: Mapping[str, str], chosen: str | None, reading: Reading, has_relations: bool
) -> Iterator[Document]:
    """One for each of the task's labelled texts, unless one text's key was `chosen`."""
    labelled = [key for key in _texts(task.data) if key in keys.values()]
    wanted = [chosen] if chosen else labelled or ["text"]
    is_several = len(set(keys.values())) > 1

    def marks_in(key: str, annotation: _Annotation) -> list[Mark]:
        names = (name for name in annotation.marks if not is_several or keys.get(name) == key)
        return [mark for name in names for mark in annotation.marks[name]]

    if len(wanted) > 1:
        reading.notify("several_texts", keys=", ".join(wanted), option="text_key")
    for key in dict.fromkeys([*wanted, *labelled] if is_several else wanted):
        builder = record_builder(task.data, key, wanted, reading)
        builder.link((), is_usual=False)
        if task.is_a_row:
            builder.relations = None
        annotations = [(each, marks_in(key, each)) for each in task.annotations]
        if key not in wanted:
            builder.leave_out([m for _, marks in annotations for m in marks], "other_text", *_UNITS)
            continue
        if len(wanted) > 1:
            builder.id = f"{builder.id}:{key}"
        if task.predictions and not task.annotations:
            yield _predicted(builder, task.predictions[-1])
        else:
            yield _labelled(builder, annotations, task.created, has_relations)


def _settled_text_key(records: Records, is_quoted: bool, reading: Reading) -> str | None:
    """The key that was named, or else the certain one. None where the spans' quotes tell."""
    name = reading.options.text_key
    data = [_task(record).data for record in records.peek(_SAMPLED_TASKS)]
    if name and data and name not in data[0].fields:
        return name.removeprefix("data.")
    if name or is_quoted or not data:
        return name
    candidates = candidates_in(each.fields for each in data)
    texts = [each for each in candidates if each.may_be_text]
    chosen = texts[0] if len(texts) == 1 else sure_text(candidates, data[0].file)
    reading.took_text(chosen.name)
    return chosen.name


def _is_checked_for_relations(records: Records) -> bool:
    """Whether the file has relations, and does not mark the tasks that were checked for them."""
    has_relations = False
    for record in records.search():
        data = record.fields.get("data")
        if isinstance(data, dict) and LINKED in data:
            return False
        listed = record.fields.get("annotations") or record.fields.get("completions")
        for annotation in listed if isinstance(listed, list) else [record.fields]:
            results = annotation.get("result") if isinstance(annotation, dict) else None
            has_relations |= isinstance(results, list) and not all(map(_is_region, results))
    return has_relations


def read(records: Records, reading: Reading) -> Iterator[Document]:
    keys = _TextKeysByName()
    looked_at = map(_task, records.peek() if reading.options.text_only else records.search())
    marked = (task for task in looked_at if any(each.marks for each in task.annotations))
    keys.learn(islice(marked, _SAMPLED_TASKS))
    if set(keys.values()) - {"text"} and not reading.options.text_key:
        reading.explain(Message("text_under", {"text": ", ".join(dict.fromkeys(keys.values()))}))
    text_key = _settled_text_key(records, bool(keys), reading)
    has_relations = not reading.options.text_only and _is_checked_for_relations(records)
    tasks: Iterable[_Task] = map(_task, records)
    if records.files > 1:  # storage has a file for each annotation, in no order of tasks
        tasks = sorted(tasks, key=lambda task: (isinstance(task.data.id(), str), task.data.id()))
    for _, rows in groupby(tasks, key=lambda task: (task.data.id(), _texts(task.data))):
        first, *others = rows
        if others:
            annotations = [each for row in (first, *others) for each in row.annotations]
            first = replace(first, annotations=annotations)
        yield from _documents(first, keys.of(first), text_key, reading, has_relations)
