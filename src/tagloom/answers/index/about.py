"""What an index holds, apart from its tables."""

from collections import Counter
from typing import Literal

from pydantic import BaseModel

from tagloom.tagging.receipt import Receipt
from tagloom.text.likeness import Likeness

Kind = Literal["date", "number", "text"]


class ColumnFacts(BaseModel):
    name: str
    kind: Kind
    filled: int  # records
    different: int  # cells


class About(BaseModel):
    stamp: str  # changes with the tagged file, and with how it is read
    language: str
    receipt: Receipt | None
    records: int
    guessed: int
    untagged: int
    labels: list[str]  # The tables give a label as its place in this list, and a column likewise.
    columns: list[ColumnFacts]
    relations: list[str]
    likeness_counts: tuple[int, dict[str, int], int, int]

    @property
    def likeness(self) -> Likeness:
        """Of the records to the text that the model was tested on."""
        records, strange, terms, usual_terms = self.likeness_counts
        profile = self.receipt.profile if self.receipt else None
        return Likeness(profile, records, Counter(strange), terms, usual_terms)
