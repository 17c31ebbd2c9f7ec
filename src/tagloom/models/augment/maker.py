"""The views of any text, made the same way for training, testing and tagging."""

from collections.abc import Iterable

from tagloom.models.augment.context import context_views
from tagloom.models.augment.cycle import cycle_views
from tagloom.models.augment.plan import ViewPlan
from tagloom.models.augment.randpad import PadRing, randpad_views
from tagloom.models.augment.view import Excerpt, View, plain_view
from tagloom.text.document import Document


class ViewMaker:
    def __init__(self, plan: ViewPlan, pads: Iterable[Excerpt] = ()) -> None:
        self._plan = plan
        self._ring = PadRing(pads)

    def views(self, documents: Iterable[Document]) -> list[list[View]]:
        """The views of each of `sentences_of(documents)`."""
        return [views for document in documents for views in self._views_in(document)]

    def _views_in(self, document: Document) -> list[list[View]]:
        sentences = [sentence.words for sentence in document.sentences or ()]
        match self._plan.method:
            case "context":
                return context_views(sentences, self._plan)
            case "cycle":
                return [cycle_views(words, self._plan) for words in sentences]
            case "randpad":
                return [randpad_views(words, self._plan, self._ring) for words in sentences]
            case _:
                return [[plain_view(words)] for words in sentences]
