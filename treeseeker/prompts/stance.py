"""Whether quotes support a statement, contradict it, or do neither."""

from pydantic import Field

from treeseeker.prompts.template import DATA_RULE, Prompt, Reply
from treeseeker.state.drafts import Stance


class Judged(Reply):
    statement: int
    reason: str = Field(description="A few words.")
    stance: Stance


class StanceReply(Reply):
    statements: list[Judged]


STANCE = Prompt(
    """
You hold statements against quotes. For every statement, say what its own quotes, with their titles, \
make of it. What you know yourself counts for nothing. A question followed by an answer is the \
statement that this is its answer.

- supports: they entail it. Another spelling, an equal amount in another unit, or a more exact value \
that the statement fairly rounds is support.
- contradicts: they are about the same thing, property, time and scope, and they cannot be true \
together with it.
- unrelated: neither. They concern a namesake, another time or another scope, are less exact than \
the statement, or name another member of a set that may have several.
"""
    + DATA_RULE,
    """
Today is {{ today }}.

<data>
{% for item in items %}
Statement {{ loop.index }}: {{ item.statement | clip(600) }}
  {% for quote in item.quotes %}
  Quote from "{{ quote.source.title | clip(100) }}"{% if quote.heading %}, section "{{ quote.heading }}"{% endif %} ({{ quote.source.published or "undated" }}): {{ quote.text }}
  {% endfor %}
{% endfor %}
</data>
""",
)
