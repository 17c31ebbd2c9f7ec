"""Label Studio's ML backend protocol, so that its tasks open with a model's guesses."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from defusedxml.ElementTree import ParseError, fromstring
from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from tagloom.corpus.formats.label_studio_writer import prediction_of
from tagloom.corpus.model import Document
from tagloom.tagging.manifest import Manifest
from tagloom.tagging.model import ChunkSpans, spans_from

MAX_TASKS = 1_000
_NEEDS = "The labelling setup needs a <Labels> tag whose toName is the name of a <Text> tag."


class Task(BaseModel):
    data: dict[str, Any]


class Tasks(BaseModel):
    tasks: list[Task] = Field(max_length=MAX_TASKS)
    label_config: str


class Project(BaseModel):
    label_config: str = Field(alias="schema")


@dataclass(frozen=True)
class _Setup:
    text_key: str
    names: dict[str, dict[str, str]]  # for each label that it offers: its control, and the text's

    @classmethod
    def of(cls, config: str) -> Self:
        try:
            view = fromstring(config)
        except (ParseError, ValueError):
            raise HTTPException(422, _NEEDS) from None
        texts = {each.get("name"): each.get("value", "") for each in view.iter("Text")}
        controls = [each for each in view.iter("Labels") if each.get("toName") in texts]
        if not controls:
            raise HTTPException(422, _NEEDS)
        text = controls[0].attrib["toName"]
        names = {
            label.get("alias") or label.get("value", ""): {
                "from_name": each.get("name", ""),
                "to_name": text,
            }
            for each in controls
            if each.get("toName") == text
            for label in each.iter("Label")
        }
        return cls(texts[text].removeprefix("$"), names)

    def text_of(self, task: Task) -> str:
        text = task.data.get(self.text_key, task.data.get("$undefined$"))  # as a .txt is imported
        if not isinstance(text, str):
            raise HTTPException(422, "A task has no text under the key that its <Text> tag names.")
        return text.encode("utf-8", "replace").decode()


def label_studio_routes(
    manifest: Manifest, tag: Callable[[Sequence[str]], Awaitable[ChunkSpans]]
) -> APIRouter:
    router, version = APIRouter(tags=["Label Studio"]), f"tagloom-{manifest.fingerprint[:8]}"

    @router.post("/setup")
    async def setup(project: Project) -> dict[str, str]:
        """Label Studio calls this on connecting."""
        _Setup.of(project.label_config)
        return {"model_version": version}

    @router.post("/predict")
    async def predict(request: Tasks) -> dict[str, list[dict[str, Any]]]:
        """A prediction for each task, in the labels that the project's setup offers."""
        setup = _Setup.of(request.label_config)
        texts, predictions = list(map(setup.text_of, request.tasks)), []
        for text, found in zip(texts, await tag(texts), strict=True):
            spans = [span for span in spans_from(found) if span.label in setup.names]
            prediction = prediction_of(Document(0, text), spans, version)
            for result, span in zip(prediction["result"], spans, strict=True):
                result |= setup.names[span.label]
            predictions.append(prediction)
        return {"results": predictions}

    @router.post("/webhook")
    async def webhook() -> dict[str, str]:
        """Label Studio reports each annotation here. Only `tagloom add` takes labels in."""
        return {"status": "ignored"}

    return router
