"""Ruling on pairs of facts that seem to conflict."""

from typing import Literal

from pydantic import Field

from treeseeker.prompts.template import DATA_RULE, Prompt, Reply


class GivenRuling(Reply):
    conflict: int
    reason: str = Field(description="One sentence for the user. Name the sources, not A and B.")
    verdict: Literal["A", "B", "dispute", "no_conflict"]


class ConfirmReply(Reply):
    rulings: list[GivenRuling]


CONFIRM = Prompt(
    """
Each pair of facts below seems to conflict. Rule on every one. The loser is withdrawn, with all the \
work that rested on it, so a wrong choice is worse than leaving a dispute open.

- no_conflict: on a closer look both can be true (a namesake, another time or scope, a refinement, \
another spelling or unit, a second member of a set). Two sources that each name a different present \
holder of one post do conflict.
- A or B: that side is clearly the better supported.
- dispute: they conflict, and the evidence does not settle it. The user will see both sides.

Weigh:
- whether the quotes really state the fact, about this very entity;
- independent sources (copies of one text are already counted once);
- authority: a primary source or an explicit correction counts for more than a passing mention;
- dates. For what changes, such as who holds a post, the newer source wins when the question is \
about now, even against several older ones. For what cannot change, a later version of the same page \
is probably a correction, but one newer page does not outweigh several that agree against it;
- history: a fact that has already won a ruling should fall only to new and stronger evidence.

Do not decide from your own memory, nor by which side is listed first.
"""
    + DATA_RULE,
    """
Today is {{ today }}.
The user's question: {{ question }}
<data>
{% for pair in pairs %}
Conflict {{ loop.index }}.{% if pair.summary %} Research so far: {{ pair.summary }}{% endif +%}
  {% for side in pair.sides %}
  {{ "AB"[loop.index0] }}: {{ side.fact.statement | clip(300) }} (independent sources: {{ side.sources }})
    {% for quote in side.quotes %}
    "{{ quote.source.title | clip(80) }}" <{{ quote.source.uri | clip(100) }}>, published {{ quote.source.published or "on an unknown date" }}: {{ quote.text | clip(500) }}
    {% endfor %}
    {% for revision in side.history %}
    History: {{ revision }}
    {% endfor %}
  {% endfor %}
{% endfor %}
</data>
""",
)
