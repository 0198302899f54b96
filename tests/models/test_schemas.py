import json
from typing import Literal

from pydantic import BaseModel, Field

from treeseeker.models.schemas import LIMITS, schema_in_brief, strict_schema


class Step(BaseModel):
    kind: Literal["search"]
    title: str | None = Field(None, max_length=40)


class Plan(BaseModel):
    first: Step = Field(description="Where to start.")
    rest: list[Step] = Field([], max_length=3, description="What follows.")
    default: int = Field(ge=0, le=5)


def test_every_object_is_closed_and_every_field_required_whatever_its_name():
    schema = strict_schema(Plan)
    assert schema["required"] == ["first", "rest", "default"]
    for step in (schema["properties"]["first"], schema["properties"]["rest"]["items"]):
        assert (step["required"], step["additionalProperties"]) == (["kind", "title"], False)
        assert step["properties"]["kind"] == {"type": "string", "enum": ["search"]}
        assert step["properties"]["title"].keys() == {"anyOf"}


def test_references_are_inlined_and_keep_their_description():
    schema = strict_schema(Plan)
    assert "$" not in json.dumps(schema)
    assert schema["properties"]["first"]["description"] == "Where to start."


def test_limits_that_a_provider_refuses_become_words_for_it_alone():
    worded = strict_schema(Plan, LIMITS)
    assert not any(limit in json.dumps(worded) for limit in LIMITS)
    assert worded["properties"]["rest"]["description"] == "What follows. At most 3 items."
    assert strict_schema(Plan)["properties"]["rest"]["maxItems"] == 3


def test_a_prompt_is_told_a_schema_as_a_short_type():
    class Step(BaseModel):
        tool: Literal["search", "read"]
        lines: list[int | None] = Field(max_length=3, description="In order.")

    assert schema_in_brief(Step) == (
        '{tool: "search"|"read", lines: (integer|null)[] /* In order. At most 3 items. */}'
    )
