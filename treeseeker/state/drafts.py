"""The answer in draft: claims that cite facts."""

from typing import Literal

from pydantic import BaseModel

Stance = Literal["supports", "contradicts", "unrelated"]


class DraftClaim(BaseModel):
    text: str
    """In the language of its quotes, which is the form that is checked."""
    translation: str | None = None
    facts: list[str] = []
    derivation: str | None = None
    verified: bool = False
    column: str | None = None
    """In a table: the criterion that it fills."""
    row: str | None = None
    heading: str | None = None
    """In an explanation: the section that it stands in."""
    is_step: bool = False
    evidence: list[str] = []
    """In a brief: what it was cited with when it was written."""


class Part(BaseModel):
    """A section of a brief, or a row of its table. A claim that cites no fact is an inference."""

    heading: str
    criteria: list[str] = []
    claims: list[DraftClaim] = []
    basis: str = ""
    """What it was written from. Empty where that failed, so that it is not kept."""
    is_checked: bool = False


class Draft(BaseModel):
    answer: str | None = None
    translation: str | None = None
    is_whole: bool = True
    is_list: bool = False
    """The answer names the members of a set, which stand or fall one by one."""
    claims: list[DraftClaim] = []
    assumptions: list[str] = []
    missing: list[str] = []
    """Questions that the writer wants researched before it writes."""
    parts: list[Part] = []
    stances: dict[str, Stance] = {}
    """By the key of what was judged."""
    basis: str = ""
    """What it was written from, once it has been verified."""
