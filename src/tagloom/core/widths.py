"""Columns in a terminal, where a Japanese character takes two cells."""

from unicodedata import combining, east_asian_width


def width_of(text: str) -> int:
    return sum(1 + (east_asian_width(each) in "WF") for each in text if not combining(each))


def padded(text: str, width: int, *, right: bool = False) -> str:
    spaces = " " * (width - width_of(text))
    return spaces + text if right else text + spaces
