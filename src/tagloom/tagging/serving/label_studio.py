"""Label Studio's ML backend protocol, so that its tasks open with a model's guesses."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from defusedxml.ElementTree import ParseError, fromstring
from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from tagloom.core.translation import marked, tr
from tagloom.formats.tools.label_studio_details import attributes_of, choices_result
from tagloom.formats.tools.label_studio_writer import prediction_of
from tagloom.tagging.model import Model
from tagloom.text.details import spelled
from tagloom.text.document import Document, Guesses

# The most that one answer covers. Label Studio waits 100 seconds for it, and then reports success
# with no predictions. Given one result for several tasks, it asks for each task in turn.
MAX_CHARACTERS = 1_000_000
MAX_CHARACTERS_WITH_ENCODER = 10_000
MAX_TASKS = 20_000

_NEEDS = marked(
    "The labelling setup needs a <Labels> tag whose toName is the name of a <Text> tag."
)


class Task(BaseModel):
    data: dict[str, Any]


class Tasks(BaseModel):
    tasks: list[Task]
    label_config: str


class Project(BaseModel):
    label_config: str = Field(alias="schema")


class _OfferedLabel(NamedTuple):
    control: str  # The name of its <Labels> tag.
    stored_as: str  # its alias, where it has one


@dataclass(frozen=True)
class _Setup:
    text_name: str
    text_key: str
    offers: dict[str, _OfferedLabel]  # by value, and by alias: a model may have learned either
    relations: set[str]
    choices: dict[str, _OfferedLabel]  # on a region, by the attribute that each means

    @classmethod
    def of(cls, config: str, labels: Sequence[str]) -> Self:
        try:
            view = fromstring(config)
        except (ParseError, ValueError):
            raise _refusal(tr(_NEEDS)) from None
        texts = {each.get("name"): each for each in view.iter("Text")}
        controls = [each for each in view.iter("Labels") if each.get("toName", "") in texts]
        if not controls:
            raise _refusal(tr(_NEEDS))
        name = controls[0].attrib["toName"]
        if ("valuetype", "url") in ((k.lower(), v.lower()) for k, v in texts[name].items()):
            raise _refusal(
                tr(
                    'The <Text> tag has valueType="url", so its tasks hold addresses, and Tagloom '
                    "fetches none. Remove valueType, and import the texts themselves: `tagloom tag "
                    "MODEL TEXTS --to label-studio -o tasks.json` writes them as tasks."
                )
            )
        offers = {
            label.get(key): _OfferedLabel(
                each.get("name", ""), label.get("alias") or label.get("value")
            )
            for key in ("value", "alias")
            for each in controls
            if each.get("toName") == name
            for label in each.iter("Label")
            if label.get(key)
        }
        if offers.keys().isdisjoint(labels):
            raise _refusal(
                tr(
                    "The labelling setup offers none of the model's labels: {labels}. Give a "
                    "<Label> one of them as its value or its alias.",
                    labels=", ".join(labels),
                )
            )
        relations = {each.get("value", "") for each in view.iter("Relation")}
        choices = {
            spelled(*meant): _OfferedLabel(control, stored)
            for each in view.iter("Choices")
            if each.get("toName") == name and each.get("perRegion") == "true"
            for control in [each.get("name", "")]
            for stored in (e.get("alias") or e.get("value", "") for e in each.iter("Choice"))
            for meant in attributes_of(control, {"choices": [stored]}).items()
        }
        return cls(name, texts[name].get("value", "").removeprefix("$"), offers, relations, choices)

    def text_of(self, task: Task) -> str:
        text = task.data.get(self.text_key, task.data.get("$undefined$"))  # as a .txt is imported
        if not isinstance(text, str | int | float):  # a CSV's cell may be a number
            raise _refusal(tr("A task has no text under the key that its <Text> tag names."))
        return str(text).encode("utf-8", "replace").decode()

    def prediction(self, text: str, found: Guesses, version: str) -> dict[str, Any]:
        spans = [span for span in found.spans if span.label in self.offers]
        links = tuple(each for each in found.relations or () if each.label in self.relations)
        document = Document(0, text).with_guesses(Guesses(spans, links))
        prediction = prediction_of(document, [replace(s, attributes={}) for s in spans], version)
        for region, span in list(zip(prediction["result"], spans, strict=False)):
            offer = self.offers[span.label]
            region |= {"from_name": offer.control, "to_name": self.text_name}
            region["value"]["labels"] = [offer.stored_as]
            chosen: dict[str, list[str]] = {}
            for each in filter(
                None, (self.choices.get(spelled(*e)) for e in span.attributes.items())
            ):
                chosen.setdefault(each.control, []).append(each.stored_as)
            prediction["result"] += [choices_result(region, *each) for each in chosen.items()]
        return prediction


def _refusal(cause: str, status: int = 422) -> HTTPException:
    """Label Studio hides the cause, and sends its user to this server's log."""
    logging.getLogger("tagloom").warning(cause)
    return HTTPException(status, cause)


def label_studio_routes(
    model: Model, tag: Callable[[Sequence[str]], Awaitable[list[Guesses]]]
) -> APIRouter:
    router, labels = APIRouter(tags=["Label Studio"]), model.manifest.labels
    version = f"tagloom-{model.manifest.fingerprint[:8]}"
    at_once = MAX_CHARACTERS if model.kind.one_core else MAX_CHARACTERS_WITH_ENCODER

    @router.post("/setup")
    async def setup(project: Project) -> dict[str, str]:
        """Label Studio calls this on connecting."""
        _Setup.of(project.label_config, labels)
        return {"model_version": version}

    @router.post("/predict")
    async def predict(request: Tasks) -> dict[str, list[dict[str, Any]]]:
        """A prediction for each task, in the labels that the project's setup offers.

        Where that would take too long, the one result is empty. Label Studio then asks for each
        task in turn.
        """
        setup = _Setup.of(request.label_config, labels)
        texts = list(map(setup.text_of, request.tasks))
        if len(texts) > MAX_TASKS or sum(map(len, texts)) > at_once:
            if len(texts) > 1:
                return {"results": [{}]}
            if len(texts[0]) > MAX_CHARACTERS:
                cause = tr("A task may have {limit:,} characters. Split it.", limit=MAX_CHARACTERS)
                raise _refusal(cause, 413)
        tagged = zip(texts, await tag(texts), strict=True)
        return {"results": [setup.prediction(text, found, version) for text, found in tagged]}

    @router.post("/webhook")
    async def webhook() -> dict[str, str]:
        """Label Studio reports each annotation here. Only `tagloom add` takes labels in."""
        return {"status": "ignored"}

    return router
