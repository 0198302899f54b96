"""What a run is for. Every job shares the search, and differs in its plan and its result."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

Length = Literal["short", "page", "long"]


class FieldSpec(BaseModel):
    """One field of a typed answer: `address.city`, or `people[].name` in a list of objects."""

    name: str
    description: str = ""
    type: Literal["string", "integer", "number", "boolean", "date"] = "string"
    is_list: bool = False
    choices: list[str] = []


class SentenceClaim(BaseModel):
    """What one sentence of a draft asserts."""

    sentence: int
    text: str = ""
    value: str = ""
    """The answer that the draft gives to the goal's question."""
    goal: str | None = None
    """None where there is nothing to search for."""
    note: str | None = None
    is_unread: bool = False
    """The model failed on it, or the budget ended first."""


class ListedFile(BaseModel):
    """One of the user's documents."""

    uri: str
    name: str
    title: str = ""
    problem: str | None = None
    """Why it cannot be read."""


class Aspect(BaseModel):
    """A question that is put to each file, in which `{file}` may stand for its title."""

    question: str
    queries: list[str] = []


class Comparison(BaseModel):
    aspects: list[Aspect]
    with_web: bool
    """Otherwise the files are compared with each other."""


@dataclass(frozen=True)
class JobRules:
    """How a job sets the shared search."""

    fact_scope: Literal["run", "goal"] = "run"
    """Where facts merge and conflict. With "goal", each source speaks for itself."""
    challenges: bool = False
    """Whether facts with one source are tested before the result is written."""
    replans: bool = False
    """Whether a plan that stalls is revised, and the question then searched as asked."""
    one_look_per_file: bool = False
    """Whether a goal that aims at one file ends after its planned steps."""


class JobSpec(BaseModel):
    kind: str = "answer"
    """The job's name in `jobs.registry`."""
    wanted: list[FieldSpec] = []
    length: Length | None = None
    sentences: list[str] = []
    claims: list[SentenceClaim] = []
    comparison: Comparison | None = None
    files: list[ListedFile] = []


class Exchange(BaseModel):
    """An earlier question of the conversation."""

    question: str
    answer: str
    steps: list[str] = []
    """The goals on the way, each with its answer."""


class Amendment(BaseModel):
    """What the user asked to have done to a finished run."""

    kind: Literal["replace", "withdraw", "distrust", "refresh"]
    fact: str = ""
    text: str = ""
    """The user's statement, or the source that they distrust."""


class Change(BaseModel):
    kind: Literal["added", "changed", "removed", "unchecked"]
    text: str
    uri: str
    evidence: list[str]
