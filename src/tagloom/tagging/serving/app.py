"""The routes, and the shapes of their requests and answers."""

import logging
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel, ConfigDict, Field

from tagloom.core.installed import release
from tagloom.tagging.model import Model, chunks_of
from tagloom.tagging.serving.batches import Batches
from tagloom.tagging.serving.gate import MAX_BODY_BYTES, MAX_REQUESTS, Gate
from tagloom.tagging.serving.label_studio import label_studio_routes
from tagloom.tagging.thresholds import SpanFilter
from tagloom.text.document import Document, Guesses
from tagloom.text.store import relation_record, span_record

MAX_TEXTS = 1_000
_SHAPE = 'Send {"texts": ["..."]} as UTF-8, with the header Content-Type: application/json.'
_ABOUT = (
    f"Marks spans in text. A request holds at most {MAX_TEXTS:,} texts and {MAX_BODY_BYTES:,} "
    f"bytes, and at most {MAX_REQUESTS} may wait. Spans are a model's guesses."
)


class Texts(BaseModel):
    model_config = ConfigDict(extra="forbid")

    texts: list[Annotated[str, Field(min_length=0)]] = Field(  # any limit refuses half a character
        max_length=MAX_TEXTS, examples=[["The feed pump tripped."]]
    )


class TaggedSpan(BaseModel):
    start: int = Field(description="In code points, from 0.")
    end: int = Field(description="Exclusive.")
    label: str
    score: float = Field(description="The chance that the span is right.")
    text: str
    id: str | None = Field(None, description="By which relations name it.")
    attributes: dict[str, Any] | None = Field(None, examples=[{"denied": True}])


class TaggedRelation(BaseModel):
    head: str = Field(description="The id of a span.")
    tail: str
    label: str
    score: float = Field(description="The chance that the relation and both its spans are right.")


class TaggedText(BaseModel):
    spans: list[TaggedSpan]
    relations: list[TaggedRelation] | None = Field(None, description="If the model learned any.")
    tagloom_guessed: Literal[True] = True


class TaggedTexts(BaseModel):
    results: list[TaggedText] = Field(description="One for each text, in order.")


class About(BaseModel):
    name: str
    language: str
    labels: list[str]
    relations: list[str]
    attributes: list[str] = Field(description="Those that it learned from labels.")
    fingerprint: str = Field(description="Equal for two models only when they tag alike.")


def make_app(model: Model, keep: SpanFilter, token: str | None, host: str) -> FastAPI:
    def tag_texts(texts: Sequence[str]) -> list[Guesses]:
        chunks = chunks_of(Document(number, text) for number, text in enumerate(texts))
        return [found for chunk in chunks for found in keep(model.tag_chunk(chunk))]

    batches = Batches(tag_texts)
    app = FastAPIOffline(title="Tagloom", version=release(), description=_ABOUT, redoc_url=None)
    app.add_middleware(Gate, token=token, host=host)
    # The gate checks the token. This gives the OpenAPI page a place to enter it.
    guarded = [Depends(HTTPBearer(auto_error=False))] if token else []

    @app.exception_handler(RequestValidationError)
    async def refuse(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        place = ".".join(ascii(part).strip("'")[:40] for part in first["loc"])
        status = 413 if first["type"] == "too_long" else 422
        return JSONResponse({"detail": f"{place}: {first['msg']}. {_SHAPE}"}, status)

    async def spans_of(texts: Sequence[str]) -> list[Guesses]:
        try:
            return await batches.tag(texts)
        except Exception as error:  # its message may quote the text, so only its type is shown
            logging.getLogger("tagloom").error("Tagging failed: %s.", type(error).__name__)
            raise HTTPException(500, "Tagging failed. `tagloom tag` shows why.") from None

    @app.post("/tag", dependencies=guarded, response_model_exclude_none=True)
    async def tag(request: Texts) -> TaggedTexts:
        """The spans of each text. A text is one document, of any number of sentences."""
        return TaggedTexts(results=list(map(_result, request.texts, await spans_of(request.texts))))

    app.include_router(label_studio_routes(model, spans_of), dependencies=guarded)

    @app.get("/model", dependencies=guarded)
    async def about() -> About:
        """What is being served."""
        return About.model_validate(model.manifest, from_attributes=True)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded."""
        return {"status": "ok"}

    return app


def _result(text: str, found: Guesses) -> TaggedText:
    spans = (TaggedSpan(**span_record(s), text=text[s.start : s.end]) for s in found.spans)
    links = [TaggedRelation(**relation_record(each)) for each in found.relations or ()]
    return TaggedText(spans=list(spans), relations=None if found.relations is None else links)
