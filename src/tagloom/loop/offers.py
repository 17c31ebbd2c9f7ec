"""What `next` has handed out: so that it is not offered twice, and is known when it returns."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from tagloom.corpus.model import Document, Span
from tagloom.corpus.origin import ORIGIN
from tagloom.corpus.parts import text_key
from tagloom.errors import TagloomError
from tagloom.files import atomic_text
from tagloom.translation import tr

FORMAT_VERSION = 1


class Offer(BaseModel):
    origin: str
    guesses: list[tuple[int, int, str]]

    @property
    def spans(self) -> tuple[Span, ...]:
        return tuple(sorted(Span(*each) for each in self.guesses))


class Offers(BaseModel):
    version: int = FORMAT_VERSION
    by_key: dict[str, Offer] = {}

    @classmethod
    def load(cls, path: Path) -> "Offers":
        try:
            offers = cls.model_validate_json(path.read_bytes()) if path.exists() else cls()
        except ValidationError:
            offers = None
        if offers is None or offers.version > FORMAT_VERSION:
            raise TagloomError(
                tr("{path} is damaged, or from a newer Tagloom. Upgrade, or delete it.", path=path)
            )
        return offers

    def of(self, text: str) -> Offer | None:
        return self.by_key.get(text_key(text).hex())

    def save_with(self, path: Path, documents: Iterable[Document]) -> None:
        for each in documents:
            guesses = [(span.start, span.end, span.label) for span in each.guesses or ()]
            self.by_key[text_key(each.text).hex()] = Offer(
                origin=each.meta[ORIGIN], guesses=guesses
            )
        with atomic_text(path) as stream:
            stream.write(self.model_dump_json())
