"""The one shape in which every back end and reader hands over text."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel


class Passage(BaseModel):
    """A paragraph or a few, or some rows of a table. Quotes are substrings of `text`."""

    text: str
    page: int | None = None
    """The page of a PDF, or the number of a slide."""
    heading: str | None = None
    ocr: bool = False
    """All its text was recognised in a picture, so a letter or a digit may be wrong."""


class Link(BaseModel):
    text: str
    url: str


class Document(BaseModel):
    kind: Literal["web", "file", "retriever"]
    uri: str
    title: str = ""
    published: str | None = None
    """An ISO date, as exact as the source gives it: 2024, 2024-03 or 2024-03-09."""
    passages: list[Passage] = []
    links: list[Link] = []
    whole: bool = True
    """False for a search result that holds only part of what opening it would give."""
    digest: str = ""
    """SHA-256 of the whole text where that is known, else of the part held."""
    retrieved: str | None = None
    """When a web page or result was fetched, in ISO form. The cache keeps it."""
    metadata: dict[str, Any] = {}
    """Plain JSON: a record's or a retriever's own id and fields."""


@dataclass
class Found:
    """What one search returned, best first."""

    documents: list[Document] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    incomplete: bool = False
    """One of several back ends failed, so what is missing may still exist."""
